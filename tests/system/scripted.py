"""Projects with scripts, for the tests of gameplay."""

import os

from harness import TEPHRA, wait_for

HEAD = """#include <tephra/tephra.h>
#define SAY(format, ...) printf("%ld " format "\\n", lround(tp_time(game) * 60), ##__VA_ARGS__)
"""


def entity(id, parent=None, **components):
    return {"id": id, "name": id, **({"parent": parent} if parent else {}),
            "components": components}


def project(desk, code, *entities, name="test", files=None, **settings):
    """One whose scripts/main.c is `code`, from its third line on."""
    return desk.project({"entities": list(entities), **settings}, name,
                        {"scripts/main.c": HEAD + code, **(files or {})})


def play(desk, folder, frames, *options, status=0):
    return desk.run(TEPHRA, "run", folder, "--headless", "--sand", "cpu", "--frames", frames,
                    *options, status=status)


def said(desk, folder, frames, *options):
    """What the scripts print: lines that start with the scene's step. Nothing may be logged."""
    done = play(desk, folder, frames, *options)
    assert done.stderr == ""
    return done.stdout.splitlines()


def save(game, path, text, by_rename=False):
    """Writes a file as an editor would, and returns the status once the game has built it."""
    before = game.ctl("script.status")
    written = path.with_name("." + path.name + ".new") if by_rename else path
    written.write_text(text)
    if by_rename:
        os.replace(written, path)

    def settled():
        status = game.ctl("script.status")
        return status if status["state"] != "building" and status != before else None

    return wait_for(settled, "the scripts to be built", timeout=120)
