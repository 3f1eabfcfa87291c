/* The first stage: the moving parts go into the grid with their paths, and come out in pairs. */
#include "physics/arcade/step.h"

/* Cells that reach less far into a part are ordinary contacts. */
#define BURIED_DEPTH 0.25f

/* How many times a step starts again because sleepers were struck. */
#define MAX_WAKINGS 2

/* For more woken parts than this, filling the grid anew is quicker than adding each. */
#define MAX_INSERTIONS 12

/* All that is needed of a moving part, so that sorting reads one line of the cache for it. */
typedef struct {
    TpMember member; /* its `mass` is its body */
    TpMass mass;
} Mover;

G_STATIC_ASSERT(sizeof(Mover) == TP_CACHE_LINE);

/* By part. */
static Mover *movers_of(const TpArcade *arcade)
{
    return tp_array_lines(arcade->unsorted, arcade->space->bodies.parts->len);
}

TpVec2 tp_arcade_kick(const TpArcade *arcade, const TpMember *member)
{
    if (!(member->flags & TP_MEMBER_OWN_KICK))
        return tp_vec2_scale(arcade->gravity, member->flags & TP_MEMBER_FIRM ? 0 : arcade->dt);
    const TpBodies *bodies = &arcade->space->bodies;
    const TpBody *body = tp_body_at(bodies, tp_part_at(bodies, member->part)->body);
    return tp_vec2_subtract(tp_arcade_free_velocity(arcade, body), body->velocity);
}

static bool only_falls(const TpBody *body)
{
    return (body->traits.gravity_scale == 1) & (body->traits.drag == 0) &
           tp_vec2_is_zero(body->traits.acceleration) & tp_vec2_is_zero(body->force);
}

/* Field by field: a struct that is built and then copied waits for its own stores. */
TP_ALWAYS_INLINE void make_member(const TpArcade *arcade, uint32_t index, uint32_t mass,
                                  uint32_t flags, TpMember *member)
{
    const TpPart *part = tp_part_at(&arcade->space->bodies, index);
    const TpBody *body = tp_body_at(&arcade->space->bodies, part->body);
    TpVec2 offset = part->offset;
    if (G_UNLIKELY(body->rotation != 0))
        offset = tp_vec2_turn(offset, tp_turn(body->rotation));
    member->solid = tp_solid(tp_vec2_add(body->position, offset), part->half, part->radius);
    member->mass = mass;
    member->part = index;
    member->flags =
        flags | part->is_trigger * TP_MEMBER_TRIGGER | part->is_one_way * TP_MEMBER_ONE_WAY;
    member->grip = part->grip;
    member->bounciness = part->bounciness;
    member->memory = g_array_index(arcade->first_memory, uint32_t, index);
}

TpMember tp_arcade_resting_member(const TpArcade *arcade, uint32_t part)
{
    TpMember member;
    make_member(arcade, part, arcade->moving_count, TP_MEMBER_FIRM, &member);
    return member;
}

TpMember tp_arcade_terrain_member(const TpArcade *arcade, TpBox cells)
{
    return (TpMember){tp_solid(tp_box_centre(cells), tp_box_half(cells), 0), arcade->moving_count,
                      TP_TERRAIN, TP_MEMBER_FIRM, sqrtf(TP_TERRAIN_FRICTION)};
}

/* Makes the mover of a part whose body is not at rest, and gives its path. */
TP_ALWAYS_INLINE void make_mover(TpArcade *arcade, uint32_t index, Mover *restrict mover,
                                 TpGridItem *restrict path)
{
    const TpBodies *bodies = &arcade->space->bodies;
    const TpPart *part = tp_part_at(bodies, index);
    const TpBody *body = tp_body_at(bodies, part->body);
    uint32_t flags = TP_MEMBER_FIRM;
    TpVec2 velocity = body->velocity;
    mover->mass.inverse_mass = 0;
    if (tp_body_is_dynamic(body)) {
        flags = !only_falls(body) * TP_MEMBER_OWN_KICK;
        velocity = tp_arcade_free_velocity(arcade, body);
        mover->mass.inverse_mass = 1 / tp_body_mass(body);
    }
    if (G_UNLIKELY(body->first_part != index || tp_next_part(bodies, index))) {
        flags |= TP_MEMBER_SHARES_BODY;
        g_array_index(arcade->is_member, uint8_t, index) = true; /* another may turn it */
    }
    mover->mass.velocity = velocity;
    make_member(arcade, index, part->body, flags, &mover->member);
    const TpSolid *solid = &mover->member.solid;
    TpBox box = tp_box_grow(tp_solid_bounds(solid), TP_ARCADE_MARGIN * tp_solid_thickness(solid));
    box = tp_box_sweep(box, tp_vec2_scale(velocity, arcade->dt));
    *path = (TpGridItem){box, part->layer, part->mask, part->body, index};
}

