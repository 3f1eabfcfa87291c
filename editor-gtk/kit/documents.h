/* The documents that a game holds, and the commands that concern each. */
#pragma once

#include "connection.h"

typedef enum {
    TP_DOCUMENT_SCENE,
    TP_DOCUMENT_MATERIALS,
    TP_DOCUMENT_FILES, /* the open clips, animators and images, together */
    TP_DOCUMENT_COUNT,

    /* Only to save it alone: elsewhere, an open prefab counts as part of the scene. */
    TP_DOCUMENT_PREFAB = TP_DOCUMENT_COUNT,
} TpDocumentId;

typedef struct {
    const char *name;   /* for `undo` and `redo` */
    const char *phrase; /* for people: "the scene" */
    const char *save_command;
    const char *unsaved_member; /* in the answer to `status` */
    size_t unsaved_offset;      /* of its word in TpStatus; 0 if it has none */
    bool locked_in_play;        /* its history cannot be moved through during play */
    bool can_overwrite;         /* its save command takes "overwrite" */
} TpDocumentInfo;

const TpDocumentInfo *tp_document_info(TpDocumentId document);
bool tp_document_unsaved(TpDocumentId document, TpConnection *connection);

/* The paths of the unsaved ones among TP_DOCUMENT_FILES in an answer to `status`. */
char **tp_unsaved_files(JsonNode *status);
