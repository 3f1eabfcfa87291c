/* Checking a model. What made it may have been misled by its file, so nothing is taken on trust. */
#include "models/model.h"

#include <string.h>

size_t tp_model_row_size(TpModelTable table)
{
    static const size_t sizes[TP_MODEL_TABLES] = {
        [TP_MODEL_VERTICES] = sizeof(TpVertex),
        [TP_MODEL_INDICES] = sizeof(uint32_t),
        [TP_MODEL_NODES] = sizeof(TpModelNode),
        [TP_MODEL_PARTS] = sizeof(TpModelPart),
        [TP_MODEL_JOINTS] = sizeof(TpModelJoint),
        [TP_MODEL_IMAGES] = sizeof(TpModelImage),
        [TP_MODEL_CLIPS] = sizeof(TpModelClip),
        [TP_MODEL_CHANNELS] = sizeof(TpModelChannel),
        [TP_MODEL_KEYS] = sizeof(TpModelKey),
        [TP_MODEL_FILES] = sizeof(uint32_t),
        [TP_MODEL_WARNINGS] = sizeof(uint32_t),
        [TP_MODEL_TEXTS] = 1,
        [TP_MODEL_BYTES] = 1,
    };
    return sizes[table];
}

uint32_t tp_model_find_node(const TpModel *model, const char *name)
{
    const TpModelNode *nodes = tp_model_table(model, TP_MODEL_NODES);
    for (uint32_t i = 0; i < tp_model_count(model, TP_MODEL_NODES); i++) {
        if (strcmp(tp_model_text(model, nodes[i].name), name) == 0)
            return i;
    }
    return TP_MODEL_NONE;
}

static bool has_span(const TpModel *model, TpModelTable table, TpSpan span)
{
    return (uint64_t)span.first + span.count <= tp_model_count(model, table);
}

static bool has_row(const TpModel *model, TpModelTable table, uint32_t row)
{
    return row < tp_model_count(model, table);
}

static bool has_text(const TpModel *model, uint32_t text)
{
    return has_row(model, TP_MODEL_TEXTS, text) &&
           g_utf8_validate(tp_model_text(model, text), -1, NULL);
}

/* Of a struct that has nothing but floats. */
static bool is_finite(const void *floats, size_t size)
{
    for (size_t offset = 0; offset < size; offset += sizeof(float)) {
        float number;
        memcpy(&number, (const char *)floats + offset, sizeof number);
        if (!isfinite(number))
            return false;
    }
    return true;
}

#define IS_FINITE(value) is_finite(&(value), sizeof(value))

/* Each of these returns what is wrong with a row, or NULL. */

static const char *check_vertex(const TpModel *model, const void *row, uint32_t number)
{
    const TpVertex *vertex = row;
    return IS_FINITE(vertex->position) && IS_FINITE(vertex->normal) && IS_FINITE(vertex->uv)
               ? NULL
               : "a vertex has a number that is not finite";
}

static const char *check_node(const TpModel *model, const void *row, uint32_t number)
{
    const TpModelNode *node = row, *nodes = tp_model_table(model, TP_MODEL_NODES);
    if (!has_text(model, node->name) || !has_span(model, TP_MODEL_PARTS, node->parts) ||
        (node->parent != TP_MODEL_NONE && node->parent >= number))
        return "a node refers to something that is not there";
    unsigned depth = 1;
    for (uint32_t each = node->parent; each != TP_MODEL_NONE; each = nodes[each].parent)
        depth++;
    if (depth > TP_MODEL_MAX_DEPTH)
        return "its nodes are nested too deeply";
    return IS_FINITE(node->place) && IS_FINITE(node->rest)
               ? NULL
               : "a node has a number that is not finite";
}

static const char *check_triangles(const TpModel *model, const TpModelPart *part)
{
    const uint32_t *indices = tp_model_table(model, TP_MODEL_INDICES);
    for (uint32_t i = 0; i < part->indices.count; i++) {
        if (indices[part->indices.first + i] >= part->vertices.count)
            return "a triangle has a vertex that is not there";
    }
    const TpVertex *vertices = tp_model_table(model, TP_MODEL_VERTICES);
    for (uint32_t i = 0; part->joints.count > 0 && i < part->vertices.count; i++) {
        const TpVertex *vertex = &vertices[part->vertices.first + i];
        unsigned weights = 0, last_joint = 0;
        for (int j = 0; j < 4; j++) {
            weights += vertex->weights[j];
            last_joint = MAX(last_joint, vertex->joints[j]);
        }
        if (weights == 0 || last_joint >= part->joints.count)
            return "a vertex follows a joint that is not there";
    }
    return NULL;
}

static const char *check_part(const TpModel *model, const void *row, uint32_t number)
{
    const TpModelPart *part = row;
    if (!has_span(model, TP_MODEL_VERTICES, part->vertices) ||
        !has_span(model, TP_MODEL_INDICES, part->indices) ||
        !has_span(model, TP_MODEL_JOINTS, part->joints) || part->indices.count == 0 ||
        part->indices.count % 3 != 0 || part->joints.count > TP_MODEL_MAX_JOINTS ||
        (part->image != TP_MODEL_NONE && !has_row(model, TP_MODEL_IMAGES, part->image)))
        return "a mesh refers to something that is not there";
    if (!IS_FINITE(part->centre) ||
        !isfinite(part->radius + part->gloss + part->glow + part->cutoff))
        return "a mesh has a number that is not finite";
    return NULL;
}

