#include "collider-handles.h"

#include "kit/fields/value-text.h"
#include "kit/nodes.h"

#include <tephra/json.h>

#define REACH 8
#define ROUND_POINTS 48

static bool has_points(const TpColliderForm *form)
{
    return form->kind == TP_FORM_POLYGON || form->kind == TP_FORM_CHAIN;
}

static TpVec2 *point_at(const TpColliderForm *form, unsigned index)
{
    return &g_array_index(form->points, TpVec2, index);
}

static unsigned least_points(const TpColliderForm *form)
{
    return form->kind == TP_FORM_POLYGON ? 3 : 2;
}

TpColliderForm tp_collider_form_read(JsonNode *collider, Transform place, bool rigid)
{
    const char *shape = tp_json_string(tp_json_member(collider, "shape"));
    TpColliderForm form = {
        .kind = MAX(tp_names_find("box|circle|capsule|polygon|chain", shape ? shape : ""), 0),
        .size = tp_vector_from_json(tp_json_member(collider, "size")),
        .offset = tp_vector_from_json(tp_json_member(collider, "offset")),
        .points = g_array_new(FALSE, FALSE, sizeof(TpVec2)),
        .place = place,
        .upright = !rigid,
    };
    if (!rigid && form.kind == TP_FORM_CAPSULE)
        form.kind = TP_FORM_BOX;
    JsonNode *points = tp_json_member(collider, "points");
    for (unsigned i = 0; i < tp_array_length(points); i++) {
        TpVec2 point = tp_vector_from_json(tp_array_item(points, i));
        g_array_append_val(form.points, point);
    }
    /* A shape that was just chosen has no points yet: the box gives it some to start from. */
    if (has_points(&form) && form.points->len < least_points(&form)) {
        TpVec2 half = {form.size.x / 2, form.size.y / 2};
        TpVec2 corners[] = {{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}};
        g_array_append_vals(g_array_set_size(form.points, 0), corners, G_N_ELEMENTS(corners));
    }
    return form;
}

TpColliderForm tp_collider_form_copy(const TpColliderForm *form)
{
    TpColliderForm copy = *form;
    copy.points = g_array_copy(form->points);
    return copy;
}

void tp_collider_form_clear(TpColliderForm *form)
{
    g_clear_pointer(&form->points, g_array_unref);
}

JsonObject *tp_collider_form_fields(const TpColliderForm *form)
{
    JsonObject *fields = tp_object("offset", tp_node_vector(form->offset), NULL);
    if (!has_points(form)) {
        json_object_set_member(fields, "size", tp_node_vector(form->size));
        return fields;
    }
    JsonArray *points = json_array_new();
    for (unsigned i = 0; i < form->points->len; i++)
        json_array_add_element(points, tp_node_vector(*point_at(form, i)));
    json_object_set_array_member(fields, "points", points);
    return fields;
}

/* Where it is */

/* Its centre and axes in the world, with no scale. */
static Transform frame_of(const TpColliderForm *form)
{
    return (Transform){tp_transform_point(&form->place, form->offset),
                       {1, 1},
                       form->upright ? 0 : form->place.rotation};
}

/* In world units. */
static TpVec2 half_of(const TpColliderForm *form)
{
    float x = fabsf(form->size.x * form->place.scale.x) / 2;
    return (TpVec2){
        x, form->kind == TP_FORM_CIRCLE ? x : fabsf(form->size.y * form->place.scale.y) / 2};
}

static TpVec2 point_in_world(const TpColliderForm *form, unsigned index)
{
    TpVec2 point = *point_at(form, index % form->points->len);
    return tp_transform_point(&form->place,
                              (TpVec2){point.x + form->offset.x, point.y + form->offset.y});
}

static unsigned edge_count(const TpColliderForm *form)
{
    return form->points->len - (form->kind == TP_FORM_CHAIN);
}

GArray *tp_collider_outline(const TpColliderForm *form)
{
    GArray *outline = g_array_new(FALSE, FALSE, sizeof(TpVec2));
    if (has_points(form)) {
        for (unsigned i = 0; i <= edge_count(form); i++) {
            TpVec2 point = point_in_world(form, i);
            g_array_append_val(outline, point);
        }
        return outline;
    }

    /* All three are a box with round corners. */
    Transform frame = frame_of(form);
    TpVec2 half = half_of(form);
    float radius = form->kind == TP_FORM_BOX ? 0 : fminf(half.x, half.y);
    for (unsigned i = 0; i <= ROUND_POINTS; i++) {
        float angle = (i % ROUND_POINTS + 0.5f) * (float)(2 * G_PI / ROUND_POINTS);
        TpVec2 point = {copysignf(half.x - radius, cosf(angle)) + radius * cosf(angle),
                        copysignf(half.y - radius, sinf(angle)) + radius * sinf(angle)};
        point = tp_transform_point(&frame, point);
        g_array_append_val(outline, point);
    }
    return outline;
}

