/* Commands on the sand. */
#include "edit/handlers.h"

#include <inttypes.h>
#include <tephra/fields.h>

bool tp_call_rect(const TpCall *call, TpSandRect *rect, GError **error)
{
    const int32_t *given = call->arguments.rect;
    *rect = (TpSandRect){given[0], given[1], given[2], given[3]};
    return (rect->width >= 0 && rect->height >= 0) ||
           tp_fail(error, TP_ERROR_INVALID, "rect: the width and height cannot be negative");
}

static const double *temperature_of(const TpCall *call)
{
    return tp_call_has(call, "temperature") ? &call->arguments.temperature : NULL;
}

TpSandStroke tp_call_stroke(const TpCall *call)
{
    const TpArguments *arguments = &call->arguments;
    return (TpSandStroke){arguments->from,
                          tp_call_has(call, "to") ? arguments->to : arguments->from,
                          arguments->radius};
}

static bool fill(TpSand *sand, const void *context, GError **error)
{
    const TpCall *call = context;
    TpSandRect rect;
    return tp_call_rect(call, &rect, error) &&
           tp_sand_fill(sand, call->arguments.material, &rect, temperature_of(call), error);
}

static bool paint(TpSand *sand, const void *context, GError **error)
{
    const TpCall *call = context;
    TpSandStroke stroke = tp_call_stroke(call);
    return tp_sand_paint(sand, call->arguments.material, &stroke, temperature_of(call), error);
}

static bool dig(TpSand *sand, const void *context, GError **error)
{
    const TpCall *call = context;
    TpSandStroke stroke = tp_call_stroke(call);
    return tp_sand_dig(sand, &stroke, call->arguments.strength, error);
}

static bool heat(TpSand *sand, const void *context, GError **error)
{
    const TpCall *call = context;
    TpSandStroke stroke = tp_call_stroke(call);
    return tp_sand_heat(sand, &stroke, call->arguments.degrees, error);
}

static bool knock_loose(TpSand *sand, const void *context, GError **error)
{
    const TpCall *call = context;
    TpSandStroke stroke = tp_call_stroke(call);
    return tp_sand_throw(sand, &stroke, call->arguments.velocity, error);
}

static bool explode(TpSand *sand, const void *context, GError **error)
{
    const TpArguments *arguments = &((const TpCall *)context)->arguments;
    return tp_sand_explode(
        sand, (TpSandBlast){arguments->position, arguments->radius, arguments->force}, error);
}

static bool spawn(TpSand *sand, const void *context, GError **error)
{
    const TpCall *call = context;
    const TpArguments *arguments = &call->arguments;
    int material = tp_sand_find_material(sand, arguments->material, error);
    TpSandParticle particle = {material, temperature_of(call) ? arguments->temperature : NAN,
                               arguments->position, arguments->velocity};
    return material >= 0 && tp_sand_spawn(sand, &particle, 1, error);
}

typedef bool Write(TpSand *sand, const void *context, GError **error);

/* With no `rect`, undo keeps the whole state, which is what particles need. */
static bool edit(TpCall *call, const TpSandRect *rect, Write *write, GError **error)
{
    return tp_scene_edit_cells(call->game->scene, call->stage, rect, call->arguments.merge, write,
                               call, error);
}

static bool edit_stroke(TpCall *call, Write *write, GError **error)
{
    TpSandStroke stroke = tp_call_stroke(call);
    TpSandRect bounds = tp_sand_stroke_bounds(&stroke);
    return edit(call, &bounds, write, error);
}

static bool command_sand_fill(TpCall *call, GError **error)
{
    TpSandRect rect;
    return tp_call_rect(call, &rect, error) && edit(call, &rect, fill, error);
}

static bool command_sand_paint(TpCall *call, GError **error)
{
    return edit_stroke(call, paint, error);
}

static bool command_sand_dig(TpCall *call, GError **error)
{
    return edit_stroke(call, dig, error);
}

static bool command_sand_heat(TpCall *call, GError **error)
{
    return edit_stroke(call, heat, error);
}

static bool command_sand_throw(TpCall *call, GError **error)
{
    return edit(call, NULL, knock_loose, error);
}

static bool command_sand_explode(TpCall *call, GError **error)
{
    return edit(call, NULL, explode, error);
}

