/* ODE wants a body's centre of mass at its origin. So each of its bodies lies at that centre, with
 * the shapes offset to match, and poses are converted on the way in and out. */
#include "physics/3d/ode.h"

#include "physics/array.h"

#include <ode/ode.h>

/* The solver starts each step from nothing, so a stack is only as steady as its passes are many.
 * Few contact points get many passes, at no more cost than a heap's get the least. */
#define LEAST_PASSES 20
#define MOST_PASSES 100
#define POINT_PASSES 40000

#define MOST_POINTS 4       /* of two simple shapes */
#define MOST_MESH_POINTS 32 /* ODE keeps the first that it finds, and not the best */
#define SLOP 0.001          /* the overlap that is left, so that what rests stays in touch */
#define MOST_PARTING_SPEED 3
#define LEAST_BOUNCING_SPEED 1
#define LEAST_SLIP 0.02
#define IMMOVABLE 1e18 /* the inertia, for each kilogram, of what cannot turn */

struct TpOde {
    dWorldID world;
    dSpaceID space;
    dJointGroupID contacts;
    dGeomID ray, ball; /* in no space */
    unsigned long seed;
    int points;       /* in `contacts` */
    dContact contact; /* the last that was made: clearing one costs as much as making it */
};

struct TpOdeBody {
    dBodyID id;
    const dReal *position, *rotation, *velocity, *spin; /* ODE's own, which stay where they are */
    bool is_off_centre;
    dVector3 centre; /* of mass, in its own space */
    dMatrix3 inverse_inertia;
};

struct TpOdeShape {
    dGeomID id;
    void *owner;
    TpOdeBody *body;
    TpCollider3DShape kind;
    dBodyID body_id;
    dTriMeshDataID mesh;

    TpOdePose pose;
    bool is_trigger;
    TpVec3 *vertices;
    uint32_t *indices;
};

static TpVec3 to_vector(const dReal *vector)
{
    return (TpVec3){(float)vector[0], (float)vector[1], (float)vector[2]};
}

static void to_quaternion(TpQuat rotation, dQuaternion result)
{
    memcpy(result, (dQuaternion){rotation.w, rotation.x, rotation.y, rotation.z},
           sizeof(dQuaternion));
    dNormalize4(result);
}

TpOde *tp_ode_new(void)
{
    static gsize opened;
    if (g_once_init_enter(&opened)) {
        if (!dInitODE2(0))
            g_error("ODE cannot start");
        g_once_init_leave(&opened, 1);
    }
    if (!dAllocateODEDataForThread(dAllocateMaskAll))
        g_error("ODE is out of memory");
    TpOde *ode = g_new(TpOde, 1);
    *ode = (TpOde){dWorldCreate(), dSweepAndPruneSpaceCreate(NULL, dSAP_AXES_XZY),
                   dJointGroupCreate(0), dCreateRay(NULL, 1), dCreateSphere(NULL, 1)};
    ode->contact.surface.bounce_vel = LEAST_BOUNCING_SPEED;
    dWorldSetContactSurfaceLayer(ode->world, SLOP);
    dWorldSetContactMaxCorrectingVel(ode->world, MOST_PARTING_SPEED);
    dWorldSetMaxAngularSpeed(ode->world, TP_ODE_MOST_SPIN);
    dGeomRaySetBackfaceCull(ode->ray, true);
    dGeomRaySetClosestHit(ode->ray, true);
    return ode;
}

void tp_ode_free(TpOde *ode)
{
    dGeomDestroy(ode->ray);
    dGeomDestroy(ode->ball);
    dJointGroupDestroy(ode->contacts);
    dSpaceDestroy(ode->space);
    dWorldDestroy(ode->world);
    g_free(ode);
}

/* Bodies */

TpOdeBody *tp_ode_body_new(TpOde *ode, bool is_kinematic)
{
    TpOdeBody *body = g_new(TpOdeBody, 1);
    dBodyID id = dBodyCreate(ode->world);
    *body = (TpOdeBody){id, dBodyGetPosition(id), dBodyGetQuaternion(id), dBodyGetLinearVel(id),
                        dBodyGetAngularVel(id)};
    if (is_kinematic) {
        dBodySetKinematic(body->id);
        dBodySetGravityMode(body->id, false);
        dBodySetGyroscopicMode(body->id, false);
        /* Else a turntable would fall short of its spin. */
        dBodySetFiniteRotationMode(body->id, true);
    }
    return body;
}

