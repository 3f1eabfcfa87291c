#include "physics/pieces.h"

#define MAX_POINTS 4096

typedef struct {
    TpBodies *bodies;
    TpPart model;
    GArray *parts;
} Cutter;

static void complain(Cutter *cutter, TpComplaint complaint)
{
    tp_complain(&cutter->bodies->complaints, complaint, cutter->model.entity);
}

static bool is_arcade(const Cutter *cutter)
{
    return cutter->bodies->solver == TP_SOLVER_ARCADE;
}

static void add_simple(Cutter *cutter, TpVec2 offset, TpVec2 half, float radius)
{
    TpPart part = cutter->model;
    part.offset = offset;
    part.half = half;
    part.radius = radius;
    part.is_upright = is_arcade(cutter);
    g_array_append_val(cutter->parts, part);
}

static void add_outline(Cutter *cutter, const TpConvex *outline)
{
    TpPart part = cutter->model;
    part.outline = g_memdup2(outline, sizeof *outline);
    g_array_append_val(cutter->parts, part);
}

static void add_box(Cutter *cutter, TpVec2 centre, TpVec2 half, float rotation)
{
    if (rotation == 0 || is_arcade(cutter)) {
        add_simple(cutter, centre, half, 0);
        return;
    }
    TpConvex box = tp_convex_from_box(tp_box_around((TpVec2){0}, half));
    box = tp_convex_place(&box, tp_turn(rotation), centre);
    add_outline(cutter, &box);
}

static void add_capsule(Cutter *cutter, TpVec2 centre, TpVec2 half, float rotation)
{
    float radius = tp_min(half.x, half.y);
    TpVec2 reach = {half.x - radius, half.y - radius};
    TpVec2 end = tp_vec2_turn(reach, tp_turn(rotation));
    add_simple(cutter, tp_vec2_add(centre, end), (TpVec2){0}, radius);
    if (reach.x + reach.y < 0.125f)
        return;
    add_simple(cutter, tp_vec2_subtract(centre, end), (TpVec2){0}, radius);
    add_box(cutter, centre, (TpVec2){reach.x ? reach.x : radius, reach.y ? reach.y : radius},
            rotation);
}

/* A hull with many corners becomes a fan of pieces. */
static void add_hull(Cutter *cutter, const TpVec2 *hull, uint32_t count)
{
    if (is_arcade(cutter)) {
        TpBox bounds = TP_NO_BOX;
        for (uint32_t i = 0; i < count; i++)
            bounds = tp_box_join(bounds, (TpBox){hull[i], hull[i]});
        add_simple(cutter, tp_box_centre(bounds), tp_box_half(bounds), 0);
        return;
    }
    for (uint32_t next = 1; next + 1 < count; next--) {
        TpConvex piece = {{hull[0]}, 1};
        while (next < count && piece.count < TP_PIECE_MAX_POINTS)
            piece.points[piece.count++] = hull[next++];
        add_outline(cutter, &piece);
    }
}

static bool has_dent(const TpVec2 *points, uint32_t count)
{
    bool left = false;
    bool right = false;
    for (uint32_t i = 0; i < count; i++) {
        TpVec2 corner = points[(i + 1) % count];
        float bend =
            tp_vec2_cross(tp_vec2_normalize(tp_vec2_subtract(corner, points[i])),
                          tp_vec2_normalize(tp_vec2_subtract(points[(i + 2) % count], corner)));
        left |= bend > 0.01f;
        right |= bend < -0.01f;
    }
    return left && right;
}

static void add_polygon(Cutter *cutter, TpVec2 *points, uint32_t count)
{
    bool dented = has_dent(points, count);
    uint32_t corners = tp_convex_hull(points, count);
    if (corners < 3) {
        complain(cutter, TP_COMPLAINT_POINTS);
        return;
    }
    if (dented && corners < count)
        complain(cutter, TP_COMPLAINT_CONCAVE);
    add_hull(cutter, points, corners);
}

