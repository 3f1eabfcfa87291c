"""What scripts can do, by what they print."""

import json

from PIL import Image

from harness import TEPHRA
from scripted import entity, play, project, said


def test_the_order_of_a_frame(desk):
    folder = project(desk, """
TP_TAG(Actor);
#define SYSTEM(Name, place) \\
    static void Name##_init(TpGame *game) { SAY(#Name " init"); } \\
    static void Name##_step(TpGame *game, float dt) { SAY(#Name " step %.4f", dt); } \\
    static void Name##_end(TpGame *game) { SAY(#Name " shutdown"); } \\
    TP_SYSTEM(Name, .order = place, .init = Name##_init, .fixed_update = Name##_step, \\
              .shutdown = Name##_end)
SYSTEM(Zed, 0);
SYSTEM(Early, -1);
static void start(TpGame *game, TpEntity self, Actor *own) { SAY("start"); }
static void step(TpGame *game, TpEntity self, Actor *own, float dt)
{
    SAY("step at %.0f", tp_get(game, self, Transform)->position.x);
}
static void update(TpGame *game, TpEntity self, Actor *own, float dt)
{
    SAY("update %.4f at %.0f", dt, tp_get(game, self, Transform)->position.x);
}
static void render(TpGame *game, TpEntity self, Actor *own) { SAY("render"); }
TP_SCRIPT(Actor, .start = start, .fixed_update = step, .update = update, .render = render);
""", entity("a", Actor={}, Transform={}, Velocity={"linear": [60, 0]}))
    assert said(desk, folder, 1) == [
        "0 Early init", "0 Zed init", "0 start", "1 Early step 0.0167", "1 step at 0",
        "1 Zed step 0.0167", "1 update 0.0167 at 1", "1 render", "1 Zed shutdown",
        "1 Early shutdown"]


def test_births_removals_and_events(desk):
    folder = project(desk, """
typedef struct { int n; } Unit;
TP_COMPONENT(Unit, TP_FIELD(n));
static void start(TpGame *game, TpEntity self, Unit *own) { SAY("start %d", own->n); }
static void removed(TpGame *game, TpEntity self, Unit *own)
{
    SAY("removed %d%s", own->n, tp_alive(game, self) ? "" : ", gone");
}
static void hear(TpGame *game, TpEntity self, Unit *own, const TpEvent *event)
{
    SAY("%d hears %s %g %s %d", own->n, event->name, event->number, event->text,
        event->data ? *(const int *)event->data : tp_alive(game, event->source));
}
TP_SCRIPT(Unit, .start = start, .removed = removed, .event = hear);

static void direct(TpGame *game, float dt)
{
    static TpEntity made;
    switch (lround(tp_time(game) * 60)) {
    case 1:
        made = tp_spawn_prefab(game, "prefabs/unit.json", (TpVec2){5, 6});
        tp_get(game, made, Unit)->n += tp_get(game, made, Transform)->position.y;
        tp_emit(game, "hit", .target = tp_find_id(game, "child"), .data = &(int){42}, .size = 4);
        break;
    case 2:
        for (TpRows rows = tp_query(game, .with = {TP_ID(Unit)}); tp_rows_next(&rows);)
            tp_destroy(game, tp_find_id(game, "root"));
        tp_emit(game, "all", .source = tp_find_id(game, "root"), .number = 1.5, .text = "x");
        break;
    case 3:
        tp_destroy(tp_world(game), made);
        tp_remove(game, tp_spawn(game, TP_VALUE(Unit, 9)), Unit);
    }
}
TP_SYSTEM(Director, .fixed_update = direct);
""", entity("root", Unit={"n": 1}), entity("child", "root", Unit={"n": 2}),
        files={"prefabs/unit.json": {"Unit": {"n": 30}, "Transform": {}}})
    lines = said(desk, folder, 3)
    assert sorted(lines[:2]) == ["0 start 1", "0 start 2"]
    assert lines[2:5] == ["1 start 36", "1 2 hears hit 0  42", "1 1 hears hit 0  42"]
    assert sorted(lines[5:8]) == [f"2 {n} hears all 1.5 x 1" for n in (1, 2, 36)]
    assert lines[8:] == ["2 removed 1", "2 removed 2", "3 start 9", "3 removed 36, gone",
                         "3 removed 9"]


