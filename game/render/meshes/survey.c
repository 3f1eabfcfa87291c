#include "render/meshes/survey.h"

#include "render/meshes/posing.h"

/* One part of a Mesh, as it is posed. */
typedef struct {
    TpEntity entity;
    const TpModelPart *part;
    const TpVertex *vertices;
    const uint32_t *indices;
    TpAffine matrix;
    const TpAffine *joints; /* in its place, for a skin */
    TpVec4 sphere;
} Posed;

typedef void Visit(const Posed *posed, void *context);

static TpVec3 position_of(const Posed *posed, uint32_t number)
{
    const TpVertex *vertex = &posed->vertices[number];
    if (!posed->joints)
        return tp_affine_point(&posed->matrix, vertex->position);
    TpVec3 sum = {0};
    float weights = 0;
    for (int i = 0; i < 4; i++) {
        TpVec3 moved = tp_affine_point(&posed->joints[vertex->joints[i]], vertex->position);
        sum = tp_vec3_add(sum, tp_vec3_scale(moved, vertex->weights[i]));
        weights += vertex->weights[i];
    }
    return tp_vec3_scale(sum, 1 / weights);
}

static void visit_parts(TpPosing *posing, const TpMeshSource *source, TpEntity entity,
                        const TpAffine *place, Visit *visit, void *context)
{
    const TpModel *model = source->model;
    const TpModelNode *nodes = tp_model_table(model, TP_MODEL_NODES);
    const TpModelPart *parts = tp_model_table(model, TP_MODEL_PARTS);
    for (uint32_t i = 0; i < source->nodes.count; i++) {
        const TpModelNode *node = &nodes[source->nodes.first + i];
        for (uint32_t j = 0; j < node->parts.count; j++) {
            const TpModelPart *part = &parts[node->parts.first + j];
            Posed posed = {
                entity,
                part,
                (const TpVertex *)tp_model_table(model, TP_MODEL_VERTICES) + part->vertices.first,
                (const uint32_t *)tp_model_table(model, TP_MODEL_INDICES) + part->indices.first,
                source->is_whole ? tp_affine_multiply(place, &node->rest) : *place,
            };
            TpVec3 centre = tp_affine_point(&posed.matrix, part->centre);
            posed.sphere = (TpVec4){centre.x, centre.y, centre.z,
                                    part->radius * tp_affine_stretch(&posed.matrix)};
            if (part->joints.count > 0)
                posed.joints = tp_posing_joints(posing, source, part, entity, place, &posed.sphere);
            visit(&posed, context);
        }
    }
}

static void visit_entity(TpAssets *assets, TpPosing *posing, TpEntity entity, Visit *visit,
                         void *context)
{
    const Mesh *mesh = tp_get(posing->world, entity, Mesh);
    TpMeshPlace place = mesh ? tp_posing_place(posing, entity) : (TpMeshPlace){.is_hidden = true};
    if (place.is_hidden)
        return;
    TpMeshSource source = tp_mesh_source(assets, tp_world_store(posing->world), mesh, entity);
    visit_parts(posing, &source, entity, &place.matrix, visit, context);
}

/* The tree under `root`, or with 0 the whole world. */
static void visit_meshes(TpAssets *assets, TpWorld *world, TpEntity root, Visit *visit,
                         void *context)
{
    g_auto(TpPosing) posing;
    tp_posing_init(&posing);
    tp_posing_begin(&posing, world, (TpMoment){0});
    for (TpEntity each = root; each; each = tp_tree_next(world, root, each))
        visit_entity(assets, &posing, each, visit, context);
    TpRows rows = tp_query(world, .with = {TP_ID(Mesh)});
    while (!root && tp_rows_next(&rows)) {
        for (uint32_t i = 0; i < rows.count; i++)
            visit_entity(assets, &posing, tp_rows_entity(&rows, i), visit, context);
    }
}

/* Triangles */

typedef struct {
    GArray *positions, *indices;
} Triangles;

static void add_triangles(const Posed *posed, void *context)
{
    const Triangles *triangles = context;
    uint32_t first = triangles->positions->len;
    for (uint32_t i = 0; i < posed->part->vertices.count; i++) {
        TpVec3 position = position_of(posed, i);
        g_array_append_val(triangles->positions, position);
    }
    bool mirrors = tp_affine_mirrors(posed->joints ?: &posed->matrix);
    for (uint32_t i = 0; i < posed->part->indices.count; i += 3) {
        const uint32_t *own = &posed->indices[i];
        uint32_t corners[] = {first + own[0], first + own[1 + mirrors], first + own[2 - mirrors]};
        g_array_append_vals(triangles->indices, corners, 3);
    }
}

