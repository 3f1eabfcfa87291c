"""Transactions, the undo history, and what comes back after a game has gone."""

import json
import resource
import shutil
from pathlib import Path

from harness import Tool, wait_for

SCENE = {"sand": {"size": [64, 64]}, "entities": [
    {"id": "a", "name": "Crate", "components": {"Transform": {}, "Sprite": {}}},
    {"id": "b", "name": "Shelf", "components": {"Transform": {}}},
]}


def move(entity, x, **more):
    return "entity.set", {"id": entity, "components": {"Transform": {"position": [x, 0]}}, **more}


def fill(material, *rect):
    return "sand.fill", {"material": material, "rect": rect}


def transaction(*commands, **more):
    parts = [{"command": name, "arguments": arguments} for name, arguments in commands]
    return "transaction", {"commands": parts, **more}


def do(game, *commands):
    replies = game.script(commands)
    assert not [reply for reply in replies if "error" in reply]
    return replies


def state(game):
    ids = [entity["id"] for entity in game.ctl("entity.list")]
    return do(game, ("sand.hash", {}), ("material.get", {"name": "sand"}), ("material.list", {}),
              *[("entity.get", {"id": each}) for each in ids])


def labels(game, **arguments):
    return [step["label"] for step in game.ctl("history", **arguments)["steps"]]


def journals(desk):
    return list(Path(desk.env["XDG_STATE_HOME"]).glob("tephra/journals/*/*.journal"))


def kill(game):
    game.process.kill()
    game.process.wait()


def restart(game, project):
    kill(game)
    return game.desk.game(project, "--edit")


def test_a_transaction_is_one_step_or_nothing(desk):
    game = desk.game(desk.project(SCENE), "--edit")
    start = state(game)
    edits = [move("a", 5), ("entity.create", {"id": "c", "parent": "b"}), fill("sand", 0, 0, 9, 9),
             ("material.set", {"name": "sand", "density": 7}), ("entity.destroy", {"id": "a"})]
    for last, cause in [(move("nobody", 1), "command 6 of 6, entity.set: there is no entity"),
                        (("scene.save", {}), "scene.save is no edit"),
                        (("sand.fill", {"rekt": 1}), "no argument 'rekt'")]:
        assert cause in game.script([transaction(*edits, last)])[0]["error"]
        assert state(game) == start and labels(game) == []
    assert "expected {" in game.refused("transaction", commands=[["undo"]])

    assert do(game, transaction(*edits, label="Tidy"))[0]["results"][1] == {"id": "c"}
    end = state(game)
    assert labels(game) == labels(game, document="materials") == ["Tidy"]
    do(game, move("b", 1))
    assert "undo the later edits there first" in game.refused("undo", document="materials")
    do(game, ("undo", {}), ("undo", {"document": "materials"}))
    assert state(game) == start
    game.ctl("redo")
    assert state(game) == end
    do(game, ("undo", {}), move("b", 2))
    assert "cannot be redone" in game.refused("redo", document="materials")


def test_a_drag_is_one_step_with_a_label(desk):
    game = desk.game(desk.project(SCENE), "--edit")
    start = state(game)
    do(game, *[transaction(move("a", x), move("b", -x), merge="drag", label="Move")
               for x in range(1, 20)],
       move("a", 40), fill("rock", 1, 1, 2, 2), ("scene.save", {}),
       ("entity.destroy", {"id": "b"}))
    assert labels(game) == ["Move", "Change Transform of Crate", "Fill sand", "Delete Shelf"]
    assert "only 4 to undo" in game.refused("undo", steps=5)
    game.ctl("undo", steps=4)
    assert state(game) == start
    history = game.ctl("history")
    assert (history["position"], history["saved"]) == (0, 3)
    do(game, move("a", 1))
    assert game.ctl("history")["saved"] is None
    assert "these are: scene, materials" in game.refused("undo", document="clip")


