"""Slots, small values, and recordings."""

import json
import shutil
from pathlib import Path

import pytest

from harness import SOURCE, TEPHRA, Tool, wait_for
from scripted import HEAD, entity, play, project, said, save

# It uses all that a slot or a recording has to hold.
GAME = """
typedef struct { int drops; int beats; int jumps; int loads; float time; double best; } Tally;
TP_COMPONENT(Tally, TP_FIELD(drops), TP_FIELD(beats), TP_FIELD(jumps), TP_FIELD(loads),
             TP_FIELD(time), TP_FIELD(best));
TP_COROUTINE(listen)
{
    for (;;) {
        tp_wait_event(game, "beat");
        tp_single(game, Tally)->beats++;
    }
}
static void init(TpGame *game)
{
    tp_single(game, Tally)->best = tp_saved_number(game, "best", 0);
    tp_save_number(game, "best", tp_single(game, Tally)->best + 1);
    tp_every(game, 0.3f, "beat");
    tp_start_coroutine(game, tp_spawn_prefab(game, "prefabs/pair.json", (TpVec2){0}), listen);
}
static void step(TpGame *game, float dt)
{
    TpVec2 at = {tp_random(game, 0, 64), 60};
    tp_paint_cells(game, (TpSandStroke){at, at, 1}, "water", TP_OWN_TEMPERATURE);
    Tally *tally = tp_single(game, Tally);
    tally->drops += tp_random_int(game, 0, 9);
    tally->jumps += tp_action_pressed(game, "jump");
}
static void update(TpGame *game, float dt) { tp_single(game, Tally)->time += dt; }
static void hear(TpGame *game, const TpEvent *event)
{
    if (tp_event_is(event, "save"))
        tp_save(game, event->text);
    if (tp_event_is(event, "load"))
        tp_load(game, event->text);
    if (tp_event_is(event, "delete"))
        tp_delete_slot(game, event->text);
    if (tp_event_is(event, "menu"))
        tp_push_scene(game, "scenes/menu.json", TP_SHOW_BENEATH);
    if (tp_event_is(event, "loaded"))
        tp_single(game, Tally)->loads++;
}
TP_SYSTEM(Main, .scenes = "scenes/main.json", .init = init, .fixed_update = step,
          .update = update, .event = hear);
static void leave(TpGame *game, float dt) { tp_pop_scene(game, NULL); }
TP_SYSTEM(Menu, .scenes = "scenes/menu.json", .update = leave);
"""


@pytest.fixture
def folder(desk):
    return project(desk, GAME, entity("tally", Tally={}),
                   entity("crate", Transform={"position": [30, 40]}, RigidBody={},
                          PixelBody={"material": "wood", "size": [8, 8]}),
                   sand={"size": [64, 64]},
                   files={"prefabs/pair.json": {"children": [{"id": "other"}]},
                          "scenes/menu.json": {},
                          "input.json": {"actions": {"jump": ["key:Space"]}}})


def players_folder(desk, name="test"):
    return Path(desk.env["XDG_DATA_HOME"]) / "tephra" / name


def tally(game):
    return game.ctl("entity.get", id="tally")["components"]["Tally"]


def test_a_slot_goes_on_as_the_game_did(desk, folder):
    game = desk.game(folder, "--paused", "--sand", "cpu", "--seed", "5")
    game.ctl("entity.destroy", id="crate")
    game.ctl("step", frames=50)
    game.ctl("event.emit", event="menu")
    game.ctl("slot.save", slot="Zapis 1: 砂")
    game.ctl("step", frames=70)
    expected = {**tally(game), "loads": 1}, game.ctl("sand.hash"), game.ctl("status")["entities"]
    assert expected[0]["beats"] == 6
    game.ctl("quit")

    # In another run, with another seed, and with scripts whose struct has changed since.
    (folder / "scripts/main.c").write_text(
        HEAD + GAME.replace("int drops;", "char c[9]; int drops;"))
    game = desk.game(folder, "--paused", "--sand", "cpu", name="again")
    game.ctl("event.emit", event="load", text="Zapis 1: 砂")
    assert [scene["path"] for scene in game.ctl("scene.stack")] == ["scenes/main.json",
                                                                    "scenes/menu.json"]
    game.ctl("step", frames=70)
    found = {**tally(game), "loads": 1}, game.ctl("sand.hash"), game.ctl("status")["entities"]
    assert found == expected


