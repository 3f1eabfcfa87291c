"""The samples' recorded playthroughs: replaying one, and recording it again.

    PYTHONPATH=tests python3 tests/system/playthrough.py NAME

has `play(player)` of test_NAME.py play a copy of data/samples/NAME, writes the sample's
playthrough.rec, and prints what `play` returns: the result that its test is to expect."""

import importlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

from harness import SOURCE, TEPHRA, Desk, Tool

SAMPLES = SOURCE / "data/samples"
RECORDING = "playthrough.rec"


def copy(desk, sample):
    """A writable copy of a sample, made once for each desk."""
    folder = desk.root / sample
    if not folder.exists():
        shutil.copytree(SAMPLES / sample, folder, ignore=shutil.ignore_patterns(".tephra"))
    return folder


def replay(desk, sample):
    """Returns the components of the top scene's entities at the end, by the entities' names."""
    folder, dump = copy(desk, sample), desk.root / "end.json"
    done = desk.run(TEPHRA, "run", folder, "--headless", "--sand", "cpu", "--replay",
                    folder / RECORDING, "--dump", dump)
    assert done.stderr == ""
    return {each.get("name", each["id"]): each["components"]
            for each in json.loads(dump.read_text())["entities"]}


def check_outlives_broken_prefabs(desk, sample, *prefabs):
    """A mistake in a prefab that the scripts spawn is reported, and the game goes on."""
    folder = copy(desk, sample)
    for prefab in prefabs:
        (folder / prefab).write_text("")
    done = desk.run(TEPHRA, "run", folder, "--headless", "--scene", "scenes/play.json",
                    "--frames", 120)
    assert all(f"cannot spawn {prefab}" in done.stderr for prefab in prefabs)


class Player:
    """Plays a project frame by frame, through the commands of a tool."""

    def __init__(self, desk, folder, *options):
        self.game = desk.game(folder, "--paused", "--sand", "cpu", *options)
        self.tool = Tool(desk, self.game.name)
        self.held = set()

    def batch(self, commands):
        """Runs (command, arguments) pairs that must succeed, and returns their results."""
        for command, arguments in commands:
            self.tool.send(f"{command} {json.dumps(arguments)}")
        results = [self.tool.reply() for _ in commands]
        assert not any(isinstance(each, dict) and "error" in each for each in results), results
        return results

    def ctl(self, command, /, **arguments):
        return self.batch([(command, arguments)])[0]

    def step(self, frames=1, **sent):
        """Runs frames, after an `input.send` with the other arguments."""
        self.batch([("input.send", sent), ("step", {"frames": frames})])

    def tap(self, control, frames=2):
        self.step(frames, tap=[control])

    def hold(self, controls, frames=1, **sent):
        """Runs frames with these controls down, and no others that it held."""
        self.step(frames, down=sorted(controls), up=sorted(self.held - set(controls)), **sent)
        self.held = set(controls)

    def having(self, *components):
        """The components of each entity that has these, with its "id" among them."""
        listed = self.ctl("entity.list", **{"with": components})
        found = self.batch([("entity.get", {"id": each["id"]}) for each in listed])
        return [{"id": each["id"], **each["components"]} for each in found]

    def scene(self):
        """The name of the top scene's file, without its extension."""
        return Path(self.ctl("scene.stack")[-1]["path"]).stem

    def widgets(self, name):
        return [each for each in self.ctl("ui.list") if each["name"] == name]

    def click(self, widget):
        x, y, width, height = widget["rect"]
        self.step(2, pointer=[x + width / 2, y + height / 2], tap=["mouse:left"])

    def quit(self):
        """Ends the game, which must have had nothing to complain of."""
        self.ctl("quit")
        assert self.game.process.wait(60) == 0
        assert self.game.process.log.read_text() == ""


def record(desk, sample):
    play = importlib.import_module("test_" + sample.replace("-", "_")).play
    player = Player(desk, copy(desk, sample), "--record", desk.root / RECORDING)
    result = play(player)
    player.quit()
    # The hashes cover every field of every component, so a new field would void the recording.
    lines = [json.loads(line) for line in (desk.root / RECORDING).read_text().splitlines()]
    kept = [{key: line[key] for key in line if key not in ("state", "sand")} for line in lines]
    (SAMPLES / sample / RECORDING).write_text("".join(json.dumps(line) + "\n" for line in kept))
    return result


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="tephra-") as root:
        own_desk = Desk(Path(root))
        try:
            print(record(own_desk, sys.argv[1]))
        finally:
            own_desk.close()
