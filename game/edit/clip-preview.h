/* A clip at one moment, shown on an entity of the open scene.
 *
 * The pose is written to the edit world, so that views, gizmos and the inspector all show it. But
 * it is lifted around whatever could keep it: each command that changes or saves something, and
 * each reload. So no history, journal, file or copy for play ever holds a posed value. */
#pragma once

#include "edit/handlers.h"

typedef struct TpClipPreview TpClipPreview;

typedef struct {
    const char *path; /* clean, of an open clip */
    const char *id;
    double time;
    bool records;
    TpToolId tool; /* with which it ends; or 0 */
} TpClipPreviewDesc;

/* Both while it is lifted. It also ends with play, its entity, its scene or its clip. */
void tp_clip_preview_begin(TpGame *game, const TpClipPreviewDesc *desc);
void tp_clip_preview_end(TpGame *game);

void tp_clip_preview_tool_gone(TpGame *game, TpToolId tool);

/* Pairs nest. With `unseen`, tools never read the world in between, and the open scene has to stay
 * the same. */
void tp_clip_preview_lift(TpGame *game, bool unseen);
void tp_clip_preview_lay(TpGame *game);

/* For a tool's `entity.set`: makes keys of the fields in `changes` that the clip animates, or of
 * all while it records, and takes those out. */
bool tp_clip_preview_take_fields(TpCall *call, TpEntity entity, JsonNode *changes, GError **error);

/* The entity under `root`, as tp_entity_write() has it when the clip is at `time`. */
JsonNode *tp_posed_entity(TpGame *game, const void *clip, TpEntity root, TpEntity entity,
                          double time);

/* Appends the member "preview" of the status, if there is one. */
void tp_clip_preview_write(const TpGame *game, GString *out);
