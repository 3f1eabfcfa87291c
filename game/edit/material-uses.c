/* The files are searched and changed as text, by the names of the fields that hold materials, so
 * that JSON and XML alike keep their layout and comments. */
#include "edit/material-uses.h"

#include "edit/material-originals.h"
#include <inttypes.h>
#include <tephra/files.h>
#include <tephra/pixel-body.h>

/* A pixel body may keep materials that the project lacks, so its list is not declared as assets. */
static bool holds_materials(const TpType *type, const TpField *field)
{
    return g_strcmp0(field->asset, "material") == 0 ||
           (type->id == TP_ID(PixelBody) && field->offset == offsetof(PixelBody, materials));
}

/* Worlds */

typedef struct {
    TpWorld *world;
    TpEntity entity;
    const TpType *type;
    const TpField *field;
} Place;

/* May change `names`, and then returns true. */
typedef bool VisitNames(const Place *place, TpText *names, size_t count, void *context);

static void visit_field(const Place *place, VisitNames *visit, void *context)
{
    TpStore *store = tp_world_store(place->world);
    const TpField *field = place->field;
    char *value = tp_get_id(place->world, place->entity, place->type->id, place->type->size);
    void *member = value + field->offset;
    bool is_list = field->shape == TP_SHAPE_LIST;
    size_t size = field->count * sizeof(TpText);
    const void *items = is_list ? tp_list_items(store, *(TpList *)member, &size) : member;
    g_autofree TpText *names = g_memdup2(items, size);
    if (size == 0 || !visit(place, names, size / sizeof *names, context))
        return;
    if (is_list)
        *(TpList *)member = tp_list(store, names, size);
    else
        memcpy(member, names, size);
}

static void visit_world(TpWorld *world, VisitNames *visit, void *context)
{
    TpStore *store = tp_world_store(world);
    for (unsigned id = 1; id <= tp_store_type_count(store); id++) {
        const TpType *type = tp_store_type(store, id);
        for (uint32_t i = 0; type && i < type->field_count; i++) {
            const TpField *field = &type->fields[i];
            g_autoptr(GArray) entities =
                holds_materials(type, field) ? tp_world_entities_with(world, id) : NULL;
            for (guint row = 0; entities && row < entities->len; row++)
                visit_field(&(Place){world, g_array_index(entities, TpEntity, row), type, field},
                            visit, context);
        }
    }
}

typedef struct {
    TpGame *game;
    TpSceneDocument *document;
    TpStage *stage;
    TpEdit *edit;
} Following;

static bool follow_names(const Place *place, TpText *names, size_t count, void *context)
{
    Following *following = context;
    TpStore *store = tp_world_store(place->world);
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        const char *heir =
            tp_material_document_heir(following->game->materials, tp_text_string(store, names[i]));
        if (heir)
            names[i] = tp_text(store, heir);
        changed |= heir != NULL;
    }
    TpIdBuffer buffer;
    if (changed && !tp_edit_find(following->edit, TP_CHANGE_ENTITY,
                                 tp_id(place->world, place->entity, buffer)))
        tp_scene_note_entity(following->document, following->stage, following->edit, place->entity);
    return changed;
}

static const char *heir_of(const char *name, const void *document)
{
    return tp_material_document_heir(document, name);
}

static bool follow_in_cells(TpSand *sand, const void *document, GError **error)
{
    return tp_sand_replace_missing(sand, heir_of, document, error);
}

static bool has_orphans(const TpMaterialDocument *document, char **names)
{
    while (names && *names && !tp_material_document_heir(document, *names))
        names++;
    return names && *names;
}

static bool follow_in_stage(TpGame *game, TpSceneDocument *document, TpStage *stage, GError **error)
{
    if (g_hash_table_size(game->materials->heirs) == 0)
        return true;
    Following following = {game, document, stage, tp_edit_new()};
    tp_world_begin_write(stage->world);
    visit_world(stage->world, follow_names, &following);
    tp_world_end_write(stage->world);
    if (stage == &document->stage)
        tp_scene_record(document, stage, following.edit, NULL);
    else
        tp_edit_free(following.edit);

    g_auto(GStrv) missing = stage->sand ? tp_sand_missing_materials(stage->sand) : NULL;
    return !has_orphans(game->materials, missing) ||
           tp_scene_edit_cells(document, stage, NULL, NULL, follow_in_cells, game->materials,
                               error);
}

