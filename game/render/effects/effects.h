/* Lights, shading, bloom and the heat view. The renderer calls these in the order given here.
 *
 * Light is applied as things are drawn, from a light map that is made first. So a sprite that adds
 * its colour and a cell that glows stay bright in the dark, and a software device is spared a pass
 * over every pixel. A picture that needs no effect does not come through here at all. */
#pragma once

#include "render/effects/painter.h"
#include "render/placing.h"

#include <tephra/project.h>

typedef struct TpEffects TpEffects;

/* How a view is drawn. */
typedef struct {
    TpEffectsLevel level;
    bool heat; /* cells show their temperature, and nothing is lit */
} TpLook;

/* Records what brings the cells in `area` up to date, and describes them. */
typedef bool TpCellSource(void *context, TpCommands *commands, TpRect area, TpCells *cells,
                          GError **error);

typedef struct {
    TpCommands *commands;
    TpTexture *target;
    TpScratch *scratch;
    const TpCamera *camera;
    TpWorld *world;
    TpPlacing placing;
    TpLook look;
    TpColor background;  /* premultiplied */
    bool has_backdrop;   /* something is drawn between the background and the sand */
    TpCellSource *cells; /* NULL if there is no sand */
    void *cells_context;
} TpEffectsScene;

/* The level that TP_EFFECTS_AUTO means on the device; any other is itself. */
TpEffectsLevel tp_effects_level_on(TpDevice *device, TpEffectsLevel level);

TpEffects *tp_effects_new(TpDevice *device, GError **error);
void tp_effects_free(TpEffects *effects);

/* Whether the picture needs any of the calls below. */
bool tp_effects_wanted(const TpEffects *effects, const TpEffectsScene *scene);

/* Before the picture's pass. The scene must last until the end. */
bool tp_effects_begin(TpEffects *effects, const TpEffectsScene *scene, GError **error);

/* What sprites are lit by, or NULL. */
const TpPatch *tp_effects_light_map(const TpEffects *effects);

/* Inside the pass: first of all, and in the sand's place. Together they cover every pixel. */
void tp_effects_draw_background(TpEffects *effects);
void tp_effects_draw_cells(TpEffects *effects);

/* After the pass: adds bloom. Reports anything that failed since the beginning. */
bool tp_effects_end(TpEffects *effects, GError **error);
