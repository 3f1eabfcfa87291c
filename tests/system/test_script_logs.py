"""What the logger and the profiler show of scripts: their lines, their crashes and their zones."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest

from harness import LOGD, SANITIZED, TEPHRA, wait_for

RELOADS = int(os.environ.get("TEPHRA_LOG_RELOADS", 10 if SANITIZED else 50))

# It includes little, so that fifty builds are quick.
RELOADED = """#include <stdint.h>
void tp_log_write(int level, uint64_t entity, const char *format, ...);
void speak(void);
%s
static inline __attribute__((always_inline)) void inlined(void) { tp_log_write(1, 0, "%d"); }
void speak(void) { inlined(); __asm__ volatile(""); }
"""

CALLER = """#include <tephra/tephra.h>
void speak(void);
static void fixed_update(TpGame *game, float dt) { TP_ZONE(); speak(); }
TP_SYSTEM(Speaker, .fixed_update = fixed_update);
"""

FAULTY = """#include <stdlib.h>
#include <tephra/tephra.h>
#define APART __attribute__((noinline, no_sanitize("address", "undefined")))
static int *volatile nowhere;
static void (*volatile nothing)(void);
static volatile int calls;
APART static void write_null(void) { *nowhere = 1; }
APART static void call_null(void) { nothing(); calls++; }
APART static void overflow(void) { if (calls >= 0) overflow(); calls++; }
APART static void give_up(void) { abort(); }
static void (*const faults[])(void) = {write_null, call_null, overflow, give_up};

typedef struct { int fault; bool waits; } Faulty;
TP_COMPONENT(Faulty, TP_FIELD(fault), TP_FIELD(waits));

TP_COROUTINE(waiter)
{
    tp_wait_frames(game, 1);
    tp_log(TP_LOG_INFO, self, "about to crash");
    faults[tp_get(game, self, Faulty)->fault]();
}

static void start(TpGame *game, TpEntity self, Faulty *own)
{
    if (own->waits) {
        tp_start_coroutine(game, self, waiter);
        return;
    }
    tp_log(TP_LOG_INFO, self, "about to crash");
    faults[own->fault]();
}

TP_SCRIPT(Faulty, .start = start);
"""

FAULTS = [("write_null", signal.SIGSEGV), ("call_null", signal.SIGSEGV),
          ("overflow", signal.SIGSEGV), ("give_up", signal.SIGABRT)]


def tail(desk, *arguments):
    done = desk.run(LOGD, "tail", "--json", *arguments)
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_each_reload_has_its_own_lines(desk):
    project = desk.project({}, files={"scripts/caller.c": CALLER,
                                      "scripts/speak.c": RELOADED % ("", 0)})
    source = project / "scripts/speak.c"
    game = desk.game(project, "--paused", "--sand", "cpu")
    for number in range(RELOADS + 1):
        source.write_text(RELOADED % ("\n" * number, number))
        built, stepped = game.script([("script.build", {}), ("step", {})])
        assert built["state"] == "loaded" and stepped == {}
    zones = {zone["name"]: zone for zone in game.ctl("profile.table")["zones"]}
    assert zones["Speaker.fixed_update"]["kind"] == "system"
    assert zones["fixed_update"]["calls"] == zones["step"]["calls"]

    # The first daemon starts only now, when the game and its modules are gone.
    game.process.kill()
    game.process.wait()
    shutil.rmtree(project / ".tephra")
    entries = tail(desk, game.name, "--grep", r"^\d+$")
    assert [entry["message"] for entry in entries] == [str(n) for n in range(RELOADS + 1)]
    for number, entry in enumerate(entries):
        assert entry["frame"] == number + 1
        assert entry["trace"][:3] == [
            {"function": "inlined", "file": str(source), "line": 5 + number},
            {"function": "speak", "file": str(source), "line": 6 + number},
            {"function": "fixed_update", "file": str(project / "scripts/caller.c"), "line": 3}]
    runtime = Path(desk.env["XDG_RUNTIME_DIR"])
    wait_for(lambda: not list(runtime.glob("tephra/*.module")), "the copies to be removed")


@pytest.mark.parametrize("waits", [False, True])
def test_a_crash_in_a_script_or_a_coroutine(desk, waits):
    def line_of(text):
        return next(i for i, line in enumerate(FAULTY.splitlines(), 1) if text in line)

    for fault, (function, number) in enumerate(FAULTS):
        entity = {"id": "a", "name": "Culprit",
                  "components": {"Faulty": {"fault": fault, "waits": waits}}}
        project = desk.project({"entities": [entity]}, files={"scripts/faulty.c": FAULTY})
        desk.run(TEPHRA, "run", project, "--headless", "--sand", "cpu", "--frames", 5,
                 status=-number, env={"ASAN_OPTIONS": "handle_segv=0:handle_abort=0"})
        last_words, crash = tail(desk, "test", "-n", "2")
        caller = "waiter" if waits else "start"
        assert (last_words["entityName"], last_words["trace"][0]["function"]) == ("Culprit", caller)
        assert crash["level"] == "fatal" and number.name in crash["message"]
        assert ("stack overflow" in crash["message"]) == (function == "overflow")
        assert {"function": function, "file": str(project / "scripts/faulty.c"),
                "line": line_of(f"void {function}(")} in crash["trace"]
        calls = [call["function"] for call in crash["trace"]]
        assert calls[calls.index(function) + 1] == (function if function == "overflow" else caller)
