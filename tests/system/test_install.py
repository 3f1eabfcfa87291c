"""`meson install`: what it puts where, and that the manual pages and completion follow --help."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from harness import BUILD, EDITOR, LOGD, MATERIALS, SANITIZED, SOURCE, TEPHRA
from scripted import project

pytestmark = pytest.mark.skipif(SANITIZED, reason="the same files as in the plain build")


def options(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def listed_options(desk, *command):
    return options("".join(re.findall(r"^  (?:-., )?--\S+ ", desk.run(*command, "--help").stdout,
                                      re.M)))


def subcommands(desk):
    return re.findall(r"^  ([a-z]+) ", desk.run(TEPHRA, "--help").stdout, re.M)


def test_an_installation_works_wherever_it_is_moved(desk):
    desk.run("meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir",
             desk.root / "stage")
    staged = next((desk.root / "stage").rglob("bin/tephra")).parent.parent
    prefix = staged.rename(desk.root / "my tools")
    tephra, share = prefix / "bin/tephra", prefix / "share"
    programs = ["tephra", "tephra-editor", "tephra-logd", "tephra-materials"]
    for folder in "bin", "share/bash-completion/completions", "share/man/man1":
        assert sorted(path.stem for path in (prefix / folder).iterdir()) == programs
    for program in programs:
        assert desk.run(prefix / "bin" / program, "--version").stdout.startswith(program + " ")
    assert list(prefix.rglob("pkgconfig/tephra.pc"))
    assert (share / "doc/tephra/docs/shipping.md").is_file()

    entries = sorted((share / "applications").iterdir())
    assert len(entries) == 2 and desk.run("desktop-file-validate", *entries).stdout == ""
    for entry in entries:
        keys = dict(re.findall(r"^(\w+)=(.*)", entry.read_text(), re.M))
        assert Path(shlex.split(keys["Exec"])[0]).name in programs
        assert keys["Icon"] == entry.stem
        assert len(list(share.glob(f"icons/hicolor/*/apps/{entry.stem}.*"))) == 2

    samples = [path.parent.name for path in SOURCE.glob("data/samples/*/project.json")]
    assert sorted(os.listdir(share / "tephra/samples")) == sorted([*samples, "library"])
    assert not list(share.rglob(".tephra"))
    assert desk.run(tephra, "new", "--list").stdout == desk.run(TEPHRA, "new", "--list").stdout

    folder = project(desk, 'static void hello(TpGame *game) { puts("hello"); }\n'
                           "TP_SYSTEM(Hello, .init = hello);\n")
    traced = desk.run(tephra, "export", folder, "out", env={"LD_DEBUG": "libs",
                                                            "LD_DEBUG_OUTPUT": "loader"})
    assert traced.stderr == ""
    used = "".join(path.read_text() for path in (*desk.root.glob("loader.*"),
                                                 folder / "compile_commands.json"))
    assert f"{prefix}/include" in used and "libtephra" in used
    assert str(SOURCE) not in used and str(BUILD) not in used
    shutil.rmtree(prefix)
    played = desk.run(desk.root / "out/test", "--headless", "--sand", "cpu", "--frames", 1)
    assert played.stdout == "hello\n"


def test_manual_pages_have_the_commands_and_options_that_help_has(desk):
    def described(text):
        return options("\n".join(re.findall(r"^\.TP\n(.*)", text.replace("\\-", "-"), re.M)))

    for program in LOGD, EDITOR, MATERIALS:
        page = (SOURCE / f"data/man/{program.name}.1").read_text()
        assert described(page) == listed_options(desk, program), program.name
    sections = re.findall(r"^\.SS tephra (\w+)(.*?)(?=^\.S[SH] )",
                          (SOURCE / "data/man/tephra.1").read_text(), re.M | re.S)
    assert [name for name, _ in sections] == subcommands(desk)
    for name, text in sections:
        assert described(text) | {"--help"} == listed_options(desk, TEPHRA, name), name
    for page in SOURCE.glob("data/man/*.1"):
        assert desk.run("groff", "-man", "-ww", "-z", "-Tutf8", page).stderr == ""


def test_completion_offers_what_the_programs_know(desk):
    def offered(*words):
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _tephra; '
                  'for reply in "${COMPREPLY[@]}"; do echo "$reply"; done')
        done = desk.run("bash", "-c", script, SOURCE / "data/completion/tephra.bash", *words)
        assert done.stderr == ""
        return done.stdout.splitlines()

    assert offered(TEPHRA, "") == subcommands(desk)
    for command in (TEPHRA, "run"), (TEPHRA, "export"), (LOGD,), (MATERIALS,):
        assert set(offered(*command, "--")) == listed_options(desk, *command)
    assert offered(TEPHRA, "run", "--backend", "") == ["gl", "vulkan"]
    assert offered(TEPHRA, "run", "--sand", "=", "c") == ["cpu"]
    assert offered(TEPHRA, "new", "--template", "sa") == ["sandbox"]
    assert offered(LOGD, "") == ["tail", "level"]
    assert offered(LOGD, "tail", "-n", "5", "--level", "w") == ["warning"]

    commands = offered(TEPHRA, "ctl", "--attach", "any", "")
    name = "a $(touch ran)"
    game = desk.game(desk.project({"entities": []}), "--edit", "--sand", "cpu", name=name)
    assert commands == list(game.ctl("help"))
    assert offered(TEPHRA, "ctl", "status", "") == []
    desk.env["PATH"] = f"{TEPHRA.parent}:{os.environ['PATH']}"
    for words in (TEPHRA, "ctl", "--attach", "a"), (LOGD, "tail", ""):
        assert [shlex.split(reply) for reply in offered(*words)] == [[name]]
    assert not (desk.root / "ran").exists()
