"""The material editor, on a running game."""

import json

from harness import EDITOR, MATERIALS
from screen import Window

POOL = {"sand": {"size": [32, 32]}, "entities": []}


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
    desk.game(desk.project(POOL, name="mine"), "--edit")
    editor = launch(EDITOR, "--attach", "mine")
    editor.click("Materials", "push button")

    title = "^mine .* Tephra Materials$"
    pid = editor.wait(lambda: screen.xdotool("search", "--name", title, "getwindowpid"), title)
    Window(screen, int(pid)).shows("lava")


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
