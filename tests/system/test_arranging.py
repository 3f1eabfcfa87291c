"""The commands behind the viewport, the hierarchy and the inspector."""

import json
import os
import random

import pytest

from harness import Tool

CART = {"name": "Cart", "Transform": {}, "Sprite": {"size": [10, 10]}, "children": [
    {"id": "wheel", "name": "Wheel", "Transform": {"position": [1, 0]}, "Joint": {"other": "."}}]}

SCENE = {"sand": {"size": [64, 64]}, "entities": [
    {"id": "arm", "name": "Arm", "components": {
        "Transform": {"position": [100, 0], "rotation": 90, "scale": [2, 2]}}},
    {"id": "hand", "name": "Hand", "parent": "arm", "components": {
        "Transform": {"position": [10, 0]}, "Sprite": {"size": [4, 2]}, "Joint": {"other": "arm"}}},
    {"id": "box", "name": "Box", "components": {
        "Transform": {"position": [100, 40]}, "Sprite": {"size": [8, 8], "pivot": [0, -0.5]}}},
    {"id": "a", "prefab": "prefabs/cart.json"},
    {"id": "b", "prefab": "prefabs/cart.json", "components": {
        "Transform": {"position": [7, 7]}, "Sprite": {"size": [3, 3], "layer": 2}, "Light": {}}},
]}


@pytest.fixture
def game(desk):
    folder = desk.project(SCENE, files={"prefabs/cart.json": CART})
    game = desk.game(folder, "--edit", "--sand", "cpu")
    game.folder = folder
    return game


def components(game, entity):
    return game.ctl("entity.get", id=entity)["components"]


def roots(game):
    entities = game.script([("entity.get", {"id": row["id"]}) for row in game.ctl("entity.list")])
    entities.sort(key=lambda entity: (entity["order"], entity["id"]))
    return [entity["name"] for entity in entities if "parent" not in entity]


def test_moving_and_copying(game):
    game.ctl("entity.move", ids=["box"], parent="arm", before="hand")
    moved = components(game, "box")["Transform"]
    assert moved["position"] == pytest.approx([20, 0], abs=1e-4)
    assert (moved["rotation"], moved["scale"]) == (-90, [0.5, 0.5])
    assert "inside itself" in game.refused("entity.move", ids=["a", "arm"], parent="hand")
    game.ctl("undo")

    # With no room between two orders, the siblings make some.
    game.script([("entity.set", {"id": id, "order": 1}) for id in ("a", "arm", "b")])
    game.ctl("entity.move", ids=["box"], before="arm")
    assert roots(game) == ["Cart", "Box", "Arm", "Cart"]

    cart, arm = game.ctl("entity.duplicate", ids=["hand", "arm", "a"])["ids"]
    assert roots(game) == ["Cart", "Box", "Arm", "Cart 2", "Arm 2", "Cart"]
    assert game.ctl("entity.get", id=cart)["prefab"] == "prefabs/cart.json"
    assert components(game, cart + "/wheel")["Joint"]["other"] == cart

    copy = game.ctl("entity.copy", ids=["hand", "b/wheel"])
    hand, wheel = game.ctl("entity.paste", **copy)["ids"]
    assert components(game, hand)["Transform"]["position"] == pytest.approx([100, 20], abs=1e-4)
    assert components(game, hand)["Joint"]["other"] == "arm"
    assert game.ctl("prefab.overrides", id=wheel) == {}

    before = game.ctl("entity.list")
    for rubbish in ([{"id": "x", "parent": "y"}, {"id": "y", "parent": "x"}], [{"id": "x"}] * 2,
                    [3], {}, [{"id": "x", "parent": "nobody"}]):
        game.refused("entity.paste", entities=rubbish)
    assert game.ctl("entity.list") == before


def test_overrides(game):
    game.ctl("entity.remove", id="b/wheel", component="Joint")
    assert game.ctl("prefab.overrides", id="b") == {
        "prefab": "prefabs/cart.json", "instance": "b", "added": ["Light"], "removed": [],
        "fields": {"Sprite": ["size", "layer"]}}
    assert game.ctl("prefab.overrides", id="b/wheel")["removed"] == ["Joint"]
    game.ctl("prefab.revert", id="b/wheel")
    assert components(game, "b/wheel")["Joint"]["other"] == "b"

    game.ctl("prefab.apply", id="b", component="Sprite", field="size")
    written = json.loads((game.folder / "prefabs/cart.json").read_text())
    assert written["Sprite"] == {"size": [3, 3]} and "Light" not in written
    assert written["children"][0]["Joint"] == {"other": "."}
    assert components(game, "a")["Sprite"]["size"] == [3, 3]

    game.ctl("prefab.revert", id="b")
    left = game.ctl("prefab.overrides", id="b")
    assert (left["fields"], left["added"]) == ({}, [])
    assert components(game, "b")["Transform"]["position"] == [7, 7]
    game.ctl("entity.reset", id="b", component="Sprite")
    assert components(game, "b")["Sprite"]["size"] == [32, 32]
    assert "not from a prefab" in game.refused("prefab.apply", id="box")


