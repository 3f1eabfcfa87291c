#include "render/meshes/instances.h"

#include "physics/sort.h"
#include <tephra/sprite.h>

/* What is fainter casts no shadow. */
#define LEAST_CASTING_ALPHA 128

typedef struct {
    TpMeshBatch *batch;
    uint32_t number;
} Translucent;

typedef struct {
    TpMeshInstances *instances;
    TpPosing *posing;
    const TpOutlook *outlook;
} Walk;

void tp_mesh_instances_init(TpMeshInstances *instances)
{
    *instances = (TpMeshInstances){
        .draws = g_array_new(false, false, sizeof(TpMeshDraw)),
        .batches = g_ptr_array_new(),
        .translucent = g_array_new(false, false, sizeof(Translucent)),
        .keys = g_array_new(false, false, sizeof(TpSortKey)),
        .spare_keys = g_array_new(false, false, sizeof(TpSortKey)),
    };
}

void tp_mesh_instances_clear(TpMeshInstances *instances)
{
    g_array_unref(instances->draws);
    g_ptr_array_unref(instances->batches);
    g_array_unref(instances->translucent);
    g_array_unref(instances->keys);
    g_array_unref(instances->spare_keys);
}

static inline void push(TpNumbers *numbers, uint32_t number)
{
    if (G_UNLIKELY(numbers->count == numbers->capacity)) {
        numbers->capacity = MAX(2 * numbers->capacity, 16);
        numbers->items = g_renew(uint32_t, numbers->items, numbers->capacity);
    }
    numbers->items[numbers->count++] = number;
}

static void add_translucent(const Walk *walk, TpMeshBatch *batch, uint32_t number, TpVec3 centre)
{
    TpMeshInstances *instances = walk->instances;
    /* The bits of floats that are not negative rise with them. */
    float depth = fmaxf(tp_row_apply(walk->outlook->frame.forward, centre), 0);
    uint32_t bits;
    memcpy(&bits, &depth, sizeof bits);
    g_array_append_vals(instances->keys, &(TpSortKey){~bits, instances->translucent->len}, 1);
    g_array_append_vals(instances->translucent, &(Translucent){batch, number}, 1);
}

static inline uint32_t finish_of(const Mesh *mesh, const TpModelPart *part)
{
    float gloss = part->gloss < 0 ? mesh->gloss : part->gloss, glow = mesh->glow + part->glow;
    uint32_t low = gloss > 0 ? (uint32_t)(MIN(gloss, 1) * 255) : 0;
    return low | (glow > 0 ? (uint32_t)(MIN(glow, 255) * 256) : 0) << 8;
}

/* Returns the instance, for its place to be written, or NULL if it is not drawn. It is followed by
 * room for `joints`. */
__attribute__((always_inline)) static inline TpMeshInstance *
admit(const Walk *walk, const Mesh *mesh, const TpMeshPiece *piece, TpVec3 centre, float radius,
      const TpAffine *matrix, uint32_t joints)
{
    TpMeshInstances *instances = walk->instances;
    const TpModelPart *part = piece->part;
    unsigned alpha = mesh->color.a * part->color.a / 255;
    bool is_seen = tp_outlook_sees(walk->outlook, centre, radius) && alpha > 0;
    unsigned cascades = mesh->shadowless || alpha < LEAST_CASTING_ALPHA
                            ? 0
                            : tp_outlook_cascades(walk->outlook, centre, radius);
    if (!is_seen && !cascades)
        return NULL;
    uint32_t number = instances->count;
    instances->count = MIN(number + 1 + joints, UINT32_MAX / 2);
    if (G_UNLIKELY(instances->count > instances->capacity))
        return NULL;

    TpMeshBatch *batch = piece->batches[tp_affine_mirrors(matrix)];
    if (G_UNLIKELY(!batch->is_listed)) {
        batch->is_listed = true;
        g_ptr_array_add(instances->batches, batch);
    }
    for (; cascades; cascades &= cascades - 1)
        push(&batch->casting, number | (uint32_t)__builtin_ctz(cascades) << MESH_CASCADE_SHIFT);
    instances->seen += is_seen;
    if (is_seen && (alpha < 255 || part->flags & TP_PART_BLENDED))
        add_translucent(walk, batch, number, centre);
    else if (is_seen)
        push(&batch->seen, number);

    TpMeshInstance *instance = &instances->memory[number];
    instance->color = mesh->color;
    instance->finish = finish_of(mesh, part);
    instance->tiling = (TpVec2){mesh->tiling.x != 0 ? mesh->tiling.x : 1,
                                mesh->tiling.y != 0 ? mesh->tiling.y : 1};
    return instance;
}

static void add_skin(const Walk *walk, const Mesh *mesh, const TpMeshLook *look,
                     const TpMeshPiece *piece, TpEntity entity, const TpAffine *place)
{
    TpVec4 sphere;
    uint32_t count = piece->part->joints.count;
    const TpAffine *joints =
        tp_posing_joints(walk->posing, &look->source, piece->part, entity, place, &sphere);
    TpMeshInstance *instance =
        admit(walk, mesh, piece, (TpVec3){sphere.x, sphere.y, sphere.z}, sphere.w, joints, count);
    for (uint32_t i = 0; instance && i < count; i++)
        memcpy(instance[1 + i].rows, &joints[i], sizeof *joints);
}

