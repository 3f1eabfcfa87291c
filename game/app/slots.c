/* Slots: the whole game in one sealed file. It holds a line of JSON for the game, and then for each
 * scene, from the bottom up, a line of JSON, the scene as a scene file and its sand's snapshot. So
 * components are saved by their fields' names, and a slot outlives changes to the scripts. */
#include "app/game.h"
#include "app/reports.h"
#include "app/saves.h"
#include "script/timing.h"

#include <tephra/fields.h>
#include <tephra/files.h>
#include <tephra/log.h>

#define EXTENSION ".save"
#define VERSION 1

typedef struct {
    uint64_t random;
    uint64_t seed; /* the sand's */
    uint32_t scenes;
} SavedGame;

TP_SETTINGS(SavedGame, TP_FIELD(random), TP_FIELD(seed),
            TP_FIELD(scenes, .initial = 1, .min = 1, .max = TP_MAX_SCENES));

typedef struct {
    char *path;
    bool shows_beneath;
    uint64_t steps;
    float time_scale;
    double owed_steps;
    TpVec2 gravity;
    uint64_t scene_bytes, sand_bytes;
    TpVec3 gravity3d;
} SavedStage;

TP_SETTINGS(SavedStage, TP_FIELD(path, .initial_text = ""), TP_FIELD(shows_beneath),
            TP_FIELD(steps), TP_FIELD(time_scale, .initial = 1, .min = 0, .max = TP_MAX_TIME_SCALE),
            TP_FIELD(owed_steps, .min = 0, .max = TP_MAX_TIME_SCALE + 1), TP_FIELD(gravity),
            TP_FIELD(scene_bytes), TP_FIELD(sand_bytes),
            TP_FIELD(gravity3d, .initial = {0, -TP_GRAVITY_3D, 0}));

static char *file_name(const char *slot, GError **error)
{
    bool is_plain = slot && *slot && g_utf8_validate(slot, -1, NULL);
    for (const char *at = slot; is_plain && *at; at++)
        is_plain = *at != '/' && !g_ascii_iscntrl(*at);
    if (is_plain && strlen(slot) <= TP_MAX_SLOT_NAME)
        return g_strconcat(slot, EXTENSION, NULL);
    tp_fail(error, TP_ERROR_INVALID,
            "a slot's name is 1 to %d bytes of text, with no slash or control character",
            TP_MAX_SLOT_NAME);
    return NULL;
}

static GBytes *read_slot(TpGame *game, const char *slot, GError **error)
{
    g_autofree char *name = file_name(slot, error);
    if (!name)
        return NULL;
    g_autoptr(GBytes) file = tp_storage_read(game->storage, name, error);
    GBytes *contents = file ? tp_unseal("save", VERSION, file, error) : NULL;
    g_autofree char *path = tp_storage_path(game->storage, name);
    if (!contents)
        g_prefix_error(error, "%s: ", path);
    return contents;
}

/* Saving */

static void write_line(const TpType *type, const void *value, GString *out)
{
    g_string_append_c(out, '{');
    tp_fields_write(NULL, type, value, NULL, out);
    g_string_append(out, "}\n");
}

static bool write_stages(TpGame *game, TpStage *stage, GString *out, GError **error)
{
    if (stage->beneath && !write_stages(game, stage->beneath, out, error))
        return false;
    tp_game_enter(game, stage);
    tp_end_orphans(stage->runner, stage->world);
    tp_game_leave(game, stage);

    g_autoptr(GString) scene = g_string_new(NULL);
    tp_scene_write_saved_game(stage->scene, stage->world, scene);
    if (scene->len > TP_JSON_MAX_BYTES)
        return tp_fail(error, TP_ERROR_LIMIT, "%s has more than %zu MiB of entities",
                       stage->scene->path, TP_JSON_MAX_BYTES >> 20);
    g_autoptr(GBytes) sand =
        stage->sand ? tp_sand_snapshot_with_bodies(stage->sand, error) : g_bytes_new("", 0);
    if (!sand)
        return false;
    size_t sand_size;
    const char *sand_data = g_bytes_get_data(sand, &sand_size);
    SavedStage saved = {stage->scene->path, stage->shows_beneath, stage->steps, stage->time_scale,
                        stage->owed_steps,  stage->gravity,       scene->len,   sand_size,
                        stage->gravity3d};
    write_line(TP_TYPE(SavedStage), &saved, out);
    g_string_append_len(out, scene->str, (gssize)scene->len);
    if (sand_size > 0)
        g_string_append_len(out, sand_data, (gssize)sand_size);
    return out->len < TP_MAX_STORED_BYTES - 128 ||
           tp_fail(error, TP_ERROR_LIMIT, "a slot holds at most %zu MiB",
                   TP_MAX_STORED_BYTES >> 20);
}

