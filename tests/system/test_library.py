"""Programs with a main of their own, built as the manual says."""

import json
import re
import shutil
import signal

import pytest
from PIL import Image

from harness import BUILD, LOGD, SOURCE, Game, Tool, wait_for
from programs import EXAMPLES, build, build_text

HEADLESS = ("--headless", "--sand", "cpu")


def components(path, name):
    entities = json.loads(path.read_text())["entities"]
    return [each["components"] for each in entities if name in each["components"]]


def test_only_tp_names_are_exported(desk):
    listed = desk.run("nm", "-D", "--defined-only", BUILD / "game/libtephra.so").stdout
    names = [line.split()[-1] for line in listed.splitlines()]
    assert "tp_open_with" in names
    assert [name for name in names if not name.startswith("tp_")] == []


def test_the_first_window_has_a_falling_box_in_20_lines(desk):
    source = EXAMPLES / "first-window.c"
    assert len(source.read_text().splitlines()) <= 20
    assert source.read_text() in (SOURCE / "docs/library.md").read_text()
    program = build(desk, source)

    def height(frames, *options):
        done = desk.run(program, *HEADLESS, "--frames", frames, "--dump", "end.json", *options)
        assert done.stderr == ""
        box, = components(desk.root / "end.json", "RigidBody")
        return box["Transform"]["position"][1]

    assert height(30) == pytest.approx(300 - 600 * 0.5 ** 2 / 2, abs=3)
    assert height(200, "--screenshot", "end.png") == pytest.approx(-200 + 32, abs=0.5)
    assert Image.open(desk.root / "end.png").getpixel((640, 360 + 168))[:3] == (255, 140, 40)
    assert sorted(path.name for path in program.parent.iterdir()) == [program.name]

    assert "--frames" in desk.run(program, "--help").stdout
    assert "no edit mode" in desk.run(program, "--edit", status=2).stderr
    assert "--seed takes" in desk.run(program, "--seed", "x", status=2).stderr


def test_the_sand_example_pours_where_it_is_told(desk):
    game = Game(desk, "Sand", desk.start(build(desk, EXAMPLES / "sand.c"), *HEADLESS, "--paused"))
    game.ctl("step", frames=90)
    assert game.ctl("sand.count", rect=[0, 120, 150, 60]) == {"air": 150 * 60}
    assert game.ctl("sand.count")["sand"] == 1600 and "oil" not in game.ctl("sand.count")
    game.ctl("input.send", pointer=[80, 80], tap=["key:3"])
    game.ctl("step")
    tool = Tool(desk)
    for line in 'input.send {"down": ["mouse:left"]}', "step":
        tool.send(line)
        assert tool.reply() == {}
    assert game.ctl("sand.count", rect=[10, 140, 20, 40])["oil"] > 40


def test_the_wizard_lifts_the_pile_and_lets_it_go(desk):
    game = Game(desk, "Cubes", desk.start(build(desk, EXAMPLES / "cubes.c"), *HEADLESS, "--paused"))
    cubes = game.ctl("entity.list", **{"with": ["RigidBody3D"]})

    def after(frames):
        game.ctl("step", frames=frames)
        found = game.script([("entity.get", {"id": cube["id"]}) for cube in cubes])
        return sorted(each["components"]["Transform3D"]["position"][1] for each in found)

    assert after(100) == pytest.approx([0.5] * 16 + [1.5] * 9 + [2.5] * 4 + [3.5], abs=0.02)
    assert after(300) == pytest.approx([2 + 4 * i / 30 for i in range(30)], abs=0.7)
    game.ctl("input.send", tap=["key:Space"])
    fallen = after(180)
    assert fallen[15] == pytest.approx(0.5, abs=0.1) and fallen[-1] < 3
    assert game.process.log.read_text() == ""


STEERED = """
typedef struct { int frames; } Count;
TP_COMPONENT(Count, TP_FIELD(frames));

int main(int argc, char **argv)
{
    TpGame *game = tp_open(.title = "steered", .argv = argv, .size = {320, 180}, .seed = 7);
    TpEntity box = tp_create(game, TP_TYPES(TP_ID(Transform), TP_ID(Sprite), TP_ID(Count)));
    tp_set_name(game, box, "box");
    tp_log_warning("set up");
    while (tp_running(game)) {
        tp_poll_input(game);
        if (tp_input(game)->keys[TP_KEY_SPACE].pressed)
            tp_get(game, box, Transform)->position.x += tp_random_int(game, 1, 1000000);
        if (tp_input(game)->keys[TP_KEY_Q].pressed)
            tp_quit(game);
        tp_get(game, box, Count)->frames++;
        tp_update(game);
        tp_render(game);
    }
    printf("x %.0f\\n", tp_get(game, box, Transform)->position.x);
    return tp_close(game);
}
"""


