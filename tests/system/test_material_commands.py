"""Editing materials through commands: renames, files, the preview and experiments."""

import json

from harness import TEPHRA, wait_for

GOO = {"category": "liquid", "rules": [{"when": {"touching": "water"}, "become": "steam"}]}
TAP = {"id": "tap", "components": {"Emitter": {"material": "goo", "rate": 0}}}
SCENE = {"sand": {"size": [32, 32]}, "entities": [TAP]}


def do(game, *commands):
    replies = game.script(commands)
    assert not [reply for reply in replies if "error" in reply]
    return replies


def fill(material, *rect):
    return "sand.fill", {"material": material, "rect": rect}


def poured(game):
    tap, cells = do(game, ("entity.get", {"id": "tap"}), ("sand.count", {}))
    del cells["air"]
    return tap["components"]["Emitter"]["material"], cells


def goo_project(desk):
    """Two scenes with saved cells of goo, two prefabs and a script that name it."""
    project = desk.project(SCENE, files={
        "materials/goo.json": GOO, "scenes/other.json": SCENE,
        "materials/mud.json": {"meltsTo": "goo", "meltingPoint": 90},
        "prefabs/pot.json": '// a pot\n{"Brush": {"palette": ["sand", "goo"]}, "name": "goo"}',
        "prefabs/pan.xml": "<entity><emitter material='goo'/></entity>",
        "scripts/notes.h": '\n#define SLIPPERY "goo"\n'})
    game = desk.game(project, "--edit")
    do(game, ("scene.open", {"path": "scenes/other.json"}), fill("goo", 0, 0, 3, 3),
       ("scene.save", {}), ("scene.open", {"path": "scenes/main.json"}), fill("goo", 0, 0, 2, 2),
       ("scene.save", {}))
    return project, game


def test_a_rename_carries_everything_along_and_back(desk):
    project, game = goo_project(desk)
    uses = game.ctl("material.usages", name="goo")
    assert {use.get("file") or use["material"] for use in uses} == {
        "mud", "scenes/main.json", "scenes/other.json", "prefabs/pot.json", "prefabs/pan.xml",
        "scripts/notes.h"}
    assert {"file": "scenes/main.json", "field": "cells", "cells": 4} in uses

    do(game, ("prefab.open", {"path": "prefabs/pot.json"}),
       ("material.rename", {"name": "goo", "as": "slime"}))
    assert "unsaved" in game.refused("prefab.close")
    do(game, ("undo", {"document": "materials"}), ("prefab.close", {}),
       ("material.rename", {"name": "goo", "as": "slime"}))
    assert poured(game) == ("slime", {"slime": 4})
    assert game.ctl("material.get", name="mud")["meltsTo"] == "slime"
    assert "save the materials" in game.refused("material.set", name="goo", category="gas")
    game.ctl("undo", document="materials")
    assert poured(game) == ("goo", {"goo": 4})
    game.ctl("redo", document="materials")
    assert game.ctl("material.reload", discard=True) == {}
    assert poured(game) == ("goo", {"goo": 4})
    game.ctl("undo", document="materials")
    assert poured(game) == ("slime", {"slime": 4})

    for name, old in (("slime", "goo"), ("goo", "slime")):
        assert len(game.ctl("material.save")["updated"]) == 4
        assert not (project / f"materials/{old}.json").exists()
        assert (project / "prefabs/pot.json").read_text() == (
            '// a pot\n{"Brush": {"palette": ["sand", "%s"]}, "name": "goo"}' % name)
        assert desk.run(TEPHRA, "check", project).stderr == ""
        if name == "slime":
            game.ctl("undo", document="materials")
    game.ctl("scene.open", path="scenes/other.json")
    assert poured(game) == ("goo", {"goo": 9})


def test_undo_reaches_the_files_that_followed_a_saved_delete(desk):
    project, game = goo_project(desk)
    do(game, ("scene.open", {"path": "scenes/other.json"}), fill("oil", 9, 0, 1, 5),
       fill("mud", 20, 0, 1, 2), ("scene.save", {}), ("scene.open", {"path": "scenes/main.json"}))
    closed = [project / path for path in ("scenes/other.json", "scenes/other.sand",
                                          "prefabs/pot.json")]

    def files():
        return [path.read_bytes() for path in closed]

    states = [files()]
    for name in ("goo", "mud"):
        do(game, ("material.delete", {"name": name, "replacement": "oil"}), ("material.save", {}))
        states.append(files())
    assert states[0][1] != states[1][1] != states[2][1]

    edited = "<entity><emitter material='oil' rate='7'/></entity>"
    (project / "prefabs/pan.xml").write_text(edited)
    for state in reversed(states[:2]):
        do(game, ("undo", {"document": "materials"}), ("material.save", {}))
        assert files() == state
    assert (project / "prefabs/pan.xml").read_text() == edited
    assert desk.run(TEPHRA, "check", project).stderr == ""


def test_a_delete_survives_a_kill(desk):
    project, game = goo_project(desk)
    game.ctl("material.delete", name="goo", replacement="oil")
    game.process.kill()
    game.process.wait()

    game = desk.game(project, "--edit")
    assert poured(game) == ("goo", {"goo": 4})
    game.ctl("scene.recover")
    assert poured(game) == ("oil", {"oil": 4})
    assert "undo its deletion" in game.ctl("material.reload", discard=True)["warning"]
    game.ctl("undo", document="materials")
    do(game, ("material.save", {}), ("scene.open", {"path": "scenes/other.json"}))
    assert poured(game) == ("oil", {"oil": 9})
    assert desk.run(TEPHRA, "check", project).stderr == ""


