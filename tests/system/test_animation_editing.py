"""Clips and animators as documents: edits, undo, previews, saving and recovery."""

import json
import signal

from harness import Tool, wait_for

CLIP, ANIMATOR = "clips/wave.json", "animators/hero.json"

SCENE = {"entities": [
    {"id": "hero", "name": "Hero", "components": {"Transform": {"position": [1, 2]}, "Sprite": {}}},
    {"id": "arm", "name": "arm", "parent": "hero", "components": {"Transform": {"rotation": 5}}},
]}


class Editing:
    """A game, and one tool that stays attached to it."""

    def __init__(self, desk, project):
        self.game = desk.game(project, "--edit")
        self.tool = Tool(desk)

    def reply(self, command, **arguments):
        self.tool.send(f"{command} {json.dumps(arguments)}")
        return self.tool.reply()

    def __call__(self, command, /, **arguments):
        reply = self.reply(command, **arguments)
        assert "error" not in reply, reply
        return reply

    def refused(self, command, /, **arguments):
        reply = self.reply(command, **arguments)
        return reply["error"]

    def field(self, id, name="position", component="Transform"):
        return self("entity.get", id=id)["components"][component][name]

    def keys(self, path=CLIP):
        return {track["field"]: [(key["time"], key["value"]) for key in track["keys"]]
                for track in self("clip.get", path=path)["clip"].get("tracks", [])}

    def steps(self, document="scene"):
        return len(self("history", document=document)["steps"])


def move(ask, id, merge="", **fields):
    ask("entity.set", id=id, components={"Transform": fields}, merge=merge)


def test_a_preview_records_keys_and_never_reaches_the_scene(desk):
    project = desk.project(SCENE)
    ask = Editing(desk, project)
    ask("clip.new", path=CLIP, id="hero")
    assert ask.field("hero", "clip", "Animation") == CLIP
    ask("scene.save")
    scene_file = project / ask("status")["scene"]
    saved = scene_file.read_text()

    # A drag is one step of the clip, and a new track starts from what the scene has.
    ask("clip.preview", path=CLIP, id="hero", time=1, record=True)
    for x in (5, 11):
        move(ask, "hero", "drag", position={"x": x}, rotation=0)
    move(ask, "arm", rotation=45)
    assert ask.keys() == {"Transform.position": [(0, [1, 2]), (1, [11, 2])],
                          "Transform.rotation": [(0, 5), (1, 45)]}
    assert ask("clip.get", path=CLIP)["clip"]["tracks"][1]["target"] == "arm"
    assert (ask.steps(CLIP), ask.steps()) == (2, 1)
    status = ask("status")
    assert status["filesUnsaved"] and not status["unsaved"] and status["preview"]["changedLast"]

    ask("clip.preview", path=CLIP, id="hero", time=0.5)
    assert (ask.field("hero"), ask.field("arm", "rotation")) == ([6, 2], 25)
    ask("undo", document=CLIP)
    assert ask.field("arm", "rotation") == 5
    ask("redo", document=CLIP)
    ask("clip.key", path=CLIP, id="hero", field="Transform.rotation", target="arm", time=0.25)
    assert ask.keys()["Transform.rotation"][1] == (0.25, 15)

    # What the clip leaves alone is still the scene's; nothing that keeps the scene sees the pose.
    move(ask, "hero", position=[6, 2], scale=[2, 2])
    ask("scene.save")
    ask("prefab.save", id="hero", path="prefabs/hero.json")
    for text in (scene_file.read_text(), (project / "prefabs/hero.json").read_text()):
        for kept in ('"position": [1, 2]', '"scale": [2, 2]', '"rotation": 5'):
            assert kept in text
    assert ask.field("hero") == [6, 2]
    ask("undo")
    ask("scene.save")
    assert scene_file.read_text() == saved

    # A track of one part takes only that part.
    ask("clip.key", path=CLIP, field="Sprite.color.a", time=0, value=255)
    ask("entity.set", id="hero", components={"Sprite": {"color": [255, 255, 255, 9]}})
    assert ask.keys()["Sprite.color.a"] == [(0, 255), (0.5, 9)]

    # Play starts from the scene, runs the unsaved clip, and follows edits to it.
    ask("step", frames=0)
    assert ask.field("hero") == [1, 2] and "preview" not in ask("status")
    ask("step", frames=30)
    assert ask.field("hero") == [6, 2]
    ask("clip.edit", path=CLIP, edits=[{"set": "tracks/0/keys/0", "to": {"ease": "step"}}])
    ask("step")
    assert ask.field("hero") == [1, 2]
    ask("stop")

    # A tool that leaves takes its preview along.
    ask.game.ctl("clip.preview", path=CLIP, id="hero", time=1, record=True, tied=True)
    wait_for(lambda: "preview" not in ask("status"), "the preview to end")
    assert ask.field("hero") == [1, 2]

    before = ask("clip.get", path=CLIP)
    for edit, cause in [
        ({"set": "tracks/9", "to": {}}, "no item '9' among the 3 of 'tracks'"),
        ({"set": "", "to": {"lenght": 1}}, "did you mean 'length'"),
        ({"set": "tracks/0/keys/0", "to": {"value": "far"}}, "Transform.position"),
        ({"add": "tracks", "item": {"field": "Transform.spin"}}, "has no field 'spin'"),
        ({"add": "events", "item": {"time": -1, "name": "a"}}, "time"),
        ({"remove": "tracks"}, "no item of a list"),
    ]:
        assert cause in ask.refused("clip.edit", path=CLIP,
                                    edits=[{"remove": "tracks/2/keys/0"}, edit])
    assert ask("clip.get", path=CLIP) == before


