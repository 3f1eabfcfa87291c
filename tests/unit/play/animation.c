/* Clips and animators in a bare world. The JSON here has ' for ". */
#include "animation/animations.h"

#include <stdio.h>
#include <tephra/files.h>
#include <tephra/sprite.h>

typedef struct {
    TpEntity friend;
    TpQuat turn;
    TpList numbers;
    TpText word;
} Keyed;

TP_COMPONENT(Keyed, TP_FIELD(friend), TP_FIELD(turn), TP_FIELD(numbers, .element = TP_KIND_INT32),
             TP_FIELD(word));

typedef struct {
    TpStore *store;
    TpWorld *world;
    TpAssets *assets;
    TpAnimations *animations;
    TpEntity self;
    GString *events;
    int steps;
    char *folder;
} Rig;

static char *quoted(const char *text)
{
    return g_strdelimit(g_strdup(text), "'", '"');
}

static void put(Rig *rig, const char *name, const char *text)
{
    g_autofree char *json = quoted(text);
    g_autofree char *file = g_build_filename(rig->folder, name, NULL);
    g_assert_true(tp_file_save(file, json, strlen(json), NULL));
    g_ptr_array_unref(tp_assets_refresh(rig->assets, NULL));
}

static void set_up(Rig *rig, const void *unused)
{
    rig->store = tp_store_new(0, NULL);
    rig->world = tp_world_new(rig->store, NULL);
    rig->folder = g_dir_make_tmp("tephra-animation-XXXXXX", NULL);
    rig->assets = tp_assets_new(rig->folder);
    rig->animations = tp_animations_new(rig->store, rig->assets);
    rig->self = tp_create(rig->world, TP_TYPES(TP_ID(Transform), TP_ID(Sprite), TP_ID(Keyed)));
    rig->events = g_string_new(NULL);
}

static void tear_down(Rig *rig, const void *unused)
{
    g_string_free(rig->events, true);
    tp_animations_free(rig->animations);
    tp_assets_free(rig->assets);
    tp_world_free(rig->world);
    tp_store_free(rig->store);
    g_autoptr(GDir) files = g_dir_open(rig->folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));) {
        g_autofree char *file = g_build_filename(rig->folder, name, NULL);
        g_assert_no_errno(remove(file));
    }
    g_assert_no_errno(remove(rig->folder));
    g_free(rig->folder);
}

static void hear(void *context, const TpEvent *event)
{
    Rig *rig = context;
    g_assert_true(event->target == rig->self);
    bool entered = tp_event_is(event, "animator-entered");
    g_string_append_printf(rig->events, "%d:%s ", rig->steps, entered ? event->text : event->name);
}

/* Texts are collected after each step, as they may be after any frame. */
static void step(Rig *rig, int count)
{
    for (; count > 0; count--) {
        rig->steps++;
        tp_animations_step(rig->animations, rig->world, hear, rig);
        tp_store_collect(rig->store, true);
    }
}

static void play(Rig *rig, const char *text)
{
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
    put(rig, name, text);
    *tp_add(rig->world, rig->self, Animation) = (Animation){tp_text(rig->store, name), 1};
    rig->steps = 0;
    g_string_truncate(rig->events, 0);
}

static void test_modes(Rig *rig, const void *unused)
{
    static const char *const cases[][3] = {
        {"'once'", "001122222222", "1:a 2:b 6:c 6:animation-ended "},
        {"'loop'", "001122001122", "1:a 2:b 6:c 6:a 8:b "},
        {"'once', 'reversed': true", "221100000000", "1:c 4:b 6:a 6:animation-ended "},
        {"'loop', 'reversed': true", "221100221100", "1:c 4:b 6:a 6:c 10:b "},
        {"'pingPong'", "001122221100", "1:a 2:b 6:c 10:b "},
        {"'pingPong', 'reversed': true", "221100001122", "1:c 4:b 6:a 8:b "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            "{'mode': %s, 'frames': [{'rect': [0, 0, 1, 1]}, {'rect': [1, 0, 1, 1]}, "
            "{'rect': [2, 0, 1, 1]}], 'events': [{'time': 0.3, 'name': 'c'}, {'name': 'a'}, "
            "{'time': 0.1, 'name': 'b'}]}",
            cases[i][0]);
        play(rig, text);
        Animation *animation = tp_get(rig->world, rig->self, Animation);
        char frames[13] = {0};
        for (int k = 0; k < 12; k++) {
            animation->speed = k ? 3 : 0;
            rig->steps = k - 1;
            step(rig, 1);
            frames[k] = (char)('0' + tp_get(rig->world, rig->self, Sprite)->texture_rect.x);
        }
        g_assert_cmpstr(frames, ==, cases[i][1]);
        g_assert_cmpstr(rig->events->str, ==, cases[i][2]);
    }
}

