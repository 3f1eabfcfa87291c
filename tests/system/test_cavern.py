"""The sample `cavern`. `play` is the player that makes its recording: see playthrough.py."""

import math
import re

from harness import TEPHRA
from playthrough import RECORDING, Player, copy

LEFT, RIGHT, UP, DOWN = "key:A", "key:D", "key:W", "key:S"
JUMP, PICK, BOMB, PLOUGH = "key:Space", "key:J", "key:K", "key:Left Shift"

# Parts of the cave, as rects of cells.
LOAM = [630, 90, 90, 80]
SHALE_WALL = [1376, 100, 30, 45]
SHELF = [1430, 176, 90, 50]
SPILLWAY = [1612, 62, 40, 40]
LAKE = [1650, 30, 160, 36]
LAKE_SURFACE = [1662, 61, 132, 1]


def hero(player):
    return player.ctl("entity.get", id="hero")["components"]


def place(components):
    return components["Transform"]["position"]


def cells(player, rect, *materials):
    counts = player.ctl("sand.count", rect=rect)
    return sum(counts.get(each, 0) for each in materials)


class Miner:
    """Looks at the game every few frames, and chooses its keys by what it sees."""

    def __init__(self, player):
        self.player = player

    def act(self, keys, frames=4):
        """Holds the keys, and swings at any enemy that is near."""
        x, y = place(hero(self.player))
        way = -1 if LEFT in keys else 1
        for enemy in self.player.having("Enemy"):
            across, up = place(enemy)[0] - x, place(enemy)[1] - y
            if -6 < across * way < 22 and -14 < up < 22:
                keys = {PICK, UP} if up > 12 else {PICK}
        self.player.hold(keys, frames)

    def go(self, goal, *keys, blocked=(JUMP,)):
        """Makes for an x with these keys down, and with others too whenever it is held up."""
        x = place(hero(self.player))[0]
        way, key = (1, RIGHT) if goal > x else (-1, LEFT)
        attempts = 0
        while attempts < 25:
            self.act({key, *keys})
            before, x = x, place(hero(self.player))[0]
            if (x - goal) * way >= 0:
                return
            if (x - before) * way < 0.5:
                attempts += 1
                self.act({key, *keys, *blocked}, 20)
        raise AssertionError(f"stuck at {x}, on the way to {goal}")

    def wait(self, is_over, what):
        for _ in range(200):
            if is_over():
                return
            self.act(set(), 10)
        raise AssertionError(f"waited in vain for {what}")

    def bomb_until(self, is_done, what):
        for _ in range(5):
            self.player.hold({BOMB}, 10)
            self.wait(lambda: not self.player.having("Bomb"), "the bomb")
            self.act(set(), 30)
            if is_done():
                return
        raise AssertionError(f"{what} stands")


def play(player):
    miner = Miner(player)
    player.step(30)
    player.tap("key:Enter")
    miner.go(400)
    miner.go(545, PLOUGH)
    miner.go(632)
    miner.go(715, PICK)
    miner.go(760)
    miner.go(930, DOWN)
    miner.go(975)
    miner.go(1090, UP)
    miner.go(1215)
    miner.go(1248, blocked=(PICK,))
    miner.go(1300, blocked=(PICK, JUMP))
    miner.go(1318)
    miner.bomb_until(lambda: not cells(player, [1380, 109, 20, 16], "shale"), "the wall")
    miner.go(1490)
    miner.go(1536, UP, JUMP)
    miner.bomb_until(lambda: cells(player, SPILLWAY, "water"), "the dam")
    miner.wait(lambda: not cells(player, LAKE_SURFACE, "lava"), "the bridge")
    miner.go(1972)
    miner.wait(lambda: player.scene() == "won", "the end")
    player.step(30)
    return player.widgets("result")[0]["text"]


def crates(player):
    """The place and the pixels of each crate, or piece of one."""
    found = player.having("PixelBody")
    counts = player.batch([("body.count", {"id": each["id"]}) for each in found])
    return [(*place(each), count["pixels"]) for each, count in zip(found, counts)]