bool tp_follow_heirs(TpGame *game, TpStage *stage, GError **error)
{
    return follow_in_stage(game, game->scene, stage, error);
}

bool tp_follow_heirs_in_documents(TpGame *game, GError **error)
{
    TpSceneDocument *outer = game->outer_scene;
    return follow_in_stage(game, game->scene, &game->scene->stage, error) &&
           (!outer || follow_in_stage(game, outer, &outer->stage, error));
}

static TpSceneDocument *open_document(const TpGame *game, const char *path)
{
    TpSceneDocument *outer = game->outer_scene;
    if (outer && g_str_equal(path, outer->scene->path))
        return outer;
    return g_str_equal(path, game->scene->scene->path) ? game->scene : NULL;
}

/* Files */

/* Matches a field that holds materials. Its group 2 is the value: a quoted name, or a list. */
static GRegex *fields_pattern(const TpStore *store)
{
    g_autoptr(GString) pattern = g_string_new("\\b(material");
    for (unsigned id = 1; id <= tp_store_type_count(store); id++) {
        const TpType *type = tp_store_type(store, id);
        for (uint32_t i = 0; type && i < type->field_count; i++) {
            if (holds_materials(type, &type->fields[i]))
                g_string_append_printf(pattern, "|%s", type->fields[i].name);
        }
    }
    g_string_append(pattern, ")(?:\"\\s*:|\\s*=)\\s*(\"[^\"]*\"|'[^']*'|\\[[^]]*])");
    return g_regex_new(pattern->str, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
}

typedef struct {
    size_t start, length; /* bytes, inside the quotes */
} Span;

/* The names of materials in a scene or prefab, in order. */
static GArray *find_names(const GRegex *fields, const char *text)
{
    GArray *spans = g_array_new(false, false, sizeof(Span));
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(fields, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 2, &start, &end);
        for (const char *at = text + start; at < text + end; at++) {
            const char *close =
                *at == '"' || *at == '\'' ? memchr(at + 1, *at, text + end - at - 1) : NULL;
            if (close)
                g_array_append_vals(spans, &(Span){at + 1 - text, close - at - 1}, 1);
            at = close ?: at;
        }
    }
    return spans;
}

static GBytes *read_project_file(const TpGame *game, const char *path)
{
    g_autofree char *file = g_build_filename(game->project->folder, path, NULL);
    return tp_file_read(file, TP_MAX_CELLS_BYTES, NULL);
}

static GPtrArray *list_files(const TpGame *game, const char *folder, const char *extensions)
{
    g_autoptr(TpDiagnostics) unheard = tp_diagnostics_new();
    return tp_files_under(game->project->folder, folder, extensions, unheard);
}

/* Prefabs first, and then the scenes, wherever they are. */
static GPtrArray *list_documents(const TpGame *game)
{
    GPtrArray *paths = list_files(game, "prefabs", "json|xml");
    g_ptr_array_extend_and_steal(paths, list_files(game, "scenes", "json"));
    const char *others[] = {game->project->scene, (game->outer_scene ?: game->scene)->scene->path};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (!g_ptr_array_find_with_equal_func(paths, others[i], g_str_equal, NULL))
            g_ptr_array_add(paths, g_strdup(others[i]));
    }
    return paths;
}

/* NULL unless `bytes` are a scene with saved cells. */
static char **list_cells_materials(const TpGame *game, const char *path, GBytes *bytes)
{
    g_autoptr(TpDiagnostics) unheard = tp_diagnostics_new();
    g_autoptr(TpJson) json =
        g_str_has_prefix(path, "prefabs/") ? NULL : tp_json_parse(path, bytes, "entities", unheard);
    JsonNode *sand = json ? tp_json_member(tp_json_root(json), "sand") : NULL;
    const char *written = tp_json_string(tp_json_member(sand, "cells"));
    g_autofree char *file =
        written ? tp_path_resolve(game->project->folder, written, NULL, NULL) : NULL;
    g_autoptr(GBytes) cells = file ? read_project_file(game, file) : NULL;
    return cells ? tp_sand_snapshot_materials(cells) : NULL;
}

