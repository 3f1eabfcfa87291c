/* Draws stages. It starts the graphics device only when a picture is first wanted, so a headless
 * game with CPU sand runs where there is none. */
#pragma once

#include "app/shown.h"
#include "platform/platform.h"
#include "render/renderer.h"

typedef struct TpGraphics TpGraphics;

struct TpLayout;

/* The arguments outlive it. */
TpGraphics *tp_graphics_new(TpPlatform *platform, TpAssets *assets, struct TpLayout *layout);
void tp_graphics_free(TpGraphics *graphics);

/* For all views. */
void tp_graphics_set_effects(TpGraphics *graphics, TpEffectsLevel level);
TpEffectsLevel tp_graphics_effects(const TpGraphics *graphics);

/* Of the game's own view: the window, and screenshots. */
TpShown *tp_graphics_window_shown(TpGraphics *graphics);

/* Frees all that it made with the device. The next new canvas makes it again. */
void tp_graphics_drop_device(TpGraphics *graphics);

TpCanvas *tp_graphics_new_canvas(TpGraphics *graphics, GError **error);

/* What the game's own camera sees in a frame of `size`. */
TpCamera tp_graphics_camera(const TpStage *stage, TpIVec2 size);

/* The same in the game's window, at the display's scale. */
TpCamera tp_graphics_window_camera(const TpGraphics *graphics, const TpStage *stage,
                                   TpMoment moment);

/* What the game's own 3D camera sees in the frame of a 2D one. */
TpCamera3D tp_graphics_camera3d(const TpGraphics *graphics, const TpStage *stage,
                                const TpCamera *frame);

/* The centre of the window's view, which parallax follows. */
TpVec2 tp_graphics_eye(const TpGraphics *graphics, const TpStage *stage, TpMoment moment);

bool tp_graphics_draw(TpGraphics *graphics, TpCanvas *canvas, const TpStage *stage,
                      const TpCamera *camera, const TpShown *shown, GError **error);

/* Both draw the game's own view, at the window's size. */
bool tp_graphics_present(TpGraphics *graphics, const TpStage *stage, TpMoment moment,
                         GError **error);
bool tp_graphics_screenshot(TpGraphics *graphics, const TpStage *stage, const char *path,
                            GError **error);
