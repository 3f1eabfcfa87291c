"""Pixel bodies in a real game: files, images, commands, undo, play and pictures."""

import json

import pytest
from PIL import Image

from harness import TEPHRA

RED = (250, 10, 20)


def write_png(path, rows):
    """`rows` go from the top, and hold (r, g, b), or None for a clear pixel."""
    image = Image.new("RGBA", (len(rows[0]), len(rows)))
    image.putdata([(*pixel, 255) if pixel else (0, 0, 0, 0) for row in rows for pixel in row])
    path.parent.mkdir(exist_ok=True)
    image.save(path)


def body(id, position, **fields):
    return {"id": id, "components": {
        "Transform": {"position": position}, "PixelBody": fields, "RigidBody": {}}}


def scene(*entities, physics="rigid"):
    return {"physics": physics, "sand": {"size": [160, 90]}, "entities": list(entities)}


@pytest.fixture
def game(desk):
    project = desk.project(scene(body("crate", [40, 60], size=[30, 10])))
    game = desk.game(project, "--edit", "--sand", "cpu")
    game.folder = project
    return game


def pixels(game):
    bodies = game.ctl("entity.list", **{"with": ["PixelBody"]})
    return sorted(game.ctl("body.count", id=each["id"])["pixels"] for each in bodies)


def picture(game):
    game.ctl("screenshot", path="shot.png")
    return Image.open(game.desk.root / "shot.png").convert("RGB")


def red_cells(game):
    """The picture has two pixels to a cell."""
    return list(picture(game).getdata()).count(RED) / 4


def test_making_and_carving_are_undone_and_saved(game):
    game.ctl("sand.fill", material="rock", rect=[100, 40, 20, 20])
    game.ctl("sand.fill", material="metal", rect=[100, 60, 20, 2])
    cells, counts = game.ctl("sand.hash"), game.ctl("sand.count")
    assert counts["wood"] == 300

    made = game.ctl("body.make", rect=[90, 30, 60, 60], name="Boulder")
    assert made["pixels"] == 440 and game.ctl("sand.count") == counts
    assert game.ctl("sand.hash") != cells
    assert game.ctl("entity.pick", position=[110, 50]) == {"id": made["id"]}
    cut = game.ctl("body.carve", **{"from": [105.5, 0], "to": [105.5, 90]})
    assert cut["removed"] == 22 and len(cut["pieces"]) == 1
    assert pixels(game) == [110, 300, 308]

    game.ctl("undo")
    assert pixels(game) == [300, 440]
    game.ctl("undo")
    assert pixels(game) == [300] and game.ctl("sand.hash") == cells
    game.ctl("redo")
    game.ctl("redo")
    game.ctl("scene.save")
    counts = game.ctl("sand.count")
    game.ctl("scene.open", path="scenes/main.json")
    assert pixels(game) == [110, 300, 308] and game.ctl("sand.count") == counts
    assert game.ctl("entity.get", id=cut["pieces"][0])["name"] == "Boulder"


def test_separate_solids_are_made_and_undone_together(game):
    game.ctl("sand.fill", material="rock", rect=[100, 40, 10, 10])
    game.ctl("sand.fill", material="rock", rect=[130, 40, 12, 10])
    cells = game.ctl("sand.hash")
    made = game.ctl("body.make", rect=[90, 30, 60, 60], name="Stone")
    assert made["pixels"] == 120 and pixels(game) == [100, 120, 300]
    assert [game.ctl("entity.get", id=id)["name"] for id in made["pieces"]] == ["Stone"]
    game.ctl("undo")
    assert pixels(game) == [300] and game.ctl("sand.hash") == cells


def test_undo_brings_back_joints_and_a_body_that_was_carved_away(game):
    def entities():
        return [game.ctl("entity.get", id=each["id"]) for each in game.ctl("entity.list")]

    game.ctl("entity.set", id="crate", components={"Joint": {"anchor": [-14, 0]}})
    game.ctl("entity.create", id="pin", parent="crate",
             components={"Transform": {"position": [-12, 0]}, "Joint": {}})
    game.ctl("entity.create", id="label", parent="crate")
    for id, x in ("left", 26), ("right", 54):
        game.ctl("entity.create", id=id, components={
            "Transform": {"position": [x, 60]}, "Joint": {"other": "crate"}})
    whole = entities()

    [stub] = game.ctl("body.carve", **{"from": [33.5, 0], "to": [33.5, 90]})["pieces"]
    assert game.ctl("entity.get", id=stub)["components"]["Joint"]["anchor"] == [-3, 0]
    assert "Joint" not in game.ctl("entity.get", id="crate")["components"]
    pin = game.ctl("entity.get", id="pin")
    assert pin["parent"] == stub and pin["components"]["Transform"]["position"] == [-1, 0]
    assert game.ctl("entity.get", id="left")["components"]["Joint"]["other"] == stub
    cut = entities()

    game.ctl("body.carve", id="crate", radius=30, **{"from": [40, 60]})
    assert {each["id"] for each in entities()} == {stub, "pin", "left", "right"}
    game.ctl("undo")
    assert entities() == cut
    game.ctl("undo")
    assert entities() == whole
    game.ctl("redo")
    assert entities() == cut


