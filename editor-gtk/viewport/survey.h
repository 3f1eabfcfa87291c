/* What the viewport draws over the picture. Places are read from the arena, in step with the
 * picture; sizes and the like come from the game's `scene.survey`, and change seldom.
 *
 * Signal:
 *   void changed(void) */
#pragma once

#include "context.h"
#include "gizmo.h"

/* Of a larger selection, only the last this many are outlined. */
#define TP_MAX_OUTLINES 512

typedef struct {
    char *id;
    TpPlace place; /* where it is drawn, which parallax may shift */
    bool is_top;   /* it lies under no other selected entity */
    bool has_bounds;
    TpRect bounds; /* of what it draws, in its own space */
} TpOutline;

/* An entity that draws nothing. */
typedef struct {
    char *id;
    TpVec2 position;
    const char *icon;
} TpMarker;

typedef struct {
    GArray *outlines; /* TpOutline: the selection, the primary entity last */
    GArray *markers;  /* TpMarker; none during play */
    TpRect camera;
    TpIVec2 sand; /* zero if the scene has none */
    bool rigid;
    bool answered; /* the game has told of the camera and the sand */
} TpSurveyed;

#define TP_TYPE_SURVEY (tp_survey_get_type())
G_DECLARE_FINAL_TYPE(TpSurvey, tp_survey, TP, SURVEY, GObject)

TpSurvey *tp_survey_new(TpContext *context);

const TpSurveyed *tp_survey_get(TpSurvey *self);

/* Asks the game again. `area` is the part of the world that is seen. */
void tp_survey_refresh(TpSurvey *self, TpRect area);

/* For the moment when a new picture comes, or the selection changes. */
void tp_survey_read_places(TpSurvey *self);

/* TpOutline for all the selected tops, however many; NULL while the game is writing. */
GArray *tp_survey_read_tops(TpSurvey *self);

/* TpKnownEntity: of the last `most` that are selected, those that exist. */
GPtrArray *tp_selected_entities(TpContext *context, unsigned most, bool only_tops);

/* The ids of the selected entities that are outlined, as a JSON array. */
JsonNode *tp_outlined_ids(TpContext *context);

/* In the world, in order round it. With no bounds they are all its origin. */
void tp_outline_corners(const TpOutline *outline, TpVec2 corners[4]);