def test_contacts_and_triggers(desk):
    code = """
TP_TAG(Ball);
static void say(TpGame *game, const char *what, const TpContact *contact)
{
    if (contact->phase != TP_TOUCH_STAY)
        printf("%s %s %s %.0f\\n", what, contact->phase == TP_TOUCH_ENTER ? "enter" : "exit",
               tp_name(game, contact->other), contact->normal.y);
}
static void touch(TpGame *game, TpEntity self, Ball *own, const TpContact *c) { say(game, "contact", c); }
static void sense(TpGame *game, TpEntity self, Ball *own, const TpContact *c) { say(game, "trigger", c); }
TP_SCRIPT(Ball, .contact = touch, .trigger = sense);
"""  # noqa: E501
    entities = [entity("ball", Ball={}, Transform={"position": [0, 200]}, Collider={},
                       RigidBody={}),
                entity("gate", Transform={"position": [0, 120]}, Collider={"isTrigger": True}),
                entity("floor", Transform={}, Collider={})]
    folder = project(desk, code, *entities,
                     files={"scenes/rigid.json": {"physics": "rigid", "entities": entities}})
    for scene in ("main", "rigid"):
        lines = said(desk, folder, 120, "--scene", f"scenes/{scene}.json")
        assert [line.rsplit(" ", 1)[0] for line in lines] == [
            "trigger enter gate", "trigger exit gate", "contact enter floor"]
        assert lines[2].endswith(" -1")


def test_coroutines(desk):
    folder = project(desk, """
static void nap(TpGame *game) { tp_wait_seconds(game, 0.1f); }
TP_COROUTINE(story)
{
    char kept[100000];
    strcpy(kept, "kept");
    for (int i = 0; i < 2; i++) {
        nap(game);
        SAY("%s %d", kept, i);
    }
    tp_wait_frames(game, 3);
    SAY("frames");
    const TpEvent *event = tp_wait_event(game, "bell");
    SAY("%s %s", event->name, event->text);
}
TP_COROUTINE(forever)
{
    for (;;) {
        SAY("%s", tp_name(game, self));
        tp_wait_seconds(game, 0.25f);
    }
}
TP_COROUTINE(chief)
{
    TpEntity stopped = tp_find_id(game, "stopped"), dies = tp_find_id(game, "dies");
    tp_start_coroutine(game, stopped, forever);
    tp_stop_coroutine(game, stopped, NULL);
    tp_start_coroutine(game, stopped, forever);
    tp_start_coroutine(game, dies, forever);
    tp_start_coroutine(game, tp_find_id(game, "teller"), story);
    tp_wait_seconds(game, 0.1f);
    tp_emit(game, "bell", .text = "too early");
    tp_stop_coroutine(game, stopped, forever);
    tp_wait_seconds(game, 0.2f);
    tp_destroy(game, dies);
    tp_emit(game, "bell", .target = stopped, .text = "another's");
    tp_emit(game, "bell", .text = "rings");
}
static void init(TpGame *game) { tp_start_coroutine(game, 0, chief); }
static void end(TpGame *game) { SAY("%u left", tp_world_count(tp_world(game))); }
TP_SYSTEM(Main, .init = init, .shutdown = end);
""", entity("stopped"), entity("dies"), entity("teller"))
    assert said(desk, folder, 60) == ["0 stopped", "0 dies", "6 kept 0", "12 kept 1", "15 dies",
                                      "15 frames", "18 bell rings", "60 2 left"]


def test_timers_tweens_and_time_scale(desk):
    folder = project(desk, """
static int frames;
static void init(TpGame *game)
{
    TpEntity box = tp_find_id(game, "box");
    tp_after(game, 0.1f, "once");
    tp_destroy(game, tp_after(game, 0.1f, "cancelled"));
    tp_every(game, 0.15f, "again", .target = tp_find_id(game, "brief"));
    tp_tween(game, box, "Transform.position", .to = {70, -30}, .seconds = 0.5f, .event = "moved");
    tp_tween(game, box, "Sprite.color.g", .to = {55}, .seconds = 0.2f, .delay = 0.1f,
             .mode = TP_TWEEN_PING_PONG);
}
static void hear(TpGame *game, const TpEvent *event)
{
    TpEntity box = tp_find_id(game, "box");
    SAY("%s at frame %d: x %g, green %d", event->name, frames,
        tp_get(game, box, Transform)->position.x, tp_get(game, box, Sprite)->color.g);
    if (tp_event_is(event, "moved")) {
        tp_set_time_scale(game, 0);
        tp_after(game, 0.5f, "thaw", .real_time = true);
    } else if (tp_event_is(event, "thaw")) {
        tp_set_time_scale(game, 0.1f);
        tp_after(game, 0.05f, "slow");
    } else if (tp_event_is(event, "slow")) {
        tp_set_time_scale(game, 3);
        tp_after(game, 1, "fast");
    } else if (tp_event_is(event, "fast")) {
        tp_quit(game);
    }
}
static void update(TpGame *game, float dt) { frames++; }
TP_SYSTEM(Main, .init = init, .event = hear, .update = update);
""", entity("box", Transform={"position": [10, 0]}, Sprite={}),
        entity("brief", Lifespan={"seconds": 0.35}))
    assert said(desk, folder, 1000) == [
        "6 once at frame 5: x 22, green 255", "9 again at frame 8: x 28, green 205",
        "18 again at frame 17: x 46, green 55", "30 moved at frame 29: x 70, green 255",
        "30 thaw at frame 59: x 70, green 255", "33 slow at frame 88: x 70, green 205",
        "93 fast at frame 108: x 70, green 105"]


