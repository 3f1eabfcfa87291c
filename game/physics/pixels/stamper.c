/* The host's half of stamping: which pixel goes into which cell. The back end does the rest (see
 * sand/stamp.h), and says TP_SAND_MIRROR_DELAY ticks later which pixels had changed.
 *
 * A bit for each cell of the grid says whether a body holds it. The first to come keeps a cell, so
 * no two stamps ever meet in one. A body that rests, among cells that rest, costs nothing. */
#include "physics/pixels/body.h"

#include "sand/stamp.h"
#include <tephra/log.h>
#include <tephra/profile.h>

/* A body's cells follow once some pixel has moved this far, so that a tremble stirs no sand. */
#define LEAST_MOVE 0.2f

typedef struct {
    TpPixelBody *body; /* NULL for a slot that is free */
    uint32_t pixel;
} Owner;

/* A report that is on its way, and the slots that cannot be used again until it has come. */
typedef struct {
    uint64_t tick;
    TpSandParcel *parcel;
    uint32_t count;
    GArray *retired;
} Pending;

struct TpStamper {
    TpPixels *pixels;
    TpSand *sand;
    TpIVec2 size;

    /* NULL until there is a body. */
    TpStampStore *store;
    uint64_t *held; /* rows of `pitch` words */
    size_t pitch;

    GArray *owners;     /* Owner, by slot; slot 0 is not used */
    GArray *free_slots; /* uint32_t */
    GArray *retired;    /* uint32_t: freed since the last run */
    GQueue pending;
    uint64_t inspected; /* the tick of the last run */
    bool has_warned;

    GArray *lists[TP_STAMP_LISTS]; /* TpStamp: for the next run */
    GPtrArray *moving;             /* the bodies that this run places anew */
};

/* Slots */

static Owner *owner_of(const TpStamper *stamper, uint32_t slot)
{
    return &g_array_index(stamper->owners, Owner, slot);
}

static bool give_slots(TpStamper *stamper, TpPixelBody *body)
{
    GArray *free_slots = stamper->free_slots;
    if (body->count + stamper->owners->len - 1 - free_slots->len > TP_MAX_BODY_PIXELS) {
        if (!stamper->has_warned)
            tp_log(TP_LOG_WARNING, body->entity,
                   "A PixelBody stays out of the sand: that holds at most %d pixels of bodies",
                   TP_MAX_BODY_PIXELS);
        stamper->has_warned = true;
        return false;
    }
    body->slots = g_new0(uint32_t, tp_map_area(&body->map));
    for (uint32_t pixel = 0; pixel < tp_map_area(&body->map); pixel++) {
        if (!body->map.pixels[pixel])
            continue;
        uint32_t slot = stamper->owners->len;
        if (free_slots->len > 0) {
            slot = g_array_index(free_slots, uint32_t, free_slots->len - 1);
            g_array_set_size(free_slots, free_slots->len - 1);
        } else {
            g_array_set_size(stamper->owners, slot + 1);
        }
        body->slots[pixel] = slot;
        *owner_of(stamper, slot) = (Owner){body, pixel};
    }
    return true;
}

void tp_stamper_drop(TpStamper *stamper, TpPixelBody *body, uint32_t pixel)
{
    if (!body->slots || !body->slots[pixel])
        return;
    owner_of(stamper, body->slots[pixel])->body = NULL;
    g_array_append_val(stamper->retired, body->slots[pixel]);
    body->slots[pixel] = 0;
}

void tp_stamper_hand_over(TpStamper *stamper, TpPixelBody *from, uint32_t pixel, TpPixelBody *to,
                          uint32_t new_pixel)
{
    if (!from->slots)
        return;
    to->slots = to->slots ?: g_new0(uint32_t, tp_map_area(&to->map));
    to->slots[new_pixel] = from->slots[pixel];
    from->slots[pixel] = 0;
    *owner_of(stamper, to->slots[new_pixel]) = (Owner){to, new_pixel};
}

static TpIVec2 in_fractions(TpVec2 cells)
{
    return (TpIVec2){cells.x * 65536, cells.y * 65536};
}

static uint32_t cell_under(const TpStamper *stamper, TpVec2 point)
{
    bool is_inside =
        point.x >= 0 && point.y >= 0 && point.x < stamper->size.x && point.y < stamper->size.y;
    return is_inside ? tp_stamp_cell(point.x, point.y) : STAMP_NOWHERE;
}