def test_surveying_and_shapes_of_sand(game):
    assert game.ctl("entity.within", area=[90, 10, 20, 37])["ids"] == ["hand"]
    survey = game.ctl("scene.survey", ids=["box", "arm", "gone"], area=[50, -50, 100, 100])
    assert survey["outlines"] == {"box": {"bounds": [-4, 0, 8, 8]}, "arm": {}}
    assert survey["markers"] == [{"id": "arm", "position": [100, 0]}]
    assert (survey["camera"][1], survey["camera"][3]) == (0, 64)

    # A ring with an island in it: the fill goes round the one, and stays within the other.
    game.script([("sand.ellipse", {"material": "wall", "rect": [2, 2, 60, 60]}),
                 ("sand.ellipse", {"material": "air", "rect": [5, 5, 54, 54]}),
                 ("sand.fill", {"material": "wood", "rect": [30, 30, 4, 4]}),
                 ("sand.flood", {"material": "water", "cell": [32, 10]})])
    count = game.ctl("sand.count")
    assert count["water"] + 16 == pytest.approx(3.1416 * 27 ** 2, rel=0.01)
    assert count["air"] == pytest.approx(64 ** 2 - 3.1416 * 30 ** 2, rel=0.01)
    assert count["wood"] == 16
    assert "outside" in game.refused("sand.flood", material="oil", cell=[64, 0])
    assert {"name": "water", "kind": "liquid"}.items() <= next(
        row for row in game.ctl("sand.palette") if row["name"] == "water").items()


def random_edits(chance, ask):
    """One edit of each kind that the editor makes, with random arguments."""
    ids = [row["id"] for row in ask("entity.list")] or ["none"]
    id, other = chance.choice(ids), chance.choice(ids)
    some = chance.sample(ids, min(len(ids), 2))
    cell = [chance.randrange(-4, 68), chance.randrange(-4, 68)]
    rect = cell + [chance.randrange(30), chance.randrange(30)]
    material = chance.choice(["air", "wall", "water", "sand", "lava"])
    place = {"Transform": {"position": [chance.uniform(-99, 99), chance.randrange(99)],
                           "rotation": chance.uniform(0, 360)}}
    component = chance.choice(["Sprite", "Joint", "Transform"])
    return [
        ("entity.create", {"name": "New", "components": place}),
        ("entity.create", {"prefab": "prefabs/cart.json", "parent": id}),
        ("entity.set", {"id": id, "name": f"n{chance.randrange(9)}"}),
        ("entity.set", {"id": id, "components": {"Joint": {"other": other}}}),
        ("entity.set", {"id": id, "components": {"Sprite": {"size": {"x": chance.random()}}}}),
        ("entity.remove", {"id": id, "component": component}),
        ("entity.reset", {"id": id, "component": component}),
        ("entity.destroy", {"id": id}),
        ("entity.move", {"ids": some, "parent": other}),
        ("entity.move", {"ids": some, "before": other}),
        ("entity.duplicate", {"ids": [id]}),
        ("entity.paste", ask("entity.copy", ids=[id])),
        ("prefab.revert", {"id": id}),
        ("transaction", {"merge": "drag", "commands": [
            {"command": "entity.set", "arguments": {"id": each, "components": place}}
            for each in some]}),
        ("sand.fill", {"material": material, "rect": rect}),
        ("sand.ellipse", {"material": material, "rect": rect}),
        ("sand.flood", {"material": material, "cell": cell}),
        ("sand.paint", {"material": material, "from": cell, "to": [9, 60], "merge": "stroke"}),
        ("sand.heat", {"from": cell, "degrees": 300}),
        ("sand.explode", {"position": cell, "radius": 6}),
        ("sand.clear", {}),
        ("scene.set", {"gravity": cell, "physics": chance.choice(["arcade", "rigid"])}),
        ("scene.set", {"sand": {"size": [chance.randrange(40, 80), chance.randrange(40, 80)]}}),
    ]


def test_500_random_edits_undo_and_redo_to_the_same_bytes(desk, game):
    tool = Tool(desk)

    def ask(command, **arguments):
        tool.send(f"{command} {json.dumps(arguments)}")
        return tool.reply()

    def saved(name):
        assert "error" not in ask("scene.save", path=f"scenes/{name}.json")
        scene = game.folder / f"scenes/{name}.json"
        return scene.read_text().replace(name, ""), scene.with_suffix(".sand").read_bytes()

    chance = random.Random(int(os.environ.get("TEPHRA_SEED", 1)))
    ask("sand.fill", material="wood", rect=[0, 0, 5, 5])
    original = saved("first")
    done = []
    while len(done) < 500:
        edits = random_edits(chance, ask)
        kind = chance.randrange(len(edits))
        if "error" not in ask(edits[kind][0], **edits[kind][1]):
            done.append(kind)
    assert len(set(done)) == len(edits)
    edited = saved("second")

    steps = ask("history")["position"] - 1
    assert steps > 400 and edited != original
    assert "error" not in ask("undo", steps=steps)
    assert saved("third") == original
    assert "error" not in ask("redo", steps=steps)
    assert saved("fourth") == edited
