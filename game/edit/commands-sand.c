/* Commands on the sand. */
#include "edit/handlers.h"

#include <inttypes.h>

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

bool tp_command_sand_fill(TpCall *call, GError **error)
{
    TpSandRect rect;
    return tp_call_rect(call, &rect, error) &&
           tp_scene_edit_cells(call->game->scene, call->stage, &rect, call->arguments.merge, fill,
                               call, error);
}

bool tp_command_sand_paint(TpCall *call, GError **error)
{
    TpSandStroke stroke = tp_call_stroke(call);
    TpSandRect bounds = tp_sand_stroke_bounds(&stroke);
    return tp_scene_edit_cells(call->game->scene, call->stage, &bounds, call->arguments.merge,
                               paint, call, error);
}

bool tp_command_sand_count(TpCall *call, GError **error)
{
    TpSandRect rect;
    if (!tp_call_rect(call, &rect, error))
        return false;
    g_autoptr(GArray) counts =
        tp_sand_count(call->stage->sand, tp_call_has(call, "rect") ? &rect : NULL, error);
    if (!counts)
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

bool tp_command_sand_sample(TpCall *call, GError **error)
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

bool tp_command_sand_hash(TpCall *call, GError **error)
{
    uint64_t hash;
    if (!tp_sand_hash(call->stage->sand, &hash, error))
        return false;
    g_string_append_printf(call->result, "{\"hash\": \"%016" PRIx64 "\"}", hash);
    return true;
}
