/* The game: the composition root. It makes every subsystem, hands each what it needs, and is what
 * the frame loop and the commands work on. */
#pragma once

#include "app/assets.h"
#include "app/play.h"
#include "app/storage.h"
#include "app/views.h"
#include "assets/watcher.h"
#include "edit/material-document.h"
#include "edit/scene-document.h"
#include <signal.h>
#include <tephra/reader.h>

typedef enum {
    TP_SAND_CHOICE_AUTO, /* the GPU, unless the device is a software one or there is none */
    TP_SAND_CHOICE_GPU,
    TP_SAND_CHOICE_CPU,
} TpSandChoice;

typedef struct {
    const char *project;
    const char *scene;             /* NULL for the project's first */
    const char *name;              /* NULL for the project's, with a number if that is in use */
    const TpBackend *backend;      /* NULL for the project's */
    const TpEffectsLevel *effects; /* the same */
    TpMode mode;
    TpSandChoice sand;
    unsigned sand_threads; /* 0 for one a processor */
    bool headless;
    bool hidden; /* from `tephra list`, and from tools that look for the only game */
    bool closed; /* to tools: it has no socket, log ring or profiler, and watches no files */
    uint64_t seed;
    const char *record;                  /* the file of a recording to make */
    const char *replay;                  /* or to play, which has its own scene and seed */
    const struct TpProgramDesc *program; /* if its own main runs the loop; see app/program.c */
} TpGameOptions;

typedef struct TpGame {
    TpWorld *world;   /* of the scene that is running; first, for tp_world() */
    TpStage *running; /* that scene */
    TpProject *project;
    TpWatcher *watcher; /* NULL in a game that is closed to tools */
    TpStorage *storage;
    TpAssetCheck assets;
    TpAssets *database;
    struct TpAudio *audio;
    struct TpAnimations *animations;
    TpStore *store;
    TpReader *reader; /* of the game's own arena, for tools that found it too busy */
    TpServer *server;
    TpPlatform *platform;
    struct TpInputSources *input_sources;
    struct TpControls *controls;
    struct TpLayout *layout; /* of the UI */
    TpGraphics *graphics;
    TpViews *views;
    const char *device_name; /* NULL if the sand was chosen without a look at the device */
    TpSandDesc sand;         /* for play: all but the size and tables */
    unsigned device_losses;

    TpDocuments *documents; /* these two, and any others that are open */
    TpMaterialDocument *materials;
    TpSceneDocument *scene;
    TpSceneDocument *outer_scene; /* while `scene` is a prefab; see edit/prefabs.h */
    bool scene_file_changed;      /* and the scene is yet to be opened again */
    TpPlay play;
    struct TpScripts *scripts;
    struct TpScripting *scripting;
    struct TpValues *values;
    struct TpRecorder *recorder; /* these two are NULL unless asked for */
    struct TpReplay *replay;
    struct TpWorkbench *workbench;      /* NULL until a tool wants it */
    struct TpClipPreview *clip_preview; /* NULL unless a clip is shown in the scene */

    uint64_t metered_frame; /* the last that the profiler was told of */
    bool window_stale;
    bool window_on_loan; /* a tool asked for it, and closing it only hides it */
    char *title;
    struct TpProgram *program; /* NULL unless its own main runs the loop */
    bool is_for_editing;       /* it was started in edit mode */
    bool has_ended;            /* by its own doing, or with its replay */
    bool quit_when_alone;
    bool discards_on_quit; /* unsaved edits, which otherwise stay in the journals */
    volatile sig_atomic_t quitting;
    GPtrArray *quitters; /* TpRequest: answered once all is done */
} TpGame;

/* Warnings are logged. The error is the first problem found. */
TpGame *tp_game_new(const TpGameOptions *options, GError **error);
void tp_game_free(TpGame *game);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpGame, tp_game_free)

/* The one that is shown, and that commands act on: the play stage while there is one. */
TpStage *tp_game_stage(TpGame *game);

/* For a walk over all that may have sand, which starts from NULL and ends with it. */
const TpStage *tp_game_next_stage(const TpGame *game, const TpStage *stage);

TpMode tp_game_mode(const TpGame *game);

/* Replaces the open scene, or leaves it untouched. */
bool tp_game_open_scene(TpGame *game, const char *path, GError **error);

/* Notes that something was changed: pictures are out of date, and tools get the new status. */
void tp_game_changed(TpGame *game);

/* Ends the loop after the present frame. Safe in a signal handler. */
void tp_game_quit(TpGame *game);

/* Whether the graphics device had been lost. If so, the game has been put on its feet again
 * (recovery.c). */
bool tp_game_recover(TpGame *game);

/* Gives a headless game a window, for which its graphics start again; or hides the window. */
bool tp_game_show_window(TpGame *game, bool shown, GError **error);