def test_edits_and_their_history_outlive_two_kills_and_a_quit(desk):
    project = desk.project(SCENE)
    game = desk.game(project, "--edit")
    start = state(game)
    # The saved state lies on a branch that the history has dropped.
    do(game, move("a", 1), fill("rock", 0, 0, 30, 3), ("scene.save", {}), ("undo", {}),
       ("sand.paint", {"material": "oil", "from": [9, 20], "to": [40, 30], "radius": 3}),
       transaction(("material.set", {"name": "goo", "category": "liquid"}),
                   fill("goo", 5, 5, 4, 4)),
       ("entity.destroy", {"id": "b"}), move("a", 2), ("undo", {}))
    lost, history = state(game), game.ctl("history")
    assert not desk.game(project, "--edit", name="beside").ctl("status")["recoverable"]

    game = restart(restart(game, project), project)
    assert game.ctl("status")["recoverable"]
    assert {left["file"] for left in game.ctl("recovery.list")} == {"materials", "scenes/main.json"}
    game.ctl("play")
    assert "during play" in game.refused("scene.recover")
    do(game, ("stop", {}), ("scene.recover", {}))
    status = game.ctl("status")
    assert status["unsaved"] and status["materialsUnsaved"] and not status["recoverable"]
    assert game.ctl("scene.recover") == {"edits": 0}
    game.ctl("quit")
    game = restart(game, project)
    game.ctl("scene.recover")
    assert (state(game), game.ctl("history")) == (lost, history)
    game.ctl("undo", steps=history["position"])
    assert state(game) == start

    game.ctl("quit", discard=True)
    assert journals(desk) == []


def test_edits_made_before_recovering_are_kept_too(desk):
    project = desk.project(SCENE)
    game = desk.game(project, "--edit")
    do(game, move("a", 7), fill("rock", 0, 0, 4, 4), ("entity.destroy", {"id": "b"}))
    game = restart(game, project)
    do(game, ("entity.set", {"id": "a", "name": "Box"}), fill("oil", 9, 9, 2, 2))
    game = restart(game, project)
    do(game, ("entity.create", {"id": "c", "parent": "b"}), fill("ice", 2, 2, 1, 9))
    before = state(game)
    assert game.ctl("scene.recover") == {"edits": 5}
    box = game.ctl("entity.get", id="a")
    assert (box["name"], box["components"]["Transform"]["position"]) == ("Box", [7, 0])
    assert [entity["id"] for entity in game.ctl("entity.list")] == ["a", "c"]
    counts = game.ctl("sand.count")
    assert (counts["rock"], counts["oil"], counts["ice"]) == (16, 4, 7)
    game.ctl("undo", steps=2)
    assert state(game) == before


def test_files_changed_meanwhile_are_not_overwritten(desk):
    project = desk.project(SCENE, files={"materials/goo.json": {"category": "liquid"}})
    game = desk.game(project, "--edit")
    do(game, move("a", 7), ("material.set", {"name": "goo", "density": 5}))
    kill(game)
    scene = project / "scenes/main.json"
    scene.write_text(json.dumps(SCENE).replace("Crate", "Pulled"))
    (project / "materials/goo.json").write_text('{"category": "gas"}')
    game = desk.game(project, "--edit")
    assert [left["changedOnDisk"] for left in game.ctl("recovery.list")] == [True, True]
    assert "has changed on disk" in game.refused("scene.recover")
    assert "materials/goo has changed" in game.refused("scene.recover", document="materials")
    do(game, ("recovery.discard", {"document": "materials"}), ("scene.recover", {"force": True}),
       fill("rock", 0, 0, 4, 4), ("scene.save", {}), move("b", 1))
    saved = json.loads(scene.read_text())["entities"][0]
    assert (saved["name"], saved["components"]["Transform"]) == ("Pulled", {"position": [7, 0]})
    assert game.ctl("material.get", name="goo")["category"] == "gas"

    (project / "scenes/main.sand").write_bytes(b"theirs")
    assert "main.sand: the file has changed on disk" in game.refused("scene.save")
    assert (project / "scenes/main.sand").read_bytes() == b"theirs"


