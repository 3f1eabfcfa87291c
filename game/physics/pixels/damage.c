/* Bodies that lose pixels, fall apart, or are cut out of the sand. */
#include "physics/pixels/body.h"

#include "physics/pixels/ties.h"
#include "sand/stamp.h"
#include <tephra/log.h>
#include <tephra/scene.h>

/* A body that burns loses pixels in every tick. It waits a tick for each so many of its own before
 * its collider follows, which evens out the cost between large and small ones. */
#define PIXELS_A_TICK 4096

/* A stroke takes every pixel that its line touches, so that it always cuts through. */
#define LEAST_RADIUS 0.71f

void tp_pixels_will_change(const TpPixels *pixels, TpEntity entity)
{
    if (pixels->watch)
        pixels->watch->will_change(pixels->watch->context, entity);
}

static void created(const TpPixels *pixels, TpEntity entity)
{
    if (pixels->watch)
        pixels->watch->created(pixels->watch->context, entity);
}

void tp_pixels_change(TpPixels *pixels, TpPixelBody *body, uint32_t pixel, uint32_t material)
{
    body->is_damaged = true;
    if (material == 0) {
        if (pixels->stamper)
            tp_stamper_drop(pixels->stamper, body, pixel);
        body->map.pixels[pixel] = 0;
        body->lost[pixel] = true;
        body->is_stamped = false;
    } else if (material < pixels->tables->count) {
        uint8_t name = tp_map_admit(&body->map, pixels->tables->names[material]);
        if (name) {
            body->map.pixels[pixel] = name;
            body->materials[name] = material;
        }
    }
}

/* Splitting */

/* A body as it moved before it fell apart. */
typedef struct {
    TpPixelBody *body;
    TpPose pose;
    TpVec2 centre;
    TpVec2 velocity;
    float spin; /* degrees a second */
    const uint32_t *labels;
} Whole;

static void find_motion(const TpPixels *pixels, Whole *whole)
{
    TpEntity entity = whole->body->entity;
    const RigidBody *rigid = tp_get(pixels->desc.world, entity, RigidBody);
    TpBodyState state;
    whole->centre = tp_pose_point(&whole->pose, whole->body->centre);
    if (rigid && !rigid->is_static) {
        whole->velocity = rigid->velocity;
        whole->spin = rigid->angular_velocity;
    } else if (pixels->desc.physics && tp_physics_body(pixels->desc.physics, entity, &state)) {
        whole->centre = state.centre;
        whole->velocity = state.velocity;
        whole->spin = state.angular_velocity;
    }
}

static TpVec2 velocity_at(const Whole *whole, TpVec2 point)
{
    TpVec2 arm = tp_vec2_subtract(point, whole->centre);
    return tp_vec2_add_scaled(whole->velocity, (TpVec2){-arm.y, arm.x}, whole->spin * (G_PI / 180));
}

static void keep_moving(const TpPixels *pixels, const Whole *whole, const TpPixelBody *piece)
{
    RigidBody *rigid = tp_get(pixels->desc.world, piece->entity, RigidBody);
    TpPose pose;
    if (rigid && !rigid->is_static && tp_pixels_pose(pixels, piece, &pose)) {
        rigid->velocity = velocity_at(whole, tp_pose_point(&pose, piece->centre));
        rigid->angular_velocity = whole->spin;
    }
}

static void copy_component(TpWorld *world, TpEntity from, TpEntity to, const TpType *type)
{
    const void *value = tp_get_id(world, from, type->id, type->size);
    if (value) {
        /* Adding a component may move the original. */
        g_autofree void *copy = g_memdup2(value, type->size);
        tp_set_id(world, to, type->id, copy);
    }
}