void tp_mesh_triangles(TpAssets *assets, const TpStore *store, const Mesh *mesh, TpEntity user,
                       GArray *positions, GArray *indices)
{
    g_auto(TpPosing) posing;
    tp_posing_init(&posing);
    TpMeshSource source = tp_mesh_source(assets, store, mesh, user);
    visit_parts(&posing, &source, 0, &TP_AFFINE_IDENTITY, add_triangles,
                &(Triangles){positions, indices});
}

/* Bounds */

typedef struct {
    TpBounds3D *bounds;
    const Transform3D *space; /* NULL for the world */
} Measuring;

static void widen(const Posed *posed, void *context)
{
    const Transform3D *space = ((Measuring *)context)->space;
    TpBounds3D *bounds = ((Measuring *)context)->bounds;
    for (uint32_t i = 0; i < posed->part->vertices.count; i++) {
        TpVec3 at = position_of(posed, i), low = bounds->min, high = bounds->max;
        at = space ? tp_transform3d_point_back(space, at) : at;
        if (isfinite(at.x + at.y + at.z))
            *bounds = (TpBounds3D){{MIN(low.x, at.x), MIN(low.y, at.y), MIN(low.z, at.z)},
                                   {MAX(high.x, at.x), MAX(high.y, at.y), MAX(high.z, at.z)}};
    }
}

static bool measure(TpAssets *assets, TpWorld *world, TpEntity entity, const Transform3D *space,
                    TpBounds3D *bounds)
{
    *bounds = (TpBounds3D){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    visit_meshes(assets, world, entity, widen, &(Measuring){bounds, space});
    return bounds->min.x <= bounds->max.x;
}

bool tp_mesh_bounds(TpAssets *assets, TpWorld *world, TpEntity entity, TpBounds3D *bounds)
{
    return measure(assets, world, entity, NULL, bounds);
}

bool tp_mesh_own_bounds(TpAssets *assets, TpWorld *world, TpEntity entity, TpBounds3D *bounds)
{
    Transform3D place = tp_world_transform3d(world, entity);
    return measure(assets, world, entity, &place, bounds);
}

/* Picking */

typedef struct {
    TpRay3D ray;
    TpMeshHit hit;
} Pick;

/* A ray along an edge meets both of its triangles, rather than neither. */
#define EDGE_SLACK 1e-5f

static void try_triangle(Pick *pick, const Posed *posed, const uint32_t *corners, bool two_sided)
{
    TpVec3 start = position_of(posed, corners[0]);
    TpVec3 first = tp_vec3_subtract(position_of(posed, corners[1]), start);
    TpVec3 second = tp_vec3_subtract(position_of(posed, corners[2]), start);
    TpVec3 normal = tp_vec3_cross(first, second);
    float facing = -tp_vec3_dot(pick->ray.direction, normal);
    if (facing == 0 || (facing < 0 && !two_sided))
        return;
    TpVec3 offset = tp_vec3_subtract(pick->ray.origin, start);
    TpVec3 across = tp_vec3_cross(offset, pick->ray.direction);
    float u = tp_vec3_dot(second, across) / facing, v = -tp_vec3_dot(first, across) / facing;
    float distance = tp_vec3_dot(offset, normal) / facing;
    if (u >= -EDGE_SLACK && v >= -EDGE_SLACK && u + v <= 1 + EDGE_SLACK && distance >= 0 &&
        distance < pick->hit.distance)
        pick->hit =
            (TpMeshHit){posed->entity,
                        tp_vec3_add(pick->ray.origin, tp_vec3_scale(pick->ray.direction, distance)),
                        tp_vec3_normalize(tp_vec3_scale(normal, facing < 0 ? -1 : 1)), distance};
}

static void try_part(const Posed *posed, void *context)
{
    Pick *pick = context;
    TpVec4 sphere = posed->sphere;
    TpVec3 towards = tp_vec3_subtract((TpVec3){sphere.x, sphere.y, sphere.z}, pick->ray.origin);
    float along = tp_vec3_dot(towards, pick->ray.direction);
    if (tp_vec3_length(tp_vec3_cross(towards, pick->ray.direction)) > sphere.w * 1.001f ||
        along + sphere.w < 0 || along - sphere.w > pick->hit.distance)
        return;
    bool two_sided = posed->part->flags & TP_PART_TWO_SIDED ||
                     tp_affine_mirrors(posed->joints ?: &posed->matrix);
    for (uint32_t i = 0; i < posed->part->indices.count; i += 3)
        try_triangle(pick, posed, &posed->indices[i], two_sided);
}

TpMeshHit tp_mesh_pick(TpAssets *assets, TpWorld *world, TpRay3D ray)
{
    Pick pick = {{ray.origin, tp_vec3_normalize(ray.direction)}, {.distance = INFINITY}};
    visit_meshes(assets, world, 0, try_part, &pick);
    return pick.hit.entity ? pick.hit : (TpMeshHit){0};
}