__attribute__((always_inline)) static inline void
add_rigid(const Walk *walk, const Mesh *mesh, const TpMeshPiece *piece, const TpAffine *matrix)
{
    const TpModelPart *part = piece->part;
    TpMeshInstance *instance = admit(walk, mesh, piece, tp_affine_point(matrix, part->centre),
                                     part->radius * tp_affine_stretch(matrix), matrix, 0);
    if (instance)
        memcpy(instance->rows, matrix, sizeof *matrix);
}

static void add_pieces(const Walk *walk, const Mesh *mesh, const TpMeshLook *look, TpEntity entity,
                       TpAffine place)
{
    for (const TpMeshPiece *piece = look->pieces; piece < look->pieces + look->count; piece++) {
        TpAffine matrix = piece->within ? tp_affine_multiply(&place, piece->within) : place;
        if (piece->part->joints.count > 0)
            add_skin(walk, mesh, look, piece, entity, &place);
        else
            add_rigid(walk, mesh, piece, &matrix);
    }
}

static bool add_rows(const Walk *walk, const TpRows *rows, TpMeshLibrary *library, GError **error)
{
    const Mesh *meshes = tp_column(rows, Mesh);
    const Transform3D *roots =
        tp_column(rows, WorldTransform) ? NULL : tp_column(rows, Transform3D);
    TpMoment moment = walk->posing->moment;
    const TpMeshLook *look = NULL;
    bool is_simple = false;
    for (uint32_t i = 0; i < rows->count; i++) {
        const Mesh *mesh = &meshes[i];
        if (i == 0 || !tp_meshes_look_alike(mesh, mesh - 1)) {
            if (!(look = tp_mesh_library_look(library, mesh, tp_rows_entity(rows, i), error)))
                return false;
            is_simple = roots && look->count == 1 && !look->pieces->within &&
                        look->pieces->part->joints.count == 0;
        }
        if (is_simple) {
            Transform3D place = roots[i];
            if (moment.lag != 0)
                tp_moment_rewind3d(moment, tp_rows_entity(rows, i), 0, &place);
            TpAffine matrix = tp_affine_of(&place);
            add_rigid(walk, mesh, look->pieces, &matrix);
        } else {
            TpEntity entity = tp_rows_entity(rows, i);
            TpMeshPlace place = tp_posing_place(walk->posing, entity);
            if (!place.is_hidden)
                add_pieces(walk, mesh, look, entity, place.matrix);
        }
    }
    return true;
}

/* The order */

static uint32_t order_batches(TpMeshInstances *instances, TpMeshStage stage, uint32_t *order,
                              uint32_t written)
{
    for (guint i = 0; i < instances->batches->len; i++) {
        TpMeshBatch *batch = instances->batches->pdata[i];
        TpNumbers *numbers = stage == TP_MESH_CASTING ? &batch->casting : &batch->seen;
        if (numbers->count == 0)
            continue;
        memcpy(order + written, numbers->items, numbers->count * sizeof *order);
        g_array_append_vals(instances->draws, &(TpMeshDraw){batch, stage, written, numbers->count},
                            1);
        written += numbers->count;
        numbers->count = 0;
        batch->is_listed = false;
    }
    return written;
}

static void order_translucent(TpMeshInstances *instances, uint32_t *order, uint32_t written)
{
    uint32_t count = instances->keys->len;
    const TpSortKey *sorted =
        tp_sort_keys((void *)instances->keys->data,
                     (void *)g_array_set_size(instances->spare_keys, count)->data, count);
    GArray *draws = instances->draws;
    const TpMeshBatch *last = NULL;
    for (uint32_t i = 0; i < count; i++) {
        Translucent each = g_array_index(instances->translucent, Translucent, sorted[i].index);
        if (each.batch != last)
            g_array_append_vals(draws, &(TpMeshDraw){each.batch, TP_MESH_TRANSLUCENT, written}, 1);
        g_array_index(draws, TpMeshDraw, draws->len - 1).count++;
        order[written++] = each.number;
        each.batch->is_listed = false;
        last = each.batch;
    }
}

bool tp_mesh_instances_gather(TpMeshInstances *instances, void *memory, uint32_t capacity,
                              TpWorld *world, TpMeshLibrary *library, TpPosing *posing,
                              const TpOutlook *outlook, GError **error)
{
    instances->memory = memory;
    instances->capacity = capacity;
    instances->count = instances->seen = 0;
    g_array_set_size(instances->draws, 0);
    g_ptr_array_set_size(instances->batches, 0);
    g_array_set_size(instances->translucent, 0);
    g_array_set_size(instances->keys, 0);

    Walk walk = {instances, posing, outlook};
    bool is_whole = true;
    TpRows rows = tp_query(world, .with = {TP_ID(Mesh)}, .without = {TP_ID(Hidden)});
    while (is_whole && tp_rows_next(&rows))
        is_whole = add_rows(&walk, &rows, library, error);

    /* Also after a failure, since this leaves the batches empty for the next picture. */
    uint32_t *order = (uint32_t *)(instances->memory + capacity);
    uint32_t written = order_batches(instances, TP_MESH_CASTING, order, 0);
    order_translucent(instances, order, order_batches(instances, TP_MESH_OPAQUE, order, written));
    return is_whole;
}