/* In play a piece falls, even off a body that is static. */
static TpEntity create_piece(TpPixels *pixels, const Whole *whole, TpCellBox bounds)
{
    TpWorld *world = pixels->desc.world;
    TpEntity original = whole->body->entity;
    TpEntity entity = tp_create(world, TP_TYPES(TP_ID(Transform), TP_ID(PixelBody)));
    if (!entity)
        return 0;
    copy_component(world, original, entity, TP_TYPE(PixelBody));
    copy_component(world, original, entity, TP_TYPE(Collider));
    copy_component(world, original, entity, TP_TYPE(RigidBody));
    RigidBody *rigid = pixels->desc.physics ? tp_add(world, entity, RigidBody) : NULL;
    if (rigid) {
        rigid->is_static = false;
        rigid->is_kinematic = false;
    }
    if (*tp_name(world, original))
        tp_set_name(world, entity, tp_name(world, original));

    TpIVec2 size = whole->body->map.size;
    Transform place = tp_world_transform(world, original);
    place.position =
        tp_pose_point(&whole->pose, (TpVec2){(bounds.start.x + bounds.end.x - size.x) / 2.0f,
                                             (bounds.start.y + bounds.end.y - size.y) / 2.0f});
    *tp_get(world, entity, Transform) = place;
    if (whole->body->image) {
        TpIVec2 *offset = &tp_get(world, entity, PixelBody)->image_offset;
        *offset = (TpIVec2){offset->x + bounds.start.x, offset->y + bounds.start.y};
    }
    return entity;
}

/* Returns the entity that has the piece now. */
static TpEntity split_off(TpPixels *pixels, const Whole *whole, uint32_t label, TpCellBox bounds)
{
    TpPixelBody *body = whole->body;
    TpEntity entity = create_piece(pixels, whole, bounds);
    if (!entity) {
        tp_log(TP_LOG_ERROR, body->entity, "the arena is full: a PixelBody stays in one piece");
        return body->entity;
    }
    TpPixelMap map = body->map;
    map.size = (TpIVec2){bounds.end.x - bounds.start.x, bounds.end.y - bounds.start.y};
    map.pixels = g_malloc0(tp_map_area(&map));
    g_autofree uint32_t *origins = g_new(uint32_t, tp_map_area(&map));
    for (uint32_t pixel = 0; pixel < tp_map_area(&map); pixel++) {
        origins[pixel] = (bounds.start.y + pixel / map.size.x) * body->map.size.x + bounds.start.x +
                         pixel % map.size.x;
        if (whole->labels[origins[pixel]] == label) {
            map.pixels[pixel] = body->map.pixels[origins[pixel]];
            body->map.pixels[origins[pixel]] = 0;
        }
    }
    TpPixelBody *piece = tp_pixels_add(pixels, entity, &map);
    piece->image = body->image;
    for (uint32_t pixel = 0; pixels->stamper && pixel < tp_map_area(&piece->map); pixel++) {
        if (piece->map.pixels[pixel])
            tp_stamper_hand_over(pixels->stamper, body, origins[pixel], piece, pixel);
    }
    keep_moving(pixels, whole, piece);
    created(pixels, entity);
    return entity;
}

static void crumble(TpPixels *pixels, const Whole *whole, uint32_t label, TpCellBox bounds)
{
    TpPixelBody *body = whole->body;
    for (int y = bounds.start.y; y < bounds.end.y; y++) {
        for (int x = bounds.start.x; x < bounds.end.x; x++) {
            uint32_t pixel = y * body->map.size.x + x;
            if (whole->labels[pixel] != label)
                continue;
            TpVec2 place = tp_pose_point(&whole->pose, tp_pixel_centre(&body->map, pixel));
            if (pixels->stamper)
                tp_stamper_crumble(pixels->stamper, body, pixel, place, velocity_at(whole, place));
            body->map.pixels[pixel] = 0;
        }
    }
}

/* While editing there are no particles, so crumbs stay with the largest piece. A body that `is_new`
 * keeps its largest, however small. */
static void split(TpPixels *pixels, TpPixelBody *body, bool is_new)
{
    g_autofree uint32_t *labels = g_new(uint32_t, tp_map_area(&body->map));
    g_autoptr(GArray) found = tp_map_islands(&body->map, body->lost, labels);
    const TpIsland *islands = (const void *)found->data;
    uint32_t largest = 0;
    for (uint32_t i = 1; i < found->len; i++) {
        if (islands[i].count > islands[largest].count)
            largest = i;
    }
    Whole whole = {.body = body, .labels = labels};
    bool is_placed = tp_pixels_pose(pixels, body, &whole.pose);
    find_motion(pixels, &whole);
    if (is_placed && found->len > 0) {
        g_autoptr(GArray) ties = tp_ties_find(pixels, body, &whole.pose, labels);
        g_autofree TpEntity *pieces = g_new0(TpEntity, found->len);
        for (uint32_t i = 0; i < found->len; i++) {
            bool is_crumb = islands[i].count < TP_LEAST_PIECE;
            if (is_crumb && pixels->desc.physics && !(is_new && i == largest))
                crumble(pixels, &whole, i, islands[i].bounds);
            else if (is_crumb || i == largest)
                pieces[i] = body->entity;
            else
                pieces[i] = split_off(pixels, &whole, i, islands[i].bounds);
        }
        tp_ties_follow(pixels, body->entity, ties, pieces);
    }
    tp_pixels_commit(pixels, body);
    keep_moving(pixels, &whole, body);
}

