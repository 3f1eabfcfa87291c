"""Runs the real programs for the system and GUI tests, each test in folders of its own."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("TEPHRA_BUILD", SOURCE / "build"))
TEPHRA = BUILD / "game/tephra"
# The tests start thousands of one-command clients. Against a sanitized game they may be plain ones,
# which start in a third of the time; `ctl -` and the tests of the command line still use TEPHRA.
CLIENT = Path(os.environ.get("TEPHRA_CLIENT", TEPHRA))
SANITIZED = BUILD.name == "sanitize"
LOGD = BUILD / "logger-daemon/tephra-logd"
EDITOR = BUILD / "editor-gtk/tephra-editor"
MATERIALS = BUILD / "material-editor/tephra-materials"


def wait_for(condition, what, timeout=30):
    """Polls until `condition` returns something true, and returns that."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return result


class Desk:
    """One user's machine: private runtime and state folders, and the processes started there."""

    def __init__(self, root):
        self.root = root
        self.processes = []
        self.env = dict(os.environ, G_DEBUG="fatal-criticals")
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "DBUS_SESSION_BUS_ADDRESS"):
            self.env.pop(name, None)
        for name in ("RUNTIME_DIR", "STATE_HOME", "DATA_HOME", "CONFIG_HOME"):
            folder = root / name.split("_")[0].lower()
            folder.mkdir(mode=0o700)
            self.env["XDG_" + name] = str(folder)

    def run(self, *arguments, status=0, stdin=None, env=None):
        """Runs a program to its end and checks its exit status, unless that is None."""
        done = subprocess.run([str(a) for a in arguments], env={**self.env, **(env or {})},
                              cwd=self.root, input=stdin, capture_output=True, text=True,
                              timeout=240)
        assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stderr}"
        assert "Sanitizer" not in done.stderr, done.stderr
        return done

    def start(self, *arguments, env=None, **options):
        """Starts a program; its messages go to the file `process.log`."""
        log = self.root / f"process-{len(self.processes)}.log"
        with log.open("w") as output:
            options = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output, **options}
            process = subprocess.Popen([str(a) for a in arguments], cwd=self.root,
                                       env={**self.env, **(env or {})}, **options)
        process.log = log
        self.processes.append(process)
        return process

    def sandbox(self):
        """A writable copy of the sandbox sample."""
        return Path(shutil.copytree(SOURCE / "data/samples/sandbox", self.root / "sandbox"))

    def project(self, scene, name="test", files=None):
        """A project with one scene. `files` maps further paths to text or to JSON values."""
        folder = self.root / name
        settings = {"name": name, "scene": "scenes/main.json", "window": {"size": [320, 180]}}
        files = {"project.json": settings, "scenes/main.json": scene, **(files or {})}
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(content if isinstance(content, str) else json.dumps(content))
        return folder

    def game(self, project, *options, name=None, headless=True):
        """Starts a game and waits until it answers."""
        name = name or Path(project).name
        options += ("--headless",) if headless else ()
        game = Game(self, name, self.start(TEPHRA, "run", project, "--name", name, *options))

        def listed():
            assert game.process.poll() is None, game.process.log.read_text()
            return name in self.run(CLIENT, "list").stdout

        wait_for(listed, "the game to start")
        game.ctl("status")
        return game

    def strays(self):
        """Ids of the processes that the programs under test started on this desk."""
        mark = f"XDG_RUNTIME_DIR={self.env['XDG_RUNTIME_DIR']}".encode()
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                if mark in (entry / "environ").read_bytes().split(b"\0"):
                    yield int(entry.name)
            except OSError:
                continue

    def close(self):
        for process in reversed(self.processes):
            process.send_signal(signal.SIGCONT)
            process.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
        for pid in self.strays():
            try:
                os.kill(pid, signal.SIGKILL)
            except ProcessLookupError:
                continue
        for process in self.processes:
            text = process.log.read_text(errors="replace")
            assert "Sanitizer" not in text and "runtime error:" not in text, text


class Game:
    """A running game, driven through `tephra ctl`."""

    def __init__(self, desk, name, process=None):
        self.desk = desk
        self.name = name
        self.process = process

    def _ctl(self, command, arguments, status):
        return self.desk.run(CLIENT, "ctl", "--attach", self.name, command, json.dumps(arguments),
                             status=status)

    def ctl(self, command, /, **arguments):
        """Runs a command that must succeed, and returns its result."""
        return json.loads(self._ctl(command, arguments, 0).stdout)

    def refused(self, command, /, **arguments):
        """Runs a command that must fail, and returns its message."""
        return self._ctl(command, arguments, 1).stderr

    def script(self, commands):
        """Runs (command, arguments) pairs through one `ctl -`, and returns every reply."""
        lines = "".join(f"{name} {json.dumps(arguments)}\n" for name, arguments in commands)
        done = self.desk.run(TEPHRA, "ctl", "--attach", self.name, "-", stdin=lines, status=None)
        replies = [json.loads(line) for line in done.stdout.splitlines()]
        assert len(replies) == len(commands), done.stderr
        return replies


class Tool:
    """A `tephra ctl -` that stays attached to the only game, or to the one of that name."""

    def __init__(self, desk, name=None):
        self.process = desk.start(TEPHRA, "ctl", *(("--attach", name) if name else ()), "-",
                                  stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def send(self, line):
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()

    def reply(self):
        return json.loads(self.process.stdout.readline())
