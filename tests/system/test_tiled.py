"""Importing Tiled's maps."""

import base64
import gzip
import json
import shutil
import struct
import zlib

import pytest

from harness import SOURCE, TEPHRA

RAW = struct.pack("<4I", 0, 0x80000002, 1, 1)
MAP = """<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="sheet.png"/>
<tile id="0"><objectgroup><object y="8" width="16" height="8"/></objectgroup></tile></tileset>
<layer id="1" width="2" height="2">%s</layer>
<objectgroup id="2"><object id="1" name="Box" type="crate" x="8" y="2"><point/>
<properties><property name="gold" type="int" value="3"/></properties></object></objectgroup></map>
"""
CSV = MAP % '<data encoding="csv">0,2147483650,\n1,1</data>'


def encoded(compression, data):
    text = base64.b64encode(data).decode()
    return MAP % f'<data encoding="base64" compression="{compression}">{text}</data>'


@pytest.fixture
def project(desk):
    shutil.copy(SOURCE / "docs/images/editor.png", desk.root / "sheet.png")
    crate = {"RigidBody": {}, "Collider": {"size": [4, 4]}}
    return desk.project({"entities": []}, files={"prefabs/crate.json": crate})


def bring(desk, project, text, status=0):
    (desk.root / "level.tmx").write_text(text)
    return desk.run(TEPHRA, "import", "level.tmx", "--project", project, status=status)


def entities(path):
    return {entity["id"]: entity for entity in json.loads(path.read_text())["entities"]}


def test_encodings_agree_and_a_prefab_lands_on_a_tile_shape(desk, project):
    scene = project / bring(desk, project, CSV).stdout.strip()
    first = entities(scene)
    assert first["tiled-layer-1"]["components"]["Tilemap"]["tiles"] == [0, 0x80000002, 1, 1]
    box = first["tiled-object-1"]
    assert (box["name"], box["components"]["Transform"]["position"]) == ("Box", [8, 30])
    assert box["components"]["Properties"] == {"names": ["class", "gold"], "values": ["crate", "3"]}
    for text in (encoded("", RAW), encoded("zlib", zlib.compress(RAW)),
                 encoded("gzip", gzip.compress(RAW))):
        assert bring(desk, project, text).stdout == "scenes/level.json\n"
        assert entities(scene) == first
    desk.run(TEPHRA, "run", project, "--headless", "--sand", "cpu", "--scene", "scenes/level.json",
             "--frames", 90, "--dump", "end.json")
    rested = entities(desk.root / "end.json")["tiled-object-1"]["components"]["Transform"]
    assert rested["position"][1] == pytest.approx(10, abs=0.6)


def test_importing_again_keeps_what_was_added(desk, project):
    scene = project / bring(desk, project, CSV).stdout.strip()
    scene.write_text(json.dumps({"entities": [*entities(scene).values(), {"id": "mine"}]}))
    bring(desk, project, CSV.replace("Box", "Chest"))
    assert "mine" in entities(scene) and entities(scene)["tiled-object-1"]["name"] == "Chest"


def test_a_refusal_names_its_cause_and_changes_nothing(desk, project):
    before = sorted(project.rglob("*"))
    for text, cause in ((CSV.replace("orthogonal", "isometric"), "isometric"),
                        (CSV.replace("sheet.png", "gone.png"), "gone.png"),
                        (encoded("zstd", RAW), "zstd"),
                        (encoded("zlib", zlib.compress(bytes(1 << 20))), "more than the 4")):
        assert cause in bring(desk, project, text, status=1).stderr
        assert sorted(project.rglob("*")) == before
    for name, data, cause in (("hero.aseprite", b"\x80\1\0\0\xe0\xa5", "export a sprite sheet"),
                              ("hero.png", b"\x89PNG", "copy it into assets/"),
                              ("none.tmx", b"", "the file is empty")):
        (desk.root / name).write_bytes(data)
        assert cause in desk.run(TEPHRA, "import", name, "--project", project, status=1).stderr


def test_a_million_tiles_in_json(desk, project):
    size = {"width": 1000, "height": 1000}
    cell = {"tilewidth": 16, "tileheight": 16}
    bring(desk, project, json.dumps({
        **size, **cell, "tilesets": [{"firstgid": 1, "image": "sheet.png", **cell}],
        "layers": [{"id": 1, "type": "tilelayer", **size, "data": [2] + [1] * 999999}]}))
    layer = entities(project / "scenes/level.json")["tiled-layer-1"]
    assert layer["components"]["Tilemap"]["tiles"] == "2 999999*1"
    desk.run(TEPHRA, "check", project)
