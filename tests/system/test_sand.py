"""The sand of a real game: its commands, its edges, and saves in mid-splash."""

import struct
import zlib

import pytest

from harness import TEPHRA
from scripted import play, project

SCENE = {"sand": {"size": [64, 64]}, "entities": []}


@pytest.fixture
def game(desk):
    project = desk.project(SCENE)
    game = desk.game(project, "--edit", "--sand", "cpu")
    game.folder = project
    return game


def png(rows):
    """Of rows of (r, g, b, a), from the top."""
    def chunk(kind, body):
        checksum = struct.pack(">I", zlib.crc32(kind + body))
        return struct.pack(">I", len(body)) + kind + body + checksum

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    pixels = b"".join(b"\0" + bytes(part for pixel in row for part in pixel) for row in rows)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels))
            + chunk(b"IEND", b""))


def stroke(start, end, **more):
    return {"from": start, "to": end, **more}


def test_every_change_is_undone_exactly(game):
    game.ctl("sand.fill", material="sand", rect=[0, 0, 64, 20])
    before = game.ctl("sand.hash")
    for command, arguments in [
        ("sand.dig", stroke([5, 5], [20, 25], radius=3)),
        ("sand.heat", stroke([5, 5], [20, 5], degrees=300)),
        ("sand.throw", stroke([5, 18], [20, 18], radius=2, velocity=[40, 200])),
        ("sand.explode", {"position": [32, 15], "radius": 10}),
        ("sand.spawn", {"material": "water", "position": [9, 40], "velocity": [100, 0]}),
    ]:
        game.ctl(command, **arguments)
        after = game.ctl("sand.hash")
        assert after != before, command
        game.ctl("undo")
        assert game.ctl("sand.hash") == before, command
        game.ctl("redo")
        assert game.ctl("sand.hash") == after, command
        game.ctl("undo")


def test_ray_and_status(game):
    game.ctl("sand.fill", material="water", rect=[0, 10, 64, 5])
    game.ctl("sand.fill", material="rock", rect=[0, 0, 64, 10])
    down = stroke([3.5, 100], [3.5, -5])
    assert game.ctl("sand.ray", **down) == {
        "material": "water", "cell": [3, 14], "point": [3.5, 15], "normal": [0, 1], "distance": 85}
    assert game.ctl("sand.ray", material="rock", **down)["cell"] == [3, 9]
    assert game.ctl("sand.ray", material="lava", **down) == {}
    game.ctl("sand.throw", **stroke([0, 14], [63, 14], velocity=[0, 300]))
    game.ctl("step", frames=3)
    status = game.ctl("sand.status")
    assert (status["size"], status["tick"], status["particles"]) == ([64, 64], 3, 64)
    assert game.ctl("sand.count")["water"] == 320
    assert game.ctl("sand.count", rect=[0, 0, 64, 64])["water"] == 256


def test_import(game):
    red, blue, clear = (255, 0, 0, 255), (47, 127, 230, 255), (9, 9, 9, 0)
    (game.folder / "level.png").write_bytes(png([[red, clear], [blue, blue]]))
    game.ctl("sand.fill", material="wood", rect=[0, 0, 64, 64])
    palette = {"#ff0000": "lava", "#2f7fe6": "oil"}
    game.ctl("sand.import", path="level.png", cell=[10, 20], palette=palette)
    assert game.ctl("sand.count", rect=[10, 21, 2, 1]) == {"lava": 1, "wood": 1}
    assert game.ctl("sand.count", rect=[10, 20, 2, 1]) == {"oil": 2}
    game.ctl("sand.import", path="level.png", cell=[-1, 63])
    assert game.ctl("sand.sample", cell=[0, 63])["material"] == "water"

    before = game.ctl("sand.hash")
    for cause, arguments in [
        ("no #2f7fe6, which is at (0, 1)", {"palette": {"#ff0000": "lava"}}),
        ("did you mean 'lava'", {"palette": {"#ff0000": "lawa"}}),
        ("palette", {"palette": {"red": "lava"}}),
        ("palette", {"palette": [1]}),
        ("project.json", {"path": "project.json"}),
    ]:
        assert cause in game.refused("sand.import", **{"path": "level.png", **arguments})
    assert game.ctl("sand.hash") == before