def test_a_tween_takes_a_members_name_in_c(desk):
    folder = project(desk, """static void init(TpGame *game)
{
    tp_tween(game, tp_find_id(game, "a"), "Sprite.texture_rect.width", .to = {12});
}
static void update(TpGame *game, float dt)
{
    SAY("%g", tp_get(game, tp_find_id(game, "a"), Sprite)->texture_rect.width);
}
TP_SYSTEM(Main, .init = init, .update = update);
""", entity("a", Sprite={}))
    assert said(desk, folder, 1) == ["1 12"]


def test_a_lifespan_fades_evenly(desk):
    folder = desk.project({"entities": [
        entity("a", Transform={}, Lifespan={"seconds": 10}, Shape={"fill": [9, 9, 9, 200]}),
        entity("b", "a", Transform={}, Sprite={}, UiLabel={}),
        entity("c", Transform={}, Sprite={}, Lifespan={"seconds": 10, "fade": 0.25})]})
    game = desk.game(folder, "--paused", "--sand", "cpu")
    for share in (0.25, 0.5, 0.75):
        game.ctl("step", frames=150)
        a, b, c = (game.ctl("entity.get", id=id)["components"] for id in "abc")
        assert abs(a["Shape"]["fill"][3] - 200 * (1 - share)) <= 3
        assert abs(b["Sprite"]["color"][3] - 255 * (1 - share)) <= 3
        assert b["UiLabel"]["color"] == b["Sprite"]["color"]
        assert c["Sprite"]["color"][3] == 255
    game.ctl("step", frames=149)
    assert game.ctl("entity.get", id="c")["components"]["Sprite"]["color"][3] <= 4
    game.ctl("step")
    assert game.ctl("entity.list") == []


def test_random_numbers_follow_the_seed(desk):
    folder = project(desk, """
static void init(TpGame *game)
{
    int counts[8] = {0};
    double sum = 0;
    for (int i = 0; i < 60000; i++) {
        counts[tp_random_int(game, 1, 6)]++;
        sum += tp_random(game, -1, 3);
    }
    for (int i = 0; i < 8; i++)
        printf("%d\\n", counts[i]);
    printf("%.0f\\n", sum);
}
TP_SYSTEM(Dice, .init = init);
""")
    first, again, other = ([int(n) for n in said(desk, folder, 0, "--seed", s)] for s in (1, 1, 2))
    assert first == again != other
    assert first[0] == first[7] == 0 and all(9600 < n < 10400 for n in first[1:7])
    assert abs(first[8] - 60000) < 1200


