"""3D bodies in a running game: scripts, scene files, play, the stack, slots and replays."""

import json

from PIL import Image

from harness import TEPHRA, wait_for
from scripted import entity, play, project, said

FLOOR = entity("floor", Transform3D={}, Collider3D={"shape": "plane"})


def body(id, position, shape="box", **more):
    return entity(id, Transform3D={"position": position}, Collider3D={"shape": shape},
                  RigidBody3D={}, **more)


def place(game, id):
    return game.ctl("entity.get", id=id)["components"]["Transform3D"]["position"]


SCRIPT = r"""
TP_TAG(Ball);

static void touch(TpGame *game, TpEntity self, Ball *own, const TpContact *contact)
{
    if (contact->phase != TP_TOUCH_STAY)
        SAY("%s %s %d normal %.0f at %.0f, %.0f", contact->phase ? "leaves" : "meets",
            tp_name(game, contact->other), contact->is_3d, contact->normal3d.y, contact->point3d.x,
            contact->point3d.z);
}

static void act(TpGame *game, TpEntity self, Ball *own, float dt)
{
    long step = lround(tp_time(game) * 60);
    TpRayHit3D hit;
    if (step == 1 && tp_cast_ray3d(game, (TpVec3){2, 9, 3}, (TpVec3){2, 0, 3}, NULL, &hit))
        SAY("sees %s at %.1f", tp_name(game, hit.entity), hit.point.y);
    if (step == 150) {
        SAY("asleep %d", tp_is_asleep3d(game, self));
        tp_set_gravity3d(game, (TpVec3){0});
        tp_apply_impulse3d(game, self, (TpVec3){0, 0.6f, 0}, tp_center_of_mass3d(game, self));
        tp_push_scene(game, "scenes/menu.json", TP_SHOW_BENEATH);
    }
    if (step == 160)
        tp_save(game, "slot");
    if (step == 170) {
        SAY("at %.2f", tp_get(game, self, Transform3D)->position.y);
        if (tp_gravity3d(game).y == 0 && tp_slot_state(game, "slot") == TP_SLOT_GOOD)
            tp_load(game, "slot");
    }
}

TP_SCRIPT(Ball, .fixed_update = act, .contact = touch, .trigger = touch);

static void leave(TpGame *game, float dt)
{
    if (tp_time(game) > 0.07)
        tp_pop_scene(game, NULL);
}

TP_SYSTEM(Menu, .scenes = "scenes/menu.json", .fixed_update = leave);
"""


def test_scripts_the_stack_slots_and_replays(desk):
    zone = entity("zone", Transform3D={"position": [2, 3, 3]}, Collider3D={"isTrigger": True})
    heap = [body(f"b{i}", [9 + i % 3 * 0.3, 1 + i * 1.1, i % 4 * 0.2]) for i in range(12)]
    folder = project(desk, SCRIPT, FLOOR, zone, body("ball", [2, 5.5, 3], "sphere", Ball={}), *heap,
                     gravity3d=[0, -10, 0], files={"scenes/menu.json": {"entities": [FLOOR]}})
    first, second, recording = (desk.root / name for name in ("1.json", "2.json", "game.rec"))
    lines = said(desk, folder, 190, "--record", recording, "--dump", first)
    # Step n ends 10 n (n + 1) / 7200 m lower, and a touch is found in the step after.
    assert [line for line in lines if "leaves floor" not in line] == [
        "1 sees ball at 6.0",
        "34 meets zone 1 normal -1 at 2, 3",
        "51 leaves zone 1 normal 1 at 2, 3",
        "61 meets floor 1 normal -1 at 2, 3",
        "150 asleep 1",
        "170 at 0.70",
        "170 at 0.70",
    ]
    play(desk, folder, 190, "--replay", recording, "--dump", second)
    assert first.read_bytes() == second.read_bytes()


