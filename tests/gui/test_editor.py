"""The scene editor, worked with the pointer and keyboard, and checked through `tephra ctl`."""

import json
import os
import signal

import pytest

from harness import EDITOR

RED, GREEN = (255, 0, 0), (0, 200, 0)

# With no sand and no camera, the view is centred on the origin at zoom 1.
SCENE = {"entities": [
    {"id": "box", "name": "Box", "components": {
        "Transform": {"position": [-100, 50]},
        "Sprite": {"size": [60, 40], "color": RED}}},
    {"id": "mover", "name": "<b>Mover</b> & co", "components": {
        "Transform": {"position": [100, 0]}, "Velocity": {"linear": [3, 0]}}},
    {"id": "tap", "name": "Tap", "parent": "mover", "components": {
        "Emitter": {"material": "water"}}},
]}


@pytest.fixture
def project(desk):
    return desk.project(SCENE)


@pytest.fixture
def game(desk, project):
    return desk.game(project, "--edit")


@pytest.fixture
def editor(launch, game):
    window = launch(EDITOR)
    window.shows("Box")
    return window


def field(game, entity, component, name):
    return game.ctl("entity.get", id=entity)["components"].get(component, {}).get(name)


def on_screen(editor, x, y, scale=1):
    left, top, width, height = editor.box(editor.find("Scene view"))
    return int((left + width / 2) * scale + x), int((top + height / 2) * scale - y)


def wait_for_pixel(editor, point, color):
    editor.wait(lambda: editor.screen.picture().getpixel(point) == color, f"{color} at {point}")


def test_a_field_is_edited_undone_and_saved(editor, game, project):
    editor.click("Box", "label")
    editor.type("Transform position x", "12.5")
    editor.wait(lambda: field(game, "box", "Transform", "position") == [12.5, 50], "the edit")
    editor.shows("• test")

    editor.keys("ctrl+z")
    editor.holds("Transform position x", "-100")
    editor.click("Redo")
    editor.holds("Transform position x", "12.5")

    # Saving takes in what is still being typed.
    editor.type("Entity name", "Crate", then="ctrl+s")
    scene = project / "scenes/main.json"
    editor.wait(lambda: "Crate" in scene.read_text(), "the save")
    assert json.loads(scene.read_text())["entities"][0]["components"]["Transform"] == {
        "position": [12.5, 50]}
    editor.wait(lambda: "• test" not in editor.labels(), "the unsaved mark to go")

    # With nothing unsaved, the game would simply follow the file.
    game.ctl("entity.set", id="tap", name="Spout")
    scene.write_text(json.dumps({"entities": []}))
    editor.type("Transform rotation", "0,5")
    editor.shows("Write decimals with a point")
    editor.keys("ctrl+s")
    editor.shows("Not saved")
    assert field(game, "box", "Transform", "rotation") == 0
    editor.keys("Escape")
    editor.holds("Transform rotation", "0")

    editor.keys("ctrl+s")
    editor.shows("Overwrite the File?")
    assert "Crate" not in scene.read_text()
    editor.press("Overwrite")
    editor.wait(lambda: "Crate" in scene.read_text(), "the file to be overwritten")


def test_a_box_is_picked_and_recoloured(editor, game):
    inside = on_screen(editor, -117, 37)  # clear of the gizmo and of the grid's lines
    wait_for_pixel(editor, inside, RED)
    editor.click_at(*inside)
    editor.holds("Entity name", "Box")
    wait_for_pixel(editor, on_screen(editor, -130, 50), (255, 163, 72))

    editor.type("Sprite color", "#00c800")
    wait_for_pixel(editor, inside, GREEN)
    assert field(game, "box", "Sprite", "color") == [*GREEN, 255]

    # Zooming keeps the box under the pointer, and a drag carries it along.
    beside = inside[0] - 18, inside[1]
    assert editor.screen.picture().getpixel(beside) != GREEN
    editor.screen.xdotool("mousemove", *inside, "click", "--repeat", 3, 4)
    editor.shows("195%")
    wait_for_pixel(editor, beside, GREEN)
    editor.drag(inside, (inside[0] + 200, inside[1]), button=2)
    wait_for_pixel(editor, (beside[0] + 200, beside[1]), GREEN)

    editor.click_at(*inside)
    editor.shows("Nothing Selected")


def test_a_dense_display_gets_every_pixel(launch, game):
    editor = launch(EDITOR, env={"GDK_SCALE": "2"})

    editor.shows("50%")
    editor.command("show the grid")

    def red_area():
        picture = editor.screen.picture()
        return dict((color, n) for n, color in picture.getcolors(1 << 20)).get(RED)

    editor.wait(lambda: red_area() == 60 * 40, "the box, a pixel to a unit")


