/* The node tree, its meshes and their skins. */
#include "models/reader/reader.h"

#include "models/affine.h"
#include <assimp/cimport.h>

#define MAX_NAME_CHARACTERS 64

/* What is made of an aiMesh once, however many nodes show it. */
typedef struct {
    bool is_made;
    TpModelPart part;
    GArray *bones; /* of its joints: their numbers in the aiMesh */
} Shared;

static TpVec3 vector_of(struct aiVector3D vector)
{
    return (TpVec3){vector.x, vector.y, vector.z};
}

static TpAffine affine_of(struct aiMatrix4x4 m)
{
    return (TpAffine){
        {{m.a1, m.a2, m.a3, m.a4}, {m.b1, m.b2, m.b3, m.b4}, {m.c1, m.c2, m.c3, m.c4}}};
}

/* Nodes */

/* It is an entity's name and id, and a step in a clip's target. */
static char *name_node(GHashTable *taken, const char *wanted)
{
    g_autofree char *valid = g_utf8_make_valid(*wanted ? wanted : "node", -1);
    g_autofree char *stem =
        g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), MAX_NAME_CHARACTERS));
    for (char *each = stem; *each; each++) {
        if (*each == '/' || g_ascii_iscntrl(*each) || (each == stem && strchr("@.", *each)))
            *each = '_';
    }
    char *name = g_strdup(stem);
    for (unsigned number = 2; g_hash_table_contains(taken, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%u", stem, number);
    }
    g_hash_table_add(taken, name);
    return name;
}

static void add_node(TpModelReader *reader, GHashTable *taken, const struct aiNode *source,
                     uint32_t parent, unsigned depth)
{
    if (depth > TP_MODEL_MAX_DEPTH)
        tp_models_refuse("its nodes are past the limit of %d deep", TP_MODEL_MAX_DEPTH);
    if (reader->sources->len == TP_MODEL_MAX_NODES)
        tp_models_refuse("it is past the limit of %d nodes", TP_MODEL_MAX_NODES);
    struct aiVector3D scale, position;
    struct aiQuaternion turn;
    aiDecomposeMatrix(&source->mTransformation, &scale, &turn, &position);
    TpModelNode node = {
        .name = tp_model_add_text(&reader->builder, name_node(taken, source->mName.data)),
        .parent = parent,
        .place = {vector_of(position), tp_quat_normalize((TpQuat){turn.x, turn.y, turn.z, turn.w}),
                  vector_of(scale)},
    };
    uint32_t number = tp_model_add(&reader->builder, TP_MODEL_NODES, &node, 1);
    g_ptr_array_add(reader->sources, (void *)source);
    GArray *namesakes = g_hash_table_lookup(reader->named, source->mName.data)
                            ?: g_array_new(false, false, sizeof number);
    g_hash_table_insert(reader->named, (void *)source->mName.data,
                        g_array_append_val(namesakes, number));
    for (unsigned i = 0; i < source->mNumChildren; i++)
        add_node(reader, taken, source->mChildren[i], number, depth + 1);
}

/* Assimp puts one above an OBJ's objects, and above a glTF scene that has several. */
static bool is_made_up(const TpModelReader *reader, const struct aiNode *root)
{
    return root->mNumMeshes == 0 && (reader->is_obj || strcmp(root->mName.data, "ROOT") == 0) &&
           root->mNumChildren > !reader->is_obj;
}

/* Meshes */

static void add_vertices(TpModelReader *reader, const struct aiMesh *mesh, TpModelPart *part)
{
    uint32_t count = reader->builder.tables[TP_MODEL_VERTICES]->len;
    if (mesh->mNumVertices > TP_MODEL_MAX_VERTICES - count)
        tp_models_refuse("it is past the limit of %u vertices", TP_MODEL_MAX_VERTICES);
    part->vertices = (TpSpan){count, mesh->mNumVertices};
    /* Assimp gives colours of three numbers an alpha of 0. */
    bool has_alpha = false;
    for (unsigned i = 0; i < mesh->mNumVertices && mesh->mColors[0]; i++)
        has_alpha |= part->flags & TP_PART_BLENDED && mesh->mColors[0][i].a > 0;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        TpVertex vertex = {vector_of(mesh->mVertices[i]), .color = {255, 255, 255, 255}};
        if (mesh->mNormals && isfinite(tp_vec3_length(vector_of(mesh->mNormals[i]))))
            vertex.normal = tp_vec3_normalize(vector_of(mesh->mNormals[i]));
        if (mesh->mTextureCoords[0])
            vertex.uv = (TpVec2){mesh->mTextureCoords[0][i].x, mesh->mTextureCoords[0][i].y};
        if (mesh->mColors[0])
            vertex.color = tp_models_color(reader, mesh->mColors[0][i]);
        if (!has_alpha)
            vertex.color.a = 255;
        tp_model_add(&reader->builder, TP_MODEL_VERTICES, &vertex, 1);
    }
}

