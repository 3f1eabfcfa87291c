"""Choosing a graphics back end, falling back to the other, and losing the device."""

import json

import pytest
from PIL import Image, ImageChops

from harness import TEPHRA, Tool

BACKENDS = ["gl", "vulkan"]
TITLES = {"gl": "OpenGL", "vulkan": "Vulkan"}
BROKEN = {
    "gl": {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent.json"},
    "vulkan": {"VK_ICD_FILENAMES": "/nonexistent.json"},
}
RED = (255, 0, 0)
SCENE = {"entities": [{"id": "box", "components": {
    "Transform": {}, "Sprite": {"size": [8, 8], "color": list(RED)}}}]}


def project_for(desk, backend, scene=SCENE):
    settings = {"name": "test", "window": {"size": [64, 48]}, "backend": backend}
    return desk.project(scene, files={"project.json": settings})


def picture(game):
    path = game.desk.root / "shot.png"
    game.ctl("screenshot", path=str(path))
    with Image.open(path) as image:
        return image.convert("RGB")


def centre(game):
    return picture(game).getpixel((32, 24))


@pytest.mark.parametrize("wanted, other", [BACKENDS, BACKENDS[::-1]])
def test_only_the_projects_back_end_falls_back(desk, wanted, other):
    project = project_for(desk, wanted)
    desk.env.update(BROKEN[wanted])
    game = desk.game(project, "--edit")
    assert game.ctl("status")["backend"] == other
    assert centre(game) == RED
    log = game.process.log.read_text()
    assert f"using {TITLES[other]}, because {TITLES[wanted]}" in log

    named = ("run", project, "--headless", "--frames", 1, "--backend", wanted)
    for sand in ("auto", "cpu"):
        message = desk.run(TEPHRA, *named, "--sand", sand, status=1).stderr
        assert TITLES[wanted] in message and "is not available" in message


def test_a_machine_with_no_vulkan_loader_runs(desk):
    (desk.root / "libvulkan.so.1").write_text("no library")
    desk.env["LD_LIBRARY_PATH"] = str(desk.root)
    game = desk.game(project_for(desk, "vulkan"), "--edit")
    assert centre(game) == RED
    assert "cannot load libvulkan.so.1" in game.process.log.read_text()


def test_with_neither_back_end_both_reasons_are_given(desk):
    desk.env.update({**BROKEN["gl"], **BROKEN["vulkan"]})
    game = desk.game(project_for(desk, "gl"), "--edit")
    message = game.refused("screenshot", path="shot.png")
    assert "OpenGL 4.3 is not available" in message and "Vulkan 1.2 is not available" in message


def test_both_draw_the_sample_alike(desk):
    desk.env["TEPHRA_GRAPHICS_DEBUG"] = "1"
    project = desk.sandbox()
    for backend in BACKENDS:
        desk.run(TEPHRA, "run", project, "--headless", "--frames", 30, "--backend", backend,
                 "--effects", "high", "--screenshot", f"{backend}.png")
    with Image.open(desk.root / "gl.png") as gl, Image.open(desk.root / "vulkan.png") as vulkan:
        assert len(gl.getcolors(1 << 24)) > 100
        assert max(high for _, high in ImageChops.difference(gl, vulkan).getextrema()) <= 2


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_lost_device_costs_no_edits(desk, backend):
    desk.env["TEPHRA_GRAPHICS_DEBUG"] = "1"
    box = json.loads(json.dumps(SCENE["entities"][0]))
    box["components"]["Transform"]["position"] = [32, 24]
    project = project_for(desk, backend, {"sand": {"size": [64, 48]}, "entities": [box]})
    game = desk.game(project, "--edit", "--sand", "gpu")
    assert game.ctl("status")["backend"] == backend
    game.ctl("sand.fill", material="wall", rect=[0, 0, 5, 4])
    game.ctl("entity.set", id="box", name="Kept")
    game.ctl("step")
    game.ctl("sand.fill", material="water", rect=[10, 0, 5, 4])
    viewer = Tool(desk)
    viewer.send('view.open {"size": [64, 64]}')
    assert "error" not in viewer.reply()

    game.ctl("graphics.lose")
    status = game.ctl("status")
    assert (status["mode"], status["frame"], status["sand"]) == ("paused", 0, "cpu")
    assert "the graphics device was lost" in game.process.log.read_text()
    assert centre(game) == RED

    # Sand on the CPU plays on, and is drawn whole again although it has not changed.
    game.ctl("step", frames=3)
    before = picture(game)
    game.ctl("graphics.lose")
    assert game.ctl("status")["frame"] == 3
    after = picture(game)
    assert after.getpixel((2, 46)) == before.getpixel((2, 46)) != before.getpixel((20, 46))

    game.ctl("graphics.lose")
    assert "[rhi-lost]" in game.refused("screenshot", path="shot.png")
    game.ctl("step")
    game.ctl("stop")
    game.ctl("scene.save")
    game.ctl("scene.open", path="scenes/main.json")
    assert game.ctl("sand.count") == {"wall": 20, "air": 64 * 48 - 20}
    assert game.ctl("entity.get", id="box")["name"] == "Kept"
