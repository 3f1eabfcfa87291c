#include "render/meshes/posing.h"

#include <cglm/mat4.h>
#include <tephra/sprite.h>

typedef struct {
    uint64_t round;
    TpMeshPlace place;
} KeptPlace;

typedef struct {
    uint64_t skin;
    TpEntity entity;
    TpAffine matrix;
} PosedNode;

TpMeshSource tp_mesh_source(TpAssets *assets, const TpStore *store, const Mesh *mesh, TpEntity user)
{
    if (!mesh->model.handle)
        return (TpMeshSource){tp_shape_model(mesh->shape), .nodes = {0, 1}};
    const TpAsset *asset =
        tp_assets_get(assets, TP_ASSET_MODEL, tp_text_string(store, mesh->model), user);
    const TpModel *model = asset->contents ? g_bytes_get_data(asset->contents, NULL) : NULL;
    if (model && !mesh->node.handle)
        return (TpMeshSource){model, asset, {0, tp_model_count(model, TP_MODEL_NODES)}, true};
    uint32_t node =
        model ? tp_model_find_node(model, tp_text_string(store, mesh->node)) : TP_MODEL_NONE;
    if (node != TP_MODEL_NONE)
        return (TpMeshSource){model, asset, {node, 1}};
    return (TpMeshSource){tp_shape_model(TP_MESH_CUBE), .nodes = {0, 1}, .is_placeholder = true};
}

void tp_posing_init(TpPosing *posing)
{
    *posing = (TpPosing){
        .parents = g_array_new(false, true, sizeof(KeptPlace)),
        .nodes = g_array_new(false, true, sizeof(PosedNode)),
        .joints = g_array_new(false, false, sizeof(TpAffine)),
    };
}

void tp_posing_clear(TpPosing *posing)
{
    g_array_unref(posing->parents);
    g_array_unref(posing->nodes);
    g_array_unref(posing->joints);
}

void tp_posing_begin(TpPosing *posing, const TpWorld *world, TpMoment moment)
{
    posing->world = world;
    posing->moment = moment;
    posing->round++;
}

static TpMeshPlace place_of_parent(TpPosing *posing, TpEntity parent)
{
    uint32_t slot = (uint32_t)parent;
    if (slot >= posing->parents->len)
        g_array_set_size(posing->parents, slot + 1);
    if (g_array_index(posing->parents, KeptPlace, slot).round != posing->round) {
        TpMeshPlace place = tp_posing_place(posing, parent);
        g_array_index(posing->parents, KeptPlace, slot) = (KeptPlace){posing->round, place};
    }
    return g_array_index(posing->parents, KeptPlace, slot).place;
}

TpMeshPlace tp_posing_place(TpPosing *posing, TpEntity entity)
{
    const TpWorld *world = posing->world;
    TpEntity parent = tp_parent(world, entity);
    const Transform3D *now = tp_get(world, entity, Transform3D);
    TpMeshPlace place = {TP_AFFINE_IDENTITY, tp_has(world, entity, Hidden)};
    if (now) {
        Transform3D local = *now;
        tp_moment_rewind3d(posing->moment, entity, parent, &local);
        place.matrix = tp_affine_of(&local);
    }
    if (!parent)
        return place;
    TpMeshPlace outer = place_of_parent(posing, parent);
    return (TpMeshPlace){tp_affine_multiply(&outer.matrix, &place.matrix),
                         outer.is_hidden || place.is_hidden};
}

/* Skins */

static TpEntity child_named(const TpWorld *world, TpEntity parent, const char *name)
{
    TpEntity child = parent ? tp_first_child(world, parent) : 0;
    while (child && strcmp(tp_name(world, child), name) != 0)
        child = tp_next_sibling(world, child);
    return child;
}

