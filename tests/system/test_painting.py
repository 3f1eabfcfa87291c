"""The commands that paint tile maps, images and pixel bodies, with their undo and recovery."""

import base64
import json
import random

from PIL import Image

FLIP_X, TRANSPOSE = 1 << 31, 1 << 29
RED, BLUE, CLEAR = (255, 0, 0, 255), (0, 0, 255, 128), (0, 0, 0, 0)


def start(desk, folder):
    return desk.game(folder, "--edit", "--sand", "cpu")


def kill(game):
    game.process.kill()
    game.process.wait()


def run(game, *commands):
    replies = game.script(commands)
    assert not [reply for reply in replies if "error" in reply]
    return replies


def map_project(desk, **tilemap):
    """Tile 1 is opaque, and tile 2 only in its left quarter."""
    ground = {"id": "map", "name": "Ground", "components": {
        "Transform": {}, "Tilemap": {"textureName": "tiles", "tileSize": [4, 4], **tilemap}}}
    folder = desk.project({"sand": {"size": [16, 16]}, "entities": [ground]})
    (folder / "assets").mkdir()
    sheet = Image.new("RGBA", (8, 4))
    sheet.paste(RED, (0, 0, 5, 4))
    sheet.save(folder / "assets/tiles.png")
    return folder


def test_tiles_are_painted_layered_and_turned_into_sand(desk):
    game = start(desk, map_project(desk, columns=5, tiles=[0] * 15))

    def tiles(command=None, **arguments):
        edit = [(command, arguments if command in ("undo", "redo") else {"id": "map", **arguments})]
        return run(game, *(edit if command else []), ("tiles.get", {"id": "map"}))[-1]["tiles"]

    tiles("tiles.paint", tiles=1, merge="stroke", to=[2, 2], **{"from": [-1, -1]})
    wall = [[0, 0, 1, 0, 0], [0, 1, 1, 0, 0], [1, 0, 1, 0, 0]]
    assert tiles("tiles.paint", tiles=1, merge="stroke", to=[2, 0], **{"from": [2, 2]}) == wall
    assert tiles("tiles.flood", tiles=[[3, 4]], cell=[0, 2]) == [
        [3, 4, 1, 0, 0], [3, 1, 1, 0, 0], [1, 0, 1, 0, 0]]
    assert tiles("tiles.paint", tiles=[[0, 7], [8, 9]], **{"from": [2, 0]}) == [
        [3, 4, 1, 0, 0], [3, 1, 1, 7, 0], [1, 0, 8, 9, 0]]
    assert tiles("undo", steps=3) == [[0] * 5] * 3
    assert not game.ctl("status")["unsaved"]
    assert tiles("redo") == wall
    assert tiles("tiles.resize", rect=[-1, 1, 4, 3]) == [[0] * 4, [0, 0, 0, 1], [0, 0, 1, 1]]
    assert game.ctl("entity.get", id="map")["components"]["Transform"]["position"] == [-4, 4]
    assert tiles("undo") == wall

    front = game.ctl("tiles.add", id="map")["id"]
    middle = game.ctl("tiles.add", id="map", name="Middle")["id"]
    assert [(layer["name"], layer["size"]) for layer in game.ctl("tiles.layers")] == [
        ("Ground", [5, 3]), ("Middle", [5, 3]), ("Layer 2", [5, 3])]
    game.ctl("tiles.arrange", id=front, place=0)
    assert [layer["id"] for layer in game.ctl("tiles.layers")] == [front, "map", middle]
    sheet, = game.ctl("tiles.palette", id=front)["runs"]
    assert (sheet["path"], sheet["count"], sheet["rect"]) == ("assets/tiles.png", 2, [0, 0, 4, 4])

    # The last tile lies outside the sand.
    row = [2, 2 | FLIP_X, 2 | TRANSPOSE, 1, 2]
    tiles("tiles.fill", tiles=0)
    before = tiles("tiles.fill", tiles=[row], rect=[0, 0, 5, 1])
    assert game.ctl("tiles.sand", id="map", tiles=2, material="rock") == {"tiles": 3, "outside": 1}
    assert tiles()[2] == [0, 0, 0, 1, 2]
    counts = run(game, *[("sand.count", {"rect": rect})
                         for rect in ([0, 0, 16, 16], [0, 0, 1, 4], [7, 0, 1, 4], [8, 3, 4, 1])])
    assert [count.get("rock") for count in counts] == [12, 4, 4, 4]
    assert tiles("undo") == before and game.ctl("sand.count") == {"air": 256}

    refusals = game.script([(name, {"id": "map", **arguments}) for name, arguments in [
        ("tiles.fill", {"tiles": [[1, 2], [3]]}), ("tiles.fill", {"tiles": -1}),
        ("tiles.flood", {"tiles": 1, "cell": [5, 0]}),
        ("tiles.resize", {"rect": [0, 0, 5000, 5000]}), ("tiles.sand", {"material": "rokc"})]])
    for reply, words in zip(refusals, ["differ in length", "tiles: ", "outside the map", "16777216",
                                       "rock"]):
        assert words in reply["error"]
    assert tiles() == before

    game.ctl("step")
    assert tiles("tiles.fill", tiles=1) == [[1] * 5] * 3
    game.ctl("stop")
    assert tiles() == before
    game.ctl("play.keep")
    assert tiles() == [[1] * 5] * 3


