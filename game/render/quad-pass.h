/* Draws all of a picture that is made of quads: everything in 2D but the sand. */
#pragma once

#include "assets/database.h"
#include "render/picture.h"
#include "render/quads.h"

typedef struct TpQuadPass TpQuadPass;

/* Further quads of a picture are left out, with a warning. */
#define TP_MAX_QUADS (1u << 22)

/* `assets` outlives it, and may be NULL. */
TpQuadPass *tp_quad_pass_new(TpDevice *device, TpAssets *assets, GError **error);
void tp_quad_pass_free(TpQuadPass *pass);

/* Before the device's pass, with a barrier between: gathers, sorts, and records uploads. */
bool tp_quad_pass_prepare(TpQuadPass *pass, TpCommands *commands, const TpPicture *picture,
                          GError **error);

/* Next, with the light map if there is one. The overlay is never lit. */
bool tp_quad_pass_light(TpQuadPass *pass, const TpCamera *camera, const TpPatch *light_map,
                        GError **error);

/* Call if the commands that it prepared were not run. */
void tp_quad_pass_abandon(TpQuadPass *pass);

bool tp_quad_pass_has(const TpQuadPass *pass, TpStratum stratum);

/* Inside a pass into TP_CANVAS_FORMAT. */
void tp_quad_pass_draw(TpQuadPass *pass, TpCommands *commands, TpStratum stratum);

/* Of the picture last prepared. */
const TpQuads *tp_quad_pass_quads(const TpQuadPass *pass);
