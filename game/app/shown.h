/* What one view has switched on, and the overlays among that. */
#pragma once

#include "app/stage.h"
#include "physics/overlays.h"
#include <tephra/camera.h>
#include <tephra/camera3d.h>

typedef struct {
    bool heat;
    bool chunks; /* of the sand: those whose cells have just changed */
    TpPhysicsOverlays physics;
    bool roams;  /* its camera is not the game's, so the UI is drawn where the game's looks */
    bool is_3d;  /* it shows the meshes alone, through `camera3d` */
    bool ground; /* lines on the plane Y = 0, among the meshes */
    TpCamera3D camera3d;
} TpShown;

/* As commands and --show name the switches. In the game's window, they are the keys from F2 on. */
#define TP_SHOWN_COUNT 6
extern const char *const tp_shown_names[TP_SHOWN_COUNT + 1];

bool tp_shown_get(const TpShown *shown, int index);

/* The grid has two modes, so switching one on switches the other off. */
void tp_shown_set(TpShown *shown, int index, bool on);

/* Switches on those in a list with commas. */
bool tp_shown_parse(TpShown *shown, const char *names, GError **error);

void tp_draw_overlays(const TpStage *stage, const TpShown *shown, const TpCamera *camera,
                      TpDrawList *marks);
