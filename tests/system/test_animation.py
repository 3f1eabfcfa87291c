"""Clips and animators in a game. tests/unit/play/animation.c has their arithmetic."""

import json

import scripted
from harness import TEPHRA, wait_for
from scripted import entity, play, project
from test_assets import RED, field, png, problem, save

CODE = """
typedef struct { float glow; } Hero;
TP_COMPONENT(Hero, TP_FIELD(glow));
static void step(TpGame *game, TpEntity self, Hero *hero, float dt)
{
    long now = lround(tp_time(game) * 60);
    if (now == 3) {
        tp_animator_set_number(game, self, "speed", 2.5f);
        tp_play_clip(game, tp_find_name(game, "coin"), "clips/spin.json");
    }
    if (now == 6)
        tp_save(game, "middle");
    if (now == 12) {
        SAY("%s %g %g %d", tp_animator_state(game, self), tp_animator_number(game, self, "speed"),
            hero->glow, tp_animation_ended(game, tp_find_name(game, "coin")));
        if (tp_saved_number(game, "loaded", 0) == 0)
            tp_load(game, "middle");
        tp_save_number(game, "loaded", 1);
    }
}
static void hear(TpGame *game, TpEntity self, Hero *hero, const TpEvent *event)
{
    if (event->target == self)
        SAY("%s %s %g", event->name, event->text, event->number);
}
TP_SCRIPT(Hero, .fixed_update = step, .event = hear);
"""


def track(name, *values):
    return {"field": name, "keys": [{"time": at, "value": each} for at, each in enumerate(values)]}


def hero(clip):
    return {"parameters": [{"name": "speed"}],
            "states": [{"name": "idle"}, {"name": "walk", "clip": clip}],
            "transitions": [{"from": "idle", "to": "walk",
                             "conditions": [{"parameter": "speed", "test": "above"}]}]}


def test_scripts_saves_and_replays(desk):
    folder = project(desk, CODE, entity("hero", Hero={}, Animator={"animator": "animators/a.json"}),
                     entity("coin", Sprite={}))
    save(folder / "animators/a.json", hero("clips/walk.json"))
    save(folder / "clips/spin.json", {"frames": [{"rect": [0, 0, 4, 4]}]})
    save(folder / "clips/walk.json", {
        "tracks": [track("Hero.glow", 0, 60)],
        "events": [{"time": 0.1, "name": "footstep", "text": "left", "number": 2}]})
    recording = desk.root / "game.rec"
    done = play(desk, folder, 20, "--record", recording)
    assert done.stderr == ""
    assert done.stdout.splitlines() == [
        "3 animator-entered walk 0", *["9 footstep left 2", "12 walk 2.5 8 1"] * 2]
    assert play(desk, folder, 20, "--replay", recording).stdout == done.stdout

    # A track follows its field to another place and kind.
    game = desk.game(folder, "--paused", "--sand", "cpu")
    game.ctl("step", frames=4)
    code = CODE.replace("float glow", "float pad; double glow").replace(
        "TP_FIELD(glow)", "TP_FIELD(pad), TP_FIELD(glow)")
    assert scripted.save(game, folder / "scripts/main.c", scripted.HEAD + code)["errors"] == []
    game.ctl("step")
    assert game.ctl("entity.get", id="hero")["components"]["Hero"] == {"pad": 0, "glow": 2}


def test_reloading_checking_and_moving(desk):
    folder = desk.project({"entities": [entity(
        "hero", Transform={}, Sprite={},
        Animator={"animator": "animators/a.json", "parameters": ["speed"], "values": [1]})]})
    save(folder / "assets/ship.png", png(RED))
    save(folder / "animators/a.json", hero("moves/walk.json"))
    clip = folder / "moves/walk.json"
    save(clip, {"tracks": [track("Transform.rotation", 5)]})
    game = desk.game(folder, "--edit", "--sand", "cpu")

    def rotation():
        game.ctl("step")
        return field(game, "hero", "Transform", "rotation")

    assert rotation() == 5
    good = {"texture": "ship",
            "tracks": [track("Transform.rotation", 7), track("Sprite.textureName", "ship")]}
    save(clip, good)
    wait_for(lambda: rotation() == 7, "the new clip")
    save(clip, b'{"mode":\n"lop"}')
    assert problem(game, "moves/walk.json").startswith("moves/walk.json:2: mode: expected one of")
    assert rotation() == 7
    game.ctl("stop")

    save(clip, json.dumps({"texture": "shop", "tracks": [
        track("Transform.angle", 1), track("Sprite.color.a", 256)]}, indent=0).encode())
    save(folder / "animators/b.json", hero("clips/none.json"))
    done = desk.run(TEPHRA, "check", folder, status=1)
    for expected in ["animators/b.json:1: there is no clip 'clips/none.json'",
                     "moves/walk.json:2: there is no texture 'shop'",
                     "moves/walk.json:4: field 'Transform.angle': Transform has no field 'angle'",
                     "moves/walk.json:18: Sprite.color.a: it is out of the field's range"]:
        assert expected in done.stderr + done.stdout

    (folder / "animators/b.json").unlink()
    save(clip, good)
    game.script([("asset.move", {"from": old, "to": new}) for old, new in [
        ("moves", "clips"), ("animators/a.json", "animators/hero.json"),
        ("assets/ship.png", "assets/boat.png")]])
    assert json.loads((folder / "clips/walk.json").read_text()) == json.loads(
        json.dumps(good).replace("ship", "assets/boat.png"))
    assert rotation() == 7
    assert field(game, "hero", "Animator", "animator") == "animators/hero.json"
    assert "errors: 0, warnings: 0" in desk.run(TEPHRA, "check", folder).stdout
