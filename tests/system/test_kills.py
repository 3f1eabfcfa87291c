"""Real processes, killed and stopped at random moments.

For a long run, TEPHRA_KILLS multiplies the numbers of kills and TEPHRA_SEED draws others.
"""

import json
import os
import random
import select
import socket
import subprocess
import time
from pathlib import Path

import pytest

from harness import BUILD, SANITIZED, TEPHRA, Tool, wait_for

# The sanitized programs are several times slower, and the plain run has had the full numbers.
SCALE = float(os.environ.get("TEPHRA_KILLS", 0.2 if SANITIZED else 1))
SEED = int(os.environ.get("TEPHRA_SEED", 1))

LIVELY = {"sand": {"size": [96, 64]}, "gravity": [0, -60], "entities": [
    *({"name": "Diagonal", "components": {"Transform": {}, "Velocity": {"linear": [v, v]}}}
      for v in range(1, 5)),
    *({"components": {"Transform": {"position": [x, 50]}, "Collider": {"size": [4, 4]},
                      "RigidBody": {"bounciness": 0.8}}} for x in (20, 22, 70)),
]}
POURS = [("sand.fill", {"material": material, "rect": [x, 20, 25, 25]})
         for material, x in (("water", 5), ("lava", 35), ("sand", 65))]


def outcome(game):
    ids = [entity["id"] for entity in game.ctl("entity.list")]
    return game.script([("sand.hash", {}), *[("entity.get", {"id": each}) for each in ids]])


def test_killed_and_stopped_tools_leave_no_mark_on_the_game(desk):
    project = desk.project(LIVELY)
    events, frames = int(1000 * SCALE), int(300 * SCALE)
    game = desk.game(project, "--paused", "--sand", "cpu")
    unwatched = desk.game(project, "--paused", "--sand", "cpu", name="unwatched")
    game.script(POURS)
    unwatched.script([*POURS, ("step", {"frames": frames})])
    descriptors = Path(f"/proc/{game.process.pid}/fd")
    before = len(list(descriptors.iterdir()))

    done = desk.run(BUILD / "tests/unit/link/rough-tools", events, frames, SEED)
    counts = json.loads(done.stdout)
    print(counts)
    assert counts["kills"] + counts["stops"] == events
    assert min(counts.values()) > events / 100
    assert outcome(game) == outcome(unwatched)
    assert game.ctl("status")["frame"] == frames
    wait_for(lambda: len(list(descriptors.iterdir())) <= before, "the tools' sockets to close")
    assert "its command ring is corrupt" in game.process.log.read_text()


class Editor:
    """A game in edit mode, with a `ctl -` that attaches again each time that it is started."""

    def __init__(self, desk, name):
        self.desk, self.name = desk, name
        self.project = desk.project({"sand": {"size": [64, 64]}, "entities": []}, name=name)
        self.start()
        wait_for(lambda: name in desk.run(TEPHRA, "list").stdout, "the game to start", 120)
        self.tool = Tool(desk, name)

    def start(self):
        self.process = self.desk.start(TEPHRA, "run", self.project, "--name", self.name, "--edit",
                                       "--headless", "--sand", "cpu", "--sand-threads", 1)

    def send(self, command, arguments=None):
        self.tool.send(f"{command} {json.dumps(arguments or {})}")

    def ask(self, *command):
        self.send(*command)
        return self.tool.reply()

    def await_start(self):
        """On a loaded machine a start may take longer than `ctl` waits."""
        def answers():
            assert self.process.poll() is None, self.process.log.read_text()
            return "error" not in self.ask("status")

        wait_for(answers, "the game to start", 120)

    def state(self):
        entities = self.ask("entity.list")
        return ([self.ask("entity.get", {"id": entity["id"]}) for entity in entities],
                self.ask("sand.hash"), self.ask("material.get", {"name": "oil"}),
                self.ask("history"), self.ask("history", {"document": "materials"}))

    def files(self):
        paths = sorted(self.project.glob("scenes/main.*"))
        return [path.read_bytes() for path in paths if path.suffix != ".new"]


