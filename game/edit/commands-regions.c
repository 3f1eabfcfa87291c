/* For the sand brush: its palette, and the shapes beyond strokes and rectangles. */
#include "edit/handlers.h"
#include "sand/region.h"

typedef struct {
    const TpCall *call;
    const TpSandRegion *region;
} Filling;

static bool write_region(TpSand *sand, const void *context, GError **error)
{
    const Filling *filling = context;
    const TpArguments *arguments = &filling->call->arguments;
    return tp_sand_fill_region(
        sand, arguments->material, filling->region,
        tp_call_has(filling->call, "temperature") ? &arguments->temperature : NULL, error);
}

static bool fill(TpCall *call, const TpSandRegion *region, GError **error)
{
    return tp_scene_edit_cells(call->game->scene, call->stage, &region->bounds,
                               call->arguments.merge, write_region, &(Filling){call, region},
                               error);
}

static bool command_ellipse(TpCall *call, GError **error)
{
    TpSandRect rect;
    if (!tp_call_rect(call, &rect, error))
        return false;
    g_auto(TpSandRegion) region = {0};
    tp_sand_region_ellipse(call->stage->sand, rect, &region);
    return fill(call, &region, error);
}

static bool command_flood(TpCall *call, GError **error)
{
    g_auto(TpSandRegion) region = {0};
    return tp_sand_region_flood(call->stage->sand, call->arguments.cell, &region, error) &&
           fill(call, &region, error);
}

static bool command_palette(TpCall *call, GError **error)
{
    const TpSand *sand = call->stage->sand;
    const TpMaterialTables *tables = tp_sand_tables(sand);
    GString *out = g_string_append_c(call->result, '[');
    for (uint32_t i = 0; i < tables->count; i++) {
        int id = tp_sand_find_material(sand, tables->names[i], NULL);
        unsigned kind = tp_sand_material(sand, MAX(id, 0)).kind;
        TpColor color = tp_material_tables_color(tables, i);
        tp_json_write_string(g_string_append(out, i ? ", {\"name\": " : "{\"name\": "),
                             tables->names[i]);
        g_string_append_printf(out, ", \"kind\": \"%s\", \"color\": [%u, %u, %u, %u]}",
                               kind & TP_CELL_SOLID    ? "solid"
                               : kind & TP_CELL_POWDER ? "powder"
                               : kind & TP_CELL_LIQUID ? "liquid"
                                                       : "gas",
                               color.r, color.g, color.b, color.a);
    }
    g_string_append_c(out, ']');
    return true;
}

static const TpCommand commands[] = {
    {"sand.palette", command_palette, TP_NEEDS_SAND, NULL, "world",
     "The name, kind and colour of each material"},
    {"sand.ellipse", command_ellipse, TP_EDITS | TP_NEEDS_SAND, "material|rect",
     "temperature|world|merge", "Fills the ellipse that fits a rectangle"},
    {"sand.flood", command_flood, TP_EDITS | TP_NEEDS_SAND, "material|cell",
     "temperature|world|merge",
     "Fills a cell, and all of the same material that it reaches by their sides"},
};

TP_COMMAND_SET(regions, commands);
