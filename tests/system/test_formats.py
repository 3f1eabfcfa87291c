"""Files of each format version. They are never regenerated: every later release has to read them.
"""

import json
import shutil

import pytest

from harness import SOURCE, TEPHRA


@pytest.fixture
def project(desk):
    return shutil.copytree(SOURCE / "tests/system/formats/1", desk.root / "formats")


def test_they_load_with_no_warning(desk, project):
    done = desk.run(TEPHRA, "check", project)
    assert "errors: 0, warnings: 0" in done.stdout


def test_every_field_keeps_its_name_and_value(desk, project):
    game = desk.game(project, "--edit", "--sand", "cpu")
    for entity in json.loads((project / "scenes/components.json").read_text())["entities"]:
        (name, stored), = entity["components"].items()
        loaded = game.ctl("entity.get", id=entity["id"])["components"][name]
        assert {field: loaded[field] for field in stored} == stored
    stored = json.loads((project / "materials/tar.json").read_text())
    loaded = game.ctl("material.get", name="tar")
    assert {field: loaded[field] for field in stored} == stored


def test_ui_sound_and_actions(desk, project):
    game = desk.game(project, "--edit", "--sand", "cpu", "--scene", "scenes/ui-and-sound.json")
    for entity in json.loads((project / "scenes/ui-and-sound.json").read_text())["entities"]:
        (name, stored), = entity["components"].items()
        assert stored.items() <= game.ctl("entity.get", id=entity["id"])["components"][name].items()
    stored = json.loads((project / "input.json").read_text())
    assert game.ctl("input.get")["actions"] == stored["actions"]


def test_cells_and_particles(desk, project):
    game = desk.game(project, "--edit", "--sand", "cpu", "--scene", "scenes/cells-1.json")
    assert game.ctl("sand.count") == {"air": 282, "sand": 40, "wall": 32, "water": 30}

    game.ctl("scene.open", path="scenes/cells-2.json")
    assert game.ctl("sand.count") == {"air": 278, "metal": 4, "sand": 48, "tar": 72}
    assert game.ctl("sand.count", rect=[0, 0, 24, 16])["sand"] == 31
    assert game.ctl("sand.sample", cell=[0, 15])["temperature"] == pytest.approx(500, abs=0.1)
