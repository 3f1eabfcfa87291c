"""The viewport, hierarchy and inspector, worked with the pointer and keyboard."""

import json
import sys
from pathlib import Path

import pytest
from PIL import Image

from harness import EDITOR

CART = {"name": "Cart", "Transform": {}, "Sprite": {"size": [20, 20]},
        "children": [{"id": "wheel", "name": "Wheel", "Transform": {"position": [0, -30]}}]}

# The camera keeps the view centred on the origin at zoom 1. The hand is at (-100, 40).
SCENE = {"physics": "rigid", "sand": {"size": [128, 96]}, "entities": [
    {"id": "arm", "name": "Arm", "components": {
        "Transform": {"position": [-100, -40], "rotation": 90, "scale": [2, 2]}}},
    {"id": "hand", "name": "Hand", "parent": "arm", "components": {
        "Transform": {"position": [40, 0]}, "Sprite": {"size": [16, 16]},
        "Collider": {"size": [16, 16]}}},
    {"id": "box", "name": "Box", "components": {
        "Transform": {"position": [200, -80]}, "Sprite": {}}},
    {"id": "eye", "name": "Eye", "components": {"Camera": {}}},
]}


class Session:
    """An editor and its game."""

    def __init__(self, desk, launch, files=None, scale=1):
        self.folder = desk.project(SCENE, files={"prefabs/cart.json": CART, **(files or {})})
        (self.folder / "assets").mkdir()
        Image.new("RGB", (12, 6), (255, 0, 200)).save(self.folder / "assets/dot.png")
        self.game = desk.game(self.folder, "--edit", "--sand", "cpu")
        self.editor = launch(EDITOR, env={"GDK_SCALE": str(scale)})
        self.scale = scale
        self.rows = self.editor.find("Entities", "list")
        self.editor.shows("Hand", self.rows)
        self.look()

    def look(self):
        left, top, width, height = self.editor.box(self.editor.find("Scene view"))
        self.origin = (left + width / 2) * self.scale, (top + height / 2) * self.scale

    def at(self, x, y):
        return self.origin[0] + x, self.origin[1] - y

    def drag(self, start, end):
        self.editor.drag(self.at(*start), self.at(*end))

    def middle(self, name, role=None, root=None):
        x, y, width, height = self.editor.box(self.editor.find(name, role, root))
        return x + width / 2, y + height / 2

    def row(self, name):
        return self.middle(name, "label", self.rows)

    def entity(self, id):
        return self.game.ctl("entity.get", id=id)

    def named(self, name):
        return self.editor.wait(lambda: [row["id"] for row in self.game.ctl("entity.list")
                                         if row["name"] == name], name)[0]

    def comes_to(self, read, expected):
        try:
            self.editor.wait(lambda: read() == expected, expected)
        except AssertionError as error:
            raise AssertionError(f"{read()} is not {expected}") from error

    def has(self, id, component, field, expected):
        self.comes_to(lambda: self.entity(id)["components"].get(component, {}).get(field), expected)

    def shows_gizmo(self, x, y):
        """Waits for the blue of a gizmo's middle or ring, and so for its grips."""
        area = [round(side) for side in self.at(x - 3, y + 3) + self.at(x + 3, y - 3)]
        self.editor.wait(lambda: {(98, 160, 234), (249, 240, 107)} & set(
            self.editor.screen.picture().crop(area).getdata()), "the gizmo")


@pytest.fixture
def session(desk, launch):
    return Session(desk, launch)


