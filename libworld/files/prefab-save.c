/* Writing a tree of entities as a prefab. Instances in the tree stay instances, with only their
 * overrides. The text is loaded once before it is saved, so that no prefab is written that would
 * then be refused. */
#include "entry.h"
#include "writer.h"

#include <string.h>
#include <tephra/files.h>

static void start_line(GString *out, bool after_comma, unsigned level)
{
    g_string_append_printf(out, "%s\n%*s", after_comma ? "," : "", (int)level * 2, "");
}

static void start_item(GString *out, unsigned level)
{
    start_line(out, !strchr("{[", out->str[out->len - 1]), level);
}

/* A component whose name is a reserved word goes under "components". */
static void write_components(const TpWriter *writer, unsigned level, GString *out)
{
    g_autoptr(GString) reserved = g_string_new(NULL);
    for (unsigned i = 0; i < writer->components->len; i++) {
        const char *member = writer->components->pdata[i];
        g_autofree char *name = g_strndup(member + 1, strcspn(member + 1, "\""));
        if (tp_names_find(tp_entry_reserved(TP_ENTRY_PREFAB), name) >= 0) {
            g_string_append_printf(reserved, "%s%s", reserved->len ? ", " : "", member);
        } else {
            start_item(out, level);
            g_string_append(out, member);
        }
    }
    if (reserved->len) {
        start_item(out, level);
        g_string_append_printf(out, "\"components\": {%s}", reserved->str);
    }
}

static bool write_entity(TpWriter *writer, TpEntity entity, unsigned level, GString *out);

/* Returns false, and writes nothing, if no child needs an entry. */
static bool write_children(TpWriter *writer, TpEntity entity, unsigned level, GString *out)
{
    size_t start = out->len;
    start_item(out, level);
    g_string_append(out, "\"children\": [");
    size_t empty = out->len;

    g_autoptr(GPtrArray) removed = tp_writer_removed_parts(writer);
    for (unsigned i = 0; i < removed->len; i++) {
        start_item(out, level + 1);
        g_string_append(out, "{\"id\": ");
        tp_json_write_string(out, removed->pdata[i]);
        g_string_append(out, ", \"removed\": true}");
    }
    for (TpEntity child = tp_first_child(writer->world, entity); child;
         child = tp_next_sibling(writer->world, child)) {
        size_t before = out->len;
        start_item(out, level + 1);
        if (!write_entity(writer, child, level + 1, out))
            g_string_truncate(out, before);
    }

    if (out->len == empty) {
        g_string_truncate(out, start);
        return false;
    }
    start_line(out, false, level);
    g_string_append_c(out, ']');
    return true;
}

/* Returns false if the entry says nothing that a prefab inside this one does not. */
static bool write_entity(TpWriter *writer, TpEntity entity, unsigned level, GString *out)
{
    tp_writer_describe(writer, entity);
    bool is_needed = !writer->is_implied;
    g_string_append_c(out, '{');
    if (level == 0)
        g_string_append(out, "\n  \"version\": 1");
    if (writer->head->len) {
        start_item(out, level + 1);
        g_string_append(out, writer->head->str);
    }
    write_components(writer, level + 1, out);
    is_needed |= write_children(writer, entity, level + 1, out);
    start_line(out, false, level);
    g_string_append_c(out, '}');
    return is_needed;
}

bool tp_prefab_overwrite(const TpScene *scene, const TpWorld *world, TpEntity root,
                         const char *clean, GError **error)
{
    g_auto(TpWriter) writer = {.world = world, .prefabs = scene->prefabs, .tree = root};
    g_autoptr(GString) out = g_string_new(NULL);
    write_entity(&writer, root, 0, out);
    g_string_append_c(out, '\n');

    g_autoptr(GBytes) bytes = g_bytes_new_static(out->str, out->len);
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    tp_prefab_check_text(scene->prefabs->store, scene->project, clean, bytes, diagnostics);
    if (!tp_diagnostics_check(diagnostics, error)) {
        g_prefix_error(error, "not saved, because it would not load: ");
        return false;
    }
    g_autofree char *file = g_build_filename(scene->project->folder, clean, NULL);
    return (!scene->before_save || scene->before_save(scene->before_save_context, out, error)) &&
           tp_file_save(file, out->str, out->len, error);
}

bool tp_prefab_save_opened(TpScene *scene, GError **error)
{
    const TpWorld *world = scene->world;
    TpEntity root = tp_prefab_root(scene, world);
    if (!root)
        return tp_fail(error, TP_ERROR_STATE, "%s: not saved: a prefab needs an entity",
                       scene->path);
    g_autoptr(GArray) entities = tp_world_entities(world);
    for (unsigned i = 0; i < entities->len; i++) {
        TpEntity top = g_array_index(entities, TpEntity, i);
        if (top != root && !tp_parent(world, top))
            return tp_fail(error, TP_ERROR_STATE,
                           "%s: not saved: a prefab has one root; move '%s' under '%s'",
                           scene->path, tp_name(world, top), tp_name(world, root));
    }
    bool saved = tp_prefab_overwrite(scene, world, root, scene->path, error);
    scene->has_comments &= !saved;
    return saved;
}

bool tp_prefab_save(const TpScene *scene, const TpWorld *world, TpEntity root, const char *path,
                    GError **error)
{
    if (!tp_alive(world, root))
        return tp_fail(error, TP_ERROR_NOT_FOUND, "the entity no longer exists");
    g_autofree char *clean = tp_path_resolve(scene->project->folder, path, NULL, error);
    if (!clean)
        return false;
    if (!g_str_has_suffix(clean, ".json"))
        return tp_fail(error, TP_ERROR_INVALID, "%s: not saved: a new prefab ends in .json", clean);
    g_autofree char *file = g_build_filename(scene->project->folder, clean, NULL);
    if (g_file_test(file, G_FILE_TEST_EXISTS))
        return tp_fail(error, TP_ERROR_EXISTS, "%s: not saved: the file exists already", clean);
    return tp_prefab_overwrite(scene, world, root, clean, error);
}
