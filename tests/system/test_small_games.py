"""What small games lean on: changes in a query, entities that outlive a scene, and data files."""

import json

import pytest

from harness import TEPHRA
from playthrough import Player
from scripted import entity, play, project, said


def test_a_query_survives_spawning_and_adding(desk):
    code = r"""
typedef struct { int number; } Seed;
typedef struct { int of; } Marked;
TP_COMPONENT(Seed, TP_FIELD(number));
TP_COMPONENT(Marked, TP_FIELD(of));
static void start(TpGame *game, TpEntity self, Marked *own) { SAY("marked %d", own->of); }
TP_SCRIPT(Marked, .start = start);

static unsigned count(TpGame *game, TpTypeId type) {
    unsigned found = 0;
    for (TpRows rows = tp_query(game, .with = {type}); tp_rows_next(&rows);)
        found += rows.count;
    return found;
}
static void step(TpGame *game, float dt) {
    if (tp_find_type(game, TP_ID(Marked))) {
        SAY("%u seeds, %u marked", count(game, TP_ID(Seed)), count(game, TP_ID(Marked)));
        return;
    }
    for (TpRows rows = tp_query(game, .with = {TP_ID(Seed)}); tp_rows_next(&rows);) {
        Seed *seeds = tp_column(&rows, Seed);
        for (uint32_t i = 0; i < rows.count; i++) {
            TpEntity self = tp_rows_entity(&rows, i);
            TpEntity child = tp_spawn_prefab(game, "prefabs/seed.json", (TpVec2){0});
            tp_set_parent(game, child, self, NULL);
            tp_add(game, self, Marked)->of = seeds[i].number;
            SAY("%d of %u: %d %d", seeds[i].number, count(game, TP_ID(Seed)),
                tp_get(game, self, Marked)->of, tp_first_child(game, self) == child);
        }
    }
}
TP_SYSTEM(Sowing, .fixed_update = step);
"""
    folder = project(desk, code, *(entity(f"s{n}", Seed={"number": n}) for n in (1, 2, 3)),
                     files={"prefabs/seed.json": {"Seed": {}, "children": [{"name": "leaf"}]}})
    assert said(desk, folder, 2) == [
        "1 1 of 4: 1 1", "1 2 of 5: 2 1", "1 3 of 6: 3 1", "1 marked 1", "1 marked 2", "1 marked 3",
        "2 6 seeds, 3 marked"]


def test_a_persistent_entity_outlives_its_scene(desk):
    code = r"""
typedef struct { int lives; TpEntity pet, door, coin; } Hero;
typedef struct { TpEntity hero; } Door;
TP_COMPONENT(Hero, TP_FIELD(lives), TP_FIELD(pet), TP_FIELD(door), TP_FIELD(coin));
TP_COMPONENT(Door, TP_FIELD(hero));
TP_COROUTINE(watch) { SAY("watching"); tp_wait_event(game, "never"); }

static void start(TpGame *game, TpEntity self, Hero *hero) {
    SAY("start");
    hero->lives = 2;
    hero->coin = tp_spawn_prefab(game, "prefabs/coin.json", (TpVec2){0});
    tp_destroy(game, tp_find_id(game, "hat"));
    tp_start_coroutine(game, self, watch);
    tp_after(game, 2 * TP_STEP, "ring", .target = self);
    tp_change_scene(game, "scenes/main.json");
}
static void reloaded(TpGame *game, TpEntity self, Hero *hero) {
    const Door *door = tp_get(game, hero->door, Door);
    SAY("%d lives, pet %d, door %d, coin %d, hat %d, x %g", hero->lives,
        hero->pet == tp_first_child(game, self), door && door->hero == self, hero->coin != 0,
        tp_find_id(game, "hat") != 0, tp_world_transform(game, self).position.x);
}
static void hear(TpGame *game, TpEntity self, Hero *hero, const TpEvent *event) {
    SAY("%s", event->name);
    tp_change_scene(game, "scenes/empty.json");
}
TP_SCRIPT(Hero, .start = start, .reloaded = reloaded, .event = hear);
"""
    folder = project(
        desk, code, entity("boat", Transform={"position": [5, 0]}),
        entity("hero", "boat", Transform={"position": [2, 0]}, Persistent={},
               Hero={"pet": "pet", "door": "door"}),
        entity("pet", "hero"), entity("hat", "hero"), entity("door", Door={"hero": "hero"}),
        files={"prefabs/coin.json": {}, "scenes/empty.json": {}})
    assert said(desk, folder, 4) == [
        "0 start", "0 watching", "0 2 lives, pet 1, door 1, coin 0, hat 0, x 7", "0 watching",
        "2 ring", "0 2 lives, pet 1, door 0, coin 0, hat 0, x 7", "0 watching"]


