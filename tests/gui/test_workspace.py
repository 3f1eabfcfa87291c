"""The editor around its panels: the start page, docking, files, settings, play and recovery."""

import configparser
import json
import os
import re
import signal
from pathlib import Path

from PIL import Image

from harness import EDITOR, Game

SCENE = {"entities": [
    {"id": "box", "name": "Box", "components": {
        "Transform": {"position": [-100, 50]}, "Velocity": {"linear": [60, 0]},
        "Sprite": {"textureName": "assets/dot.png"}}},
]}

CONTROLS = {"push button", "toggle button", "check box", "radio button", "combo box", "text",
            "entry", "slider", "spin button", "page tab", "list", "table", "tree table",
            "menu item"}

# GTK falls back on the name of the widget's type.
NO_NAME = re.compile(r"((Gtk|Adw|Tp)\w+| )*")


def start(desk, launch, **options):
    project = desk.project(SCENE)
    (project / "assets").mkdir()
    Image.new("RGB", (4, 4), (255, 0, 200)).save(project / "assets/dot.png")
    editor = launch(EDITOR, project, **options)
    editor.shows("Box")
    return project, editor, Game(desk, "test")


def preferences(desk):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(Path(desk.env["XDG_CONFIG_HOME"]) / "tephra/tools.ini")
    return parser["tools"] if "tools" in parser else {}


def tabs(editor):
    return [node.name.removesuffix(" tab") for node in editor.widgets() if node.role == "page tab"]


def tab_place(editor, title):
    x, y, _, height = editor.box(editor.find(title + " tab"))
    return x + 20, y + height / 2


def answer(editor, question, text):
    editor.other(question).go_on_typing(text)
    editor.closes(question)


def open_file(editor, name):
    editor.focus()
    editor.screen.xdotool("mousemove", *map(round, editor.middle(name, "label")),
                          "click", "--repeat", 2, "--delay", 30, 1)


def test_panels_are_docked_remembered_and_reset(desk, launch):
    project, editor, _ = start(desk, launch)
    first = {title: tab_place(editor, title) for title in ("History", "Assets", "Scene")}

    def lands(title, where):
        editor.wait(lambda: where(*tab_place(editor, title)), f"{title} to land")

    # The splitter above a tab leaves it its clicks.
    tab = editor.find("Statistics tab")
    editor.click_at(editor.box(tab)[0] + 20, editor.box(tab)[1] + 4)
    editor.wait(lambda: editor.bus.has_state(tab, "SELECTED"), "the tab")

    editor.keys("F1")
    shortcuts = editor.other("Shortcuts")
    geometry = editor.screen.xdotool("getwindowgeometry", "--shell", shortcuts.xid)
    assert int(re.search(r"HEIGHT=(\d+)", geometry)[1]) < 700
    shortcuts.keys("Escape")
    editor.closes("Shortcuts")

    # Onto a row of tabs, near an edge, and onto no area.
    editor.drag(first["History"], (first["Assets"][0] + 120, first["Assets"][1]))
    lands("History", lambda x, y: y == first["Assets"][1] and x > first["Assets"][0])
    editor.drag(tab_place(editor, "Assets"), (first["Scene"][0], 300))
    lands("Assets", lambda x, y: (x, y) == first["Scene"])
    editor.drag(tab_place(editor, "Settings"), (500, 25))
    floating = editor.other("Settings")
    floating.keys("F6")
    editor.wait(lambda: Game(desk, "test").ctl("status")["frame"] == 1, "the main window's keys")
    handle = first["Scene"][0] - 37
    editor.drag((handle, 300), (handle + 40, 300))
    lands("Assets", lambda x, y: x > first["Scene"][0] + 30)
    widened = tab_place(editor, "Assets")
    editor.click("Close History")
    editor.wait(lambda: "History" not in tabs(editor), "the panel to close")
    editor.command("light style")
    editor.wait(lambda: min(editor.screen.picture().getpixel((900, 12))) > 200, "a light window")

    editor.keys("ctrl+q")
    editor.press("Leave Running")
    editor.ends()
    editor = launch(EDITOR, project)
    editor.other("Settings")
    editor.xid = editor.other("test – Tephra Editor").xid
    lands("Assets", lambda x, y: (x, y) == widened)
    assert "History" not in tabs(editor) and preferences(desk)["theme"] == "light"

    editor.command("history")
    editor.find("Undo history")
    editor.other("Settings").click("Close", "push button")
    editor.closes("Settings")
    editor.find("Settings tab")
    editor.command("reset the layout")
    editor.wait(lambda: first == {title: tab_place(editor, title) for title in first}, "the reset")


