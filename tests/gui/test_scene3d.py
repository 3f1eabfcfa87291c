"""The viewport's 3D mode, worked with the pointer and keyboard."""

import json
import math

import pytest

from harness import EDITOR, SOURCE

HALF = math.sqrt(0.5)
EYE, RIGHT, UP, AHEAD = (0, 6, 8), (1, 0, 0), (0, 0.8, -0.6), (0, -0.6, -0.8)
HOT, ORANGE = (249, 240, 107), (255, 163, 72)

# The view starts at the camera, which looks at the origin. The crate is at (-2, 0, 0).
SCENE = {"entities": [
    {"id": "eye", "name": "Eye", "components": {"Camera3D": {}, "Transform3D": {
        "position": EYE, "rotation": [-math.sqrt(0.1), 0, 0, math.sqrt(0.9)]}}},
    {"id": "arm", "name": "Arm", "components": {"Transform3D": {
        "rotation": [0, HALF, 0, HALF], "scale": [2, 2, 2]}}},
    {"id": "crate", "name": "Crate", "parent": "arm", "components": {
        "Transform3D": {"position": [0, 0, -1], "scale": [0.5, 0.5, 0.5]},
        "Mesh": {"color": "#ff0000", "glow": 1}, "Collider3D": {}}},
    {"id": "lamp", "name": "Lamp", "components": {
        "Transform3D": {"position": [3, 1, 0]}, "PointLight": {}}},
]}
POST = {"name": "Post", "Transform3D": {"scale": [1, 3, 1]}, "Mesh": {"shape": "cylinder"}}


class Session:
    def __init__(self, desk, launch):
        self.folder = desk.project(SCENE, files={"prefabs/post.json": POST})
        self.game = desk.game(self.folder, "--edit", "--sand", "cpu")
        self.game.ctl("asset.import", path=str(SOURCE / "tests/unit/graphics/models/arm.gltf"))
        self.game.ctl("asset.move", **{"from": "prefabs/arm.json", "to": "prefabs/limb.json"})
        self.editor = launch(EDITOR)
        self.editor.shows("10 m")
        self.box = self.editor.box(self.editor.find("3D scene view"))

    def at(self, *point):
        """Where the view, as it starts, shows a point of the world."""
        left, top, width, height = self.box
        x, y, depth = (sum((p - e) * a for p, e, a in zip(point, EYE, axis))
                       for axis in (RIGHT, UP, AHEAD))
        scale = height / 2 / math.tan(math.radians(25)) / depth
        return left + width / 2 + x * scale, top + height / 2 - y * scale

    def sees(self, test, place, reach=4):
        area = [round(side) + way * reach for way in (-1, 1) for side in place]
        self.editor.wait(lambda: any(map(test, self.editor.screen.picture().crop(area).getdata())),
                         f"a colour at {place}")

    def sees_crate(self, place, there=True):
        self.sees(lambda pixel: (pixel[0] > 200 and max(pixel[1:3]) < 80) == there, place, 1)

    def drag_grip(self, start, end):
        """Waits until the grip lights up under the pointer."""
        self.editor.wait(lambda: self.lights_up(self.at(*start)), "the grip")
        self.editor.drag(self.at(*start), self.at(*end))

    def lights_up(self, place):
        x, y = map(round, place)
        self.editor.screen.xdotool("mousemove", x + 1, y, "mousemove", x, y)
        return HOT in self.editor.screen.picture().crop((x - 9, y - 9, x + 9, y + 9)).getdata()

    def has(self, id, field, expected):
        def read():
            parts = self.game.ctl("entity.get", id=id)["components"]["Transform3D"][field]
            return [round(part, 3) for part in parts]

        try:
            self.editor.wait(lambda: read() == expected, expected)
        except AssertionError as error:
            raise AssertionError(f"{read()} is not {expected}") from error

    def named(self, name):
        return self.editor.wait(lambda: [row["id"] for row in self.game.ctl("entity.list")
                                         if row["name"] == name], name)[0]