static void test_fields(Rig *rig, const void *unused)
{
    TpEntity arm = tp_create(rig->world, TP_TYPES(TP_ID(Transform)));
    tp_set_name(rig->world, arm, "arm");
    tp_set_entity_id(rig->world, arm, "it", NULL);
    tp_set_parent(rig->world, arm, rig->self, NULL);
    play(rig, "{'tracks': ["
              "{'field': 'Transform.position', 'keys': [{'time': 1, 'value': [40, 8]}, "
              "{'value': [0, 0]}]},"
              "{'field': 'Transform.rotation', 'target': 'arm', 'keys': "
              "[{'value': 0, 'ease': 'in'}, {'time': 1, 'value': 100}]},"
              "{'field': 'Transform.scale.y', 'keys': [{'value': 2, 'ease': 'step'}, "
              "{'time': 1, 'value': 3}]},"
              "{'field': 'Sprite.color', 'keys': [{'value': '#000000', 'ease': 'back'}, "
              "{'time': 0.7, 'value': '#ff0000'}]},"
              "{'field': 'Sprite.blend', 'keys': [{'value': 'alpha'}, {'time': 1, 'value': "
              "'unlit'}]},"
              "{'field': 'Sprite.flipX', 'keys': [{'value': false}, {'time': 1, 'value': true}]},"
              "{'field': 'Keyed.word', 'keys': [{'value': 'a'}, {'time': 1, 'value': 'b'}]},"
              "{'field': 'Keyed.numbers', 'keys': [{'value': [4, 5]}]},"
              "{'field': 'Keyed.friend', 'keys': [{'value': null}, {'time': 1, 'value': 'it'}]},"
              "{'field': 'Keyed.turn', 'keys': [{'value': [0, 0, 0, 1]}, "
              "{'time': 1, 'value': [0, 0, 1, 0]}]},"
              "{'field': 'Transform.nothing', 'keys': [{'value': 1}]},"
              "{'field': 'Sprite.size', 'target': 'leg', 'keys': [{'value': [1, 1]}]}]}");
    const Transform *place = tp_get(rig->world, rig->self, Transform);
    const Sprite *sprite = tp_get(rig->world, rig->self, Sprite);
    const Keyed *keyed = tp_get(rig->world, rig->self, Keyed);
    step(rig, 30);
    g_assert_true(place->position.x == 20 && place->position.y == 4);
    g_assert_true(place->scale.x == 1 && place->scale.y == 2 && place->rotation == 0);
    g_assert_cmpfloat(tp_get(rig->world, arm, Transform)->rotation, ==, 25);
    g_assert_true(sprite->color.r == 255 && sprite->blend == TP_BLENDING_ALPHA && !sprite->flip_x);
    g_assert_cmpfloat_with_epsilon(keyed->turn.z, sqrt(0.5), 1e-6);
    g_assert_cmpstr(tp_text_string(rig->store, keyed->word), ==, "a");
    g_assert_false(keyed->friend ||
                   tp_animations_has_ended(rig->animations, rig->world, rig->self));

    step(rig, 30);
    size_t size;
    const int32_t *numbers = tp_list_items(rig->store, keyed->numbers, &size);
    g_assert_true(size == 8 && numbers[1] == 5 && keyed->friend == arm);
    g_assert_true(place->position.x == 40 && place->scale.y == 3 && sprite->size.x == 32);
    g_assert_true(sprite->blend == TP_BLENDING_UNLIT && sprite->flip_x);
    g_assert_cmpstr(tp_text_string(rig->store, keyed->word), ==, "b");
    g_assert_true(tp_animations_has_ended(rig->animations, rig->world, rig->self));
}

static bool set(Rig *rig, const char *name, TpParameterType type, float value)
{
    return tp_animations_set(rig->animations, rig->world, rig->self, name, type, value);
}

static void test_animator(Rig *rig, const void *unused)
{
    put(rig, "loop", "{'mode': 'loop', 'length': 0.1}");
    put(rig, "once", "{'length': 0.05}");
    put(rig, "hero",
        "{'start': 'idle', 'parameters': [{'name': 'speed'}, {'name': 'hit', 'type': 'trigger'},"
        "{'name': 'awake', 'type': 'bool', 'value': true}],"
        "'states': [{'name': 'walk', 'clip': 'loop'}, {'name': 'idle'},"
        "{'name': 'hurt', 'clip': 'once', 'speed': 0.5}], 'transitions': ["
        "{'from': 'idle', 'to': 'walk', 'conditions': [{'parameter': 'awake'},"
        "{'parameter': 'speed', 'test': 'above', 'value': 1}]},"
        "{'from': 'walk', 'to': 'idle', 'exitTime': 1, 'conditions': "
        "[{'parameter': 'speed', 'test': 'atMost', 'value': 1}]},"
        "{'from': 'hurt', 'to': 'idle', 'exitTime': 1},"
        "{'from': '*', 'to': 'hurt', 'conditions': [{'parameter': 'hit'}]}]}");
    tp_add(rig->world, rig->self, Animator)->animator = tp_text(rig->store, "hero");
    g_assert_cmpstr(tp_animations_state(rig->animations, rig->world, rig->self), ==, "idle");
    g_assert_false(set(rig, "sped", TP_PARAMETER_NUMBER, 2));
    g_assert_false(set(rig, "awake", TP_PARAMETER_NUMBER, 0));
    set(rig, "speed", TP_PARAMETER_NUMBER, 1);
    step(rig, 1);
    set(rig, "speed", TP_PARAMETER_NUMBER, 2);
    step(rig, 8);
    set(rig, "speed", TP_PARAMETER_NUMBER, 0);
    step(rig, 6);
    g_assert_cmpstr(rig->events->str, ==, "2:walk 14:idle ");

    /* Any state goes first, but not to itself, so the second trigger waits. */
    set(rig, "speed", TP_PARAMETER_NUMBER, 2);
    set(rig, "hit", TP_PARAMETER_TRIGGER, 1);
    step(rig, 2);
    set(rig, "hit", TP_PARAMETER_TRIGGER, 1);
    set(rig, "awake", TP_PARAMETER_BOOL, 0);
    step(rig, 20);
    g_assert_cmpstr(rig->events->str, ==,
                    "2:walk 14:idle 16:hurt 22:animation-ended 22:idle 23:hurt "
                    "29:animation-ended 29:idle ");

    put(rig, "hero",
        "{'parameters': [{'name': 'new', 'value': 7}, {'name': 'speed'}], "
        "'states': [{'name': 'other'}, {'name': 'idle'}]}");
    step(rig, 1);
    g_assert_cmpstr(tp_animations_state(rig->animations, rig->world, rig->self), ==, "idle");
    g_assert_cmpfloat(tp_animations_get(rig->animations, rig->world, rig->self, "speed"), ==, 2);
    g_assert_cmpfloat(tp_animations_get(rig->animations, rig->world, rig->self, "new"), ==, 7);
}

