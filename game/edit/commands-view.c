/* Commands by which the editors see the game: views, and copies from a busy arena. */
#include "app/workbench.h"
#include "edit/handlers.h"

typedef struct {
    float fit;
} ViewArguments;

TP_SETTINGS(ViewArguments,
            TP_FIELD(fit, .min = 0.125, .max = 8,
                     .help = "Scales the game's camera by up to this much, so that the view shows "
                             "all that the window would"));

static bool command_view_open(TpCall *call, GError **error)
{
    TpView *view = tp_views_open(call->game->views, tp_request_tool(call->request),
                                 call->arguments.size, error);
    if (!view)
        return false;
    if (call->game->workbench && call->stage == &call->game->workbench->stage)
        view->stage = call->stage;
    g_string_printf(call->result, "{\"view\": %u}", view->id);
    tp_request_reply_frames(g_steal_pointer(&call->request), call->result->str, view->frames);
    return true;
}

static TpView *find_view(const TpCall *call, GError **error)
{
    return tp_views_find(call->game->views, tp_request_tool(call->request), call->arguments.view,
                         error);
}

static bool command_view_set(TpCall *call, GError **error)
{
    TpView *view = find_view(call, error);
    if (!view)
        return false;
    const TpArguments *arguments = &call->arguments;
    TpCamera *camera = &view->camera;
    if (tp_call_has(call, "size"))
        camera->size = arguments->size;
    TpIVec2 window = call->game->project->window.size;
    if (tp_call_has(call, "fit"))
        view->scale =
            fminf(((const ViewArguments *)call->own)->fit,
                  fminf((float)camera->size.x / window.x, (float)camera->size.y / window.y));
    if (view->follows)
        *camera = tp_graphics_camera(view->stage ?: call->stage, camera->size);
    if (tp_call_has(call, "center")) {
        camera->centre_x = arguments->center.x;
        camera->centre_y = arguments->center.y;
    }
    if (tp_call_has(call, "zoom"))
        camera->zoom = arguments->zoom;

    if (tp_call_has(call, "center") || tp_call_has(call, "zoom") || tp_call_has(call, "follow"))
        view->follows = arguments->follow;
    if (!view->follows)
        camera->picture = (TpIVec2){0};
    view->stale = true;
    return true;
}

static bool command_view_close(TpCall *call, GError **error)
{
    TpView *view = find_view(call, error);
    if (view)
        tp_views_close(call->game->views, view);
    return view != NULL;
}

/* Between frames nothing writes, so the reader that failed for the tool succeeds here. */
static bool command_world_read(TpCall *call, GError **error)
{
    TpReader *reader = call->game->reader;
    uint32_t world = tp_world_id(call->stage->world);
    g_autoptr(JsonNode) entity = NULL;
    g_autoptr(TpListing) listing = NULL;
    TpReadResult result = tp_call_has(call, "entity")
                              ? tp_reader_entity(reader, world, call->arguments.entity, &entity)
                              : tp_reader_list(reader, world, &listing);
    if (result != TP_READ_OK)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "the entity no longer exists");
    if (entity)
        tp_json_write(call->result, entity);
    else
        tp_listing_write(listing, call->result);
    return true;
}

static const TpCommand commands[] = {
    {"view.open", command_view_open, 0, "size", "world",
     "Opens a view of the game, or of the preview; the reply carries its frames"},
    {"view.set", command_view_set, 0, "view", "size|center|zoom|follow|fit",
     "Resizes a view, or moves its camera"},
    {"view.close", command_view_close, 0, "view", NULL, "Closes a view"},
    {"world.read", command_world_read, 0, NULL, "entity|world",
     "Copies an entity, or the list of all, for a tool that found the arena too busy"},
};

TP_COMMAND_SET(view, commands, .arguments = TP_TYPE(ViewArguments));
