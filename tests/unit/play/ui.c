/* Layout, and what the pointer, keys and gamepads do to widgets. */
#include "platform/sources.h"
#include "ui/interact.h"

#include <tephra/scene.h>

typedef struct {
    TpStore *store;
    TpScene *scene;
    TpWorld *world;
    TpLayout *layout;
    TpInputSources *sources;
    TpControls *controls;
    TpUiState state;
    TpCamera camera;
    GString *events;
} Rig;

static const TpProject project = {.folder = "/", .window.size = {400, 300}};

static void set_up(Rig *rig, const void *data)
{
    rig->store = tp_store_new(0, NULL);
    rig->scene = tp_scene_new(rig->store, &project, "scenes/main.json", NULL);
    rig->world = rig->scene->world;
    rig->layout = tp_layout_new(NULL, &project.window.size);
    rig->sources = tp_input_sources_new();
    rig->controls = tp_controls_new();
    rig->camera = (TpCamera){.zoom = 1, .size = project.window.size};
    rig->events = g_string_new(NULL);
}

static void tear_down(Rig *rig, const void *data)
{
    g_string_free(rig->events, true);
    tp_controls_free(rig->controls);
    tp_input_sources_free(rig->sources);
    tp_layout_free(rig->layout);
    tp_scene_free(rig->scene);
    tp_store_free(rig->store);
}

/* `components` is JSON with single quotes. */
static TpEntity add(Rig *rig, const char *id, const char *parent, const char *components)
{
    g_autofree char *text =
        g_strdup_printf("{'parent': '%s', 'components': {%s}}", parent, components);
    g_autoptr(JsonNode) json = tp_json_from_text(g_strdelimit(text, "'", '"'), -1, NULL);
    g_autoptr(GError) error = NULL;
    TpEntity entity = tp_entity_create(rig->scene, rig->world, json, id, &error);
    g_assert_no_error(error);
    return entity;
}

static void note(void *context, const char *event, TpEntity widget, double number)
{
    Rig *rig = context;
    TpIdBuffer buffer;
    g_string_append_printf(rig->events, "%s%s %s", rig->events->len ? ", " : "", event,
                           tp_id(rig->world, widget, buffer));
    if (strcmp(event, "changed") == 0)
        g_string_append_printf(rig->events, " %g", number);
}

/* Returns its events. */
static const char *run_frame(Rig *rig)
{
    TpInput input;
    tp_input_sources_take(rig->sources, &input);
    tp_controls_begin_frame(rig->controls, &input);
    tp_layout_build(rig->layout, rig->world, &rig->camera);
    g_string_truncate(rig->events, 0);
    tp_ui_interact(&(TpInteraction){&rig->state, rig->layout, rig->controls, TP_STEP, note, rig});
    return rig->events->str;
}

static void set(Rig *rig, const char *name, bool down)
{
    TpInputControl control;
    g_assert_true(tp_control_parse(name, &control, NULL));
    tp_control_set(control, tp_input_sources_edit(rig->sources, 1), down);
    tp_input_sources_commit(rig->sources, 1);
}

static const char *tap(Rig *rig, const char *name)
{
    set(rig, name, true);
    set(rig, name, false);
    return run_frame(rig);
}

static void point(Rig *rig, float x, float y)
{
    TpInput *input = tp_input_sources_edit(rig->sources, 1);
    input->pointer = (TpVec2){x, y};
    input->moved = true;
    tp_input_sources_commit(rig->sources, 1);
}

static const char *click(Rig *rig, float x, float y)
{
    point(rig, x, y);
    return tap(rig, "mouse:left");
}

static TpRect rect_of(Rig *rig, const char *id)
{
    tp_layout_build(rig->layout, rig->world, &rig->camera);
    const TpNode *node = tp_layout_find(rig->layout, tp_find_id(rig->world, id));
    return node ? node->rect : (TpRect){0};
}

#define assert_rect(id, ...)                                     \
    do {                                                         \
        TpRect found = rect_of(rig, id), wanted = {__VA_ARGS__}; \
        g_assert_cmpfloat(found.x, ==, wanted.x);                \
        g_assert_cmpfloat(found.y, ==, wanted.y);                \
        g_assert_cmpfloat(found.width, ==, wanted.width);        \
        g_assert_cmpfloat(found.height, ==, wanted.height);      \
    } while (0)

#define assert_events(call, events) g_assert_cmpstr(call, ==, events)

