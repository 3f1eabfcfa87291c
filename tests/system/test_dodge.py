"""The sample dodge, as a player meets it. One copy serves all, so that it is compiled once."""

import json

import pytest

from playthrough import SAMPLES, Player, check_outlives_broken_prefabs, copy, replay

RECORDED_SCORE = 320
GRAVITY = 110


def danger(hero, rocks, way):
    """How close the rocks come in the next moments to a hero who runs that way."""
    x, speed = hero["Transform"]["position"][0], hero["Velocity"]["linear"][0]
    total = 0
    for step in range(1, 40):
        speed += (way * 125 - speed) * 14 / 60
        x, time = max(min(x + speed / 60, 154), -154), step / 60
        for rock in rocks:
            (at_x, at_y), (speed_x, speed_y) = (rock["Transform"]["position"],
                                                rock["Velocity"]["linear"])
            height = at_y + speed_y * time - GRAVITY * time ** 2 / 2
            total += (-75 < height < -45 and abs(at_x + speed_x * time - x) < 15) / step
    return total + max(abs(x) - 60, 0) / 100000


def play(player):
    """Dodges for half a minute, then stands still, and signs the record."""
    player.step(30)
    player.tap("key:Enter")
    for _ in range(450):
        (hero,), rocks = player.having("Player"), player.having("Enemy")
        way = min((0, -1, 1), key=lambda way: danger(hero, rocks, way))
        player.hold({0: [], -1: ["key:A"], 1: ["key:D"]}[way], 4)
    while player.scene() != "over":
        player.hold([], 10)
    player.step(2)
    player.step(20, typed="Ash")
    return player.widgets("score")[0]["text"]


def manager(player):
    only, = player.having("Manager")
    return only["Manager"]


def check_gravity(player):
    def falls():
        return [player.having(kind)[0]["Velocity"]["linear"][1] for kind in ("Enemy", "Cloud")]

    rock, _ = falls()
    player.step(30, pad={"leftStick": [-1, 0]})
    assert falls() == pytest.approx([rock - GRAVITY / 2, 0], abs=0.01)
    x, y = player.having("Player")[0]["Transform"]["position"]
    assert x < -40 and y == -63 and manager(player)["score"] == 5
    player.step(pad={"leftStick": [0, 0]})

    player.batch([("entity.destroy", {"id": each["id"]}) for each in player.having("Enemy")])
    player.ctl("entity.set", id="manager", components={
        "Manager": {"survived": 44, "untilSpawn": 0}})
    player.step()
    assert falls()[0] < 5 * rock


def die(player):
    at = player.having("Player")[0]["Transform"]["position"]
    player.ctl("entity.create", prefab="prefabs/rock.xml",
               components={"Transform": {"position": at}})
    player.step(65)
    assert player.scene() == "over"


def test_every_entity_of_dodge_comes_from_xml():
    for scene in (SAMPLES / "dodge/scenes").iterdir():
        assert all(each["prefab"].endswith(".xml")
                   for each in json.loads(scene.read_text())["entities"])
    assert {path.suffix for path in (SAMPLES / "dodge/prefabs").iterdir()} == {".xml"}


def test_dodge(desk):
    end = replay(desk, "dodge")
    assert end["score"]["UiLabel"]["text"] == str(RECORDED_SCORE)
    assert end["name"]["UiEntry"]["text"] == "Ash"

    player = Player(desk, copy(desk, "dodge"))
    player.step(2)
    assert player.scene() == "title" and player.ctl("audio.status")["music"] == "music"
    player.tap("pad:a")
    check_gravity(player)
    for control, expected in ("pad:start", "pause"), ("key:Escape", "play"):
        player.tap(control)
        assert player.scene() == expected

    die(player)
    record = player.widgets("score")[0]["text"]
    assert int(record) == 440
    for control in "pad:y", "pad:right-shoulder", "pad:a", "pad:a":
        player.tap(control)
    assert player.scene() == "play" and len(player.having("Player")) == 1
    assert (manager(player)["attempt"], manager(player)["score"]) == (2, 0)

    die(player)
    assert player.widgets("name") == []
    player.click(player.widgets("title")[0])
    assert player.scene() == "title" and player.having("Manager") == []
    player.quit()

    player = Player(desk, copy(desk, "dodge"))
    assert player.widgets("best")[0]["text"] == f"Best {record}, by B"
    player.quit()
    check_outlives_broken_prefabs(desk, "dodge", "prefabs/rock.xml")
