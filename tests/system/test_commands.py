"""Commands on a real game: entities, undo, saving, play control, sand and materials."""

import json
import resource

import pytest

from harness import SOURCE, Tool

SCENE = {"sand": {"size": [64, 64]}, "entities": [
    {"id": "floor", "name": "Floor", "components": {
        "Transform": {"position": [0, -5]}, "Collider": {"size": [500, 10]}}},
    {"id": "box", "name": "Box", "components": {
        "Transform": {"position": [0, 100]}, "Sprite": {}, "Collider": {},
        "RigidBody": {"bounciness": 0.5}}},
]}
CRATE = {"name": "Crate", "Transform": {}, "Sprite": {"size": [8, 8]},
         "children": [{"id": "lid", "Transform": {"position": [0, 4]}}]}


@pytest.fixture
def game(desk):
    project = desk.project(SCENE, files={"prefabs/crate.json": CRATE})
    game = desk.game(project, "--edit", "--sand", "cpu")
    game.scene = project / "scenes/main.json"
    game.folder = project
    return game


def position(game, id, **arguments):
    return game.ctl("entity.get", id=id, **arguments)["components"]["Transform"]["position"]


def move(game, id, to, **arguments):
    game.ctl("entity.set", id=id, components={"Transform": {"position": to}}, **arguments)


def test_every_command_is_in_the_manual(game):
    commands = game.ctl("help")
    assert commands["sand.fill"]["arguments"]["rect"]["required"]
    manual = (SOURCE / "docs/commands.md").read_text()
    assert [name for name in commands if f"`{name}`" not in manual] == []


def test_status(game):
    expected = {"mode": "edit", "frame": 0, "entities": 2, "pid": game.process.pid,
                "backend": "gl", "sand": "cpu", "unsaved": False}
    assert expected.items() <= game.ctl("status").items()


def test_entities(game):
    id = game.ctl("entity.create", name="New", parent="box", components={"Sprite": {}})["id"]
    game.ctl("entity.set", id=id, components={"Sprite": {"size": [1, 2]}, "Velocity": {}})
    game.ctl("entity.set", id=id, components={"Sprite": {"color": "#010203"}})
    entity = game.ctl("entity.get", id=id)
    assert (entity["name"], entity["parent"]) == ("New", "box")
    assert entity["components"]["Sprite"]["size"] == [1, 2]
    assert entity["components"]["Sprite"]["color"] == [1, 2, 3, 255]
    assert entity["components"]["Velocity"] == {"linear": [0, 0], "angular": 0}

    terms = {"with": ["Sprite"], "without": ["Velocity"]}
    assert game.ctl("entity.list", **terms) == [{"id": "box", "name": "Box"}]
    game.ctl("entity.remove", id=id, component="Velocity")
    assert len(game.ctl("entity.list", **terms)) == 2
    assert game.ctl("entity.pick", position=[10, 110]) == {"id": "box"}
    assert game.ctl("entity.pick", position=[50, 110]) == {}
    game.ctl("entity.destroy", id="box")
    assert game.ctl("entity.list") == [{"id": "floor", "name": "Floor"}]


def test_a_failed_command_changes_nothing(game):
    def state():
        return [game.ctl("entity.get", id="box"), game.ctl("entity.list"), game.ctl("sand.hash"),
                game.ctl("material.get", name="water"), game.ctl("status")]

    before = state()
    moved = {"Transform": {"position": [1, 1]}}
    for cause, command, arguments in [
        ("entity.set", "entity.sat", {}),
        ("'idd'", "entity.get", {"idd": "box"}),
        ("'id'", "entity.get", {}),
        ("ghost", "entity.destroy", {"id": "ghost"}),
        ("Sprite", "entity.set", {"id": "box", "components": {**moved, "Sprit": {}}}),
        ("color", "entity.set", {"id": "box", "components": {**moved, "Sprite": {"colr": 1}}}),
        ("ancestor", "entity.set", {"id": "box", "name": "X", "parent": "box"}),
        ("box", "entity.create", {"id": "box"}),
        ("water", "entity.create", {"components": {"Emitter": {"material": "watter"}}}),
        ("none.json", "entity.create", {"prefab": "prefabs/none.json"}),
        ("Velocity", "entity.remove", {"id": "box", "component": "Velocity"}),
        ("Sprite", "entity.list", {"with": ["Sprit"]}),
        ("water", "sand.fill", {"material": "watter", "rect": [0, 0, 5, 5]}),
        ("rect", "sand.fill", {"material": "water", "rect": [0, 0, 5]}),
        ("negative", "sand.fill", {"material": "water", "rect": [0, 0, -5, 5]}),
        ("temperature", "sand.fill", {"material": "ice", "rect": [0, 0, 5, 5], "temperature": 1e9}),
        ("density", "material.set", {"name": "water", "viscosity": 0.5, "densty": 5}),
        ("frames", "step", {"frames": -1}),
        ("not playing", "pause", {}),
        ("not playing", "entity.list", {"world": "play"}),
        ("nothing to undo", "undo", {}),
        ("none.json", "scene.open", {"path": "scenes/none.json"}),
        ("outside", "scene.save", {"path": "../out.json"}),
        ("not for scenes", "scene.save", {"path": "project.json"}),
    ]:
        assert cause in game.refused(command, **arguments), (command, arguments)
    assert state() == before