/* NULL if nothing in it has to follow. */
static GString *followed_text(const TpGame *game, const GRegex *fields, const char *text)
{
    g_autoptr(GArray) spans = find_names(fields, text);
    GString *changed = NULL;
    for (guint i = spans->len; i-- > 0;) {
        Span span = g_array_index(spans, Span, i);
        g_autofree char *name = g_strndup(text + span.start, span.length);
        const char *heir = tp_material_document_heir(game->materials, name);
        if (!heir)
            continue;
        changed = changed ?: g_string_new(text);
        g_string_erase(changed, (gssize)span.start, (gssize)span.length);
        g_string_insert(changed, (gssize)span.start, heir);
    }
    return changed;
}

static bool follow_in_saved_cells(TpGame *game, const char *path, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    game->assets.unknown_material = TP_SEVERITY_WARNING;
    g_autoptr(TpSceneDocument) scene =
        tp_scene_document_load(game->store, game->project, path, diagnostics);
    game->assets.unknown_material = TP_SEVERITY_ERROR;
    if (scene)
        tp_scene_document_load_sand(
            scene, (TpSandDesc){.tables = game->materials->tables, .threads = 1}, diagnostics);
    if (!tp_diagnostics_check(diagnostics, error) ||
        !follow_in_cells(scene->stage.sand, game->materials, error))
        return false;
    tp_document_touch(scene->base);
    return tp_scene_document_save(scene, NULL, false, error);
}

static bool follow_in_file(TpGame *game, const GRegex *fields, const char *path, GPtrArray *changed,
                           GError **error)
{
    TpSceneDocument *open = open_document(game, path);
    bool restored = false;
    if (!open && !tp_originals_restore(game, path, &restored, error))
        return false;
    g_autoptr(GBytes) bytes = read_project_file(game, path);
    if (!bytes)
        return true;
    g_autoptr(GString) text = followed_text(game, fields, g_bytes_get_data(bytes, NULL));
    g_auto(GStrv) in_cells = list_cells_materials(game, path, bytes);
    bool cells_lag = has_orphans(game->materials, in_cells);
    if (restored || text || cells_lag)
        g_ptr_array_add(changed, g_strdup(path));
    if (!text && !cells_lag)
        return true;
    if (open) {
        tp_document_touch(open->base);
        return tp_scene_document_save(open, NULL, false, error);
    }
    g_autofree char *file = g_build_filename(game->project->folder, path, NULL);
    tp_originals_keep(game, path);
    bool followed = (!text || tp_file_save(file, text->str, text->len, error)) &&
                    (!cells_lag || follow_in_saved_cells(game, path, error));
    tp_originals_note_written(game, path);
    return followed;
}

bool tp_follow_heirs_in_files(TpGame *game, GPtrArray *changed, GError **error)
{
    if (!game->materials->files_lag)
        return true;
    g_autoptr(GRegex) fields = fields_pattern(game->store);
    g_autoptr(GPtrArray) paths = list_documents(game);
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GError) failure = NULL;
        if (!follow_in_file(game, fields, paths->pdata[i], changed, &failure))
            return tp_fail(error, TP_ERROR_STATE, "%s cannot follow the materials: %s",
                           (char *)paths->pdata[i], failure->message);
    }
    game->materials->files_lag = false;
    return true;
}

/* Finding */

typedef struct {
    TpGame *game;
    const char *name;
    GString *out;
    const char *path; /* of the open document in hand */
} Finding;

static void begin_use(GString *out, const char *path)
{
    g_string_append(out, out->str[out->len - 1] == '[' ? "{\"file\": " : ", {\"file\": ");
    tp_json_write_string(out, path);
}

static bool find_in_names(const Place *place, TpText *names, size_t count, void *context)
{
    Finding *finding = context;
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= g_str_equal(tp_text_string(finding->game->store, names[i]), finding->name);
    if (!found)
        return false;
    TpIdBuffer buffer;
    begin_use(finding->out, finding->path);
    tp_json_write_key(finding->out, "entity");
    tp_json_write_string(finding->out, tp_id(place->world, place->entity, buffer));
    g_string_append_printf(finding->out, ", \"field\": \"%s.%s\"}", place->type->name,
                           place->field->name);
    return false;
}