void tp_stamper_crumble(TpStamper *stamper, TpPixelBody *body, uint32_t pixel, TpVec2 place,
                        TpVec2 velocity)
{
    if (!body->slots)
        return;
    TpVec2 push = tp_vec2_scale(velocity, TP_STEP);
    TpStamp crumb = {body->slots[pixel], cell_under(stamper, place),
                     tp_vec2_within(push, TP_STAMP_MAX_PUSH) ? tp_stamp_push(in_fractions(push))
                                                             : 0};
    g_array_append_val(stamper->lists[TP_STAMP_CRUMBLE], crumb);
    tp_stamper_drop(stamper, body, pixel);
}

/* Cells */

static uint64_t *held_word(const TpStamper *stamper, uint32_t cell)
{
    return &stamper->held[(cell >> 16) * stamper->pitch + (cell & 0xffff) / 64];
}

static uint64_t held_bit(uint32_t cell)
{
    return 1ull << cell % 64;
}

static void append_all(GArray *list, const GArray *stamps)
{
    g_array_append_vals(list, stamps->data, stamps->len);
}

static void lift(TpStamper *stamper, TpPixelBody *body)
{
    if (!body->stamps)
        return;
    append_all(stamper->lists[TP_STAMP_LIFT], body->stamps);
    const TpStamp *stamps = (const void *)body->stamps->data;
    uint64_t bits = 0;
    for (guint i = 0, count = body->stamps->len; i < count; i++) {
        bits |= held_bit(stamps[i].cell);
        if (i + 1 == count || (stamps[i].cell ^ stamps[i + 1].cell) >= 64) {
            *held_word(stamper, stamps[i].cell) &= ~bits;
            bits = 0;
        }
    }
    g_array_set_size(body->stamps, 0);
    tp_stamp_wake(stamper->sand, stamper->lists[TP_STAMP_WAKE], body->footprint.bounds);
}

void tp_stamper_forget(TpStamper *stamper, TpPixelBody *body)
{
    lift(stamper, body);
    g_clear_pointer(&body->stamps, g_array_unref);
    for (uint32_t pixel = 0; body->slots && pixel < tp_map_area(&body->map); pixel++)
        tp_stamper_drop(stamper, body, pixel);
    g_clear_pointer(&body->slots, g_free);
    body->is_stamped = false;
}

/* How the body has carried the point of a cell since it was last stamped: at the centre of cell
 * (0, 0) of the footprint, and how that changes from cell to cell. In 65536ths of a cell. */
typedef struct {
    TpIVec2 first, along, above;
} Carry;

static TpVec2 carry_of(const TpPose *from, const TpPose *to, TpVec2 point)
{
    return tp_vec2_subtract(tp_pose_point(to, tp_pose_point_back(from, point)), point);
}

/* None for a body that is new, or has jumped: it pushes nothing along. */
static Carry find_carry(const TpPixelBody *body, const TpPose *pose, TpSandRect bounds)
{
    const TpPose *from = &body->pose;
    if (!body->stamps)
        return (Carry){0};
    for (int corner = 0; corner < 4; corner++) {
        TpVec2 point = {bounds.x + (corner & 1 ? bounds.width : 0),
                        bounds.y + (corner & 2 ? bounds.height : 0)};
        if (!tp_vec2_within(carry_of(from, pose, point), TP_STAMP_MAX_PUSH))
            return (Carry){0};
    }
    TpPose turned_from = {{0}, from->right, from->up};
    TpPose turned_to = {{0}, pose->right, pose->up};
    return (Carry){in_fractions(carry_of(from, pose, (TpVec2){bounds.x + 0.5f, bounds.y + 0.5f})),
                   in_fractions(carry_of(&turned_from, &turned_to, (TpVec2){1, 0})),
                   in_fractions(carry_of(&turned_from, &turned_to, (TpVec2){0, 1}))};
}

/* What may be taken from the terrain. */
typedef enum {
    TAKES_NOTHING, /* a collider sinks in a little, and must not dig itself in by that */
    TAKES_HEAPS,
    TAKES_ALL,
} Appetite;

