/* Clips and animators as their files hold them; docs/animation.md describes each member. They know
 * no store, so they outlast a reload of the scripts. tp_item_write() saves either, and
 * tp_item_read() takes any one part by its schema. */
#pragma once

#include <tephra/item.h>

#define TP_MAX_CLIP_ITEMS 65536 /* frames, events, or keys of one track */
#define TP_MAX_TRACKS 1024
#define TP_MAX_PARAMETERS 64
#define TP_MAX_STATES 1024
#define TP_MAX_TRANSITIONS 4096
#define TP_MAX_ANIMATION_SPEED 100
#define TP_MIN_CLIP_SECONDS 0.001
#define TP_MAX_CLIP_SECONDS 1e6

/* Clips */

typedef struct {
    TpItem item;
    TpRect rect;
    double seconds;
    TpVec2 size; /* if this or the pivot is not zero, the Sprite gets both */
    TpVec2 pivot;
} TpClipFrame;

/* Follows the last TpEase. */
#define TP_KEY_STEP 7

typedef struct {
    TpItem item;
    double time;
    uint32_t ease; /* on the way to the next key: a TpEase, or TP_KEY_STEP */
    JsonNode *value;
} TpClipKey;

typedef struct {
    TpItem item;
    char *field;
    char *target;    /* names of children, with slashes between; NULL for the entity itself */
    GPtrArray *keys; /* TpClipKey, by time */
} TpClipTrack;

typedef struct {
    TpItem item;
    double time;
    char *name;
    double number;
    char *text;
} TpClipEvent;

typedef enum {
    TP_CLIP_ONCE,
    TP_CLIP_LOOP,
    TP_CLIP_PING_PONG,
} TpClipMode;

typedef struct {
    TpItem item;
    uint32_t mode; /* TpClipMode */
    bool reversed;
    double length; /* seconds; 0 to end with the last frame, key or event */
    char *texture;
    GPtrArray *frames, *tracks, *events; /* the last by time */
} TpClip;

extern const TpItemSchema tp_clip_schema, tp_clip_frame_schema, tp_clip_track_schema,
    tp_clip_key_schema, tp_clip_event_schema;

/* NULL after adding an error to `diagnostics`. Free with tp_item_free(). */
TpClip *tp_clip_read(TpJson *json, TpDiagnostics *diagnostics);

/* Puts keys and events in the order of their times. Two at one time keep theirs, and make a jump.
 */
void tp_clip_sort(TpClip *clip);

/* Of one pass, in seconds; never 0. */
double tp_clip_length(const TpClip *clip);

/* Animators */

typedef enum {
    TP_PARAMETER_NUMBER,
    TP_PARAMETER_BOOL,
    TP_PARAMETER_TRIGGER,
} TpParameterType;

#define TP_PARAMETER_TYPES "number|bool|trigger"

typedef struct {
    TpItem item;
    char *name;
    uint32_t type;   /* TpParameterType */
    JsonNode *value; /* its first; may be NULL */
} TpMachineParameter;

typedef struct {
    TpItem item;
    char *name;
    char *clip; /* may be NULL */
    float speed;
    TpVec2 position; /* in a graph of the states */
} TpMachineState;

typedef enum {
    TP_TEST_SET,
    TP_TEST_UNSET,
    TP_TEST_ABOVE,
    TP_TEST_BELOW,
    TP_TEST_AT_LEAST,
    TP_TEST_AT_MOST,
    TP_TEST_EQUAL,
    TP_TEST_UNEQUAL,
} TpConditionTest;

typedef struct {
    TpItem item;
    char *parameter;
    uint32_t test; /* TpConditionTest */
    float value;
} TpMachineCondition;

#define TP_ANY_STATE "*"

typedef struct {
    TpItem item;
    char *from, *to;
    double exit_time; /* in passes of the clip; 0 for at any time */
    bool restarts;    /* from any state, also from `to` itself */
    GPtrArray *conditions;
} TpMachineTransition;

typedef struct {
    TpItem item;
    char *start;         /* NULL for the first state */
    TpVec2 any_position; /* of "any state", in a graph */
    GPtrArray *parameters, *states, *transitions;
} TpMachine;

extern const TpItemSchema tp_machine_schema, tp_machine_parameter_schema, tp_machine_state_schema,
    tp_machine_transition_schema, tp_machine_condition_schema;

/* As tp_clip_read(). Every state and parameter that it names is there. */
TpMachine *tp_machine_read(TpJson *json, TpDiagnostics *diagnostics);

/* What that asks of a file, for a machine that has been edited. */
bool tp_machine_check(const TpMachine *machine, const char *file, TpDiagnostics *diagnostics);

/* The position of a name among a machine's states or parameters, or -1. */
int tp_machine_find(const GPtrArray *named, const char *name);

float tp_parameter_initial(const TpMachineParameter *parameter);
