"""The game with tools that come and go, and the sandbox sample as a whole."""

import signal

import pytest

from harness import Tool, wait_for

BOX = {"id": "box", "components": {"Transform": {}}}


def plays_on(game):
    frame = game.ctl("status")["frame"]
    return wait_for(lambda: game.ctl("status")["frame"] > frame + 5, "more frames")


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_the_game_goes_on_without_its_tool(desk, blow):
    game = desk.game(desk.project({"entities": [BOX]}))
    tool = Tool(desk)
    tool.send('view.open {"size": [64, 64]}')
    assert tool.reply() == {"view": 1}
    tool.send('entity.set {"id": "box", "name": "Edited"}')
    assert tool.reply() == {}
    tool.send("help\n" * 1000)
    tool.process.send_signal(blow)

    assert plays_on(game)
    assert game.ctl("entity.get", id="box")["name"] == "Edited"
    tool.process.kill()
    wait_for(lambda: game.ctl("status")["tools"] == 1, "the game to let the tool go")


def test_a_long_step_leaves_the_game_answering(desk):
    game = desk.game(desk.project({}), "--paused")
    assert game.ctl("status")["frame"] == 0
    tool = Tool(desk)
    tool.send('step {"frames": 4000000000}')
    assert plays_on(game)
    game.ctl("stop")
    assert "stopped" in tool.reply()["error"]


def test_quit_when_alone_keeps_unsaved_work(desk):
    game = desk.game(desk.project({"entities": [BOX]}), "--edit")
    game.ctl("entity.set", id="box", name="Edited")
    game.ctl("quit", whenAlone=True)
    assert game.ctl("status")["unsaved"]
    game.ctl("scene.save")
    assert game.process.wait(30) == 0


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_sand_keeps_its_mass(desk, backend):
    game = desk.game(desk.project({"sand": {"size": [96, 64]}}), "--paused", "--sand", backend)
    assert game.ctl("status")["sand"] == backend
    for place, material in enumerate(["sand", "water", "oil"]):
        game.ctl("sand.fill", material=material, rect=[place * 25, 20, 20, 40])
    before = game.ctl("sand.count")
    game.ctl("step", frames=2000)
    assert game.ctl("sand.count") == before == {"air": 3744, "sand": 800, "water": 800, "oil": 800}
    assert game.ctl("sand.count", rect=[0, 45, 96, 99]) == {"air": 96 * 19}


def test_the_sample_is_the_same_on_both_back_ends(desk):
    project = desk.sandbox()
    games = [desk.game(project, "--paused", "--sand", name, name=name) for name in ("cpu", "gpu")]
    start = games[0].ctl("sand.hash")
    for game in games:
        game.ctl("step", frames=90)
    assert games[0].ctl("sand.hash") == games[1].ctl("sand.hash") != start


def test_the_sample_makes_rock_and_steam(desk):
    game = desk.game(desk.sandbox(), "--paused", "--sand", "cpu")
    assert not {"rock", "steam"} & game.ctl("sand.count").keys()
    game.ctl("step", frames=420)
    assert {"sand", "water", "lava", "rock", "steam"} <= game.ctl("sand.count").keys()
    assert {"sand", "water", "lava"} <= game.ctl("sand.count", rect=[0, 240, 512, 48]).keys()