static bool command_sand_spawn(TpCall *call, GError **error)
{
    TpVec2 position = call->arguments.position;
    TpIVec2 size = tp_sand_size(call->stage->sand);
    if (!(position.x >= 0 && position.y >= 0 && position.x < size.x && position.y < size.y))
        return tp_fail(error, TP_ERROR_INVALID,
                       "position: it is outside the sand, which is %d x %d", size.x, size.y);
    return edit(call, NULL, spawn, error);
}

/* Importing */

typedef struct {
    const TpImage *image;
    TpIVec2 corner;
    GArray *palette; /* TpSandSwatch */
} Import;

TP_SETTINGS(TpSandSwatch, TP_FIELD(color));

static bool read_palette(JsonNode *node, GArray *palette, GError **error)
{
    if (!JSON_NODE_HOLDS_OBJECT(node))
        return tp_json_expected(node, "an object of colours and materials", error);
    if (json_object_get_size(json_node_get_object(node)) == 0)
        return tp_fail(error, TP_ERROR_INVALID,
                       "it is empty; leave it out to match the nearest colours");
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpReading reading = {.diagnostics = diagnostics, .strict = true};
    JsonObjectIter each;
    json_object_iter_init_ordered(&each, json_node_get_object(node));
    const char *color;
    for (JsonNode *material; json_object_iter_next_ordered(&each, &color, &material);) {
        TpSandSwatch swatch = {.material = tp_json_string(material)};
        if (!swatch.material)
            return tp_json_expected(material, "a material's name", error);
        g_autoptr(JsonNode) text = json_node_init_string(json_node_alloc(), color);
        tp_field_read(&reading, TP_TYPE(TpSandSwatch), TP_TYPE(TpSandSwatch)->fields, text,
                      &swatch);
        g_array_append_val(palette, swatch);
    }
    return tp_diagnostics_check(diagnostics, error);
}

static bool import(TpSand *sand, const void *context, GError **error)
{
    const Import *given = context;
    return tp_sand_import(sand, given->image, given->corner, (const void *)given->palette->data,
                          given->palette->len, error);
}

static bool command_sand_import(TpCall *call, GError **error)
{
    g_autoptr(GArray) palette = g_array_new(false, false, sizeof(TpSandSwatch));
    if (tp_call_has(call, "palette") &&
        !read_palette(tp_json_member(call->json, "palette"), palette, error)) {
        g_prefix_error(error, "palette: ");
        return false;
    }
    g_autofree char *path =
        g_canonicalize_filename(call->arguments.path, call->game->project->folder);
    g_autofree TpImage *image = tp_image_load(path, error);
    TpIVec2 corner = call->arguments.cell;
    if (image && tp_scene_edit_cells(
                     call->game->scene, call->stage,
                     &(TpSandRect){corner.x, corner.y, image->size.x, image->size.y},
                     call->arguments.merge, import, &(Import){image, corner, palette}, error))
        return true;
    g_prefix_error(error, "%s: ", call->arguments.path);
    return false;
}

/* Reading */

static void write_pair(GString *out, const char *name, float x, float y)
{
    tp_json_write_key(out, name);
    tp_json_write_float(g_string_append_c(out, '['), x);
    tp_json_write_float(g_string_append(out, ", "), y);
    g_string_append_c(out, ']');
}

static bool command_sand_ray(TpCall *call, GError **error)
{
    TpSand *sand = call->stage->sand;
    TpSandFilter filter = {tp_call_has(call, "material") ? call->arguments.material : NULL};
    TpSandHit hit;
    if (!tp_sand_ray_cast_now(sand, call->arguments.from, call->arguments.to, filter, &hit, error))
        return false;
    if (isinf(hit.distance))
        return true;
    g_string_append(call->result, "{\"material\": ");
    tp_json_write_string(call->result, tp_sand_material(sand, hit.cell.material).name);
    write_pair(call->result, "cell", hit.place.x, hit.place.y);
    write_pair(call->result, "point", hit.point.x, hit.point.y);
    write_pair(call->result, "normal", hit.normal.x, hit.normal.y);
    tp_json_write_key(call->result, "distance");
    tp_json_write_float(call->result, hit.distance);
    g_string_append_c(call->result, '}');
    return true;
}

