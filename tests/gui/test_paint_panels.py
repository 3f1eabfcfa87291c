"""The Tile Map and Canvas panels, and files dropped on the editor."""

import base64
import json
import sys
from pathlib import Path

from PIL import Image

from harness import EDITOR

FLIP_X = 1 << 31
RED = (0xdb, 0x44, 0x37, 255)

# The camera keeps the view centred on the origin at zoom 1.
SCENE = {"entities": [
    {"id": "eye", "components": {"Camera": {}}},
    {"id": "crate", "name": "Crate", "components": {
        "Transform": {"position": [-200, 0]}, "PixelBody": {"size": [4, 4]}}},
    {"id": "map", "name": "Ground", "components": {"Transform": {}, "Tilemap": {
        "textureName": "tiles", "columns": 4, "tiles": [0] * 8, "solid": True}}}]}
LEVEL = {"type": "map", "width": 1, "height": 1, "tilewidth": 16, "tileheight": 16, "skewx": 1,
         "layers": [{"type": "tilelayer", "name": "Rocks", "width": 1, "height": 1, "data": [0]}]}


def start(desk, launch):
    folder = desk.project(SCENE)
    (folder / "assets").mkdir()
    sheet = Image.new("RGB", (32, 16), (0, 160, 0))
    sheet.paste((200, 0, 200), (16, 0, 32, 16))
    sheet.save(folder / "assets/tiles.png")
    Image.new("RGBA", (8, 8)).save(folder / "assets/hero.png")
    game = desk.game(folder, "--edit", "--sand", "cpu")
    return folder, game, launch(EDITOR)


def test_a_tile_stroke_and_a_dropped_map(desk, launch, screen):
    folder, game, editor = start(desk, launch)
    editor.click("Tile Tool")
    left, top, _, _ = editor.box(editor.find("Tile palette"))
    editor.wait(lambda: screen.picture().getpixel((left + 45, top + 12))[:3] == (200, 0, 200),
                "the second tile's picture")
    editor.click_at(left + 45, top + 12)
    x, y = editor.middle("Scene view")

    def cell(column, row):
        return x + 16 * column + 8, y - 16 * row - 8

    def holds(tiles):
        editor.wait(lambda: game.ctl("tiles.get", id="map")["tiles"] == tiles, f"the tiles {tiles}")

    editor.drag(cell(0, 0), cell(2, 0))
    holds([[0, 0, 0, 0], [2, 2, 2, 0]])
    editor.keys("h", "g")
    editor.click_at(*cell(3, 1))
    holds([[2 | FLIP_X] * 4, [2, 2, 2, 2 | FLIP_X]])
    editor.keys("ctrl+z", "ctrl+z")
    holds([[0] * 4] * 2)

    editor.keys("h", "p")
    editor.drag(cell(0, 0), cell(-2, 0))
    holds([[0] * 6, [2, 2, 2, 0, 0, 0]])
    game.ctl("image.fill", path="assets/tiles.png", color=RED)
    editor.wait(lambda: screen.picture().getpixel((left + 45, top + 12))[:3] == RED[:3],
                "the sheet's unsaved colour")
    game.ctl("document.close", path="assets/tiles.png", discard=True)
    editor.wait(lambda: screen.picture().getpixel((left + 45, top + 12))[:3] == (200, 0, 200),
                "its saved colour")

    editor.click("Solid Tile")
    editor.wait(lambda: game.ctl("tiles.layers")[0]["passable"] == [2], "a passable tile")
    editor.click("Add a Layer")
    editor.find("Layer 2", "list item")
    editor.click("Lower the Layer")
    editor.wait(lambda: game.ctl("tiles.layers")[0]["name"] == "Layer 2", "the new order")
    editor.press("Hide Layer 2")
    editor.wait(lambda: [(layer["name"], layer["hidden"]) for layer in game.ctl("tiles.layers")]
                == [("Layer 2", True), ("Ground", False)], "the new layer, hidden and behind")

    game.ctl("scene.save")
    (desk.root / "level.json").write_text(json.dumps(LEVEL))
    editor.wait(lambda: not any("•" in label for label in editor.labels()), "the save")
    files = launch(sys.executable, Path(__file__).with_name("file_manager.py"),
                   desk.root / "level.json")
    files.drag((30, 20), cell(0, 3))
    editor.shows("level.json:1: warning: map attribute 'skewx'")
    editor.press("Close", editor.other("Imported with Warnings").application)
    editor.shows("Rocks")
    assert not (folder / "assets/level.json").exists()


def test_a_pixel_stroke_in_an_image_and_in_a_body(desk, launch):
    folder, game, editor = start(desk, launch)
    editor.type("Search files", "hero", then=None)
    editor.click_at(*editor.middle("hero.png", "label"))
    editor.keys("Return")

    def pixels(side):
        """Where each pixel of a square that fits the view is."""
        left, top, width, height = editor.box(editor.find("Pixel canvas"))
        zoom = editor.wait(lambda: [label for label in editor.labels() if label.endswith("00%")
                                    and int(label[:-3]) * (side + 8) > height], "the zoom")
        scale = int(zoom[0][:-3])
        return lambda x, y: (left + width / 2 + (x + 0.5 - side / 2) * scale,
                             top + height / 2 + (y + 0.5 - side / 2) * scale)

    def holds(painted):
        def red():
            got = base64.b64decode(game.ctl("image.get", path="assets/hero.png", frame=0)["pixels"])
            return {(i % 8, i // 8) for i in range(64) if tuple(got[4 * i:][:4]) == RED}

        editor.wait(lambda: red() == painted, f"red at {painted}")

    at = pixels(8)
    stroke = {(1, 1), (2, 1), (3, 1)}
    editor.click("Paint with #db4437")
    editor.drag(at(1, 1), at(3, 1))
    holds(stroke)
    editor.shows("• hero.png")
    editor.keys("s")
    editor.drag(at(2, 0), at(4, 2))
    editor.drag(at(3, 1), at(2, 1))
    editor.keys("Down")
    holds({(1, 1), (1, 2), (2, 2)})
    editor.keys("ctrl+z", "ctrl+z")
    holds(stroke)
    editor.click("Duplicate the Frame")
    editor.find("Frame 2")
    editor.keys("ctrl+s")
    editor.wait(lambda: Image.open(folder / "assets/hero.png").size == (16, 8), "the saved strip")
    assert Image.open(folder / "assets/hero.png").getpixel((10, 1)) == RED
    assert not game.ctl("history")["steps"]

    editor.click_at(*editor.middle("Crate", "label"))
    editor.click("Paint Pixels")
    editor.find("Paint with wood")
    editor.keys("x")
    at = pixels(4)
    editor.drag(at(0, 0), at(2, 0))
    editor.wait(lambda: game.ctl("body.count", id="crate") == {"pixels": 13}, "the notch")
    editor.keys("ctrl+z")
    editor.wait(lambda: game.ctl("body.count", id="crate") == {"pixels": 16}, "the undo")