static const TpInput *left_to_game(const Rig *rig)
{
    return tp_controls_input(rig->controls);
}

static void test_anchors_and_scale(Rig *rig, const void *data)
{
    add(rig, "corner", "",
        "'UiButton': {}, 'UiWidget': {'anchor': 'bottom-right', 'offset': [-10, 20], 'size': [50, "
        "30]}");
    add(rig, "bar", "",
        "'UiPanel': {'layout': 'row', 'padding': [5, 5], 'spacing': 10}, 'UiWidget': {'anchor': "
        "'top', 'fillX': true, 'offset': [20, 0]}");
    add(rig, "icon", "bar", "'UiWidget': {'size': [30, 30]}");
    add(rig, "gap", "bar", "'UiWidget': {'fillX': true, 'size': [0, 10]}");
    add(rig, "gone", "bar", "'UiWidget': {'size': [99, 99]}, 'Hidden': {}");
    add(rig, "end", "bar", "'UiWidget': {'size': [40, 20], 'anchor': 'bottom'}");
    assert_rect("corner", 340, 250, 50, 30);
    assert_rect("bar", 20, 0, 360, 40);
    assert_rect("gap", 65, 15, 260, 10);
    assert_rect("end", 335, 15, 40, 20);

    /* Twice as high and thrice as wide: twice the scale, and room to spare. */
    rig->camera.size = (TpIVec2){1200, 600};
    assert_rect("corner", 540, 250, 50, 30);
    assert_events(click(rig, 1079, 510), "");
    assert_events(click(rig, 1081, 510), "clicked corner");
    /* Between bars, it keeps to the picture. */
    rig->camera.picture = (TpIVec2){800, 600};
    assert_events(click(rig, 1081, 510), "");
    assert_events(click(rig, 881, 510), "clicked corner");
}

static void test_text_sizes(Rig *rig, const void *data)
{
    add(rig, "line", "", "'UiLabel': {'text': 'one two three four'}");
    add(rig, "wrapped", "",
        "'UiLabel': {'text': 'one two three four'}, 'UiWidget': {'size': [110, 0]}");
    add(rig, "button", "",
        "'UiLabel': {'text': 'one two three four'}, 'UiButton': {'padding': [7, 3]}");
    add(rig, "column", "", "'UiPanel': {'padding': [5, 5]}, 'UiWidget': {'size': [120, 0]}");
    add(rig, "inner", "column", "'UiLabel': {'text': 'one two three four'}");
    g_assert_cmpfloat(rect_of(rig, "inner").height, ==, rect_of(rig, "wrapped").height);
    TpRect line = rect_of(rig, "line");
    g_assert_cmpfloat(line.width, >, 150);
    g_assert_cmpfloat_with_epsilon(rect_of(rig, "wrapped").height, 2 * line.height, 2);
    assert_rect("button", line.x - 7, line.y - 3, line.width + 14, line.height + 6);
}

static void test_pointer(Rig *rig, const void *data)
{
    add(rig, "under", "", "'UiButton': {}, 'UiWidget': {'size': [200, 40], 'layer': -1}");
    add(rig, "over", "",
        "'UiButton': {}, 'UiWidget': {'size': [100, 40], 'anchor': 'left', 'offset': [50, 0]}");
    add(rig, "badge", "over", "'UiPanel': {}");
    add(rig, "off", "",
        "'UiButton': {}, 'UiWidget': {'size': [40, 40], 'anchor': 'top-left', 'disabled': true}");
    add(rig, "slider", "",
        "'UiSlider': {'min': 10, 'max': 20, 'step': 2}, 'UiWidget': {'size': [120, 20], 'anchor': "
        "'bottom-left'}");
    assert_events(click(rig, 110, 150), "clicked over");
    g_assert_false(left_to_game(rig)->buttons[TP_BUTTON_LEFT].pressed);
    assert_events(click(rig, 250, 150), "clicked under");
    assert_events(click(rig, 20, 20), "");
    assert_events(click(rig, 350, 50), "");
    g_assert_true(left_to_game(rig)->buttons[TP_BUTTON_LEFT].pressed);
    assert_events(tap(rig, "key:Down"), "");
    g_assert_true(left_to_game(rig)->keys[TP_KEY_DOWN].pressed);

    /* Letting go elsewhere is no click, but a slider follows the pointer anywhere. */
    point(rig, 250, 150);
    set(rig, "mouse:left", true);
    assert_events(run_frame(rig), "");
    point(rig, 110, 150);
    set(rig, "mouse:left", false);
    assert_events(run_frame(rig), "");
    point(rig, 52, 290);
    set(rig, "mouse:left", true);
    assert_events(run_frame(rig), "changed slider 14");
    point(rig, 390, 10);
    assert_events(run_frame(rig), "changed slider 20");
    assert_events(run_frame(rig), "");
}