def test_gizmos_under_a_turned_parent(session):
    editor = session.editor
    editor.click_at(*session.at(-110, 30))
    session.shows_gizmo(-108, 40)
    session.drag((-50, 40), (-13, 90))
    session.has("hand", "Transform", "position", [40, -18])
    editor.keys("ctrl+z")
    session.has("hand", "Transform", "position", [40, 0])
    assert not session.game.ctl("status")["unsaved"]

    # Escape takes a drag back while it is under way.
    session.shows_gizmo(-108, 40)
    editor.screen.xdotool("mousemove", *map(round, session.at(-100, 40)), "mousedown", 1,
                          "mousemove_relative", 4, -24)
    session.has("hand", "Transform", "position", [52, -2])
    editor.screen.xdotool("key", "Escape", "mouseup", 1)
    session.has("hand", "Transform", "position", [40, 0])

    editor.keys("r")
    session.shows_gizmo(-108, 40)
    session.drag((-100, 100), (-90, 160))
    session.has("hand", "Transform", "scale", [2, 1])
    editor.click("Rotate Tool")
    session.shows_gizmo(-44, 40)
    session.drag((-44, 40), (-103, -60))
    session.has("hand", "Transform", "rotation", -90)

    editor.keys("c")
    editor.holds("Transform rotation", "-90")
    session.drag((-68, 40), (-36, 45))
    session.has("hand", "Collider", "size", [24, 16])
    session.has("hand", "Collider", "offset", [4, 0])

    # A box takes what it holds; a drag on one of them moves them all, as one step.
    editor.keys("w")
    session.drag((300, -130), (-120, -20))
    editor.shows("2 entities")
    session.drag((205, -85), (205, -45))
    session.has("arm", "Transform", "position", [-100, 0])
    session.has("box", "Transform", "position", [200, -40])
    editor.keys("ctrl+z")
    session.has("arm", "Transform", "position", [-100, -40])
    session.has("box", "Transform", "position", [200, -80])

    # In a paused game, what was born in play can be picked.
    session.game.script([("step", {}), ("entity.create", {"name": "Spark", "components": {
        "Transform": {"position": [-250, 100]}, "Sprite": {}}})])
    editor.shows("Paused at frame 1")
    editor.click_at(*session.at(-250, 100))
    editor.holds("Entity name", "Spark")


def test_gizmos_on_a_dense_display(desk, launch):
    session = Session(desk, launch, scale=2)
    session.editor.click_at(*session.at(-110, 30))
    session.shows_gizmo(-116, 40)
    session.drag((20, 40), (56, 72))
    session.has("hand", "Transform", "position", [40, -18])


def test_the_sand_brush_and_the_game_view(desk, launch):
    session = Session(desk, launch, {"input.json": {"actions": {"fire": ["key:W", "mouse:right"]}}})
    editor, game = session.editor, session.game
    editor.click("Sand Brush")
    editor.find("Paint gravel")
    editor.type("Search materials", "grav")
    editor.keys("ctrl+a", "BackSpace")
    session.look()

    def cells(material):
        return game.ctl("sand.count").get(material, 0)

    editor.command("paint a rect")
    session.drag((15, 17), (81, 63))
    session.comes_to(lambda: cells("gravel"), 64 * 48)
    editor.click("Eraser")
    session.drag((48, 80), (48, 4))
    session.comes_to(lambda: cells("gravel"), 55 * 48)
    editor.keys("ctrl+z")
    session.comes_to(lambda: cells("gravel"), 64 * 48)

    game.ctl("material.set", name="aardvark", category="powder", color="#123456")
    editor.click("Paint aardvark")
    editor.keys("g")
    editor.click_at(*session.at(100, 80))
    session.comes_to(lambda: cells("aardvark"), 128 * 96 - 64 * 48)
    editor.click("Picker")
    editor.click_at(*session.at(40, 40))
    editor.wait(lambda: editor.labels().count("gravel") == 2, "the picked material")
    editor.click_at(*session.at(100, 80))
    session.comes_to(lambda: cells("gravel"), 128 * 96)

    def firing():
        return game.ctl("input.state")["actions"]["fire"]["value"]

    editor.keys("F5")
    view = session.middle("Game view")
    try:
        editor.screen.xdotool("mousemove", *map(round, view), "mousedown", 3)
        session.comes_to(firing, 1)
        editor.screen.xdotool("mouseup", 3)
        session.comes_to(firing, 0)
        entry = game.ctl("entity.create", components={"UiEntry": {}, "UiWidget": {"focus": True}})
        session.comes_to(lambda: game.ctl("ui.list")[0]["focused"], True)
        editor.screen.xdotool("type", "Hi!")
        session.comes_to(lambda: game.ctl("ui.list")[0]["text"], "Hi!")
        game.ctl("entity.destroy", id=entry["id"])
        editor.screen.xdotool("keydown", "w")
        session.comes_to(firing, 1)
        editor.click_at(*session.row("Box"))
        session.comes_to(firing, 0)
    finally:
        editor.screen.xdotool("keyup", "w", "mouseup", 3)

    # A new entity can be moved and changed at once, whatever was in front.
    editor.click("Settings tab")
    editor.click("Scene tab")
    editor.find("Paint gravel")
    editor.keys("ctrl+n")
    editor.holds("Entity name", "Entity")
    editor.wait(lambda: "gravel" not in editor.labels(), "the brush to be put away")