void tp_ode_body_free(TpOdeBody *body)
{
    dBodyDestroy(body->id);
    g_free(body);
}

static void put_origin_at(TpOdeBody *body, const dVector3 origin)
{
    dVector3 arm;
    dMultiply0_331(arm, dBodyGetRotation(body->id), body->centre);
    dBodySetPosition(body->id, origin[0] + arm[0], origin[1] + arm[1], origin[2] + arm[2]);
}

static void get_origin(const TpOdeBody *body, dVector3 origin)
{
    dBodyGetRelPointPos(body->id, -body->centre[0], -body->centre[1], -body->centre[2], origin);
}

void tp_ode_place_body(TpOdeBody *body, TpOdePose pose)
{
    dQuaternion rotation;
    to_quaternion(pose.rotation, rotation);
    dBodySetQuaternion(body->id, rotation);
    put_origin_at(body, (dVector3){pose.position.x, pose.position.y, pose.position.z});
}

void tp_ode_set_motion(TpOdeBody *body, TpOdeMotion motion)
{
    dBodySetLinearVel(body->id, motion.velocity.x, motion.velocity.y, motion.velocity.z);
    dBodySetAngularVel(body->id, motion.spin.x, motion.spin.y, motion.spin.z);
}

TpVec3 tp_ode_position(const TpOdeBody *body)
{
    if (!body->is_off_centre)
        return to_vector(body->position);
    dVector3 origin;
    get_origin(body, origin);
    return to_vector(origin);
}

TpQuat tp_ode_rotation(const TpOdeBody *body)
{
    const dReal *rotation = body->rotation;
    return (TpQuat){(float)rotation[1], (float)rotation[2], (float)rotation[3], (float)rotation[0]};
}

TpVec3 tp_ode_velocity(const TpOdeBody *body)
{
    return to_vector(body->velocity);
}

TpVec3 tp_ode_spin(const TpOdeBody *body)
{
    return to_vector(body->spin);
}

void tp_ode_fetch_body(const TpOdeBody *body)
{
    __builtin_prefetch(body->position);
    __builtin_prefetch(body->rotation);
    __builtin_prefetch(body->spin);
}

void tp_ode_set_awake(TpOdeBody *body, bool awake)
{
    if (awake)
        dBodyEnable(body->id);
    else
        dBodyDisable(body->id);
}

TpVec3 tp_ode_centre(const TpOdeBody *body)
{
    return to_vector(body->position);
}

TpVec3 tp_ode_spin_from(const TpOdeBody *body, TpVec3 angular_impulse)
{
    dVector3 own, spin;
    dBodyVectorFromWorld(body->id, angular_impulse.x, angular_impulse.y, angular_impulse.z, own);
    dMultiply0_331(spin, body->inverse_inertia, own);
    dBodyVectorToWorld(body->id, spin[0], spin[1], spin[2], own);
    return to_vector(own);
}

/* Mass */

#define FOR_SHAPES(shape, body)                                                             \
    for (TpOdeShape *shape = shape_of(dBodyGetFirstGeom((body)->id)); (shape); /* NOLINT */ \
         (shape) = shape_of(dBodyGetNextGeom((shape)->id)))

static TpOdeShape *shape_of(dGeomID geom)
{
    return geom ? dGeomGetData(geom) : NULL;
}

/* At a density of 1, about its own centre, along the body's axes. */
static dMass mass_of(const TpOdeShape *shape)
{
    dMass mass;
    dVector3 sides;
    if (shape->kind == TP_COLLIDER3D_BOX) {
        dGeomBoxGetLengths(shape->id, sides);
        dMassSetBox(&mass, 1, sides[0], sides[1], sides[2]);
    } else if (shape->kind == TP_COLLIDER3D_SPHERE) {
        dMassSetSphere(&mass, 1, dGeomSphereGetRadius(shape->id));
    } else {
        dGeomCapsuleGetParams(shape->id, &sides[0], &sides[1]);
        dMassSetCapsule(&mass, 1, 3, sides[0], sides[1]);
    }
    dMassRotate(&mass, dGeomGetOffsetRotation(shape->id));
    return mass;
}

/* Returns the volume. */
static dReal find_centre(const TpOdeBody *body, bool of_triggers, dVector3 centre)
{
    dReal volume = 0;
    dZeroVector3(centre);
    FOR_SHAPES(shape, body)
    {
        TpVec3 at = shape->pose.position;
        dReal own = shape->is_trigger == of_triggers ? mass_of(shape).mass : 0;
        dAddVectorScaledVector3(centre, centre, (dVector3){at.x, at.y, at.z}, own);
        volume += own;
    }
    dScaleVector3(centre, volume > 0 ? 1 / volume : 0);
    return volume;
}