static Appetite appetite_of(const TpStamper *stamper, const TpPixelBody *body, bool is_new)
{
    const RigidBody *rigid = tp_get(stamper->pixels->desc.world, body->entity, RigidBody);
    bool is_stopped = rigid && !rigid->is_static && !rigid->is_kinematic;
    if (body->takes_cells)
        return TAKES_ALL;
    return is_new || body->is_ploughing || !is_stopped ? TAKES_HEAPS : TAKES_NOTHING;
}

/* 64 cells of a row, as one word of `held` has them. */
typedef struct {
    uint64_t barred; /* to this body */
    uint64_t taken;  /* from the terrain, if the body gets them */
} Stretch;

static Stretch survey(TpStamper *stamper, TpSandRect bounds, int start, int y, Appetite appetite)
{
    TpGround *ground = stamper->pixels->ground;
    int x = MAX(start, bounds.x);
    int width = MIN(start + 64, bounds.x + bounds.width) - x;
    Stretch stretch = {0, appetite == TAKES_ALL ? UINT64_MAX : 0};
    if (appetite == TAKES_HEAPS)
        stretch.taken = tp_ground_row(ground, TP_GROUND_HEAP, x, y, width) << (x - start);
    stretch.barred =
        (tp_ground_row(ground, TP_GROUND_TERRAIN, x, y, width) << (x - start)) & ~stretch.taken;
    stretch.barred |= *held_word(stamper, tp_stamp_cell(start, y));
    if (stamper->size.x - start < 64)
        stretch.barred |= UINT64_MAX << (stamper->size.x - start);
    return stretch;
}

/* Appends the stamps of one row of the footprint. */
static TpStamp *claim_row(TpStamper *stamper, TpPixelBody *body, int row, Carry carry,
                          Appetite appetite, TpStamp *stamp)
{
    const TpSandRect bounds = body->footprint.bounds;
    const TpCover *cover = body->footprint.covers + body->footprint.row_starts[row];
    const TpCover *end = body->footprint.covers + body->footprint.row_starts[row + 1];
    const uint32_t *slots = body->slots;
    const int y = bounds.y + row;
    const uint32_t reach = tp_stamp_reach(MAX(bounds.width, bounds.height));
    const TpIVec2 first = {carry.first.x + row * carry.above.x,
                           carry.first.y + row * carry.above.y};
    while (cover < end && bounds.x + cover->column < 0)
        cover++;
    while (cover < end && bounds.x + cover->column < stamper->size.x) {
        int start = (bounds.x + cover->column) & ~63;
        Stretch stretch = survey(stamper, bounds, start, y, appetite);
        uint64_t wanted = 0;
        for (int x; cover < end && (x = bounds.x + cover->column) < start + 64; cover++) {
            int column = cover->column;
            TpIVec2 push = {first.x + column * carry.along.x, first.y + column * carry.along.y};
            *stamp = (TpStamp){slots[cover->pixel] | (cover->is_copy ? STAMP_COPY : 0),
                               tp_stamp_cell(x, y),
                               tp_stamp_push(push) | reach |
                                   (2 * column >= bounds.width ? STAMP_ON_THE_RIGHT : 0)};
            wanted |= held_bit(x);
            stamp += !(stretch.barred & held_bit(x));
        }
        body->is_partial |= (wanted & stretch.barred) != 0;
        wanted &= ~stretch.barred;
        *held_word(stamper, tp_stamp_cell(start, y)) |= wanted;
        for (uint64_t taken = wanted & stretch.taken; taken; taken &= taken - 1)
            tp_ground_take(stamper->pixels->ground, start + __builtin_ctzll(taken), y);
    }
    return stamp;
}

/* Pixels start from the cells that they are about to hold, where those are theirs already. */
static void create_pixels(TpStamper *stamper, const TpPixelBody *body)
{
    g_autofree uint32_t *cells = g_new(uint32_t, tp_map_area(&body->map));
    memset(cells, 0xff, tp_map_area(&body->map) * sizeof *cells);
    for (guint i = 0; i < body->stamps->len; i++) {
        TpStamp stamp = g_array_index(body->stamps, TpStamp, i);
        if (!(stamp.slot & STAMP_COPY))
            cells[owner_of(stamper, stamp.slot)->pixel] = stamp.cell;
    }
    for (uint32_t pixel = 0; pixel < tp_map_area(&body->map); pixel++) {
        TpStamp stamp = {body->slots[pixel] | (body->takes_cells ? STAMP_TAKES : 0), cells[pixel],
                         body->materials[body->map.pixels[pixel]]};
        if (body->map.pixels[pixel])
            g_array_append_val(stamper->lists[TP_STAMP_CREATE], stamp);
    }
}

