#!/usr/bin/env python3
"""Compiles every folder beside this file into the resources that `tephra new` copies.

    embed.py GLIB_COMPILE_RESOURCES OUTPUT.c DEPFILE

A template's about.txt describes it in one line, and is not copied."""

import subprocess
import sys
from pathlib import Path
from xml.sax.saxutils import escape

TEMPLATES = Path(__file__).resolve().parent


def contents(folder):
    """All under a folder, but for what running a project leaves in it."""
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(".") and path.name != "compile_commands.json":
            yield path
            if path.is_dir():
                yield from contents(path)


def main(compiler, output, depfile):
    paths = list(contents(TEMPLATES))
    files = "".join(f"<file>{escape(str(path.relative_to(TEMPLATES)))}</file>\n"
                    for path in paths if path.is_file() and path.parent != TEMPLATES)
    listing = Path(output).with_suffix(".xml")
    listing.write_text(
        f'<gresources><gresource prefix="/tephra/templates">\n{files}</gresource></gresources>\n')
    subprocess.run([compiler, "--generate-source", "--internal", "--c-name", "tp_templates",
                    "--sourcedir", TEMPLATES, "--target", output, listing], check=True)
    # The folders too: one changes when a file comes or goes.
    needed = (str(path).replace(" ", "\\ ") for path in [TEMPLATES, *paths])
    Path(depfile).write_text(f"{output}: {' '.join(needed)}\n")


main(*sys.argv[1:])