/* For each kilogram. A body with no shapes turns like a cube of a metre. */
static void find_inertia(TpOdeBody *body, bool of_triggers, dReal volume, dMatrix3 inertia)
{
    dSetZero(inertia, 12);
    FOR_SHAPES(shape, body)
    {
        if (shape->is_trigger != of_triggers)
            continue;
        dMass own = mass_of(shape);
        const dReal *arm = dGeomGetOffsetPosition(shape->id);
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++) {
                dReal shift = (row == column) * dCalcVectorDot3(arm, arm) - arm[row] * arm[column];
                inertia[row * 4 + column] += (own.I[row * 4 + column] + own.mass * shift) / volume;
            }
        }
    }
    /* Rounding must not leave a needle with none about its own axis. */
    dReal least = volume > 0 ? 1e-7 * (inertia[0] + inertia[5] + inertia[10]) : 1.0 / 6;
    for (int i = 0; i < 3; i++)
        inertia[i * 5] += least;
}

/* A cube or a ball has the same inertia about every axis, and ODE can skip its gyroscopic term. */
static bool can_wobble(const dMatrix3 inertia)
{
    return fabs(inertia[0] - inertia[5]) + fabs(inertia[0] - inertia[10]) + fabs(inertia[1]) +
               fabs(inertia[2]) + fabs(inertia[6]) >
           1e-9 * inertia[0];
}

void tp_ode_weigh(TpOdeBody *body, float mass, bool can_turn)
{
    dVector3 origin;
    get_origin(body, origin);
    dReal volume = find_centre(body, false, body->centre);
    bool of_triggers = volume == 0;
    if (of_triggers)
        volume = find_centre(body, true, body->centre);
    body->is_off_centre = dCalcVectorLengthSquare3(body->centre) > 0;
    put_origin_at(body, origin);
    FOR_SHAPES(shape, body)
    tp_ode_place_shape(shape, shape->pose);

    dMass whole = {.mass = 1, .I = {[0] = IMMOVABLE, [5] = IMMOVABLE, [10] = IMMOVABLE}};
    if (can_turn)
        find_inertia(body, of_triggers, volume, whole.I);
    dMassAdjust(&whole, mass);
    dBodySetMass(body->id, &whole);
    dBodySetGyroscopicMode(body->id, can_wobble(whole.I));
    if (!can_turn || !dInvertPDMatrix(whole.I, body->inverse_inertia, 3))
        dSetZero(body->inverse_inertia, 12);
}

/* Shapes */

/* ODE aborts on a triangle that has no normal. */
static bool has_area(const TpVec3 *vertices, uint32_t count, const uint32_t corners[3])
{
    dVector3 points[3], sides[2], normal;
    for (int i = 0; i < 3; i++) {
        if (corners[i] >= count)
            return false;
        TpVec3 point = vertices[corners[i]];
        dAssignVector3(points[i], point.x, point.y, point.z);
        if (!(dCalcVectorLength3(points[i]) <= 2 * TP_ODE_REACH))
            return false;
    }
    dSubtractVectors3(sides[0], points[1], points[0]);
    dSubtractVectors3(sides[1], points[2], points[0]);
    dCalcVectorCross3(normal, sides[0], sides[1]);
    return dCalcVectorLength3(normal) >
           1e-10 + 1e-6 * dCalcVectorLength3(sides[0]) * dCalcVectorLength3(sides[1]);
}