def test_the_scene_stack(desk):
    code = """
static void init(TpGame *game) { SAY("init %s at %u", tp_scene_path(game), tp_scene_depth(game)); }
static void end(TpGame *game) { SAY("end %s", tp_scene_path(game)); }
static void hear(TpGame *game, const TpEvent *event)
{
    SAY("%s %s", event->name, event->text);
    if (tp_event_is(event, "pause"))
        tp_push_scene(game, "scenes/menu.json", *event->text ? TP_HIDE_BENEATH : TP_SHOW_BENEATH);
    if (tp_event_is(event, "back"))
        tp_pop_scene(game, "fine");
    if (tp_event_is(event, "go"))
        SAY("%d", tp_change_scene(game, event->text));
}
TP_SYSTEM(All, .init = init, .event = hear, .shutdown = end);
static void mark(TpGame *game)
{
    tp_draw_rect(tp_marks(game), (TpRect){100, 0, 20, 20}, (TpColor){0, 255, 0, 255}, (TpColor){0});
}
TP_SYSTEM(Menu, .scenes = "scenes/menu.json", .render = mark);
"""
    menu = {"entities": [entity("sign", Transform={"position": [-100, 0]},
                                Sprite={"color": [0, 0, 255]})]}
    folder = project(desk, code, entity("a", Transform={}, Velocity={"linear": [0, 60]},
                                        Sprite={"color": [255, 0, 0]}),
                     files={"scenes/menu.json": menu})
    game = desk.game(folder, "--paused", "--sand", "cpu")

    def colours():
        game.ctl("screenshot", path="shot.png")
        picture = Image.open(desk.root / "shot.png").convert("RGB")
        return [picture.getpixel((x, 85)) == colour for x, colour in
                [(160, (255, 0, 0)), (60, (0, 0, 255)), (270, (0, 255, 0))]]

    game.ctl("step", frames=2)
    game.ctl("event.emit", event="pause")
    game.ctl("step", frames=50)
    bottom, top = game.ctl("scene.stack")
    assert top["path"] == "scenes/menu.json" and game.ctl("entity.list")[0]["id"] == "sign"
    frozen = game.ctl("entity.get", id="a", world=bottom["world"])
    assert round(frozen["components"]["Transform"]["position"][1]) == 2
    assert colours() == [True, True, True]

    game.ctl("event.emit", event="back")
    game.ctl("step")
    assert colours() == [True, False, False]
    game.ctl("event.emit", event="pause", text="hidden")
    assert colours() == [False, True, False]
    game.ctl("event.emit", event="go", text="scenes/none.json")
    game.ctl("event.emit", event="go", text="scenes/main.json")
    game.ctl("quit")
    game.process.wait(30)
    log = game.process.log.read_text().splitlines()
    assert any("cannot go to the scene scenes/none.json" in line for line in log)
    assert [line for line in log if line[0].isdigit()] == [
        "0 init scenes/main.json at 1", "2 pause ", "0 init scenes/menu.json at 2", "50 back ",
        "50 end scenes/menu.json", "2 resumed fine", "3 pause hidden",
        "0 init scenes/menu.json at 2", "0 go scenes/none.json", "0 0", "0 go scenes/main.json",
        "0 1", "0 end scenes/menu.json", "0 init scenes/main.json at 2", "0 end scenes/main.json",
        "3 end scenes/main.json"]


def test_misspelt_scenes_and_prefabs_are_named(desk):
    folder = project(desk, """static void init(TpGame *game)
{
    for (int i = 0; i < 2; i++)
        tp_spawn_prefab(game, "prefabs/typo.json", (TpVec2){0});
}
TP_SYSTEM(Spawner, .scenes = "scenes/main.json|main.json", .init = init);
""", files={"prefabs/typo.json": {"Transfrom": {}}})
    expected = ["scripts/main.c:8: warning: the system Spawner is for 'main.json', which is no "
                "scene's path",
                "prefabs/typo.json:1: warning: unknown component 'Transfrom'; did you mean "
                "'Transform'?"]
    assert play(desk, folder, 1).stderr.splitlines() == expected
    assert desk.run(TEPHRA, "check", folder).stderr.splitlines() == expected


def test_mistakes_are_named_and_the_game_goes_on(desk):
    folder = project(desk, """
static void plain(TpGame *game, TpEntity self) {}
static void init(TpGame *game)
{
    if (tp_scene_depth(game) > 1)
        return;
    TpEntity a = tp_find_id(game, "a");
    tp_wait_seconds(game, 1);
    tp_start_coroutine(game, a, plain);
    tp_spawn_prefab(game, "prefabs/none.json", (TpVec2){0});
    tp_tween(game, a, "Transform.positon", .seconds = 1);
    tp_tween(game, a, "Sprite.size", .seconds = 1);
    tp_set_time_scale(game, NAN);
    tp_pop_scene(game, NULL);
    tp_save(game, "../up");
    tp_emit(game, "echo");
}
static void hear(TpGame *game, const TpEvent *event) { tp_emit(game, "echo"); }
static void step(TpGame *game, float dt)
{
    for (int i = 0; tp_scene_depth(game) == 1 && tp_time(game) > 0.02 && i < 20; i++)
        tp_push_scene(game, "scenes/main.json", TP_HIDE_BENEATH);
}
TP_SYSTEM(Main, .init = init, .event = hear, .fixed_update = step);
""", entity("a", Transform={}))
    messages = play(desk, folder, 3, "--dump", "dump.json").stderr
    for cause in ["only a coroutine can wait", "is no coroutine", "cannot spawn prefabs/none.json",
                  "Transform has no field 'positon'", "lacks that component", "time scale is from",
                  "none beneath it", "no slash", "the last of them 'echo'", "at most 16 scenes"]:
        assert cause in messages
    assert len(json.loads((desk.root / "dump.json").read_text())["entities"]) == 1
