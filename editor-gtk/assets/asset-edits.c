#include "asset-edits.h"

#include "import.h"
#include "kit/fields/value-text.h"
#include "kit/nodes.h"
#include "kit/questions.h"

#include <string.h>

#define MAX_USES_NAMED 8

struct _TpAssetEdits {
    GObject parent_instance;
    TpConnection *connection;
    GtkWidget *panel;

    GQueue awaited; /* a path for each command that is on its way, as answers come in order */
};

G_DEFINE_FINAL_TYPE(TpAssetEdits, tp_asset_edits, G_TYPE_OBJECT)

static guint changed_signal;

/* Takes `arguments`. The callback starts by taking `path` from the queue. */
static void send_about(TpAssetEdits *self, const char *path, const char *command,
                       JsonObject *arguments, TpAnswered answered)
{
    if (tp_connection_game(self->connection))
        g_queue_push_tail(&self->awaited, g_strdup(path));
    tp_connection_send(self->connection, command, arguments, self, answered);
    json_object_unref(arguments);
}

static void forget_awaited(TpAssetEdits *self)
{
    g_queue_clear_full(&self->awaited, g_free);
}

/* `folder` if that is `home` or lies in it, and else `home`. */
static const char *within(const char *home, const char *folder)
{
    size_t length = strlen(home);
    bool inside = strncmp(folder, home, length) == 0 && (!folder[length] || folder[length] == '/');
    return inside ? folder : home;
}

static char *unused_path(TpAssetEdits *self, const char *folder, const char *stem,
                         const char *extension)
{
    for (unsigned count = 1;; count++) {
        g_autofree char *name = count == 1 ? g_strconcat(stem, extension, NULL)
                                           : g_strdup_printf("%s-%u%s", stem, count, extension);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *file =
            g_build_filename(tp_connection_project(self->connection), path, NULL);
        if (!g_file_test(file, G_FILE_TEST_EXISTS) &&
            !g_queue_find_custom(&self->awaited, path, (GCompareFunc)g_strcmp0))
            return g_steal_pointer(&path);
    }
}

/* Creating */

static void on_created(void *owner, JsonNode *result, TpReply *reply)
{
    TpAssetEdits *self = owner;
    const char *path = tp_answer_text(result, "path");
    if (!result)
        return;
    g_signal_emit(self, changed_signal, 0, path);
    TpFileKind kind = tp_file_kind(path);
    if (kind == TP_FILE_SCENE || kind == TP_FILE_SCRIPT || kind == TP_FILE_CLIP ||
        kind == TP_FILE_ANIMATOR)
        gtk_widget_activate_action(self->panel, "editor.open-asset", "s", path);
}

static void on_path_typed(void *owner, const char *typed, const char *ending)
{
    TpAssetEdits *self = owner;
    g_autofree char *path = g_strconcat(typed, g_str_has_suffix(typed, ending) ? "" : ending, NULL);
    g_autoptr(JsonObject) arguments = tp_object("path", tp_node_text(path), NULL);
    tp_connection_send(self->connection, "asset.new", arguments, self, on_created);
}

void tp_asset_edits_create(TpAssetEdits *self, TpFileKind kind, const char *folder)
{
    static const struct {
        const char *heading, *body, *home, *stem, *ending;
    } sorts[] = {
        [TP_FILE_FOLDER] = {"New Folder", "", NULL, "folder", "/"},
        [TP_FILE_SCENE] = {"New Scene", "It starts empty, and is opened.", "scenes", "level",
                           ".json"},
        [TP_FILE_SCRIPT] = {"New Script", "It starts as a working example, in your text editor.",
                            "scripts", "spin", ".c"},
        [TP_FILE_CLIP] = {"New Clip", "It starts empty, and is opened.", "clips", "clip", ".json"},
        [TP_FILE_ANIMATOR] = {"New Animator", "It starts with one state, and is opened.",
                              "animators", "animator", ".json"},
    };
    const char *home = sorts[kind].home;
    g_autofree char *path = unused_path(self, home ? within(home, folder) : folder,
                                        sorts[kind].stem, home ? sorts[kind].ending : "");
    TpQuestion question = {sorts[kind].heading, sorts[kind].body, .subject = sorts[kind].ending,
                           .answers = {{"create", "C_reate", ADW_RESPONSE_SUGGESTED}}};
    tp_ask_for_text(self->panel, &question, path, self, on_path_typed);
}

static void on_prefab_made(void *owner, JsonNode *result, TpReply *reply)
{
    TpAssetEdits *self = owner;
    g_autofree char *path = g_queue_pop_head(&self->awaited);
    if (result)
        g_signal_emit(self, changed_signal, 0, path);
}

static char *file_name_for(const char *name)
{
    GString *stem = g_string_new(NULL);
    for (const char *at = name; *at && stem->len < 64; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (g_unichar_isalnum(letter))
            g_string_append_unichar(stem, g_unichar_tolower(letter));
        else if (stem->len && stem->str[stem->len - 1] != '-')
            g_string_append_c(stem, '-');
    }
    if (g_str_has_suffix(stem->str, "-"))
        g_string_truncate(stem, stem->len - 1);
    return g_string_free(stem->len ? stem : g_string_assign(stem, "prefab"), FALSE);
}