def test_scripts_reload_under_a_preview(desk):
    def script(members, fields):
        return (f"#include <tephra/tephra.h>\ntypedef struct {{ {members} }} Glow;\n"
                f"TP_COMPONENT(Glow, {fields});\n")

    project = desk.project({"entities": [{"id": "hero", "components": {"Glow": {"power": 3}}}]},
                           files={"scripts/glow.c": script("float power;", "TP_FIELD(power)"),
                                  CLIP: {"tracks": [{"field": "Glow.power",
                                                     "keys": [{"time": 0, "value": 50}]}]}})
    ask = Editing(desk, project)
    ask("clip.preview", path=CLIP, id="hero", time=0)
    (project / "scripts/glow.c").write_text(
        script("double reach; float power;", "TP_FIELD(reach, .initial = 7), TP_FIELD(power)"))
    assert ask("script.build")["state"] == "loaded"
    assert ask("entity.get", id="hero")["components"]["Glow"] == {"reach": 7, "power": 50}
    ask("scene.save")
    saved, = json.loads((project / "scenes/main.json").read_text())["entities"]
    assert saved["components"] == {"Glow": {"power": 3}}


def test_an_animator_stays_whole_and_runs_as_it_is_edited(desk):
    ask = Editing(desk, desk.project(SCENE))
    ask("animator.new", path=ANIMATOR, id="hero")
    ask("clip.new", path=CLIP, id="hero")

    def edit(*edits):
        ask("animator.edit", path=ANIMATOR, edits=edits)
        return ask("animator.get", path=ANIMATOR)["animator"]

    edit({"add": "parameters", "item": {"name": "go", "type": "trigger"}},
         {"add": "transitions", "item": {"from": "idle", "to": "wave",
                                         "conditions": [{"parameter": "go"}]}},
         {"set": "", "to": {"start": "idle"}})
    now = edit({"set": "states/0", "to": {"name": "rest"}},
               {"set": "parameters/0", "to": {"name": "speed", "type": "number"}})
    assert now["start"] == "rest" and now["transitions"] == [
        {"from": "rest", "to": "wave", "conditions": [{"parameter": "speed", "test": "above"}]}]
    assert "there is a state 'wave' already" in ask.refused(
        "animator.edit", path=ANIMATOR, edits=[{"set": "states/0", "to": {"name": "wave"}}])

    assert "only in play" in ask.refused("animator.set", id="hero", parameter="speed", value=1)
    ask("step", frames=2)
    assert ask.field("hero", "state", "Animator") == "rest"
    assert "no parameter 'go'" in ask.refused("animator.set", id="hero", parameter="go")
    ask("animator.set", id="hero", parameter="speed", value=1)
    ask("step")
    assert ask.field("hero", "state", "Animator") == "wave"

    assert edit({"remove": "parameters/0"})["transitions"][0]["exitTime"] == 1
    assert edit({"remove": "states/0"}) == {
        "version": 1, "states": [{"name": "wave", "clip": CLIP}]}
    ask("undo", document=ANIMATOR, steps=2)
    assert ask("animator.get", path=ANIMATOR)["animator"] == now


def test_no_edit_and_no_outside_change_is_lost(desk):
    project = desk.project(SCENE)
    ask = Editing(desk, project)
    ask("animator.new", path=ANIMATOR, id="hero")
    ask("clip.new", path=CLIP, id="hero")
    ask("scene.save")
    for time in (0, 1):
        ask("clip.key", path=CLIP, field="Transform.rotation", time=time, value=time * 90)
    assert "unsaved" in ask.refused("document.close", path=CLIP)
    assert "unsaved" in ask.refused("asset.trash", path="clips")

    # Documents, histories and journals follow a move.
    moved = "clips/greet.json"
    ask("asset.move", **{"from": CLIP, "to": moved})
    assert ask("animator.get", path=ANIMATOR)["animator"]["states"][1]["clip"] == moved
    ask.game.process.send_signal(signal.SIGKILL)
    ask.game.process.wait()

    ask = Editing(desk, project)
    assert {(left["file"], left["open"]) for left in ask("recovery.list")} == {
        (moved, False), (ANIMATOR, False)}
    assert ask("scene.recover") == {"edits": 3}
    assert ask("animator.get", path=ANIMATOR)["animator"]["states"][1]["clip"] == moved
    assert ask.keys(moved) == {"Transform.rotation": [(0, 0), (1, 90)]}
    ask("undo", document=moved)

    # One file that has changed on disk is not replaced, and holds up no other.
    theirs = '{"length": 7}'
    (project / moved).write_text(theirs)
    assert "changed on disk" in ask.refused("document.save")
    assert (project / moved).read_text() == theirs and moved in (project / ANIMATOR).read_text()
    ask("document.save", path=moved, overwrite=True)
    assert json.loads((project / moved).read_text()) == ask("clip.get", path=moved)["clip"]
    assert ask.keys(moved) == {"Transform.rotation": [(0, 0)]} and not ask("status")["filesUnsaved"]

    # Without edits, a document follows its file.
    (project / moved).write_text(theirs)
    wait_for(lambda: ask("clip.get", path=moved)["length"] == 7, "the clip to reload")
    ask("clip.edit", path=moved, edits=[{"set": "", "to": {"length": 2}}])
    ask("document.close", path=moved, discard=True)
    assert ask("clip.get", path=moved)["length"] == 7 and ask("recovery.list") == []

    for kind in ("clip", "animator"):
        ask("asset.new", path=f"{kind}s/new.json")
        assert ask(f"{kind}.get", path=f"{kind}s/new.json")["problems"] == []