static void place(TpStamper *stamper, TpPixelBody *body)
{
    TpPose pose;
    bool is_new = !body->slots;
    if (!tp_pixels_pose(stamper->pixels, body, &pose) || (is_new && !give_slots(stamper, body)))
        return;
    TpFootprint *footprint = &body->footprint;
    tp_footprint_find(footprint, &body->map, &pose);
    Carry carry = find_carry(body, &pose, footprint->bounds);
    Appetite appetite = appetite_of(stamper, body, is_new);
    body->pose = pose;
    body->is_stamped = true;
    body->is_partial = false;
    body->mirror_revision = UINT64_MAX; /* that of other bounds says nothing */

    body->stamps = body->stamps ?: g_array_new(false, false, sizeof(TpStamp));
    g_array_set_size(body->stamps, tp_footprint_count(footprint));
    TpStamp *first = (void *)body->stamps->data;
    TpStamp *end = first;
    int last_row = MIN(footprint->bounds.height, stamper->size.y - footprint->bounds.y);
    for (int row = MAX(-footprint->bounds.y, 0); row < last_row; row++)
        end = claim_row(stamper, body, row, carry, appetite, end);
    g_array_set_size(body->stamps, end - first);
    append_all(stamper->lists[TP_STAMP_PLACE], body->stamps);
    tp_stamp_wake(stamper->sand, stamper->lists[TP_STAMP_WAKE], footprint->bounds);
    if (is_new)
        create_pixels(stamper, body);
    body->takes_cells = false;
}

/* A run */

static bool has_moved(const TpStamper *stamper, const TpPixelBody *body)
{
    TpPose pose;
    if (!body->is_stamped || !tp_pixels_pose(stamper->pixels, body, &pose))
        return true;
    const TpPose *last = &body->pose;
    return tp_vec2_length(tp_vec2_subtract(pose.position, last->position)) +
               tp_vec2_length(tp_vec2_subtract(pose.right, last->right)) * body->map.size.x / 2 +
               tp_vec2_length(tp_vec2_subtract(pose.up, last->up)) * body->map.size.y / 2 >
           LEAST_MOVE;
}

static bool is_stirred(const TpStamper *stamper, TpPixelBody *body)
{
    uint64_t before = body->mirror_revision;
    body->mirror_revision = tp_sand_mirror_revision(stamper->sand, &body->footprint.bounds);
    return body->mirror_revision != before;
}

/* The body keeps its cells, but the back end looks at what has become of them. */
static void inspect(TpStamper *stamper, const TpPixelBody *body)
{
    for (guint i = 0; i < body->stamps->len; i++) {
        TpStamp *stamp = &g_array_index(body->stamps, TpStamp, i);
        stamp->slot |= STAMP_RESTS;
        stamp->detail &= ~STAMP_PUSH;
    }
    append_all(stamper->lists[TP_STAMP_LIFT], body->stamps);
    append_all(stamper->lists[TP_STAMP_PLACE], body->stamps);
    for (guint i = 0; i < body->stamps->len; i++)
        g_array_index(body->stamps, TpStamp, i).slot &= ~STAMP_RESTS;
}

static void make_lists(TpStamper *stamper)
{
    GPtrArray *bodies = stamper->pixels->bodies;
    /* Only once in a tick, so that a run in which nothing has moved changes nothing. */
    bool inspects = stamper->inspected != tp_sand_tick(stamper->sand);
    stamper->inspected = tp_sand_tick(stamper->sand);
    g_ptr_array_set_size(stamper->moving, 0);
    for (guint i = 0; i < bodies->len; i++) {
        TpPixelBody *body = bodies->pdata[i];
        bool moved = has_moved(stamper, body);
        if (!moved && !(inspects && is_stirred(stamper, body)))
            continue;
        if (moved || body->is_partial) {
            lift(stamper, body);
            body->is_stamped = false;
            g_ptr_array_add(stamper->moving, body);
        } else {
            inspect(stamper, body);
        }
    }
    for (guint i = 0; i < stamper->moving->len; i++)
        place(stamper, stamper->moving->pdata[i]);
}