/* The file as it would be saved, or else its first error. */
static char *resave(const char *text, bool is_clip)
{
    g_autoptr(GBytes) bytes = g_bytes_new_take(quoted(text), strlen(text));
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpJson) json = tp_json_parse("f", bytes, NULL, diagnostics);
    void *item = is_clip ? (void *)tp_clip_read(json, diagnostics)
                         : (void *)tp_machine_read(json, diagnostics);
    g_autoptr(GError) error = NULL;
    if (!tp_diagnostics_check(diagnostics, &error))
        return g_strdup(error->message);
    GString *out = g_string_new(NULL);
    tp_item_write(item, out);
    tp_item_free(item);
    return g_strdelimit(g_string_free(out, false), "\"", '\'');
}

static void test_files(void)
{
    static const char clip[] = "{\n  'version': 1, 'mode': 'loop', 'texture': 'ship',\n"
                               "  'frames': [\n    {'rect': [0, 0, 8, 8], 'seconds': 0.25}\n  ],\n"
                               "  'tracks': [\n    {'field': 'A.b', 'keys': [\n"
                               "      {'time': 0, 'value': [0.1, 2], 'ease': 'step', 'later': 1},\n"
                               "      {'time': 1, 'value': 'x'}\n    ]}\n  ]\n}\n";
    static const char machine[] =
        "{\n  'version': 1,\n  'parameters': [\n    {'name': 'p', 'value': true, 'type': 'bool'}\n"
        "  ],\n  'states': [\n    {'name': 'a', 'position': [1, 2]}\n  ],\n  'transitions': [\n"
        "    {'from': '*', 'to': 'a', 'conditions': [{'parameter': 'p', 'test': 'unset'}]}\n"
        "  ]\n}\n";
    static const struct {
        bool is_clip;
        const char *text, *expected;
    } cases[] = {
        {true, clip, clip},
        {true,
         "{'tracks': [{'keys': [{'value': 'x', 'time': 1.0}, {'later': 1, 'ease': 'STEP', 'value': "
         "[0.10, 2]}], 'field': 'A.b'}], 'texture': 'ship', 'reversed': false, 'mode': 'loop', "
         "'frames': [{'seconds': 0.25, 'rect': {'w': 8, 'h': 8}}]}",
         clip},
        {false, machine, machine},
        {true, machine, "f:1: expected a clip, not an animator"},
        {false, "{}", "f:1: an animator needs 'states'"},
        {true, "{'tracks': [\n{'field': null}]}", "f:2: a track needs 'field'"},
        {true, "{'frames': {}}", "f:1: frames: expected a list, not an object"},
        {false, "{'states': [{'name': 'a'},\n{'name': 'a'}]}", "f:2: there is a state 'a' already"},
        {false, "{'states': [{'name': 'walk'}], 'start': 'wolk'}",
         "f:1: there is no state 'wolk'; did you mean 'walk'?"},
        {false, "{'states': [{'name': 'a'}], 'transitions': [{'from': 'a', 'to': 'a'}]}",
         "f:1: a transition needs 'conditions' or an 'exitTime'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *result = resave(cases[i].text, cases[i].is_clip);
        g_assert_cmpstr(result, ==, cases[i].expected);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/animation/modes", Rig, NULL, set_up, test_modes, tear_down);
    g_test_add("/animation/fields", Rig, NULL, set_up, test_fields, tear_down);
    g_test_add("/animation/animator", Rig, NULL, set_up, test_animator, tear_down);
    g_test_add_func("/animation/files", test_files);
    return g_test_run();
}
