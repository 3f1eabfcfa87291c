/* What is known of a 3D world without drawing it: its triangles, their bounds, what a ray meets,
 * and the camera. None of it needs graphics. `assets` has the models, and may be NULL. */
#pragma once

#include "assets/database.h"
#include "render/motion.h"

#include <tephra/camera.h>
#include <tephra/mesh.h>

/* Appends what a Mesh draws, in its entity's own space: TpVec3 to `positions`, and three uint32_t
 * for each triangle, anticlockwise from outside, to `indices`. A skin is at rest, and a model that
 * cannot be read is its placeholder, a cube. A model's triangles change only when
 * tp_assets_revision(assets, TP_ASSET_MODEL) does. */
void tp_mesh_triangles(TpAssets *assets, const TpStore *store, const Mesh *mesh, TpEntity user,
                       GArray *positions, GArray *indices);

typedef struct {
    TpVec3 min, max;
} TpBounds3D;

/* Around the meshes of an entity and its descendants as they are posed, along the axes of the
 * world; for entity 0, around all. Returns false if there are none. */
bool tp_mesh_bounds(TpAssets *assets, TpWorld *world, TpEntity entity, TpBounds3D *bounds);

/* The same in the entity's own space. */
bool tp_mesh_own_bounds(TpAssets *assets, TpWorld *world, TpEntity entity, TpBounds3D *bounds);

/* The nearest triangle that is drawn along the ray. */
TpMeshHit tp_mesh_pick(TpAssets *assets, TpWorld *world, TpRay3D ray);

/* What the game sees: through its Camera3D, or else through the default. Of `frame`, only the size
 * and the bars count. */
TpCamera3D tp_view_camera3d(TpAssets *assets, TpWorld *world, TpMoment moment,
                            const TpCamera *frame);