def test_a_recovered_instance_follows_its_changed_prefab(desk):
    prefab = {"prefabs/p.json": {"Transform": {}, "Sprite": {"layer": 1}}}
    project = desk.project({"entities": [{"id": "a", "prefab": "prefabs/p.json"}]}, files=prefab)
    game = desk.game(project, "--edit")
    do(game, move("a", 7))
    kill(game)
    (project / "prefabs/p.json").write_text('{"Transform": {}, "Sprite": {"layer": 2}}')
    game = desk.game(project, "--edit")
    do(game, ("scene.recover", {}), ("scene.save", {}))
    saved = json.loads((project / "scenes/main.json").read_text())["entities"][0]
    assert saved["components"] == {"Transform": {"position": [7, 0]}}


def test_recovery_opens_the_scene_that_was_edited(desk):
    project = desk.project(SCENE, files={"scenes/other.json": {}, "scenes/third.json": {}})
    game = desk.game(project, "--edit")
    do(game, move("a", 1), ("scene.open", {"path": "scenes/other.json", "discard": True}),
       ("entity.create", {"id": "x"}), ("scene.save", {"path": "scenes/copy.json"}),
       ("entity.create", {"id": "y"}))
    game = restart(game, project)
    assert game.ctl("scene.recover") == {"edits": 1}
    assert game.ctl("status")["scene"] == "scenes/copy.json"
    assert [entity["id"] for entity in game.ctl("entity.list")] == ["x", "y"]
    game.ctl("scene.save")
    kill(game)

    # With nothing unsaved there is still a history to bring back.
    game = desk.game(project, "--edit", "--scene", "scenes/copy.json")
    assert not game.ctl("status")["recoverable"]
    assert game.ctl("scene.recover") == {"edits": 0}
    assert labels(game) == ["Create an entity"] * 2
    game.ctl("quit")
    assert journals(desk) == []


def test_a_long_drag_keeps_its_journal_short(desk):
    project = desk.project(SCENE)
    game = desk.game(project, "--edit")
    do(game, ("entity.set", {"id": "a", "name": "x" * 200_000}), move("b", 1), ("scene.save", {}),
       ("undo", {}), *[move("a", x, merge="drag") for x in range(1, 60)])
    assert journals(desk)[0].stat().st_size < 12 << 20
    lost, history = state(game), game.ctl("history")
    game = restart(game, project)
    game.ctl("scene.recover")
    assert (state(game), game.ctl("history")) == (lost, history)


def test_a_step_that_was_cut_short_comes_back_whole_or_not_at_all(desk):
    project = desk.project(SCENE)
    game = desk.game(project, "--edit")
    do(game, move("a", 1), ("material.set", {"name": "sand", "density": 3}))
    before = state(game)
    do(game, transaction(move("a", 2), ("material.set", {"name": "sand", "density": 4})))
    after = state(game)
    kill(game)
    written = {path: path.read_bytes() for path in journals(desk)}
    commit = 56  # bytes of the record that ends each journal
    for cuts, expected in [((0, commit), after), ((commit, commit), before),
                           ((commit, commit + 9), before), ((1, 20), before)]:
        for (path, data), cut in zip(written.items(), cuts):
            path.write_bytes(data[:len(data) - cut])
        game = desk.game(project, "--edit")
        game.ctl("scene.recover")
        assert state(game) == expected, cuts
        kill(game)

    for path, data in written.items():
        path.write_bytes(data[:-80] + b"\xff" + data[-79:])
    (path.parent / "stray.journal").write_text("rubbish")
    game = desk.game(project, "--edit")
    game.ctl("scene.recover")
    assert state(game) == before
    assert "the journal is damaged" in game.process.log.read_text()