@pytest.mark.parametrize("physics", ["arcade", "rigid"])
def test_a_slot_keeps_the_heat_and_age_of_pixel_bodies(desk, physics):
    def body(name, x, y, **more):
        return {"id": name, "components": {"Transform": {"position": [x, y]}, **more,
                                           "PixelBody": {"material": name, "size": [8, 8]}}}

    scene = {"physics": physics, "sand": {"size": [64, 64]}, "entities": [body("metal", 12, 4)]}
    game = desk.game(desk.project(scene), "--paused", "--sand", "cpu")

    def save_and_load(*looks):
        replies = game.script([("slot.save", {"slot": "one"}), *looks,
                               ("slot.load", {"slot": "one"}), *looks])
        assert not any("error" in each for each in replies)
        return replies[1:len(looks) + 1], replies[len(looks) + 2:]

    # One that stands still goes on exactly, with water boiling on it.
    game.script([("step", {}), ("sand.heat", {"from": [12, 4], "radius": 3, "degrees": 900}),
                 ("sand.fill", {"material": "water", "rect": [0, 10, 30, 4]}),
                 ("step", {"frames": 3})])
    played, loaded = save_and_load(("sand.sample", {"cell": [12, 4]}), ("step", {"frames": 60}),
                                   ("sand.hash", {}))
    assert played[0]["temperature"] > 200 and loaded == played

    # One whose cells lag behind its place leaves none of them behind.
    game.ctl("entity.create", **body("wood", 44.45, 40, Velocity={"linear": [6, 0]}))
    game.ctl("step", frames=2)
    for _ in range(3):
        played, loaded = save_and_load(("step", {}), ("sand.count", {}))
        assert played[1]["wood"] == loaded[1]["wood"] == 64