def test_a_persistent_body_keeps_its_place_and_speed_in_3d(desk):
    code = r"""
TP_TAG(Hero);
static void start(TpGame *game, TpEntity self, Hero *hero) {
    tp_change_scene(game, "scenes/empty.json");
}
TP_SCRIPT(Hero, .start = start);
"""
    half = 0.5 ** 0.5
    folder = project(
        desk, code, entity("boat", Transform3D={
            "position": [5, 0, 0], "rotation": [0, half, 0, half], "scale": [2, 2, 2]}),
        entity("hero", "boat", Transform3D={"position": [1, 0, 0]}, Persistent={}, Hero={},
               RigidBody3D={"velocity": [0, 3, 0]}),
        entity("hat", "hero", Transform3D={"position": [0, 1, 0]}),
        files={"scenes/empty.json": {}})
    desk.run(TEPHRA, "run", folder, "--headless", "--frames", 1, "--dump", "end.json")
    found = {each["id"]: each["components"]
             for each in json.loads((desk.root / "end.json").read_text())["entities"]}
    assert sorted(found) == ["hat", "hero"]
    place = found["hero"]["Transform3D"]
    assert place["position"] == pytest.approx([5, 0, -2], abs=0.06)
    assert place["rotation"] + place["scale"] == pytest.approx([0, half, 0, half, 2, 2, 2])
    assert found["hero"]["RigidBody3D"]["velocity"] == pytest.approx([0, 3, 0], abs=0.2)
    assert found["hat"]["Transform3D"] == {"position": [0, 1, 0]}


def test_a_data_file_fills_a_struct_or_leaves_it_alone(desk):
    code = r"""
typedef struct { float speed; int sides; TpText name; TpEntity boss; } Kind;
TP_SETTINGS(Kind, TP_FIELD(speed), TP_FIELD(sides, .max = 8), TP_FIELD(name), TP_FIELD(boss));
static void init(TpGame *game) {
    const char *keys[] = {"good", "many", "led", "missing"};
    for (int i = 0; i < 4; i++) {
        Kind kind = {1, 3};
        bool read = tp_data_read(game, "data/kinds.json", keys[i], Kind, &kind);
        SAY("%d %g %d %s", read, kind.speed, kind.sides, tp_text_string(game, kind.name));
    }
}
TP_SYSTEM(Reading, .init = init);
"""
    data = ('{"good": {"speed": 5, "name": "Bat"},\n"many": {"speed": 5, "sides": 9},\n'
            '"led": {"boss": "a"}}')
    done = play(desk, project(desk, code, files={"data/kinds.json": data}), 1)
    assert done.stdout.splitlines() == ["0 1 5 3 Bat"] + ["0 0 1 3 "] * 3
    many, led, missing = done.stderr.splitlines()
    assert "kinds.json:2:" in many and "sides" in many
    assert "kinds.json:3: a data file cannot refer to an entity" in led
    assert "there is no 'missing'" in missing


def test_a_member_that_cannot_be_a_field_says_what_to_use(desk):
    folder = project(desk, "typedef struct { const char *label; } Sign;\n"
                           "TP_COMPONENT(Sign, TP_FIELD(label));")
    message = desk.run(TEPHRA, "check", folder, status=1).stderr
    assert "main.c:4:" in message and "label cannot be a field. Text is a TpText" in message
    assert "_Generic" not in message


def test_the_shooter_template_scores_ends_and_starts_again(desk):
    desk.run(TEPHRA, "new", "shooter", "--template", "shooter")
    player = Player(desk, desk.root / "shooter")

    def put_an_enemy(at):
        enemy = player.having("Enemy")[0]["id"]
        player.ctl("entity.set", id=enemy, components={"Transform": {"position": at}})

    player.hold(["key:D"], 30)
    put_an_enemy([210, -100])
    player.hold(["key:Space"], 20)
    assert player.widgets("score")[0]["text"] == "10"
    player.hold([], 20)
    put_an_enemy([210, -240])
    player.step(2)
    assert player.having("Ship") == []
    assert player.widgets("message")[0]["text"] == "Game over. Your best is 20."
    player.step(151)
    assert len(player.having("Ship")) == 1 and player.widgets("score")[0]["text"] == "0"
    player.quit()
