"""Choosing the level of effects, and the heat view, as a user does."""

import pytest
from PIL import Image

import scripted
from harness import TEPHRA

DUSK = {"sand": {"size": [160, 90]}, "entities": [
    {"id": "dusk", "components": {"Lighting": {"ambient": [255, 0, 0]}}}]}
UNLIT, LIT = (22, 24, 32), (22, 0, 0)


def corner(path):
    return Image.open(path).convert("RGB").getpixel((5, 5))


def project_with(desk, level):
    return desk.project(DUSK, files={
        "project.json": {"name": "test", "effects": level, "window": {"size": [320, 180]}}})


@pytest.mark.parametrize("level, options, color", [
    ("off", [], UNLIT), ("off", ["--effects", "low"], LIT), ("low", ["--effects", "off"], UNLIT)])
def test_the_option_overrides_the_project(desk, level, options, color):
    desk.run(TEPHRA, "run", project_with(desk, level), "--headless", "--frames", 1,
             "--screenshot", "shot.png", *options)
    assert corner(desk.root / "shot.png") == color


def test_a_scene_over_another_has_its_own_light(desk):
    over = {"entities": [
        scripted.entity("dusk", Transform={}, Sprite={}, Lighting={"ambient": "#00ff00"})]}
    folder = scripted.project(desk, """
static void init(TpGame *game) { tp_push_scene(game, "scenes/over.json", TP_SHOW_BENEATH); }
TP_SYSTEM(Opening, .scenes = "scenes/main.json", .init = init);
""", *DUSK["entities"], files={"scenes/over.json": over})
    desk.run(TEPHRA, "run", folder, "--headless", "--frames", 1, "--screenshot", "shot.png")
    red, green, blue = Image.open(desk.root / "shot.png").convert("RGB").getpixel((160, 90))
    assert corner(desk.root / "shot.png") == LIT and green > 200 and max(red, blue) < 50


def test_an_unknown_level_is_refused(desk):
    project = project_with(desk, "ultra")
    assert "'ultra'" in desk.run(TEPHRA, "run", project, "--effects", "ultra", status=2).stderr
    assert "project.json:1:" in desk.run(TEPHRA, "run", project, "--headless", status=1).stderr


def test_commands_switch_effects_and_heat(desk):
    game = desk.game(desk.project(DUSK), "--paused")

    def shot():
        game.ctl("screenshot", path="shot.png")
        return corner(desk.root / "shot.png")

    software = "llvmpipe" in game.ctl("status")["device"]
    assert game.ctl("effects") == {"level": "low" if software else "high"}
    assert shot() == LIT
    assert game.ctl("effects", level="off") == {"level": "off"}
    assert shot() == UNLIT
    refusal = desk.run(TEPHRA, "ctl", "effects", '{"level": "ultra"}', status=1)
    assert "medium" in refusal.stderr and game.ctl("effects") == {"level": "off"}

    game.ctl("sand.fill", material="smoke", rect=[0, 80, 10, 10], temperature=148)
    smoke = shot()
    assert game.ctl("view.show", heat=True)["heat"]
    assert shot() == (196, 44, 112)
    game.ctl("view.show", heat=False)
    assert shot() == smoke
