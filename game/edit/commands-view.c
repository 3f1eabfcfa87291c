/* Commands by which the editors see the game: views, and copies from a busy arena. */
#include "app/workbench.h"
#include "edit/handlers.h"

typedef struct {
    float fit;
    TpVec3 eye;
    TpQuat rotation;
    float fov, height, near, far;
    bool ground;
} ViewArguments;

TP_SETTINGS(ViewArguments,
            TP_FIELD(fit, .min = 0.125, .max = 8,
                     .help = "Scales the game's camera by up to this much, so that the view shows "
                             "all that the window would"),
            TP_FIELD(eye, .help = "Where a 3D camera of the view's own is; it shows no 2D"),
            TP_FIELD(rotation, .initial = {0, 0, 0, 1}, .help = "Of that camera, a quaternion"),
            TP_FIELD(fov, .min = 1, .max = 179, .help = "Its degrees from top to bottom"),
            TP_FIELD(height, .min = 0, .help = "If not 0, its view is parallel, and this high"),
            TP_FIELD(near, .min = 0, .help = "It shows nothing nearer"),
            TP_FIELD(far, .min = 0, .help = "It shows nothing farther"),
            TP_FIELD(ground, .help = "true gives it lines on the plane Y = 0"));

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

static void take_part(const TpCall *call, const char *argument, TpShown *shown, void *part,
                      const void *given, size_t size)
{
    if (!tp_call_has(call, argument))
        return;
    memcpy(part, given, size);
    shown->is_3d = true;
}

/* What is not given stays as it was last shown. */
static void set_camera3d(const TpCall *call, TpShown *shown)
{
    const ViewArguments *given = call->own;
    TpCamera3D *camera = &shown->camera3d;
    take_part(call, "eye", shown, &camera->position, &given->eye, sizeof given->eye);
    take_part(call, "rotation", shown, &camera->rotation, &given->rotation, sizeof given->rotation);
    take_part(call, "fov", shown, &camera->fov, &given->fov, sizeof given->fov);
    take_part(call, "height", shown, &camera->height, &given->height, sizeof given->height);
    take_part(call, "near", shown, &camera->near, &given->near, sizeof given->near);
    take_part(call, "far", shown, &camera->far, &given->far, sizeof given->far);
    if (tp_call_has(call, "ground"))
        shown->ground = given->ground;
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
        camera->center_x = arguments->center.x;
        camera->center_y = arguments->center.y;
    }
    if (tp_call_has(call, "zoom"))
        camera->zoom = arguments->zoom;

    if (tp_call_has(call, "center") || tp_call_has(call, "zoom") || tp_call_has(call, "follow")) {
        view->follows = arguments->follow;
        view->shown.is_3d = false;
    }
    set_camera3d(call, &view->shown);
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
    {"view.set", command_view_set, 0, "view",
     "size|center|zoom|follow|fit|eye|rotation|fov|height|near|far|ground",
     "Resizes a view, or moves its camera"},
    {"view.close", command_view_close, 0, "view", NULL, "Closes a view"},
    {"world.read", command_world_read, 0, NULL, "entity|world",
     "Copies an entity, or the list of all, for a tool that found the arena too busy"},
};

TP_COMMAND_SET(view, commands, .arguments = TP_TYPE(ViewArguments));
