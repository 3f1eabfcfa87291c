#include "physics/overlays.h"

#include "physics/solver.h"

/* A view of more cells than this shows them in blocks. */
#define MAX_CELLS_ACROSS 256

#define NORMAL_LENGTH 0.012f /* of the view's width */

static const TpColor clear = {0};
static const TpColor yellow = {255, 220, 0, 255};
static const TpColor red = {255, 40, 30, 255};
static const TpColor dynamic_color = {60, 255, 110, 255};
static const TpColor asleep_color = {150, 160, 175, 255};
static const TpColor kinematic_color = {255, 130, 255, 255};
static const TpColor static_color = {70, 170, 255, 255};
static const TpColor trigger_color = {255, 165, 50, 255};
static const TpColor joint_color = {255, 255, 255, 255};

static TpColor faded(TpColor color, uint8_t alpha)
{
    color.a = alpha;
    return color;
}

/* Colliders and contacts */

static TpColor color_of(const TpPart *part, const TpBody *body)
{
    return part->is_trigger                      ? trigger_color
           : body->traits.kind == TP_BODY_STATIC ? static_color
           : !tp_body_is_dynamic(body)           ? kinematic_color
           : body->is_asleep                     ? asleep_color
                                                 : dynamic_color;
}

static void draw_parts(const TpBodies *bodies, TpBox view, TpDrawList *marks)
{
    for (guint i = 1; i < bodies->parts->len; i++) {
        const TpPart *part = tp_part_at(bodies, i);
        if (part->is_gone || !tp_boxes_overlap(tp_part_bounds(bodies, part), view))
            continue;
        const TpBody *body = tp_body_at(bodies, part->body);
        TpColor color = color_of(part, body);
        TpConvex shape = tp_part_convex(bodies, part);
        if (shape.count > 1) {
            tp_draw_polygon(marks, shape.points, shape.count, color);
            continue;
        }
        TpVec2 centre = shape.points[0];
        tp_draw_circle(marks, centre, shape.radius, clear, color);
        if (!part->is_upright)
            tp_draw_line(marks, centre,
                         tp_vec2_add_scaled(centre, tp_turn(body->rotation), shape.radius), color);
    }
}

static void draw_edge(void *marks, TpVec2 from, TpVec2 to)
{
    tp_draw_line(marks, from, to, static_color);
}

/* Arcade has no outline to show, only the cells round each body. */
static void draw_cells(TpSpace *space, TpBox view, TpDrawList *marks)
{
    const TpBodies *bodies = &space->bodies;
    for (uint32_t i = 1; i < tp_bodies_length(bodies); i++) {
        if (tp_body_at(bodies, i)->traits.kind == TP_BODY_STATIC)
            continue;
        TpBox near = tp_box_grow(tp_body_bounds(bodies, i, false), 2);
        if (!tp_boxes_overlap(near, view))
            continue;
        tp_terrain_boxes(&space->terrain, tp_box_common(near, view), space->cells);
        for (guint j = 0; j < space->cells->len; j++)
            tp_draw_rect(marks, tp_box_to_rect(g_array_index(space->cells, TpBox, j)), clear,
                         static_color);
    }
}

static void draw_joints(TpWorld *world, TpDrawList *marks)
{
    TpRows rows = tp_query(world, .with = {TP_ID(Joint)});
    while (tp_rows_next(&rows)) {
        for (uint32_t i = 0; i < rows.count; i++) {
            const Joint *joint = &tp_column(&rows, Joint)[i];
            Transform own = tp_world_transform(world, tp_rows_entity(&rows, i));
            Transform other = tp_world_transform(world, joint->other);
            TpVec2 anchor = tp_transform_point(&own, joint->anchor);
            tp_draw_point(marks, anchor, joint_color);
            tp_draw_line(marks, own.position, anchor, joint_color);
            if (joint->kind == TP_JOINT_DISTANCE)
                tp_draw_line(marks, anchor, tp_transform_point(&other, joint->other_anchor),
                             joint_color);
            else if (joint->other)
                tp_draw_line(marks, anchor, other.position, joint_color);
        }
    }
}

static void draw_contacts(const TpSpace *space, TpBox view, TpDrawList *marks)
{
    for (guint i = 0; i < space->contacts->len; i++) {
        const TpContact *contact = &g_array_index(space->contacts, TpContact, i);
        if (!tp_boxes_overlap((TpBox){contact->point, contact->point}, view))
            continue;
        TpVec2 half = tp_vec2_scale(contact->normal, NORMAL_LENGTH * tp_box_half(view).x);
        tp_draw_line(marks, tp_vec2_subtract(contact->point, half),
                     tp_vec2_add(contact->point, half), yellow);
        tp_draw_point(marks, contact->point, red);
    }
}

/* The grid */

#define CROWDED UINT32_MAX

/* The cells in view. Each is 0, or whatever one thing has been marked in it, or CROWDED. */
typedef struct {
    TpVec2 size;
    TpVec2 origin;
    TpIVec2 count;
    uint32_t *cells;
} Sheet;

static Sheet make_sheet(TpVec2 size, TpBox view)
{
    TpRect rect = tp_box_to_rect(view);
    while (rect.width > size.x * MAX_CELLS_ACROSS || rect.height > size.y * MAX_CELLS_ACROSS)
        size = tp_vec2_scale(size, 2);
    Sheet sheet = {size,
                   {floorf(rect.x / size.x) * size.x, floorf(rect.y / size.y) * size.y},
                   {rect.width / size.x + 2, rect.height / size.y + 2}};
    sheet.cells = g_new0(uint32_t, sheet.count.x * sheet.count.y);
    return sheet;
}