static void test_menu(Rig *rig, const void *data)
{
    add(rig, "menu", "", "'UiPanel': {}");
    add(rig, "play", "menu", "'UiButton': {}, 'UiWidget': {'focus': true}");
    add(rig, "load", "menu", "'UiButton': {}, 'UiWidget': {'disabled': true}");
    add(rig, "volume", "menu", "'UiSlider': {'max': 100}");
    add(rig, "quit", "menu", "'UiButton': {}");
    TpEntity sure =
        add(rig, "sure", "", "'UiPanel': {'modal': true, 'layout': 'row'}, 'Hidden': {}");
    add(rig, "yes", "sure", "'UiButton': {}");
    add(rig, "no", "sure", "'UiButton': {}, 'UiWidget': {'focus': true}");
    assert_events(run_frame(rig), "focused play");
    assert_events(tap(rig, "key:Enter"), "clicked play");
    g_assert_false(left_to_game(rig)->keys[TP_KEY_ENTER].pressed);
    assert_events(tap(rig, "pad:down"), "focused volume");

    set(rig, "pad:left-stick-right", true);
    assert_events(run_frame(rig), "changed volume 5");
    int repeats = 0;
    for (int i = 0; i < 60; i++)
        repeats += *run_frame(rig) != '\0';
    g_assert_true(repeats >= 7 && repeats <= 8);
    set(rig, "pad:left-stick-right", false);
    assert_events(tap(rig, "key:Up"), "focused play");
    assert_events(tap(rig, "key:Up"), "focused quit");

    tp_remove(rig->world, sure, Hidden);
    assert_events(run_frame(rig), "focused no");
    TpVec2 play = tp_rect_centre(rect_of(rig, "play"));
    assert_events(click(rig, play.x, play.y), "");
    g_assert_false(left_to_game(rig)->buttons[TP_BUTTON_LEFT].pressed);
    assert_events(tap(rig, "key:Down"), "");
    assert_events(tap(rig, "key:Left"), "focused yes");
    assert_events(tap(rig, "pad:b"), "back yes");
    tp_add(rig->world, sure, Hidden);
    assert_events(run_frame(rig), "focused quit");
    assert_events(click(rig, play.x, play.y), "clicked play, focused play");
}

static void test_tabs_and_list(Rig *rig, const void *data)
{
    add(rig, "tabs", "",
        "'UiTabs': {'titles': ['A', 'B', 'C']}, 'UiWidget': {'size': [300, 148], 'anchor': "
        "'top-left'}");
    TpEntity list = add(rig, "list", "tabs", "'UiList': {'spacing': 0}");
    add(rig, "rest", "tabs", "'UiLabel': {}");
    for (int i = 0; i < 10; i++) {
        g_autofree char *id = g_strdup_printf("%d", i);
        add(rig, id, "list", "'UiButton': {}, 'UiWidget': {'size': [0, 40]}");
    }
    const float *scroll = &tp_get(rig->world, list, UiList)->scroll;
    assert_rect("list", 0, 48, 300, 100);
    assert_events(click(rig, 100, 140), "clicked 2");
    assert_events(click(rig, 100, 160), "");
    point(rig, 100, 50);
    tap(rig, "mouse:wheel-down");
    g_assert_cmpfloat(*scroll, ==, 48);
    assert_events(click(rig, 100, 50), "clicked 1");
    assert_events(click(rig, 295, 147), "");
    g_assert_cmpfloat(*scroll, ==, 300);
    assert_events(click(rig, 250, 20), "changed tabs 2");
    g_assert_cmpfloat(rect_of(rig, "rest").width, ==, 300);
    g_assert_cmpfloat(rect_of(rig, "list").width, ==, 0);

    /* The keys come in by Tab, keep the focus in sight, and leave by Escape. */
    assert_events(tap(rig, "key:Tab"), "focused tabs");
    assert_events(tap(rig, "pad:right-shoulder"), "changed tabs 0");
    assert_events(tap(rig, "key:Tab"), "focused 0");
    g_assert_cmpfloat(*scroll, ==, 0);
    for (int i = 0; i < 4; i++)
        tap(rig, "key:Down");
    assert_rect("4", 0, 108, 290, 40);
    tp_destroy(rig->world, tp_find_id(rig->world, "4"));
    assert_events(run_frame(rig), "focused 5");
    for (int i = 0; i < 4; i++)
        tap(rig, "key:Up");
    assert_events(tap(rig, "key:Up"), "focused tabs");
    assert_events(tap(rig, "key:Escape"), "back tabs");
    assert_events(tap(rig, "key:Down"), "");
    g_assert_true(left_to_game(rig)->keys[TP_KEY_DOWN].pressed);
}