static void add_triangles(TpModelReader *reader, const struct aiMesh *mesh, TpModelPart *part)
{
    GArray *indices = reader->builder.tables[TP_MODEL_INDICES];
    if (mesh->mNumFaces > TP_MODEL_MAX_TRIANGLES - indices->len / 3)
        tp_models_refuse("it is past the limit of %u triangles", TP_MODEL_MAX_TRIANGLES);
    part->indices.first = indices->len;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        if (mesh->mFaces[i].mNumIndices == 3)
            g_array_append_vals(indices, mesh->mFaces[i].mIndices, 3);
        else
            tp_models_warn(reader, "its points and lines are left out");
    }
    part->indices.count = indices->len - part->indices.first;
}

/* Skins */

typedef struct {
    float weights[4];
} Strongest;

static void offer_joint(TpVertex *vertex, Strongest *strongest, uint16_t joint, float weight)
{
    int weakest = 0;
    for (int i = 1; i < 4; i++)
        weakest = strongest->weights[i] < strongest->weights[weakest] ? i : weakest;
    if (weight > strongest->weights[weakest]) {
        strongest->weights[weakest] = weight;
        vertex->joints[weakest] = joint;
    }
}

/* Keeps each vertex's four strongest joints, and only those bones that move something. */
static GArray *weigh(TpModelReader *reader, const struct aiMesh *mesh, const TpModelPart *part)
{
    TpVertex *vertices = tp_model_row(&reader->builder, TP_MODEL_VERTICES, part->vertices.first);
    g_autofree Strongest *strongest = g_new0(Strongest, mesh->mNumVertices);
    GArray *bones = g_array_new(false, false, sizeof(unsigned));
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        bool moves = false;
        for (unsigned j = 0; j < mesh->mBones[i]->mNumWeights; j++) {
            struct aiVertexWeight each = mesh->mBones[i]->mWeights[j];
            if (each.mVertexId >= mesh->mNumVertices || !(each.mWeight > 0))
                continue;
            offer_joint(&vertices[each.mVertexId], &strongest[each.mVertexId], bones->len,
                        fminf(each.mWeight, 1e6f));
            moves = true;
        }
        if (moves && g_array_append_val(bones, i)->len > TP_MODEL_MAX_JOINTS)
            tp_models_refuse("a skin is past the limit of %d joints", TP_MODEL_MAX_JOINTS);
    }
    for (unsigned i = 0; i < mesh->mNumVertices && bones->len > 0; i++) {
        const float *weights = strongest[i].weights;
        float most = fmaxf(fmaxf(weights[0], weights[1]), fmaxf(weights[2], weights[3]));
        for (int j = 0; j < 4; j++)
            vertices[i].weights[j] = most > 0 ? lroundf(weights[j] / most * 255) : j == 0;
    }
    return bones;
}

static bool is_under(TpModelReader *reader, uint32_t node, uint32_t ancestor)
{
    while (node != TP_MODEL_NONE && node != ancestor)
        node = ((const TpModelNode *)tp_model_row(&reader->builder, TP_MODEL_NODES, node))->parent;
    return node == ancestor;
}

/* Assimp names a bone's node. Of several with that name, it is the closest relative of the skin. */
static uint32_t find_joint(TpModelReader *reader, const char *name, uint32_t skin)
{
    const GArray *namesakes = g_hash_table_lookup(reader->named, name);
    if (!namesakes)
        tp_models_refuse("the joint '%s' is not in its scene", name);
    for (uint32_t above = skin;;) {
        for (guint i = 0; i < namesakes->len; i++) {
            if (is_under(reader, g_array_index(namesakes, uint32_t, i), above))
                return g_array_index(namesakes, uint32_t, i);
        }
        above =
            ((const TpModelNode *)tp_model_row(&reader->builder, TP_MODEL_NODES, above))->parent;
    }
}

