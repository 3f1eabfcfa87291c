#include "hand.h"

#include "overlay3d.h"
#include "viewport/tool.h"

bool tp_gizmo3d_of(const GArray *sightings, TpGizmoKind kind, bool local, TpGizmo3D *gizmo)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(TpPlace3D));
    for (unsigned i = 0; i < sightings->len; i++) {
        if (g_array_index(sightings, TpSighting, i).is_top)
            g_array_append_val(places, g_array_index(sightings, TpSighting, i).place);
    }
    if (places->len > 0)
        *gizmo = tp_gizmo3d_for(kind, (const TpPlace3D *)places->data, places->len, local);
    return places->len > 0;
}

/* Dragging */

TpGrasp *tp_grasp_new(TpContext *context, TpSurvey3D *survey, TpGizmoDrag3D drag)
{
    static const char *const labels[] = {"Move", "Rotate", "Scale"};
    g_autoptr(GArray) tops = tp_survey3d_read_tops(survey);
    if (!tops || tops->len == 0)
        return NULL;
    TpGrasp *grasp = g_new(TpGrasp, 1);
    *grasp =
        (TpGrasp){tp_drag_edit_new(context, labels[drag.gizmo.kind]), g_steal_pointer(&tops), drag};
    return grasp;
}

void tp_grasp_free(TpGrasp *grasp)
{
    g_object_unref(grasp->edit);
    g_array_unref(grasp->tops);
    g_free(grasp);
}

/* Only what the kind of gizmo changes, so that in play the rest stays the game's. */
static void send(TpGrasp *grasp)
{
    g_autoptr(TpBatch) batch = json_array_new();
    TpGizmoKind kind = grasp->drag.gizmo.kind;
    for (unsigned i = 0; i < grasp->tops->len; i++) {
        const TpSighting *top = &g_array_index(grasp->tops, TpSighting, i);
        Transform3D local = tp_gizmo3d_apply(&grasp->drag, &top->place);
        JsonObject *fields = json_object_new();
        if (kind == TP_GIZMO_MOVE || grasp->tops->len > 1)
            json_object_set_member(fields, "position", tp_node_vector3(local.position));
        if (kind == TP_GIZMO_ROTATE)
            json_object_set_member(fields, "rotation", tp_node_rotation(local.rotation));
        if (kind == TP_GIZMO_SCALE)
            json_object_set_member(fields, "scale", tp_node_vector3(local.scale));
        tp_batch_set(batch, top->id, "Transform3D", fields);
    }
    tp_drag_edit_send(grasp->edit, batch);
}

void tp_grasp_drag(TpGrasp *grasp, const TpCamera3D *camera, TpVec2 point, float grid)
{
    tp_gizmo3d_drag(&grasp->drag, camera, point, grid);
    send(grasp);
}

void tp_grasp_take_back(TpGrasp *grasp)
{
    grasp->drag.shift = (TpVec3){0};
    grasp->drag.turn = 0;
    grasp->drag.factor = (TpVec3){1, 1, 1};
    send(grasp);
}

char *tp_grasp_describe(const TpGrasp *grasp)
{
    const TpSighting *primary = &g_array_index(grasp->tops, TpSighting, grasp->tops->len - 1);
    Transform3D local = tp_gizmo3d_apply(&grasp->drag, &primary->place);
    TpGizmoKind kind = grasp->drag.gizmo.kind;
    TpVec3 shown = kind == TP_GIZMO_MOVE    ? local.position
                   : kind == TP_GIZMO_SCALE ? local.scale
                                            : (TpVec3){grasp->drag.turn};
    char parts[3][G_ASCII_DTOSTR_BUF_SIZE];
    for (int i = 0; i < 3; i++)
        g_ascii_formatd(parts[i], sizeof parts[i], "%.5g",
                        (float[]){shown.x, shown.y, shown.z}[i] + 0.0);
    return kind == TP_GIZMO_ROTATE ? g_strconcat(parts[0], "°", NULL)
                                   : g_strjoin(kind == TP_GIZMO_MOVE ? ", " : " × ", parts[0],
                                               parts[1], parts[2], NULL);
}

/* Selecting */

JsonObject *tp_ray_arguments(TpRay3D ray)
{
    return tp_object("origin", tp_node_vector3(ray.origin), "direction",
                     tp_node_vector3(ray.direction), NULL);
}

static void select_answer(void *context, JsonNode *result, TpSelectMode mode)
{
    if (result)
        tp_select_picked(context, tp_json_string(tp_json_member(result, "id")), mode);
}

static void on_picked(void *context, JsonNode *result, TpReply *reply)
{
    select_answer(context, result, TP_SELECT_ONLY);
}

static void on_picked_to_toggle(void *context, JsonNode *result, TpReply *reply)
{
    select_answer(context, result, TP_SELECT_TOGGLE);
}

void tp_select_at3d(TpContext *context, TpSurvey3D *survey, const TpCamera3D *camera, TpVec2 point,
                    TpSelectMode mode)
{
    g_autofree char *marker = g_strdup(tp_marker3d_at(tp_survey3d_get(survey), camera, point));
    if (marker) {
        tp_select_picked(context, marker, mode);
        return;
    }
    g_autoptr(JsonObject) arguments = tp_ray_arguments(tp_camera3d_ray(camera, point));
    tp_connection_ask(tp_context_connection(context), "entity.pick3d", arguments, context,
                      mode == TP_SELECT_ONLY ? on_picked : on_picked_to_toggle);
}

void tp_select_box3d(TpContext *context, TpSurvey3D *survey, const TpCamera3D *camera,
                     TpVec2 corner, TpVec2 opposite, TpSelectMode mode)
{
    g_autoptr(GArray) all = tp_survey3d_read_all(survey);
    if (!all)
        return;
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < all->len; i++) {
        const TpSighting *each = &g_array_index(all, TpSighting, i);
        TpVec2 at;
        if (tp_camera3d_to_frame(camera, each->place.world.position, &at) &&
            (at.x - corner.x) * (at.x - opposite.x) <= 0 &&
            (at.y - corner.y) * (at.y - opposite.y) <= 0)
            g_ptr_array_add(ids, tp_whole_of(context, each->id));
    }
    g_ptr_array_add(ids, NULL);
    tp_selection_change(tp_context_selection(context), mode, (const char *const *)ids->pdata);
}
