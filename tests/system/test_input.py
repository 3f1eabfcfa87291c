"""A real game, played by a tool."""

import json
from pathlib import Path

from harness import TEPHRA, Tool, wait_for

ACTIONS = {"actions": {"jump": ["key:Space", "pad:a"], "right": ["key:D", "pad:left-stick-right"]}}
SCRIPT = """#include <tephra/tephra.h>
typedef struct { int steps, updates; float moved, scale; TpVec2 pointer; bool binds; } Probe;
TP_COMPONENT(Probe, TP_FIELD(steps), TP_FIELD(updates), TP_FIELD(moved), TP_FIELD(pointer),
             TP_FIELD(scale, .initial = 1), TP_FIELD(binds));
static void step(TpGame *game, TpEntity self, Probe *probe, float dt)
{
    probe->steps += tp_action_pressed(game, "jump");
    probe->moved += tp_action_value(game, "right");
}
static void update(TpGame *game, TpEntity self, Probe *probe, float dt)
{
    probe->updates += tp_action_pressed(game, "jump");
    probe->pointer = tp_input_pointer(game);
    tp_set_time_scale(game, probe->scale);
    if (probe->binds && tp_input_pressed_control(game))
        probe->binds = !tp_action_rebind(game, "jump", 0, tp_input_pressed_control(game), NULL);
}
TP_SCRIPT(Probe, .fixed_update = step, .update = update);
"""
SCENE = {"entities": [{"id": "p", "components": {"Probe": {}}}]}


def probed(game, *commands):
    replies = game.script([*commands, ("entity.get", {"id": "p"})])
    assert not [reply for reply in replies if "error" in reply]
    return replies[-1]["components"]["Probe"]


def tap(control, frames=1):
    return ("input.send", {"tap": [control]}), ("step", {"frames": frames})


def change(**fields):
    return ("entity.set", {"id": "p", "components": {"Probe": fields}}), ("step", {})


def test_presses_and_rebinding(desk):
    project = desk.project(SCENE, files={"input.json": ACTIONS, "scripts/probe.c": SCRIPT})
    game = desk.game(project, "--paused", "--sand", "cpu")
    for count, scale in enumerate((1, 4, 0.25), start=1):
        probe = probed(game, *change(scale=scale), *tap(44, frames=5))
        assert (probe["steps"], probe["updates"]) == (count, count)
    probe = probed(game, *change(scale=0), *tap("pad:a"), *change(scale=1), ("step", {}))
    assert (probe["steps"], probe["updates"]) == (3, 4)

    stick = {"pad": {"leftStick": [0.6, 0]}, "pointer": [170, 70]}
    probe = probed(game, ("input.send", stick), ("step", {"frames": 10}))
    assert (round(probe["moved"], 3), probe["pointer"]) == (5, [10, 20])
    view = [("view.open", {"size": [100, 100]}), ("input.send", {"view": 1, "pointer": [55, 50]})]
    assert probed(game, *view, ("step", {}))["pointer"] == [5, 0]

    saved = Path(desk.env["XDG_DATA_HOME"]) / "tephra/test/bindings.json"
    saved.parent.mkdir(parents=True, exist_ok=True)
    saved.write_text("{ half")
    probed(game, *change(binds=True), *tap("mouse:right"))
    assert json.loads(saved.read_text())["actions"] == {"jump": ["mouse:right", "pad:a"]}
    assert saved.with_suffix(".json.damaged").read_text() == "{ half"
    game.ctl("quit")
    game.process.wait(30)
    game = desk.game(project, "--paused", "--sand", "cpu", "--record", "played")
    assert probed(game, *tap("key:Space"))["steps"] == 0
    assert probed(game, *tap("mouse:right"))["steps"] == 1
    game.ctl("quit")
    game.process.wait(30)

    # A recording brings its own bindings.
    saved.unlink()
    desk.run(TEPHRA, "run", project, "--headless", "--replay", "played", "--dump", "end.json")
    entity, = json.loads((desk.root / "end.json").read_text())["entities"]
    assert entity["components"]["Probe"]["steps"] == 1


def test_a_tool_that_dies_lets_go(desk):
    game = desk.game(desk.project({}, files={"input.json": ACTIONS}), "--sand", "cpu")

    def right():
        return game.ctl("input.state")["actions"]["right"]["value"]

    tool = Tool(desk)
    tool.send('input.send {"down": ["key:D"]}')
    wait_for(lambda: right() == 1, "the key")
    assert "did you mean 'Space'" in game.refused("input.send", down=["key:Spaec"])
    assert "leftStick" in game.refused("input.send", pad={"leftStick": [2, 0]})
    assert right() == 1
    tool.process.kill()
    wait_for(lambda: right() == 0, "its release")


def test_editing_actions(desk):
    project = desk.project({})
    file = project / "input.json"
    game = desk.game(project, "--edit", "--sand", "cpu")
    assert "ui-accept" in game.ctl("input.get")["builtIn"]
    game.ctl("input.set", actions={"jump": ["key:0x2c"], "aim": {"deadZone": 0.5}})
    game.ctl("input.set", deadZone=0.1)
    actions = {"jump": ["key:Space"], "aim": {"bindings": [], "deadZone": 0.5}}
    assert json.loads(file.read_text()) == {"version": 1, "deadZone": 0.1, "actions": actions}
    assert "jump: a gamepad has no 'z'" in game.refused("input.set", actions={"jump": ["pad:z"]})

    file.write_text('{"actions": {\n"duck": ["key:Dwon"]}}')
    problem, = wait_for(lambda: game.ctl("asset.status"), "the broken file")
    assert problem["error"].startswith("input.json:2: duck: there is no key 'Dwon'")
    assert game.ctl("input.get")["actions"] == actions
    assert "input.json:2:" in game.refused("input.set", actions={})
    assert "input.json:2:" in desk.run(TEPHRA, "check", project, status=1).stderr
    file.write_text('{"actions": {"duck": "key:down"}}')
    wait_for(lambda: game.ctl("input.get")["actions"] == {"duck": ["key:Down"]}, "the new file")
    assert game.ctl("asset.status") == []
