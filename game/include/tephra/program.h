/* For a program that has its own main, and needs no project. docs/library.md is the guide.
 *
 *     TpGame *game = tp_open(.title = "Boxes", .argv = argv);
 *     while (tp_running(game)) {
 *         tp_poll_input(game);
 *         tp_update(game);
 *         tp_render(game);
 *     }
 *     return tp_close(game);
 *
 * Between any two of these calls the whole API can be used, as in a script's `update`. They belong
 * to the thread that opened the game, and none may be called from a callback. */
#pragma once

#include <tephra/error.h>
#include <tephra/game.h>
#include <tephra/physics.h>

/* Zero is the default of each. */
typedef struct TpProgramDesc {
    const char *title; /* also names it to tools, and its saves; the program's file name */
    TpIVec2 size;      /* of the window; 1280 x 720 */
    bool fullscreen;
    bool headless;
    uint64_t seed;

    /* The world starts empty, with these two; or as a scene file has it. */
    TpIVec2 sand; /* cells; none */
    TpSolver physics;
    const char *scene;

    /* What paths are relative to; the folder of the program's file. If it has a project.json, the
     * project's settings are the defaults, and its scripts run too. */
    const char *folder;

    /* main()'s. With it, the program takes the options of `tephra run`. */
    char **argv;

    /* With it, a game that cannot start gives NULL and this error. Without, the reason is printed
     * and the program exits. */
    GError **error;
} TpProgramDesc;

/* One game can be open at a time. */
TpGame *tp_open_with(const TpProgramDesc *desc);
#define tp_open(...) tp_open_with(&(TpProgramDesc){__VA_ARGS__})

/* Waits until a frame is due, and answers tools meanwhile; so it does not return while one has
 * paused the game. False once the window is closed, tp_quit() is called, or something has failed.
 */
bool tp_running(TpGame *game);

/* Takes in the frame's keys, mouse and gamepads, and lets the UI have its share. */
void tp_poll_input(TpGame *game);

/* Runs the fixed steps that are due, with scripts, sand and physics, and then the updates. A frame
 * in which it is not called leaves the world standing. Outside the loop, each call is one step. */
void tp_update(TpGame *game);

/* Runs the `render` callbacks, and draws the window and the tools' views. */
void tp_render(TpGame *game);

/* Frees the game. Returns the status to exit with: 1, after a message, if something has failed. */
int tp_close(TpGame *game);
