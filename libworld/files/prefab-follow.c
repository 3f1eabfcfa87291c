/* Letting instances follow a prefab that has changed. The scene is written as its file would be,
 * which holds only overrides, and read again with the new prefab; the entities that then differ are
 * restored in place, so all others keep their handles.
 *
 * Each set of prefabs is an edition, and every link names its own. Change records hold whole
 * entities, so one from an earlier edition is restored in that edition, and then follows too.
 * Otherwise an undo would turn the old prefab's values into overrides. */
#include "prefabs.h"
#include "references.h"
#include <tephra/source.h>

#include <string.h>
#include <tephra/files.h>

static GHashTable *copy_sources(GHashTable *sources)
{
    GHashTable *copy = tp_prefab_sources_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, sources);
    for (void *path, *bytes; g_hash_table_iter_next(&each, &path, &bytes);)
        g_hash_table_insert(copy, g_strdup(path), g_bytes_ref(bytes));
    return copy;
}

/* Adds a state for each entity of `walked` that differs between the two worlds. */
static void add_differences(const TpWorld *walked, const TpWorld *old, const TpWorld *new,
                            GArray *states, GStringChunk *texts)
{
    g_autoptr(GArray) entities = tp_world_entities(walked);
    for (unsigned i = 0; i < entities->len; i++) {
        TpIdBuffer buffer;
        const char *id = tp_id(walked, g_array_index(entities, TpEntity, i), buffer);
        if (walked == old && tp_find_id(new, id))
            continue;
        g_autofree char *before = tp_entity_capture(old, tp_find_id(old, id));
        g_autofree char *after = tp_entity_capture(new, tp_find_id(new, id));
        if (g_strcmp0(before, after) == 0)
            continue;
        TpEntityState state = {g_string_chunk_insert(texts, id),
                               after ? g_string_chunk_insert(texts, after) : NULL};
        g_array_append_val(states, state);
    }
}

/* The text that was read is no file's, so its lines mean nothing and its warnings are old. */
static void pass_on(const TpDiagnostics *found, const TpScene *scene, TpDiagnostics *diagnostics)
{
    for (unsigned i = 0; i < found->items->len; i++) {
        const TpDiagnostic *item = found->items->pdata[i];
        bool in_scene = g_strcmp0(item->file, scene->path) == 0;
        if (item->severity == TP_SEVERITY_ERROR)
            tp_diagnostics_fail(diagnostics, item->file, in_scene ? 0 : item->line, "%s",
                                item->message);
        else if (!in_scene)
            tp_diagnostics_warn(diagnostics, item->file, item->line, "%s", item->message);
    }
}

static bool change_edition(TpScene *scene, uint32_t edition, GHashTable *sources,
                           TpDiagnostics *diagnostics)
{
    TpScene without_sand = *scene;
    without_sand.has_sand = false;
    GString *text = g_string_new(NULL);
    tp_scene_write(&without_sand, text);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);

    /* A missing picture or material is no reason to stay behind. */
    TpProject lenient = *scene->project;
    lenient.check_asset = NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(TpScene) next = tp_scene_new(scene->prefabs->store, &lenient, scene->path, &error);
    if (!next)
        return tp_diagnostics_add_error(diagnostics, scene->path, 0, error);
    g_hash_table_unref(next->prefabs->sources);
    next->prefabs->sources = g_hash_table_ref(sources);
    next->prefabs->edition = edition;
    g_autoptr(TpDiagnostics) found = tp_diagnostics_new();
    bool read = tp_scene_read(next, g_steal_pointer(&bytes), found);
    pass_on(found, scene, diagnostics);
    if (!read)
        return false;

    g_autoptr(GArray) states = g_array_new(false, false, sizeof(TpEntityState));
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 16);
    add_differences(next->world, scene->world, next->world, states, texts);
    add_differences(scene->world, scene->world, next->world, states, texts);

    TpPrefabs *old = scene->prefabs;
    g_hash_table_insert(old->editions, GUINT_TO_POINTER(old->edition),
                        g_hash_table_ref(old->sources));
    scene->prefabs = next->prefabs;
    scene->prefabs->project = scene->project;
    g_hash_table_unref(scene->prefabs->editions);
    scene->prefabs->editions = g_hash_table_ref(old->editions);
    next->prefabs = old;
    return tp_entities_restore_exactly(scene, scene->world, (const void *)states->data, states->len,
                                       &error) ||
           tp_diagnostics_add_error(diagnostics, scene->path, 0, error);
}

