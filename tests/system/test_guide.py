"""The manual's examples make a game, which has to do what the text says."""

import json
import re

import pytest

from harness import SOURCE, TEPHRA
from playthrough import Player
from scripted import entity


def examples(page):
    """The files that a page's blocks of code are, by the path in their first line."""
    text = (SOURCE / "docs" / page).read_text()
    found = re.findall(r"```(?:c|json)\n(?:/\*|//) (\S+).*\n((?s:.*?))```", text)
    assert len([path for path, _ in found if path.endswith(".c")]) == text.count("```c\n")
    return dict(found)


def test_the_examples_play(desk):
    folder = desk.project({"entities": [
        entity("wizard", Transform={"position": [-100, 0]}, Levitate={"speed": 20}),
        entity("leaf", Transform={}, Leaf={}),
        entity("door", Transform={}, Door={}),
        entity("hero", Transform={"position": [0, 40]}, Collider={}, RigidBody={}),
        entity("coin", Transform={}, Collider={"isTrigger": True}, Coin={"worth": 5}),
    ]}, files={**examples("scripting.md"), **examples("saves.md"), "scenes/paused.json": {}})
    assert desk.run(TEPHRA, "check", folder).stderr == ""
    game = desk.game(folder, "--paused", "--sand", "cpu")

    def having(name):
        return [game.ctl("entity.get", id=each["id"])["components"]
                for each in game.ctl("entity.list", **{"with": [name]})]

    game.ctl("step", frames=25)
    spark, = having("Lifespan")
    assert 1 < spark["Transform"]["scale"][0] < 3 and 0 < spark["Sprite"]["color"][3] < 255
    assert having("Coin") == [] and having("Score")[0]["Score"] == {"points": 5}

    game.ctl("step", frames=35)
    assert having("Levitate")[0]["Transform"]["position"][1] == pytest.approx(24)
    assert having("Leaf")[0]["Transform"]["position"][0] == pytest.approx(30)
    assert having("Door")[0]["Transform"]["position"][1] == 40
    assert having("Lifespan") == []

    game.script([("input.send", {"tap": ["key:K"]}), ("step", {"frames": 90})])
    assert game.ctl("scene.stack")[-1]["path"] == "scenes/paused.json"
    values = (desk.root / "data/tephra/test/values").read_text()
    assert json.loads(values.split("\n")[1]) == {"best": 5}
    game.script([("input.send", {"tap": ["key:L"]}), ("step", {})])
    assert having("Leaf")[0]["Transform"]["position"][0] == pytest.approx(30.5)


def test_the_first_game_can_be_lost_and_won(desk):
    desk.run(TEPHRA, "new", "mole")
    folder = desk.root / "mole"
    for path, text in examples("first-game.md").items():
        (folder / path).write_text(text)
    player = Player(desk, folder)

    def cells(rect):
        return player.ctl("sand.count", rect=rect)

    assert cells([158, 144, 4, 4]) == {"rock": 16}
    player.hold(["key:Down"], 22)
    player.hold([])
    assert cells([158, 144, 4, 4]) == {"air": 16}

    player.ctl("sand.fill", material="lava", rect=[150, 138, 20, 20])
    player.step(5)
    assert player.having("Mole") == []
    player.step(120)
    for count, gem in enumerate(player.having("Gem"), 1):
        player.ctl("entity.set", id=gem["id"], components={"Transform": {"position": [160, 164]}})
        player.step()
        assert player.widgets("Score")[0]["text"] == (f"{count} of 12" if count < 12 else "All 12!")
    assert player.having("Gem") == []
    player.step(181)
    assert len(player.having("Gem")) == 12
    player.quit()
