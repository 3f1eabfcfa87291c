"""Physics as a user meets it: scene files, commands, dumps and overlays."""

import random

import pytest
from PIL import Image

from harness import TEPHRA

both_solvers = pytest.mark.parametrize("solver", ["arcade", "rigid"])

STATIC, DYNAMIC, CONTACT, CHUNK = (70, 170, 255), (60, 255, 110), (255, 40, 30), (0, 255, 220)


def entity(name, position, **components):
    return {"id": name, "components": {"Transform": {"position": position}, **components}}


def field(game, name, component, member):
    return game.ctl("entity.get", id=name)["components"][component][member]


def picture(desk, game):
    game.ctl("screenshot", path=str(desk.root / "shot.png"))
    return Image.open(desk.root / "shot.png").convert("RGB")


def near(image, x, y):
    """The colours round a point of the world, in a view of the origin at zoom 1."""
    return {image.getpixel((160 + x + dx, 90 - y + dy)) for dx in (-1, 0, 1) for dy in (-1, 0, 1)}


def tint(image, x, y):
    """The middle of a grid cell is translucent, and its border nearly solid."""
    red, green, blue = image.getpixel((160 + x, 90 - y))
    return None if red < blue + 50 else "yellow" if green > blue + 50 else "red"


FLOOR = entity("floor", [0, -60], Collider={"size": [300, 20]})


@both_solvers
def test_two_runs_give_the_same_dump(desk, solver):
    dice = random.Random(1)
    bodies = [entity(f"b{i}", [dice.uniform(-60, 60), i * 6],
                     Collider={"shape": dice.choice(["box", "circle"]), "size": [10, 10]},
                     RigidBody={"mass": dice.uniform(1, 4), "bounciness": 0.3})
              for i in range(150)]
    walker = entity("walker", [-120, -40], Collider={"size": [8, 16]},
                    CharacterController={"move": [0.5, 0]})
    project = desk.project({"physics": solver, "entities": [FLOOR, walker, *bodies]})
    dumps = []
    for frames in (200, 200, 199):
        dump = desk.root / f"dump{len(dumps)}.json"
        result = desk.run(TEPHRA, "run", project, "--headless", "--sand", "cpu",
                          "--frames", frames, "--dump", dump)
        assert "warning" not in result.stderr
        dumps.append(dump.read_bytes())
    assert dumps[0] == dumps[1] != dumps[2]


@both_solvers
def test_the_scene_chooses_the_solver(desk, solver):
    game = desk.game(desk.project({"physics": solver, "entities": [
        entity("hook", [0, 0]),
        entity("sign", [30, 0], RigidBody={"drag": 3}, Joint={"other": "hook", "anchor": [-30, 0]},
               Collider={"shape": "polygon", "points": [[-9, -9], [9, -9], [9, 9], [-9, 9]]}),
    ]}), "--paused", "--sand", "cpu")
    game.ctl("step", frames=300)
    log = game.process.log.read_text()
    if solver == "rigid":
        assert field(game, "sign", "Transform", "position") == pytest.approx([0, -30], abs=0.5)
        assert field(game, "sign", "Transform", "rotation") == pytest.approx(-90, abs=1)
        assert "warning" not in log
    else:
        assert field(game, "sign", "Transform", "position")[1] < -500
        assert "entity sign: joints are something that only the rigid solver has" in log


@both_solvers
def test_colliders_and_contacts_are_shown(desk, solver):
    project = desk.project({"physics": solver, "entities": [
        FLOOR,
        entity("box", [0, 40], Collider={"size": [20, 20]}, RigidBody={"neverSleeps": True})]})
    game = desk.game(project, "--edit", "--show", "colliders")
    image = picture(desk, game)
    assert STATIC in near(image, 100, -50) and DYNAMIC in near(image, 10, 40)

    assert game.ctl("view.show", contacts=True) == {
        "heat": False, "colliders": True, "contacts": True, "chunks": False, "grid": False,
        "pairs": False}
    game.ctl("step", frames=60)
    image = picture(desk, game)
    assert DYNAMIC in near(image, 10, -40) and CONTACT in near(image, 0, -50)

    game.ctl("view.show", colliders=False, contacts=False)
    assert len(picture(desk, game).getcolors()) == 1
    assert "not 'walls'" in desk.run(TEPHRA, "run", project, "--show", "walls", status=2).stderr


