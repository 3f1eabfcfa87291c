"""The manual's examples make a game, which has to do what the text says."""

import json
import re

import pytest

from harness import SOURCE, TEPHRA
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