static void add_handle(GArray *handles, TpHandle handle)
{
    g_array_append_val(handles, handle);
}

GArray *tp_collider_handles(const TpColliderForm *form)
{
    GArray *handles = g_array_new(FALSE, FALSE, sizeof(TpHandle));
    Transform frame = frame_of(form);
    for (unsigned i = 0; has_points(form) && i < form->points->len; i++) {
        TpVec2 from = point_in_world(form, i);
        TpVec2 to = point_in_world(form, i + 1);
        TpVec2 middle = {(from.x + to.x) / 2, (from.y + to.y) / 2};
        add_handle(handles, (TpHandle){TP_HANDLE_POINT, from, .index = i});
        if (i < edge_count(form))
            add_handle(handles, (TpHandle){TP_HANDLE_BETWEEN, middle, .index = i + 1});
    }
    TpVec2 half = half_of(form);
    for (int i = 0; !has_points(form) && i < 9; i++) {
        TpIVec2 side = {i % 3 - 1, i / 3 - 1};
        if ((!side.x && !side.y) || (side.x && side.y && form->kind != TP_FORM_BOX))
            continue;
        TpVec2 position = tp_transform_point(&frame, (TpVec2){side.x * half.x, side.y * half.y});
        add_handle(handles, (TpHandle){TP_HANDLE_SIDE, position, side});
    }
    add_handle(handles, (TpHandle){TP_HANDLE_OFFSET, frame.position});
    return handles;
}

const TpHandle *tp_handle_at(GArray *handles, const TpCamera *camera, TpVec2 point)
{
    const TpHandle *nearest = NULL;
    float least = REACH;
    for (unsigned i = 0; i < handles->len; i++) {
        const TpHandle *handle = &g_array_index(handles, TpHandle, i);
        float distance = tp_distance(point, tp_camera_to_frame(camera, handle->position));
        if (distance < least) {
            nearest = handle;
            least = distance;
        }
    }
    return nearest;
}

/* Dragging */

static TpVec2 in_entity(const TpColliderForm *form, TpVec2 world_point)
{
    TpVec2 point = tp_transform_point_back(&form->place, world_point);
    return (TpVec2){tp_round_to(point.x, 1e-3), tp_round_to(point.y, 1e-3)};
}

/* In steps from the entity, along its axes. */
static TpVec2 aim(const TpColliderForm *form, TpVec2 to, double step)
{
    Transform axes = {form->place.position, {1, 1}, form->place.rotation};
    TpVec2 point = tp_transform_point_back(&axes, to);
    point = (TpVec2){tp_round_to(point.x, step), tp_round_to(point.y, step)};
    return in_entity(form, tp_transform_point(&axes, point));
}

/* Along one axis, from the old centre and in world units. Returns where the centre goes. */
static float stretch(float *size, float scale, float half, int side, float to, double step,
                     bool symmetric)
{
    if (side == 0 || scale == 0)
        return 0;
    float length = fmaxf(tp_round_to(symmetric ? 2 * side * to : side * to + half, step), step);
    *size = tp_round_to(length / fabsf(scale), 1e-3);
    return symmetric ? 0 : side * (length / 2 - half);
}

static void drag_side(TpColliderForm *form, TpIVec2 side, TpVec2 to, double step, bool symmetric)
{
    Transform frame = frame_of(form);
    TpVec2 half = half_of(form);
    TpVec2 scale = form->place.scale;
    to = tp_transform_point_back(&frame, to);
    if (form->kind == TP_FORM_CIRCLE) {
        stretch(&form->size.x, scale.x, half.x, 1, hypotf(to.x, to.y), step, true);
        form->size.y = form->size.x;
        return;
    }
    TpVec2 centre = {stretch(&form->size.x, scale.x, half.x, side.x, to.x, step, symmetric),
                     stretch(&form->size.y, scale.y, half.y, side.y, to.y, step, symmetric)};
    if (centre.x != 0 || centre.y != 0)
        form->offset = in_entity(form, tp_transform_point(&frame, centre));
}

TpColliderForm tp_collider_drag(const TpColliderForm *form, const TpHandle *handle, TpVec2 to,
                                double step, bool symmetric)
{
    TpColliderForm result = tp_collider_form_copy(form);
    TpVec2 aimed = aim(form, to, step);
    TpVec2 point = {aimed.x - form->offset.x, aimed.y - form->offset.y};
    if (handle->kind == TP_HANDLE_SIDE)
        drag_side(&result, handle->side, to, step, symmetric);
    else if (handle->kind == TP_HANDLE_OFFSET)
        result.offset = aimed;
    else if (handle->kind == TP_HANDLE_BETWEEN)
        g_array_insert_val(result.points, handle->index, point);
    else
        *point_at(&result, handle->index) = point;
    return result;
}

bool tp_collider_remove_point(TpColliderForm *form, unsigned index)
{
    if (form->points->len <= least_points(form))
        return false;
    g_array_remove_index(form->points, index);
    return true;
}