def test_a_new_project_has_settings_and_a_name_on_every_control(desk, launch):
    editor = launch(EDITOR)
    unnamed = set()

    def walk(place):
        unnamed.update((place, node.role) for node in editor.widgets()
                       if NO_NAME.fullmatch(node.name))

    editor.click("New Project…")
    dialog = editor.other("New Project")
    dialog.find("Empty")
    walk("the start page")
    dialog.go_on_typing("first", then=None)
    dialog.holds("Project name", "first")
    dialog.type("Folder", str(desk.root), then=None)
    dialog.type("Project name", "config")
    dialog.shows("not empty")
    dialog.type("Project name", "a <b> & c")
    editor.find("Scene view")
    editor.keys("ctrl+n")
    editor.holds("Entity name", "Entity")
    project, game = desk.root / "a <b> & c", Game(desk, "a <b> & c")

    for title in tabs(editor):
        tab = editor.click(title + " tab")
        editor.wait(lambda: editor.bus.has_state(tab, "SELECTED"), title)
        walk(title)

    editor.click("Settings tab")
    editor.click("Add a Sand Grid")
    editor.type("Sand size x", "40")
    editor.wait(lambda: game.ctl("sand.status")["size"] == [40, 288], "the new size")
    walk("Scene settings")
    editor.click("Project")
    editor.type("Window size y", "600")
    editor.wait(lambda: "600" in (project / "project.json").read_text(), "the project's file")
    walk("Project settings")
    editor.click("Undo in project.json")
    editor.holds("Window size y", "720")

    editor.click("Input")
    editor.type("New action", "jump")
    editor.click("Add a control to jump")
    editor.other("Press a Key for “jump”").keys("space")
    editor.find("Remove key:Space from jump")
    assert json.loads((project / "input.json").read_text())["actions"] == {"jump": ["key:Space"]}
    walk("Input settings")
    assert ("Hierarchy", "scroll bar") in unnamed
    assert [(place, role) for place, role in unnamed if role in CONTROLS] == []

    editor.click("History tab")
    editor.click("Add a sand grid", "label")
    editor.wait(lambda: game.ctl("sand.status")["size"] == [512, 288], "the step back")
    editor.command("close the project")
    editor.press("Discard")
    editor.click("Open a <b> & c")
    editor.find("Scene tab")
    assert not game.ctl("status")["recoverable"]