static void find_in_document(Finding *finding, TpSceneDocument *document)
{
    TpStage *stage = &document->stage;
    finding->path = document->scene->path;
    visit_world(stage->world, find_in_names, finding);
    g_autoptr(GArray) counts = stage->sand ? tp_sand_count(stage->sand, NULL, NULL) : NULL;
    for (guint i = 0; counts && i < counts->len; i++) {
        const TpSandCount *count = &g_array_index(counts, TpSandCount, i);
        if (!g_str_equal(count->material, finding->name))
            continue;
        begin_use(finding->out, finding->path);
        g_string_append_printf(finding->out, ", \"field\": \"cells\", \"cells\": %" PRIu64 "}",
                               count->cells);
    }
}

char *tp_find_new_material(TpGame *game, TpSceneDocument *document)
{
    const TpMaterials *materials = game->materials->materials;
    g_auto(GStrv) names = game->materials->unsaved ? tp_materials_names(materials) : NULL;
    g_autoptr(GString) uses = g_string_new("[");
    for (char **name = names; name && *name; name++) {
        g_autofree char *key = tp_materials_key(TP_SORT_MATERIAL, *name);
        if (tp_materials_key_is_new(materials, key))
            find_in_document(&(Finding){game, *name, uses}, document);
        if (uses->len > 1)
            return g_strdup(*name);
    }
    return NULL;
}

static bool means(const Finding *finding, const char *name)
{
    return g_str_equal(tp_material_document_heir(finding->game->materials, name) ?: name,
                       finding->name);
}

static void find_in_text(const Finding *finding, const char *path, const char *text,
                         const GArray *spans)
{
    unsigned line = 1;
    size_t counted = 0;
    for (guint i = 0; i < spans->len; i++) {
        Span span = g_array_index(spans, Span, i);
        g_autofree char *name = g_strndup(text + span.start, span.length);
        for (; counted < span.start; counted++)
            line += text[counted] == '\n';
        if (!means(finding, name))
            continue;
        begin_use(finding->out, path);
        g_string_append_printf(finding->out, ", \"line\": %u}", line);
    }
}

static void find_in_file(const Finding *finding, const GRegex *fields, const char *path)
{
    g_autoptr(GBytes) bytes = read_project_file(finding->game, path);
    if (!bytes)
        return;
    g_autoptr(GArray) spans = find_names(fields, g_bytes_get_data(bytes, NULL));
    find_in_text(finding, path, g_bytes_get_data(bytes, NULL), spans);
    g_auto(GStrv) in_cells = list_cells_materials(finding->game, path, bytes);
    for (char **name = in_cells; name && *name; name++) {
        if (means(finding, *name)) {
            begin_use(finding->out, path);
            g_string_append(finding->out, ", \"field\": \"cells\"}");
            return;
        }
    }
}

/* Any string in a script may be a material's name. They are listed, and never changed. */
static void find_in_scripts(const Finding *finding)
{
    g_autoptr(GRegex) strings = g_regex_new("()(\"[^\"\\n]*\")", G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) paths = list_files(finding->game, "scripts", "c|h");
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GBytes) bytes = read_project_file(finding->game, paths->pdata[i]);
        const char *text = bytes ? g_bytes_get_data(bytes, NULL) : "";
        g_autoptr(GArray) spans = find_names(strings, text);
        find_in_text(finding, paths->pdata[i], text, spans);
    }
}

void tp_write_material_uses(TpGame *game, const char *name, GString *out)
{
    Finding finding = {game, name, out};
    g_autoptr(GRegex) fields = fields_pattern(game->store);
    g_autoptr(GPtrArray) paths = list_documents(game);
    for (guint i = 0; i < paths->len; i++) {
        TpSceneDocument *open = open_document(game, paths->pdata[i]);
        if (open)
            find_in_document(&finding, open);
        else
            find_in_file(&finding, fields, paths->pdata[i]);
    }
    find_in_scripts(&finding);
}
