#pragma once

#include "edit/document.h"
#include "edit/journal.h"

struct TpDocument {
    TpDocumentDesc desc; /* without its texts, which the history has */
    TpDocuments *set;    /* NULL until it is added */
    char *name;
    TpHistory *history;
    TpJournal *journal; /* NULL until there is something to write */
    char *merge;        /* the key of the newest step, while more may join it */
    bool touched;
    uint32_t revision;
};

struct TpDocuments {
    GPtrArray *open; /* TpDocument */
    char *folder;    /* of the journals */
    GPtrArray *left; /* TpLeftJournal, as last seen; or NULL */
    uint32_t revision;

    /* The step that is being made. */
    unsigned depth;
    GArray *recorded; /* Recorded, in order */
    char *label;
    char *merge;
};

/* Counts a revision, and closes the newest step to merging. */
void tp_document_note_change(TpDocument *document);

/* Makes a step of an edit that has been made, at once; or takes the edit back. */
bool tp_document_add_step(TpDocument *document, const TpEdit *edit, const char *label,
                          GError **error);