static void destroy(TpPixels *pixels, TpEntity root)
{
    TpWorld *world = pixels->desc.world;
    if (pixels->watch && tp_alive(world, root)) {
        for (TpEntity each = root; each; each = tp_tree_next(world, root, each))
            tp_pixels_will_change(pixels, each);
        /* They lose their references, and get them back on undo. */
        g_autoptr(GArray) referring = tp_entities_referring(world, root);
        for (guint i = 0; i < referring->len; i++)
            tp_pixels_will_change(pixels, g_array_index(referring, TpEntity, i));
    }
    tp_destroy(world, root);
}

void tp_pixels_settle_damage(TpPixels *pixels, bool at_once)
{
    g_autoptr(GArray) spent = NULL;
    for (guint i = 0; i < pixels->bodies->len; i++) {
        TpPixelBody *body = pixels->bodies->pdata[i];
        if (!body->is_damaged || (!at_once && body->ticks_damaged++ < body->count / PIXELS_A_TICK))
            continue;
        split(pixels, body, false);
        if (body->count == 0) {
            spent = spent ?: g_array_new(false, false, sizeof(TpEntity));
            g_array_append_val(spent, body->entity);
        }
    }
    /* Last, since one may be the parent of another. */
    for (guint i = 0; spent && i < spent->len; i++)
        destroy(pixels, g_array_index(spent, TpEntity, i));
    if (spent)
        tp_pixels_refresh(pixels);
}

/* Carving */

static uint32_t carve(TpPixels *pixels, TpPixelBody *body, const TpSandStroke *stroke)
{
    TpPose pose;
    if (!tp_pixels_pose(pixels, body, &pose))
        return 0;
    TpVec2 from = tp_pose_point_back(&pose, stroke->from);
    TpVec2 way = tp_vec2_subtract(tp_pose_point_back(&pose, stroke->to), from);
    float length_squared = fmaxf(tp_vec2_dot(way, way), 1e-9f);
    float radius = fmaxf(stroke->radius, LEAST_RADIUS);
    /* Beyond this the stroke cannot reach the body. */
    if (!tp_vec2_within(
            tp_vec2_add_scaled(from, way, CLAMP(-tp_vec2_dot(from, way) / length_squared, 0, 1)),
            radius + body->map.size.x + body->map.size.y))
        return 0;

    uint32_t removed = 0;
    for (uint32_t pixel = 0; pixel < tp_map_area(&body->map); pixel++) {
        if (!body->map.pixels[pixel])
            continue;
        TpVec2 offset = tp_vec2_subtract(tp_pixel_centre(&body->map, pixel), from);
        float along = CLAMP(tp_vec2_dot(offset, way) / length_squared, 0, 1);
        if (tp_vec2_length(tp_vec2_add_scaled(offset, way, -along)) > radius)
            continue;
        if (removed++ == 0)
            tp_pixels_will_change(pixels, body->entity);
        tp_pixels_change(pixels, body, pixel, 0);
    }
    return removed;
}

bool tp_pixels_carve(TpPixels *pixels, TpEntity entity, const TpSandStroke *stroke,
                     uint32_t *removed, GError **error)
{
    const float far = 1e6f;
    if (!tp_vec2_within(stroke->from, far) || !tp_vec2_within(stroke->to, far) ||
        !(stroke->radius >= 0 && stroke->radius <= TP_SAND_MAX_RADIUS))
        return tp_fail(error, TP_ERROR_INVALID,
                       "a stroke's ends must be within %g cells, and its radius from 0 to %d", far,
                       TP_SAND_MAX_RADIUS);
    tp_pixels_refresh(pixels);
    if (entity && !tp_pixels_find(pixels, entity))
        return tp_fail(error, TP_ERROR_NOT_FOUND, "that entity has no PixelBody");

    uint32_t total = 0;
    for (guint i = 0; i < pixels->bodies->len; i++) {
        TpPixelBody *body = pixels->bodies->pdata[i];
        if (!entity || body->entity == entity)
            total += carve(pixels, body, stroke);
    }
    if (removed)
        *removed = total;
    tp_pixels_settle_damage(pixels, true);
    return tp_pixels_stamp(pixels, error);
}