def test_a_3d_scene(desk, launch):
    session = Session(desk, launch)
    editor, game, at = session.editor, session.game, session.at
    arm = 90 * 20 * math.tan(math.radians(25)) / session.box[3]  # metres, at the crate

    session.sees_crate(at(-2, 0, 0))
    editor.click_at(*at(3, 1, 0))
    editor.holds("Entity name", "Lamp")
    editor.click_at(*at(-2, 0, 0))
    editor.holds("Entity name", "Crate")
    session.sees(ORANGE.__eq__, at(-2.5, 0.5, 0.5), 8)

    # The world's X is the parent's Z, at twice the scale. A drag is one step.
    session.drag_grip((-2 + 0.8 * arm, 0, 0), (-0.95 + 0.8 * arm, 0.3, 0))
    session.has("crate", "position", [0, 0, -0.5])
    editor.keys("ctrl+z")
    session.has("crate", "position", [0, 0, -1])
    assert not game.ctl("status")["unsaved"]

    # Escape takes a drag back while it is under way.
    grip = at(-2 + 0.9 * arm, 0, 0)
    editor.wait(lambda: session.lights_up(grip), "the grip")
    editor.screen.xdotool("mousedown", 1, "mousemove", *map(round, at(0.9 * arm, 0, 0)))
    session.has("crate", "position", [0, 0, 0])
    editor.screen.xdotool("key", "Escape", "mouseup", 1)
    session.has("crate", "position", [0, 0, -1])

    editor.keys("r")
    session.drag_grip((-2, 0, -0.9 * arm), (-2, 0, -1.8 * arm))
    session.has("crate", "scale", [1, 0.5, 0.5])
    editor.keys("e")
    session.drag_grip((-2 - 0.5 * arm, 0, 0.87 * arm), (-2 + 0.87 * arm, 0, 0.5 * arm))
    session.has("crate", "rotation", [0, 0.707, 0, 0.707])
    editor.holds("Transform3D rotation y", "90")

    # What is dropped and added is 3D, and is saved like all else.
    editor.keys("w")
    editor.type("Search files", "post", then=None)
    editor.drag(editor.middle("post.json", "label"), at(1, 0, 2))
    post = session.named("Post")
    session.has(post, "position", [1, 0, 2])
    assert set(game.ctl("entity.get", id=post)["components"]) == {"Transform3D", "Mesh"}
    editor.type("Search files", "limb", then=None)
    editor.drag(editor.middle("limb.json", "label"), at(2, 0, -2))
    model = session.named("arm")
    session.has(model, "position", [2, 0, -2])
    assert set(game.ctl("entity.get", id=model)["components"]) == {"Transform3D", "Animator"}
    box = game.ctl("entity.bounds3d", id=f"{model}/skin")
    assert box["min"] + box["max"] == pytest.approx([1.5, 0, -2, 2.5, 4, -2], abs=1e-3)
    editor.keys("ctrl+z")
    editor.command("add falling ball")
    session.has(session.named("Falling Ball"), "position", [0, 3, 0])
    editor.keys("ctrl+z")
    editor.keys("ctrl+n")
    session.has(session.named("Entity"), "position", [0, 0, 0])
    editor.keys("ctrl+s")
    editor.wait(lambda: not game.ctl("status")["unsaved"], "the save")
    assert len(json.loads((session.folder / "scenes/main.json").read_text())["entities"]) == 6

    # Panning takes the scene along. Flying chooses no tool, and Home comes back.
    x, y = at(-2, 0, 0)
    editor.drag((x, y), (x - 90, y - 60), button=2)
    session.sees_crate((x - 90, y - 60))
    session.sees_crate((x + 20, y + 20), False)
    try:
        editor.screen.xdotool("mousedown", 3, "keydown", "e")
        session.sees_crate((x - 90, y - 60), False)
    finally:
        editor.screen.xdotool("keyup", "e", "mouseup", 3)
    assert editor.bus.has_state(editor.find("Move Tool"), "PRESSED")
    editor.keys("Home")
    session.sees_crate((x, y))
    editor.click_at(x, y)
    editor.holds("Entity name", "Crate")
    editor.keys("f")
    middle = at(0, 0, 0)
    session.sees_crate((middle[0] - 60, middle[1] - 20))

    # A prefab has a view of its own, and the scene's comes back.
    game.ctl("prefab.open", path="prefabs/post.json")
    editor.holds("Entity name", "Post")
    game.ctl("prefab.close")
    session.sees_crate((middle[0] - 60, middle[1] - 20))

    editor.click("Select Tool")
    editor.keys("Home")
    editor.shows("10 m")
    session.sees_crate((x, y))
    editor.drag(at(-3, 0, 0.7), at(3.6, 2, 0))
    editor.shows("4 entities")

    editor.keys("3")
    editor.find("Sand Brush")
    editor.shows("100%")
