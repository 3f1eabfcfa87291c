/* From the ECS's columns to the device's memory, in one walk. Each part of a Mesh that is in view,
 * or may cast a shadow into it, is written once, wherever it comes in the walk. The order then
 * lists their numbers draw by draw: the shadow map's, the opaque batches', and what is translucent
 * from back to front. */
#pragma once

#include "render/meshes/library.h"
#include "render/meshes/outlook.h"

/* An instance is in the order at most once for the picture, and once for each cascade. */
#define TP_ORDERS_AN_INSTANCE (1 + MESH_CASCADES)

typedef enum {
    TP_MESH_CASTING,
    TP_MESH_OPAQUE,
    TP_MESH_TRANSLUCENT,
} TpMeshStage;

typedef struct {
    TpMeshBatch *batch;
    TpMeshStage stage;
    uint32_t first, count; /* in the order */
} TpMeshDraw;

typedef struct {
    uint32_t count; /* instances and joints; more than the capacity if they did not fit */
    uint32_t seen;
    GArray *draws; /* TpMeshDraw, by stage */

    /* Private. */
    TpMeshInstance *memory;
    uint32_t capacity;
    GPtrArray *batches;
    GArray *translucent, *keys, *spare_keys;
} TpMeshInstances;

void tp_mesh_instances_init(TpMeshInstances *instances);
void tp_mesh_instances_clear(TpMeshInstances *instances);

/* `memory` has room for `capacity` instances, and then for their order. */
bool tp_mesh_instances_gather(TpMeshInstances *instances, void *memory, uint32_t capacity,
                              TpWorld *world, TpMeshLibrary *library, TpPosing *posing,
                              const TpOutlook *outlook, GError **error);
