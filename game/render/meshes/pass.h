/* Draws the 3D part of a picture: the sun's shadow map, and then the meshes and the sky. */
#pragma once

#include "assets/database.h"
#include "render/picture.h"

typedef struct TpMeshPass TpMeshPass;

/* Further parts of meshes and joints of skins in a picture are left out, with a warning. */
#define TP_MAX_MESH_INSTANCES (1u << 20)

/* Whether the picture has any 3D. One that has none needs no pass. */
bool tp_mesh_pass_wanted(const TpPicture *picture);

/* `assets` outlives it, and may be NULL. */
TpMeshPass *tp_mesh_pass_new(TpDevice *device, TpAssets *assets);
void tp_mesh_pass_free(TpMeshPass *pass);

/* Records passes of its own into `target`, of TP_CANVAS_FORMAT, and a barrier after them. They
 * cover every pixel, unless the picture `is_over` another. */
bool tp_mesh_pass_record(TpMeshPass *pass, TpCommands *commands, TpTexture *target,
                         TpScratch *scratch, const TpPicture *picture, GError **error);

/* Of the last picture: the parts of meshes in view, and the draws for all meshes. */
void tp_mesh_pass_count(const TpMeshPass *pass, uint32_t *meshes, uint32_t *draws);
