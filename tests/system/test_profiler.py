"""The profiler's and the storage's commands, on a real game."""

import json
from collections import defaultdict

import pytest

SCENE = {"sand": {"size": [96, 64]}, "entities": [
    {"id": "box", "components": {"Transform": {"position": [9, 9]}, "Sprite": {}, "Velocity": {}}},
    {"id": "bare", "components": {"Transform": {}}}]}


def zones(table):
    return {(zone["kind"], zone["name"]): zone for zone in table["zones"]}


def check_nesting(events):
    """Perfetto drops a slice that overlaps another of its track without nesting in it."""
    tracks = defaultdict(list)
    for event in events:
        if event["ph"] == "X":
            start = round(event["ts"] * 1000)
            tracks[event["tid"]].append((start, start + round(event["dur"] * 1000)))
    for slices in tracks.values():
        ends = []
        for start, end in sorted(slices, key=lambda pair: (pair[0], -pair[1])):
            while ends and ends[-1] <= start:
                ends.pop()
            assert not ends or end <= ends[-1]
            ends.append(end)


def test_the_table_and_the_trace(desk):
    game = desk.game(desk.project(SCENE), "--edit", "--sand", "cpu")
    assert game.ctl("profile.table")["frames"] == 0
    assert "play or step first" in game.refused("profile.export", path="trace.json")
    assert "600" in game.refused("profile.table", frames=601)
    game.ctl("step", frames=700)
    assert game.ctl("profile.table")["counters"]["awake chunks"] == 0
    game.ctl("sand.fill", material="sand", rect=[40, 50, 4, 4])
    game.ctl("step", frames=5)

    table = game.ctl("profile.table")
    assert table == game.ctl("profile.table"), "a paused game keeps its frames"
    assert table["frames"] == 600 and 0 < table["cpu"] <= table["worst"]
    assert sum(zone["self"] for zone in table["zones"]) == pytest.approx(table["cpu"], abs=1e-4)
    for name in ("step", "sand", "physics", "transforms"):
        zone = zones(table)["stage", name]
        assert zone["calls"] >= 1 and 0 < zone["self"] <= zone["total"] <= zone["worst"]
    counters = table["counters"]
    assert counters["entities"] == 2 and 0 < counters["awake chunks"] <= 6
    assert counters["arena bytes"] == game.ctl("world.stats")["arena"]["committed"]

    for command in ("profile.export", "screenshot"):
        assert "the file exists" in game.refused(command, path="test/scenes/main.json")
    assert json.loads((desk.root / "test/scenes/main.json").read_text()) == SCENE
    game.ctl("profile.export", path="trace.json", frames=1)
    assert game.ctl("profile.export", path="trace.json", frames=50) == {"frames": 50}
    events = json.loads((desk.root / "trace.json").read_text())["traceEvents"]
    assert [e["args"]["step"] for e in events if e["name"] == "frame"] == list(range(656, 706))
    assert [e["args"]["value"] for e in events if e["name"] == "entities"] == [2] * 50
    assert sum(e["name"] == "physics" for e in events) == 50
    check_nesting(events)


@pytest.mark.parametrize("backend", ["gl", "vulkan"])
def test_the_device_is_timed(desk, backend):
    game = desk.game(desk.project(SCENE), "--paused", "--sand", "gpu", "--backend", backend,
                     "--effects", "off")
    game.ctl("sand.fill", material="sand", rect=[40, 50, 4, 4])
    game.ctl("step", frames=8)
    game.ctl("screenshot", path="picture.png")
    table = game.ctl("profile.table")
    assert {("gpu", "sand"), ("gpu", "scene"), ("stage", "render")} <= zones(table).keys()
    assert table["gpu"] > 0
    assert table["counters"]["draw calls"] >= 2 and table["counters"]["awake chunks"] > 0
    game.ctl("profile.export", path="trace.json")
    check_nesting(json.loads((desk.root / "trace.json").read_text())["traceEvents"])


def test_world_statistics(desk):
    many = [{"components": {"Transform": {}, "Velocity": {}}}] * 3000
    project = desk.project({"entities": SCENE["entities"] + many})
    game = desk.game(project, "--edit", "--sand", "cpu")
    stats = game.ctl("world.stats")
    largest, *others = stats["archetypes"]
    assert sorted(largest["components"]) == ["Transform", "Velocity"] and len(others) == 2
    assert largest["chunks"] == -(-3000 // largest["capacity"])
    assert stats["entities"] == 3002
    for total in ("entities", "chunks", "bytes"):
        assert stats[total] == sum(each[total] for each in stats["archetypes"])
    assert stats["bytes"] < stats["arena"]["size"] < stats["arena"]["capacity"]
    game.ctl("entity.destroy", id="bare")
    assert len(game.ctl("world.stats")["archetypes"]) == 2
