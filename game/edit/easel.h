/* What an image command works on: a copy of a PNG's colours, or of a pixel body's materials, which
 * becomes one edit of that image or of the scene. */
#pragma once

#include "edit/handlers.h"
#include "edit/image-document.h"

typedef struct {
    TpCall *call;
    TpPainted painted;

    TpAssetDocument *document; /* NULL for a body */
    TpEntity body;

    /* A body's value is 1 + a place in this: the solids, then any others that it has. */
    GPtrArray *materials; /* interned names */
} TpEasel;

/* By the call's "path" or "id". */
bool tp_easel_open(TpEasel *easel, TpCall *call, GError **error);
void tp_easel_clear(TpEasel *easel);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpEasel, tp_easel_clear)

/* The value for a material; 0 for air. */
bool tp_easel_find_material(const TpEasel *easel, const char *name, uint32_t *value,
                            GError **error);

/* Appends "materials": [{"name", "color"}]. */
void tp_easel_write_materials(const TpEasel *easel, GString *out);

bool tp_easel_commit(TpEasel *easel, const char *label, GError **error);
