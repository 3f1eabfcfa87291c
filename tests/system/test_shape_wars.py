"""The sample shape-wars, as a player meets it. One copy serves all, so that it is compiled once."""

import math

import pytest

from harness import wait_for
from playthrough import Player, check_outlives_broken_prefabs, copy, replay

RECORDED_SCORE = 4060


def place(entity):
    return entity["Transform"]["position"]


def pointer_at(x, y):
    return [round(640 + x), round(360 - y)]


def play(player):
    """Shoots at the nearest enemy for a while, keeping away from all, and then awaits its end."""
    player.step(30)
    player.tap("key:Enter")
    for turn in range(300):
        if turn == 100:
            player.hold([])
            player.tap("key:Escape", frames=20)
            player.tap("key:Escape")
        (x, y), = map(place, player.having("Player"))
        enemies = sorted(player.having("Enemy"), key=lambda each: math.dist(place(each), (x, y)))
        push_x, push_y, aim = -x / 300, -y / 200, {}
        for enemy in reversed(enemies):
            (at_x, at_y), (speed_x, speed_y) = place(enemy), enemy["RigidBody"]["velocity"]
            away = math.dist((x, y), (at_x, at_y))
            push_x += (x - at_x - speed_x / 5) * 30000 / away ** 3
            push_y += (y - at_y - speed_y / 5) * 30000 / away ** 3
            aim = {"pointer": pointer_at(at_x + speed_x * away / 900, at_y + speed_y * away / 900)}
        pushes = {"key:D": push_x, "key:A": -push_x, "key:W": push_y, "key:S": -push_y}
        player.hold([key for key in pushes if pushes[key] > 0.5] + ["mouse:left"] * bool(aim), 5,
                    **aim)
    while player.scene() != "over":
        player.hold([], 10)
    return player.widgets("score")[0]["text"]


def clear_but_one(player, position, velocity=(0, 0)):
    """Returns the enemy that stays, after putting it there. No more come."""
    first, *others = player.having("Enemy")
    player.batch([("entity.destroy", {"id": each["id"]}) for each in others])
    player.ctl("entity.set", id="round", components={"Spawner": {"untilNext": 1000}})
    player.ctl("entity.set", id=first["id"], components={
        "Transform": {"position": position}, "RigidBody": {"velocity": velocity}})
    return first


def check_enemies(player):
    player.step(80)
    assert len(player.having("Enemy")) == 4
    enemy = clear_but_one(player, [560, 200], [300, 0])
    player.step(30)
    bounced, = player.having("Enemy")
    assert bounced["RigidBody"]["velocity"] == pytest.approx([-300, 0], abs=0.1)
    assert bounced["Transform"]["rotation"] != enemy["Transform"]["rotation"]

    clear_but_one(player, [300, 0])
    player.step(20, pointer=pointer_at(300, 0), tap=["mouse:left"])
    assert {"shot", "burst"} & {each["sound"] for each in player.ctl("audio.status")["voices"]}
    fragments = player.having("Fragment")
    assert len(fragments) == len(player.having("Enemy")) == enemy["Shape"]["sides"]
    assert {each["Shape"]["sides"] for each in fragments} == {enemy["Shape"]["sides"]}
    assert player.widgets("score")[0]["text"] == str(enemy["Enemy"]["score"])
    player.step(35, tap=["key:Left"])
    for fading in player.having("Bullet")[0], player.having("Fragment")[0]:
        assert 0 < fading["Shape"]["outline"][3] < 255
    player.step(30)
    assert player.having("Bullet") + player.having("Enemy") == []


def check_the_gamepad(player):
    player.step(30, pad={"leftStick": [0, 1], "rightStick": [-1, 0]})
    assert place(player.having("Player")[0]) == pytest.approx([0, 170])
    assert player.having("Bullet")[0]["Velocity"]["linear"] == pytest.approx([-900, 0], abs=0.1)
    player.step(pad={"leftStick": [0, 0], "rightStick": [0, 0]})
    for expected in "pause", "play", "pause":
        player.tap("pad:start")
        assert player.scene() == expected
    player.tap("pad:down")
    player.tap("pad:a")
    assert player.scene() == "play" and place(player.having("Player")[0]) == [0, 0]


def check_a_touch(player):
    player.step(40)
    enemy = player.having("Enemy")[0]
    reach = enemy["Collider"]["size"][0] / 2 + 11
    assert reach + 3 < enemy["Shape"]["radius"] + player.having("Player")[0]["Shape"]["radius"]
    clear_but_one(player, [reach + 2, 0])
    player.step(5)
    assert player.having("Player")
    clear_but_one(player, [reach - 2, 0])
    player.step(80)
    assert player.scene() == "over"
    player.tap("key:Enter")


def check_the_panel(player):
    player.tap("key:E", frames=3)
    player.ctl("entity.set", id="round", components={"Spawner": {"untilNext": 1000}})
    shapes = {each["id"]: each for each in player.having("Shape")}
    rows = zip(*map(player.widgets, ("id", "position", "delete")))
    for id, position, button in rows:
        shape = shapes.pop(id["text"])
        assert position["text"] == "{}, {}".format(*map(round, place(shape)))
        colour = player.ctl("entity.get", id=button["id"])["components"]["UiButton"]["color"]
        assert colour == shape["Shape"]["outline"]
    assert not shapes

    player.click(player.widgets("delete")[-1])
    assert len(player.having("Enemy")) == 2 and not player.having("Bullet")
    player.tap("pad:back")
    player.tap("pad:right-shoulder")
    assert [each["text"] for each in player.widgets("id")] == ["player"]
    player.tap("pad:down")
    player.tap("pad:a")
    assert player.having("Player") + player.widgets("id") == []
    player.step(80)
    assert player.scene() == "over"


def check_the_rules(player, rules):
    rules.write_text(rules.read_text().replace('"speed": 340', '"speed": 60'))

    def speed_of_a_new_player():
        player.click(player.widgets("again")[0])
        player.hold(["key:D"], 6)
        x, _ = place(player.having("Player")[0])
        player.hold([])
        player.tap("key:P")
        return x * 10

    wait_for(lambda: speed_of_a_new_player() == pytest.approx(60), "the new rules")


def test_shape_wars(desk):
    assert replay(desk, "shape-wars")["score"]["UiLabel"]["text"] == str(RECORDED_SCORE)

    folder = copy(desk, "shape-wars")
    player = Player(desk, folder)
    player.step(2)
    assert player.scene() == "title" and player.ctl("audio.status")["music"] == "music"
    player.tap("pad:a")
    check_enemies(player)
    check_the_gamepad(player)
    check_a_touch(player)
    check_the_panel(player)
    check_the_rules(player, folder / "data/rules.json")
    player.quit()
    check_outlives_broken_prefabs(desk, "shape-wars", "prefabs/enemy.json")
