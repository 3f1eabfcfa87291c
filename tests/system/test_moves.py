"""Moving a project's files: everything that names them follows."""

import json
import random
import time

import pytest
from PIL import Image

from harness import TEPHRA, Tool

SCENE = """{ // The first level.
  "sand": {"size": [32, 32]},
  "entities": [
    {"id": "a", "name": "assets/art/crate.png", "prefab": "prefabs/crate.json"},
    {"id": "b", "components": {"Sprite": {"file": "crate"},
      "Text": {"text": "assets/art/crate.png"}, "Door": {"icon": "assets/art/crate.png"}}},
    {"id": "c", "prefab": "prefabs\\\\Cart.xml"}
  ]}"""
CART = """<!-- file="assets/art/crate.png" -->
<entity><sprite file='assets/art/crate.png'/><entity prefab="prefabs/crate.json"/></entity>"""


@pytest.fixture
def project(desk):
    folder = desk.project(SCENE, files={
        "prefabs/crate.json": {"Sprite": {"textureName": "assets/art/crate.png"}},
        "prefabs/cart.xml": CART,
        "scenes/other.json": {"entities": [{"id": "x", "prefab": "prefabs/crate.json"}]},
        "notes/hints.c": 'const char *icon = "crate";',
    })
    (folder / "assets/art").mkdir(parents=True)
    Image.new("RGB", (2, 2)).save(folder / "assets/art/crate.png")
    return folder


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("[!.]*")
            if path.is_file() and ".tephra" not in path.parts}


def texture(game, entity):
    return game.ctl("entity.get", id=entity)["components"]["Sprite"]["textureName"]


def move(game, source, target):
    return game.ctl("asset.move", **{"from": source, "to": target})


def test_files_follow_and_keep_their_layout(desk, project):
    game = desk.game(project, "--edit")
    assert {use["file"]: use["count"] for use in game.ctl("asset.uses", path="assets/art")} == {
        "prefabs/cart.xml": 1, "prefabs/crate.json": 1, "scenes/main.json": 2}
    assert move(game, "assets/art", "assets/props")["scripts"] == []
    assert texture(game, "b") == "crate"
    new = "assets/R&D's box.png"
    assert move(game, "assets/props/crate.png", new) == {
        "updated": ["prefabs/cart.xml", "prefabs/crate.json", "scenes/main.json"],
        "scripts": ["notes/hints.c"]}
    move(game, "prefabs/cart.xml", "prefabs/Wagon.xml")
    assert (project / "scenes/main.json").read_text() == (
        SCENE.replace('"crate"', f'"{new}"').replace("\\\\Cart", "/Wagon")
        .replace('"icon": "assets/art/crate.png', f'"icon": "{new}'))
    assert (project / "prefabs/Wagon.xml").read_text() == CART.replace(
        "'assets/art/crate.png'", "'assets/R&amp;D&apos;s box.png'")
    assert [texture(game, each) for each in "abc"] == [new] * 3
    assert not game.ctl("status")["unsaved"]

    game.ctl("entity.destroy", id="c")
    assert game.ctl("asset.uses", path="prefabs/Wagon.xml") == []
    game.ctl("scene.save")
    saved = json.loads((project / "scenes/main.json").read_text())["entities"]
    assert saved[0]["components"] == {} and saved[1]["components"]["Door"] == {"icon": new}
    desk.run(TEPHRA, "check", project)