static const char *check_joint(const TpModel *model, const void *row, uint32_t number)
{
    const TpModelJoint *joint = row;
    if (!has_row(model, TP_MODEL_NODES, joint->node))
        return "a joint is no node";
    return IS_FINITE(joint->unbind) && isfinite(joint->reach)
               ? NULL
               : "a joint has a number that is not finite";
}

static const char *check_image(const TpModel *model, const void *row, uint32_t number)
{
    const TpModelImage *image = row;
    return has_text(model, image->path) && has_span(model, TP_MODEL_BYTES, image->bytes)
               ? NULL
               : "an image is not there";
}

static const char *check_clip(const TpModel *model, const void *row, uint32_t number)
{
    const TpModelClip *clip = row;
    return has_text(model, clip->name) && has_span(model, TP_MODEL_CHANNELS, clip->channels) &&
                   isfinite(clip->seconds)
               ? NULL
               : "an animation is damaged";
}

static const char *check_channel(const TpModel *model, const void *row, uint32_t number)
{
    const TpModelChannel *channel = row;
    return has_row(model, TP_MODEL_NODES, channel->node) && channel->kind < TP_CHANNEL_KINDS &&
                   channel->keys.count > 0 && has_span(model, TP_MODEL_KEYS, channel->keys)
               ? NULL
               : "an animation refers to something that is not there";
}

static const char *check_key(const TpModel *model, const void *row, uint32_t number)
{
    return is_finite(row, sizeof(TpModelKey)) ? NULL
                                              : "an animation has a number that is not finite";
}

static const char *check_listed(const TpModel *model, const void *row, uint32_t number)
{
    return has_text(model, *(const uint32_t *)row) ? NULL : "a name is not there";
}

static const char *check_header(const TpModel *model, size_t size)
{
    for (TpModelTable table = 0; table < TP_MODEL_TABLES; table++) {
        TpSpan span = model->tables[table];
        if (span.first % 4 != 0 || span.first + span.count * tp_model_row_size(table) > size)
            return "it is cut short";
    }
    uint32_t texts = tp_model_count(model, TP_MODEL_TEXTS);
    if (texts == 0 || *tp_model_text(model, texts - 1))
        return "it is cut short";
    if (tp_model_count(model, TP_MODEL_NODES) > TP_MODEL_MAX_NODES ||
        tp_model_count(model, TP_MODEL_PARTS) > TP_MODEL_MAX_PARTS)
        return "it has too many nodes or meshes";
    return tp_model_count(model, TP_MODEL_PARTS) == 0 ? "it has no triangles" : NULL;
}

/* Parts that share their triangles are walked once, or a small file could take hours. */
static const char *check_all_triangles(const TpModel *model)
{
    const TpModelPart *parts = tp_model_table(model, TP_MODEL_PARTS);
    g_autoptr(GHashTable) walked = g_hash_table_new(NULL, NULL);
    const char *problem = NULL;
    for (uint32_t i = 0; i < tp_model_count(model, TP_MODEL_PARTS) && !problem; i++) {
        const TpModelPart *part = &parts[i];
        void *key = GUINT_TO_POINTER(part->indices.first);
        const TpModelPart *twin = g_hash_table_lookup(walked, key);
        if (!twin)
            problem = check_triangles(model, part);
        else if (twin->vertices.first != part->vertices.first ||
                 twin->vertices.count != part->vertices.count ||
                 twin->indices.count != part->indices.count ||
                 twin->joints.count != part->joints.count)
            problem = "two meshes overlap";
        g_hash_table_insert(walked, key, (void *)part);
    }
    return problem;
}

bool tp_model_verify(GBytes *bytes, GError **error)
{
    static const char *(*const checks[TP_MODEL_TABLES])(const TpModel *, const void *, uint32_t) = {
        [TP_MODEL_VERTICES] = check_vertex,  [TP_MODEL_NODES] = check_node,
        [TP_MODEL_PARTS] = check_part,       [TP_MODEL_JOINTS] = check_joint,
        [TP_MODEL_IMAGES] = check_image,     [TP_MODEL_CLIPS] = check_clip,
        [TP_MODEL_CHANNELS] = check_channel, [TP_MODEL_KEYS] = check_key,
        [TP_MODEL_FILES] = check_listed,     [TP_MODEL_WARNINGS] = check_listed,
    };
    size_t size;
    const TpModel *model = g_bytes_get_data(bytes, &size);
    if (size < sizeof *model || memcmp(model->magic, TP_MODEL_MAGIC, sizeof model->magic) != 0)
        return tp_fail(error, TP_ERROR_INVALID, "it is not a baked model");
    if (model->version != TP_MODEL_VERSION)
        return tp_fail(error, TP_ERROR_VERSION,
                       "it was baked in version %u, and this is version %d", model->version,
                       TP_MODEL_VERSION);
    const char *problem = check_header(model, size);
    for (TpModelTable table = 0; table < TP_MODEL_TABLES && !problem; table++) {
        const char *rows = tp_model_table(model, table);
        for (uint32_t i = 0; checks[table] && i < tp_model_count(model, table) && !problem; i++)
            problem = checks[table](model, rows + i * tp_model_row_size(table), i);
    }
    if (!problem)
        problem = isfinite(model->radius) ? check_all_triangles(model) : "it is of endless size";
    return !problem || tp_fail(error, TP_ERROR_INVALID, "%s", problem);
}
