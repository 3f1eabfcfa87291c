#include "edit/item-document.h"

#include "animation/pose.h"
#include <string.h>

typedef struct {
    GBytes *text; /* canonical, as the state of a change record */
    TpItem *item;
} Contents;

static void free_contents(void *data)
{
    Contents *contents = data;
    g_bytes_unref(contents->text);
    tp_item_free(contents->item);
    g_free(contents);
}

static char *text_of(const void *item)
{
    GString *text = g_string_new(NULL);
    tp_item_write(item, text);
    return g_string_free(text, false);
}

static Contents *read_contents(const TpAssetKind *kind, const char *path, GBytes *file,
                               GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpJson) json = tp_json_parse(path, file, NULL, diagnostics);
    TpItem *item = !json                   ? NULL
                   : kind == &tp_clip_kind ? (TpItem *)tp_clip_read(json, diagnostics)
                                           : (TpItem *)tp_machine_read(json, diagnostics);
    if (!item) {
        tp_diagnostics_check(diagnostics, error);
        return NULL;
    }
    return g_memdup2(&(Contents){tp_state_from_text(text_of(item)), item}, sizeof(Contents));
}

static void *read_clip(TpGame *game, const char *path, GBytes *file, GError **error)
{
    return read_contents(&tp_clip_kind, path, file, error);
}

static void *read_animator(TpGame *game, const char *path, GBytes *file, GError **error)
{
    return read_contents(&tp_animator_kind, path, file, error);
}

static GBytes *capture(TpAssetDocument *document, const TpChange *change)
{
    return g_bytes_ref(((Contents *)document->contents)->text);
}

static GBytes *show(const TpAssetDocument *document)
{
    const char *text = tp_state_text(((Contents *)document->contents)->text);
    return g_bytes_new_take(g_strdup(text), strlen(text));
}

static GBytes *write_file(const TpAssetDocument *document, GError **error)
{
    return show(document);
}

static bool take_text(TpAssetDocument *document, const char *text, GError **error)
{
    g_autoptr(GBytes) file = g_bytes_new_take(g_strdup(text), strlen(text));
    Contents *contents =
        read_contents(document->kind, tp_asset_document_path(document), file, error);
    if (contents) {
        free_contents(document->contents);
        document->contents = contents;
    }
    return contents != NULL;
}

/* A journal is a file, and may hold anything. */
static bool apply(TpAssetDocument *document, const TpEdit *edit, TpSide side, GError **error)
{
    GBytes *state = edit->changes->len ? tp_edit_change(edit, 0)->state[side] : NULL;
    g_autofree char *text = state ? g_strndup(tp_state_text(state), g_bytes_get_size(state)) : NULL;
    return edit->changes->len == 0 || take_text(document, text ?: "", error);
}

static void follow_move(TpAssetDocument *document, const TpRenaming *renaming)
{
    g_autofree char *renamed = tp_mentions_rename_in_json(
        document->game->store, tp_state_text(((Contents *)document->contents)->text), renaming);
    if (renamed)
        take_text(document, renamed, NULL);
}

#define ITEM_KIND(noun, asset_sort, reader)                                                     \
    {                                                                                           \
        noun, asset_sort, TP_MAX_DATA_BYTES, reader, write_file, free_contents, apply, capture, \
            .follow_move = follow_move, .show = show                                            \
    }

const TpAssetKind tp_clip_kind = ITEM_KIND("clip", TP_ASSET_CLIP, read_clip);
const TpAssetKind tp_animator_kind = ITEM_KIND("animator", TP_ASSET_ANIMATOR, read_animator);

const void *tp_item_document_item(const TpAssetDocument *document)
{
    return ((const Contents *)document->contents)->item;
}

/* Editing */

static TpDiagnostics *find_problems(TpStore *store, const TpItem *item)
{
    TpDiagnostics *diagnostics = tp_diagnostics_new();
    g_autoptr(GError) error = NULL;
    g_autofree char *text = text_of(item);
    g_autoptr(JsonNode) json = tp_json_from_text(text, -1, &error);
    if (!json) {
        tp_diagnostics_add_error(diagnostics, NULL, 0, error);
        return diagnostics;
    }
    const TpReading reading = {diagnostics, .store = store};
    g_autoptr(TpItem) read = tp_item_read(&reading, item->schema, json);
    if (read && read->schema == &tp_clip_schema)
        tp_bound_clip_free(tp_clip_bind((TpClip *)read, &reading));
    else if (read)
        tp_machine_check((TpMachine *)read, NULL, diagnostics);
    return diagnostics;
}

TpDiagnostics *tp_item_document_problems(const TpAssetDocument *document)
{
    return find_problems(document->game->store, tp_item_document_item(document));
}

static gboolean has_message(const void *diagnostic, const void *message)
{
    return strcmp(((const TpDiagnostic *)diagnostic)->message, message) == 0;
}

/* A track of a component that is gone must not stand in the way of edits to the others. */
static bool check_no_new_problem(TpAssetDocument *document, const TpItem *item, GError **error)
{
    g_autoptr(TpDiagnostics) now = find_problems(document->game->store, item);
    g_autoptr(TpDiagnostics) before = now->items->len ? tp_item_document_problems(document) : NULL;
    for (guint i = 0; before && i < now->items->len; i++) {
        const char *message = ((const TpDiagnostic *)now->items->pdata[i])->message;
        if (!g_ptr_array_find_with_equal_func(before->items, message, has_message, NULL))
            return tp_fail(error, TP_ERROR_INVALID, "%s", message);
    }
    return true;
}

bool tp_item_document_replace(TpAssetDocument *document, void *item, const char *merge,
                              GError **error)
{
    if (!check_no_new_problem(document, item, error))
        return false;
    g_autofree char *text = text_of(item);
    if (strlen(text) > document->kind->max_bytes)
        return tp_fail(error, TP_ERROR_INVALID, "the file would be larger than %zu MiB",
                       document->kind->max_bytes >> 20);
    g_autoptr(TpEdit) edit = tp_edit_new();
    TpChange *change = tp_edit_add(edit, TP_CHANGE_SETTINGS, "file", capture(document, NULL));
    if (!take_text(document, text, error))
        return false;
    change->state[TP_AFTER] = capture(document, NULL);
    tp_document_record(document->base, g_steal_pointer(&edit), merge);
    return true;
}

/* New files */

char *tp_new_clip_text(void)
{
    g_autoptr(TpItem) clip = tp_item_new(&tp_clip_schema);
    ((TpClip *)clip)->mode = TP_CLIP_LOOP;
    return text_of(clip);
}

char *tp_new_animator_text(const char *clip)
{
    g_autoptr(TpItem) machine = tp_item_new(&tp_machine_schema);
    TpMachineState *state = tp_item_new(&tp_machine_state_schema);
    g_free(state->name);
    g_free(state->clip);
    state->name = g_strdup("idle");
    state->clip = g_strdup(clip);
    g_ptr_array_add(((TpMachine *)machine)->states, state);
    return text_of(machine);
}
