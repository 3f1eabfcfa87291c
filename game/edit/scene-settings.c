#include "edit/scene-settings.h"

#include <tephra/fields.h>

/* Without the file of cells, which only saving names. */
static TpType grid_type(void)
{
    TpType grid = *TP_TYPE(TpSceneSand);
    grid.name = "sand";
    grid.field_count = (uint32_t)(tp_type_find_field(&grid, "cells") - grid.fields);
    return grid;
}

char *tp_scene_settings_capture(const TpScene *scene)
{
    GString *out = g_string_new("{");
    tp_fields_write(NULL, TP_TYPE(TpScene), scene, NULL, out);
    tp_json_write_key(out, "sand");
    if (scene->has_sand) {
        TpType grid = grid_type();
        g_string_append_c(out, '{');
        tp_fields_write(NULL, &grid, &scene->sand, NULL, out);
    }
    g_string_append(out, scene->has_sand ? "}}" : "null}");
    return g_string_free(out, false);
}

static GBytes *all_cells(TpSand *sand, GError **error)
{
    TpIVec2 size = tp_sand_size(sand);
    return tp_sand_snapshot(sand, &(TpSandRect){0, 0, size.x, size.y}, error);
}

/* `grid` is NULL for none. */
static bool replace_sand(TpSceneDocument *document, const TpSceneSand *grid, GError **error)
{
    TpStage *stage = &document->stage;
    TpPixelsDesc pixels = *tp_pixels_desc(stage->pixels);
    pixels.sand = NULL;
    if (grid) {
        TpSandDesc desc = document->sand;
        desc.size = grid->size;
        desc.edges = grid->edges;
        desc.tables = *pixels.tables;
        g_autoptr(GBytes) cells = stage->sand ? all_cells(stage->sand, error) : NULL;
        pixels.sand = cells || !stage->sand ? tp_sand_new(&desc, error) : NULL;
        if (pixels.sand && cells && !tp_sand_restore(pixels.sand, cells, error))
            g_clear_pointer(&pixels.sand, tp_sand_free);
        if (!pixels.sand)
            return false;
    }
    tp_pixels_free(stage->pixels);
    g_clear_pointer(&stage->sand, tp_sand_free);
    stage->sand = pixels.sand;
    stage->pixels = tp_pixels_new(&pixels);
    g_clear_pointer(&document->cells, g_bytes_unref);
    document->cells_revision = UINT64_MAX;
    return true;
}

static bool read_settings(JsonNode *settings, TpScene *next, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpReading reading = {.diagnostics = diagnostics, .strict = true};
    TpType grid = grid_type();
    tp_fields_read(&reading, TP_TYPE(TpScene), settings, next, "sand", NULL);
    JsonNode *sand = tp_json_member(settings, "sand");
    if (sand) {
        next->has_sand = !JSON_NODE_HOLDS_NULL(sand);
        tp_fields_read(&reading, &grid, sand, &next->sand, NULL, NULL);
    }
    return tp_diagnostics_check(diagnostics, error);
}

static bool same_grid(const TpScene *first, const TpScene *second)
{
    return first->has_sand == second->has_sand &&
           (!first->has_sand ||
            (first->sand.size.x == second->sand.size.x &&
             first->sand.size.y == second->sand.size.y && first->sand.edges == second->sand.edges));
}

bool tp_scene_settings_apply(TpSceneDocument *document, JsonNode *settings, GError **error)
{
    TpScene *scene = document->scene;
    TpScene next = *scene;
    if (!read_settings(settings, &next, error) ||
        !(same_grid(scene, &next) ||
          replace_sand(document, next.has_sand ? &next.sand : NULL, error)))
        return false;
    *scene = next;
    document->stage.gravity = scene->gravity;
    document->stage.gravity3d = scene->gravity3d;
    document->stage.solver =
        scene->physics == TP_SCENE_PHYSICS_RIGID ? TP_SOLVER_RIGID : TP_SOLVER_ARCADE;
    return true;
}

bool tp_scene_settings_edit(TpSceneDocument *document, JsonNode *settings, GError **error)
{
    TpScene next = *document->scene;
    if (!read_settings(settings, &next, error))
        return false;
    g_autoptr(TpEdit) edit = tp_edit_new();
    if (document->stage.sand && !same_grid(document->scene, &next)) {
        /* Undone last, once the grid has its size again; there is nothing to redo. */
        GBytes *cells = tp_sand_snapshot(document->stage.sand, NULL, error);
        if (!cells)
            return false;
        tp_edit_add(edit, TP_CHANGE_CELLS, NULL, cells);
    }
    TpChange *change = tp_edit_add(edit, TP_CHANGE_SETTINGS, NULL,
                                   tp_state_from_text(tp_scene_settings_capture(document->scene)));
    if (!tp_scene_settings_apply(document, settings, error))
        return false;
    change->state[TP_AFTER] = tp_state_from_text(tp_scene_settings_capture(document->scene));
    tp_document_record(document->base, g_steal_pointer(&edit), NULL);
    return true;
}