/* Making a body of cells */

/* Sets the cells that are not wanted to air. Returns the bounds of the others. */
static TpCellBox choose_cells(const TpPixels *pixels, TpSandRect rect, TpSandCell *cells,
                              int wanted)
{
    TpCellBox bounds = {{rect.width, rect.height}, {0, 0}};
    for (int y = 0; y < rect.height; y++) {
        for (int x = 0; x < rect.width; x++, cells++) {
            if (cells->flags & TP_CELL_BODY || cells->material >= pixels->tables->count ||
                (wanted < 0 ? !(cells->flags & TP_CELL_SOLID) : cells->material != wanted))
                cells->material = 0;
            if (cells->material) {
                bounds.start = (TpIVec2){MIN(bounds.start.x, x), MIN(bounds.start.y, y)};
                bounds.end = (TpIVec2){MAX(bounds.end.x, x + 1), MAX(bounds.end.y, y + 1)};
            }
        }
    }
    return bounds;
}

static bool map_cells(const TpPixels *pixels, const TpSandCell *cells, int pitch, TpCellBox bounds,
                      TpPixelMap *map, GError **error)
{
    TpIVec2 size = {bounds.end.x - bounds.start.x, bounds.end.y - bounds.start.y};
    for (int i = 0; i < size.x * size.y; i++) {
        uint32_t id =
            cells[(bounds.start.y + i / size.x) * pitch + bounds.start.x + i % size.x].material;
        if (id == 0)
            continue;
        const char *name = pixels->tables->names[id];
        if (!map->pixels && !tp_map_init(map, size, name, error))
            return false;
        map->pixels[i] = tp_map_admit(map, name);
        if (!map->pixels[i])
            return tp_fail(error, TP_ERROR_LIMIT, "a pixel body has at most %d materials",
                           TP_PIXEL_BODY_MAX_MATERIALS + 1);
    }
    return true;
}

TpEntity tp_pixels_make_body(TpPixels *pixels, TpSandRect rect, const char *material,
                             GError **error)
{
    TpSand *sand = pixels->desc.sand;
    TpWorld *world = pixels->desc.world;
    if (!sand)
        return tp_fail(error, TP_ERROR_STATE, "the scene has no sand to make a body of");
    rect = tp_stamp_clip(sand, &rect);
    if (MAX(rect.width, rect.height) > TP_PIXEL_BODY_MAX_SIDE)
        return tp_fail(error, TP_ERROR_LIMIT, "a pixel body of %d x %d: a side is at most %d",
                       rect.width, rect.height, TP_PIXEL_BODY_MAX_SIDE);
    int wanted = material ? tp_sand_find_material(sand, material, error) : -1;
    if (material && wanted < 0)
        return 0;
    tp_pixels_refresh(pixels);
    g_autofree TpSandCell *cells = g_new(TpSandCell, (size_t)rect.width * rect.height);
    if (!tp_stamp_read(sand, rect, cells, error))
        return 0;
    TpCellBox bounds = choose_cells(pixels, rect, cells, wanted);
    if (bounds.end.x == 0)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "there is no %s there to make a body of",
                       material ?: "solid");
    g_auto(TpPixelMap) map = {0};
    if (!map_cells(pixels, cells, rect.width, bounds, &map, error))
        return 0;

    TpEntity entity =
        tp_create(world, TP_TYPES(TP_ID(Transform), TP_ID(PixelBody), TP_ID(RigidBody)));
    if (!entity)
        return tp_fail(error, TP_ERROR_LIMIT, "no room for a body: the arena is full");
    tp_get(world, entity, Transform)->position =
        (TpVec2){rect.x + (bounds.start.x + bounds.end.x) / 2.0f,
                 rect.y + (bounds.start.y + bounds.end.y) / 2.0f};
    tp_get(world, entity, PixelBody)->material =
        tp_text(tp_world_store(world), map.names[TP_OWN_MATERIAL]);
    TpPixelBody *body = tp_pixels_add(pixels, entity, &map);
    body->takes_cells = true;
    created(pixels, entity);
    bool taken =
        pixels->stamper ? tp_pixels_stamp(pixels, error) : tp_stamp_erase(sand, rect, cells, error);
    if (!taken)
        return 0;
    split(pixels, body, true);
    return tp_pixels_stamp(pixels, error) ? entity : 0;
}
