"""The material editor, on a running game."""

import json

from PIL import Image, ImageChops

from harness import EDITOR, MATERIALS, TEPHRA, Game
from screen import Window

POOL = {"sand": {"size": [32, 32]}, "entities": []}
TOUCHES, BECOMES = (72, 226, 188), (140, 176, 255)  # the colours of the two ports


def spot(tool, area, color):
    """Waits for a patch of exactly this colour in an area of the screen, and returns its middle.

    Nodes and ports are drawn, not widgets, so they are found as a person finds them.
    """
    left, top, width, height = area

    def patch():
        picture = tool.screen.picture().convert("RGB").crop((left, top, left + width, top + height))
        red, green, blue = ImageChops.difference(
            picture, Image.new("RGB", picture.size, tuple(color[:3]))).split()
        distance = ImageChops.lighter(red, ImageChops.lighter(green, blue))
        box = distance.point(lambda value: value == 0).getbbox()
        return box and box[2] - box[0] < 20 and box

    box = tool.wait(patch, f"the colour {color}")
    return left + (box[0] + box[2]) / 2, top + (box[1] + box[3]) / 2


def test_a_material_is_made_and_wired_with_the_pointer(desk, launch):
    project = desk.project(POOL)
    game = desk.game(project)
    tool = launch(MATERIALS, project)
    tool.shows("lava")

    def goo():
        return game.ctl("material.get", name="goo")

    tool.click("New material")
    dialog = tool.other("New Material")
    dialog.go_on_typing("Oil", then=None)
    dialog.shows("the material 'oil' exists already")
    dialog.keys("ctrl+a")
    dialog.go_on_typing("goo")
    tool.shows("goo •")
    game.ctl("sand.fill", material="water", rect=[0, 0, 32, 8])
    game.ctl("sand.fill", material="goo", rect=[8, 8, 16, 2])

    tool.click("Graph", "page tab")
    canvas = tool.box(tool.find("Material graph"))
    tool.shows("Drag its left dot")
    tool.click_at(canvas[0] + 15, canvas[1] + 9)
    made, water, steam = (spot(tool, canvas, game.ctl("material.get", name=name)["color"])
                          for name in ("goo", "water", "steam"))
    tool.click_at(made[0] + 16, made[1])
    tool.drag(spot(tool, canvas, TOUCHES), water)
    tool.shows("rule 1 changes nothing")
    tool.screen.xdotool("mousemove", canvas[0] + 15, canvas[1] + 9)
    assert "steam" not in game.ctl("sand.count")
    tool.drag(spot(tool, canvas, BECOMES), steam)
    tool.wait(lambda: "steam" in game.ctl("sand.count"), "steam in the running game")
    assert goo()["rules"] == [{"when": {"touching": "water"}, "become": "steam"}]

    # The card edits the rule in place. What the game refuses is marked, and changes nothing.
    tool.type("Rule chance", "0", then=None)
    tool.shows("never fires: its chance is 0")
    assert "chance" not in goo()["rules"][0]
    tool.go_on_typing(".25")
    tool.wait(lambda: goo()["rules"][0].get("chance") == 0.25, "the chance")
    tool.click("Add a condition")
    tool.find("Above")
    tool.screen.xdotool("key", "Down", "Down", "Down", "Return")
    tool.wait(lambda: goo()["rules"][0]["when"].get("above") == 100, "a condition from the menu")
    tool.click("Remove above")
    tool.wait(lambda: "above" not in goo()["rules"][0]["when"], "it to go again")
    tool.click("Remove touching")
    tool.wait(lambda: goo()["rules"][0]["when"] == {}, "the condition to go")
    tool.keys("ctrl+z")
    tool.find("Rule touching")
    game.ctl("rule.set", material="goo", index=0,
             rule={"when": {"touching": "water"}, "otherBecomes": "steam"})
    tool.find("Rule other becomes")
    tool.click("Remove touching")
    tool.shows('a rule that changes a neighbour needs "touching"')
    assert goo()["rules"][0]["when"] == {"touching": "water"}
    tool.click("Delete the wire")
    tool.wait(lambda: goo()["rules"] == [], "the rule to go")

    # The same by keys, to the first node that starts with the letter.
    tool.keys("Escape", "m", "ctrl+Left", "w", "Return")
    tool.wait(lambda: game.ctl("material.get", name="mercury")["rules"], "a rule by keys")

    # A box selects, and its nodes move together, in a file of their own.
    before = game.ctl("graph.get")["nodes"]
    tool.shows("rule 1 changes nothing")
    tool.keys("Escape")
    tool.drag((canvas[0] + 15, canvas[1] + 9), (canvas[0] + canvas[2] - 15, water[1] + 3))
    tool.drag((water[0] + 16, water[1]), (water[0] + 46, water[1]))
    after = tool.wait(lambda: (nodes := game.ctl("graph.get")["nodes"]) != before and nodes, "it")
    shifts = {after[name][0] - before[name][0] for name in before}
    assert after["water"][0] > before["water"][0] and len(shifts) <= 3 and 0 in shifts
    assert sum(after[name] != before[name] for name in before) > 3
    assert "materials/water" not in game.ctl("material.files")["texts"]


