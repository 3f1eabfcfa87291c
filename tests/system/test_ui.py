"""The examples of docs/ui.md in a real game, and pictures of widgets."""

import re

import pytest
from PIL import Image

from harness import SOURCE, TEPHRA

PAUSE = """#include <tephra/tephra.h>
static void pause_game(TpGame *game, float dt)
{
    tp_set_time_scale(game, 0);
    if (tp_action_pressed(game, "pause"))
        tp_push_scene(game, "scenes/pause.json", TP_SHOW_BENEATH);
}
TP_SYSTEM(Pause, .update = pause_game, .scenes = "scenes/main.json");
"""


def test_the_manuals_examples(desk):
    manual = (SOURCE / "docs/ui.md").read_text()
    menu, entities, row = re.findall(r"```json\n(.*?)```", manual, re.S)
    menu_code, panel_code = re.findall(r"```c\n(.*?)```", manual, re.S)
    shapes = [{"id": f"s{n:02}", "name": f"Shape {n}", "components": {
        "Transform": {"position": [n, 0]}, "Shape": {"fill": [n, 200, 0]},
        **({"Enemy": {}} if n % 10 == 0 else {})}} for n in range(30)]
    project = desk.project({"entities": [*shapes, {"prefab": "prefabs/entities.json"}]}, files={
        "project.json": {"name": "test", "window": {"size": [640, 360]}},
        "input.json": {"actions": {"pause": ["key:Escape"]}},
        "scenes/pause.json": {"entities": [{"prefab": "prefabs/menu.json"}]},
        "prefabs/menu.json": menu, "prefabs/entities.json": entities, "prefabs/row.json": row,
        "scripts/menu.c": menu_code, "scripts/panel.c": panel_code, "scripts/pause.c": PAUSE})
    game = desk.game(project, "--paused", "--sand", "cpu")

    def play(*inputs):
        commands = [pair for each in inputs for pair in (("input.send", each), ("step", {}))]
        return game.script([*commands, ("step", {}), ("ui.list", {})])[-1]

    def click(x, y):
        return play({"pointer": [x, y], "tap": ["mouse:left"]})

    def texts(widgets):
        return [each["text"] for each in widgets if each["name"] == "text"]

    def deletes(widgets):
        return [each for each in widgets if each["name"] == "delete"]

    widgets = play()
    assert texts(widgets) == [f"Shape {n} ({n}, 0)" for n in range(30)]
    assert not deletes(widgets)[29]["visible"]
    x, y, _, height = deletes(widgets)[2]["rect"]
    game.ctl("screenshot", path=str(desk.root / "panel.png"))
    assert Image.open(desk.root / "panel.png").getpixel((x + 3, y + height // 2))[:3] == (2, 200, 0)
    assert texts(click(x + 3, y + 3))[1:3] == ["Shape 1 (1, 0)", "Shape 3 (3, 0)"]
    assert deletes(play({"wheel": [0, -99]}))[-1]["visible"]

    x, y, width, _ = widgets[0]["rect"]
    assert texts(click(x + width - 20, y + 20)) == [f"Shape {n} ({n}, 0)" for n in (0, 10, 20)]
    pad = [{"tap": [f"pad:{button}"]} for button in ("back", "down", "down", "a", "a", "b")]
    assert texts(play(*pad)) == ["Shape 0 (0, 0)"]

    widgets = play({"tap": ["key:Escape"]})
    assert [each["name"] for each in widgets if each["focused"]] == ["resume"]
    play({"tap": ["key:Down"]}, {"tap": ["key:Left"]})
    assert game.ctl("audio.status")["buses"]["master"] == pytest.approx(0.95)
    # The key that closes the menu does not open it again.
    assert texts(play({"down": ["key:Escape"]})) == ["Shape 0 (0, 0)"]
    assert "warning" not in game.process.log.read_text()


@pytest.mark.parametrize("backend", ["gl", "vulkan"])
def test_picture(desk, backend):
    red, green, blue, black = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)
    entities = {
        "dark": {"Lighting": {"ambient": black}},
        "eye": {"Transform": {"position": [1e6, 0]}, "Camera": {"zoom": 7, "background": black}},
        "wall": {"Transform": {"position": [1e6, 0]}, "Sprite": {"size": [99, 99], "layer": 999}},
        "list": {"UiList": {"scroll": 10, "spacing": 0},
                 "UiWidget": {"anchor": "top-left", "offset": [20, -20], "size": [110, 50]}},
        "round": {"UiButton": {"color": blue, "radius": 20},
                  "UiWidget": {"anchor": "bottom-right", "size": [60, 40]}}}
    scene = [{"id": id, "components": components} for id, components in entities.items()]
    scene += [{"parent": "list", "components": {"UiImage": {"color": color},
                                                "UiWidget": {"size": [100, 40]}}}
              for color in (red, green)]
    project = desk.project({"entities": scene})
    desk.run(TEPHRA, "run", project, "--headless", "--backend", backend, "--frames", 0,
             "--screenshot", "ui.png", env={"TEPHRA_GRAPHICS_DEBUG": "1"})
    picture = Image.open(desk.root / "ui.png").convert("RGB")
    column = [picture.getpixel((20, y)) for y in (19, 20, 49, 50, 69, 70)]
    assert column == [black, red, red, green, green, black]
    assert [picture.getpixel((x, 30)) for x in (19, 119, 120)] == [black, red, black]
    corner = [picture.getpixel(point) for point in ((290, 139), (290, 140), (262, 142), (290, 179))]
    assert corner == [black, blue, black, blue]