def test_a_stroke_grows_the_map_and_nothing_moves(desk):
    folder = map_project(desk, columns=2, tiles=[5, 0])
    game = start(desk, folder)
    game.ctl("entity.create", id="lamp", parent="map",
             components={"Transform": {"position": [3, 1]}})

    def state():
        tiles, *entities = run(game, ("tiles.get", {"id": "map"}), ("entity.get", {"id": "map"}),
                               ("entity.get", {"id": "lamp"}))
        return tiles["tiles"], *(each["components"]["Transform"]["position"] for each in entities)

    # All count from where the map was at first, as a tool does that has not yet heard otherwise.
    def stroke(command, **arguments):
        return command, {"id": "map", "grow": True, "origin": [0, 0], "merge": "one", **arguments}

    before = state()
    run(game, stroke("tiles.paint", tiles=1, **{"from": [1, 0]}),
        stroke("tiles.paint", tiles=[[2], [3]], to=[-2, -1], **{"from": [-1, -1]}),
        stroke("tiles.fill", tiles=4, rect=[2, 1, 1, 1]),
        stroke("tiles.fill", tiles=0, rect=[9, 9, 1, 1]),
        stroke("tiles.paint", tiles=6, **{"from": [0, 1]}))
    grown = ([[0, 0, 6, 0, 4], [2, 2, 5, 1, 0], [3, 3, 0, 0, 0]], [-8, -4], [11, 5])
    assert state() == grown and game.ctl("tiles.layers")[0]["origin"] == [-8, -4]
    assert "16777216" in game.refused("tiles.fill", id="map", tiles=1, grow=True,
                                      rect=[5000, 5000, 1, 1])
    kill(game)
    game = start(desk, folder)
    game.ctl("scene.recover")
    assert state() == grown
    game.ctl("undo")
    assert state() == before


def test_strokes_among_other_edits_are_recovered_and_undone(desk):
    """Strokes are recorded as squares and other edits as whole entities, in one history."""
    folder = map_project(desk, columns=70, tiles="2800*0")
    dice = random.Random(11)

    def stroke():
        return ("tiles.paint", {"id": "map", "tiles": dice.randint(1, 9),
                                "from": [dice.randint(0, 69), dice.randint(0, 39)],
                                "to": [dice.randint(0, 69), dice.randint(0, 39)]})

    def resize(*rect):
        return ("tiles.resize", {"id": "map", "rect": rect})

    rename = ("entity.set", {"id": "map", "name": "Floor"})
    solid = ("entity.set", {"id": "map", "components": {"Tilemap": {"solid": True}}})
    replace = ("entity.set", {"id": "map", "components": {"Tilemap": {"tiles": "2800*5"}}})
    look = ("entity.get", {"id": "map"})
    game = start(desk, folder)
    for edits in ([stroke(), rename, stroke(), solid, stroke()],
                  [stroke(), replace, stroke()],
                  [stroke(), resize(-3, -2, 99, 70), resize(3, 2, 70, 40)],
                  [stroke(), resize(0, 0, 40, 20), stroke(), resize(0, 0, 70, 40), stroke()]):
        states = run(game, look, *[part for edit in edits for part in (edit, look)])[::2]
        kill(game)
        game = start(desk, folder)
        back = run(game, ("scene.recover", {}), look, *[("undo", {}), look] * len(edits))[1::2]
        assert back == states[::-1]
        assert run(game, ("redo", {"steps": len(edits)}), ("scene.save", {}), look)[2] == states[-1]

    # Laid over a file that has changed, a stroke leaves the other tiles of its square alone.
    game.ctl("tiles.paint", id="map", tiles=77, **{"from": [1, 39]})
    kill(game)
    scene = json.loads((folder / "scenes/main.json").read_text())
    scene["entities"][0]["components"]["Tilemap"]["tiles"] = "2800*3"
    (folder / "scenes/main.json").write_text(json.dumps(scene))
    game = start(desk, folder)
    game.ctl("scene.recover", force=True)
    assert game.ctl("tiles.get", id="map", rect=[0, 39, 3, 1])["tiles"] == [[3, 77, 3]]


def test_a_stroke_on_a_large_map_costs_the_journal_little(desk):
    noise = " ".join(str(tile) for tile in random.Random(1).choices(range(1, 9), k=1000))
    game = start(desk, map_project(desk, columns=1000, tiles=" ".join([noise] * 1000)))
    run(game, *[("tiles.paint", {"id": "map", "tiles": 9, "from": [x, 500], "merge": "stroke"})
                for x in range(10)])
    assert len(game.ctl("history")["steps"]) == 1
    assert 0 < sum(path.stat().st_size for path in (desk.root / "state").rglob("*")
                   if path.is_file()) < 200_000
    assert game.ctl("tiles.get", id="map", rect=[0, 500, 10, 1])["tiles"] == [[9] * 10]