def test_play_is_live_and_stop_drops_it(editor, game):
    editor.click("<b>Mover</b> & co", "label")
    editor.holds("Transform position x", "100")
    editor.click("Play")
    editor.find("Game view")
    editor.click("Scene tab")
    editor.shows("Edits made now can be kept when you stop")

    # The game moves the entity all the while, and the draft stays.
    editor.type("Transform position x", "-3", then=None)
    editor.holds("Transform position x", "-3")
    game.ctl("entity.set", id="mover", components={"Transform": {"position": [7, 77]}})
    editor.holds("Transform position y", "77")
    editor.holds("Transform position x", "-3")
    editor.go_on_typing("000")
    editor.wait(lambda: field(game, "mover", "Transform", "position")[0] < -2000, "the edit")

    editor.click("Pause")
    editor.shows("Paused at frame")
    frame = game.ctl("status")["frame"]
    editor.keys("F6")
    editor.shows(f"Paused at frame {frame + 1}")

    editor.click("Stop")
    editor.press("Drop All")
    editor.holds("Transform position x", "100")
    status = game.ctl("status")
    assert (status["mode"], status["unsaved"]) == ("edit", False)


def test_entities_and_components_come_and_go(editor, game):
    entities = editor.find("Entities", "list")
    editor.keys("ctrl+n")
    editor.holds("Entity name", "Entity")
    new, = (row["id"] for row in game.ctl("entity.list") if row["name"] == "Entity")

    editor.command("add a component")
    editor.find("Search components")
    editor.go_on_typing("co")  # CharacterController holds that too, and is first in the alphabet
    editor.click("Collider is trigger")
    editor.wait(lambda: field(game, new, "Collider", "isTrigger"), "the switch")
    editor.choose("Collider shape", "Down")
    editor.wait(lambda: field(game, new, "Collider", "shape") == "circle", "the choice")
    editor.click("Remove Collider")
    editor.wait(lambda: field(game, new, "Collider", "shape") is None, "the removal")

    editor.click("Entity", "label", entities)
    editor.keys("Delete")
    editor.wait(lambda: "Entity" not in editor.labels(entities), "the row to go")
    editor.keys("ctrl+z")
    editor.holds("Entity name", "Entity")

    editor.click("Tap", "label")
    editor.shows("water", editor.find("Emitter material"))
    offer = editor.click("Emitter material", "combo box")
    editor.shows("acid", offer)
    editor.go_on_typing("wood", then=None)
    editor.wait(lambda: "acid" not in editor.labels(offer), "the search")
    editor.screen.xdotool("key", "Return")
    editor.wait(lambda: field(game, "tap", "Emitter", "material") == "wood", "the material")

    game.ctl("entity.set", id="tap", name="Spout")
    editor.shows("Spout", entities)


def test_a_drag_is_one_undo_step_and_a_refusal_is_shown(editor, game):
    game.ctl("entity.set", id="mover", components={"RigidBody": {}})
    editor.click("<b>Mover</b> & co", "label")
    x, y, width, height = editor.box(editor.find("RigidBody bounciness slider"))
    editor.drag((x + 4, y + height / 2), (x + width + 4, y + height / 2))
    editor.holds("RigidBody bounciness", "1")
    editor.keys("ctrl+z")
    editor.holds("RigidBody bounciness", "0")

    game.ctl("undo")
    editor.wait(lambda: "RigidBody" not in editor.labels(), "the component to go")
    message = game.refused("undo").split(": ")[-1].strip()
    editor.keys("ctrl+z")
    editor.shows(message)


def test_a_stopped_game_does_not_stop_the_editor(editor, game):
    editor.click("Box", "label")
    editor.holds("Transform position x", "-100")
    os.kill(game.process.pid, signal.SIGSTOP)
    editor.type("Transform position x", "1", then="Tab")
    editor.go_on_typing("2")
    editor.shows("The game is not responding")
    os.kill(game.process.pid, signal.SIGCONT)
    editor.wait(lambda: field(game, "box", "Transform", "position") == [1, 2], "both edits")


def test_overlays_are_switched_from_the_viewport(editor, game):
    game.ctl("entity.set", id="box", components={"Collider": {"size": [20, 20]}})
    x, y = on_screen(editor, -110, 50)

    def outlined():
        picture = editor.screen.picture()
        return (70, 170, 255) in [picture.getpixel((x + dx, y)) for dx in range(-2, 3)]

    for wanted in (True, False):
        editor.click("Overlays")
        editor.find("Colliders")
        editor.keys("Return")
        editor.wait(lambda: outlined() == wanted, "the collider's outline to come or go")
    assert not game.ctl("view.show")["colliders"]
