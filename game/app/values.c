/* The player's small values: one sealed JSON object of numbers and texts. */
#include "app/game.h"
#include "app/saves.h"

#include <tephra/log.h>

#define FILE_NAME "values"
#define VERSION 1

struct TpValues {
    TpStorage *storage;
    JsonObject *object; /* NULL until they are read */
    bool is_unreadable;
    bool has_changed;
    int64_t written_us;
};

TpValues *tp_values_new(TpStorage *storage)
{
    return g_memdup2(&(TpValues){storage}, sizeof(TpValues));
}

void tp_values_free(TpValues *values)
{
    if (!values)
        return;
    tp_values_flush(values, true);
    g_clear_pointer(&values->object, json_object_unref);
    g_free(values);
}

static JsonObject *read_file(TpStorage *storage, GError **error)
{
    g_autoptr(GBytes) file = tp_storage_read(storage, FILE_NAME, error);
    g_autoptr(GBytes) contents = file ? tp_unseal("values", VERSION, file, error) : NULL;
    size_t size;
    const char *text = contents ? g_bytes_get_data(contents, &size) : NULL;
    g_autoptr(JsonNode) root = contents ? tp_json_from_text(text ?: "", (gssize)size, error) : NULL;
    if (!root || !(JSON_NODE_HOLDS_OBJECT(root) || tp_json_expected(root, "an object", error)))
        return NULL;
    return json_node_dup_object(root);
}

static JsonObject *object_of(TpValues *values)
{
    if (values->object)
        return values->object;
    g_autoptr(GError) error = NULL;
    values->object = read_file(values->storage, &error) ?: json_object_new();
    values->is_unreadable = error && error->code != TP_ERROR_NOT_FOUND;
    g_autofree char *path = tp_storage_path(values->storage, FILE_NAME);
    if (values->is_unreadable)
        tp_log_error("%s: the saved values cannot be read: %s", path, error->message);
    return values->object;
}

void tp_values_flush(TpValues *values, bool at_once)
{
    int64_t now = values->has_changed ? g_get_monotonic_time() : 0;
    if (!now || (!at_once && values->written_us && now - values->written_us < G_USEC_PER_SEC))
        return;
    values->written_us = now;
    values->has_changed = false;

    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), values->object);
    tp_json_write(text, root);
    g_autoptr(GBytes) file = tp_seal("values", VERSION, g_string_append_c(text, '\n'));
    g_autoptr(GError) error = NULL;
    if (values->is_unreadable)
        values->is_unreadable = !tp_set_aside(values->storage, FILE_NAME, &error);
    if (error || !tp_storage_write(values->storage, FILE_NAME, file, &error))
        tp_log_error("the values cannot be saved: %s", error->message);
}

static bool check_text(const char *text)
{
    return strlen(text) <= TP_MAX_SAVED_TEXT && g_utf8_validate(text, -1, NULL);
}

/* Takes `value`, which is NULL to forget the key. */
static void set(TpGame *game, const char *key, JsonNode *value)
{
    g_autoptr(JsonNode) owned = value;
    JsonObject *object = object_of(game->values);
    JsonNode *old = json_object_get_member(object, key);
    if (!check_text(key)) {
        tp_log_error("a saved value's key is UTF-8 of up to %d bytes", TP_MAX_SAVED_TEXT);
    } else if (value && !old && json_object_get_size(object) >= TP_MAX_SAVED_VALUES) {
        tp_log_error("cannot save '%s': the limit is %d values", key, TP_MAX_SAVED_VALUES);
    } else if (!value) {
        game->values->has_changed |= old != NULL;
        json_object_remove_member(object, key);
    } else if (!old || !json_node_equal(old, value)) {
        game->values->has_changed = true;
        json_object_set_member(object, key, g_steal_pointer(&owned));
    }
}

void tp_save_number(TpGame *game, const char *key, double number)
{
    if (isfinite(number))
        set(game, key, json_node_init_double(json_node_alloc(), number));
    else
        tp_log_error("cannot save '%s': %g is no finite number", key, number);
}

void tp_save_text(TpGame *game, const char *key, const char *text)
{
    if (!text || check_text(text))
        set(game, key, text ? json_node_init_string(json_node_alloc(), text) : NULL);
    else
        tp_log_error("cannot save '%s': a text is UTF-8 of up to %d bytes", key, TP_MAX_SAVED_TEXT);
}

double tp_saved_number(TpGame *game, const char *key, double otherwise)
{
    double number;
    JsonNode *node = json_object_get_member(object_of(game->values), key);
    return node && tp_json_number(node, &number, NULL) ? number : otherwise;
}

const char *tp_saved_text(TpGame *game, const char *key, const char *otherwise)
{
    return tp_json_string(json_object_get_member(object_of(game->values), key)) ?: otherwise;
}