static void add_joints(TpModelReader *reader, const struct aiMesh *mesh, const GArray *bones,
                       uint32_t node, TpModelPart *part)
{
    TpModelBuilder *builder = &reader->builder;
    part->joints = (TpSpan){builder->tables[TP_MODEL_JOINTS]->len, bones->len};
    for (guint i = 0; i < bones->len; i++) {
        const struct aiBone *bone = mesh->mBones[g_array_index(bones, unsigned, i)];
        TpModelJoint joint = {find_joint(reader, bone->mName.data, node),
                              affine_of(bone->mOffsetMatrix)};
        tp_model_add(builder, TP_MODEL_JOINTS, &joint, 1);
    }
    const TpVertex *vertices = tp_model_row(builder, TP_MODEL_VERTICES, part->vertices.first);
    for (uint32_t i = 0; i < part->vertices.count && bones->len > 0; i++) {
        for (int j = 0; j < 4; j++) {
            TpModelJoint *joint =
                tp_model_row(builder, TP_MODEL_JOINTS, part->joints.first + vertices[i].joints[j]);
            if (vertices[i].weights[j] > 0)
                joint->reach =
                    fmaxf(joint->reach,
                          tp_vec3_length(tp_affine_point(&joint->unbind, vertices[i].position)));
        }
    }
}

/* Parts */

static void make_shared(TpModelReader *reader, const struct aiMesh *mesh, Shared *shared)
{
    shared->is_made = true;
    if (!mesh->mVertices || mesh->mNumVertices == 0 || !mesh->mFaces)
        return;
    if (mesh->mMaterialIndex >= reader->scene->mNumMaterials)
        tp_models_refuse("a mesh has a material that is not there");
    if (mesh->mNumAnimMeshes > 0)
        tp_models_warn(reader, "its morph targets are left out");
    add_triangles(reader, mesh, &shared->part);
    if (shared->part.indices.count == 0)
        return;
    tp_models_dress(reader, reader->scene->mMaterials[mesh->mMaterialIndex], &shared->part);
    add_vertices(reader, mesh, &shared->part);
    tp_model_enclose(&reader->builder, &shared->part);
    shared->bones = weigh(reader, mesh, &shared->part);
}

static void add_parts(TpModelReader *reader, Shared *shared, uint32_t number)
{
    const struct aiNode *source = reader->sources->pdata[number];
    GArray *parts = reader->builder.tables[TP_MODEL_PARTS];
    uint32_t first = parts->len;
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        unsigned index = source->mMeshes[i];
        if (index >= reader->scene->mNumMeshes)
            tp_models_refuse("a node has a mesh that is not there");
        if (parts->len == TP_MODEL_MAX_PARTS)
            tp_models_refuse("it is past the limit of %d meshes", TP_MODEL_MAX_PARTS);
        const struct aiMesh *mesh = reader->scene->mMeshes[index];
        if (!shared[index].is_made)
            make_shared(reader, mesh, &shared[index]);
        TpModelPart part = shared[index].part;
        if (part.indices.count == 0)
            continue;
        add_joints(reader, mesh, shared[index].bones, number, &part);
        g_array_append_val(parts, part);
    }
    TpModelNode *node = tp_model_row(&reader->builder, TP_MODEL_NODES, number);
    node->parts = (TpSpan){first, parts->len - first};
}

void tp_models_add_nodes(TpModelReader *reader)
{
    const struct aiNode *root = reader->scene->mRootNode;
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (is_made_up(reader, root)) {
        for (unsigned i = 0; i < root->mNumChildren; i++)
            add_node(reader, taken, root->mChildren[i], TP_MODEL_NONE, 1);
    } else {
        add_node(reader, taken, root, TP_MODEL_NONE, 1);
    }
    g_autofree Shared *shared = g_new0(Shared, reader->scene->mNumMeshes + 1);
    for (uint32_t i = 0; i < reader->sources->len; i++)
        add_parts(reader, shared, i);
}
