"""Bodies on a solid tile map, under each solver."""

import pytest

#  . . . . . .
#  1 1 2 2 1 1    2 is passable
#  1 1 1 1 1 1
TILES = [0] * 6 + [1, 1, 2, 2, 1, 1] + [1] * 6


def crate(name, x):
    return {"id": name, "components": {"Transform": {"position": [x, 80]}, "RigidBody": {},
                                       "Collider": {"size": [8, 8]}}}


@pytest.mark.parametrize("solver", ["arcade", "rigid"])
def test_solid_tiles_hold_bodies_until_they_go(desk, solver):
    tilemap = {"columns": 6, "tiles": TILES, "solid": True, "passable": [2]}
    ground = {"id": "map", "components": {"Transform": {"position": [100, 0]}, "Tilemap": tilemap}}
    scene = {"physics": solver, "entities": [ground, crate("high", 110), crate("low", 148)]}
    game = desk.game(desk.project(scene), "--paused", "--sand", "cpu")

    def heights():
        game.ctl("step", frames=120)
        return [game.ctl("entity.get", id=name)["components"]["Transform"]["position"][1]
                for name in ("high", "low")]

    assert heights() == pytest.approx([36, 20], abs=0.6)
    game.ctl("entity.set", id="map", components={"Tilemap": {"tiles": [1] * 6}})
    assert heights() == pytest.approx([20, 20], abs=0.6)
    game.ctl("entity.set", id="map", components={"Tilemap": {"solid": False}})
    assert max(heights()) < -100


@pytest.mark.parametrize("solver, rotation, warns", [
    ("arcade", 30, True), ("arcade", 180, False), ("rigid", 30, False)])
def test_arcade_warns_of_a_turned_map(desk, solver, rotation, warns):
    ground = {"id": "map", "components": {
        "Transform": {"rotation": rotation},
        "Tilemap": {"columns": 6, "tiles": TILES, "solid": True}}}
    game = desk.game(desk.project({"physics": solver, "entities": [ground]}),
                     "--paused", "--sand", "cpu")
    game.ctl("step")
    assert ("entity map: turning bodies" in game.process.log.read_text()) == warns
