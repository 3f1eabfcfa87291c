/* Commands about how pictures look. Each replies with the state that it leaves. */
#include "edit/handlers.h"

typedef struct {
    uint32_t level; /* TpEffectsLevel */
    bool heat;
    bool colliders;
    bool contacts;
    bool chunks;
    bool grid;
    bool pairs;
} LookArguments;

TP_SETTINGS(LookArguments,
            TP_FIELD(level, .choices = TP_EFFECTS_LEVELS, .help = "auto, off, low, medium or high"),
            TP_FIELD(heat, .help = "true shows the temperature of the cells"),
            TP_FIELD(colliders, .help = "true outlines colliders and joints"),
            TP_FIELD(contacts, .help = "true marks where bodies touch"),
            TP_FIELD(chunks, .help = "true outlines the chunks of sand that have just changed"),
            TP_FIELD(grid, .help = "true shows cells with one body yellow, and with more red"),
            TP_FIELD(pairs,
                     .help = "true shows cells with a candidate pair yellow, and a contact red"));

static bool command_effects(TpCall *call, GError **error)
{
    TpGraphics *graphics = call->game->graphics;
    TpDevice *device = tp_platform_device(call->game->platform, error);
    if (!device)
        return false;
    if (tp_call_has(call, "level"))
        tp_graphics_set_effects(graphics, ((const LookArguments *)call->own)->level);
    g_auto(GStrv) names = g_strsplit(TP_EFFECTS_LEVELS, "|", -1);
    g_string_printf(call->result, "{\"level\": \"%s\"}",
                    names[tp_effects_level_on(device, tp_graphics_effects(graphics))]);
    return true;
}

static bool command_view_show(TpCall *call, GError **error)
{
    TpShown *shown = tp_graphics_window_shown(call->game->graphics);
    if (tp_call_has(call, "view")) {
        TpView *view = tp_views_find(call->game->views, tp_request_tool(call->request),
                                     call->arguments.view, error);
        if (!view)
            return false;
        shown = &view->shown;
        view->stale = true;
    }
    const LookArguments *given = call->own;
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

static const TpCommand commands[] = {
    {"effects", command_effects, TP_CHANGES, NULL, "level",
     "Sets how much lights, shading and bloom may cost, and gives the level in use"},
    {"view.show", command_view_show, TP_CHANGES, NULL,
     "view|heat|colliders|contacts|chunks|grid|pairs",
     "Switches what a view shows; with no view, the game's window and screenshots"},
};

TP_COMMAND_SET(look, commands, .arguments = TP_TYPE(LookArguments));