def draw_command(chance):
    entity = f"e{chance.randrange(6)}"
    point = [chance.randrange(64), chance.randrange(64)]
    move = ("entity.set", {"id": entity, "components": {"Transform": {"position": point}}})
    paint = ("sand.paint", {"material": chance.choice(["oil", "rock", "air"]), "from": point,
                            "to": [32, 32], "radius": chance.randrange(4)})
    tune = ("material.set", {"name": "oil", "density": chance.randrange(1, 2000)})
    return chance.choice([
        ("entity.create", {"id": entity, "order": 1}), ("entity.destroy", {"id": entity}),
        ("entity.set", {"id": entity, "parent": f"e{chance.randrange(6)}", "order": 2}),
        move, paint, tune,
        ("sand.explode", {"position": point, "radius": 5}), ("undo", {}), ("redo", {}),
        ("transaction", {"commands": [{"command": name, "arguments": arguments}
                                      for name, arguments in (paint, tune)]}),
        ("scene.save", {}), ("scene.save", {}), ("material.save", {}),
    ])


def test_a_killed_game_loses_nothing_that_it_acknowledged(desk):
    """A twin, which is never killed, gets the same commands and says what the result has to be."""
    chance = random.Random(SEED)
    game, twin = Editor(desk, "game"), Editor(desk, "twin")
    caught = {"answered": 0, "done but unanswered": 0, "not done": 0, "saving": 0}
    for _ in range(int(200 * SCALE)):
        for _ in range(chance.randrange(4)):
            command = draw_command(chance)
            assert game.ask(*command) == twin.ask(*command)
        command = draw_command(chance)
        old_state, old_files = twin.state(), twin.files()
        game.send(*command)
        # From before the command arrives to after the slowest, a save, has ended.
        select.select([game.tool.process.stdout], [], [], 0.00002 * 200 ** chance.random())
        game.process.kill()
        game.process.wait()
        reply = game.tool.reply()
        answered = "has ended" not in reply.get("error", "")
        caught["saving"] += command[0] == "scene.save" and not answered

        game.start()
        if chance.random() < 0.1:
            game.send("scene.recover")
            time.sleep(chance.random() * 0.05)
            game.process.kill()
            game.process.wait()
            game.start()
            game.tool.reply()
        game.await_start()
        assert "edits" in game.ask("scene.recover")
        state = game.state()
        if answered or state != old_state or game.files() != old_files:
            caught["answered" if answered else "done but unanswered"] += 1
            twin.ask(*command)
        else:
            caught["not done"] += 1
        assert (state, game.files()) == (twin.state(), twin.files()), command
    print(caught)

    for command in ("scene.save", "quit"):
        game.ask("sand.fill", {"material": "ice", "rect": [0, 0, 64, 64]})
        game.ask(command)
    assert sorted(os.listdir(game.project / "scenes")) == ["main.json", "main.sand"]


def test_a_tool_says_that_it_lost_its_game_and_attaches_again(desk):
    editor = Editor(desk, "test")
    editor.ask("status")
    editor.process.kill()
    editor.process.wait()
    editor.start()
    editor.await_start()
    assert editor.ask("status")["pid"] == editor.process.pid
    assert "lost the game 'test'" in editor.tool.process.log.read_text()
    editor.ask("quit")
    editor.process.wait()
    runtime = Path(desk.env["XDG_RUNTIME_DIR"]) / "tephra"
    assert not [*runtime.glob("*.game"), *runtime.glob("*.socket")]


def knock_as_another_user(path):
    """What the game sends to a process of `nobody` that connects, or why that could not."""
    code = """import socket, sys
door = socket.socket(socket.AF_UNIX)
door.connect(sys.argv[1])
print(socket.recv_fds(door, 1, 2)[:2])"""
    return subprocess.run(["/usr/bin/python3", "-c", code, path], user=65534, group=65534, cwd="/",
                          extra_groups=[], capture_output=True, text=True, timeout=60)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can start a process as another user")
def test_another_user_cannot_attach(desk):
    game = desk.game(desk.project({}), "--edit")
    path = next(Path(desk.env["XDG_RUNTIME_DIR"]).glob("tephra/*.socket"))
    with socket.socket(socket.AF_UNIX) as door:
        door.connect(str(path))
        descriptors = socket.recv_fds(door, 1, 2)[1]
        assert [os.close(each) for each in descriptors] == [None, None]

    for folder in (desk.root, path.parent.parent):
        folder.chmod(0o755)
    assert "Permission denied" in knock_as_another_user(path).stderr
    # Even if the folder has been opened to all, the game looks at who is there.
    path.parent.chmod(0o755)
    path.chmod(0o777)
    assert knock_as_another_user(path).stdout == "(b'', [])\n"
    wait_for(lambda: "it belongs to another user" in game.process.log.read_text(), "the warning")
