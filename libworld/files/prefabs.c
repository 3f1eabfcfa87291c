/* Loading prefabs. The file's tree is laid out flat, and then goes through the same loader as the
 * entities of a scene. */
#include "loader.h"
#include <tephra/source.h>

#include <string.h>
#include <tephra/files.h>

#define PREFAB_VERSION 1

typedef struct Child Child;
struct Child {
    TpEntry entry;
    const Child *enclosing; /* NULL for the root */
    char *id;
};

static void free_child(void *data)
{
    g_free(((Child *)data)->id);
    g_free(data);
}

static void free_prefab(void *data)
{
    TpPrefab *prefab = data;
    g_free(prefab->path);
    g_free(prefab->root_id);
    g_array_unref(prefab->parts);
    g_free(prefab);
}

GHashTable *tp_prefab_sources_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

TpPrefabs *tp_prefabs_new(TpStore *store, const TpProject *project)
{
    TpPrefabs *prefabs = g_new(TpPrefabs, 1);
    *prefabs = (TpPrefabs){
        .store = store,
        .project = project,
        .by_path = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_prefab),
        .spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .broken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .loading = g_ptr_array_new(),
        .sources = tp_prefab_sources_new(),
        .editions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
    };
    return prefabs;
}

void tp_prefabs_free(TpPrefabs *prefabs)
{
    g_clear_pointer(&prefabs->templates, tp_world_free);
    g_hash_table_unref(prefabs->by_path);
    g_hash_table_unref(prefabs->spellings);
    g_hash_table_unref(prefabs->broken);
    g_ptr_array_unref(prefabs->loading);
    g_hash_table_unref(prefabs->sources);
    g_hash_table_unref(prefabs->editions);
    g_free(prefabs);
}

void tp_prefabs_retry(TpPrefabs *prefabs)
{
    g_hash_table_remove_all(prefabs->broken);
}

/* Adds the entry at `node` and those under it, parents first. */
static void flatten(const TpReading *reading, JsonNode *node, const Child *enclosing,
                    GPtrArray *children)
{
    g_autofree Child *read = g_new0(Child, 1);
    if (!tp_entry_read(reading, node, TP_ENTRY_PREFAB, &read->entry, NULL))
        return;
    Child *child = g_steal_pointer(&read);
    child->enclosing = enclosing;
    g_ptr_array_add(children, child);

    JsonNode *list = child->entry.members[TP_MEMBER_CHILDREN];
    if (!list || JSON_NODE_HOLDS_NULL(list))
        return;
    if (!JSON_NODE_HOLDS_ARRAY(list)) {
        tp_reading_expected(reading, list, "children", "a list");
        return;
    }
    JsonArray *array = json_node_get_array(list);
    for (unsigned i = 0; i < json_array_get_length(array); i++) {
        if (children->len <= TP_MAX_PREFAB_ENTITIES)
            flatten(reading, json_array_get_element(array, i), child, children);
    }
}

/* A child without an id goes by its name: "wheel", "wheel-2" and so on. Those without a name are
 * numbered. So adding or moving a child of another name changes no id. `counts` is by name. */
static char *make_up_id(const TpLoader *loader, GHashTable *taken, GHashTable *counts,
                        const char *name)
{
    bool name_serves = name && tp_id_check(name, NULL) && !strchr(name, '/');
    char *key = name_serves ? (char *)name : "";
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
    char *id = NULL;
    do {
        g_free(id);
        count++;
        id = !name_serves ? g_strdup_printf("%u", count)
             : count == 1 ? g_strdup(name)
                          : g_strdup_printf("%s-%u", name, count);
    } while (g_hash_table_contains(taken, id) || tp_loader_has(loader, id));
    g_hash_table_insert(counts, key, GUINT_TO_POINTER(count));
    return id;
}

static bool add_child(TpLoader *loader, const Child *child)
{
    g_autoptr(GString) kept = g_string_new(NULL);
    TpLoaderItem item = {
        .entry = &child->entry,
        .id = child->id,
        .enclosing = child->enclosing ? child->enclosing->id : NULL,
        .line = tp_json_line(tp_loader_reading(loader)->json, child->entry.node),
        .kept = kept,
    };
    return tp_loader_add(loader, &item);
}