bool tp_stamper_run(TpStamper *stamper, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "stamp bodies");
    if (!stamper->store) {
        if (stamper->pixels->bodies->len == 0)
            return true;
        stamper->store = tp_stamp_store_new(stamper->sand, TP_MAX_BODY_PIXELS + 1, error);
        if (!stamper->store)
            return false;
        stamper->held = g_new0(uint64_t, stamper->pitch * stamper->size.y);
        tp_ground_raise_sides(stamper->pixels->ground);
    }
    make_lists(stamper);

    Pending pending = {tp_sand_tick(stamper->sand), NULL, stamper->lists[TP_STAMP_LIFT]->len};
    bool ran = tp_stamp_run(stamper->store, stamper->lists, &pending.parcel, error);
    for (int i = 0; i < TP_STAMP_LISTS; i++)
        g_array_set_size(stamper->lists[i], 0);
    if (pending.parcel || stamper->retired->len > 0) {
        pending.retired = stamper->retired;
        stamper->retired = g_array_new(false, false, sizeof(uint32_t));
        g_queue_push_tail(&stamper->pending, g_memdup2(&pending, sizeof pending));
    }
    return ran;
}

bool tp_stamper_sweep(TpStamper *stamper, GError **error)
{
    return tp_stamp_sweep(stamper->sand, stamper->held, stamper->pitch, error);
}

static void free_pending(Pending *pending)
{
    g_clear_pointer(&pending->parcel, tp_sand_parcel_free);
    g_array_unref(pending->retired);
    g_free(pending);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pending, free_pending)

bool tp_stamper_collect(TpStamper *stamper, GError **error)
{
    uint64_t tick = tp_sand_tick(stamper->sand);
    for (const Pending *next; (next = g_queue_peek_head(&stamper->pending)) &&
                              next->tick + TP_SAND_MIRROR_DELAY <= tick;) {
        g_autoptr(Pending) pending = g_queue_pop_head(&stamper->pending);
        const uint32_t *words =
            pending->parcel ? tp_sand_parcel_take(pending->parcel, error) : NULL;
        if (pending->parcel && !words)
            return false;
        for (uint32_t i = 0; words && i < pending->count; i++) {
            if (!words[i])
                continue;
            Owner owner = *owner_of(stamper, words[i] >> STAMP_REPORT_SHIFT);
            if (owner.body)
                tp_pixels_change(stamper->pixels, owner.body, owner.pixel,
                                 words[i] % TP_MATERIAL_IDS);
        }
        append_all(stamper->free_slots, pending->retired);
    }
    return true;
}

TpStamper *tp_stamper_new(TpPixels *pixels)
{
    TpStamper *stamper = g_new(TpStamper, 1);
    TpIVec2 size = tp_sand_size(pixels->desc.sand);
    *stamper = (TpStamper){
        .pixels = pixels,
        .sand = pixels->desc.sand,
        .size = size,
        .pitch = (size.x + 63) / 64,
        .owners = g_array_set_size(g_array_new(false, true, sizeof(Owner)), 1),
        .free_slots = g_array_new(false, false, sizeof(uint32_t)),
        .retired = g_array_new(false, false, sizeof(uint32_t)),
        .moving = g_ptr_array_new(),
    };
    for (int i = 0; i < TP_STAMP_LISTS; i++)
        stamper->lists[i] = g_array_new(false, false, sizeof(TpStamp));
    return stamper;
}

void tp_stamper_free(TpStamper *stamper)
{
    if (!stamper)
        return;
    while (!g_queue_is_empty(&stamper->pending))
        free_pending(g_queue_pop_head(&stamper->pending));
    tp_stamp_store_free(stamper->store);
    for (int i = 0; i < TP_STAMP_LISTS; i++)
        g_array_unref(stamper->lists[i]);
    g_array_unref(stamper->owners);
    g_array_unref(stamper->free_slots);
    g_array_unref(stamper->retired);
    g_ptr_array_unref(stamper->moving);
    g_free(stamper->held);
    g_free(stamper);
}
