/* The edits that tools make to the play world, so that they can be made again in the scene.
 *
 * For entities, the fields that a command changed are kept with their last values: what the game
 * did to the other fields meanwhile is left out. Anything else is kept as its command. */
#pragma once

#include <tephra/scene.h>

typedef struct TpPlayEdits TpPlayEdits;

typedef enum {
    TP_PLAY_EDIT_CREATE, /* `parts` are entities as in a scene file, parents first */
    TP_PLAY_EDIT_SET, /* the one part is as for tp_entity_set(); a component that goes is `false` */
    TP_PLAY_EDIT_COMMAND, /* `parts` are the arguments of each call of `subject` */
    TP_PLAY_EDIT_DESTROY,
} TpPlayEditKind;

typedef struct {
    TpPlayEditKind kind;
    char *id;      /* of the entity; for a command, its merge key or NULL */
    char *name;    /* of the entity; for a command, its label */
    char *subject; /* a component, "name" or "place"; or the command */
    JsonArray *parts;
} TpPlayEdit;

TpPlayEdits *tp_play_edits_new(const TpScene *scene);
void tp_play_edits_free(TpPlayEdits *edits);

/* TpPlayEdit, in the order in which each was first made. */
GPtrArray *tp_play_edits_list(TpPlayEdits *edits);
char *tp_play_edit_label(const TpPlayEdit *edit);

/* Between these two, the entities that are about to change or have just been created are noted.
 * Outside them, a note is ignored. */
void tp_play_edits_begin(TpPlayEdits *edits, const TpWorld *world);
void tp_play_edits_note(TpPlayEdits *edits, TpEntity entity, bool existed);
void tp_play_edits_note_doomed(TpPlayEdits *edits, TpEntity root); /* it goes after the command */
void tp_play_edits_end(TpPlayEdits *edits, bool made);

/* Consecutive calls with the same `merge` make one edit. That may be NULL. */
void tp_play_edits_add_command(TpPlayEdits *edits, const char *command, JsonNode *arguments,
                               const char *merge, const char *label);
