"""The game in a window of its own: its brush, and tools that come and go beside it."""

from harness import EDITOR, LOGD, MATERIALS, wait_for

# The window is 320 x 180, so that a cell is two pixels wide.
SCENE = {"sand": {"size": [160, 90]}, "entities": [
    {"id": "brush", "name": "Brush", "components": {
        "Brush": {"material": "wall", "radius": 2, "palette": ["wall", "glass"]}}}]}


def test_the_brush_paints_while_tools_come_and_go(desk, screen, launch):
    desk.env.update(screen.env)
    game = desk.game(desk.project(SCENE), headless=False)
    window = screen.xdotool("search", "--sync", "--onlyvisible", "--pid", game.process.pid).strip()
    wait_for(lambda: "paints wall" in screen.xdotool("getwindowname", window), "the hint")

    def drag(button, start, end):
        screen.xdotool("windowraise", window, "windowfocus", "--sync", window)
        # The game looks at the pointer once a frame.
        for action in (("mousemove", "--window", window, *start), ("mousedown", button),
                       ("mousemove", "--window", window, *end), ("mouseup", button)):
            screen.xdotool(*action)
            frame = game.ctl("status")["frame"]
            wait_for(lambda: game.ctl("status")["frame"] > frame + 2, "more frames")

    def row(y):
        return game.ctl("sand.count", rect=[20, y, 100, 1])

    drag(1, (40, 41), (240, 41))
    assert row(69) == {"wall": 100}
    screen.xdotool("key", "2")
    drag(1, (40, 141), (240, 141))
    assert row(19) == {"glass": 100}

    tools = [launch(EDITOR), launch(MATERIALS)]
    tools[0].shows("Playing")
    tools[1].shows("acid")
    assert "game/app/play.c:" in desk.run(LOGD, "tail", "--traces").stdout
    for tool in tools:
        tool.keys("ctrl+q")
        tool.ends()

    drag(3, (40, 41), (240, 41))
    assert row(69) == {"air": 100}
    assert game.ctl("status")["mode"] == "playing"


def test_keys_steer_the_player_and_switch_overlays(desk, screen):
    desk.env.update(screen.env)
    game = desk.game(desk.project({"entities": [
        {"id": "floor", "components": {
            "Transform": {"position": [0, -50]}, "Collider": {"size": [9000, 20]}}},
        {"id": "hero", "components": {
            "Transform": {}, "Collider": {}, "CharacterController": {}, "KeyboardPlayer": {}}},
    ]}, files={"input.json": {"actions": {"save": ["key:F5"]}}}), headless=False)
    window = screen.xdotool("search", "--sync", "--onlyvisible", "--pid", game.process.pid).strip()
    screen.xdotool("windowfocus", "--sync", window)

    def position():
        return game.ctl("entity.get", id="hero")["components"]["Transform"]["position"]

    screen.xdotool("keydown", "d")
    wait_for(lambda: position()[0] > 40, "it to walk")
    screen.xdotool("keyup", "d")
    wait_for(lambda: screen.xdotool("key", "space") is not None and position()[1] > -10, "a jump")
    screen.xdotool("key", "F5", "F3")
    wait_for(lambda: game.ctl("view.show")["colliders"], "the overlay")
    assert not game.ctl("view.show")["chunks"]


def test_a_menu_by_pointer_keys_and_typing_in_a_resized_window(desk, screen):
    desk.env.update(screen.env, SDL_AUDIODRIVER="dummy")
    slider = {"UiSlider": {"max": 10, "step": 1},
              "UiWidget": {"anchor": "bottom-right", "size": [120, 20], "focus": True}}
    game = desk.game(desk.project({"entities": [{"id": "s", "components": slider}]}),
                     headless=False)
    window = screen.xdotool("search", "--sync", "--onlyvisible", "--pid", game.process.pid).strip()

    def value():
        return game.ctl("entity.get", id="s")["components"]["UiSlider"]["value"]

    screen.xdotool("windowmove", window, 0, 0, "windowsize", "--sync", window, 800, 360,
                   "windowfocus", "--sync", window)
    wait_for(lambda: game.ctl("ui.list")[0]["rect"] == [560, 320, 240, 40], "the new size")
    screen.xdotool("mousemove", "--window", window, 700, 340, "click", 1)
    wait_for(lambda: value() == 6, "the click")
    # X11 takes a press within 2 ms of a release for the key's own repeat.
    screen.xdotool("key", "--delay", 20, "Left", "Left", "Left")
    wait_for(lambda: value() == 3, "each of the keys")

    entry = {"UiEntry": {}, "UiWidget": {"focus": True}}
    game.script([("entity.destroy", {"id": "s"}), ("entity.create", {"components": entry})])
    wait_for(lambda: game.ctl("ui.list")[0]["focused"], "the entry's focus")
    frame = game.ctl("status")["frame"]
    wait_for(lambda: game.ctl("status")["frame"] > frame + 10, "the window to ask for text")
    screen.xdotool("type", "Ada L")
    wait_for(lambda: game.ctl("ui.list")[0]["text"] == "Ada L", "the typed text")