static void fill_grid(TpArcade *arcade)
{
    TpSpace *space = arcade->space;
    const TpBodies *bodies = &space->bodies;
    uint32_t length = bodies->parts->len;
    Mover *restrict movers = movers_of(arcade);
    TpGridItem *restrict paths = tp_array_resize(space->items, length);
    uint8_t *restrict is_awake = tp_array_resize(arcade->is_awake, length);
    is_awake[TP_TERRAIN] = false;
    /* Terrain may be near anything. */
    memset(tp_array_resize(arcade->is_member, length), space->terrain.read_solid != NULL, length);
    uint32_t count = 0;
    for (uint32_t i = 1; i < length; i++) {
        const TpPart *part = tp_part_at(bodies, i);
        const TpBody *body = tp_body_at(bodies, part->body);
        tp_fetch_ahead(part, sizeof *part);
        tp_fetch_ahead(body, sizeof *body);
        tp_fetch_ahead(&movers[i], sizeof *movers);
        is_awake[i] = tp_body_is_dynamic(body) && !body->is_asleep;
        if (!tp_body_is_resting(body) && !part->is_trigger)
            make_mover(arcade, i, &movers[i], &paths[count++]);
    }
    tp_grid_fill(space->moving, paths, count);
    space->bodies.moving_stale = true;
}

/* Adds the parts that have woken since the resting ones were indexed. The more bodies there are,
 * the more steps have some. Returns false if the grid must be filled anew. */
static bool insert_woken(TpArcade *arcade)
{
    const TpSpace *space = arcade->space;
    uint32_t count = 0;
    for (guint i = 0; i < space->resting_parts->len; i++) {
        uint32_t index = g_array_index(space->resting_parts, uint32_t, i);
        const TpPart *part = tp_part_at(&space->bodies, index);
        if (tp_body_is_resting(tp_body_at(&space->bodies, part->body)))
            continue;
        g_array_index(arcade->is_awake, uint8_t, index) = true;
        if (part->is_trigger)
            continue;
        TpGridItem path;
        make_mover(arcade, index, &movers_of(arcade)[index], &path);
        if (++count > MAX_INSERTIONS || !tp_grid_insert(space->moving, &path))
            return false;
    }
    return true;
}

/* Gives each moving part that is in a pair its place among the members. The pairs, which were of
 * ranks, then name those places. */
static void choose_members(TpArcade *arcade, GArray *with_resting)
{
    const uint32_t *parts = tp_grid_ids(arcade->space->moving);
    uint32_t length = tp_grid_count(arcade->space->moving);
    uint8_t *restrict is_member = tp_array_items(arcade->is_member, uint8_t);
    TpPair *restrict both = tp_array_items(arcade->pairs, TpPair);
    TpPair *restrict one = tp_array_items(with_resting, TpPair);
    uint32_t both_count = arcade->pairs->len;
    uint32_t one_count = with_resting->len;
    for (uint32_t i = 0; i < both_count; i++)
        is_member[parts[both[i].first]] = is_member[parts[both[i].second]] = true;
    for (uint32_t i = 0; i < one_count; i++)
        is_member[parts[one[i].first]] = true;

    uint32_t *restrict ranks = tp_array_resize(arcade->ranks, length);
    uint32_t *restrict member_of_rank = tp_array_resize(arcade->member_of_rank, length);
    uint32_t count = 0;
    for (uint32_t rank = 0; rank < length; rank++) {
        member_of_rank[rank] = count;
        ranks[count] = rank;
        count += is_member[parts[rank]];
    }
    arcade->moving_count = arcade->ranks->len = count;

    for (uint32_t i = 0; i < both_count; i++)
        both[i] = (TpPair){member_of_rank[both[i].first], member_of_rank[both[i].second]};
    for (uint32_t i = 0; i < one_count; i++)
        one[i].first = member_of_rank[one[i].first];
}

