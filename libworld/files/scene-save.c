/* Saving a scene. The layout is made for version control: entries are sorted by their random ids,
 * so that two branches add theirs in different places, and each component has a line to itself. */
#include "cells.h"
#include "kept.h"
#include "scene-settings.h"
#include "writer.h"

#include <stdlib.h>
#include <string.h>
#include <tephra/files.h>

typedef struct {
    const char *id;
    const char *text;
} Entry;

/* The entries of a scene before they are sorted. */
typedef struct {
    GArray *entries;
    GStringChunk *texts;
    GString *text;
} Entries;

static void add_entry(Entries *entries, const char *id, const char *text)
{
    Entry entry = {g_string_chunk_insert(entries->texts, id),
                   g_string_chunk_insert(entries->texts, text)};
    g_array_append_val(entries->entries, entry);
}

static int compare_entries(const void *first, const void *second)
{
    return strcmp(((const Entry *)first)->id, ((const Entry *)second)->id);
}

static void add_instance_extras(Entries *entries, TpWriter *writer, TpEntity instance)
{
    g_autoptr(GPtrArray) removed = tp_writer_removed_parts(writer);
    for (unsigned i = 0; i < removed->len; i++) {
        GString *text = g_string_assign(entries->text, "{\"id\": ");
        tp_json_write_string(text, removed->pdata[i]);
        g_string_append(text, ", \"removed\": true}");
        add_entry(entries, removed->pdata[i], text->str);
    }
    g_auto(TpKeptWalk) walk = {.rest = tp_kept_get(writer->world, instance)};
    while (tp_kept_next(&walk, TP_KEPT_OVERRIDE))
        add_entry(entries, walk.key, walk.json);
}

static void add_entity(Entries *entries, TpWriter *writer, TpEntity entity)
{
    tp_writer_describe(writer, entity);
    if (writer->is_implied)
        return;

    GString *text = g_string_assign(entries->text, "{");
    g_string_append(text, writer->head->str);
    g_string_append(text, ", \"components\": {");
    for (unsigned i = 0; i < writer->components->len; i++) {
        g_string_append(text, i ? ",\n      " : "\n      ");
        g_string_append(text, writer->components->pdata[i]);
    }
    g_string_append(text, "\n    }}");
    TpIdBuffer buffer;
    add_entry(entries, tp_id(writer->world, entity, buffer), text->str);
    if (writer->is_instance)
        add_instance_extras(entries, writer, entity);
}

static void write_entities(TpWriter *writer, GString *out)
{
    g_autoptr(GArray) sorted = g_array_new(false, false, sizeof(Entry));
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 16);
    g_autoptr(GString) text = g_string_new(NULL);
    Entries entries = {sorted, texts, text};

    g_autoptr(GArray) entities = tp_world_entities(writer->world);
    for (unsigned i = 0; i < entities->len; i++)
        add_entity(&entries, writer, g_array_index(entities, TpEntity, i));
    g_array_sort(sorted, compare_entries);

    g_string_append(out, "  \"entities\": [");
    for (unsigned i = 0; i < sorted->len; i++) {
        g_string_append(out, i ? ",\n    " : "\n    ");
        g_string_append(out, g_array_index(sorted, Entry, i).text);
    }
    g_string_append(out, "\n  ]\n");
}

static void write_sand(const TpScene *scene, const TpSceneSand *sand, GString *out)
{
    /* No grid has the size of this base, so the size is always written. */
    static const TpSceneSand base = {0};
    g_string_append(out, "  \"sand\": {");
    tp_fields_write(NULL, TP_TYPE(TpSceneSand), sand, &base, out);
    if (scene->unknown_in_sand->len)
        g_string_append_printf(out, ", %s", scene->unknown_in_sand->str);
    g_string_append(out, "},\n");
}

/* What goes into one file. */
typedef struct {
    const TpScene *scene;
    const TpWorld *world;
    const TpPrefabs *prefabs; /* NULL to write instances in full */
    TpSceneSand sand;
    bool is_saved_game;
} Contents;

static void write_contents(const Contents *contents, GString *out)
{
    const TpScene *scene = contents->scene;
    g_string_append_printf(out, "{\n  \"version\": %d,\n", TP_SCENE_VERSION);
    const TpType *type = TP_TYPE(TpScene);
    for (uint32_t i = 0; i < type->field_count; i++) {
        /* A 2D game's files say nothing of 3D. */
        TpVec3 gravity = scene->gravity3d;
        if (type->fields[i].offset == offsetof(TpScene, gravity3d) && gravity.x == 0 &&
            gravity.y == -TP_GRAVITY_3D && gravity.z == 0)
            continue;
        g_string_append_printf(out, "  \"%s\": ", type->fields[i].name);
        tp_field_write(NULL, &type->fields[i], scene, out);
        g_string_append(out, ",\n");
    }
    if (scene->has_sand)
        write_sand(scene, &contents->sand, out);
    if (scene->unknown->len)
        g_string_append_printf(out, "  %s,\n", scene->unknown->str);
    g_auto(TpWriter) writer = {contents->world, contents->prefabs,
                               .without_clamping = contents->is_saved_game};
    write_entities(&writer, out);
    g_string_append(out, "}\n");
}

void tp_scene_write(const TpScene *scene, GString *out)
{
    write_contents(&(Contents){scene, scene->world, scene->prefabs, scene->sand}, out);
}