def test_play_stop_and_the_scenes_gravity(desk):
    folder = desk.project({"entities": [FLOOR, body("box", [0, 10, 0])]})
    game = desk.game(folder, "--edit", "--sand", "cpu")
    scene = folder / "scenes/main.json"
    game.ctl("scene.save")
    assert "gravity3d" not in scene.read_text()

    game.ctl("scene.set", gravity3d=[0, 0, 7.2])
    for _ in range(2):
        game.ctl("step", frames=24)
        assert [round(part, 5) for part in place(game, "box")] == [0, 10, 0.6]
        game.ctl("scene.set", gravity3d=[0, -50, 0])
        game.ctl("step", frames=120)
        assert abs(place(game, "box")[1] - 0.5) < 0.005
        game.ctl("stop")
        assert place(game, "box") == [0, 10, 0]
    game.ctl("scene.save")
    assert json.loads(scene.read_text())["gravity3d"] == [0, 0, 7.2]
    game.ctl("undo")
    assert game.ctl("scene.get")["gravity3d"] == [0, -9.81, 0]
    desk.run(TEPHRA, "check", folder)


def test_a_mesh_collider_follows_its_model(desk):
    def slab(y):
        return f"v -5 {y} 5\nv 5 {y} 5\nv 5 {y} -5\nv -5 {y} -5\nf 1 2 3 4\n"

    def rests_at(height):
        game.ctl("step", frames=90)
        return abs(place(game, "ball")[1] - height) < 0.01

    ground = entity("ground", Transform3D={}, Mesh={"model": "assets/slab.obj"},
                    Collider3D={"shape": "mesh"})
    folder = desk.project({"entities": [ground, body("ball", [1, 3, 2], "sphere")]},
                          files={"assets/slab.obj": slab(1)})
    game = desk.game(folder, "--paused", "--sand", "cpu")
    assert rests_at(1.5)
    (folder / "assets/slab.new").write_text(slab(-2))
    (folder / "assets/slab.new").replace(folder / "assets/slab.obj")
    wait_for(lambda: rests_at(-1.5), "the ball to follow")


def test_moving_in_the_tree_keeps_the_place_in_the_world(desk):
    half = 0.5 ** 0.5
    game = desk.game(desk.project({"entities": [
        entity("arm", Transform3D={"position": [1, 0, 0], "rotation": [0, half, 0, half],
                                   "scale": [2, 1, 4]}),
        entity("hand", Transform3D={"position": [5, 3, -2]})]}), "--edit", "--sand", "cpu")
    game.ctl("entity.move", ids=["hand"], parent="arm")
    assert [round(part, 5) for part in place(game, "hand")] == [1, 3, 1]
    copy, = game.ctl("entity.paste", **game.ctl("entity.copy", ids=["hand"]))["ids"]
    assert [round(part, 5) for part in place(game, copy)] == [5, 3, -2]

    # A prefab lies at the origin, and where its instance stands is no override.
    game.ctl("prefab.create", id=copy, path="prefabs/hand.json")
    assert not game.ctl("prefab.overrides", id=copy)["fields"]
    assert place(game, game.ctl("entity.create", prefab="prefabs/hand.json")["id"]) == [0, 0, 0]
    assert round(place(game, copy)[0], 5) == 5


def test_outlines_and_overlays(desk):
    eye = entity("eye", Transform3D={"position": [0, 0, 10]}, Camera3D={"height": 9})
    egg = entity("egg", Transform3D={"scale": [2, 4, 2], "rotation": [0, 0.6, 0, 0.8]},
                 Mesh={"shape": "capsule"})
    game = desk.game(desk.project({"entities": [eye, egg, body("box", [5, 0, 0])]}), "--edit",
                     "--sand", "cpu")
    survey = game.ctl("scene.survey3d", ids=["egg", "gone"], markers=True, colliders=True)
    assert survey["is3d"] and survey["camera"]["position"] == [0, 0, 10]
    assert sorted(survey["markers"]) == ["box", "eye"]
    assert [(wire["id"], wire["role"], [round(side, 2) for side in wire["size"]])
            for wire in survey["wires"]] == [("box", "dynamic", [1, 1, 1]),
                                             ("egg", "bounds", [1, 2, 1])]

    # The picture has 20 pixels to the metre.
    game.ctl("view.show", colliders=True)
    game.ctl("screenshot", path=str(desk.root / "shot.png"))
    picture = Image.open(desk.root / "shot.png").convert("RGB")
    assert (60, 255, 110) in picture.crop((268, 88, 273, 92)).getdata()
    assert (60, 255, 110) not in picture.crop((255, 85, 265, 95)).getdata()
