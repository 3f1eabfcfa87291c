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
    const TpArguments *given = &call->arguments;
    TpShown wanted = {
        given->heat, given->chunks, {given->colliders, given->contacts, given->grid, given->pairs}};
    for (int i = 0; i < TP_SHOWN_COUNT; i++) {
        if (tp_call_has(call, tp_shown_names[i]))
            tp_shown_set(shown, i, tp_shown_get(&wanted, i));
    }
    for (int i = 0; i < TP_SHOWN_COUNT; i++)
        g_string_append_printf(call->result, "%s\"%s\": %s", i ? ", " : "{", tp_shown_names[i],
                               tp_shown_get(shown, i) ? "true" : "false");
    g_string_append_c(call->result, '}');
    return true;
}
