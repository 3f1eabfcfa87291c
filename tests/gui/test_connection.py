"""How the tools find, start, share and leave a game, and what they say when they cannot."""

import json
import signal

import pytest

from harness import EDITOR, MATERIALS, TEPHRA, Game, wait_for

SCENE = {"entities": [{"id": "box", "name": "Box", "components": {"Transform": {}}}]}


def running(desk):
    return "test" in desk.run(TEPHRA, "list").stdout


@pytest.mark.parametrize("program", [EDITOR, MATERIALS], ids=lambda path: path.name)
def test_the_command_line(desk, program):
    assert "--attach=NAME" in desk.run(program, "--help").stdout
    assert desk.run(program, "--version").stdout.startswith(program.name + " ")
    assert "--frob" in desk.run(program, "--frob", status=2).stderr
    assert "one project" in desk.run(program, "a", "b", status=2).stderr
    message, = desk.run(program, status=1, env={"GDK_BACKEND": "x11"}).stderr.splitlines()
    assert "cannot open a display" in message


def test_each_fault_of_a_project_has_a_page(desk, launch):
    editor = launch(EDITOR, desk.root / "test")
    editor.shows("Cannot Open the Project")
    editor.shows(str(desk.root / "test"))

    desk.project('{"entities": [\n{"id" "box"}]}')
    editor.click("Try Again")
    editor.shows("scenes/main.json:2:")

    slime = {"name": "slime", "rules": [{"when": {"touching": "<wat&er>"}, "become": "air"}]}
    project = desk.project(SCENE, files={"materials/slime.json": slime})
    editor.click("Try Again")
    editor.shows("<wat&er>")

    (project / "materials/slime.json").unlink()
    editor.click("Try Again")
    editor.shows("Box")


def test_no_graphics_has_a_page(desk, launch):
    editor = launch(EDITOR, desk.project(SCENE),
                    env={"MESA_GL_VERSION_OVERRIDE": "3.3", "VK_ICD_FILENAMES": "none"})
    editor.shows("The Game Cannot Draw")
    editor.shows("OpenGL 4.3")
    editor.click("Box", "label")
    editor.holds("Entity name", "Box")


def test_games_are_offered_and_a_dead_one_is_restarted(desk, launch):
    editor = launch(EDITOR)
    editor.shows("Welcome to Tephra")
    desk.game(desk.project({"entities": []}, name="other"), "--edit")
    game = desk.game(desk.project(SCENE), "--edit")

    tool = launch(MATERIALS)
    tool.shows("Several Games Are Running")
    tool.keys("ctrl+q")
    tool.ends()

    editor.click("Attach to test")
    editor.click("Box", "label")
    editor.holds("Entity name", "Box")
    game.process.kill()
    editor.shows("The Game Has Ended")
    game = desk.game(desk.root / "test", "--edit")
    wait_for(lambda: game.ctl("status")["tools"] == 2, "the editor to attach again by itself")
    editor.shows("Box")
    game.process.kill()
    editor.shows("The Game Has Ended")
    editor.click("Restart")
    editor.holds("Entity name", "Box")
    assert game.ctl("status")["pid"] != game.process.pid


def test_a_game_that_was_only_attached_to_is_left_running(desk, launch):
    project = desk.project(SCENE)
    game = desk.game(project, "--edit")
    editor = launch(EDITOR, project)
    editor.shows("Box")
    game.ctl("entity.set", id="box", name="Crate")
    editor.keys("ctrl+q")
    editor.press("Don’t Save")
    editor.ends()
    assert game.ctl("status")["unsaved"]


def test_a_killed_editor_leaves_its_game_playing(desk, launch):
    editor = launch(EDITOR, desk.project(SCENE), "--play")
    editor.find("Pause")
    editor.process.kill()
    editor.process.wait()
    game = Game(desk, "test")
    frame = game.ctl("status")["frame"]
    wait_for(lambda: game.ctl("status")["frame"] > frame + 10, "more frames")


def test_the_starter_asks_about_all_work_and_quits_its_game(desk, launch):
    project = desk.project(SCENE)
    editor = launch(EDITOR, project)
    editor.shows("Box")
    game = Game(desk, "test")
    game.ctl("entity.set", id="box", name="Crate")
    game.ctl("material.set", name="oil", density=5)

    editor.keys("ctrl+q")
    editor.shows("changes to the scene and the materials")
    editor.press("Cancel")
    editor.wait(lambda: "Save Changes?" not in editor.labels(), "the question to go")
    editor.keys("ctrl+q")
    editor.shows("Save Changes?")
    editor.press("Save", editor.find("Save Changes?", "dialog"))
    editor.ends()
    wait_for(lambda: not running(desk), "the game to quit")
    assert "Crate" in (project / "scenes/main.json").read_text()
    assert json.loads((project / "materials/oil.json").read_text())["density"] == 5


def test_a_started_game_lasts_as_long_as_any_tool(desk, launch):
    project = desk.project(SCENE)
    editor = launch(EDITOR, project)
    editor.shows("Box")
    tool = launch(MATERIALS, project)
    tool.shows("lava")

    editor.keys("ctrl+q")
    editor.press("Quit Game")
    editor.ends()
    tool.keys("F6")
    wait_for(lambda: Game(desk, "test").ctl("status")["frame"] == 1, "the step")

    tool.process.send_signal(signal.SIGTERM)
    tool.ends()
    wait_for(lambda: not running(desk), "the game to quit")
