"""The Console, the Profiler and the Statistics, on a game with scripts."""

import json
import signal

import pytest

from harness import EDITOR

SCRIPT = """#include <tephra/tephra.h>

typedef struct {
    int steps;
} Chatty;

TP_COMPONENT(Chatty, TP_FIELD(steps));

static void ponder(int rounds)
{
    TP_ZONE();
    for (volatile int i = 0; i < rounds; i++)
        continue;
}

static void chat(TpGame *game, TpEntity self, Chatty *own, float dt)
{
    ponder(200000);
    TP_COUNTER("steps taken", ++own->steps);
    tp_log(TP_LOG_WARNING, self, "<b>hot</b> & \\033[2J"); /* the warning */
    tp_log_debug("step %d", own->steps);
}

TP_SCRIPT(Chatty, .fixed_update = chat);
"""

SCENE = {"entities": [
    {"id": "pot", "name": "<i>Pot</i>", "components": {"Transform": {}, "Chatty": {}}}]}


def line_of(text):
    return next(i for i, line in enumerate(SCRIPT.splitlines(), 1) if text in line)


@pytest.fixture
def project(desk):
    return desk.project(SCENE, files={"scripts/chatty.c": SCRIPT})


@pytest.fixture
def game(desk, project):
    return desk.game(project, "--edit", "--sand", "cpu")


@pytest.fixture
def editor(desk, launch, game):
    """Its text editor only notes what it was asked to open."""
    noted = desk.root / "opened"
    program = desk.root / "gedit"
    program.write_text(f'#!/bin/sh\necho "$@" > {noted}\n')
    program.chmod(0o755)
    window = launch(EDITOR, env={"VISUAL": str(program)})

    def opens(path, line):
        window.wait(lambda: noted.exists() and noted.read_text() == f"+{line} {path}\n",
                    f"line {line} to be opened")

    window.opens = opens
    return window


def count(editor, level):
    return editor.labels(editor.find(level))


def test_the_console(editor, game, project):
    script = project / "scripts/chatty.c"
    editor.click("Console tab")
    log = editor.find("Log", "list")
    editor.shows("opened scenes/main.json", log)
    game.ctl("step", frames=12)
    editor.shows("step 12", log)
    assert count(editor, "Warnings") == count(editor, "Debug Messages") == ["12"]

    editor.click("Statistics tab")
    editor.click("Console tab")
    editor.wait(lambda: 0 < editor.bus.extents(editor.find("step 12", "label", log))[1] < 768,
                "the newest line to be in sight")

    editor.click("Debug Messages")
    editor.click("Information")
    folded = {"<i>Pot</i>", "<b>hot</b> & \\x1b[2J", "12", f"chatty.c:{line_of('the warning')}"}
    editor.wait(lambda: {text for text in editor.labels(log) if text.count(":") < 2} == folded,
                "one folded line")
    editor.click("Select <i>Pot</i>", root=log)
    editor.holds("Chatty steps", "12")
    editor.click("Trace", root=log)
    editor.click("Show the engine’s calls", root=log)
    editor.find("Open tp_loop_run", root=log)
    editor.click("Open chat", root=log)
    editor.opens(script, line_of("the warning"))

    editor.click("Debug Messages")
    editor.type("Search the log", "STEP 7", then=None)
    editor.wait(lambda: [text for text in editor.labels(log) if " " in text] == ["step 7"], "one")
    editor.go_on_typing("x", then=None)
    editor.shows("Nothing matches the filters")
    editor.keys("Escape", "ctrl+l")
    editor.shows("Nothing has been logged")

    editor.click("Statistics tab")
    script.write_text(SCRIPT.replace("continue;", "proceed;"))
    editor.shows("The scripts do not compile")
    editor.click("Console tab")
    editor.shows("proceed", log)
    assert count(editor, "Errors") != ["0"]
    editor.click(f"Open chatty.c:{line_of('continue;')}", root=log)
    editor.opens(script, line_of("continue;"))
    script.write_text(SCRIPT + "\n")
    editor.wait(lambda: count(editor, "Errors") == ["0"], "the mended error to stop counting")


def test_the_profiler_and_the_statistics(desk, editor, game, project):
    editor.click("Profiler tab")
    editor.find("Frame graph")
    game.ctl("step", frames=40)
    table = editor.find("Zone", "list")
    editor.shows("ponder", table)
    editor.wait(lambda: editor.labels(editor.find("Plot steps taken")) == ["steps taken", "40"],
                "the counter")

    worst = game.ctl("profile.table")["worst"]

    # A stopped game holds nothing up, since the frames are in shared memory.
    game.process.send_signal(signal.SIGSTOP)
    editor.click("Slowest frame")
    editor.shows(f"CPU {worst:.3g} ms" if worst < 999.5 else f"CPU {worst / 1000:.3g} s")
    x, y, width, height = editor.box(editor.find("Frame graph"))
    editor.click_at(x + width * 0.85, y + height / 2)

    def chosen():
        steps = editor.labels(editor.find("Plot steps taken"))[1]
        return steps.isdigit() and f"Frame {steps}" in editor.labels() and 1 < int(steps) < 39 \
            and int(steps)

    first = editor.wait(chosen, "a frame, with its counters")
    editor.click("Next frame")
    editor.wait(lambda: chosen() == first + 1, "the next frame")
    editor.keys("comma", "comma")
    editor.wait(lambda: chosen() == first - 1, "the previous frames")
    game.process.send_signal(signal.SIGCONT)

    x, y, width, height = editor.box(editor.find("Flame chart"))

    def ruler():
        return editor.screen.picture().crop((x, y + 2, x + width - 12, y + 16)).tobytes()

    whole = ruler()
    editor.click_at(x + width / 2, y + height / 2, button=4)
    editor.wait(lambda: ruler() != whole, "the wheel to zoom")
    editor.click("Fit the flame chart")
    editor.wait(lambda: ruler() == whole, "the whole frame")

    editor.click("ponder", "label", table)
    editor.keys("Return")
    editor.opens(project / "scripts/chatty.c", line_of("TP_ZONE"))

    x, y, width, height = editor.box(editor.find("Frame graph"))
    editor.drag((x + width - 60, y + height / 2), (x + width - 30, y + height / 2))
    editor.shows("Frames ")
    editor.click("Hold the frames")
    editor.shows("Last ")
    editor.choose("Kinds of zone", "Down")
    editor.wait(lambda: editor.labels(table)[::5] == ["Chatty.fixed_update"], "only the script")

    editor.click("Export a trace")
    [dialog] = editor.wait(lambda: editor.screen.xdotool(
        "search", "--onlyvisible", "--name", "Export a Trace").split(), "the dialog")
    editor.screen.xdotool("windowfocus", "--sync", dialog, "key", "ctrl+a")
    editor.go_on_typing(str(desk.root / "my trace.json"))
    editor.shows("Saved my trace.json")
    events = json.loads((desk.root / "my trace.json").read_text())["traceEvents"]
    assert sum(event["name"] == "ponder" for event in events) == 40

    editor.click("Statistics tab")
    archetypes = editor.find("Archetype", "list")
    editor.shows("Chatty", archetypes)
    game.script([("entity.create", {"components": {"Velocity": {}}})] * 7)
    editor.wait(lambda: editor.labels(archetypes)[:3] == ["Velocity", "7", "1"], "a new archetype")
    editor.shows("2 worlds")