def test_the_hierarchy_and_drops(desk, launch, session):
    editor = session.editor

    def rows_are(*names):
        session.comes_to(lambda: editor.labels(session.rows), list(names))

    editor.drag(session.row("Box"), session.row("Arm"))
    rows_are("Arm", "Hand", "Box", "Eye")
    session.comes_to(lambda: session.entity("box").get("parent"), "arm")
    x, y = session.row("Arm")
    editor.drag(session.row("Eye"), (x, y - 11))
    rows_are("Eye", "Arm", "Hand", "Box")

    editor.click_at(*session.row("Hand"))
    editor.keys("shift+Down", "ctrl+d")
    rows_are("Eye", "Arm", "Hand", "Box", "Hand 2", "Box 2")
    editor.keys("F2")
    editor.find("New name")
    editor.go_on_typing("Lid")
    editor.shows("Lid", session.rows)
    editor.keys("ctrl+x")
    rows_are("Eye", "Arm", "Hand", "Box")
    editor.keys("ctrl+v")
    rows_are("Eye", "Arm", "Hand", "Box", "Hand 2", "Lid")

    # Keys go on working after a submenu, and those of the tools reach the view.
    editor.click_at(*session.row("Eye"), button=3)
    editor.shows("Add a Child")
    editor.screen.xdotool("key", "Down", "Return")
    editor.shows("Empty Entity")
    editor.screen.xdotool("key", "Down", "Return")
    editor.holds("Entity name", "Entity")
    assert session.entity(session.named("Entity"))["parent"] == "eye"
    editor.keys("Delete")
    rows_are("Eye", "Arm", "Hand", "Box", "Hand 2", "Lid")
    editor.keys("b")
    editor.find("Paint gravel")
    editor.keys("w")

    session.game.ctl("entity.set", id="box", components={"Hidden": {}})
    editor.type("Search entities", "han", then=None)
    rows_are("Arm", "Hand", "Hand 2")
    editor.type("Search entities", "t:camera", then=None)
    rows_are("Eye")
    editor.keys("Escape")
    editor.click("Group by tag")
    editor.click("Untagged (5)", "label")
    rows_are("Hidden (1)", "Box", "Untagged (5)")

    editor.type("Search files", "cart", then=None)
    editor.drag(session.middle("cart.json", "label"), session.at(-205, 99))
    cart = session.entity(session.named("Cart"))
    assert cart["prefab"] == "prefabs/cart.json"
    assert cart["components"]["Transform"]["position"] == [-208, 96]
    editor.type("Search files", "dot", then=None)
    editor.drag(session.middle("dot.png", "label"), session.at(30, -30))
    dot = session.entity(session.named("dot"))["components"]
    assert (dot["Transform"]["position"], dot["Sprite"]["size"]) == ([32, -32], [12, 6])

    # From a file manager: a name that is taken, and a folder.
    (desk.root / "art/deep").mkdir(parents=True)
    for path in ("dot.png", "art/deep/leaf.png"):
        Image.new("RGB", (5, 7)).save(desk.root / path)
    files = launch(sys.executable, Path(__file__).with_name("file_manager.py"),
                   desk.root / "dot.png", desk.root / "art")
    files.drag((30, 20), session.at(-60, 60))
    assert session.entity(session.named("dot-2"))["components"]["Sprite"]["size"] == [5, 7]
    editor.wait((session.folder / "assets/art/deep/leaf.png").exists, "the folder's copy")
    assert Image.open(session.folder / "assets/dot.png").size == (12, 6)


