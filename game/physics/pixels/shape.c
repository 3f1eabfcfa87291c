/* A body's collider: convex pieces for the rigid solver, and upright boxes for the arcade one. */
#include "physics/pixels/body.h"

/* A body that would take more corners, or boxes, gets a coarser collider. */
#define MAX_POINTS 1024
#define MAX_BOXES 256

/* A bitmap, and how it lies in the body's frame. */
typedef struct {
    TpIVec2 size;
    uint8_t *cells;
    TpVec2 corner;
    TpVec2 cell_size; /* negative to mirror */
} Sheet;

static void coarsen(Sheet *sheet)
{
    TpIVec2 size = {(sheet->size.x + 1) / 2, (sheet->size.y + 1) / 2};
    uint8_t *cells = g_malloc0_n(size.x, size.y);
    for (int y = 0; y < sheet->size.y; y++) {
        for (int x = 0; x < sheet->size.x; x++)
            cells[y / 2 * size.x + x / 2] |= sheet->cells[y * sheet->size.x + x];
    }
    g_free(sheet->cells);
    *sheet = (Sheet){size, cells, sheet->corner, tp_vec2_scale(sheet->cell_size, 2)};
}

static TpVec2 point_on(const Sheet *sheet, float x, float y)
{
    return (TpVec2){sheet->corner.x + x * sheet->cell_size.x,
                    sheet->corner.y + y * sheet->cell_size.y};
}

static void add_convex_pieces(GArray *pieces, const TpPixelMap *map, TpVec2 mirror)
{
    Sheet sheet = {map->size,
                   g_memdup2(map->pixels, tp_map_area(map)),
                   {-mirror.x * map->size.x / 2, -mirror.y * map->size.y / 2},
                   mirror};
    g_auto(TpOutline) outline;
    tp_outline_init(&outline);
    for (;; coarsen(&sheet)) {
        tp_outline_trace(&outline, &(TpBitmap){sheet.size, sheet.cells}, 0);
        if (outline.points->len > 8 * MAX_POINTS)
            continue;
        tp_outline_simplify(&outline);
        if (outline.points->len <= MAX_POINTS)
            break;
    }
    g_autoptr(GArray) convex = g_array_new(false, false, sizeof(TpConvex));
    tp_outline_pieces(&outline, convex);
    for (guint i = 0; i < convex->len; i++) {
        const TpConvex *found = &g_array_index(convex, TpConvex, i);
        TpPiece piece = {.count = found->count};
        for (uint32_t j = 0; j < found->count; j++) {
            piece.points[j] = point_on(&sheet, (float)found->points[j].x / TP_POINTS_PER_CELL,
                                       (float)found->points[j].y / TP_POINTS_PER_CELL);
        }
        g_array_append_val(pieces, piece);
    }
    g_free(sheet.cells);
}

/* The map as it lies when turned. At right angles that is exact. */
static Sheet turned_sheet(const TpPixelMap *map, TpPose pose)
{
    TpVec2 middle = {map->size.x / 2.0f, map->size.y / 2.0f};
    pose.position =
        fabsf(pose.right.x) > fabsf(pose.right.y) ? middle : (TpVec2){middle.y, middle.x};
    g_auto(TpFootprint) footprint = {0};
    tp_footprint_find(&footprint, map, &pose);
    TpSandRect bounds = footprint.bounds;
    Sheet sheet = {{bounds.width, bounds.height},
                   g_malloc0_n(bounds.width, bounds.height),
                   {bounds.x - pose.position.x, bounds.y - pose.position.y},
                   {1, 1}};
    for (int row = 0; row < bounds.height; row++) {
        for (uint32_t i = footprint.row_starts[row]; i < footprint.row_starts[row + 1]; i++)
            sheet.cells[row * bounds.width + footprint.covers[i].column] = true;
    }
    return sheet;
}

static void add_boxes(GArray *pieces, const TpPixelMap *map, const TpPose *pose)
{
    Sheet sheet = turned_sheet(map, *pose);
    g_autoptr(GArray) boxes = g_array_new(false, false, sizeof(TpCellBox));
    for (;; coarsen(&sheet)) {
        tp_bitmap_boxes(&(TpBitmap){sheet.size, sheet.cells}, 0, boxes);
        if (boxes->len <= MAX_BOXES)
            break;
    }
    for (guint i = 0; i < boxes->len; i++) {
        TpCellBox box = g_array_index(boxes, TpCellBox, i);
        TpVec2 low = point_on(&sheet, box.start.x, box.start.y);
        TpVec2 high = point_on(&sheet, box.end.x, box.end.y);
        TpPiece piece = {{low, {high.x, low.y}, high, {low.x, high.y}}, 4};
        g_array_append_val(pieces, piece);
    }
    g_free(sheet.cells);
}

void tp_pixels_update_shape(TpPixels *pixels, TpPixelBody *body)
{
    TpPhysics *physics = pixels->desc.physics;
    bool is_rigid = tp_physics_solver(physics) == TP_SOLVER_RIGID;
    /* The rigid solver turns a shape by itself, and neither mirrors one. */
    Transform place = tp_world_transform(pixels->desc.world, body->entity);
    place = (Transform){.scale = place.scale, .rotation = is_rigid ? 0 : place.rotation};
    TpPose pose;
    if (!tp_pose_from_transform(&place, &pose) ||
        (body->has_shape && tp_vec2_within(tp_vec2_subtract(pose.right, body->shape_right), 0) &&
         tp_vec2_within(tp_vec2_subtract(pose.up, body->shape_up), 0)))
        return;
    body->has_shape = true;
    body->shape_right = pose.right;
    body->shape_up = pose.up;
    if (body->count == 0) {
        tp_physics_set_shape(physics, body->entity, NULL);
        return;
    }

    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(TpPiece));
    if (is_rigid)
        add_convex_pieces(pieces, &body->map, (TpVec2){pose.right.x, pose.up.y});
    else
        add_boxes(pieces, &body->map, &pose);
    tp_physics_set_shape(physics, body->entity,
                         &(TpBodyShape){(const void *)pieces->data, pieces->len, body->mass,
                                        tp_pose_point(&pose, body->centre), body->inertia});
    RigidBody *rigid = tp_get(pixels->desc.world, body->entity, RigidBody);
    if (rigid)
        rigid->mass = body->mass;
}
