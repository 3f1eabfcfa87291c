"""One Tiled map with each of the format's lesser features, judged by how it is drawn and played."""

import json

import pytest
from PIL import Image

from harness import TEPHRA

RED, GREEN, BLUE = (200, 0, 0), (0, 200, 0), (0, 0, 200)
WHITE, KEY, GROUND = (255, 255, 255), (255, 0, 255), (16, 32, 48)
FLIP_X = 1 << 31

# Tile 1 is red and a slope, 2 is green and turns blue after 500 ms, 3 is blue with a keyed hole.
SHEET = {
    "type": "tileset", "name": "sheet", "image": "sheet.png", "transparentcolor": "#ff00ff",
    "imagewidth": 58, "imageheight": 20, "tilewidth": 16, "tileheight": 16, "margin": 2,
    "spacing": 3, "columns": 3, "tilecount": 3, "tiles": [
        {"id": 0, "objectgroup": {"type": "objectgroup", "objects": [{"x": 0, "y": 0, "polygon": [
            {"x": 0, "y": 16}, {"x": 16, "y": 16}, {"x": 16, "y": 0}]}]}},
        {"id": 1, "animation": [{"tileid": 1, "duration": 500}, {"tileid": 2, "duration": 5000}]}]}
TEMPLATE = """<template><tileset firstgid="7" source="../sheet.tsj"/>
<object name="Lamp" gid="9" width="32" height="32"><properties><property name="watts" value="40"/>
<property name="lit" type="bool" value="true"/></properties></object></template>"""
MAP = f"""<map version="1.10" orientation="orthogonal" width="20" height="12" tilewidth="16"
 tileheight="16" backgroundcolor="#102030" parallaxoriginx="160" parallaxoriginy="96">
<tileset firstgid="1" source="sheet.tsj"/>
<tileset firstgid="4" name="parts" tilewidth="8" tileheight="8"><tileoffset x="4" y="-2"/>
 <tile id="0" x="21" y="2" width="8" height="8"><image source="sheet.png"/></tile></tileset>
<imagelayer id="1" offsetx="4" offsety="180" repeatx="1"><image source="stripe.png"/></imagelayer>
<layer id="2" width="20" height="12"><data encoding="csv">1,2,3,0,4,0,{1 | FLIP_X}{",0" * 233}
</data></layer>
<group id="3" offsetx="10" tintcolor="#ff8080" opacity="0.5">
 <layer id="4" width="20" height="12" offsety="40"><data encoding="csv">2{",0" * 239}</data></layer>
</group>
<group id="5" parallaxx="0.5"><objectgroup id="6" parallaxx="0.5">
 <object id="1" gid="3" x="200" y="60"/></objectgroup></group>
<objectgroup id="7" tintcolor="#80ffff">
 <object id="2" template="parts/lamp.tx" x="100" y="100">
  <properties><property name="watts" type="float" value="7.5"/></properties></object>
 <object id="3" x="200" y="100" width="100" height="60">
  <text pixelsize="40" color="#ffffff" halign="right" valign="bottom">HH</text></object>
</objectgroup></map>"""
SCRIPT = """#include <tephra/tephra.h>

typedef struct {
    float watts, lit, name, missing;
} Meter;

TP_COMPONENT(Meter, TP_FIELD(watts), TP_FIELD(lit), TP_FIELD(name), TP_FIELD(missing));

static void measure(TpGame *game, TpEntity self, Meter *meter, float dt)
{
    meter->watts = (float)tp_property_number(game, self, "watts", -1);
    meter->lit = (float)tp_property_number(game, self, "lit", -1);
    meter->name = tp_property(game, self, "lit") != NULL && !tp_property(game, self, "Lit");
    meter->missing = (float)tp_property_number(game, self, "volts", -1);
}

TP_SCRIPT(Meter, .fixed_update = measure);
"""


def write_map(folder):
    (folder / "parts").mkdir(parents=True)
    sheet = Image.new("RGB", (58, 20), (255, 255, 0))
    for place, color in enumerate((RED, GREEN, BLUE)):
        sheet.paste(color, (2 + 19 * place, 2, 18 + 19 * place, 18))
        sheet.paste(WHITE, (2 + 19 * place, 2, 6 + 19 * place, 6))
    sheet.paste(KEY, (52, 14, 56, 18))
    sheet.save(folder / "sheet.png")
    stripe = Image.new("RGB", (10, 6), RED)
    stripe.paste(GREEN, (5, 0, 10, 6))
    stripe.save(folder / "stripe.png")
    (folder / "sheet.tsj").write_text(json.dumps(SHEET))
    (folder / "parts/lamp.tx").write_text(TEMPLATE)
    (folder / "level.tmx").write_text(MAP)
    return folder / "level.tmx"