static dGeomID create_mesh(dSpaceID space, const TpOdeShapeDesc *desc, TpOdeShape *shape)
{
    const TpTriangles *from = &desc->triangles;
    TpVec3 scale = desc->size;
    shape->vertices = g_new(TpVec3, from->vertex_count);
    for (uint32_t i = 0; i < from->vertex_count; i++) {
        TpVec3 vertex = from->vertices[i];
        shape->vertices[i] = (TpVec3){vertex.x * scale.x, vertex.y * scale.y, vertex.z * scale.z};
    }
    bool mirrored = (scale.x < 0) ^ (scale.y < 0) ^ (scale.z < 0);
    shape->indices = g_new(uint32_t, from->index_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i + 3 <= from->index_count; i += 3) {
        if (!has_area(shape->vertices, from->vertex_count, &from->indices[i]))
            continue;
        shape->indices[count++] = from->indices[i];
        shape->indices[count++] = from->indices[i + 1 + mirrored];
        shape->indices[count++] = from->indices[i + 2 - mirrored];
    }
    if (count == 0)
        return NULL;
    /* A vertex that no triangle uses still counts for the box round them. */
    for (TpVec3 *each = shape->vertices; each < shape->vertices + from->vertex_count; each++) {
        if (!(fabsf(each->x) + fabsf(each->y) + fabsf(each->z) <= 4 * TP_ODE_REACH))
            *each = shape->vertices[shape->indices[0]];
    }
    shape->mesh = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(shape->mesh, shape->vertices, sizeof(TpVec3),
                                (int)from->vertex_count, shape->indices, (int)count,
                                3 * sizeof(uint32_t));
    return dCreateTriMesh(space, shape->mesh, NULL, NULL, NULL);
}

static TpOdeShape *create_shape(dSpaceID space, const TpOdeShapeDesc *desc)
{
    TpOdeShape *shape = g_new(TpOdeShape, 1);
    *shape =
        (TpOdeShape){NULL, desc->owner, desc->body, desc->kind, .is_trigger = desc->is_trigger};
    TpVec3 size = desc->size;
    if (shape->kind == TP_COLLIDER3D_CAPSULE && size.y - size.x < TP_ODE_LEAST_SIZE)
        shape->kind = TP_COLLIDER3D_SPHERE;
    switch (shape->kind) {
    case TP_COLLIDER3D_BOX:
        shape->id = dCreateBox(space, size.x, size.y, size.z);
        break;
    case TP_COLLIDER3D_SPHERE:
        shape->id = dCreateSphere(space, size.x / 2);
        break;
    case TP_COLLIDER3D_CAPSULE:
        shape->id = dCreateCapsule(space, size.x / 2, size.y - size.x);
        break;
    case TP_COLLIDER3D_PLANE:
        shape->id = dCreatePlane(space, 0, 1, 0, 0);
        break;
    case TP_COLLIDER3D_MESH:
        shape->id = create_mesh(space, desc, shape);
        break;
    }
    if (!shape->id) {
        tp_ode_shape_free(shape);
        return NULL;
    }
    dGeomSetData(shape->id, shape);
    if (shape->body)
        dGeomSetBody(shape->id, shape->body_id = shape->body->id);
    tp_ode_place_shape(shape, desc->pose);
    return shape;
}

TpOdeShape *tp_ode_shape_new(TpOde *ode, const TpOdeShapeDesc *desc)
{
    return create_shape(ode->space, desc);
}

void tp_ode_shape_free(TpOdeShape *shape)
{
    g_clear_pointer(&shape->id, dGeomDestroy);
    g_clear_pointer(&shape->mesh, dGeomTriMeshDataDestroy);
    g_free(shape->vertices);
    g_free(shape->indices);
    g_free(shape);
}

void tp_ode_place_shape(TpOdeShape *shape, TpOdePose pose)
{
    shape->pose = pose;
    dQuaternion given, rotation;
    to_quaternion(pose.rotation, given);
    /* ODE's capsules lie along Z. */
    bool stands_up = shape->kind == TP_COLLIDER3D_CAPSULE;
    dQMultiply0(rotation, given,
                stands_up ? (dQuaternion){M_SQRT1_2, M_SQRT1_2} : (dQuaternion){1});
    dVector3 at = {pose.position.x, pose.position.y, pose.position.z};

    if (shape->kind == TP_COLLIDER3D_PLANE) {
        dMatrix3 axes;
        dQtoR(rotation, axes);
        dVector3 up = {axes[1], axes[5], axes[9]};
        dGeomPlaneSetParams(shape->id, up[0], up[1], up[2], dCalcVectorDot3(up, at));
    } else if (!shape->body) {
        dGeomSetPosition(shape->id, at[0], at[1], at[2]);
        dGeomSetQuaternion(shape->id, rotation);
    } else {
        dSubtractVectors3(at, at, shape->body->centre);
        if (dCalcVectorLengthSquare3(at) == 0 && dCalcVectorLengthSquare3(rotation + 1) == 0) {
            dGeomClearOffset(shape->id);
        } else {
            dGeomSetOffsetPosition(shape->id, at[0], at[1], at[2]);
            dGeomSetOffsetQuaternion(shape->id, rotation);
        }
    }
}

