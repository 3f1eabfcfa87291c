"""The commands behind the editor: new projects, settings, files, prefabs and edits made in play."""

import json

import pytest

from harness import TEPHRA, wait_for

CART = {"name": "Cart", "Transform": {}, "Sprite": {"size": [10, 10]},
        "children": [{"id": "wheel", "name": "Wheel", "Transform": {"position": [1, 0]}}]}

SCENE = {"entities": [
    {"id": "a", "prefab": "prefabs/cart.json"},
    {"id": "b", "prefab": "prefabs/cart.json", "components": {"Sprite": {"size": [3, 3]}}},
    {"id": "box", "name": "Box", "components": {
        "Transform": {"position": [5, 6]}, "Velocity": {"linear": [60, 0]}}},
    {"id": "lid", "name": "Lid", "parent": "box", "components": {"Transform": {}}},
    {"id": "eye", "name": "Eye", "components": {"Camera": {"follow": "lid"}}},
]}


def start(desk, scene=SCENE):
    project = desk.project(scene, files={"prefabs/cart.json": CART})
    return project, desk.game(project, "--edit")


def field(game, entity, component, name):
    return game.ctl("entity.get", id=entity)["components"][component][name]


def saved(game, project):
    game.ctl("scene.save", path="scenes/look.json", overwrite=True)
    return (project / "scenes/look.json").read_text()


def names(game):
    return sorted(row["name"] for row in game.ctl("entity.list"))


def test_each_template_makes_a_project_that_runs(desk):
    listed = desk.run(TEPHRA, "new", "--list").stdout.splitlines()
    templates = [line.split("\t")[0] for line in listed]
    assert {"empty", "sandbox", "shooter"} <= set(templates)
    for template in templates:
        folder = desk.root / "new" / f"my {template}"
        desk.run(TEPHRA, "new", folder, "--template", template)
        assert json.loads((folder / "project.json").read_text())["name"] == folder.name
        assert "warnings: 0" in desk.run(TEPHRA, "check", folder).stdout
        played = desk.run(TEPHRA, "run", folder, "--headless", "--sand", "cpu", "--frames", 60)
        assert played.stderr == ""

    assert "not empty" in desk.run(TEPHRA, "new", folder, status=1).stderr
    assert "sandbox" in desk.run(TEPHRA, "new", "other", "--template", "..", status=1).stderr
    assert not (desk.root / "other").exists()
    desk.run(TEPHRA, "new", status=2)


def test_the_sand_grid_is_added_resized_and_cleared_with_undo(desk):
    project, game = start(desk)
    states = []

    def do(command, **arguments):
        states.append(saved(game, project))
        game.ctl(command, **arguments)

    do("scene.set", sand={"size": [64, 32]})
    do("sand.fill", material="wall", rect=[0, 0, 60, 2])
    do("scene.set", sand={"size": [20, 100]}, gravity=[0, -5], physics="rigid")
    assert game.ctl("sand.count") == {"wall": 40, "air": 1960}
    assert game.ctl("scene.get") == {"physics": "rigid", "gravity": [0, -5],
                                     "gravity3d": [0, -9.81, 0],
                                     "sand": {"size": [20, 100], "edges": "wall"}}
    do("sand.clear")
    assert game.ctl("sand.count") == {"air": 2000}
    do("scene.set", sand=None)
    last = saved(game, project)

    assert "16384" in game.refused("scene.set", sand={"size": [99999, 1]})
    assert "cells" in game.refused("scene.set", sand={"cells": "x"})
    game.ctl("undo", steps=3)
    assert game.ctl("sand.count")["wall"] == 120
    assert saved(game, project) == states[2]
    game.ctl("undo", steps=2)
    assert saved(game, project) == states[0]
    game.ctl("redo", steps=3)
    game.process.kill()
    game.process.wait()

    game = desk.game(project, "--edit")
    game.ctl("scene.recover")
    assert game.ctl("sand.count") == {"wall": 40, "air": 1960}
    game.ctl("redo", steps=2)
    assert saved(game, project) == last


