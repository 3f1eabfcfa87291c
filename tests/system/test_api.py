"""What <tephra/tephra.h> has once declared, it keeps. To add new declarations to the list:

    PYTHONPATH=tests python3 tests/system/test_api.py"""

import re
import subprocess
import tempfile
from pathlib import Path

from harness import SOURCE

LIST = Path(__file__).with_name("api.txt")


def compile_header(*options):
    glib = subprocess.check_output(["pkg-config", "--cflags", "glib-2.0"], text=True).split()
    return subprocess.check_output(
        ["gcc", "-x", "c", "-", f"-I{SOURCE}/game/include", f"-I{SOURCE}/libworld/include", *glib,
         *options], input="#include <tephra/tephra.h>\n", text=True)


def functions():
    with tempfile.NamedTemporaryFile("r") as listing:
        compile_header("-fsyntax-only", "-aux-info", listing.name)
        return re.findall(r"\*/ (?:extern|static) ([^;]*\btp_\w+ \([^;]*);", listing.read())


def own_text():
    """The headers after the preprocessor, less the system's."""
    parts = re.split(r'^# \d+ "(.*)".*\n', compile_header("-E", "-dD"), flags=re.M)
    return "".join(text for file, text in zip(parts[1::2], parts[2::2])
                   if "/include/tephra/" in file)


def declarations():
    text = own_text()
    yield from functions()
    yield from (f"macro {name}" for name in re.findall(r"^#define (\w+)", text, re.M))
    code = " ".join(re.sub(r"^#.*", "", text, flags=re.M).split())
    for kind, body, name in re.findall(
            r"typedef (struct|enum) \w* ?\{((?:[^{}]|\{[^{}]*\})*)\} (\w+);", code):
        members = re.findall(r"(?:[^;{]|\{[^}]*\})+" if kind == "struct" else r"[^,]+", body)
        yield f"{kind} {name}: " + "".join(each.strip() + "; " for each in members if each.strip())


def test_nothing_that_was_declared_is_gone_or_changed():
    now = list(declarations())
    kept = LIST.read_text().splitlines()
    assert len(kept) > 500

    def holds(line):
        grows = line.startswith(("struct ", "enum ")) and line.endswith((";", ":"))
        return line in now or (grows and any(each.startswith(line) for each in now))

    assert [line for line in kept if not holds(line)] == []


def test_the_map_names_what_there_is():
    names = set(re.findall(r"\w+", own_text()))
    table = (SOURCE / "docs/api.md").read_text().split("## Conventions")[0]
    for name in re.findall(r"`([\w.-]+)`", table):
        assert name in names | {"main"} or list(SOURCE.glob(f"*/include/tephra/{name}")), name


if __name__ == "__main__":
    LIST.write_text("".join(sorted({line.strip() + "\n" for line in declarations()})))