static void on_entity_read(void *owner, JsonNode *result, TpReply *reply)
{
    TpAssetEdits *self = owner;
    g_autofree char *folder = g_queue_pop_head(&self->awaited);
    if (!result)
        return;
    g_autofree char *stem = file_name_for(tp_answer_text(result, "name"));
    g_autofree char *path = unused_path(self, folder, stem, ".json");
    send_about(self, path, "prefab.create",
               tp_object("id", tp_node_text(tp_answer_text(result, "id")), "path",
                         tp_node_text(path), NULL),
               on_prefab_made);
}

void tp_asset_edits_make_prefab(TpAssetEdits *self, const char *id, const char *folder)
{
    send_about(self, within("prefabs", folder), "entity.get",
               tp_object("id", tp_node_text(id), NULL), on_entity_read);
}

static void on_imported(void *self, const char *path)
{
    g_signal_emit(self, changed_signal, 0, path);
}

void tp_asset_edits_copy_in(TpAssetEdits *self, GFile *file, const char *folder)
{
    tp_import(self->connection, file, folder, self, on_imported);
}

/* Moving */

static void on_moved(void *owner, JsonNode *result, TpReply *reply)
{
    TpAssetEdits *self = owner;
    g_autofree char *to = g_queue_pop_head(&self->awaited);
    if (!result)
        return;
    g_signal_emit(self, changed_signal, 0, to);
    g_auto(GStrv) scripts = tp_texts_from_json(tp_json_member(result, "scripts"));
    g_autofree char *names = g_strjoinv(", ", scripts);
    g_autofree char *warning =
        g_strconcat("Moved, but scripts are not rewritten. Look for the old name in ", names, NULL);
    if (*names)
        tp_connection_report(self->connection, warning);
}

static void on_new_path_typed(void *owner, const char *to, const char *from)
{
    if (!g_str_equal(from, to))
        send_about(owner, to, "asset.move",
                   tp_object("from", tp_node_text(from), "to", tp_node_text(to), NULL), on_moved);
}

void tp_asset_edits_rename(TpAssetEdits *self, const char *path)
{
    TpQuestion question = {"Rename or Move", "Scenes and prefabs that use it are updated.",
                           .subject = path,
                           .answers = {{"rename", "_Rename", ADW_RESPONSE_SUGGESTED}}};
    tp_ask_for_text(self->panel, &question, path, self, on_new_path_typed);
}

void tp_asset_edits_move(TpAssetEdits *self, const char *path, const char *folder)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *to = g_build_filename(folder, name, NULL);
    if (!g_str_equal(path, folder))
        on_new_path_typed(self, to, path);
}

/* The trash */

static void on_trashed(void *owner, JsonNode *result, TpReply *reply)
{
    g_signal_emit(owner, changed_signal, 0, NULL);
}

static void on_trash_answered(void *owner, const char *answer, const char *path)
{
    TpAssetEdits *self = owner;
    g_autoptr(JsonObject) arguments = tp_object("path", tp_node_text(path), NULL);
    if (g_str_equal(answer, "trash"))
        tp_connection_send(self->connection, "asset.trash", arguments, self, on_trashed);
}

static void on_uses_found(void *owner, JsonNode *result, TpReply *reply)
{
    TpAssetEdits *self = owner;
    g_autofree char *path = g_queue_pop_head(&self->awaited);
    if (!result)
        return;
    unsigned count = tp_array_length(result);
    g_autoptr(GString) body = g_string_new(path);
    g_string_append(body, count ? " is used by:\n" : " is not used by any other file.");
    for (unsigned i = 0; i < MIN(count, MAX_USES_NAMED); i++)
        g_string_append_printf(body, "\n%s", tp_answer_text(tp_array_item(result, i), "file"));
    if (count > MAX_USES_NAMED)
        g_string_append_printf(body, "\nand %u more", count - MAX_USES_NAMED);
    TpQuestion question = {
        "Move to the Trash?", body->str, .subject = path,
        .answers = {{"trash", "Move to _Trash",
                     count ? ADW_RESPONSE_DESTRUCTIVE : ADW_RESPONSE_SUGGESTED}}};
    tp_ask(self->panel, &question, self, on_trash_answered);
}

void tp_asset_edits_trash(TpAssetEdits *self, const char *path)
{
    send_about(self, path, "asset.uses", tp_object("path", tp_node_text(path), NULL),
               on_uses_found);
}

static void finalize(GObject *object)
{
    TpAssetEdits *self = TP_ASSET_EDITS(object);
    g_object_unref(self->connection);
    forget_awaited(self);
    G_OBJECT_CLASS(tp_asset_edits_parent_class)->finalize(object);
}

static void tp_asset_edits_class_init(TpAssetEditsClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", TP_TYPE_ASSET_EDITS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void tp_asset_edits_init(TpAssetEdits *self)
{
}

TpAssetEdits *tp_asset_edits_new(TpConnection *connection, GtkWidget *panel)
{
    TpAssetEdits *self = g_object_new(TP_TYPE_ASSET_EDITS, NULL);
    self->connection = g_object_ref(connection);
    self->panel = panel;
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(forget_awaited), self,
                            G_CONNECT_SWAPPED);
    return self;
}