def test_play_follows_a_rename_and_overrides_come_and_go(desk):
    project = desk.project(SCENE, files={"materials/goo.json": GOO})
    game = desk.game(project, "--paused")
    do(game, fill("goo", 0, 0, 2, 2), ("preview.paint", {"material": "goo", "rect": [0, 0, 1, 5]}),
       ("material.rename", {"name": "goo", "as": "slime"}), ("preview.reset", {}))
    assert poured(game) == ("slime", {"slime": 4})
    assert game.ctl("sand.count", world="preview")["slime"] == 5
    assert "'slime', which has no file yet" in game.ctl("scene.save")["warning"]

    do(game, ("material.override", {"name": "oil"}), ("graph.set", {"nodes": {"oil": [5, 6]}}),
       ("material.save", {}))
    assert game.ctl("scene.save") == {}
    assert "nodes" not in (project / "materials/oil.json").read_text()
    assert json.loads((project / "graphs/materials.json").read_text())["nodes"]["oil"] == [5, 6]
    do(game, ("material.delete", {"name": "oil"}), ("material.save", {}))
    assert not (project / "materials/oil.json").exists()
    assert "built in" in game.refused("material.delete", name="oil")


def test_changes_on_disk_are_taken_and_never_overwritten(desk):
    project = desk.project(SCENE, files={"materials/goo.json": GOO, "materials/mud.json": {}})
    game = desk.game(project, "--edit")
    goo, mud = project / "materials/goo.json", project / "materials/mud.json"

    def density(name):
        return game.ctl("material.get", name=name)["density"]

    def problems():
        return [(one["file"], one["message"]) for one in game.ctl("material.problems")]

    game.ctl("material.set", name="goo", density=5)
    mud.write_text('{"density": 7}')
    wait_for(lambda: density("mud") == 7, "the file to be taken")
    mud.write_text('{"density": 8, "meltsTo": "lawa"}')
    assert "lawa" in wait_for(problems, "the broken file")[0][1]
    assert (density("mud"), density("goo")) == (7, 5)

    goo.write_text('{"density": 9}')
    mud.write_text('{"density": 10}')
    wait_for(lambda: density("mud") == 10, "the mended file")
    assert [file for file, _ in problems()] == ["materials/goo.json"] and density("goo") == 5
    assert "changed on disk" in game.refused("material.save")
    assert goo.read_text() == '{"density": 9}'
    game.ctl("material.reload", discard=True)
    assert density("goo") == 9 and not problems()
    game.ctl("undo", document="materials")
    assert density("goo") == 5


def test_the_preview_leaves_the_scene_alone_and_makes_experiments(desk):
    project = desk.project(SCENE, files={"materials/goo.json": {"category": "solid"}})
    game = desk.game(project, "--edit")
    before = game.ctl("sand.hash")
    preview = {"world": "preview"}
    do(game, ("preview.paint", {"material": "goo", "rect": [0, 0, 160, 1]}),
       ("preview.paint", {"material": "water", "rect": [0, 1, 160, 2]}),
       ("preview.step", {"ticks": 5}),
       ("rule.add", {"material": "goo", "rule": {"when": {"above": 300}, "become": "fire"}}),
       ("rule.add", {"material": "goo", "rule": GOO["rules"][0]}))
    rules = game.ctl("sand.explain", cell=[3, 0], **preview)["rules"]
    assert [(rule["index"], rule["share"]) for rule in rules] == [(1, 1), (0, 0)]
    assert "at 20\xa0°C, not above 300" in rules[1]["obstacle"]
    assert game.ctl("material.meet", **{"name": "water", "with": "goo"})["winner"] == 0
    assert ["goo", "water"] in game.ctl("material.matrix")

    # The edits have reached it without a reset, and a refused one does not.
    assert "stem" in game.refused("rule.set", material="goo", index=1, rule={"become": "stem"})
    _, cells, status = do(game, ("preview.step", {}), ("sand.count", preview),
                          ("preview.status", {}))
    assert cells["steam"] == 160 and status["tick"] == 6
    assert game.ctl("sand.hash") == before and not game.ctl("status")["unsaved"]

    game.ctl("experiment.set", name="boils", ticks=2, expect=[{"material": "goo", "atMost": 0}],
             **game.ctl("preview.setup"))
    assert game.ctl("experiment.run", name="boils")[0]["passed"]
    game.ctl("material.save")
    desk.run(TEPHRA, "check", project)
    do(game, ("rule.remove", {"material": "goo", "index": 1}), ("material.save", {}))
    assert desk.run(TEPHRA, "check", project, status=1).stderr == (
        "experiments/boils.json:1: after 2 ticks, expected no goo, but found 160\n")


def test_check_finds_each_kind_of_problem_at_its_line(desk):
    rules = '{"rules": [\n{"heat": 1},\n{"heat": 2},\n{"when": {"above": 9, "below": 8}}]}'
    project = desk.project({}, files={
        "materials/a.json": rules, "experiments/x.json": '{\n"ticks": -1}',
        "materials/b.json": {"meltingPoint": 200, "meltsTo": "oil", "condensesTo": "oil"}})
    found = desk.run(TEPHRA, "check", project, status=1).stderr
    for start in ("a.json:3: warning: rule 2 is shadowed", "a.json:4: warning: rule 3 never fires",
                  "b.json:1: warning: 'b' has its melting point above", "x.json:2: "):
        assert start in found
    desk.run(TEPHRA, "run", project, "--headless", "--frames", 1)
