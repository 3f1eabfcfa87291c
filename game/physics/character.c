/* The character controller. It runs when all else has moved, gathers the few shapes near it, and
 * casts its box against them, so it needs nothing of either solver. */
#include "physics/solver.h"

#include <tephra/character.h>
#include <tephra/profile.h>

/* It keeps this far from things, and a cast has to come within half of it to count: so what it
 * slides along, seams and all, is never in its way. */
#define SKIN 0.04f

#define MAX_SLIDES 4
#define STEP_TRIES 5 /* heights at which it looks for room over a ledge */
#define MAX_SPEED 6000.0f
#define MAX_STEP_HEIGHT 256.0f
#define GRACE 0.1f      /* seconds by which a jump may be early or late */
#define SWIM_DEPTH 0.5f /* the share of it that is under when it starts to swim */
#define FLOAT_DEPTH 0.7f
#define FLAT_CEILING 0.95f /* the cosine of the least slope that it slides up along */
#define LIQUID_DRAG 5.0f   /* a second */

typedef struct {
    TpConvex shape;
    TpBox bounds;
    uint32_t part;
} Obstacle;

typedef struct {
    TpApproach approach;
    uint32_t part;
} Blow;

typedef struct {
    TpPhysics *physics;
    TpSpace *space;
    float dt;
    uint32_t body;
    CharacterController self; /* with its values checked */
    float least_up;           /* of the normal of what it can stand on */
    TpBox box;                /* where it began the step */
    TpVec2 shift;             /* how far it has come since */
    TpVec2 carried;           /* the velocity of the ground under it */
    GArray *obstacles;
} Walker;

static TpBox box_now(const Walker *walker)
{
    return tp_box_move(walker->box, walker->shift);
}

static const TpBody *body_of_part(const Walker *walker, uint32_t part)
{
    const TpBodies *bodies = &walker->space->bodies;
    return tp_body_at(bodies, tp_part_at(bodies, part)->body);
}

/* How far a point of a body has come in this step. */
static TpVec2 motion_at(const TpBody *body, TpVec2 point)
{
    TpVec2 arm = tp_vec2_subtract(tp_vec2_add(point, body->moved), body->position);
    return tp_vec2_add(body->moved,
                       tp_vec2_subtract(tp_vec2_turn(arm, tp_turn(body->turned)), arm));
}

static uint32_t solid_part(const Walker *walker)
{
    const TpBodies *bodies = &walker->space->bodies;
    uint32_t part = tp_body_at(bodies, walker->body)->first_part;
    while (part && tp_part_at(bodies, part)->is_trigger)
        part = tp_next_part(bodies, part);
    return part;
}

static bool meets_terrain(const Walker *walker)
{
    const TpBodies *bodies = &walker->space->bodies;
    return tp_parts_agree(tp_part_at(bodies, solid_part(walker)), tp_part_at(bodies, TP_TERRAIN));
}

/* Shapes are kept relative to the corner of its box, where floats are fine enough for the skin. */
static void add_obstacle(Walker *walker, const TpConvex *shape, uint32_t part)
{
    TpConvex near = tp_convex_place(shape, tp_turn(0), tp_vec2_scale(walker->box.min, -1));
    tp_array_add(walker->obstacles, Obstacle, near, tp_convex_bounds(&near), part);
}

static TpBox local_box(const Walker *walker, TpVec2 shift)
{
    return (TpBox){shift, tp_vec2_add(shift, tp_vec2_subtract(walker->box.max, walker->box.min))};
}

/* All that it can reach by `motion` and a step up or down. */
static void gather(Walker *walker, TpVec2 motion, bool with_terrain)
{
    TpSpace *space = walker->space;
    const TpBodies *bodies = &space->bodies;
    const TpPart *own = tp_part_at(bodies, solid_part(walker));
    TpBox region =
        tp_box_grow(box_now(walker), 2 * tp_vec2_length(motion) + 3 * walker->self.step_height + 2);
    walker->obstacles->len = 0;
    const GArray *found = tp_space_find(space, region);
    for (guint i = 0; i < found->len; i++) {
        uint32_t index = g_array_index(found, uint32_t, i);
        const TpPart *part = tp_part_at(bodies, index);
        if (part->is_trigger || !tp_parts_agree(own, part) ||
            (part->is_one_way && walker->self.move.y < -0.5f))
            continue;
        TpConvex shape = tp_part_convex(bodies, part);
        add_obstacle(walker, &shape, index);
    }
    if (!with_terrain || !meets_terrain(walker))
        return;
    tp_terrain_boxes(&space->terrain, region, space->cells);
    for (guint i = 0; i < space->cells->len; i++) {
        TpConvex shape = tp_convex_from_box(g_array_index(space->cells, TpBox, i));
        add_obstacle(walker, &shape, TP_TERRAIN);
    }
}

