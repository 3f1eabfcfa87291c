/* What the command table and its handlers share. */
#pragma once

#include "app/game.h"

/* The arguments of all commands, declared once so that they are read, checked and described like
 * any other fields. Those that a command was not given have their defaults. */
typedef struct {
    char *id;
    char *name;
    char *component;
    char *path;
    char *material;
    char *merge;
    uint32_t document; /* TpDocumentChoice */
    uint32_t level;    /* TpEffectsLevel */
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
    bool heat;
    bool colliders;
    bool contacts;
    bool chunks;
    bool grid;
    bool pairs;
    bool when_alone;
} TpArguments;

typedef enum {
    TP_DOCUMENT_SCENE,
    TP_DOCUMENT_MATERIALS,
} TpDocumentChoice;

typedef struct {
    TpGame *game;
    TpStage *stage; /* the one that the command acts on */
    TpArguments arguments;
    JsonNode *json;     /* the same as an object, without "world" and "merge" */
    GString *result;    /* JSON; left empty for "{}" */
    TpRequest *request; /* a handler that answers by itself steals this */
} TpCall;

static inline bool tp_call_has(const TpCall *call, const char *argument)
{
    return tp_json_member(call->json, argument) != NULL;
}

/* What the arguments "id", "rect", and "from", "to" and "radius" stand for. */
TpEntity tp_call_entity(const TpCall *call, GError **error);
bool tp_call_rect(const TpCall *call, TpSandRect *rect, GError **error);
TpSandStroke tp_call_stroke(const TpCall *call);

/* These bracket a change to the stage's world. The edit is recorded if it was `made`, which is also
 * the result. */
TpEdit *tp_call_begin_edit(TpCall *call);
bool tp_call_end_edit(TpCall *call, TpEdit *edit, bool made);

/* Random, so that entities added on two branches of a project do not collide. */
#define TP_RANDOM_ID_LENGTH 8
void tp_draw_id(const TpWorld *world, char id[TP_RANDOM_ID_LENGTH + 1]);

/* A handler that fails has changed nothing. */
typedef bool TpHandler(TpCall *call, GError **error);

TpHandler tp_command_status, tp_command_play, tp_command_pause, tp_command_step, tp_command_stop,
    tp_command_quit, tp_command_screenshot, tp_command_graphics_lose;

TpHandler tp_command_undo, tp_command_redo, tp_command_scene_open, tp_command_scene_save,
    tp_command_material_list, tp_command_material_get, tp_command_material_set,
    tp_command_material_reload, tp_command_material_save;

TpHandler tp_command_entity_list, tp_command_entity_get, tp_command_entity_create,
    tp_command_entity_set, tp_command_entity_remove, tp_command_entity_destroy,
    tp_command_entity_pick, tp_command_prefab_save;

TpHandler tp_command_sand_fill, tp_command_sand_paint, tp_command_sand_count,
    tp_command_sand_sample, tp_command_sand_hash, tp_command_sand_dig, tp_command_sand_heat,
    tp_command_sand_explode, tp_command_sand_throw, tp_command_sand_spawn, tp_command_sand_import,
    tp_command_sand_ray, tp_command_sand_status;

TpHandler tp_command_effects, tp_command_view_show;

TpHandler tp_command_body_make, tp_command_body_carve, tp_command_body_count;

TpHandler tp_command_view_open, tp_command_view_set, tp_command_view_close, tp_command_world_read;