void tp_scene_write_saved_game(const TpScene *scene, const TpWorld *world, GString *out)
{
    write_contents(&(Contents){scene, world, NULL, {scene->sand.size, scene->sand.edges}, true},
                   out);
}

static bool has_json_extension(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && g_ascii_strcasecmp(extension, ".json") == 0;
}

/* `saved` is as for tp_cells_save_with_scene(). */
static bool save_contents(const Contents *contents, const char *file, GBytes *cells,
                          const char *old_checksum, bool *saved, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    write_contents(contents, text);
    *saved = false;
    if (text->len > TP_JSON_MAX_BYTES) {
        return tp_fail(error, TP_ERROR_LIMIT,
                       "%s: not saved: past the limit of %zu MiB, it would not load again", file,
                       TP_JSON_MAX_BYTES >> 20);
    }
    const TpScene *scene = contents->scene;
    if (scene->before_save && !scene->before_save(scene->before_save_context, text, error))
        return false;
    if (contents->sand.cells) {
        g_autofree char *cells_file = tp_cells_path(file);
        return tp_cells_save_with_scene(file, text, cells_file, cells, old_checksum, saved, error);
    }
    *saved = tp_file_save(file, text->str, text->len, error);
    return *saved;
}

/* A scene that was copied or renamed by hand may still use the cells that are to be replaced. */
static bool spare_old_cells(const TpScene *scene, const char *path, const char *cells_name,
                            const char *checksum, GError **error)
{
    const char *folder = scene->project->folder;
    g_autofree char *released = NULL;
    if (!scene->sand.checksum || g_strcmp0(scene->sand.cells, cells_name) != 0)
        return tp_scene_release_cells(folder, path, &released, error);
    return strcmp(checksum, scene->sand.checksum) == 0 ||
           tp_cells_hand_down(folder, path, scene->sand.checksum, error);
}

bool tp_scene_save(TpScene *scene, const char *path, GBytes *cells, GError **error)
{
    g_autofree char *clean =
        tp_path_resolve(scene->project->folder, path ? path : scene->path, NULL, error);
    if (!clean)
        return false;
    bool is_own = strcmp(clean, scene->path) == 0;
    if (strcmp(clean, "project.json") == 0)
        return tp_fail(error, TP_ERROR_INVALID, "%s: not saved: that is the project's file", clean);
    if (!is_own && !has_json_extension(clean))
        return tp_fail(error, TP_ERROR_INVALID, "%s: not saved: a scene ends in .json", clean);

    bool has_cells = cells && scene->has_sand;
    g_autofree char *cells_name = has_cells ? tp_cells_path(clean) : NULL;
    g_autofree char *checksum = has_cells ? tp_cells_checksum(cells) : NULL;
    if (has_cells && !spare_old_cells(scene, clean, cells_name, checksum, error))
        return false;
    TpSceneSand sand = {scene->sand.size, scene->sand.edges, cells_name, checksum};
    g_autofree char *file = g_build_filename(scene->project->folder, clean, NULL);
    bool saved;
    bool finished = save_contents(&(Contents){scene, scene->world, scene->prefabs, sand}, file,
                                  cells, is_own ? scene->sand.checksum : NULL, &saved, error);
    if (saved) {
        tp_settings_clear(TP_TYPE(TpSceneSand), &scene->sand);
        scene->sand.cells = g_steal_pointer(&cells_name);
        scene->sand.checksum = g_steal_pointer(&checksum);
        g_free(scene->path);
        scene->path = g_steal_pointer(&clean);
        scene->has_comments = false;
    }
    return finished;
}

/* Relative to the project if the dump lies in it, and otherwise the name alone. */
static char *dumped_cells_name(const TpScene *scene, const char *file)
{
    g_autofree char *cells_file = tp_cells_path(file);
    g_autofree char *absolute = g_canonicalize_filename(cells_file, NULL);
    size_t length = strlen(scene->project->folder);
    if (strncmp(absolute, scene->project->folder, length) == 0 && absolute[length] == '/')
        return g_strdup(absolute + length + 1);
    return g_path_get_basename(absolute);
}

bool tp_scene_dump(const TpScene *scene, const TpWorld *world, const char *file, GBytes *cells,
                   GError **error)
{
    bool has_cells = cells && scene->has_sand;
    g_autofree char *cells_name = has_cells ? dumped_cells_name(scene, file) : NULL;
    g_autofree char *checksum = has_cells ? tp_cells_checksum(cells) : NULL;
    TpSceneSand sand = {scene->sand.size, scene->sand.edges, cells_name, checksum};
    bool saved;
    return save_contents(&(Contents){scene, world, NULL, sand}, file, cells, NULL, &saved, error);
}

bool tp_scene_release_cells(const char *folder, const char *path, char **cells, GError **error)
{
    g_autofree char *name = has_json_extension(path) ? tp_cells_path(path) : NULL;
    g_autofree char *file = name ? g_build_filename(folder, name, NULL) : NULL;
    g_autoptr(GBytes) bytes = file ? tp_cells_load(file, NULL, NULL) : NULL;
    g_autofree char *checksum = bytes ? tp_cells_checksum(bytes) : NULL;
    *cells = bytes ? g_steal_pointer(&name) : NULL;
    return !bytes || tp_cells_hand_down(folder, path, checksum, error);
}