static const PosedNode *pose_node(TpPosing *posing, const TpModel *model, const PosedNode *root,
                                  uint32_t number)
{
    if (number == TP_MODEL_NONE)
        return root;
    PosedNode *posed = &g_array_index(posing->nodes, PosedNode, number);
    if (posed->skin == posing->skin)
        return posed;
    const TpModelNode *node = (const TpModelNode *)tp_model_table(model, TP_MODEL_NODES) + number;
    const PosedNode *parent = pose_node(posing, model, root, node->parent);
    posed->skin = posing->skin;
    posed->entity = child_named(posing->world, parent->entity, tp_model_text(model, node->name));
    if (posed->entity) {
        posed->matrix = place_of_parent(posing, posed->entity).matrix;
    } else {
        TpAffine local = tp_affine_of(&node->place);
        posed->matrix = tp_affine_multiply(&parent->matrix, &local);
    }
    return posed;
}

/* Its rows are the columns of the transpose, whose inverse is the inverse's transpose. */
static TpAffine inverse_of(const TpAffine *matrix)
{
    mat4 turned = GLM_MAT4_IDENTITY_INIT;
    memcpy(turned, matrix, sizeof *matrix);
    glm_mat4_inv(turned, turned);
    TpAffine inverse;
    memcpy(&inverse, turned, sizeof inverse);
    return inverse;
}

/* What stands for the whole model: the entity above its nodes, if that has the skeleton. */
static PosedNode find_root(TpPosing *posing, const TpMeshSource *source, uint32_t some_joint,
                           TpEntity entity, const TpAffine *place)
{
    if (source->is_whole)
        return (PosedNode){.matrix = *place};
    const TpModelNode *nodes = tp_model_table(source->model, TP_MODEL_NODES);
    for (uint32_t each = source->nodes.first; each != TP_MODEL_NONE && entity;
         each = nodes[each].parent)
        entity = tp_parent(posing->world, entity);
    if (entity) {
        PosedNode root = {0, entity, place_of_parent(posing, entity).matrix};
        while (nodes[some_joint].parent != TP_MODEL_NONE)
            some_joint = nodes[some_joint].parent;
        if (child_named(posing->world, entity,
                        tp_model_text(source->model, nodes[some_joint].name)))
            return root;
    }
    TpAffine back = inverse_of(&nodes[source->nodes.first].rest);
    return (PosedNode){.matrix = tp_affine_multiply(place, &back)};
}

const TpAffine *tp_posing_joints(TpPosing *posing, const TpMeshSource *source,
                                 const TpModelPart *part, TpEntity entity, const TpAffine *place,
                                 TpVec4 *sphere)
{
    const TpModel *model = source->model;
    const TpModelJoint *joints =
        (const TpModelJoint *)tp_model_table(model, TP_MODEL_JOINTS) + part->joints.first;
    if (posing->nodes->len < tp_model_count(model, TP_MODEL_NODES))
        g_array_set_size(posing->nodes, tp_model_count(model, TP_MODEL_NODES));
    TpAffine *matrices = (void *)g_array_set_size(posing->joints, part->joints.count)->data;
    posing->skin++;
    PosedNode root = find_root(posing, source, joints->node, entity, place);

    TpVec3 centre = {0};
    for (uint32_t i = 0; i < part->joints.count; i++) {
        const TpAffine *node = &pose_node(posing, model, &root, joints[i].node)->matrix;
        matrices[i] = tp_affine_multiply(node, &joints[i].unbind);
        centre =
            tp_vec3_add(centre, tp_vec3_scale(tp_affine_origin(node), 1.0f / part->joints.count));
    }
    /* A vertex is a mean of points that are each within the reach of a joint. */
    float radius = 0;
    for (uint32_t i = 0; i < part->joints.count; i++) {
        const TpAffine *node = &pose_node(posing, model, &root, joints[i].node)->matrix;
        radius = fmaxf(radius, tp_vec3_length(tp_vec3_subtract(tp_affine_origin(node), centre)) +
                                   joints[i].reach * tp_affine_stretch(node));
    }
    *sphere = (TpVec4){centre.x, centre.y, centre.z, radius};
    return matrices;
}