static bool lets_through(const Walker *walker, uint32_t part, const TpApproach *approach)
{
    /* A platform that rose has come into its feet. */
    float depth = -approach->gap - tp_max(body_of_part(walker, part)->moved.y, 0);
    return tp_space_lets_through(walker->space, tp_part_at(&walker->space->bodies, part),
                                 approach->normal, depth);
}

/* The first thing in the way from `shift` on. `ignored` is a body, or NULL. */
static bool cast(const Walker *walker, TpVec2 shift, TpVec2 motion, const TpBody *ignored,
                 Blow *blow)
{
    TpConvex shape = tp_convex_from_box(local_box(walker, shift));
    TpBox path = tp_box_grow(tp_box_sweep(local_box(walker, shift), motion), SKIN / 2);
    blow->approach.fraction = INFINITY;
    for (guint i = 0; i < walker->obstacles->len; i++) {
        const Obstacle *obstacle = &g_array_index(walker->obstacles, Obstacle, i);
        TpApproach hit;
        if (!tp_boxes_overlap(path, obstacle->bounds) ||
            body_of_part(walker, obstacle->part) == ignored ||
            !tp_convex_cast(&shape, motion, &obstacle->shape, SKIN / 2, &hit) ||
            lets_through(walker, obstacle->part, &hit))
            continue;
        float closing = -tp_vec2_dot(motion, hit.normal);
        if (closing < 1e-5f)
            continue;
        hit.fraction = tp_max(hit.fraction - (SKIN - hit.gap) / closing, 0);
        hit.point = tp_vec2_add(hit.point, walker->box.min);
        if (hit.fraction < blow->approach.fraction ||
            (hit.fraction == blow->approach.fraction && hit.normal.y > blow->approach.normal.y))
            *blow = (Blow){hit, obstacle->part};
    }
    return blow->approach.fraction <= 1;
}

/* The share of `motion` that is free. */
static float room_for(const Walker *walker, TpVec2 shift, TpVec2 motion)
{
    Blow blow;
    return cast(walker, shift, motion, NULL, &blow) ? blow.approach.fraction : 1;
}

static bool is_floor(const Walker *walker, const Blow *blow)
{
    return blow->approach.normal.y >= walker->least_up;
}

static void note_touch(Walker *walker, const Blow *blow)
{
    if (!tp_body_is_dynamic(tp_body_at(&walker->space->bodies, walker->body)))
        tp_array_add(walker->space->contacts, TpContact, blow->part, solid_part(walker),
                     blow->approach.normal, blow->approach.point);
}

/* Being moved */