def test_play_works_on_a_copy(game):
    game.ctl("sand.fill", material="sand", rect=[10, 40, 8, 8])
    cells = game.ctl("sand.hash")
    game.ctl("step", frames=30)
    assert game.ctl("status")["mode"] == "paused" and game.ctl("status")["frame"] == 30
    assert position(game, "box")[1] == pytest.approx(100 - 600 * 0.5 ** 2 / 2, abs=3)
    assert position(game, "box", world="edit") == [0, 100]
    game.ctl("step", frames=15)
    assert game.ctl("entity.get", id="box")["components"]["RigidBody"]["velocity"][1] > 0

    spark = game.ctl("entity.create")["id"]
    assert game.ctl("entity.get", id=spark)["id"] == spark
    game.ctl("entity.destroy", id="floor")
    assert "stop first" in game.refused("undo")
    assert "stop first" in game.refused("scene.open", path="scenes/main.json")
    game.ctl("stop")
    assert [entity["id"] for entity in game.ctl("entity.list")] == ["box", "floor"]
    assert position(game, "box") == [0, 100] and game.ctl("sand.hash") == cells


def test_merged_edits_are_undone_as_one(game):
    for x in range(3):
        move(game, "box", [x, 0], merge="drag")
    move(game, "box", [9, 9], merge="another")
    game.ctl("undo")
    assert position(game, "box") == [2, 0]
    game.ctl("undo")
    assert position(game, "box") == [0, 100] and not game.ctl("status")["unsaved"]
    game.ctl("redo")
    assert position(game, "box") == [2, 0] and game.ctl("status")["unsaved"]


def test_saving(game):
    written = game.scene.read_bytes()
    game.ctl("scene.save")
    assert game.scene.read_bytes() == written

    move(game, "box", [1, 2])
    game.ctl("sand.fill", material="wood", rect=[60, 60, 10, 10])
    assert "unsaved" in game.refused("scene.open", path="scenes/main.json")
    game.ctl("step", frames=5)
    game.ctl("scene.save")
    game.ctl("stop")
    canonical = game.scene.read_text().splitlines()

    move(game, "box", [3, 4])
    game.ctl("scene.open", path="scenes/main.json", discard=True)
    assert position(game, "box") == [1, 2]
    assert game.ctl("sand.count") == {"air": 64 * 64 - 16, "wood": 16}
    move(game, "box", [5, 6])
    game.ctl("scene.save")
    changed = [a for a, b in zip(game.scene.read_text().splitlines(), canonical) if a != b]
    assert [line.strip() for line in changed] == ['"Transform": {"position": [5, 6]}']


def test_other_files_are_not_taken_for_the_scene(game):
    other = game.folder / "scenes/other.json"
    other.write_text('{"entities": [{"id": "precious"}]}')
    assert "exists" in game.refused("scene.save", path="scenes/other.json")
    for path in ("prefabs/crate.json", "Project.json"):
        assert "not for scenes" in game.refused("scene.open", path=path)
        assert "not for scenes" in game.refused("scene.save", path=path, overwrite=True)
    assert "precious" in other.read_text()
    game.ctl("scene.save", path="scenes/other.json", overwrite=True)
    assert "precious" not in other.read_text()


def test_a_copied_scene_keeps_its_cells(game):
    game.ctl("sand.fill", material="wood", rect=[0, 0, 2, 2])
    game.ctl("scene.save")
    (game.folder / "scenes/copy.json").write_bytes(game.scene.read_bytes())
    game.ctl("sand.fill", material="wood", rect=[0, 0, 3, 3])
    game.ctl("scene.save")
    for path, wood in (("scenes/copy.json", 4), ("scenes/main.json", 9)):
        game.ctl("scene.open", path=path)
        assert game.ctl("sand.count")["wood"] == wood


