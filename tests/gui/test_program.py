"""The editor on a program that has its own main."""

from harness import EDITOR, Game
from programs import EXAMPLES, build


def test_the_editor_offers_only_what_a_program_has(desk, launch):
    command = build(desk, EXAMPLES / "first-window.c"), "--headless", "--name", "own", "--paused"
    process = desk.start(*command)
    Game(desk, "own").ctl("status")
    editor = launch(EDITOR, "--attach", "own")
    editor.shows("Edits last until the program ends")
    assert not editor.bus.has_state(editor.find("Stop"), "SENSITIVE")
    editor.keys("ctrl+s")
    editor.shows("no scene to save")
    editor.command("project settings")
    editor.shows("gives tp_open()")

    process.kill()
    editor.shows("The Program Has Ended")
    assert not {"Restart", "first-window-folder"} & {node.name for node in editor.widgets()}
    desk.start(*command)
    editor.shows("Paused at frame 0")
    assert [path.name for path in command[0].parent.iterdir()] == ["first-window"]