def test_the_inspector(session):
    editor, game = session.editor, session.game
    editor.click_at(*session.row("Hand"))
    editor.keys("shift+Down")
    editor.holds("Transform position x", "—")
    editor.holds("Transform rotation", "0")
    assert "Collider" not in editor.labels()
    editor.type("Transform position x", "7")
    session.has("hand", "Transform", "position", [7, 0])
    session.has("box", "Transform", "position", [7, -80])

    x, y = session.middle("Transform rotation", "text")
    editor.drag((x, y), (x + 30, y))
    session.has("box", "Transform", "rotation", 30)
    editor.keys("ctrl+z")
    session.has("hand", "Transform", "rotation", 0)

    editor.click("Sprite texture name picker")
    editor.shows("dot.png", editor.find("Sprite texture name options"))
    editor.go_on_typing("dot")
    session.has("box", "Sprite", "textureName", "assets/dot.png")
    editor.click("Reset Sprite")
    session.has("hand", "Sprite", "size", [32, 32])

    editor.click_at(*session.row("Eye"))
    editor.click("Camera follow picker")
    editor.find("Camera follow search")
    editor.go_on_typing("han")
    session.has("eye", "Camera", "follow", "hand")
    editor.drag(session.row("Box"), session.middle("Camera follow picker"))
    session.has("eye", "Camera", "follow", "box")

    game.ctl("entity.create", id="c", prefab="prefabs/cart.json",
             components={"Sprite": {"size": [5, 5]}, "Transform": {"rotation": 9}})
    editor.click_at(*session.row("Cart"))
    x, y = session.middle("Sprite layer", "text")
    editor.drag((x, y), (x + 40, y))
    session.has("c", "Sprite", "layer", 10)
    editor.keys("ctrl+z")
    editor.click("Override of Transform rotation")
    editor.find("Revert")
    editor.keys("Return")
    session.has("c", "Transform", "rotation", 0)
    editor.click("Override of Sprite size")
    editor.find("Apply to the Prefab")
    editor.keys("Down", "Return")
    prefab = session.folder / "prefabs/cart.json"
    session.comes_to(lambda: json.loads(prefab.read_text())["Sprite"], {"size": [5, 5]})
    editor.shows("0 overrides")


SPELL = """#include <tephra/tephra.h>
typedef struct {{ {members} }} {name};
TP_COMPONENT({name}, {fields});
"""


def test_every_control_and_a_reload(desk, launch):
    session = Session(desk, launch, {"scripts/spell.c": SPELL.format(
        name="Spell", members="TpVec2 reach; uint32_t hits; TpText chant; TpQuat aim; "
                              "uint32_t columns; TpList runes;",
        fields="TP_FIELD(reach, .control = TP_CONTROL_RANGE), TP_FIELD(columns, .initial = 2),"
               "TP_FIELD(hits, .control = TP_CONTROL_BITS, .initial = 13),"
               "TP_FIELD(chant, .control = TP_CONTROL_LINES),"
               "TP_FIELD(aim, .initial = {0, 0, 0, 1}),"
               "TP_FIELD(runes, .element = TP_KIND_UINT32, .control = TP_CONTROL_GRID)")})
    editor, script = session.editor, session.folder / "scripts/spell.c"
    session.comes_to(lambda: session.game.ctl("script.status")["state"], "loaded")
    editor.click_at(*session.row("Arm"))
    editor.click("Add component")
    editor.find("Search components")
    editor.go_on_typing("spell")
    editor.shows("1, 3–4")
    editor.type("Spell reach most", "9")
    session.has("arm", "Spell", "reach", [0, 9])
    editor.type("Spell chant", "up")
    editor.go_on_typing("and up", then=None)
    session.has("arm", "Spell", "chant", "up\nand up")
    editor.type("Spell aim z", "180")
    session.has("arm", "Spell", "aim", pytest.approx([0, 0, 1, 0], abs=1e-6))
    editor.click("Spell runes add row")
    x, y, _, _ = editor.box(editor.find("Spell runes", "image"))
    editor.click_at(x + 30, y + 10)
    session.has("arm", "Spell", "runes", [0, 1])
    editor.click("Spell hits")
    editor.press("Spell hits 2")
    session.has("arm", "Spell", "hits", 15)
    editor.keys("Escape")

    script.write_text(SPELL.format(name="Spell", members="float power; TpVec2 reach;",
                                   fields="TP_FIELD(power, .initial = 3), TP_FIELD(reach)"))
    editor.holds("Spell power", "3")
    editor.holds("Spell reach y", "9")
    assert {"Power", "Chant"} & set(editor.labels()) == {"Power"}
    script.write_text(SPELL.format(name="Curse", members="float power;", fields="TP_FIELD(power)"))
    editor.shows("No script declares this now")
    editor.click("Remove Spell")
    session.has("arm", "Spell", "power", None)
    editor.click("Add component")
    offered = editor.find("Components", "list")
    editor.shows("Curse", offered)
    assert "Spell" not in editor.labels(offered)