static void gather_members(TpArcade *arcade)
{
    uint32_t count = arcade->moving_count;
    const Mover *movers = movers_of(arcade);
    const uint32_t *parts = tp_grid_ids(arcade->space->moving);
    const uint32_t *ranks = tp_array_items(arcade->ranks, uint32_t);
    TpMember *restrict members = tp_array_resize(arcade->members, count);
    TpMass *restrict masses = tp_array_resize(arcade->masses, count + 1);
    uint32_t bodies = tp_bodies_length(&arcade->space->bodies);
    uint32_t *restrict mass_of_body = tp_array_resize(arcade->mass_of_body, bodies);
    memset(mass_of_body, 0xff, bodies * sizeof *mass_of_body);
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&movers[parts[ranks[MIN(i + TP_FAR_LOOKAHEAD, count - 1)]]]);
        const Mover *mover = &movers[parts[ranks[i]]];
        tp_fetch_ahead(&members[i], sizeof *members);
        uint32_t body = mover->member.mass;
        uint32_t mass = i;
        if (mover->member.flags & TP_MEMBER_SHARES_BODY)
            mass = MIN(mass_of_body[body], i);
        mass_of_body[body] = mass;
        members[i] = mover->member;
        members[i].mass = mass;
        masses[i] = mover->mass;
    }
    masses[count] = (TpMass){0};
}

TpMember tp_arcade_moving_member(TpArcade *arcade, uint32_t rank)
{
    uint32_t part = tp_grid_ids(arcade->space->moving)[rank];
    if (g_array_index(arcade->is_member, uint8_t, part))
        return g_array_index(arcade->members, TpMember,
                             g_array_index(arcade->member_of_rank, uint32_t, rank));
    Mover loner = movers_of(arcade)[part];
    loner.member.mass = arcade->masses->len;
    g_array_append_val(arcade->masses, loner.mass);
    g_array_append_val(arcade->velocities, loner.mass);
    return loner.member;
}

static void find_grid_pairs(TpArcade *arcade, const TpGrid *other, GArray *pairs)
{
    TpSpace *space = arcade->space;
    if (!tp_grid_find_pairs(space->moving, other, TP_MAX_PAIRS(space->bodies.parts->len), pairs))
        tp_complain(&space->bodies.complaints, TP_COMPLAINT_CROWD, 0);
}

/* Wakes the sleepers that are struck, or touched by what moves. Returns whether there were any. */
static bool wake_struck(TpArcade *arcade, const GArray *pairs)
{
    TpSpace *space = arcade->space;
    TpBodies *bodies = &space->bodies;
    uint32_t sleepers = bodies->sleepers;
    for (guint i = 0; i < pairs->len && bodies->sleepers > 0; i++) {
        TpPair pair = g_array_index(pairs, TpPair, i);
        uint32_t part = tp_grid_ids(space->resting)[pair.second];
        uint32_t body = tp_part_at(bodies, part)->body;
        if (!tp_body_at(bodies, body)->is_asleep || tp_part_at(bodies, part)->is_trigger)
            continue;
        const Mover *mover = &movers_of(arcade)[tp_grid_ids(space->moving)[pair.first]];
        if (mover->member.flags & TP_MEMBER_FIRM && tp_vec2_is_zero(mover->mass.velocity))
            continue;
        TpMember sleeper = tp_arcade_resting_member(arcade, part);
        TpHit hit;
        if (tp_solids_meet(&sleeper.solid, &mover->member.solid,
                           tp_vec2_scale(mover->mass.velocity, arcade->dt), &hit) &&
            !tp_arcade_passes(arcade, &sleeper, &mover->member, &hit))
            tp_bodies_wake(bodies, body);
    }
    return bodies->sleepers < sleepers;
}