static bool add_children(TpLoader *loader, GPtrArray *children)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < children->len; i++) {
        const Child *child = children->pdata[i];
        if (child->entry.id)
            g_hash_table_add(taken, (char *)child->entry.id);
    }

    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) early = g_ptr_array_new();
    for (unsigned i = 0; i < children->len; i++) {
        Child *child = children->pdata[i];
        if (i == 0) {
            tp_loader_name_root(loader, child->entry.id);
            child->id = g_strdup(".");
        } else if (child->entry.id) {
            child->id = g_strdup(child->entry.id);
        } else {
            child->id = make_up_id(loader, taken, counts, child->entry.name);
        }
        if (tp_loader_is_early(loader, child->id))
            g_ptr_array_add(early, child);
        else if (!add_child(loader, child))
            return false;
    }
    for (unsigned i = 0; i < early->len; i++) {
        if (!add_child(loader, early->pdata[i]))
            return false;
    }
    return true;
}

static TpPrefab *build(TpPrefabs *prefabs, const char *path, TpJson *json,
                       TpDiagnostics *diagnostics)
{
    /* A failed attempt has the same id as the next, and so must leave nothing behind. */
    g_autofree char *root_id = g_strconcat(":", path, ":", NULL);
    TpWorld *world = prefabs->templates;
    /* A prefab that has been moved keeps the id that it had, and another may take its path. */
    for (unsigned number = 2; tp_find_id(world, root_id); number++) {
        g_free(root_id);
        root_id = g_strdup_printf(":%s:%u:", path, number);
    }
    g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func(free_child);
    g_autoptr(TpLoader) loader = tp_loader_new(prefabs, world, root_id, json, diagnostics);
    const TpReading *reading = tp_loader_reading(loader);
    unsigned errors = diagnostics->errors;
    if (!tp_reading_version(reading, tp_json_root(json), PREFAB_VERSION))
        return NULL;

    flatten(reading, tp_json_root(json), NULL, children);
    if (children->len > 0 && ((Child *)children->pdata[0])->entry.is_removed)
        tp_reading_fail(reading, tp_json_root(json), "the root of a prefab cannot be removed");
    else if (add_children(loader, children))
        tp_loader_finish(loader);
    if (diagnostics->errors > errors) {
        tp_loader_discard(loader);
        return NULL;
    }

    TpEntity root = tp_find_id(world, root_id);
    TpPrefab *prefab = g_new(TpPrefab, 1);
    *prefab = (TpPrefab){g_strdup(path),
                         g_steal_pointer(&root_id),
                         world,
                         g_array_new(false, false, sizeof(TpEntity)),
                         prefabs->edition,
                         tp_json_has_comments(json)};
    for (TpEntity part = root; part; part = tp_tree_next(world, root, part))
        g_array_append_val(prefab->parts, part);
    g_hash_table_insert(prefabs->by_path, prefab->path, prefab);
    return prefab;
}

static TpPrefab *parse(TpPrefabs *prefabs, const char *path, GBytes *bytes,
                       TpDiagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    if (!prefabs->templates)
        prefabs->templates = tp_world_new(prefabs->store, &error);
    if (!prefabs->templates) {
        tp_diagnostics_add_error(diagnostics, path, 0, error);
        return NULL;
    }

    const char *extension = strrchr(path, '.');
    g_autoptr(TpJson) json = extension && g_ascii_strcasecmp(extension, ".xml") == 0
                                 ? tp_prefab_xml_parse(prefabs->store, path, bytes, diagnostics)
                                 : tp_json_parse(path, bytes, NULL, diagnostics);
    if (!json)
        return NULL;
    g_ptr_array_add(prefabs->loading, (char *)path);
    TpPrefab *prefab = build(prefabs, path, json, diagnostics);
    g_ptr_array_set_size(prefabs->loading, (int)prefabs->loading->len - 1);
    return prefab;
}

static bool check_nesting(const TpPrefabs *prefabs, const char *path, GError **error)
{
    unsigned first;
    if (g_ptr_array_find_with_equal_func(prefabs->loading, path, g_str_equal, &first)) {
        g_autoptr(GString) chain = g_string_new(NULL);
        for (unsigned i = first; i < prefabs->loading->len; i++)
            g_string_append_printf(chain, "%s -> ", (char *)prefabs->loading->pdata[i]);
        return tp_fail(error, TP_ERROR_INVALID, "it contains itself, in a cycle: %s%s", chain->str,
                       path);
    }
    return prefabs->loading->len < TP_MAX_PREFAB_NESTING ||
           tp_fail(error, TP_ERROR_LIMIT, "nested too deeply: the limit is %d prefabs",
                   TP_MAX_PREFAB_NESTING);
}

/* Remembers the text of one that is good. */
static const TpPrefab *take(TpPrefabs *prefabs, const char *path, GBytes *bytes,
                            TpDiagnostics *diagnostics)
{
    const TpPrefab *prefab = parse(prefabs, path, bytes, diagnostics);
    GHashTable *tables[] = {prefabs->sources, prefabs->project->good_prefabs};
    for (size_t i = 0; prefab && i < G_N_ELEMENTS(tables) && tables[i]; i++)
        g_hash_table_insert(tables[i], g_strdup(path), g_bytes_ref(bytes));
    return prefab;
}