def test_files_and_prefabs(desk, launch):
    opened = desk.root / "opened"
    text_editor = desk.root / "gedit"
    text_editor.write_text(f'#!/bin/sh\necho "$@" > {opened}\n')
    text_editor.chmod(0o700)
    project, editor, game = start(desk, launch, env={"VISUAL": str(text_editor)})

    open_file(editor, "assets")
    x, y = editor.middle("dot.png", "label")
    editor.wait(lambda: editor.screen.picture().getpixel((x, y - 30)) == (255, 0, 200),
                "a thumbnail")
    editor.click("dot.png", "label")
    editor.keys("F2")
    answer(editor, "Rename or Move", "spot")
    editor.click("spot.png", "label")
    assert game.ctl("entity.get", id="box")["components"]["Sprite"]["textureName"] == \
        "assets/spot.png"
    editor.keys("Delete")
    editor.shows("is used by:\n\nscenes/main.json")
    editor.press("Cancel")
    editor.closes("Move to the Trash?")

    x, y, width, height = editor.box(editor.find("Files"))
    editor.drag(editor.middle("Box", "label"), (x + width - 20, y + height - 20))
    editor.shows("box.json")
    other = game.ctl("entity.create", prefab="prefabs/box.json", name="Other")["id"]
    open_file(editor, "box.json")
    editor.shows("Editing prefabs/box.json")
    editor.wait(lambda: "Other" not in editor.labels(), "the prefab alone")
    game.ctl("entity.set", id=".", components={"Sprite": {"layer": 7}})
    editor.shows("• Editing")
    editor.click("Save and Go Back")
    editor.shows("Other")
    assert game.ctl("entity.get", id=other)["components"]["Sprite"]["layer"] == 7

    editor.command("new folder")
    answer(editor, "New Folder", "props")
    editor.drag(editor.middle("box.json", "label"), editor.middle("props", "label"))
    editor.wait(lambda: game.ctl("entity.get", id=other)["prefab"] == "prefabs/props/box.json",
                "the move")

    editor.command("new scene")
    answer(editor, "New Scene", "two")
    editor.shows("unsaved changes to scenes/main.json")
    editor.other("Save Changes?").press("Save")
    editor.wait(lambda: game.ctl("status")["scene"] == "scenes/two.json", "the new scene")
    assert "Other" in (project / "scenes/main.json").read_text()
    editor.keys("ctrl+shift+s")
    answer(editor, "Save the Scene As", "three")
    editor.shows("scenes/three.json")
    editor.click("two.json", "label")
    editor.keys("Delete")
    editor.press("Move to Trash")
    editor.wait(lambda: "two.json" not in editor.labels(), "the file to go")
    assert (desk.root / "data/Trash/files/two.json").exists()

    editor.command("new script")
    answer(editor, "New Script", "wobble")
    editor.wait(lambda: opened.exists() and "scripts/wobble.c" in opened.read_text(), "the editor")


def test_edits_outlast_play_and_a_crash(desk, launch):
    _, editor, game = start(desk, launch)
    editor.click("Box", "label")
    editor.click("Play")
    editor.wait(lambda: game.ctl("status")["frame"] > 2, "play")
    editor.type("Transform rotation", "45")
    editor.type("Entity name", "Unwanted")
    editor.wait(lambda: game.ctl("entity.get", id="box")["name"] == "Unwanted", "both edits")
    editor.keys("ctrl+q")
    editor.shows("Edits made in play end with the game")
    editor.press("Cancel")
    editor.closes("Quit the Game Too?")
    editor.click("Stop")
    dialog = editor.other("Keep the Edits Made in Play?")
    assert not game.ctl("status")["unsaved"]
    dialog.click("Rename an entity to Unwanted")
    dialog.click("Keep")
    editor.shows("• test")
    kept = game.ctl("entity.get", id="box")
    assert (kept["name"], kept["components"]["Transform"]) == (
        "Box", {"position": [-100, 50], "scale": [1, 1], "rotation": 45})

    pid = game.ctl("status")["pid"]
    editor.command("own window")
    editor.wait(lambda: editor.screen.xdotool("search", "--onlyvisible", "--pid", pid), "a window")
    # The first picture compiles shaders, on a stack that is deeper than a trace is long.
    game.ctl("screenshot", path=str(desk.root / "drawn.png"))
    os.kill(pid, signal.SIGABRT)
    editor.shows("The Game Has Ended")
    editor.shows("tp_loop_run", editor.find("Trace"))
    editor.click("Restart with Unsaved Edits")
    editor.holds("Transform rotation", "45")

    # Restarted without them, they are still on offer.
    os.kill(game.ctl("status")["pid"], signal.SIGKILL)
    editor.click("Restart")
    editor.holds("Transform rotation", "0")
    editor.click("Recover Them")
    editor.holds("Transform rotation", "45")
    editor.keys("ctrl+z")
    editor.holds("Transform rotation", "0")
    editor.wait(lambda: "Recover Them" not in editor.labels(), "the offer to go")