static void pair_with_new(TpArcade *arcade, uint32_t moving, TpMember member)
{
    tp_array_add(arcade->pairs, TpPair, moving, arcade->members->len);
    g_array_append_val(arcade->members, member);
}

static void pair_with_resting(TpArcade *arcade, const GArray *found)
{
    uint32_t first_pair = arcade->pairs->len;
    uint32_t first_member = arcade->members->len;
    TpPair *pairs = tp_array_resize(arcade->pairs, first_pair + found->len);
    TpMember *members = tp_array_resize(arcade->members, first_member + found->len);
    const uint32_t *parts = tp_grid_ids(arcade->space->resting);
    for (guint i = 0; i < found->len; i++) {
        TpPair pair = g_array_index(found, TpPair, i);
        pairs[first_pair + i] = (TpPair){pair.first, first_member + i};
        members[first_member + i] = tp_arcade_resting_member(arcade, parts[pair.second]);
    }
}

/* A part that cells have risen into would be pushed all ways by them. It meets one box instead,
 * which it overlaps by as much as it is to move in this step. */
static TpBox way_out_box(TpArcade *arcade, const TpSolid *solid, TpBox core)
{
    TpWayOut way = tp_terrain_way_out(&arcade->space->terrain, core, arcade->space->cells);
    TpBox bounds = tp_solid_bounds(solid);
    TpVec2 half = tp_box_half(bounds);
    float reach = fabsf(tp_vec2_dot(half, way.direction));
    float size = 2 * (half.x + half.y + TP_BURIED_MOTION);
    float depth =
        tp_min(way.distance + reach - fabsf(tp_vec2_dot(tp_box_half(core), way.direction)),
               TP_BURIED_MOTION);
    return tp_box_around(tp_vec2_add_scaled(solid->centre, way.direction, depth - reach - size),
                         (TpVec2){size, size});
}

static void pair_with_terrain(TpArcade *arcade)
{
    TpSpace *space = arcade->space;
    for (uint32_t index = 0; index < arcade->moving_count; index++) {
        TpMember member = g_array_index(arcade->members, TpMember, index);
        if (member.flags & TP_MEMBER_FIRM ||
            !tp_parts_agree(tp_part_at(&space->bodies, member.part),
                            tp_part_at(&space->bodies, TP_TERRAIN)))
            continue;
        TpBox path = tp_arcade_path(arcade, index);
        tp_terrain_boxes(&space->terrain, path, space->cells);
        const TpSolid *solid = &member.solid;
        float inner = solid->radius * 0.7f - tp_min(BURIED_DEPTH, tp_solid_thickness(solid) / 2);
        TpBox core = tp_box_grow(tp_box_around(solid->centre, solid->half), inner);
        if (tp_terrain_boxes_enter(space->cells, core)) {
            pair_with_new(arcade, index,
                          tp_arcade_terrain_member(arcade, way_out_box(arcade, solid, core)));
            g_array_index(arcade->members, TpMember, index).flags |= TP_MEMBER_BURIED;
            continue;
        }
        for (guint i = 0; i < space->cells->len; i++) {
            TpBox cells = g_array_index(space->cells, TpBox, i);
            if (tp_boxes_overlap(cells, path))
                pair_with_new(arcade, index, tp_arcade_terrain_member(arcade, cells));
        }
    }
}

void tp_arcade_find_pairs(TpArcade *arcade)
{
    TpSpace *space = arcade->space;
    g_array_set_size(arcade->first_memory, space->bodies.parts->len);
    bool is_filled = false;
    for (int wakings = 0;; wakings++) {
        tp_space_index_resting(space);
        if (!is_filled)
            fill_grid(arcade);
        find_grid_pairs(arcade, space->resting, arcade->spare_pairs);
        if (wakings == MAX_WAKINGS || !wake_struck(arcade, arcade->spare_pairs))
            break;
        is_filled = insert_woken(arcade);
    }

    find_grid_pairs(arcade, space->moving, arcade->pairs);
    choose_members(arcade, arcade->spare_pairs);
    gather_members(arcade);
    pair_with_resting(arcade, arcade->spare_pairs);
    if (space->terrain.read_solid)
        pair_with_terrain(arcade);
}