def test_the_grid_is_shown_in_two_modes(desk):
    def box(name, x):
        return entity(name, [x, 11], Collider={"size": [20, 20]}, RigidBody={"neverSleeps": True})

    # Cells are 22 across. One box is alone, two are half a pixel apart, and two touch.
    game = desk.game(desk.project({"gravity": [0, 0], "entities": [
        box("alone", -121), box("a", -43.25), box("b", -22.75), box("c", 67), box("d", 87)]}),
        "--paused")
    game.ctl("step")
    game.ctl("view.show", grid=True)
    image = picture(desk, game)
    assert [tint(image, x, 5) for x in (-121, -90, -33, 77)] == ["yellow", None, "red", "red"]
    assert not game.ctl("view.show", pairs=True)["grid"]
    image = picture(desk, game)
    assert [tint(image, x, 5) for x in (-121, -90, -33, 77)] == [None, None, "yellow", "red"]


def test_dirty_chunks_are_shown(desk):
    game = desk.game(desk.project({"sand": {"size": [320, 180]}, "entities": [
        entity("tap", [48, 170], Emitter={"material": "sand"})]}), "--paused", "--sand", "cpu",
        "--show", "chunks")
    for _ in range(2):
        game.ctl("step", frames=10)
        image = picture(desk, game)
    assert CHUNK in near(image, 32 - 160, 170 - 90)
    assert CHUNK not in near(image, 256 - 160, 170 - 90)


# The character in real sand.

def hero_in(desk, solver, position, *fills):
    game = desk.game(desk.project({"physics": solver, "sand": {"size": [256, 128]}, "entities": [
        entity("hero", position, Collider={"size": [8, 16]}, CharacterController={})]}),
        "--paused", "--sand", "cpu")
    for material, rect in (("wall", [0, 0, 256, 10]), *fills):
        game.ctl("sand.fill", material=material, rect=rect)
    return game


def act(game, frames, **wishes):
    """Returns the character, with where its feet are."""
    game.ctl("entity.set", id="hero", components={"CharacterController": wishes})
    game.ctl("step", frames=frames)
    hero = game.ctl("entity.get", id="hero")["components"]
    x, y = hero["Transform"]["position"]
    return {**hero["CharacterController"], "x": x, "feet": y - 8}


@both_solvers
def test_a_character_walks_over_a_heap(desk, solver):
    game = hero_in(desk, solver, [10, 20], ("sand", [120, 10, 16, 80]))
    act(game, 400)
    track = [act(game, 20, move=[1, 0]) for _ in range(9)]
    assert all(hero["onGround"] and not hero["isBuried"] for hero in track)
    assert max(hero["feet"] for hero in track) > 25
    assert (track[-1]["x"], track[-1]["feet"]) == pytest.approx((247, 10), abs=1)


@both_solvers
def test_a_character_swims(desk, solver):
    game = hero_in(desk, solver, [100, 90], ("water", [0, 10, 256, 60]))
    hero = act(game, 400)
    assert hero["isSwimming"] and hero["feet"] == pytest.approx(70 - 0.7 * 16, abs=1.5)
    assert act(game, 90, move=[0, -1])["feet"] == pytest.approx(10, abs=0.1)


@both_solvers
def test_a_buried_character_gets_out(desk, solver):
    game = hero_in(desk, solver, [100, 20])
    act(game, 30)
    game.ctl("sand.fill", material="sand", rect=[0, 10, 256, 80])
    assert act(game, 60)["isBuried"]
    hero = act(game, 180)
    assert hero["onGround"] and hero["feet"] == pytest.approx(90, abs=0.1)
