"""The game's window on each back end, with the drivers' checks on: what reaches the screen."""

import pytest

from harness import wait_for

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)

# A red square above and to the right of the centre, on blue.
SCENE = {"entities": [
    {"id": "camera", "components": {"Transform": {}, "Camera": {"background": list(BLUE)}}},
    {"id": "box", "components": {
        "Transform": {"position": [20, 20]}, "Sprite": {"size": [20, 20], "color": list(RED)}}}]}


class GameWindow:
    def __init__(self, desk, screen, **settings):
        desk.env.update(screen.env, TEPHRA_GRAPHICS_DEBUG="1")
        project = desk.project(SCENE, files={"project.json": {"name": "test", **settings}})
        self.screen = screen
        self.game = desk.game(project, headless=False)
        self.id = screen.xdotool("search", "--sync", "--onlyvisible", "--pid",
                                 self.game.process.pid).strip()
        screen.xdotool("windowmove", "--sync", self.id, 0, 0, "windowraise", self.id)

    def shows(self, width, height, color=RED):
        """Waits for the square at its own size, the right way up, and blue to the far corner."""
        x, y = width // 2, height // 2
        expected = {(x + 11, y - 12): color, (x + 28, y - 29): color, (x + 31, y - 20): BLUE,
                    (x + 20, y + 20): BLUE, (width - 1, height - 1): BLUE}

        def drawn():
            assert self.game.process.poll() is None, self.game.process.log.read_text()
            picture = self.screen.picture()
            return all(picture.getpixel(at)[:3] == wanted for at, wanted in expected.items())

        wait_for(drawn, f"a picture of {width} x {height}")


@pytest.mark.parametrize("backend, vsync", [("gl", True), ("vulkan", True), ("vulkan", False)])
def test_the_window_outlives_resizing_hiding_and_its_device(desk, screen, backend, vsync):
    window = GameWindow(desk, screen, backend=backend, window={"size": [200, 120], "vsync": vsync})
    game = window.game
    assert game.ctl("status")["backend"] == backend
    window.shows(200, 120)
    for size in ((333, 201), (1, 1), (90, 150), (400, 300)):
        screen.xdotool("windowsize", "--sync", window.id, *size)
    window.shows(400, 300)

    screen.xdotool("windowunmap", "--sync", window.id)
    frame = game.ctl("status")["frame"]
    wait_for(lambda: game.ctl("status")["frame"] > frame + 5, "play to go on")
    game.ctl("entity.set", id="box", components={"Sprite": {"color": list(GREEN)}})
    screen.xdotool("windowmap", "--sync", window.id)
    window.shows(400, 300, GREEN)

    game.ctl("graphics.lose")
    assert game.ctl("status")["frame"] > frame + 5
    game.ctl("entity.set", id="box", components={"Sprite": {"color": list(RED)}})
    window.shows(400, 300)
    game.ctl("quit")
    assert game.process.wait(30) == 0


@pytest.mark.parametrize("wanted, other, broken", [
    ("gl", "vulkan", {"MESA_GL_VERSION_OVERRIDE": "3.3"}),
    ("vulkan", "gl", {"VK_ICD_FILENAMES": "/nonexistent.json"})])
def test_a_window_falls_back(desk, screen, wanted, other, broken):
    desk.env.update(broken)
    window = GameWindow(desk, screen, backend=wanted, window={"size": [200, 120]})
    assert window.game.ctl("status")["backend"] == other
    window.shows(200, 120)