static bool command_sand_status(TpCall *call, GError **error)
{
    TpSand *sand = call->stage->sand;
    uint32_t awake, particles;
    if (!tp_sand_awake_chunks(sand, &awake, error) ||
        !tp_sand_count_particles(sand, &particles, error))
        return false;
    TpIVec2 size = tp_sand_size(sand);
    g_string_append_printf(call->result,
                           "{\"size\": [%d, %d], \"tick\": %" PRIu64
                           ", \"awakeChunks\": %u, \"particles\": %u}",
                           size.x, size.y, tp_sand_tick(sand), awake, particles);
    return true;
}

static bool command_sand_count(TpCall *call, GError **error)
{
    TpSandRect rect;
    if (!tp_call_rect(call, &rect, error))
        return false;
    const TpSandRect *part = tp_call_has(call, "rect") ? &rect : NULL;
    g_autoptr(GArray) counts = tp_sand_count(call->stage->sand, part, error);
    if (!counts || !tp_pixels_correct_counts(call->stage->pixels, part, counts, error))
        return false;
    g_string_append_c(call->result, '{');
    for (guint i = 0; i < counts->len; i++) {
        const TpSandCount *count = &g_array_index(counts, TpSandCount, i);
        tp_json_write_key(call->result, count->material);
        g_string_append_printf(call->result, "%" PRIu64, count->cells);
    }
    g_string_append_c(call->result, '}');
    return true;
}

static bool command_sand_sample(TpCall *call, GError **error)
{
    TpSandSample sample;
    if (!tp_sand_sample(call->stage->sand, call->arguments.cell, &sample, error))
        return false;
    g_string_append(call->result, "{\"material\": ");
    tp_json_write_string(call->result, sample.material);
    tp_json_write_key(call->result, "temperature");
    tp_json_write_float(call->result, (float)sample.temperature);
    g_string_append_c(call->result, '}');
    return true;
}

static bool command_sand_hash(TpCall *call, GError **error)
{
    uint64_t hash;
    if (!tp_sand_hash(call->stage->sand, &hash, error))
        return false;
    g_string_append_printf(call->result, "{\"hash\": \"%016" PRIx64 "\"}", hash);
    return true;
}

static const TpCommand commands[] = {
    {"sand.fill", command_sand_fill, TP_EDITS | TP_NEEDS_SAND, "material|rect",
     "temperature|world|merge", "Fills a rectangle"},
    {"sand.paint", command_sand_paint, TP_EDITS | TP_NEEDS_SAND, "material|from",
     "to|radius|temperature|world|merge", "Drags a disc along a line"},
    {"sand.dig", command_sand_dig, TP_EDITS | TP_NEEDS_SAND, "from",
     "to|radius|strength|world|merge", "Takes away the softer cells along a line"},
    {"sand.heat", command_sand_heat, TP_EDITS | TP_NEEDS_SAND, "from|degrees",
     "to|radius|world|merge", "Heats or cools the cells along a line"},
    {"sand.throw", command_sand_throw, TP_EDITS | TP_NEEDS_SAND, "from|velocity",
     "to|radius|world|merge", "Knocks the liquids and powders along a line loose"},
    {"sand.explode", command_sand_explode, TP_EDITS | TP_NEEDS_SAND, "position|radius",
     "force|world|merge", "Sets off a blast"},
    {"sand.spawn", command_sand_spawn, TP_EDITS | TP_NEEDS_SAND, "material|position",
     "velocity|temperature|world|merge", "Adds a particle"},
    {"sand.import", command_sand_import, TP_EDITS | TP_NEEDS_SAND, "path",
     "cell|palette|world|merge", "Makes cells of a picture's pixels"},
    {"sand.ray", command_sand_ray, TP_NEEDS_SAND, "from|to", "material|world",
     "The first cell along a line that is not air"},
    {"sand.status", command_sand_status, TP_NEEDS_SAND, NULL, "world",
     "The sand's size and tick, and how much of it is moving"},
    {"sand.count", command_sand_count, TP_NEEDS_SAND, NULL, "rect|world", "Cells by material"},
    {"sand.sample", command_sand_sample, TP_NEEDS_SAND, "cell", "world",
     "A cell's material and temperature"},
    {"sand.hash", command_sand_hash, TP_NEEDS_SAND, NULL, "world",
     "A hash of all the cells and particles"},
};

static const TpJsonArgument json_arguments[] = {
    {"palette", "{\"#2f7fe8\": \"water\", ...}; by default the nearest material's colour"},
    {0},
};

TP_COMMAND_SET(sand, commands, .json_arguments = json_arguments);
