"""The editor's export dialog."""

import json
import os

from harness import EDITOR


def test_an_export_saves_first_names_what_is_missing_and_can_be_cancelled(desk, launch):
    ghost = {"id": "a", "components": {"Sprite": {"textureName": "<b>ghost"}}}
    project = desk.project({"entities": []}, files={"scenes/other.json": {"entities": [ghost]}})
    game = desk.game(project, "--edit", "--sand", "cpu")
    game.ctl("entity.create", name="Unsaved")
    editor = launch(EDITOR, project)
    editor.find("Scene view")
    editor.keys("ctrl+shift+e")
    dialog = editor.other("Export the Game")
    dialog.holds("Folder", f"{project}-export")
    dialog.find("Save and Export")
    dialog.keys("Return")
    dialog.shows("there is no texture '<b>ghost'")
    (project / "scenes/other.json").unlink()

    # A compiler waits for ever on this header.
    (project / "scripts").mkdir()
    os.mkfifo(project / "scripts/never.h")
    (project / "scripts/slow.c").write_text('#include "never.h"\n')
    dialog.click("Export")
    dialog.shows("Compiling the scripts")
    dialog.find("Progress of the export")
    dialog.click("Cancel")
    dialog.shows("was cancelled")
    assert not [name for name in os.listdir(desk.root) if "export" in name]

    (project / "scripts/slow.c").unlink()
    (project / "scripts/never.h").unlink()
    dialog.type("Folder", str(desk.root / "out"))
    dialog.find("Play It")
    scene = json.loads((desk.root / "out/tephra-data/project/scenes/main.json").read_text())
    assert [entity["name"] for entity in scene["entities"]] == ["Unsaved"]
    dialog.click("Close")
    editor.closes("Export the Game")