/* What is wrong inside the file goes to `diagnostics`; `error` is for the place that names it. */
static const TpPrefab *load_file(TpPrefabs *prefabs, const char *path, TpDiagnostics *diagnostics,
                                 GError **error)
{
    const TpPrefab *prefab = NULL;
    if (!g_hash_table_contains(prefabs->broken, path)) {
        g_autofree char *file = g_build_filename(prefabs->project->folder, path, NULL);
        GBytes *known = g_hash_table_lookup(prefabs->sources, path);
        g_autoptr(GBytes) bytes =
            known ? g_bytes_ref(known) : tp_file_read(file, TP_JSON_MAX_BYTES, error);
        if (!bytes)
            return NULL;
        prefab = take(prefabs, path, bytes, diagnostics);
    }
    if (!prefab) {
        g_hash_table_add(prefabs->broken, g_strdup(path));
        tp_fail(error, TP_ERROR_INVALID, "has errors");
    }
    return prefab;
}

/* All that is wrong with the file becomes a warning. */
static const TpPrefab *load_file_or_else(TpPrefabs *prefabs, const char *path, GBytes *good,
                                         TpDiagnostics *diagnostics, GError **error)
{
    g_autoptr(TpDiagnostics) found = tp_diagnostics_new();
    g_autoptr(TpDiagnostics) old_news = tp_diagnostics_new();
    g_autoptr(GError) failure = NULL;
    const TpPrefab *prefab = load_file(prefabs, path, found, &failure);
    if (!prefab && !(prefab = take(prefabs, path, good, old_news))) {
        g_hash_table_remove(prefabs->broken, path);
        return load_file(prefabs, path, diagnostics, error);
    }
    for (unsigned i = 0; i < found->items->len; i++) {
        const TpDiagnostic *item = found->items->pdata[i];
        tp_diagnostics_warn(diagnostics, item->file, item->line, "%s", item->message);
    }
    if (failure)
        tp_diagnostics_warn(diagnostics, path, 0, "it %s; its last good version is used",
                            failure->message);
    return prefab;
}

static const TpPrefab *load(TpPrefabs *prefabs, const char *path, TpDiagnostics *diagnostics,
                            GError **error)
{
    const TpPrefab *prefab = g_hash_table_lookup(prefabs->by_path, path);
    if (prefab || !check_nesting(prefabs, path, error))
        return prefab;
    const TpProject *project = prefabs->project;
    GBytes *good =
        project->forgives_prefabs ? g_hash_table_lookup(project->good_prefabs, path) : NULL;
    return good ? load_file_or_else(prefabs, path, good, diagnostics, error)
                : load_file(prefabs, path, diagnostics, error);
}

const TpPrefab *tp_prefabs_get(TpPrefabs *prefabs, const TpReading *reading, JsonNode *node,
                               const char *written)
{
    const TpPrefab *prefab = g_hash_table_lookup(prefabs->spellings, written);
    if (prefab)
        return prefab;

    g_autofree char *warning = NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *path = tp_path_resolve(prefabs->project->folder, written, &warning, &error);
    if (warning)
        tp_reading_warn(reading, node, "%s", warning);
    prefab = path ? load(prefabs, path, reading->diagnostics, &error) : NULL;
    if (prefab) {
        g_hash_table_insert(prefabs->spellings, g_strdup(written), (TpPrefab *)prefab);
    } else {
        g_prefix_error(&error, "prefab '%s': ", written);
        tp_reading_add_error(reading, node, error);
    }
    return prefab;
}

bool tp_prefab_check(TpStore *store, const TpProject *project, const char *path,
                     TpDiagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *clean = tp_path_resolve(project->folder, path, NULL, &error);
    if (!clean)
        return tp_diagnostics_add_error(diagnostics, NULL, 0, error);
    g_autofree char *file = g_build_filename(project->folder, clean, NULL);
    g_autoptr(GBytes) bytes = tp_source_read(file, clean, diagnostics);
    return bytes && tp_prefab_check_text(store, project, clean, bytes, diagnostics);
}

bool tp_prefab_check_text(TpStore *store, const TpProject *project, const char *path, GBytes *bytes,
                          TpDiagnostics *diagnostics)
{
    g_autoptr(TpPrefabs) prefabs = tp_prefabs_new(store, project);
    return parse(prefabs, path, bytes, diagnostics) != NULL;
}