def test_project_settings_and_files(desk):
    project, game = start(desk)
    game.ctl("asset.new", path="scenes/two.json")
    game.ctl("asset.new", path="assets/art/")
    game.ctl("asset.new", path="scripts/sprite.c")
    assert "TP_COMPONENT(Sprite2" in (project / "scripts/sprite.c").read_text()
    assert (project / "assets/art").is_dir()
    assert "exists" in game.refused("asset.new", path="scenes/main.json")
    game.refused("asset.new", path="../outside/")

    assert "no file" in game.refused("project.set", scene="scenes/none.json")
    assert "nmae" in game.refused("project.set", nmae="x")
    game.ctl("project.set", scene="scenes/two.json", window={"vsync": False})
    assert game.ctl("project.get")["window"] == {"size": [320, 180], "fullscreen": False,
                                                 "vsync": False}
    for path, why in [("scenes", "open"), ("scenes/two.json", "first"), ("project.json", "project"),
                      (".", ""), ("", ""), ("scenes/..", "")]:
        assert why in game.refused("asset.trash", path=path)
    wait_for(lambda: game.ctl("script.status")["state"] == "loaded", "the example to build", 120)
    game.ctl("entity.set", id="lid", components={"Sprite2": {}})
    game.ctl("step", frames=60)
    assert field(game, "lid", "Transform", "rotation") == pytest.approx(90, abs=0.01)
    game.ctl("stop")
    game.ctl("asset.trash", path="scripts/sprite.c")
    assert not (project / "scripts/sprite.c").exists()
    assert (desk.root / "data/Trash/files/sprite.c").exists()
    assert "picture" in game.ctl("asset.thumbnail", path="prefabs/cart.json")
    assert "nothing" in game.refused("asset.thumbnail", path="scenes/two.json")
    assert "no display" in game.refused("window.show")
    game.ctl("screenshot", path="still-draws.png")


def test_instances_follow_an_edited_prefab_also_across_undo(desk):
    project, game = start(desk)
    before = saved(game, project)
    game.ctl("entity.set", id="a", components={"Transform": {"position": [9, 9]}})
    game.ctl("entity.destroy", id="b")

    game.ctl("prefab.open", path="prefabs/cart.json")
    assert names(game) == ["Cart", "Wheel"]
    game.ctl("entity.set", id=".", components={"Sprite": {"size": [20, 20], "layer": 4}})
    game.ctl("entity.create", id="flag", name="Flag")
    game.ctl("entity.destroy", id="wheel")
    game.ctl("undo")
    assert "unsaved" in game.refused("prefab.close")
    game.ctl("prefab.write")
    game.ctl("prefab.close")
    assert field(game, "a", "Sprite", "size") == [20, 20]
    assert game.ctl("entity.get", id="a/flag")["parent"] == "a"

    game.ctl("undo", steps=2)
    assert field(game, "b", "Sprite", "size") == [3, 3]
    assert field(game, "b", "Sprite", "layer") == 4
    assert game.ctl("entity.get", id="b/flag")["name"] == "Flag"
    assert saved(game, project) == before
    game.ctl("asset.move", **{"from": "prefabs/cart.json", "to": "prefabs/wagon.json"})
    game.ctl("redo", steps=2)
    assert field(game, "a", "Sprite", "size") == [20, 20]
    game.ctl("prefab.open", path="prefabs/wagon.json")
    game.ctl("entity.set", id="flag", name="Pennant")
    game.ctl("prefab.write")
    game.ctl("prefab.close")
    game.ctl("undo")
    assert game.ctl("entity.get", id="b/flag")["name"] == "Pennant"


def test_edits_to_an_open_prefab_survive_a_kill(desk):
    project, game = start(desk)
    game.ctl("entity.set", id="box", name="Crate")
    game.ctl("prefab.open", path="prefabs/cart.json")
    game.ctl("entity.set", id="wheel", name="Tyre")
    game.process.kill()
    game.process.wait()

    game = desk.game(project, "--edit")
    assert game.ctl("scene.recover") == {"edits": 2}
    assert game.ctl("status")["prefab"] == "prefabs/cart.json"
    game.ctl("scene.save")
    assert not game.ctl("status")["unsaved"]
    game.ctl("prefab.close")
    assert {"Crate", "Tyre"} <= set(names(game))