@pytest.mark.parametrize("edges, left", [("wall", 16), ("void", None), ("wrap", 16)])
def test_edges(desk, edges, left):
    scene = {"sand": {"size": [32, 32], "edges": edges}, "entities": []}
    game = desk.game(desk.project(scene), "--paused", "--sand", "cpu")
    game.ctl("sand.fill", material="sand", rect=[8, 8, 4, 4])
    game.ctl("step", frames=200)
    assert game.ctl("sand.count").get("sand") == left
    assert (game.ctl("sand.status")["awakeChunks"] > 0) == (edges == "wrap")


def test_a_dump_carries_on_in_mid_splash(desk):
    project = desk.project(SCENE)
    game = desk.game(project, "--edit", "--sand", "cpu")
    game.ctl("sand.fill", material="water", rect=[0, 0, 64, 20])
    game.ctl("sand.fill", material="lava", rect=[0, 30, 10, 10])
    game.ctl("sand.fill", material="tnt", rect=[30, 12, 4, 4], temperature=400)
    game.ctl("scene.save")
    game.ctl("step", frames=8)
    assert game.ctl("sand.status")["particles"] > 50
    game.ctl("step", frames=40)
    expected = game.ctl("sand.hash")
    game.ctl("quit")

    desk.run(TEPHRA, "run", project, "--headless", "--sand", "cpu", "--sand-threads", "3",
             "--frames", "8", "--dump", project / "scenes/later.json")
    game = desk.game(project, "--paused", "--sand", "gpu", "--scene", "scenes/later.json")
    game.ctl("step", frames=40)
    assert game.ctl("sand.hash") == expected


def test_a_missing_material_is_kept_and_named(desk):
    project = desk.project(SCENE, files={"materials/tar.json": {"category": "liquid"}})
    game = desk.game(project, "--edit", "--sand", "cpu")
    game.ctl("sand.fill", material="tar", rect=[0, 30, 3, 3])
    game.ctl("scene.save")
    game.ctl("quit")
    (project / "materials/tar.json").unlink()
    checked = desk.run(TEPHRA, "check", project)
    assert "scenes/main.sand" in checked.stderr and "no material 'tar'" in checked.stderr
    game = desk.game(project, "--paused", "--sand", "cpu")
    game.ctl("step", frames=20)
    assert game.ctl("sand.count", rect=[0, 30, 3, 3]) == {"tar": 9}


def test_a_slip_in_a_name_makes_no_material(game):
    before = game.ctl("material.list")
    assert "did you mean 'water'" in game.refused("material.set", name="watr", density=5)
    game.ctl("material.set", name="Water", density=5)
    assert game.ctl("material.get", name="water")["density"] == 5
    assert game.ctl("material.list") == before
    game.ctl("material.set", name="watr", create=True)
    assert "watr" in game.ctl("material.list")


def test_saving_materials_checks_first_and_warns_of_comments(desk):
    project = desk.project(SCENE, files={"materials/tar.json": {}})
    tar = project / "materials/tar.json"
    tar.write_text("{ /* sticky */ }")
    game = desk.game(project, "--edit", "--sand", "cpu")
    game.ctl("material.set", name="acid", density=5)
    game.ctl("material.set", name="tar", density=5)
    tar.write_text('{"density": 7}')
    assert game.refused("material.save").count("tar.json") == 1
    assert not (project / "materials/acid.json").exists()
    tar.write_text("{ /* sticky */ }")
    warning = "materials/tar.json:1: saving dropped the comments"
    assert game.ctl("material.save") == {"warning": warning}


