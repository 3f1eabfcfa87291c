/* What the command table and its handlers share.
 *
 * Each commands-NAME.c holds some handlers and their rows of the table, and ends with
 * TP_COMMAND_SET(NAME, rows). Its NAME in meson.build's list makes it part of the table. */
#pragma once

#include "app/game.h"
#include <tephra/fields.h>

/* The arguments that several sets of commands take, declared so that they are read, checked and
 * described like any other fields. Those that a command was not given have their defaults. */
typedef struct {
    char *id;
    char *name;
    char *component;
    char *path;
    char *material;
    char *merge;
    char *label;
    char *document;
    uint32_t frames;
    uint32_t view;
    uint64_t entity;
    int32_t rect[4];
    double temperature;
    double zoom;
    float radius;
    float strength;
    float force;
    float degrees;
    TpIVec2 size;
    TpIVec2 cell;
    TpVec2 position;
    TpVec2 center;
    TpVec2 from;
    TpVec2 to;
    TpVec2 velocity;
    bool create;
    bool discard;
    bool overwrite;
    bool follow;
    bool when_alone;
} TpArguments;

typedef struct TpCall TpCall;

/* A handler that fails has changed nothing but by the edits that it recorded, which are taken back.
 */
typedef bool TpHandler(TpCall *call, GError **error);

typedef enum {
    TP_CHANGES = 1 << 0, /* pictures and the status may be out of date afterwards */
    TP_NEEDS_SAND = 1 << 1,
    TP_OPEN_ARGUMENTS = 1 << 2, /* the handler checks arguments that are not listed */

    /* All that it changes is in the edits that it records, and it answers at once. So it can be
     * part of a transaction. */
    TP_EDITS = 1 << 3 | TP_CHANGES,

    /* It changes the game in play. A recording holds these, and those that edit. */
    TP_PLAYS = 1 << 4 | TP_CHANGES,
} TpCommandTrait;

typedef struct {
    const char *name;
    TpHandler *handler;
    unsigned traits;      /* TpCommandTrait */
    const char *required; /* '|' lists of arguments */
    const char *optional;
    const char *help;
} TpCommand;

/* An argument that its handler reads from the call's JSON. */
typedef struct {
    const char *name;
    const char *help;
} TpJsonArgument;

/* An argument's name is looked for in `json_arguments`, in `arguments`, then in TpArguments. */
typedef struct {
    const TpCommand *commands;
    size_t count;
    const TpType *arguments;              /* from TP_SETTINGS(), or NULL */
    const TpJsonArgument *json_arguments; /* ends with {0}; or NULL */
} TpCommandSet;

#define TP_COMMAND_SET(name, rows, ...)       \
    const TpCommandSet tp_commands_##name = { \
        .commands = (rows), .count = G_N_ELEMENTS(rows), __VA_ARGS__}

struct TpCall {
    TpGame *game;
    TpStage *stage; /* the one that the command acts on */
    const TpCommandSet *set;
    const TpCommand *command;
    TpArguments arguments;
    void *own;          /* the arguments that the set declares for itself */
    JsonNode *json;     /* all of them as an object, without "world", "merge" and "label" */
    GString *result;    /* JSON; left empty for "{}" */
    TpRequest *request; /* NULL if no tool asked; a handler that answers by itself steals this */
    bool leaves_transforms; /* out of date, for a later part of its transaction to update */
};

TpHandler tp_command_help;

/* The stages of a call that has its game, stage, result and request. `arguments` may be NULL; the
 * call shares them, and may change them. */
bool tp_call_read(TpCall *call, const char *command, JsonNode *arguments, GError **error);
bool tp_call_run(TpCall *call, GError **error);
void tp_call_clear(TpCall *call);

/* Runs the handler of an edit that a tool makes to the play world, and remembers it for play.keep.
 */
bool tp_call_run_in_play(TpCall *call, const char *label, GError **error);

/* What the undo history calls the command's step, unless the caller gave a "label". Without either,
 * "sand.fill" makes "Fill sand". */
void tp_call_label(TpCall *call, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool tp_call_has(const TpCall *call, const char *argument)
{
    return tp_json_member(call->json, argument) != NULL;
}

/* What the arguments "id", "rect", and "from", "to" and "radius" stand for. */
TpEntity tp_call_entity(const TpCall *call, GError **error);
bool tp_call_rect(const TpCall *call, TpSandRect *rect, GError **error);
TpSandStroke tp_call_stroke(const TpCall *call);

/* The entities that "ids" lists, as an array of TpEntity; and the answer {"ids": [...]}. */
GArray *tp_call_entities(const TpCall *call, GError **error);
void tp_call_answer_ids(TpCall *call, GArray *entities);

/* The component of that name, or an error that suggests one. */
const TpType *tp_call_type(const TpCall *call, const char *name, GError **error);

/* These bracket a change to the stage's world. The edit is recorded if it was `made`, which is also
 * the result. */
TpEdit *tp_call_begin_edit(TpCall *call);
bool tp_call_end_edit(TpCall *call, TpEdit *edit, bool made);

/* Random, so that entities added on two branches of a project do not collide. */
#define TP_RANDOM_ID_LENGTH 8
void tp_draw_id(const TpWorld *world, char id[TP_RANDOM_ID_LENGTH + 1]);