def test_histories_and_journals_follow(desk, project):
    game = desk.game(project, "--edit", "--scene", "scenes/other.json")
    game.ctl("entity.create", id="y", prefab="prefabs/crate.json")
    game.ctl("quit")
    game = desk.game(project, "--edit")
    game.script([("sand.fill", {"material": "rock", "rect": [0, 0, 3, 3]}), ("scene.save", {}),
                 ("entity.destroy", {"id": "a"})])
    move(game, "prefabs/crate.json", "prefabs/props/box.json")
    move(game, "assets/art/crate.png", "assets/box.png")
    move(game, "scenes/main.json", "scenes/levels/one.json")
    move(game, "scenes/other.json", "scenes/levels/two.json")
    game.ctl("entity.destroy", id="b")
    game.process.kill()
    game.process.wait()

    game = desk.game(project, "--edit")
    game.ctl("scene.recover")
    game.ctl("undo", steps=2)
    assert game.ctl("entity.get", id="a")["prefab"] == "prefabs/props/box.json"
    assert texture(game, "a") == texture(game, "b") == "assets/box.png"
    assert game.ctl("sand.count")["rock"] == 9
    assert sorted(path.name for path in (project / "scenes").rglob("*.*")) == [
        "one.json", "one.sand", "two.json"]
    game.ctl("scene.open", path="scenes/levels/two.json")
    assert game.ctl("scene.recover") == {"edits": 1}
    assert texture(game, "y") == "assets/box.png"


def test_an_open_prefab_follows_and_so_do_its_instances(desk, project):
    game = desk.game(project, "--edit")
    game.ctl("entity.destroy", id="c")
    game.ctl("prefab.open", path="prefabs/crate.json")
    root = game.ctl("entity.list")[0]["id"]
    game.ctl("entity.set", id=root, components={"Sprite": {"size": [5, 5]}})
    move(game, "prefabs/crate.json", "prefabs/box.json")
    move(game, "assets/art/crate.png", "assets/box.png")
    game.ctl("prefab.write")
    game.ctl("prefab.close")
    game.ctl("undo")
    for entity in ("a", "c/1"):
        sprite = game.ctl("entity.get", id=entity)["components"]["Sprite"]
        assert (sprite["size"], sprite["textureName"]) == ([5, 5], "assets/box.png")
    assert sorted(path.name for path in (project / "prefabs").iterdir()) == ["box.json", "cart.xml"]


def test_a_refused_move_changes_nothing(desk, project):
    game = desk.game(project, "--edit")
    (project / "scenes/other.json").chmod(0o444)
    before = contents(project)
    for source, target, cause in [
        ("prefabs/crate.json", "prefabs/box.json", "other.json: not saved: the file is read-only"),
        ("prefabs/crate.json", "prefabs/cart.xml", "exists already"),
        ("prefabs/cart.xml", "prefabs/cart.json", "has to end in .xml"),
        ("assets", "assets/inner", "into itself"), ("assets/none.png", "a.png", "no such file"),
        ("assets", "../assets", "outside the project"), ("project.json", "p.json", "stays"),
        ("assets/art", "project.json/art", "cannot be moved"),
        ("scenes/main.json", "prefabs/main.json", "not for scenes"),
    ]:
        assert cause in game.refused("asset.move", **{"from": source, "to": target})
    assert contents(project) == before and texture(game, "a") == "assets/art/crate.png"


def test_a_move_that_is_killed_is_finished(desk, project):
    for number in range(30):
        (project / f"scenes/copy-{number}.json").write_text(SCENE)
    names = ["prefabs/crate.json", "prefabs/box.json"]
    chance = random.Random(1)
    game = desk.game(project, "--edit")
    game.ctl("entity.create", id="new", prefab=names[0])
    for _ in range(4):
        tool = Tool(desk)
        tool.send("asset.move " + json.dumps({"from": names[0], "to": names[1]}))
        # The files are rewritten once the prefab has its new name.
        while not (project / names[1]).exists():
            assert game.process.poll() is None
        time.sleep(chance.random() * 0.002)
        game.process.kill()
        game.process.wait()
        tool.process.kill()
        game = desk.game(project, "--edit")
        game.ctl("scene.recover")
        assert game.ctl("entity.get", id="new")["prefab"] == names[1]
        assert not [path for path, data in contents(project).items() if names[0].encode() in data]
        names.reverse()
