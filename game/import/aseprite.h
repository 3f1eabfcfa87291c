/* Aseprite's sprite sheets. aseprite-sheet.c reads the JSON, and aseprite.c makes the files. */
#pragma once

#include "import/import.h"
#include <tephra/json.h>

#define TP_SHEET_MAX_FRAMES 32768
#define TP_SHEET_MAX_TAGS 1000
#define TP_SHEET_MAX_CLIP_FRAMES 262144 /* of all clips, with their repeats written out */

/* Places are in pixels from the top left of the sprite's canvas. */
typedef struct {
    const char *name; /* may be NULL */
    TpRect rect;      /* in the image */
    TpVec2 corner;    /* of what trimming left */
    TpVec2 origin;    /* the point that is at the entity's Transform */
    double seconds;
    JsonNode *node;
} TpSheetFrame;

typedef struct {
    const char *name;
    int from, to; /* both included */
    bool reversed, turns;
    int passes; /* 0 for no end */
    JsonNode *node;
} TpSheetTag;

/* It points into the JSON. */
typedef struct {
    const TpImportedImage *image;
    GArray *frames; /* TpSheetFrame; at least one */
    GArray *tags;   /* TpSheetTag */
} TpSpriteSheet;

/* The sheet is to be cleared whatever the result. */
bool tp_sprite_sheet_read(TpImport *import, TpJson *json, TpSpriteSheet *sheet);
void tp_sprite_sheet_clear(TpSpriteSheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpSpriteSheet, tp_sprite_sheet_clear)

/* Stages a prefab, an animator and a clip for each tag. */
bool tp_import_aseprite(TpImport *import, TpJson *json);