TpVec3 tp_ode_shape_centre(const TpOdeShape *shape)
{
    return to_vector(dGeomGetPosition(shape->id));
}

/* Stepping */

typedef struct {
    GArray *room; /* longer than need be, which saves a call for each pair */
    guint count;
} Pairs;

static void add_pair(void *data, dGeomID first, dGeomID second)
{
    Pairs *pairs = data;
    const TpOdeShape *one = dGeomGetData(first);
    const TpOdeShape *other = dGeomGetData(second);
    if (one->body == other->body)
        return;
    if (pairs->count == pairs->room->len)
        g_array_set_size(pairs->room, 2 * pairs->count + 64);
    tp_array_items(pairs->room, TpOdePair)[pairs->count++] = (TpOdePair){one->owner, other->owner};
}

void tp_ode_list_pairs(TpOde *ode, GArray *pairs)
{
    Pairs found = {pairs};
    dSpaceCollide(ode->space, &found, add_pair);
    g_array_set_size(pairs, found.count);
}

static inline bool is_sound(const dContactGeom *point)
{
    return fabs(dCalcVectorLengthSquare3(point->normal) - 1) < 0.01 &&
           isfinite(point->depth + point->pos[0] + point->pos[1] + point->pos[2]);
}

/* ODE limits friction along two axes, each by itself, which would bend a slide and brake a
 * diagonal one harder. So the first is laid along the slip. */
static void align_friction(dContact *contact, dBodyID first, dBodyID second)
{
    const dReal *at = contact->geom.pos;
    const dReal *normal = contact->geom.normal;
    dVector3 slip = {0}, other = {0};
    if (first)
        dBodyGetPointVel(first, at[0], at[1], at[2], slip);
    if (second)
        dBodyGetPointVel(second, at[0], at[1], at[2], other);
    dSubtractVectors3(slip, slip, other);
    dAddVectorScaledVector3(slip, slip, normal, -dCalcVectorDot3(slip, normal));
    dReal squared = dCalcVectorLengthSquare3(slip);
    contact->surface.mode &= ~dContactFDir1;
    if (squared > LEAST_SLIP * LEAST_SLIP) {
        dCopyScaledVector3(contact->fdir1, slip, 1 / sqrt(squared));
        contact->surface.mode |= dContactFDir1;
    }
}

static void join(TpOde *ode, const TpOdeShape *first, const TpOdeShape *second,
                 const TpOdeSurface *surface, const dContactGeom *points, int count)
{
    dBodyID bodies[] = {first->body_id, second->body_id};
    dContact *contact = &ode->contact;
    contact->surface.mode = dContactApprox1 | (surface->bounciness > 0 ? dContactBounce : 0);
    contact->surface.mu = surface->friction;
    contact->surface.bounce = surface->bounciness;
    for (int i = 0; i < count; i++) {
        contact->geom = points[i];
        if (i == 0 || dCalcVectorDot3(points[i].normal, points[i - 1].normal) < 1 - 1e-12)
            align_friction(contact, bodies[0], bodies[1]);
        dJointAttach(dJointCreateContact(ode->world, ode->contacts, contact), bodies[0], bodies[1]);
    }
    ode->points += count;
}

/* ODE gives a capsule one point on a box, on which it would rock. These are the two under its ends.
 */
static int collide_ends(TpOde *ode, const TpOdeShape *first, const TpOdeShape *second,
                        dContactGeom *points)
{
    bool is_first = first->kind == TP_COLLIDER3D_CAPSULE;
    const TpOdeShape *capsule = is_first ? first : second;
    const TpOdeShape *box = is_first ? second : first;
    if (capsule->kind != TP_COLLIDER3D_CAPSULE || box->kind != TP_COLLIDER3D_BOX)
        return 0;
    dReal radius, length;
    dGeomCapsuleGetParams(capsule->id, &radius, &length);
    dGeomSphereSetRadius(ode->ball, radius);
    int count = 0;
    for (int side = -1; side <= 1; side += 2) {
        dVector3 end;
        dGeomGetRelPointPos(capsule->id, 0, 0, side * length / 2, end);
        dGeomSetPosition(ode->ball, end[0], end[1], end[2]);
        count += dCollide(is_first ? ode->ball : box->id, is_first ? box->id : ode->ball, 1,
                          &points[count], sizeof *points);
    }
    return count;
}

