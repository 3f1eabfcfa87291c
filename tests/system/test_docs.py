"""What the README, the manual and the manual pages mention exists."""

import re

import pytest

from harness import EDITOR, LOGD, MATERIALS, SANITIZED, SOURCE, TEPHRA

pytestmark = pytest.mark.skipif(SANITIZED, reason="the same files as in the plain build")

PAGES = {path: path.read_text() for path in (SOURCE / "README.md", *SOURCE.glob("docs/*.md"))}
TEXTS = {**PAGES, **{path: path.read_text().replace("\\-", "-")
                     for path in SOURCE.glob("data/man/*.1")}}
CODE = "libworld", "game", "editor-gtk", "material-editor", "logger-daemon"
FOLDERS = *CODE, "tests", "data", "docs"
FILES = [path.relative_to(SOURCE) for folder in FOLDERS for path in (SOURCE / folder).rglob("*")]


def prose(text):
    return re.sub(r"^```.*?^```", "", text, flags=re.M | re.S)


def mentions(pattern, view=str):
    """(page, match) pairs, of which there must be some."""
    found = {(page, each) for page, text in TEXTS.items()
             for each in re.findall(pattern, view(text), re.M)}
    assert found, pattern
    return sorted(found)


def unknown(pattern, is_known, view=str):
    return [f"{page.name}: {each}" for page, each in mentions(pattern, view) if not is_known(each)]


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(PAGES.get(page, "")), re.M)}


def test_links_lead_somewhere_and_every_page_and_image_has_one():
    broken, reached = [], set()
    for page, link in mentions(r"\]\((?!https?:)([^)]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = (page.parent / path).resolve() if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page.name}: {link}")
        if page.name == "README.md" or target.suffix != ".md":
            reached.add(target)
    assert broken == []
    assert set(SOURCE.glob("docs/**/*.*")) - reached == set()


def test_names_are_in_the_code():
    code = "\n".join((SOURCE / path).read_text() for path in FILES
                     if path.suffix in (".h", ".c") and path.parts[0] in CODE)
    names = set(re.findall(r"\b(?:tp_|TP_|Tp)\w+", code))
    assert unknown(r"\b(?:tp_|TP_|Tp)\w+\b(?!\*)", names.__contains__) == []


def test_paths_are_in_the_tree():
    endings = {"/".join(path.parts[start:]) for path in FILES for start in range(len(path.parts))}

    def exists(path):
        return path in endings or "NAME" in path

    roots = "|".join((*CODE, "tests", "data/samples"))
    rooted = rf"(?<![\w/.-])(?<!-C build/fuzz )(?:{roots})/[\w./-]*[\w/]"
    assert unknown(rooted, lambda path: exists(path.rstrip("/"))) == []
    assert unknown(r"`([\w/-]+\.(?:c|h|cpp|py))`", exists) == []
    assert unknown(r"<(tephra/[\w-]+\.h)>", exists) == []
    assert unknown(r"\./dev bench (\w+)", lambda name: exists(f"tests/bench/{name}.c")) == []


def test_commands_and_options_are_the_programs_own(desk):
    commands = set(desk.run(TEPHRA, "ctl", "--list").stdout.split())
    groups = "|".join({name.split(".")[0] for name in commands if "." in name})
    files = "json|c|h|lock"
    assert unknown(rf"`((?:{groups})\.(?!(?:{files})`)[a-z][\w.]*)`", commands.__contains__) == []
    assert unknown(r"tephra ctl (?:--attach \w+ )?([a-z][\w.]*)", commands.__contains__) == []

    subcommands = re.findall(r"^\.SS tephra (\w+)", TEXTS[SOURCE / "data/man/tephra.1"], re.M)
    assert unknown(r"(?:`|^|/)tephra ([a-z]+)", subcommands.__contains__) == []
    programs = [(TEPHRA, name) for name in subcommands] + [(LOGD,), (EDITOR,), (MATERIALS,)]
    helps = "".join(desk.run(*program, "--help").stdout for program in programs)
    option = r"(?<![\w-])--[a-z][a-z-]*"
    options = {*re.findall(option, helps), "--tools"}  # which only an exported game has

    def without_other_programs(text):
        return re.sub(r"\b(aseprite -|meson |pkg-config |tmxrasterizer )[^`\n]*", "", text)

    assert unknown(option, options.__contains__, without_other_programs) == []