def test_the_playthrough_wins_and_uses_every_mechanic(desk):
    folder = copy(desk, "cavern")
    player = Player(desk, folder, "--replay", folder / RECORDING)

    def look():
        return {"loam": cells(player, LOAM, "loam"), "shale": cells(player, SHALE_WALL, "shale"),
                "wood": cells(player, SHELF, "wood"), "lava": cells(player, LAKE_SURFACE, "lava"),
                "enemies": len(player.ctl("entity.list", **{"with": ["Enemy"]}))}

    while player.scene() == "title":
        player.ctl("step")
    before = look()
    path, pieces, flames, after = [], [], 0, None
    while player.scene() == "cave":
        path.append(hero(player))
        x = place(path[-1])[0]
        if 1236 < x < 1300:
            pieces.append(sorted(size for at, _, size in crates(player) if 1220 < at < 1320))
        flames += x > 1400 and cells(player, SHELF, "ember", "fire")
        if path[-1]["Animator"]["state"] == "cheer" and not after:
            after, afloat = look(), [y for at, y, _ in crates(player) if 760 < at < 900]
            bridge = cells(player, LAKE, "basalt"), cells(player, LAKE, "lava")
        player.ctl("step", frames=8)

    assert player.scene() == "won"
    assert re.match(r"[1-9]\d* of 20 gems in", player.widgets("result")[0]["text"])
    assert {"idle", "run", "jump", "fall", "swim", "plough", "dig", "throw", "cheer"} <= {
        each["Animator"]["state"] for each in path}
    assert len({tuple(each["Sprite"]["textureRect"]) for each in path}) > 20

    def states(left, right):
        return [each["CharacterController"] for each in path if left < place(each)[0] < right]

    assert {each["isPloughing"] for each in states(460, 490)} == {True}
    assert {each["isSwimming"] for each in states(915, 960)} == {True}
    assert min(each["Hero"]["breath"] for each in path) < 0.9
    assert before["loam"] - after["loam"] > 700
    assert before["shale"] - after["shale"] > 300
    assert after["enemies"] < before["enemies"]
    # The lake stands at 94, over a bed that is 60 lower.
    assert len(afloat) == 3 and all(86 < y < 96 for y in afloat)
    assert any(sum(80 < size < 160 for size in sizes) >= 2 for sizes in pieces), pieces
    assert flames > 0 and after["wood"] < before["wood"] / 2
    assert before["lava"] > 120 and after["lava"] == 0 and bridge[0] > 200 and bridge[1] > 1500
    assert any(each["onGround"] for each in states(1700, 1760))
    assert player.ctl("slot.list") == [{"slot": "journey", "state": "good"}]
    player.quit()


def test_menus_saves_and_game_over_with_a_gamepad(desk):
    player = Player(desk, copy(desk, "cavern"))

    def choose(name):
        for _ in range(4):
            if player.widgets(name)[0]["focused"]:
                return player.tap("pad:a", 3)
            player.tap("pad:down")
        raise AssertionError(f"{name} cannot be chosen")

    def put_hero(x, y):
        player.ctl("entity.set", id="hero", components={"Transform": {"position": [x, y]}})

    player.step(2)
    assert (player.scene(), player.widgets("load")) == ("title", [])
    assert "music" in player.ctl("audio.status")["music"]
    choose("start")
    player.step(60, pad={"leftStick": [1, 0]})
    player.step(10, pad={"leftStick": [0, 0]})
    player.tap("pad:a")
    assert any("jump" in each["sound"] for each in player.ctl("audio.status")["voices"])
    assert place(hero(player))[0] > 140

    put_hero(634, 106)
    whole = cells(player, LOAM, "loam")
    player.tap("pad:x", 30)
    player.tap("pad:start")
    assert player.scene() == "pause"
    choose("save")
    saved = place(hero(player))
    dug = cells(player, LOAM, "loam")
    assert dug < whole and player.widgets("Notice")[0]["text"] == "Saved"

    # An enemy's touch costs a heart, and lava all of them.
    put_hero(*place(player.ctl("entity.get", id="beetle-03")["components"]))
    player.step(4)
    assert hero(player)["Health"]["hearts"] == 4
    player.ctl("sand.fill", material="air", rect=LOAM)
    put_hero(1740, 54)
    player.step(90)
    assert player.scene() == "game-over"
    choose("load")
    assert player.scene() == "cave" and hero(player)["Health"]["hearts"] == 5
    assert math.dist(place(hero(player)), saved) < 1 and cells(player, LOAM, "loam") == dug

    player.tap("pad:start")
    player.tap("pad:start")
    assert player.scene() == "cave"
    player.tap("key:Escape")
    player.tap("key:Escape")
    assert player.scene() == "cave"

    # The keys that the pause menu names work in it, and one notice replaces another.
    for key, notice in ("key:F5", "Saved"), ("key:F9", "Loaded"):
        player.tap("key:Escape")
        player.tap(key, 4)
        assert player.scene() == "cave"
        assert [each["text"] for each in player.widgets("Notice")] == [notice]
    player.tap("pad:start")
    choose("title")
    player.step(2)
    choose("load")
    assert player.scene() == "cave" and cells(player, LOAM, "loam") == dug
    player.quit()


def test_the_platformer_template_can_be_played_to_its_flag(desk):
    desk.run(TEPHRA, "new", "mine", "--template", "platformer")
    player = Player(desk, desk.root / "mine")
    x = 0
    for _ in range(200):
        before, x = x, place(player.having("Player")[0])[0]
        if x > 760:
            break
        jumps = x - before < 2 or 544 < x < 558
        player.hold({RIGHT, *([PICK] if 380 < x < 500 else [JUMP] * jumps)}, 6)
    assert player.widgets("Message")[0]["text"].startswith("You made it")
    assert player.having("Score")[0]["Score"]["coins"] >= 3
    player.quit()
