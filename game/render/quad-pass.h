/* Draws all of a picture that is made of quads: everything in 2D but the sand. */
#pragma once

#include "render/picture.h"
#include "render/quads.h"

typedef struct TpQuadPass TpQuadPass;

/* Further quads of a picture are left out, with a warning. */
#define TP_MAX_QUADS (1u << 22)

/* Textures and fonts are looked for in `project_folder`, which may be NULL. */
TpQuadPass *tp_quad_pass_new(TpDevice *device, const char *project_folder, GError **error);
void tp_quad_pass_free(TpQuadPass *pass);

/* Drops all textures and fonts, which are then read again as they are needed. */
void tp_quad_pass_forget(TpQuadPass *pass);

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