def test_a_damaged_slot_is_reported_and_kept(desk, folder):
    game = desk.game(folder, "--paused", "--sand", "cpu")
    game.ctl("step", frames=5)
    game.ctl("event.emit", event="save", text="one")
    pixels = game.ctl("body.count", id="crate")
    game.ctl("event.emit", event="load", text="one")
    assert tally(game)["loads"] == 1 and game.ctl("body.count", id="crate") == pixels

    file = players_folder(desk) / "one.save"
    good = file.read_bytes()
    for wrong, state, cause in [(good[:-9] + b"x" + good[-8:], "damaged", "checksum"),
                                (good[:len(good) // 2], "damaged", "checksum"),
                                (b"", "damaged", "damaged"),
                                (good.replace(b"save 1 ", b"save 7 ", 1), "newer", "version 7")]:
        file.write_bytes(wrong)
        assert game.ctl("slot.list") == [{"slot": "one", "state": state}]
        assert cause in game.refused("slot.load", slot="one")
        assert "not overwritten" in game.refused("slot.save", slot="one")
        game.ctl("event.emit", event="save", text="one")
        assert file.read_bytes() == wrong
    assert tally(game)["loads"] == 1

    game.ctl("event.emit", event="delete", text="one")
    game.ctl("slot.save", slot="one")
    assert file.with_name("one.save.unreadable").read_bytes() == wrong
    assert "no slash" in game.refused("slot.save", slot="../one")


def test_saves_and_changes_of_scene_keep_their_order(desk):
    game = desk.game(project(desk, """
static void hear(TpGame *game, const TpEvent *event)
{
    if (tp_event_is(event, "go")) {
        tp_save(game, "before");
        tp_push_scene(game, "scenes/menu.json", TP_HIDE_BENEATH);
        tp_save(game, "after");
    }
    if (tp_event_is(event, "saved"))
        tp_log_warning("%s was heard at depth %u", event->text, tp_scene_depth(game));
}
TP_SYSTEM(Main, .event = hear);
""", files={"scenes/menu.json": {}}), "--paused", "--sand", "cpu")
    game.ctl("event.emit", event="go")
    game.ctl("step")
    for slot, depth in (("before", 1), ("after", 2)):
        assert f"{slot} was heard at depth {depth}" in game.process.log.read_text()
        game.ctl("slot.load", slot=slot)
        assert len(game.ctl("scene.stack")) == depth


def test_a_slot_outlives_retyped_fields_and_keeps_what_is_out_of_range(desk):
    code = """
typedef struct { int gold; %s; } Hero;
TP_COMPONENT(Hero, TP_FIELD(gold, .max = 100), TP_FIELD(speed), TP_FIELD(size), TP_FIELD(keys),
             TP_FIELD(title, .initial = %d));
static void start(TpGame *game, TpEntity self, Hero *own) { own->gold = 500; }
TP_SCRIPT(Hero, .start = start);
"""
    hero = entity("hero", Hero={"speed": 2.75, "size": 8, "keys": [4, 5], "title": "Sir"})
    folder = project(desk, code % ("float speed, size; int keys[2]; TpText title", 0), hero)
    game = desk.game(folder, "--paused", "--sand", "cpu")
    game.ctl("slot.save", slot="old")
    status = save(game, folder / "scripts/main.c",
                  HEAD + code % ("int speed; TpVec2 size; int keys[3]; int title", 7))
    assert status["state"] == "loaded"
    game.ctl("slot.load", slot="old")
    assert game.ctl("entity.get", id="hero")["components"]["Hero"] == {
        "gold": 500, "speed": 3, "size": [8, 8], "keys": [4, 5, 0], "title": 7}
    assert "Hero.title: the saved value no longer fits" in game.process.log.read_text()


def test_small_values(desk):
    folder = project(desk, """
static void init(TpGame *game)
{
    SAY("%g %s", tp_saved_number(game, "best", -1), tp_saved_text(game, "who \\"", "nobody"));
    tp_save_number(game, "best", tp_saved_number(game, "best", 0) + 0.1);
    tp_save_text(game, "who \\"", "Żółw\\n");
}
TP_SYSTEM(Main, .init = init);
""")
    assert said(desk, folder, 1) == ["0 -1 nobody"]
    assert said(desk, folder, 0) == ["0 0.1 Żółw", ""]
    file = players_folder(desk) / "values"
    damaged = file.read_bytes().replace(b"0.2", b"9.2")
    file.write_bytes(damaged)
    done = play(desk, folder, 1)
    assert done.stdout == "0 -1 nobody\n" and "checksum does not match" in done.stderr
    assert file.with_name("values.unreadable").read_bytes() == damaged


def dumped(desk, name):
    text = (desk.root / f"{name}.json").read_text()
    return text.replace(f"{name}.sand", ""), (desk.root / f"{name}.sand").read_bytes()


def test_a_recording_replays_to_the_same_game(desk, folder):
    play(desk, folder, 1)
    game = desk.game(folder, "--sand", "cpu", "--seed", "9", "--record", "game.rec",
                     "--dump", "recorded.json")
    tool = Tool(desk)
    for line in ['input.send {"tap": ["key:Space"]}', 'event.emit {"event": "save", "text": "s"}',
                 'sand.fill {"material": "lava", "rect": [5, 5, 9, 9]}', "pause",
                 'step {"frames": 20}', "play", 'material.set {"name": "water", "density": 5}',
                 'entity.create {"components": {"Transform": {}, "Velocity": {"angular": 9}}}',
                 'event.emit {"event": "load", "text": "s"}', 'input.send {"tap": ["key:Space"]}']:
        frame = game.ctl("status")["frame"]
        tool.send(line)
        assert "error" not in tool.reply()
        if line != "pause" and not line.startswith("step"):
            wait_for(lambda: game.ctl("status")["frame"] > frame + 2, "some frames")
    game.ctl("pause")
    game.ctl("sand.fill", material="sand", rect=[0, 0, 3, 3])
    assert (tally(game)["jumps"], tally(game)["best"]) == (2, 1)
    game.ctl("quit")
    assert game.process.wait(30) == 0

    files = {path: path.read_bytes() for path in players_folder(desk).iterdir()}
    desk.run(TEPHRA, "run", folder, "--headless", "--sand", "cpu", "--replay", "game.rec",
             "--dump", "replayed.json")
    assert dumped(desk, "replayed") == dumped(desk, "recorded")
    assert files == {path: path.read_bytes() for path in players_folder(desk).iterdir()}


def test_a_replay_says_where_it_diverges(desk, folder):
    play(desk, folder, 40, "--record", "game.rec")
    for old, new, cause in [("drops +=", "drops += LATE +", "the entities"),
                            ('"water"', 'LATE ? "oil" : "water"', "the sand")]:
        (folder / "scripts/main.c").write_text(
            HEAD + "#define LATE (tp_time(game) > 0.41)" + GAME.replace(old, new))
        message = play(desk, folder, 100, "--replay", "game.rec", status=1).stderr
        assert message.startswith(f"game.rec:26: the replay diverges at frame 25: {cause}")


def test_bad_recordings(desk):
    folder = desk.project({})
    play(desk, folder, 3, "--record", "good.rec")
    good = (desk.root / "good.rec").read_text()
    head = good.splitlines()[0] + "\n"
    for text, cause in [("", "bad.rec:1: this is no recording"),
                        (good.replace('"recording": 1', '"recording": 2'), "has version 2"),
                        (head + '{"ticks": 1e9, "dt": 0}\n', "bad.rec:2: expected"),
                        (head + '{"ticks": 1, "dt": 0, "keys": [256, 1]}\n', "bad.rec:2: keys: "),
                        (head + '{"command": "scene.save"}\n', "no command that a recording")]:
        (desk.root / "bad.rec").write_text(text)
        assert cause in play(desk, folder, 9, "--replay", "bad.rec", status=1).stderr
    (desk.root / "cut.rec").write_text(good[:-5])
    assert "cut.rec:4: the last line is cut" in play(desk, folder, 9, "--replay", "cut.rec").stderr
    (desk.root / "typed.rec").write_text(good.replace("\n", "\r\n \n").rstrip())
    assert play(desk, folder, 9, "--replay", "typed.rec").stderr == ""
    (desk.root / "typed.rec").write_text(head + '\n{"ticks": 1, "dt": 0, "state": "0"}')
    assert "typed.rec:3: the replay diverges" in play(
        desk, folder, 9, "--replay", "typed.rec", status=1).stderr
    play(desk, folder, 1, "--record", "a", "--replay", "good.rec", status=2)
    assert "cannot write" in play(desk, folder, 1, "--record", "no/such", status=1).stderr


def test_files_of_version_1(desk):
    """They are never regenerated: every later release has to read them."""
    kept = SOURCE / "tests/system/formats/1-players"
    folder = shutil.copytree(kept / "project", desk.root / "project")
    shutil.copytree(kept / "saves", players_folder(desk, "kept"))
    play(desk, folder, 1000, "--replay", kept / "game.rec", "--dump", "dump.json")
    entities = json.loads((desk.root / "dump.json").read_text())["entities"]
    assert "Late" in [each.get("name") for each in entities]

    game = desk.game(folder, "--paused", "--sand", "cpu")
    game.ctl("slot.load", slot="one")
    assert game.ctl("sand.count")["sand"] == 20
    game.ctl("step", frames=30)
    assert game.ctl("entity.get", id="box")["components"]["Transform"]["position"] == [20, 8]