def test_an_image_is_painted_recovered_and_saved(desk):
    folder = desk.project({"entities": []})
    path = "assets/hero.png"
    game = start(desk, folder)

    def picture(command=None, **arguments):
        """Its rows, with a letter for each pixel."""
        target = {"document" if command in ("undo", "redo") else "path": path}
        got = run(game, *([(command, {**target, **arguments})] if command else []),
                  ("image.get", {"path": path}))[-1]
        width, height = got["size"][0] * got["frames"], got["size"][1]
        image = Image.frombytes("RGBA", (width, height), base64.b64decode(got["pixels"]))
        letters = "".join({RED: "r", BLUE: "b", CLEAR: "."}[pixel] for pixel in image.getdata())
        return " ".join(letters[y * width:][:width] for y in range(height))

    assert picture("image.new", size=[4, 3]) == ".... .... ...."
    assert picture("image.fill", color=RED, rect=[0, 0, 3, 3], width=1) == "rrr. r.r. rrr."
    assert picture("image.flood", color=BLUE, cell=[1, 1]) == "rrr. rbr. rrr."
    assert picture("image.frame.add", copy=True) == "rrr.rrr. rbr.rbr. rrr.rrr."
    assert picture("image.paint", frame=1, color=CLEAR, to=[9, 0], **{"from": [-9, 0]}) == (
        "rrr..... rbr.rbr. rrr.rrr.")
    assert picture("image.move", frame=0, rect=[0, 0, 2, 2], by=[3, 1]) == (
        "..r..... ..rrrbr. rrrrrrr.")
    last = picture("image.resize", size=[3, 4])
    assert last == "...... ..r... ..rrbr rrrrrr"
    assert game.ctl("history")["steps"] == []

    kill(game)
    assert Image.open(folder / path).size == (4, 3)
    game = start(desk, folder)
    game.ctl("scene.recover")
    assert picture() == last
    assert picture("image.frame.remove", frame=0) == "... ... rbr rrr"
    assert picture("undo", steps=5) == "rrr. rbr. rrr."
    assert picture("redo", steps=4) == last
    game.ctl("document.save")
    saved = Image.open(folder / path)
    assert (saved.size, saved.getpixel((4, 2)), saved.text) == ((6, 4), BLUE, {"Frames": "2"})
    game.ctl("document.close", path=path)
    assert game.ctl("image.get", path=path)["frames"] == 2
    one = base64.b64encode(bytes(BLUE)).decode()
    assert picture("image.put", rect=[5, 0, 1, 1], pixels=one).startswith(".....b ")

    game.ctl("entity.create", components={"Transform": {}, "Sprite": {"textureName": path}})
    for color, then in ((RED, "status"), ((0, 255, 0, 255), "document.save")):
        run(game, ("image.fill", {"path": path, "color": color}), (then, {}),
            ("screenshot", {"path": "seen.png"}))
        assert Image.open(desk.root / "seen.png").convert("RGBA").getpixel((160, 90)) == color

    Image.new("RGB", (2, 2)).save(folder / "assets/photo.jpg")
    Image.new("1", (4096, 2048)).save(folder / "assets/huge.png")
    cases = [("image.new", {"path": path, "size": [1, 1]}, "exists"),
             ("image.new", {"path": "assets/new.jpg", "size": [1, 1]}, "only PNG"),
             ("image.get", {"path": "assets/photo.jpg"}, "only PNG"),
             ("image.get", {"path": "assets/huge.png"}, "4194304"),
             ("image.get", {}, "either the 'path'"),
             ("image.fill", {"path": path, "material": "wood"}, "'color' alone"),
             ("image.fill", {"path": path, "color": RED, "frame": 2}, "no frame 2"),
             ("image.put", {"path": path, "pixels": one}, "not 6 x 4"),
             ("image.split", {"path": path, "frames": 4}, "4 equal frames")]
    for reply, case in zip(game.script([case[:2] for case in cases]), cases):
        assert case[2] in reply["error"]


def test_a_pixel_body_is_painted_in_the_scene(desk):
    crate = {"id": "crate", "components": {"Transform": {}, "PixelBody": {"size": [4, 3]}}}
    game = start(desk, desk.project({"entities": [crate]}))

    def body():
        component = game.ctl("entity.get", id="crate")["components"]["PixelBody"]
        return component["pixels"], component["materials"], game.ctl("body.count", id="crate")

    game.ctl("image.fill", id="crate", material="metal", rect=[0, 0, 4, 1])
    game.ctl("image.paint", id="crate", material="air", **{"from": [0, 2]})
    assert body() == ("4a 4# .3#", ["metal"], {"pixels": 11})
    assert "made of solids" in game.refused("image.fill", id="crate", material="water")
    game.ctl("image.fill", id="crate", material="air")
    assert body() == ("4. 4. 4.", [], {"pixels": 0})
    game.ctl("undo", steps=3)
    assert body() == ("", [], {"pixels": 12})