def test_files_reload(game):
    game.ctl("sand.fill", material="sand", rect=[0, 0, 64, 2])
    game.ctl("step", frames=5)
    (game.folder / "categories").mkdir()
    powder = game.folder / "categories/powder.json"
    powder.write_text('{"moves": ["upp"], "swapsWith": "gas"}')
    assert "categories/powder.json:1" in game.refused("material.reload")
    powder.write_text('{"moves": ["up"], "swapsWith": "gas"}')
    game.ctl("material.set", name="water", density=5)
    assert "discard" in game.refused("material.reload")
    game.ctl("material.reload", discard=True)
    assert game.ctl("material.get", name="water")["density"] == 1000
    game.ctl("undo", document="materials")
    assert game.ctl("material.get", name="water")["density"] == 5
    game.ctl("redo", document="materials")
    game.ctl("step", frames=60)
    assert game.ctl("sand.count", rect=[0, 62, 64, 2]) == {"sand": 128}


def test_import_guesses_only_plain_materials(game):
    colors = [(0, 0, 0, 255), (255, 255, 255, 255), (128, 128, 128, 255), (255, 255, 0, 255)]
    (game.folder / "level.png").write_bytes(png([colors]))
    game.ctl("sand.import", path="level.png")
    found = [game.ctl("sand.sample", cell=[x, 0])["material"] for x in range(4)]
    assert found[:2] == ["air", "snow"] and not {"mortar", "fire", "tnt", "nitro"} & set(found)
    assert "empty" in game.refused("sand.import", path="level.png", palette={})
    assert "outside" in game.refused("sand.spawn", material="sand", position=[64, 3])


def test_scripts_are_told_once_what_the_sand_refuses(desk):
    code = """
static void step(TpGame *game, float dt)
{
    TpSandRect all = tp_sand_bounds(game);
    TpSandStroke dot = {{4, 4}, {4, 4}};
    TpSandCell cells[1];
    size_t blasts;
    int done = tp_fill_cells(game, (TpSandRect){0, 0, 8, 2}, "water", 50);
    done += tp_paint_cells(game, dot, "watr", TP_OWN_TEMPERATURE);
    done += tp_dig_cells(game, dot, -1, 0) + tp_heat_cells(game, dot, 0);
    done += tp_throw_cells(game, dot, (TpVec2){0}) + tp_explode(game, (TpSandBlast){0});
    done += tp_spawn_cells(game, &(TpSandFlight){{-4, 4}}, 1, "sand", TP_OWN_TEMPERATURE);
    tp_watch_cells(game, all);
    tp_read_cells(game, (TpSandRect){0, 0, 1, 1}, cells);
    tp_blasts(game, &blasts);
    SAY("%d %d %s %d %d %d %zu", all.width, done, tp_material(game, cells[0].material).name,
        (int)tp_count_cells(game, all, NULL), tp_cell_temperature(game, 0, 0) > 30,
        tp_cast_cell_ray(game, dot.from, (TpVec2){4, 0}, NULL, NULL), blasts);
    tp_count_cells(game, all, &(TpSandFilter){"lavva"});
}
TP_SYSTEM(Main, .fixed_update = step);
"""
    folder = project(desk, code, sand={"size": [8, 8]}, files={"scenes/bare.json": {}})
    done = play(desk, folder, 5)
    assert done.stdout.splitlines()[-1].split()[1:] == "8 4 water 16 1 1 0".split()
    assert len(done.stderr.splitlines()) == 4
    assert "tp_paint_cells" in done.stderr and "'water'" in done.stderr and "'lava'" in done.stderr

    done = play(desk, folder, 5, "--scene", "scenes/bare.json")
    assert done.stdout.splitlines()[-1].split()[1:] == "0 0 air 0 0 0 0".split()
    assert done.stderr.count("the scene has no sand") == 7