static void ride(Walker *walker)
{
    const TpBodies *bodies = &walker->space->bodies;
    const TpBody *ground = NULL;
    for (TpEntity each = walker->self.ground; each && !(ground && ground->entity);
         each = tp_parent(bodies->world, each))
        ground = tp_body_at(bodies, tp_bodies_find(bodies, each));
    if (!walker->self.on_ground || !ground)
        return;
    TpVec2 motion = motion_at(ground, (TpVec2){tp_box_centre(walker->box).x, walker->box.min.y});
    if (tp_vec2_is_zero(motion))
        return;
    walker->carried = tp_vec2_scale(motion, 1 / walker->dt);
    gather(walker, motion, true);
    const TpVec2 legs[] = {{0, motion.y}, {motion.x, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(legs); i++) {
        Blow blow;
        float share =
            cast(walker, walker->shift, legs[i], ground, &blow) ? blow.approach.fraction : 1;
        walker->shift = tp_vec2_add_scaled(walker->shift, legs[i], share);
    }
}

/* What has moved into it pushes it out, but never through something else. */
static void yield(Walker *walker)
{
    for (guint i = 0; i < walker->obstacles->len; i++) {
        const Obstacle *obstacle = &g_array_index(walker->obstacles, Obstacle, i);
        TpBox box = local_box(walker, walker->shift);
        if (!tp_boxes_overlap(tp_box_grow(box, SKIN / 2), obstacle->bounds))
            continue;
        TpConvex shape = tp_convex_from_box(box);
        TpApproach approach = tp_convex_approach(&shape, &obstacle->shape);
        if (approach.gap >= SKIN / 2 || lets_through(walker, obstacle->part, &approach))
            continue;
        TpVec2 push = tp_vec2_scale(approach.normal, SKIN - approach.gap);
        walker->shift =
            tp_vec2_add_scaled(walker->shift, push, room_for(walker, walker->shift, push));
    }
}

/* Returns whether it is buried, and so does nothing else in this step. A few cells that have risen
 * round its feet only lift it. */
static bool escape(Walker *walker)
{
    TpSpace *space = walker->space;
    TpBox core = tp_box_grow(box_now(walker), -tp_min(SKIN / 4, tp_box_half(walker->box).x));
    tp_terrain_boxes(&space->terrain, core, space->cells);
    if (!meets_terrain(walker) || !tp_terrain_boxes_enter(space->cells, core))
        return false;
    TpWayOut way = tp_terrain_way_out(&space->terrain, core, space->cells);
    bool is_buried = way.distance > tp_max(walker->self.step_height, 1);
    float distance = is_buried ? tp_min(walker->self.escape_speed * walker->dt, way.distance)
                               : way.distance + SKIN;
    TpVec2 motion = tp_vec2_scale(way.direction, distance);
    gather(walker, motion, false);
    float share = room_for(walker, walker->shift, motion);
    walker->shift = tp_vec2_add_scaled(walker->shift, motion, share);
    return is_buried || share < 1;
}

/* Moving */

static float move_towards(float value, float goal, float most)
{
    return value + tp_clamp(goal - value, -most, most);
}

/* Its wishes, gravity and liquid change its velocity. */
static void steer(Walker *walker, float gravity)
{
    CharacterController *self = &walker->self;
    const TpTerrain *terrain = &walker->space->terrain;
    float dt = walker->dt;
    float wet = terrain->liquid_share
                    ? terrain->liquid_share(terrain->context, tp_box_to_rect(box_now(walker)))
                    : 0;
    self->is_swimming = wet >= SWIM_DEPTH;
    float control = self->acceleration * dt * (self->on_ground ? 1 : self->air_control);
    float speed = self->is_swimming    ? self->swim_speed
                  : self->is_ploughing ? self->plough_speed
                                       : self->speed;
    /* A throw is not braked by wanting to go the same way. */
    if (self->on_ground || self->is_swimming ||
        self->move.x * self->velocity.x <= speed * self->move.x * self->move.x)
        self->velocity.x = move_towards(self->velocity.x, self->move.x * speed, control);

    self->velocity.y += gravity * dt * (self->is_swimming ? 1 - wet / FLOAT_DEPTH : 1);
    if (self->is_swimming && self->move.y != 0)
        self->velocity.y =
            move_towards(self->velocity.y, self->move.y * speed, self->acceleration * dt);
    else if (self->is_swimming)
        self->velocity.y /= 1 + LIQUID_DRAG * dt;

    bool has_footing = self->on_ground || (self->is_swimming && wet < 0.9f);
    self->ground_grace = has_footing ? GRACE : self->ground_grace - dt;
    self->jump_grace = self->jump ? GRACE : self->jump_grace - dt;
    self->jump = false;
    if (self->ground_grace <= 0 || self->jump_grace <= 0)
        return;
    /* Each step moves by the velocity at its middle. */
    float pull = fabsf(walker->physics->gravity.y);
    self->velocity.y = sqrtf(2 * pull * self->jump_height) - pull * dt / 2;
    self->ground_grace = self->jump_grace = 0;
}

/* Goes on over a low ledge. The top must be free for some way ahead, which is what makes a
 * staircase of cells too steep. Returns whether it did. */
static bool step_up(Walker *walker, float forward)
{
    float height = walker->self.step_height + SKIN;
    float sine = sqrtf(1 - walker->least_up * walker->least_up);
    float run =
        tp_min(walker->self.step_height * walker->least_up / tp_max(sine, 0.01f), 2 * height);
    float reach = tp_max(fabsf(forward), run + SKIN);
    /* The roof may be lower ahead, as at the mouth of a tunnel. */
    float headroom = height * room_for(walker, walker->shift, (TpVec2){0, height});
    TpVec2 raised = walker->shift;
    int tries = STEP_TRIES;
    for (; tries > 0; tries--) {
        raised.y = walker->shift.y + headroom * tries / STEP_TRIES;
        if (room_for(walker, raised, (TpVec2){copysignf(reach, forward), 0}) == 1)
            break;
    }
    if (tries == 0)
        return false;

    TpVec2 ahead = {raised.x + copysignf(tp_max(fabsf(forward), 2 * SKIN), forward), raised.y};
    TpVec2 down = {0, walker->shift.y - raised.y};
    Blow blow;
    bool lands = cast(walker, ahead, down, NULL, &blow);
    walker->shift = tp_vec2_add_scaled(ahead, down, lands ? blow.approach.fraction : 1);
    return true;
}

/* Gives a body the speed that it walks at, as far as its strength goes. Returns the body's. */
static float push(Walker *walker, const Blow *blow)
{
    const TpBody *body = body_of_part(walker, blow->part);
    const CharacterController *self = &walker->self;
    float sign = copysignf(1, -blow->approach.normal.x);
    if (!tp_body_is_dynamic(body) || self->move.x * sign <= 0)
        return 0;
    float speed = body->velocity.x * sign;
    float wanted = (self->move.x * sign * self->speed - speed) * tp_body_mass(body);
    float impulse = tp_clamp(wanted, 0, self->push_force * walker->dt);
    TpBox bounds =
        tp_part_bounds(&walker->space->bodies, tp_part_at(&walker->space->bodies, blow->part));
    TpBox common = tp_box_common(bounds, box_now(walker));
    TpVec2 point = {blow->approach.point.x,
                    tp_clamp(tp_body_centre(body).y, common.min.y, common.max.y)};
    tp_physics_apply_impulse(walker->physics, body->entity, (TpVec2){sign * impulse, 0}, point);
    return sign * tp_max(speed + impulse / tp_body_mass(body), 0);
}

static void walk(Walker *walker)
{
    CharacterController *self = &walker->self;
    TpVec2 motion = {self->velocity.x * walker->dt, 0};
    for (int slide = 0; slide < MAX_SLIDES && motion.x != 0; slide++) {
        Blow blow;
        if (!cast(walker, walker->shift, motion, NULL, &blow)) {
            walker->shift = tp_vec2_add(walker->shift, motion);
            return;
        }
        walker->shift = tp_vec2_add_scaled(walker->shift, motion, blow.approach.fraction);
        float rest = motion.x * (1 - blow.approach.fraction);
        TpVec2 normal = blow.approach.normal;
        if (is_floor(walker, &blow)) {
            motion = (TpVec2){rest, -rest * normal.x / normal.y};
            continue;
        }
        if ((self->on_ground || self->is_swimming) && step_up(walker, rest))
            return;
        note_touch(walker, &blow);
        float speed = push(walker, &blow);
        self->velocity.x = fabsf(speed) < fabsf(self->velocity.x) ? speed : self->velocity.x;
        return;
    }
}

/* It slides off what is too steep to stand on. Wedged between two such sides, it stands. */
static bool rise_or_fall(Walker *walker, Blow *blow)
{
    TpVec2 *velocity = &walker->self.velocity;
    TpVec2 motion = {0, velocity->y * walker->dt};
    bool falls = motion.y < 0;
    for (int slide = 0; slide < MAX_SLIDES; slide++) {
        if (!cast(walker, walker->shift, motion, NULL, blow)) {
            walker->shift = tp_vec2_add(walker->shift, motion);
            return false;
        }
        TpVec2 normal = blow->approach.normal;
        walker->shift = tp_vec2_add_scaled(walker->shift, motion, blow->approach.fraction);
        if (is_floor(walker, blow) || normal.y < -FLAT_CEILING)
            break;
        motion = tp_vec2_scale(motion, 1 - blow->approach.fraction);
        motion = tp_vec2_add_scaled(motion, normal, -tp_vec2_dot(motion, normal));
    }
    velocity->y = 0;
    if (!falls)
        note_touch(walker, blow);
    return falls;
}

static void stand(Walker *walker, const Blow *ground)
{
    CharacterController *self = &walker->self;
    self->on_ground = ground != NULL;
    self->ground = ground ? tp_part_at(&walker->space->bodies, ground->part)->entity : 0;
    self->ground_normal = ground ? ground->approach.normal : (TpVec2){0};
    if (ground)
        note_touch(walker, ground);
}

/* Its weight wakes nothing, unless it is moving. */
static void weigh_on(Walker *walker, const Blow *ground)
{
    const TpBody *body = body_of_part(walker, ground->part);
    TpVec2 weight = {0, walker->physics->gravity.y * walker->self.mass};
    TpBox bounds =
        tp_part_bounds(&walker->space->bodies, tp_part_at(&walker->space->bodies, ground->part));
    float arm = tp_clamp(tp_box_centre(box_now(walker)).x, bounds.min.x, bounds.max.x) -
                tp_body_centre(body).x;
    if (body->is_asleep && !tp_vec2_within(walker->shift, SKIN))
        tp_physics_wake(walker->physics, body->entity);
    tp_physics_support(walker->physics, body->entity, weight, arm * weight.y);

    /* To Box2D it is immovable, so what it stands on could sink but never rise again. */
    TpVec2 headroom = {0, tp_max(body->moved.y, 0) + 2 * SKIN};
    if (walker->physics->rigid && tp_body_is_dynamic(body) &&
        room_for(walker, walker->shift, headroom) == 1)
        tp_rigid_carry(walker->physics->rigid, body,
                       tp_body_at(&walker->space->bodies, walker->body));
}

static void move_freely(Walker *walker)
{
    CharacterController *self = &walker->self;
    ride(walker);
    self->is_buried = escape(walker);
    if (self->is_buried) {
        self->velocity = (TpVec2){0};
        self->jump = self->is_swimming = false;
        stand(walker, NULL);
        return;
    }
    bool stood = self->on_ground;
    steer(walker, walker->physics->gravity.y);
    gather(walker, tp_vec2_scale(self->velocity, walker->dt), true);
    yield(walker);
    float start = walker->shift.x;
    walk(walker);
    Blow ground;
    bool stands = rise_or_fall(walker, &ground);

    /* It follows the ground down a slope or a step. */
    float sine = sqrtf(1 - walker->least_up * walker->least_up);
    float slope = tp_min(sine / walker->least_up, 2) * fabsf(walker->shift.x - start);
    TpVec2 down = {0, -(tp_max(self->step_height, slope) + 2 * SKIN)};
    if (!stands && stood && self->velocity.y <= 0 && !self->is_swimming &&
        cast(walker, walker->shift, down, NULL, &ground) && is_floor(walker, &ground)) {
        walker->shift = tp_vec2_add_scaled(walker->shift, down, ground.approach.fraction);
        self->velocity.y = 0;
        stands = true;
    }
    stand(walker, stands ? &ground : NULL);
    if (stands)
        weigh_on(walker, &ground);
    else if (stood)
        self->velocity = tp_vec2_add(self->velocity, walker->carried);
}

/* The solver moves a dynamic body, and lets it rest a little inside things or apart from them. */
static void steer_body(Walker *walker, RigidBody *rigid)
{
    const float play = 0.5f;
    CharacterController *self = &walker->self;
    walker->box = tp_box_grow(walker->box, -tp_min(play, tp_box_half(walker->box).x / 2));
    gather(walker, (TpVec2){0, 4 * play}, true);
    Blow ground;
    bool stands = cast(walker, walker->shift, (TpVec2){0, -4 * play}, NULL, &ground) &&
                  is_floor(walker, &ground);
    TpVec2 carried = {0};
    if (stands)
        carried = tp_vec2_scale(motion_at(body_of_part(walker, ground.part), ground.approach.point),
                                1 / walker->dt);
    self->velocity = tp_vec2_subtract(rigid->velocity, carried);
    stand(walker, stands && self->velocity.y < self->speed ? &ground : NULL);
    steer(walker, 0);

    TpVec2 ahead = {copysignf(4 * play, self->move.x), 0};
    if (self->on_ground && self->move.x != 0 && room_for(walker, walker->shift, ahead) < 1 &&
        step_up(walker, ahead.x))
        walker->shift = (TpVec2){0, walker->shift.y > 0 ? walker->shift.y + 3 * play : 0};
    rigid->velocity = tp_vec2_add(self->velocity, carried);
}

static float checked(TpBodies *bodies, float value, float least, float most, TpEntity entity)
{
    return tp_clamp(tp_number_or(bodies, value, 0, entity), least, most);
}

static CharacterController check(TpBodies *bodies, CharacterController self, TpEntity entity)
{
    self.speed = checked(bodies, self.speed, 0, MAX_SPEED, entity);
    self.acceleration = checked(bodies, self.acceleration, 0, TP_MAX_VALUE, entity);
    self.air_control = checked(bodies, self.air_control, 0, 1, entity);
    self.jump_height = checked(bodies, self.jump_height, 0, TP_MAX_VALUE, entity);
    self.step_height = checked(bodies, self.step_height, 0, MAX_STEP_HEIGHT, entity);
    self.max_slope = checked(bodies, self.max_slope, 0, 89, entity);
    self.swim_speed = checked(bodies, self.swim_speed, 0, MAX_SPEED, entity);
    self.plough_speed = checked(bodies, self.plough_speed, 0, MAX_SPEED, entity);
    self.escape_speed = checked(bodies, self.escape_speed, 0, MAX_SPEED, entity);
    self.push_force = checked(bodies, self.push_force, 0, TP_MAX_VALUE, entity);
    self.mass = checked(bodies, self.mass, 0, TP_MAX_VALUE, entity);
    self.move.x = checked(bodies, self.move.x, -1, 1, entity);
    self.move.y = checked(bodies, self.move.y, -1, 1, entity);
    self.velocity.x = checked(bodies, self.velocity.x, -MAX_SPEED, MAX_SPEED, entity);
    self.velocity.y = checked(bodies, self.velocity.y, -MAX_SPEED, MAX_SPEED, entity);
    return self;
}

static void move_character(Walker *walker, TpEntity entity, CharacterController *controller)
{
    TpBodies *bodies = &walker->space->bodies;
    walker->body = tp_bodies_find(bodies, entity);
    if (!solid_part(walker)) {
        tp_complain(&bodies->complaints, TP_COMPLAINT_CHARACTER_SHAPE, entity);
        return;
    }
    walker->self = check(bodies, *controller, entity);
    walker->least_up = cosf(walker->self.max_slope * TP_RADIANS_PER_DEGREE) - 1e-4f;
    walker->box = tp_body_bounds(bodies, walker->body, false);
    if (tp_body_is_dynamic(tp_body_at(bodies, walker->body)))
        steer_body(walker, tp_get(bodies->world, entity, RigidBody));
    else
        move_freely(walker);
    *controller = walker->self;
    tp_bodies_shift(bodies, walker->body, walker->shift);
}

void tp_physics_move_characters(TpPhysics *physics, float dt)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "characters");
    TpSpace *space = &physics->space;
    g_autoptr(GArray) obstacles = NULL;
    TpRows rows =
        tp_query(space->bodies.world, .with = {TP_ID(Transform), TP_ID(CharacterController)});
    while (tp_rows_next(&rows)) {
        if (!obstacles) {
            obstacles = tp_array_new(Obstacle);
            tp_space_index(space);
        }
        for (uint32_t i = 0; i < rows.count; i++)
            move_character(&(Walker){physics, space, dt, .obstacles = obstacles},
                           tp_rows_entity(&rows, i), &tp_column(&rows, CharacterController)[i]);
    }
}

/* Keys */

static bool is_down(const TpInput *input, TpKey key, TpKey other)
{
    return input->keys[key].down || input->keys[key].pressed || input->keys[other].down ||
           input->keys[other].pressed;
}

void tp_steer_players(TpWorld *world, const TpInput *input)
{
    TpVec2 move = {is_down(input, TP_KEY_RIGHT, TP_KEY_D) - is_down(input, TP_KEY_LEFT, TP_KEY_A),
                   is_down(input, TP_KEY_UP, TP_KEY_W) - is_down(input, TP_KEY_DOWN, TP_KEY_S)};
    TpRows rows = tp_query(world, .with = {TP_ID(CharacterController), TP_ID(KeyboardPlayer)});
    while (tp_rows_next(&rows)) {
        CharacterController *controllers = tp_column(&rows, CharacterController);
        for (uint32_t i = 0; i < rows.count; i++) {
            controllers[i].move = move;
            controllers[i].jump |= input->keys[TP_KEY_SPACE].pressed;
        }
    }
}