bool tp_scene_uses_prefab(const TpScene *scene, const char *path)
{
    return g_hash_table_contains(scene->prefabs->sources, path);
}

/* All the scene's prefabs, with that file as it is now: also those that only code has asked for.
 * NULL if the file is the same as before, or has an error. */
static TpPrefabs *load_again(const TpScene *scene, const char *path, TpDiagnostics *diagnostics)
{
    const TpPrefabs *old = scene->prefabs;
    GBytes *known = g_hash_table_lookup(old->sources, path);
    g_autofree char *file = g_build_filename(scene->project->folder, path, NULL);
    g_autoptr(GBytes) bytes = known ? tp_source_read(file, path, diagnostics) : NULL;
    if (!bytes || g_bytes_equal(bytes, known))
        return NULL;

    TpProject lenient = *scene->project;
    lenient.check_asset = NULL;
    g_autoptr(TpPrefabs) fresh = tp_prefabs_new(old->store, &lenient);
    g_hash_table_unref(fresh->sources);
    fresh->sources = copy_sources(old->sources);
    g_hash_table_insert(fresh->sources, g_strdup(path), g_steal_pointer(&bytes));
    fresh->edition = old->edition;

    const TpReading reading = {diagnostics};
    bool loaded = tp_prefabs_get(fresh, &reading, NULL, path);
    g_autoptr(GList) others = g_hash_table_get_keys(old->by_path);
    for (GList *other = others; loaded && other; other = other->next)
        loaded = tp_prefabs_get(fresh, &reading, NULL, other->data);
    fresh->project = scene->project;
    return loaded ? g_steal_pointer(&fresh) : NULL;
}

bool tp_scene_follow_prefab(TpScene *scene, const char *path, TpDiagnostics *diagnostics)
{
    unsigned errors = diagnostics->errors;
    g_autoptr(TpPrefabs) fresh = load_again(scene, path, diagnostics);
    /* The edition is random, since a journal may hold those of another process. */
    return fresh ? change_edition(scene, g_random_int() | 1, fresh->sources, diagnostics)
                 : diagnostics->errors == errors;
}

bool tp_scene_renew_prefab(TpScene *scene, const char *path, TpDiagnostics *diagnostics)
{
    unsigned errors = diagnostics->errors;
    TpPrefabs *fresh = load_again(scene, path, diagnostics);
    if (fresh) {
        tp_prefabs_free(scene->prefabs);
        scene->prefabs = fresh;
    }
    return diagnostics->errors == errors;
}

/* The edition of the first state that is linked; the present one if none is. */
static uint32_t edition_of(const TpScene *scene, const TpEntityState *states, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!states[i].state || !strstr(states[i].state, "\"link\""))
            continue;
        g_autoptr(JsonNode) json = tp_json_from_text(states[i].state, -1, NULL);
        JsonNode *link = tp_json_member(json, "link");
        uint64_t edition = 0;
        tp_json_unsigned(tp_json_member(link, "edition"), &edition, NULL);
        if (link)
            return (uint32_t)edition;
    }
    return scene->prefabs->edition;
}

bool tp_entities_restore(TpScene *scene, TpWorld *world, const TpEntityState *states, size_t count,
                         GError **error)
{
    const TpPrefabs *prefabs = scene->prefabs;
    uint32_t present = prefabs->edition;
    bool has_followed = world == scene->world && g_hash_table_size(prefabs->editions) > 0;
    uint32_t edition = has_followed ? edition_of(scene, states, count) : present;
    GHashTable *sources = g_hash_table_lookup(prefabs->editions, GUINT_TO_POINTER(edition));
    if (edition == present || !sources)
        return tp_entities_restore_exactly(scene, world, states, count, error);

    /* If either change of edition is refused, the entities are restored all the same. */
    g_autoptr(GHashTable) present_sources = g_hash_table_ref(prefabs->sources);
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    bool went_back = change_edition(scene, edition, sources, ignored);
    bool restored = tp_entities_restore_exactly(scene, world, states, count, error);
    if (went_back)
        change_edition(scene, present, present_sources, ignored);
    return restored;
}