static const char *type(Rig *rig, const char *text)
{
    g_assert_true(tp_input_type(tp_input_sources_edit(rig->sources, 1), text));
    tp_input_sources_commit(rig->sources, 1);
    return run_frame(rig);
}

static void test_entry(Rig *rig, const void *data)
{
    TpEntity name = add(rig, "name", "", "'UiEntry': {'text': 'b', 'maxLength': 5}");
    const UiEntry *entry = tp_get(rig->world, name, UiEntry);
#define assert_text(expected) g_assert_cmpstr(tp_text_string(rig->store, entry->text), ==, expected)
    assert_events(type(rig, "x"), "");
    assert_events(click(rig, 200, 150), "focused name");
    assert_events(type(rig, "é\tß"), "changed name 3");
    tap(rig, "key:Left");
    tap(rig, "key:Backspace");
    tap(rig, "key:Home");
    type(rig, "Ж");
    tap(rig, "key:Delete");
    assert_text("Жß");

    /* A key that types is neither an action of the UI's nor the game's. */
    set(rig, "key:Space", true);
    assert_events(type(rig, " "), "changed name 3");
    g_assert_false(left_to_game(rig)->keys[TP_KEY_SPACE].down);
    set(rig, "key:Space", false);
    tap(rig, "key:End");
    type(rig, "123");
    assert_text("Ж ß12");
    assert_events(tap(rig, "key:Enter"), "submitted name");

    set(rig, "key:Backspace", true);
    for (int i = 0; i < 60; i++)
        run_frame(rig);
    set(rig, "key:Backspace", false);
    assert_text("");
    const char *const buttons[] = {"pad:y", "pad:right-shoulder", "pad:y", "pad:y", "pad:x"};
    for (size_t i = 0; i < G_N_ELEMENTS(buttons); i++)
        tap(rig, buttons[i]);
    assert_text("BA");

    click(rig, 5, 5);
    assert_events(type(rig, "x"), "");
    g_assert_false(tp_input_type(&(TpInput){0}, "\xff"));
}

/* Scripts can write anything into a component. */
static void test_senseless_values(Rig *rig, const void *data)
{
    TpEntity entity = add(rig, "all", "",
                          "'UiWidget': {'focus': true}, 'UiPanel': {}, 'UiLabel': {}, 'UiImage': "
                          "{}, 'UiButton': {}, 'UiSlider': {'max': 0}, 'UiTabs': {'selected': 9}");
    TpEntity list = add(rig, "list", "all", "'UiList': {}");
    tp_get(rig->world, list, UiList)->scroll = NAN;
    tp_get(rig->world, entity, UiWidget)->anchor = 99;
    tp_get(rig->world, entity, UiPanel)->layout = 99;
    tp_get(rig->world, entity, UiSlider)->value = NAN;
    g_assert_true(g_str_has_prefix(tap(rig, "key:Right"), "changed all 0"));
    TpRect rect = rect_of(rig, "list");
    g_assert_true(isfinite(rect.x + rect.y + rect.width + rect.height));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/ui/anchors-and-scale", Rig, NULL, set_up, test_anchors_and_scale, tear_down);
    g_test_add("/ui/text-sizes", Rig, NULL, set_up, test_text_sizes, tear_down);
    g_test_add("/ui/pointer", Rig, NULL, set_up, test_pointer, tear_down);
    g_test_add("/ui/menu", Rig, NULL, set_up, test_menu, tear_down);
    g_test_add("/ui/tabs-and-list", Rig, NULL, set_up, test_tabs_and_list, tear_down);
    g_test_add("/ui/entry", Rig, NULL, set_up, test_entry, tear_down);
    g_test_add("/ui/senseless-values", Rig, NULL, set_up, test_senseless_values, tear_down);
    return g_test_run();
}