def test_tools_attach_as_to_any_game(desk):
    program = build_text(desk, STEERED)
    # The folder is no project, so what lies around in it is neither compiled nor watched.
    (program.parent / "scripts").mkdir()
    (program.parent / "scripts/other.c").write_text("not C")
    process = desk.start(program, *HEADLESS, "--paused", "--record", "run.rec")
    game = Game(desk, "steered", process)
    assert game.ctl("status")["mode"] == "paused"
    box, = game.ctl("entity.list", **{"with": ["Count"]})

    def own():
        return game.ctl("entity.get", id=box["id"])["components"]

    assert own()["Count"] == {"frames": 0}
    game.ctl("step", frames=5)
    assert own()["Count"] == {"frames": 5}
    game.ctl("entity.set", id=box["id"], components={"Count": {"frames": 100}})
    game.ctl("input.send", tap=["key:Space"])
    game.ctl("step", frames=3)
    moved = own()["Transform"]["position"][0]
    assert own()["Count"] == {"frames": 103} and moved > 0
    assert "no edit mode" in game.refused("stop")
    assert game.ctl("status")["ownMain"]
    assert "no scene to save" in game.refused("scene.save")
    assert "always in play" in game.refused("undo")
    assert "tp_open()" in game.refused("project.set", name="other")
    assert sorted(path.name for path in program.parent.iterdir()) == ["program", "scripts"]
    assert game.ctl("script.status")["state"] == "none"

    game.ctl("play")
    wait_for(lambda: own()["Count"]["frames"] > 110, "the program's loop to go on")
    entries = wait_for(lambda: desk.run(LOGD, "tail", "steered", "--json", "--level",
                                        "warning").stdout.splitlines(), "the log")
    assert json.loads(entries[0])["trace"][0]["function"] == "main"
    game.ctl("input.send", tap=["key:Q"])
    assert process.wait(60) == 0
    assert f"x {moved:.0f}\n" in process.log.read_text()
    assert desk.run(program, *HEADLESS, "--replay", "run.rec").stdout == f"x {moved:.0f}\n"

    process = desk.start(program, *HEADLESS)
    wait_for(lambda: Game(desk, "steered").ctl("status")["frame"] > 0, "a frame")
    process.send_signal(signal.SIGTERM)
    assert process.wait(60) == 0 and "x 0\n" in process.log.read_text()


def test_calls_out_of_the_usual_order(desk):
    program = build_text(desk, """
static void meddle(TpGame *game) { tp_update(game); }
TP_SYSTEM(Meddler, .init = meddle);

static void refused(TpProgramDesc desc)
{
    g_autoptr(GError) error = NULL;
    desc.error = &error;
    desc.headless = true;
    puts(tp_open_with(&desc) ? "opened" : error->message);
}

int main(int argc, char **argv)
{
    refused((TpProgramDesc){.sand = {-1, 4}});
    refused((TpProgramDesc){.folder = "nowhere"});
    refused((TpProgramDesc){.scene = "scenes/none.json"});
    TpGame *game = tp_open(.headless = true, .physics = TP_SOLVER_RIGID);
    refused((TpProgramDesc){0});
    for (int i = 0; i < 30; i++)
        tp_update(game);
    printf("%g s\\n", tp_time(game));
    tp_close(game);

    game = tp_open(.argv = argv);
    int frames = 0;
    while (tp_running(game)) {
        if (frames++ % 2)
            tp_update(game);
    }
    printf("%d frames, %g s\\n", frames, tp_time(game));
    tp_close(game);
    tp_open(.size = {100000, 1});
    puts("not reached");
}
""")
    done = desk.run(program, *HEADLESS, "--frames", 120, status=1)
    lines = done.stdout.splitlines()
    assert lines[0] == ".sand is {-1, 4}; each side must be from 1 to 16384"
    assert lines[1].startswith("nowhere") and lines[2].startswith("scenes/none.json")
    assert lines[3:] == ["a game is open already; close it first", "0.5 s", "120 frames, 1 s"]
    assert "tp_update() is for a program's main" in done.stderr
    assert re.search(r"\.size is \{100000, 1\}", done.stderr)


def test_a_program_in_a_project_has_its_scene_and_scripts(desk):
    folder = desk.project({"entities": [{"id": "a", "name": "there"}]}, files={
        "scripts/main.c": """#include <tephra/tephra.h>
static void greet(TpGame *game) { puts("script"); }
TP_SYSTEM(Greeter, .init = greet);
"""})
    program = build_text(desk, """
int main(int argc, char **argv)
{
    TpGame *game = tp_open(.headless = true, .folder = argv[1]);
    puts(tp_find_id(game, "a") ? tp_name(game, tp_find_id(game, "a")) : "empty");
    return tp_close(game);
}
""")
    assert desk.run(program, folder).stdout == "script\nthere\n"
    shutil.rmtree(folder / "scenes")
    assert desk.run(program, folder).stdout == "script\nempty\n"