static void mark(Sheet *sheet, TpBox box, uint32_t what)
{
    box = tp_box_move(box, tp_vec2_scale(sheet->origin, -1));
    TpIVec2 low = {tp_clamp(box.min.x / sheet->size.x, 0, sheet->count.x),
                   tp_clamp(box.min.y / sheet->size.y, 0, sheet->count.y)};
    TpIVec2 end = {tp_clamp(box.max.x / sheet->size.x + 1, 0, sheet->count.x),
                   tp_clamp(box.max.y / sheet->size.y + 1, 0, sheet->count.y)};
    for (int32_t y = low.y; y < end.y; y++) {
        for (int32_t x = low.x; x < end.x; x++) {
            uint32_t *cell = &sheet->cells[y * sheet->count.x + x];
            *cell = *cell == 0 || *cell == what ? what : CROWDED;
        }
    }
}

static void draw_sheet(const Sheet *sheet, TpDrawList *marks)
{
    for (int32_t y = 0; y < sheet->count.y; y++) {
        for (int32_t x = 0; x < sheet->count.x; x++) {
            uint32_t cell = sheet->cells[y * sheet->count.x + x];
            TpRect rect = {sheet->origin.x + x * sheet->size.x, sheet->origin.y + y * sheet->size.y,
                           sheet->size.x, sheet->size.y};
            TpColor color = cell == CROWDED ? red : yellow;
            if (cell)
                tp_draw_rect(marks, rect, faded(color, 90), faded(color, 200));
        }
    }
}

/* What the next step would pair. Resting parts are one group, since they never pair. */
static void fill_with_paths(const TpBodies *bodies, TpGrid *grid)
{
    g_autoptr(GArray) items = tp_array_new(TpGridItem);
    for (guint i = 1; i < bodies->parts->len; i++) {
        const TpPart *part = tp_part_at(bodies, i);
        const TpBody *body = tp_body_at(bodies, part->body);
        if (part->is_gone)
            continue;
        TpBox box = tp_part_bounds(bodies, part);
        TpVec2 half = tp_box_half(box);
        if (!tp_body_is_resting(body))
            box = tp_box_sweep(tp_box_grow(box, TP_ARCADE_MARGIN * tp_min(half.x, half.y)),
                               tp_vec2_scale(body->velocity, TP_STEP));
        tp_array_add(items, TpGridItem, box, part->layer, part->mask,
                     tp_body_is_resting(body) ? 0 : part->body, i);
    }
    tp_grid_fill(grid, tp_array_items(items, TpGridItem), items->len);
}

static void mark_pairs(TpSpace *space, const TpGrid *grid, Sheet *sheet)
{
    tp_grid_find_pairs(grid, grid, TP_MAX_PAIRS(tp_grid_count(grid)), space->pairs);
    for (guint i = 0; i < space->pairs->len; i++) {
        TpPair pair = g_array_index(space->pairs, TpPair, i);
        mark(sheet, tp_box_common(tp_grid_box(grid, pair.first), tp_grid_box(grid, pair.second)),
             1);
    }
    for (guint i = 0; i < space->contacts->len; i++) {
        TpVec2 point = g_array_index(space->contacts, TpContact, i).point;
        mark(sheet, (TpBox){point, point}, CROWDED);
    }
}

static void draw_grid(TpSpace *space, bool by_pairs, TpBox view, TpDrawList *marks)
{
    TpBodies *bodies = &space->bodies;
    if (bodies->solver != TP_SOLVER_ARCADE)
        tp_complain(&bodies->complaints, TP_COMPLAINT_RIGID_GRID, 0);
    g_autoptr(TpGrid) grid = tp_grid_new();
    fill_with_paths(bodies, grid);
    if (tp_grid_count(grid) == 0)
        return;
    Sheet sheet = make_sheet(tp_grid_cell_size(grid), view);
    if (by_pairs)
        mark_pairs(space, grid, &sheet);
    for (uint32_t rank = 0; rank < tp_grid_count(grid) && !by_pairs; rank++) {
        const TpPart *part = tp_part_at(bodies, tp_grid_ids(grid)[rank]);
        mark(&sheet, tp_part_bounds(bodies, part), part->body);
    }
    draw_sheet(&sheet, marks);
    g_free(sheet.cells);
}

void tp_physics_draw(TpPhysics *physics, const TpPhysicsOverlays *overlays, TpRect view,
                     TpDrawList *marks)
{
    TpSpace *space = &physics->space;
    TpBox box = tp_box_from_rect(view);
    if (!tp_vec2_within(box.min, TP_MAX_VALUE) || !tp_vec2_within(box.max, TP_MAX_VALUE))
        return;
    if (overlays->grid || overlays->pairs)
        draw_grid(space, overlays->pairs, box, marks);
    if (overlays->colliders) {
        if (physics->rigid)
            tp_rigid_visit_edges(physics->rigid, draw_edge, marks);
        else
            draw_cells(space, box, marks);
        draw_parts(&space->bodies, box, marks);
        draw_joints(space->bodies.world, marks);
    }
    if (overlays->contacts)
        draw_contacts(space, box, marks);
}

void tp_physics_silence(TpPhysics *physics)
{
    physics->space.bodies.complaints.made = UINT32_MAX;
}