def test_moving_an_entity_of_the_sample_changes_one_line(desk):
    project = desk.sandbox()
    scene, cells = project / "scenes/main.json", project / "scenes/main.sand"
    lines, packed = scene.read_text().splitlines(), cells.read_bytes()
    game = desk.game(project, "--edit", "--sand", "cpu")
    move(game, "box-1", [0.1, 2])
    game.ctl("scene.save")
    assert sum(a != b for a, b in zip(scene.read_text().splitlines(), lines, strict=True)) == 1
    assert cells.read_bytes() == packed


def test_an_override_stays_on_its_child_when_the_prefab_gains_another(game):
    wheels = [{"name": "wheel", "Transform": {"position": [x, 0]}} for x in (1, 2, 3)]
    car = game.folder / "prefabs/car.json"
    car.write_text(json.dumps({"children": wheels}))
    game.ctl("entity.create", id="car", prefab="prefabs/car.json")
    game.ctl("entity.set", id="car/wheel-3", components={"Transform": {"rotation": 45}})
    game.ctl("scene.save")
    car.write_text(json.dumps({"children": [{"name": "roof"}, {}, *wheels]}))
    game.ctl("scene.open", path="scenes/main.json")
    transform = game.ctl("entity.get", id="car/wheel-3")["components"]["Transform"]
    assert (transform["position"], transform["rotation"]) == ([3, 0], 45)


def test_saving_warns_when_it_drops_comments(game):
    (game.folder / "scenes/two.json").write_text('// a note\n{"entities": []}')
    game.ctl("scene.open", path="scenes/two.json")
    assert game.ctl("scene.save") == {}
    game.ctl("entity.create")
    assert "comments" in game.ctl("scene.save")["warning"]


def test_a_file_changed_on_disk_is_not_overwritten(game):
    move(game, "box", [1, 2])
    game.scene.write_text("{}")
    assert "changed on disk" in game.refused("scene.save")
    assert game.scene.read_text() == "{}"
    game.ctl("scene.save", overwrite=True)
    assert len(json.loads(game.scene.read_text())["entities"]) == 2


def test_a_failed_save_keeps_the_file_and_the_edits(game):
    written = game.scene.read_bytes()
    game.ctl("entity.set", id="box", name="x" * 20000)
    tool = Tool(game.desk)
    tool.send("status")
    assert tool.reply()["unsaved"]
    unlimited = resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (10000, unlimited[1]))
    tool.send("scene.save")
    assert "main.json" in tool.reply()["error"]
    resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert game.scene.read_bytes() == written and game.ctl("status")["unsaved"]
    assert [file.name for file in game.scene.parent.iterdir()] == ["main.json"]
    game.ctl("scene.save")
    assert "x" * 20000 in game.scene.read_text()


def test_a_failed_open_keeps_the_world(game):
    (game.folder / "scenes/bad.json").write_text('{"entities": [{"id": "a"},\n{"id": "a"}]}')
    move(game, "box", [1, 2])
    assert game.refused("scene.open", path="scenes/bad.json", discard=True).startswith(
        "scenes/bad.json:2:")
    assert position(game, "box") == [1, 2] and game.ctl("status")["unsaved"]


def test_prefabs(game):
    game.ctl("prefab.save", id="box", path="prefabs/box.json")
    game.ctl("entity.create", id="twin", prefab="prefabs/box.json")
    move(game, "twin", [7, 7])
    assert game.ctl("entity.get", id="twin")["components"]["RigidBody"]["bounciness"] == 0.5
    game.ctl("scene.save")
    [twin] = [e for e in json.loads(game.scene.read_text())["entities"] if e["id"] == "twin"]
    assert twin["components"] == {"Transform": {"position": [7, 7]}}


def test_material_edits_are_live_outlast_stop_and_save(game):
    game.ctl("sand.fill", material="sand", rect=[0, 0, 64, 8])
    game.ctl("sand.fill", material="water", rect=[0, 8, 64, 16])
    game.ctl("step", frames=120)
    assert game.ctl("sand.count", rect=[0, 0, 64, 8]) == {"sand": 512}
    game.ctl("material.set", name="water", density=3000)
    game.ctl("step", frames=600)
    assert game.ctl("sand.count", rect=[0, 0, 64, 14]) == {"water": 64 * 14}

    game.ctl("stop")
    game.ctl("undo", document="materials")
    assert game.ctl("material.get", name="water")["density"] == 1000
    game.ctl("redo", document="materials")
    assert game.ctl("status")["materialsUnsaved"]
    game.ctl("material.save")
    assert json.loads((game.folder / "materials/water.json").read_text())["density"] == 3000
    assert not game.ctl("status")["materialsUnsaved"]
