/* The built-in shapes. The flat ones are made of faces, and the round ones are turned from a
 * profile, as on a lathe. */
#include "models/builder.h"

#define SECTORS 32
#define QUARTER_RINGS 8

static void add_vertex(TpModelBuilder *builder, TpVec3 position, TpVec3 normal, TpVec2 uv)
{
    tp_model_add(builder, TP_MODEL_VERTICES,
                 &(TpVertex){position, normal, uv, {255, 255, 255, 255}}, 1);
}

static void add_triangle(TpModelBuilder *builder, uint32_t a, uint32_t b, uint32_t c)
{
    tp_model_add(builder, TP_MODEL_INDICES, (uint32_t[]){a, b, c}, 3);
}

static void add_face(TpModelBuilder *builder, TpVec3 normal, float distance)
{
    TpVec3 up = normal.y != 0 ? tp_vec3_scale(TP_FORWARD, normal.y) : TP_UP;
    TpVec3 right = tp_vec3_cross(up, normal);
    uint32_t first = builder->tables[TP_MODEL_VERTICES]->len;
    static const TpVec2 corners[] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    for (int i = 0; i < 4; i++) {
        TpVec3 aside = tp_vec3_add(tp_vec3_scale(right, corners[i].x - 0.5f),
                                   tp_vec3_scale(up, 0.5f - corners[i].y));
        add_vertex(builder, tp_vec3_add(tp_vec3_scale(normal, distance), aside), normal,
                   corners[i]);
    }
    add_triangle(builder, first, first + 1, first + 2);
    add_triangle(builder, first, first + 2, first + 3);
}

typedef struct {
    float radius, y;
    TpVec2 normal; /* outwards, and up */
    float v;
} Ring;

/* From the top down. A texture's seam is at the back, and lies flat on what faces up or down. */
static void add_turned(TpModelBuilder *builder, const Ring *rings, int count, bool is_flat)
{
    uint32_t first = builder->tables[TP_MODEL_VERTICES]->len;
    for (const Ring *ring = rings; ring < rings + count; ring++) {
        for (int i = 0; i <= SECTORS; i++) {
            float angle = (float)(i % SECTORS) * (float)(2 * G_PI / SECTORS);
            TpVec2 out = {-sinf(angle), -cosf(angle)};
            TpVec3 at = {out.x * ring->radius, ring->y, out.y * ring->radius};
            add_vertex(builder, at,
                       (TpVec3){out.x * ring->normal.x, ring->normal.y, out.y * ring->normal.x},
                       is_flat ? (TpVec2){0.5f + at.x, 0.5f + at.z * ring->normal.y}
                               : (TpVec2){(float)i / SECTORS, ring->v});
        }
    }
    for (int ring = 0; ring + 1 < count; ring++) {
        for (int i = 0; i < SECTORS; i++) {
            uint32_t above = first + ring * (SECTORS + 1) + i, below = above + SECTORS + 1;
            if (rings[ring + 1].radius > 0)
                add_triangle(builder, above, below, below + 1);
            if (rings[ring].radius > 0)
                add_triangle(builder, above, below + 1, above + 1);
        }
    }
}

/* Two half spheres, `gap` apart. */
static void add_round(TpModelBuilder *builder, float gap)
{
    Ring rings[2 * QUARTER_RINGS + 2];
    int count = 0;
    for (int half = 0; half < 2; half++) {
        for (int i = half && gap == 0; i <= QUARTER_RINGS; i++) {
            int step = half * QUARTER_RINGS + i;
            float angle = (float)step * (float)(G_PI / 2 / QUARTER_RINGS);
            TpVec2 normal = {step == 2 * QUARTER_RINGS ? 0 : sinf(angle), cosf(angle)};
            rings[count++] = (Ring){normal.x / 2, (normal.y + (half ? -gap : gap)) / 2, normal,
                                    (angle / 2 + (float)half * gap) / ((float)G_PI / 2 + gap)};
        }
    }
    add_turned(builder, rings, count, false);
}

static void add_shape(TpModelBuilder *builder, TpMeshShape shape)
{
    static const TpVec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    switch (shape) {
    case TP_MESH_CUBE:
        for (int i = 0; i < 6; i++)
            add_face(builder, tp_vec3_scale(axes[i / 2], i % 2 ? -1 : 1), 0.5f);
        break;
    case TP_MESH_PLANE:
        add_face(builder, TP_UP, 0);
        break;
    case TP_MESH_CYLINDER:
        add_turned(builder, (Ring[]){{0, 0.5f, {0, 1}}, {0.5f, 0.5f, {0, 1}}}, 2, true);
        add_turned(builder, (Ring[]){{0.5f, 0.5f, {1, 0}, 0}, {0.5f, -0.5f, {1, 0}, 1}}, 2, false);
        add_turned(builder, (Ring[]){{0.5f, -0.5f, {0, -1}}, {0, -0.5f, {0, -1}}}, 2, true);
        break;
    case TP_MESH_SPHERE:
    case TP_MESH_CAPSULE:
        add_round(builder, shape == TP_MESH_CAPSULE);
    }
}

static GBytes *make_shape(TpMeshShape shape)
{
    g_auto(TpModelBuilder) builder;
    tp_model_builder_init(&builder);
    add_shape(&builder, shape);
    TpModelPart part = {
        .vertices.count = builder.tables[TP_MODEL_VERTICES]->len,
        .indices.count = builder.tables[TP_MODEL_INDICES]->len,
        .color = {255, 255, 255, 255},
        .image = TP_MODEL_NONE,
        .flags = shape == TP_MESH_PLANE ? TP_PART_TWO_SIDED : 0,
        .gloss = -1,
    };
    tp_model_enclose(&builder, &part);
    tp_model_add(&builder, TP_MODEL_PARTS, &part, 1);
    TpModelNode node = {.parent = TP_MODEL_NONE, tp_transform3d_at(0, 0, 0), .parts = {0, 1}};
    tp_model_add(&builder, TP_MODEL_NODES, &node, 1);
    return tp_model_finish(&builder, NULL);
}

const TpModel *tp_shape_model(TpMeshShape shape)
{
    static GBytes *made[TP_MESH_CAPSULE + 1];
    shape = shape < G_N_ELEMENTS(made) ? shape : TP_MESH_CUBE;
    if (g_once_init_enter(&made[shape]))
        g_once_init_leave(&made[shape], make_shape(shape));
    return g_bytes_get_data(made[shape], NULL);
}