def test_a_journal_that_cannot_be_written_refuses_the_edit(desk):
    project = desk.project(SCENE)
    game = desk.game(project, "--edit")
    do(game, move("a", 1))
    before = state(game)
    # Attached beforehand, since the limit holds for new shared memory too.
    tool = Tool(desk)
    tool.send("status")
    tool.reply()
    limit = journals(desk)[0].stat().st_size + 50
    resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
    tool.send('entity.destroy {"id": "a"}\nundo')
    assert "the edit was taken back" in tool.reply()["error"]
    assert "cannot be written" in tool.reply()["error"]
    resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert state(game) == before
    do(game, move("b", 2))
    after = state(game)
    game = restart(game, project)
    game.ctl("scene.recover")
    assert state(game) == after


def test_materials_that_name_each_other_come_back(desk):
    project = desk.project(SCENE)
    game = desk.game(project, "--edit")
    start = state(game)
    edits = [("material.set", fields) for fields in (
        {"name": "sand", "density": 3}, {"name": "goo", "category": "liquid"},
        {"name": "gunk", "category": "solid", "breaksInto": "goo"},
        {"name": "goo", "decaysTo": "gunk"}, {"name": "sand", "meltsTo": "goo"})]
    do(game, transaction(*edits))
    lost = state(game)
    game = restart(game, project)
    game.ctl("scene.recover")
    assert state(game) == lost
    game.ctl("undo", document="materials")
    assert state(game) == start


SPELL = """#include <tephra/tephra.h>
typedef struct { %s height; float speed; } Spell;
TP_COMPONENT(Spell, TP_FIELD(height), TP_FIELD(speed));
static void cast(TpGame *game, TpEntity self, Spell *spell, float dt) { __builtin_trap(); }
TP_SCRIPT(Spell, .fixed_update = cast);
"""


def test_edits_outlive_a_script_that_crashes_and_changes(desk):
    project = desk.project(SCENE, files={"scripts/spell.c": SPELL % "float"})
    script = project / "scripts/spell.c"

    def start():
        game = desk.game(project, "--edit")
        wait_for(lambda: game.ctl("script.status")["state"] != "building", "the scripts", 120)
        return game

    def spell(game):
        return game.ctl("entity.get", id="a")["components"]["Spell"]

    game = start()
    do(game, ("entity.set", {"id": "a", "components": {"Spell": {"height": 2.5, "speed": 3}}}))
    game.refused("step")
    kill(game)

    script.write_text(SPELL % "TpVec2")
    game = start()
    game.ctl("scene.recover")
    assert spell(game) == {"height": [0, 0], "speed": 3}
    kill(game)

    script.unlink()
    game = start()
    do(game, ("scene.recover", {}), ("scene.save", {}))
    saved = json.loads((project / "scenes/main.json").read_text())["entities"][0]
    assert saved["components"]["Spell"] == {"height": 2.5, "speed": 3}


CART = {"prefabs/cart.json": {"Sprite": {}, "children": [{"id": "wheel", "Transform": {}}]}}


def test_unsaved_instances_come_back_as_they_followed_their_prefab(desk):
    old = {"id": "old", "prefab": "prefabs/cart.json"}
    project = desk.project({**SCENE, "entities": [old]}, files=CART)
    game = desk.game(project, "--edit")
    do(game, move("old/wheel", 3),
       *[("entity.create", {"id": each, "prefab": "prefabs/cart.json"}) for each in "ab"],
       ("prefab.open", {"path": "prefabs/cart.json"}), ("entity.create", {"id": "flag"}),
       ("entity.set", {"id": ".", "components": {"Sprite": {"layer": 2}}}),
       ("prefab.write", {}), ("prefab.close", {}), ("undo", {}))
    lost = state(game)
    game = restart(game, project)
    game.ctl("scene.recover")
    assert state(game) == lost
    game.ctl("scene.save")
    saved = json.loads((project / "scenes/main.json").read_text())["entities"]
    assert [(each["id"], each["components"]) for each in saved] == [
        ("a", {}), ("old", {}), ("old/wheel", {"Transform": {"position": [3, 0]}})]

    # The last edit gives the field the value that it had under the earlier prefab.
    def layer(number):
        return "entity.set", {"id": "old", "components": {"Sprite": {"layer": number}}}

    do(game, layer(4), ("prefab.apply", {"id": "old"}), layer(2),
       ("sand.spawn", {"material": "sand", "position": [9, 9]}))
    lost = state(game)
    do(game, ("scene.set", {"sand": {"size": [32, 32]}}), ("undo", {}))
    assert state(game) == lost
    game = restart(game, project)
    game.ctl("scene.recover")
    assert state(game) == lost


