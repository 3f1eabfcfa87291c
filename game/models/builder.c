#include "models/builder.h"

#include "models/affine.h"

void tp_model_builder_init(TpModelBuilder *builder)
{
    for (TpModelTable table = 0; table < TP_MODEL_TABLES; table++)
        builder->tables[table] = g_array_new(false, false, tp_model_row_size(table));
    tp_model_add_text(builder, "");
}

void tp_model_builder_clear(TpModelBuilder *builder)
{
    for (TpModelTable table = 0; table < TP_MODEL_TABLES; table++)
        g_array_unref(builder->tables[table]);
}

uint32_t tp_model_add(TpModelBuilder *builder, TpModelTable table, const void *rows, uint32_t count)
{
    return g_array_append_vals(builder->tables[table], rows, count)->len - count;
}

uint32_t tp_model_add_text(TpModelBuilder *builder, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return tp_model_add(builder, TP_MODEL_TEXTS, valid, strlen(valid) + 1);
}

void *tp_model_row(TpModelBuilder *builder, TpModelTable table, uint32_t row)
{
    g_assert(row < builder->tables[table]->len);
    return builder->tables[table]->data + row * tp_model_row_size(table);
}

void tp_model_enclose(TpModelBuilder *builder, TpModelPart *part)
{
    const TpVertex *vertices = tp_model_row(builder, TP_MODEL_VERTICES, part->vertices.first);
    TpVec3 low = vertices->position, high = low;
    for (uint32_t i = 0; i < part->vertices.count; i++) {
        TpVec3 at = vertices[i].position;
        low = (TpVec3){fminf(low.x, at.x), fminf(low.y, at.y), fminf(low.z, at.z)};
        high = (TpVec3){fmaxf(high.x, at.x), fmaxf(high.y, at.y), fmaxf(high.z, at.z)};
    }
    part->centre = tp_vec3_mix(low, high, 0.5f);
    part->radius = 0;
    for (uint32_t i = 0; i < part->vertices.count; i++)
        part->radius = fmaxf(part->radius,
                             tp_vec3_length(tp_vec3_subtract(vertices[i].position, part->centre)));
}

/* A skin at rest is taken to move as one with its first joint. */
static float reach_of(TpModelBuilder *builder, const TpModelNode *node, const TpModelPart *part)
{
    TpAffine place = node->rest;
    if (part->joints.count > 0) {
        const TpModelJoint *joint = tp_model_row(builder, TP_MODEL_JOINTS, part->joints.first);
        const TpModelNode *moved = tp_model_row(builder, TP_MODEL_NODES, joint->node);
        place = tp_affine_multiply(&moved->rest, &joint->unbind);
    }
    return tp_vec3_length(tp_affine_point(&place, part->centre)) +
           part->radius * tp_affine_stretch(&place);
}

static float place_nodes(TpModelBuilder *builder)
{
    TpModelNode *nodes = (void *)builder->tables[TP_MODEL_NODES]->data;
    uint32_t count = builder->tables[TP_MODEL_NODES]->len;
    for (uint32_t i = 0; i < count; i++) {
        nodes[i].rest = tp_affine_of(&nodes[i].place);
        if (nodes[i].parent != TP_MODEL_NONE)
            nodes[i].rest = tp_affine_multiply(&nodes[nodes[i].parent].rest, &nodes[i].rest);
    }
    float radius = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < nodes[i].parts.count; j++) {
            const TpModelPart *part =
                tp_model_row(builder, TP_MODEL_PARTS, nodes[i].parts.first + j);
            radius = fmaxf(radius, reach_of(builder, &nodes[i], part));
        }
    }
    return radius;
}

GBytes *tp_model_finish(TpModelBuilder *builder, GError **error)
{
    TpModel header = {TP_MODEL_MAGIC, TP_MODEL_VERSION, place_nodes(builder)};
    size_t size = sizeof header;
    for (TpModelTable table = 0; table < TP_MODEL_TABLES; table++) {
        header.tables[table] = (TpSpan){size, builder->tables[table]->len};
        size += (builder->tables[table]->len * tp_model_row_size(table) + 3) & ~(size_t)3;
    }
    if (size > TP_MODEL_MAX_BYTES) {
        tp_fail(error, TP_ERROR_LIMIT, "unpacked, it is past the limit of %zu MiB",
                TP_MODEL_MAX_BYTES >> 20);
        return NULL;
    }
    char *block = memcpy(g_malloc0(size), &header, sizeof header);
    for (TpModelTable table = 0; table < TP_MODEL_TABLES; table++) {
        if (header.tables[table].count > 0)
            memcpy(block + header.tables[table].first, builder->tables[table]->data,
                   header.tables[table].count * tp_model_row_size(table));
    }
    return g_bytes_new_take(block, size);
}