static void add_chain(Cutter *cutter, TpVec2 *points, uint32_t count)
{
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++) {
        if (!tp_vec2_equal(points[i], points[kept - 1]))
            points[kept++] = points[i];
    }
    if (kept < 2)
        complain(cutter, TP_COMPLAINT_POINTS);
    bool is_loop = kept > 3 && tp_vec2_equal(points[0], points[kept - 1]);
    for (uint32_t i = 0; i + 1 < kept; i++) {
        TpVec2 along = tp_vec2_subtract(points[i + 1], points[i]);
        TpVec2 before = is_loop ? points[kept - 2] : tp_vec2_subtract(points[i], along);
        TpVec2 after = is_loop ? points[1] : tp_vec2_add(points[i + 1], along);
        add_outline(cutter, &(TpConvex){{points[i], points[i + 1], i > 0 ? points[i - 1] : before,
                                         i + 2 < kept ? points[i + 2] : after},
                                        2});
    }
}

static void cut_points(Cutter *cutter, const Collider *collider, const Transform *place)
{
    size_t size = 0;
    const TpVec2 *given =
        tp_list_items(tp_world_store(cutter->bodies->world), collider->points, &size);
    size_t count = size / sizeof(TpVec2);
    if (count < 2 || count > MAX_POINTS) {
        complain(cutter, TP_COMPLAINT_POINTS);
        return;
    }
    /* A mirror would put the solid on the wrong side. */
    bool mirrored = (place->scale.x < 0) != (place->scale.y < 0);
    g_autofree TpVec2 *points = g_new(TpVec2, count);
    for (size_t i = 0; i < count; i++) {
        TpVec2 point = given[mirrored ? count - 1 - i : i];
        points[i] = tp_transform_point(place, tp_vec2_add(point, collider->offset));
        if (!tp_usable(cutter->bodies, points[i], cutter->model.entity))
            return;
    }
    if (collider->shape == TP_COLLIDER_POLYGON)
        add_polygon(cutter, points, count);
    else if (!is_arcade(cutter))
        add_chain(cutter, points, count);
}

void tp_cut_collider(TpBodies *bodies, const Collider *collider, const Transform *place,
                     TpPart model, GArray *parts)
{
    Cutter cutter = {bodies, model, parts};
    if (collider->shape > TP_COLLIDER_CIRCLE && is_arcade(&cutter))
        complain(&cutter, TP_COMPLAINT_ARCADE_SHAPE);
    if (collider->shape == TP_COLLIDER_POLYGON || collider->shape == TP_COLLIDER_CHAIN) {
        cut_points(&cutter, collider, place);
        return;
    }

    TpVec2 centre = tp_transform_point(place, collider->offset);
    TpVec2 half = {fabsf(collider->size.x * place->scale.x) / 2,
                   fabsf(collider->size.y * place->scale.y) / 2};
    if (!tp_usable(bodies, centre, model.entity) || !tp_usable(bodies, half, model.entity))
        return;
    if (half.x == 0 || (half.y == 0 && collider->shape != TP_COLLIDER_CIRCLE))
        complain(&cutter, TP_COMPLAINT_SIZE);
    else if (collider->shape == TP_COLLIDER_CIRCLE)
        add_simple(&cutter, centre, (TpVec2){0}, half.x);
    else if (collider->shape == TP_COLLIDER_CAPSULE && !is_arcade(&cutter))
        add_capsule(&cutter, centre, half, place->rotation);
    else
        add_box(&cutter, centre, half, place->rotation);

    float rotation = place->rotation + tp_body_at(bodies, model.body)->rotation;
    if (is_arcade(&cutter) && collider->shape == TP_COLLIDER_BOX && fmodf(rotation, 180) != 0)
        complain(&cutter, TP_COMPLAINT_ARCADE_TURN);
}

void tp_cut_pieces(TpBodies *bodies, const TpPiece *pieces, uint32_t count, const Transform *place,
                   TpPart model, GArray *parts)
{
    Cutter cutter = {bodies, model, parts};
    Transform unscaled = {place->position, {1, 1}, place->rotation};
    for (uint32_t i = 0; i < count; i++) {
        TpPiece piece = pieces[i];
        bool usable = piece.count <= TP_PIECE_MAX_POINTS;
        for (uint32_t j = 0; usable && j < piece.count; j++) {
            piece.points[j] = tp_transform_point(&unscaled, piece.points[j]);
            usable = tp_usable(bodies, piece.points[j], model.entity);
        }
        uint32_t corners = usable ? tp_convex_hull(piece.points, piece.count) : 0;
        if (corners >= 3)
            add_hull(&cutter, piece.points, corners);
    }
}
