/* What meshes are drawn with, on the device: triangles, textures, and the batches that share both.
 * Each is made on first use, and all are dropped when a model or a texture changes. */
#pragma once

#include "render/meshes/posing.h"
#include "rhi/rhi.h"

/* Buffers that pictures take turns to fill. */
#define TP_MESH_RING 3

typedef struct {
    uint32_t *items;
    uint32_t count, capacity;
} TpNumbers;

/* All instances of this take one draw in a pass, unless they are translucent. */
typedef struct {
    struct TpMeshBatchKey {
        TpBuffer *vertices;
        TpBuffer *indices;
        TpTexture *texture; /* NULL for none */
        uint32_t first_index;
        bool pixelated, clamped, two_sided;
    } key;
    const TpModelPart *part;
    float cutoff;
    TpDescriptorSet *sets[TP_MESH_RING]; /* the pass's to make */

    /* In the picture in hand: entries of the order, for the picture and for the shadow map. */
    TpNumbers seen, casting;
    bool is_listed;
} TpMeshBatch;

typedef struct {
    const TpModelPart *part;
    const TpAffine *within;  /* its place in the entity's space; NULL if that is its own */
    TpMeshBatch *batches[2]; /* the second for when it is mirrored, and so seen from inside */
} TpMeshPiece;

/* All that the names in a Mesh come to. */
typedef struct {
    TpMeshSource source;
    uint32_t count;
    TpMeshPiece pieces[];
} TpMeshLook;

typedef struct TpMeshLibrary TpMeshLibrary;

/* `assets` outlives it, and may be NULL. */
TpMeshLibrary *tp_mesh_library_new(TpDevice *device, TpAssets *assets);
void tp_mesh_library_free(TpMeshLibrary *library);

/* Starts a picture. Looks and batches from before may be gone. */
void tp_mesh_library_begin(TpMeshLibrary *library, const TpStore *store);

/* Fails only if the device does. What cannot be loaded is chequered, with a warning about `user`.
 */
const TpMeshLook *tp_mesh_library_look(TpMeshLibrary *library, const Mesh *mesh, TpEntity user,
                                       GError **error);

/* Frees every batch's set for one buffer of the ring. */
void tp_mesh_library_drop_sets(TpMeshLibrary *library, unsigned turn);

static inline bool tp_meshes_look_alike(const Mesh *a, const Mesh *b)
{
    return a->shape == b->shape && a->texture.handle == b->texture.handle &&
           a->model.handle == b->model.handle && a->node.handle == b->node.handle &&
           a->pixelated == b->pixelated;
}
