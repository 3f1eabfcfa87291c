#include "app/ui.h"

#include "app/input.h"
#include "ui/interact.h"
#include <tephra/events.h>
#include <tephra/log.h>
#include <tephra/profile.h>

/* Of a list of entities. */
#define MAX_ROWS 1000

static void emit(void *context, const char *event, TpEntity widget, double number)
{
    TpGame *game = context;
    tp_emit(game, event, .target = widget, .source = tp_ui_subject(game, widget), .number = number,
            .text = tp_name(tp_world(game), widget));
}

void tp_game_use_ui(TpGame *game, float seconds)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "ui");
    TpStage *stage = tp_game_stage(game);
    TpCamera camera = tp_camera(game);
    tp_layout_build(game->layout, stage->world, &camera);
    tp_world_begin_write(stage->world);
    tp_ui_interact(&(TpInteraction){&stage->ui, game->layout, game->controls, seconds, emit, game});
    tp_world_end_write(stage->world);
}

/* Lists of entities */

static bool is_listed(const TpWorld *world, TpEntity entity, const TpType *type)
{
    return type && tp_get_id(world, entity, type->id, type->size) && !tp_is_widget(world, entity);
}

static int compare_entities(const void *first, const void *second)
{
    TpEntity a = *(const TpEntity *)first;
    TpEntity b = *(const TpEntity *)second;
    return (a > b) - (a < b);
}

/* Returns the subjects of the rows that stay, sorted. A child with no subject is no row. */
static GArray *drop_stale_rows(TpGame *game, TpEntity list, const TpType *type)
{
    TpWorld *world = tp_world(game);
    GArray *kept = g_array_new(false, false, sizeof(TpEntity));
    for (TpEntity row = tp_first_child(world, list); row; row = tp_next_sibling(world, row)) {
        const UiWidget *widget = tp_get(world, row, UiWidget);
        if (widget && is_listed(world, widget->subject, type))
            g_array_append_val(kept, widget->subject);
        else if (tp_has(world, row, UiRow))
            tp_destroy_later(game, row);
    }
    g_array_sort(kept, compare_entities);
    return kept;
}

static GArray *find_unlisted(TpWorld *world, const TpType *type, GArray *listed)
{
    GArray *found = g_array_new(false, false, sizeof(TpEntity));
    TpRows rows = tp_query(world, .with = {type->id});
    while (listed->len + found->len < MAX_ROWS && tp_rows_next(&rows)) {
        if (rows.count == 0 || tp_is_widget(world, tp_rows_entity(&rows, 0)))
            continue;
        for (uint32_t i = 0; i < rows.count && listed->len + found->len < MAX_ROWS; i++) {
            TpEntity entity = tp_rows_entity(&rows, i);
            if (!g_array_binary_search(listed, &entity, compare_entities, NULL))
                g_array_append_val(found, entity);
        }
    }
    g_array_sort(found, compare_entities);
    return found;
}

static void fill_list(TpGame *game, TpEntity entity)
{
    TpWorld *world = tp_world(game);
    UiList *list = tp_get(world, entity, UiList);
    const char *with = tp_text_string(game->store, list->with);
    const TpType *type = tp_store_find_type(game->store, *with ? with : "Transform");
    if (!type && !list->has_warned)
        tp_log(TP_LOG_WARNING, entity, "A UiList is empty: there is no component '%s'", with);
    list->has_warned = !type;

    g_autofree char *prefab = g_strdup(tp_text_string(game->store, list->row));
    g_autoptr(GArray) listed = drop_stale_rows(game, entity, type);
    g_autoptr(GArray) subjects = type ? find_unlisted(world, type, listed) : NULL;
    for (guint i = 0; subjects && i < subjects->len; i++) {
        TpEntity row = tp_ui_add(game, entity, prefab);
        UiWidget *widget = tp_add(world, row, UiRow) ? tp_add(world, row, UiWidget) : NULL;
        if (!widget)
            return;
        widget->subject = g_array_index(subjects, TpEntity, i);
    }
}

void tp_game_fill_lists(TpGame *game)
{
    TpWorld *world = tp_world(game);
    g_autoptr(GArray) lists = NULL;
    TpRows rows = tp_query(world, .with = {TP_ID(UiList)});
    while (tp_rows_next(&rows)) {
        for (uint32_t i = 0; i < rows.count; i++) {
            TpEntity entity = tp_rows_entity(&rows, i);
            if (!tp_column(&rows, UiList)[i].row.handle || !tp_is_shown(world, entity))
                continue;
            lists = lists ?: g_array_new(false, false, sizeof(TpEntity));
            g_array_append_val(lists, entity);
        }
    }
    if (!lists)
        return;
    tp_world_begin_write(world);
    for (guint i = 0; i < lists->len; i++)
        fill_list(game, g_array_index(lists, TpEntity, i));
    tp_world_end_write(world);
}

/* The API */

TpEntity tp_ui_find(TpGame *game, TpEntity root, const char *name)
{
    const TpWorld *world = tp_world(game);
    if (!root)
        return tp_find_name(world, name);
    for (TpEntity each = root; each; each = tp_tree_next(world, root, each)) {
        if (g_strcmp0(tp_name(world, each), name) == 0)
            return each;
    }
    return 0;
}

void tp_ui_set_text(TpGame *game, TpEntity label, const char *format, ...)
{
    UiLabel *component = tp_get(tp_world(game), label, UiLabel);
    if (!component)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    component->text = tp_text(game->store, text);
}

void tp_ui_show(TpGame *game, TpEntity widget, bool shown)
{
    if (shown)
        tp_remove(tp_world(game), widget, Hidden);
    else
        tp_add(tp_world(game), widget, Hidden);
}

TpEntity tp_ui_add(TpGame *game, TpEntity container, const char *prefab)
{
    TpEntity widget = tp_spawn_prefab(game, prefab, (TpVec2){0});
    g_autoptr(GError) error = NULL;
    if (!widget || tp_set_parent(tp_world(game), widget, container, &error))
        return widget;
    tp_log(TP_LOG_WARNING, container, "cannot add %s: %s", prefab, error->message);
    tp_destroy_later(game, widget);
    return 0;
}

TpEntity tp_ui_subject(TpGame *game, TpEntity widget)
{
    const TpWorld *world = tp_world(game);
    for (TpEntity each = widget; each; each = tp_parent(world, each)) {
        const UiWidget *component = tp_get(world, each, UiWidget);
        if (component && component->subject)
            return tp_alive(world, component->subject) ? component->subject : 0;
    }
    return 0;
}

TpEntity tp_ui_focused(TpGame *game)
{
    return tp_game_stage(game)->ui.focus;
}

void tp_ui_focus(TpGame *game, TpEntity widget)
{
    tp_game_stage(game)->ui.focus = widget;
}

TpEntity tp_ui_hovered(TpGame *game)
{
    return tp_game_stage(game)->ui.hovered;
}