static bool check_replaceable(TpGame *game, const char *slot, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *name = file_name(slot, error);
    g_autoptr(GBytes) old = name ? read_slot(game, slot, &failure) : NULL;
    return name && (old || failure->code == TP_ERROR_NOT_FOUND ||
                    tp_fail(error, failure->code,
                            "%s. It is not overwritten: delete the slot, or save to another",
                            failure->message));
}

bool tp_game_save_slot(TpGame *game, const char *slot, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "save");
    if (!check_replaceable(game, slot, error))
        return false;
    SavedGame saved = {game->play.random, game->play.seed};
    for (const TpStage *stage = game->play.stage; stage; stage = stage->beneath)
        saved.scenes++;
    g_autoptr(GString) contents = g_string_new(NULL);
    write_line(TP_TYPE(SavedGame), &saved, contents);
    if (!write_stages(game, game->play.stage, contents, error))
        return false;
    g_autofree char *name = file_name(slot, NULL);
    g_autoptr(GBytes) file = tp_seal("save", VERSION, contents);
    return tp_storage_write(game->storage, name, file, error);
}

void tp_game_write_slots(TpGame *game, GPtrArray **asked)
{
    g_autoptr(GPtrArray) slots = g_steal_pointer(asked);
    for (guint i = 0; slots && i < slots->len; i++) {
        g_autoptr(GError) error = NULL;
        const char *slot = slots->pdata[i];
        if (!tp_game_save_slot(game, slot, &error))
            tp_log_error("cannot save '%s': %s", slot, error->message);
        tp_runner_emit(game->play.stage->runner, &(TpEvent){error ? "save-failed" : "saved",
                                                            .text = error ? error->message : slot});
    }
}

/* Loading */

typedef struct {
    GBytes *contents;
    size_t at;
} Cursor;

static GBytes *take_bytes(Cursor *cursor, uint64_t size, GError **error)
{
    if (size > g_bytes_get_size(cursor->contents) - cursor->at) {
        tp_fail(error, TP_ERROR_INVALID, "it ends too soon");
        return NULL;
    }
    const char *data = g_bytes_get_data(cursor->contents, NULL);
    cursor->at += size;
    /* Readers count on a zero byte after the data. */
    return g_string_free_to_bytes(g_string_new_len(data + cursor->at - size, (gssize)size));
}

static bool take_line(Cursor *cursor, const TpType *type, void *value, GError **error)
{
    tp_settings_init(type, value);
    size_t size;
    const char *data = g_bytes_get_data(cursor->contents, &size);
    const char *end = size ? memchr(data + cursor->at, '\n', size - cursor->at) : NULL;
    if (!end)
        return tp_fail(error, TP_ERROR_INVALID, "it ends too soon");
    g_autoptr(JsonNode) line =
        tp_json_from_text(data + cursor->at, end - data - (gssize)cursor->at, error);
    cursor->at = end + 1 - data;
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    return line && (tp_fields_read(&(TpReading){diagnostics}, type, line, value, NULL, NULL) ||
                    tp_diagnostics_check(diagnostics, error));
}

static TpStage *read_stage(TpGame *game, Cursor *cursor, const SavedStage *saved, GError **error)
{
    g_autoptr(GBytes) text = take_bytes(cursor, saved->scene_bytes, error);
    g_autoptr(GBytes) sand = text ? take_bytes(cursor, saved->sand_bytes, error) : NULL;
    if (!sand)
        return NULL;

    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpScene) scene =
        tp_scene_parse_saved_game(game->store, game->project, saved->path, text, diagnostics);
    TpStage *stage = tp_report(diagnostics, error)
                         ? tp_game_make_stage(game, g_steal_pointer(&scene),
                                              saved->sand_bytes ? sand : NULL, error)
                         : NULL;
    if (stage) {
        stage->shows_beneath = saved->shows_beneath;
        stage->steps = saved->steps;
        stage->time_scale = saved->time_scale;
        stage->owed_steps = saved->owed_steps;
        stage->gravity = saved->gravity;
        stage->gravity3d = saved->gravity3d;
    }
    return stage;
}

