/* What a Mesh draws, and where. Drawing and picking both go through this.
 *
 * No component holds a 3D entity's place in the world, so worlds without 3D pay nothing for one.
 * Places are worked out when they are asked for, and those of parents are kept, by slot. */
#pragma once

#include "assets/database.h"
#include "models/affine.h"
#include "render/motion.h"

typedef struct {
    const TpModel *model; /* good until the asset database changes */
    const TpAsset *asset; /* NULL for a shape */
    TpSpan nodes;
    bool is_whole;       /* the entity stands for the model, and not for one of its nodes */
    bool is_placeholder; /* for a model or a node that is not there */
} TpMeshSource;

TpMeshSource tp_mesh_source(TpAssets *assets, const TpStore *store, const Mesh *mesh,
                            TpEntity user);

typedef struct {
    TpAffine matrix;
    bool is_hidden;
} TpMeshPlace;

typedef struct {
    const TpWorld *world;
    TpMoment moment;
    uint64_t round; /* marks what is kept as being of this world and moment */
    GArray *parents;
    uint64_t skin; /* likewise, as being of this skin */
    GArray *nodes;
    GArray *joints;
} TpPosing;

void tp_posing_init(TpPosing *posing);
void tp_posing_clear(TpPosing *posing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpPosing, tp_posing_clear)

/* The world must not change from here on. */
void tp_posing_begin(TpPosing *posing, const TpWorld *world, TpMoment moment);

TpMeshPlace tp_posing_place(TpPosing *posing, TpEntity entity);

/* For each joint of a skin, the matrix from the part's vertices to the world; good until the next
 * call. A joint is the entity that has its node's name, at its node's place in the tree. One that
 * is missing is at rest. `sphere` gets a centre and a radius that enclose the skin. */
const TpAffine *tp_posing_joints(TpPosing *posing, const TpMeshSource *source,
                                 const TpModelPart *part, TpEntity entity, const TpAffine *place,
                                 TpVec4 *sphere);
