/* What the 3D viewport draws over the picture. The game's `scene.survey3d` says what there is, and
 * places are read from the arena, in step with the picture.
 *
 * Signal:
 *   void changed(void) */
#pragma once

#include "context.h"

#include <tephra/reader-views.h>
#include <tephra/wires.h>

typedef struct {
    char *id;
    TpPlace3D place;  /* not alive until it has been read */
    bool is_top;      /* a selected one: it lies under no other that is */
    TpWire wire;      /* only among `wires` */
    const char *icon; /* only among `markers`; may be NULL */
} TpSighting;

/* Arrays of TpSighting. */
typedef struct {
    GArray *selected; /* those with a Transform3D, the primary one last */
    GArray *wires;
    GArray *markers;
} TpSurveyed3D;

#define TP_TYPE_SURVEY3D (tp_survey3d_get_type())
G_DECLARE_FINAL_TYPE(TpSurvey3D, tp_survey3d, TP, SURVEY3D, GObject)

TpSurvey3D *tp_survey3d_new(TpContext *context);

const TpSurveyed3D *tp_survey3d_get(TpSurvey3D *self);

typedef struct {
    TpVec3 around;
    bool markers;
    bool colliders; /* all, and not only the selection's */
} TpSurveyQuestion;

/* Asks the game again; during play, a few times a second at most. */
void tp_survey3d_refresh(TpSurvey3D *self, TpSurveyQuestion question);

/* For the moment when a new picture comes, or the selection changes. */
void tp_survey3d_read_places(TpSurvey3D *self);

/* TpSighting for all the selected tops, however many; NULL while the game is writing. */
GArray *tp_survey3d_read_tops(TpSurvey3D *self);

/* The same for every entity that has a Transform3D. */
GArray *tp_survey3d_read_all(TpSurvey3D *self);