def test_laying_edits_over_spares_the_work_beneath(desk):
    project = desk.project(SCENE)
    game = desk.game(project, "--edit")
    do(game, ("sand.paint", {"material": "oil", "from": [2, 2], "to": [60, 60]}),
       ("scene.set", {"physics": "rigid"}), ("entity.set", {"id": "a", "parent": "b"}))
    oil = game.ctl("sand.count")["oil"]
    game = restart(game, project)
    do(game, fill("rock", 40, 5, 10, 10), ("scene.set", {"gravity": [0, -5]}),
       ("entity.set", {"id": "b", "parent": "a"}))
    before = state(game), game.ctl("scene.get")
    game.ctl("scene.recover")
    after = state(game), game.ctl("scene.get")
    counts = game.ctl("sand.count")
    assert (counts["oil"], counts.get("rock")) == (oil, 100)
    assert (after[1]["physics"], after[1]["gravity"]) == ("rigid", [0, -5])
    assert [game.ctl("entity.get", id=each).get("parent") for each in "ab"] == [None, "a"]
    for command, expected in [("undo", before), ("redo", after)]:
        game.ctl(command)
        assert (state(game), game.ctl("scene.get")) == expected


def test_each_scene_is_recovered_in_turn_though_the_journals_were_cleared_away(desk):
    project = desk.project(SCENE, files={"scenes/other.json": SCENE})
    game = desk.game(project, "--edit")
    do(game, move("a", 1))
    shutil.rmtree(journals(desk)[0].parent)
    do(game, move("b", 2))
    game = restart(game, project)
    do(game, ("scene.open", {"path": "scenes/other.json"}), move("a", 3))
    game = restart(game, project)
    waiting = {"waiting": ["scenes/other.json"]}
    assert do(game, ("scene.recover", {}), ("scene.recover", {}), ("scene.save", {}),
              ("scene.recover", {})) == [
        {"edits": 2, **waiting}, {"edits": 0, **waiting}, {}, {"edits": 1}]


def test_a_material_that_came_from_its_file_is_no_unsaved_edit(desk):
    project = desk.project(SCENE, files={"materials/mud.json": {"category": "powder"}})
    mud = project / "materials/mud.json"
    game = desk.game(project, "--edit")
    do(game, ("material.set", {"name": "sand", "density": 3}))
    mud.write_text('{"category": "powder", "density": 5}')
    wait_for(lambda: game.ctl("material.get", name="mud")["density"] == 5, "the reload")
    kill(game)
    mud.write_text('{"category": "powder", "density": 6}')
    game = desk.game(project, "--edit")
    game.ctl("scene.recover")
    assert [game.ctl("material.get", name=each)["density"] for each in ("sand", "mud")] == [3, 6]


def test_a_scene_renamed_by_hand_keeps_its_cells_when_its_old_name_is_used(desk):
    project = desk.project(SCENE)
    game = desk.game(project, "--edit")
    do(game, fill("rock", 0, 0, 5, 5), ("scene.save", {"path": "scenes/x.json"}),
       ("scene.open", {"path": "scenes/main.json"}))
    (project / "scenes/x.json").rename(project / "scenes/y.json")
    do(game, fill("oil", 0, 0, 2, 2), ("scene.save", {"path": "scenes/x.json"}),
       ("scene.open", {"path": "scenes/y.json"}))
    assert game.ctl("sand.count")["rock"] == 25