def test_a_map_of_many_features_is_drawn_and_played(desk):
    settings = {"name": "test", "scene": "scenes/main.json", "window": {"size": [320, 192]}}
    project = desk.project({"entities": []},
                           files={"project.json": settings, "scripts/meter.c": SCRIPT})
    game = desk.game(project, "--edit", "--sand", "cpu")
    made = game.ctl("asset.import", path=str(write_map(desk.root / "maps")))
    assert made == {"path": "scenes/level.json", "warnings": []}
    game.ctl("scene.open", path=made["path"])

    def shows(expected):
        game.ctl("screenshot", path="seen.png")
        picture = Image.open(desk.root / "seen.png").convert("RGB")
        for name, (place, color) in expected.items():
            assert picture.getpixel(place) == pytest.approx(color, abs=2), name
        return picture

    picture = shows({
        "past the margin": ((0, 0), WHITE), "before the spacing": ((15, 15), RED),
        "past the spacing": ((16, 0), WHITE), "the first frame": ((31, 15), GREEN),
        "beside the key": ((43, 15), BLUE), "the key": ((44, 15), GROUND),
        "a sub-rectangle, offset": ((68, 6), WHITE), "its end": ((75, 13), GREEN),
        "beyond it": ((76, 13), GROUND), "flipped": ((111, 0), WHITE),
        "tinted, half opaque": ((25, 55), (8, 66, 24)), "its offset": ((9, 55), GROUND),
        "repeated leftwards": ((3, 180), GREEN), "and rightwards": ((314, 185), RED),
        "but not upwards": ((3, 179), GROUND), "parallax at its origin": ((200, 44), WHITE),
        "the template's tile, tinted": ((107, 75), (128, 255, 255)), "its size": ((131, 91), BLUE)})
    text = picture.crop((180, 90, 320, 175))
    assert max(text.getdata()) == WHITE, "a tint is for tiles and images alone"
    left, top, right, bottom = text.convert("L").point(lambda level: level > 128).getbbox()
    assert 112 <= right <= 120 and 55 <= bottom <= 70 and 25 <= bottom - top <= 32

    # The slope rises to the right in tile (0, 11), and to the left in the flipped one.
    balls = {"plain": 8, "flipped": 104}
    replies = game.script([
        ("entity.set", {"id": "map-camera", "components": {"Transform": {"position": [120, 96]}}}),
        ("entity.set", {"id": "tiled-object-2", "components": {"Meter": {}}}),
        *[("entity.create", {"id": name, "components": {
            "Transform": {"position": [x, 196]}, "RigidBody": {},
            "Collider": {"shape": "circle", "size": [4, 4]}}}) for name, x in balls.items()],
        ("step", {"frames": 40}),
        *[("entity.get", {"id": name}) for name in (*balls, "tiled-object-2")]])
    plain, flipped, lamp = (reply["components"] for reply in replies[-3:])
    assert plain["Transform"]["position"][0] < 0 and flipped["Transform"]["position"][0] > 112
    assert lamp["Meter"] == {"watts": 7.5, "lit": 1, "name": 1, "missing": -1}
    shows({"the second frame": ((40 + 24, 8), BLUE),
           "a quarter of the camera's move": ((210, 44), WHITE), "no more": ((209, 44), GROUND)})


def test_what_is_not_understood_is_named(desk):
    project = desk.project({"entities": []})
    write_map(desk.root / "maps")
    things = [{"id": number, "x": None, "y": 4, "point": True, "glow": 1} for number in (1, 2)]
    (desk.root / "maps/sheet.tsj").write_text(json.dumps({**SHEET, "sparkle": True}))
    (desk.root / "maps/odd.tmj").write_text(json.dumps({
        "type": "map", "width": 1, "height": 1, "tilewidth": 16, "tileheight": 16, "skewx": 3,
        "nextlayerid": 2, "tilesets": [{"firstgid": 1, "source": "sheet.tsj"}],
        "layers": [{"type": "objectgroup", "locked": True, "objects": things}]}))
    said = desk.run(TEPHRA, "import", "maps/odd.tmj", "--project", project).stderr
    for words in ("map attribute 'skewx'", "object attribute 'glow'", "set attribute 'sparkle'"):
        assert words in said
    assert said.count("attribute") == 3
    assert "odd.tmj:1: warning: object x is null" in said


def test_a_write_that_fails_is_rolled_back(desk):
    """The scene is written after the images, which then have to be taken back."""
    project = desk.project({"entities": []})
    level = write_map(desk.root / "maps")

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in project.rglob("*")
                if ".tephra" not in path.parts}

    def fails():
        before = contents()
        assert "scenes" in desk.run(TEPHRA, "import", level, "--project", project, status=1).stderr
        assert contents() == before

    (project / "scenes").rename(project / "kept")
    (project / "scenes").write_text("a file in the folder's place")
    fails()
    (project / "scenes").unlink()
    (project / "kept").rename(project / "scenes")
    desk.run(TEPHRA, "import", level, "--project", project)
    Image.new("RGB", (10, 6), BLUE).save(desk.root / "maps/stripe.png")
    level.write_text(MAP.replace("HH", "II"))
    (project / "scenes/level.json").chmod(0o444)
    fails()
