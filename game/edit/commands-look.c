/* Commands about how pictures look. Each replies with the state that it leaves. */
#include "edit/handlers.h"

bool tp_command_effects(TpCall *call, GError **error)
{
    TpGraphics *graphics = call->game->graphics;
    TpDevice *device = tp_platform_device(call->game->platform, error);
    if (!device)
        return false;
    if (tp_call_has(call, "level"))
        tp_graphics_set_effects(graphics, call->arguments.level);
    g_auto(GStrv) names = g_strsplit(TP_EFFECTS_LEVELS, "|", -1);
    g_string_printf(call->result, "{\"level\": \"%s\"}",
                    names[tp_effects_level_on(device, tp_graphics_effects(graphics))]);
    return true;
}

bool tp_command_view_show(TpCall *call, GError **error)
{
    TpShown *shown = tp_graphics_window_shown(call->game->graphics);
    if (tp_call_has(call, "view")) {
        TpView *view = tp_views_find(call->game->views, tp_request_tool(call->request),
                                     call->arguments.view, error);
        if (!view)
            return false;
        shown = &view->shown;
    }
    if (tp_call_has(call, "heat"))
        shown->heat = call->arguments.heat;
    g_string_printf(call->result, "{\"heat\": %s}", shown->heat ? "true" : "false");
    return true;
}