static TpStage *read_stages(TpGame *game, Cursor *cursor, unsigned count, GError **error)
{
    TpStage *top = NULL;
    for (unsigned i = 0; i < count; i++) {
        SavedStage saved;
        TpStage *stage = take_line(cursor, TP_TYPE(SavedStage), &saved, error)
                             ? read_stage(game, cursor, &saved, error)
                             : NULL;
        tp_settings_clear(TP_TYPE(SavedStage), &saved);
        if (!stage) {
            tp_stages_free(top);
            return NULL;
        }
        stage->beneath = top;
        top = stage;
    }
    return top;
}

bool tp_game_load_slot(TpGame *game, const char *slot, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "load");
    g_autoptr(GBytes) contents = read_slot(game, slot, error);
    if (!contents)
        return false;
    Cursor cursor = {contents};
    SavedGame saved;
    uint64_t seed = game->play.seed;
    bool has_head = take_line(&cursor, TP_TYPE(SavedGame), &saved, error);
    game->play.seed = saved.seed;
    TpStage *top = has_head ? read_stages(game, &cursor, saved.scenes, error) : NULL;
    if (!top) {
        game->play.seed = seed;
        g_prefix_error(error, "in the slot '%s': ", slot);
        return false;
    }
    tp_game_change_scenes(game, (TpSceneChange){tp_game_depth(game), top, .resumes = true,
                                                .random = saved.random, .event = "loaded",
                                                .text = g_strdup(slot)});
    return true;
}

GPtrArray *tp_slot_names(TpStorage *storage)
{
    GPtrArray *names = tp_storage_names(storage);
    for (guint i = names->len; i-- > 0;) {
        char *name = names->pdata[i];
        if (g_str_has_suffix(name, EXTENSION) && strlen(name) > strlen(EXTENSION))
            name[strlen(name) - strlen(EXTENSION)] = '\0';
        else
            g_ptr_array_remove_index(names, i);
    }
    tp_sort_texts(names);
    return names;
}

/* The API */

bool tp_save(TpGame *game, const char *slot)
{
    g_autoptr(GError) error = NULL;
    if (!check_replaceable(game, slot, &error)) {
        tp_log_error("cannot save '%s': %s", slot ?: "", error->message);
        return false;
    }
    GPtrArray **slots = &game->play.slots_to_save;
    *slots = *slots ?: g_ptr_array_new_with_free_func(g_free);
    if (!g_ptr_array_find_with_equal_func(*slots, slot, g_str_equal, NULL))
        g_ptr_array_add(*slots, g_strdup(slot));
    return true;
}

bool tp_load(TpGame *game, const char *slot)
{
    g_autoptr(GError) error = NULL;
    if (!tp_game_load_slot(game, slot, &error))
        tp_log_error("cannot load '%s': %s", slot ?: "", error->message);
    return !error;
}

TpSlotState tp_slot_state(TpGame *game, const char *slot)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *name = file_name(slot, NULL);
    g_autoptr(GBytes) contents = read_slot(game, slot, &error);
    return contents                                     ? TP_SLOT_GOOD
           : !name || error->code == TP_ERROR_NOT_FOUND ? TP_SLOT_EMPTY
           : error->code == TP_ERROR_VERSION            ? TP_SLOT_NEWER
                                                        : TP_SLOT_DAMAGED;
}

const char *tp_slot_name(TpGame *game, unsigned index)
{
    g_autoptr(GPtrArray) names = tp_slot_names(game->storage);
    return index < names->len ? g_intern_string(names->pdata[index]) : NULL;
}

bool tp_delete_slot(TpGame *game, const char *slot)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *name = file_name(slot, &error);
    TpSlotState state = tp_slot_state(game, slot);
    if (state == TP_SLOT_GOOD)
        tp_storage_delete(game->storage, name, &error);
    else if (state != TP_SLOT_EMPTY)
        tp_set_aside(game->storage, name, &error);
    if (error)
        tp_log_error("cannot delete the slot '%s': %s", slot ?: "", error->message);
    return !error;
}