def test_play_has_a_copy(game):
    cells = game.ctl("sand.hash")
    game.ctl("step", frames=60)
    assert game.ctl("sand.count", rect=[0, 0, 160, 10])["wood"] == 300
    game.ctl("body.carve", id="crate", radius=1, **{"from": [40, -5], "to": [40, 20]})
    assert pixels(game) == [140, 140] and game.ctl("sand.count")["wood"] == 280
    game.ctl("entity.create", **body("ball", [100, 50], image="Circle", material="ice"))
    assert game.ctl("sand.count")["ice"] == game.ctl("body.count", id="ball")["pixels"] == 208
    game.ctl("stop")
    assert pixels(game) == [300] and game.ctl("sand.hash") == cells
    assert not game.ctl("status")["unsaved"]


def test_a_body_is_seen_while_editing(game):
    before = picture(game)
    game.ctl("entity.set", id="crate", components={"Transform": {"rotation": 30}})
    assert picture(game) != before
    game.ctl("undo")
    assert picture(game) == before


def test_images_give_shape_colours_and_materials(game):
    colors = [tuple(game.ctl("material.get", name=name)["color"][:3]) for name in ("rock", "metal")]
    rows = [[colors[0]] * 8 + [None] * 4] * 3 + [[colors[1]] * 12]
    write_png(game.folder / "assets/tool.png", rows)
    game.ctl("entity.create", **body("tool", [100, 50], image="tool", material=""))
    assert game.ctl("sand.count", rect=[90, 49, 20, 9]) == {"air": 156, "rock": 24}
    assert game.ctl("sand.count", rect=[94, 48, 12, 1]) == {"metal": 12}

    # With a material it shows its own colours: in play too, and after it has been carved.
    write_png(game.folder / "assets/red.png", [[RED] * 30] * 10)
    game.ctl("entity.set", id="crate", components={"PixelBody": {"image": "red"}})
    assert red_cells(game) == 300
    game.ctl("step", frames=5)
    game.ctl("body.carve", id="crate", **{"from": [40, 0], "to": [40, 90]})
    assert red_cells(game) == game.ctl("sand.count")["wood"] == 280


def test_bad_input_is_refused(game, desk):
    def set_body(**fields):
        return game.refused("entity.set", id="crate", components={"PixelBody": fields})

    assert "row 2 of the pixels" in set_body(pixels="4# #?")
    assert "512" in set_body(size=[513, 4])
    assert "wood" in set_body(material="wod")
    assert "no solid" in game.refused("body.make", rect=[0, 0, 10, 10])
    assert "negative" in game.refused("body.make", rect=[0, 0, -1, 10])
    assert "nobody" in game.refused("body.carve", id="nobody", **{"from": [0, 0]})
    assert not game.ctl("status")["unsaved"]

    project = desk.project(scene(body("odd", [0, 0], pixels="600#")), name="odd")
    assert "scenes/main.json:1:" in desk.run(TEPHRA, "check", project, status=1).stderr


@pytest.mark.parametrize("physics", ["arcade", "rigid"])
def test_two_runs_give_the_same_dump(desk, physics):
    def tap(material, x):
        return {"id": material, "components": {
            "Transform": {"position": [x, 86]}, "Emitter": {"material": material, "rate": 900}}}

    crates = [body(f"crate-{i}", [14 + 19 * i, 20 + 7 * i], size=[16, 9 + i]) for i in range(8)]
    taps = [tap("water", 20), tap("sand", 60), tap("acid", 105), tap("lava", 146)]
    project = desk.project(scene(*crates, *taps, physics=physics))
    dumps = []
    for run in ("first", "second"):
        (desk.root / run).mkdir()
        desk.run(TEPHRA, "run", project, "--headless", "--sand", "cpu", "--frames", 300,
                 "--dump", f"{run}/dump.json")
        dumps.append({file.name: file.read_bytes() for file in (desk.root / run).iterdir()})
    assert dumps[0] == dumps[1]
    entities = json.loads(dumps[0]["dump.json"])["entities"]
    assert any(each["components"].get("PixelBody", {}).get("pixels") for each in entities)