def test_a_hidden_game_previews_and_outlives_the_tool(desk, launch):
    project = desk.project(POOL, files={"materials/tar.json": {"inherits": "wood"}})
    tool = launch(MATERIALS, project, "--material", "tar")
    tool.shows("from wood")
    assert desk.run(TEPHRA, "list").stdout == ""
    game = Game(desk, "test-preview")

    middle = tool.middle("Preview grid")
    tool.drag((middle[0] - 40, middle[1]), (middle[0] + 40, middle[1]))
    tool.shows("tar, 20\xa0°C")
    tool.click("Ask")
    tool.click_at(*middle)
    tool.shows("Cannot fire: it is not touching fire")
    assert "tar" not in game.ctl("sand.count")

    tool.keys("ctrl+e")
    dialog = tool.other("Save as an Experiment")
    dialog.shows(" found")
    dialog.go_on_typing("lasts")
    tool.shows("the experiment expects nothing")
    assert game.ctl("experiment.run", name="lasts")[0]["counts"]["tar"] > 100

    tool.keys("F2")
    tool.other("Rename “tar”").go_on_typing("pitch")
    tool.shows("pitch •")
    tool.keys("ctrl+shift+f")
    dialog = tool.other("Usages of “pitch”")
    dialog.shows("experiment: setup")
    dialog.keys("Escape")
    tool.closes("Usages of “pitch”")
    tool.keys("alt+4")
    tool.shows("pitch meets acid")
    tool.shows("Wins most often")
    tool.keys("alt+3")
    tool.click("Down: never")
    tool.shows("its cells never move")
    assert game.ctl("category.get", name="solid")["moves"] == [["down"]]

    tool.process.kill()
    tool.process.wait()
    tool = launch(MATERIALS, project, "--material", "pitch")
    tool.shows("Drag to paint pitch")
    tool.keys("ctrl+q")
    tool.shows("changes to the materials")

    # A scene editor that comes later shares that game, and so its unsaved materials.
    editor = launch(EDITOR, project)
    editor.click("Sand Brush")
    editor.find("Paint pitch")


def test_denser_water_floats_sand_and_is_saved(desk, launch):
    project = desk.project(POOL)
    game = desk.game(project, "--paused")
    game.ctl("sand.fill", material="sand", rect=[0, 0, 32, 4])
    game.ctl("sand.fill", material="water", rect=[0, 4, 32, 12])

    def sand_on_the_floor():
        game.ctl("step", frames=400)
        return game.ctl("sand.count", rect=[0, 0, 32, 4]).get("sand", 0)

    assert sand_on_the_floor() == 128
    tool = launch(MATERIALS, project)
    tool.shows("acid")
    tool.shows("Touching anything tagged wet")
    tool.type("Search materials", "wat", then=None)
    tool.holds("Material density", "1000")
    tool.holds("Material tags", "wet")
    assert tool.labels(tool.find("Materials", "list")) == ["water", "liquid"]

    tool.type("Material density", "3000")
    tool.wait(lambda: game.ctl("material.get", name="water")["density"] == 3000, "the edit")
    tool.wait(lambda: sand_on_the_floor() == 0, "the sand to float")
    tool.shows("• test")

    tool.keys("ctrl+z")
    tool.holds("Material density", "1000")
    tool.keys("ctrl+shift+z")
    tool.holds("Material density", "3000")

    tool.type("Material density", "-1")
    tool.shows("The least allowed is 0")
    tool.keys("Escape")

    tool.click("Save")
    saved = project / "materials/water.json"
    tool.wait(saved.exists, "the save")
    assert json.loads(saved.read_text())["density"] == 3000
    tool.wait(lambda: "• test" not in tool.labels(), "the unsaved mark to go")

    game.ctl("material.set", name="water", color="#102030")
    tool.holds("Material color", "#102030")
    game.ctl("material.set", name="watery", category="liquid")
    tool.shows("watery")


def test_the_editor_opens_it_on_the_same_game(desk, launch, screen):
    desk.game(desk.project(POOL, name="other"), "--edit")
    game = desk.game(desk.project(POOL, name="mine"), "--edit")
    editor = launch(EDITOR, "--attach", "mine")
    editor.click("Sand Brush")
    editor.click("Edit the material")

    title = "mine .* Tephra Materials$"
    pid = editor.wait(lambda: screen.xdotool("search", "--name", title, "getwindowpid"), title)
    Window(screen, int(pid)).shows("Drag to paint sand")

    # It turns to another without a second window, and the palette has what is new.
    game.ctl("material.set", name="aloe", category="powder")
    editor.click("Paint aloe")
    editor.click("Edit the material")
    Window(screen, int(pid)).shows("Drag to paint aloe")
    assert screen.xdotool("search", "--name", title, "getwindowpid", "%@") == pid


def test_the_game_view_shows_heat(desk, launch):
    project = desk.project(POOL)
    game = desk.game(project, "--paused")
    game.ctl("sand.fill", material="smoke", rect=[0, 0, 32, 32], temperature=148)
    tool = launch(MATERIALS, project)
    tool.click("Game", "page tab")
    left, top, width, height = tool.box(tool.find("Game view"))
    middle = (left + width // 2, top + height // 2)
    for heat in (True, False):
        tool.click("Heat view")
        tool.wait(lambda: (tool.screen.picture().getpixel(middle) == (196, 44, 112)) == heat,
                  "the colour of 148 °C to come or go")
        assert not game.ctl("view.show")["heat"]