def test_an_entity_becomes_an_instance_of_its_new_prefab(desk):
    project, game = start(desk)
    before = saved(game, project)
    assert "exists" in game.refused("prefab.create", id="box", path="prefabs/cart.json")
    assert "part of" in game.refused("prefab.create", id="a/wheel", path="prefabs/wheel.json")
    game.ctl("prefab.create", id="box", path="prefabs/box.json")
    assert json.loads((project / "prefabs/box.json").read_text())["Transform"] == {}
    entries = {entry["id"]: entry for entry in json.loads(saved(game, project))["entities"]}
    assert entries["box"]["components"] == {"Transform": {"position": [5, 6]}}
    assert "box/lid" not in entries and field(game, "eye", "Camera", "follow") == "box/lid"
    game.ctl("undo")
    assert saved(game, project) == before

    # Of an instance, it makes a prefab that builds on the other.
    game.ctl("prefab.create", id="b", path="prefabs/small-cart.json")
    text = (project / "prefabs/small-cart.json").read_text()
    game.ctl("prefab.open", path="prefabs/small-cart.json")
    game.ctl("entity.set", id="./wheel", name="Castor")
    game.ctl("prefab.write")
    game.ctl("undo")
    game.ctl("prefab.write")
    assert (project / "prefabs/small-cart.json").read_text() == text


def test_chosen_edits_made_in_play_are_kept_as_one_step(desk):
    project, game = start(desk, {**SCENE, "sand": {"size": [64, 64]}})
    game.ctl("sand.fill", material="water", rect=[0, 30, 10, 10])
    before, cells = saved(game, project), game.ctl("sand.hash")
    game.ctl("step", frames=30)
    for angle in (10, 20):
        game.ctl("entity.set", id="box", components={"Transform": {"rotation": angle}})
    game.ctl("entity.set", id="box", name="Unwanted")
    game.ctl("entity.remove", id="a", component="Sprite")
    cart = game.ctl("entity.create", prefab="prefabs/cart.json", name="New", parent="box")["id"]
    game.ctl("entity.set", id=cart + "/wheel", name="Spare")
    game.ctl("entity.set", id="eye", components={"Camera": {"follow": cart}})
    game.ctl("entity.destroy", id=game.ctl("entity.create", name="Brief")["id"])
    game.ctl("transaction", commands=[{"command": "entity.destroy", "arguments": {"id": "b"}}])
    for x in (40, 50):
        game.ctl("sand.fill", material="wall", rect=[x, 0, 2, 2], merge="stroke")
    game.ctl("scene.set", gravity=[0, -1])
    assert "stop" in game.refused("play.keep")
    game.ctl("stop")
    assert (saved(game, project), game.ctl("sand.hash")) == (before, cells)

    labels = [edit["label"] for edit in game.ctl("play.edits")]
    assert labels[:4] == ["Box: Transform rotation 20", "Rename an entity to Unwanted",
                          "Cart: remove Sprite", "Add New"]
    assert labels[5:] == ["Delete Cart", "Fill sand (wall)", "Change the gravity"]
    assert "only 8" in game.refused("play.keep", edits=[8])
    game.ctl("play.keep", edits=[0, 2, 3, 4, 5, 6, 7])
    assert game.ctl("entity.get", id="box")["components"]["Transform"] == {
        "position": [5, 6], "scale": [1, 1], "rotation": 20}
    assert names(game) == ["Box", "Cart", "Eye", "Lid", "New", "Spare", "Wheel"]
    new = game.ctl("entity.get", id=field(game, "eye", "Camera", "follow"))
    assert (new["name"], new["parent"], new["prefab"]) == ("New", "box", "prefabs/cart.json")
    assert "Sprite" not in game.ctl("entity.get", id="a")["components"]
    assert game.ctl("sand.count")["wall"] == 8
    assert game.ctl("scene.get")["gravity"] == [0, -1]
    assert game.ctl("play.edits") == []
    game.ctl("undo")
    assert saved(game, project) == before


def test_edits_made_in_play_are_kept_whatever_their_text(desk):
    odd = '"\\,}:'
    components = {"Transform": {}, odd: {odd: [1, {"a": odd}]}}
    _, game = start(desk, {"entities": [{"id": "a", "components": components}]})
    assert game.script([
        ("step", {}),
        ("entity.set", {"id": "a", "name": odd, "components": {"Transform": {"rotation": 3}}}),
        ("entity.remove", {"id": "a", "component": odd}), ("stop", {}), ("play.keep", {}),
    ]) == [{}] * 5
    kept = game.ctl("entity.get", id="a")
    assert (kept["name"], list(kept["components"])) == (odd, ["Transform"])
    assert kept["components"]["Transform"]["rotation"] == 3
