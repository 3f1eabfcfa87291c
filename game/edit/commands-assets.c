/* Commands that say what the game shows, plays and has failed to read. */
#include "app/input.h"
#include "audio/audio.h"
#include "edit/handlers.h"
#include "ui/layout.h"

static bool command_asset_status(TpCall *call, GError **error)
{
    tp_assets_write_problems(call->game->database, call->result);
    return true;
}

static bool command_audio_status(TpCall *call, GError **error)
{
    tp_audio_write_status(call->game->audio, call->result);
    return true;
}

static void write_rect(GString *out, const TpLayout *layout, TpRect rect)
{
    const float parts[] = {layout->corner.x + rect.x * layout->scale,
                           layout->corner.y + rect.y * layout->scale, rect.width * layout->scale,
                           rect.height * layout->scale};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        tp_json_write_float(g_string_append(out, i ? ", " : "["), roundf(parts[i]));
    g_string_append_c(out, ']');
}

static bool command_ui_list(TpCall *call, GError **error)
{
    TpLayout *layout = call->game->layout;
    const TpStage *stage = call->stage;
    TpCamera camera = tp_call_has(call, "size")
                          ? tp_graphics_camera(stage, call->arguments.size)
                          : tp_graphics_window_camera(call->game->graphics, stage, (TpMoment){0});
    tp_layout_build(layout, stage->world, &camera);
    GString *out = g_string_append_c(call->result, '[');
    for (const TpNode *node = layout->nodes; node < layout->end; node++) {
        TpIdBuffer buffer;
        g_string_append(out, node > layout->nodes ? ", {\"id\": " : "{\"id\": ");
        tp_json_write_string(out, tp_id(stage->world, node->entity, buffer));
        tp_json_write_string(g_string_append(out, ", \"name\": "),
                             tp_name(stage->world, node->entity));
        if (node->label || node->entry)
            tp_json_write_string(g_string_append(out, ", \"text\": "),
                                 tp_text_string(call->game->store, node->entry
                                                                       ? node->entry->text
                                                                       : node->label->text));
        write_rect(g_string_append(out, ", \"rect\": "), layout, node->rect);
        g_string_append_printf(out, ", \"visible\": %s, \"focused\": %s}",
                               tp_rect_overlap(node->rect, node->clip).height > 0 ? "true"
                                                                                  : "false",
                               stage->ui.focus == node->entity ? "true" : "false");
    }
    g_string_append_c(out, ']');
    return true;
}

static const TpCommand commands[] = {
    {"asset.status", command_asset_status, 0, NULL, NULL,
     "The files in use that cannot be read, and why"},
    {"audio.status", command_audio_status, 0, NULL, NULL, "The device, music, voices and buses"},
    {"ui.list", command_ui_list, 0, NULL, "size|world",
     "The widgets that are shown, from back to front, with their places in pixels"},
};

TP_COMMAND_SET(assets, commands);