bool tp_ode_touch(TpOde *ode, const TpOdeShape *first, const TpOdeShape *second,
                  const TpOdeSurface *surface, TpVec3 *point, TpVec3 *normal)
{
    dContactGeom points[MOST_MESH_POINTS];
    int found = dCollide(first->id, second->id,
                         first->mesh || second->mesh ? MOST_MESH_POINTS : MOST_POINTS, points,
                         sizeof *points);
    if (found == 1)
        found += collide_ends(ode, first, second, &points[1]);
    const dContactGeom *deepest = points;
    dVector3 sum = {0};
    int count = 0;
    for (int i = 0; i < found; i++) {
        if (G_UNLIKELY(!is_sound(&points[i])))
            continue;
        if (G_UNLIKELY(count != i))
            points[count] = points[i];
        deepest = points[count].depth > deepest->depth ? &points[count] : deepest;
        dAddVectors3(sum, sum, points[count++].pos);
    }
    if (count == 0)
        return false;
    if (surface)
        join(ode, first, second, surface, points, count);
    dScaleVector3(sum, 1.0 / count);
    *point = to_vector(sum);
    dSubtractVectors3(sum, (dVector3){0}, deepest->normal);
    *normal = to_vector(sum);
    return true;
}

/* The solver shuffles its rows by a generator that the whole process shares. */
void tp_ode_step(TpOde *ode, TpVec3 gravity, float dt)
{
    unsigned long outer_seed = dRandGetSeed();
    dRandSetSeed(ode->seed);
    dWorldSetGravity(ode->world, gravity.x, gravity.y, gravity.z);
    int passes = POINT_PASSES / MAX(ode->points, 1);
    dWorldSetQuickStepNumIterations(ode->world, CLAMP(passes, LEAST_PASSES, MOST_PASSES));
    if (!dWorldQuickStep(ode->world, dt))
        g_error("ODE is out of memory");
    dJointGroupEmpty(ode->contacts);
    ode->points = 0;
    ode->seed = dRandGetSeed();
    dRandSetSeed(outer_seed);
}

/* Queries */

static bool boxes_overlap(dGeomID first, dGeomID second)
{
    dReal one[6], other[6];
    dGeomGetAABB(first, one);
    dGeomGetAABB(second, other);
    for (int i = 0; i < 6; i += 2) {
        if (one[i] > other[i + 1] || other[i] > one[i + 1])
            return false;
    }
    return true;
}

static bool contains(const TpOdeShape *shape, const dReal *point)
{
    static dReal (*const depths[])(dGeomID, dReal, dReal, dReal) = {
        [TP_COLLIDER3D_BOX] = dGeomBoxPointDepth,
        [TP_COLLIDER3D_SPHERE] = dGeomSpherePointDepth,
        [TP_COLLIDER3D_CAPSULE] = dGeomCapsulePointDepth,
        [TP_COLLIDER3D_PLANE] = dGeomPlanePointDepth,
    };
    return !shape->mesh && depths[shape->kind](shape->id, point[0], point[1], point[2]) > 0;
}

void tp_ode_aim_ray(TpOde *ode, TpVec3 from, TpVec3 direction, float length)
{
    dGeomRaySet(ode->ray, from.x, from.y, from.z, direction.x, direction.y, direction.z);
    dGeomRaySetLength(ode->ray, length);
}

bool tp_ode_ray_hits(TpOde *ode, const TpOdeShape *shape, TpRayHit3D *hit, float *distance)
{
    dContactGeom point;
    if (!boxes_overlap(ode->ray, shape->id) ||
        !dCollide(ode->ray, shape->id, 1, &point, sizeof point) || !is_sound(&point))
        return false;
    dVector3 start, direction;
    dGeomRayGet(ode->ray, start, direction);
    if (contains(shape, start))
        return false;
    if (dCalcVectorDot3(point.normal, direction) > 0)
        dNegateVector3(point.normal);
    hit->point = to_vector(point.pos);
    hit->normal = to_vector(point.normal);
    *distance = (float)point.depth;
    dGeomRaySetLength(ode->ray, MAX(point.depth, 0));
    return true;
}

TpOdeShape *tp_ode_probe_new(TpCollider3DShape kind, TpVec3 size, TpOdePose pose)
{
    return create_shape(NULL, &(TpOdeShapeDesc){kind, size, .pose = pose});
}

bool tp_ode_overlap(const TpOdeShape *probe, const TpOdeShape *shape)
{
    dContactGeom point;
    return boxes_overlap(probe->id, shape->id) &&
           dCollide(probe->id, shape->id, 1, &point, sizeof point) > 0;
}
