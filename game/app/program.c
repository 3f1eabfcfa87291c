/* <tephra/program.h>: the loop of `tephra run`, turned inside out. Control is with the program
 * between the calls, so that is when the world counts as being written, and the calls themselves
 * are when tools can read it. */
#include "app/program.h"

#include "app/command-line.h"
#include "app/meter.h"
#include "app/run.h"
#include "platform/platform.h"
#include <errno.h>
#include <stdlib.h>
#include <tephra/log.h>
#include <tephra/sand.h>

/* How far the frame in hand has come. */
typedef enum {
    NO_FRAME,
    DUE,
    POLLED,
    UPDATED,
} Progress;

struct TpProgram {
    TpRun run;
    char *folder;
    Progress progress;
    TpDueFrame due;
    TpFrameRun frame;
    bool is_in_engine; /* and not in the program's main */
    bool has_ended;
};

typedef struct TpProgram TpProgram;

/* The log and the signal handlers are the process's. */
static bool is_open;

/* Opening */

/* Its project.json is then only there for settings, or for `tephra import`. */
static bool has_no_scenes(const TpProject *project)
{
    g_autofree char *file = g_build_filename(project->folder, project->scene, NULL);
    g_autofree char *folder = g_path_get_dirname(file);
    return !g_file_test(folder, G_FILE_TEST_EXISTS);
}

TpProject *tp_program_load_project(const TpGameOptions *options, TpDiagnostics *diagnostics)
{
    const TpProgramDesc *desc = options->program;
    TpProject *project =
        tp_project_load_or_assume(options->project, program_invocation_short_name, diagnostics);
    if (!project)
        return NULL;
    if (desc->title && *desc->title) {
        g_free(project->name);
        project->name = g_utf8_make_valid(desc->title, -1);
    }
    if (project->is_assumed || has_no_scenes(project) || desc->sand.x || desc->physics) {
        g_free(project->scene);
        project->scene = g_strdup(TP_PROGRAM_SCENE);
    }
    if (desc->size.x)
        project->window.size = desc->size;
    project->window.fullscreen |= desc->fullscreen;
    return project;
}

TpSceneDocument *tp_program_make_scene(TpGame *game, const TpProgramDesc *desc,
                                       TpDiagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    TpScene *scene = tp_scene_new(game->store, game->project, TP_PROGRAM_SCENE, &error);
    if (!scene) {
        tp_diagnostics_add_error(diagnostics, NULL, 0, error);
        return NULL;
    }
    scene->physics =
        desc->physics == TP_SOLVER_RIGID ? TP_SCENE_PHYSICS_RIGID : TP_SCENE_PHYSICS_ARCADE;
    scene->has_sand = desc->sand.x != 0;
    if (scene->has_sand)
        scene->sand.size = desc->sand;
    return tp_scene_document_new(scene, game->project);
}

const char *tp_stop_advice(const TpGame *game)
{
    return game->program ? "a program with its own main is always in play" : "stop first";
}

static bool check_size(const char *field, TpIVec2 size, int most, GError **error)
{
    return (!size.x && !size.y) || (MIN(size.x, size.y) > 0 && MAX(size.x, size.y) <= most) ||
           tp_fail(error, TP_ERROR_INVALID, ".%s is {%d, %d}; each side must be from 1 to %d",
                   field, size.x, size.y, most);
}

static bool check_desc(const TpProgramDesc *desc, GError **error)
{
    if (is_open)
        return tp_fail(error, TP_ERROR_STATE, "a game is open already; close it first");
    if (desc->scene && (desc->sand.x || desc->physics))
        return tp_fail(error, TP_ERROR_INVALID,
                       ".scene brings its own sand and physics, so leave those out");
    return check_size("size", desc->size, TP_MAX_WINDOW_SIDE, error) &&
           check_size("sand", desc->sand, TP_SAND_MAX_SIDE, error);
}

/* Prints what is wrong with them. The program's own array stays as it is. */
static bool parse_arguments(TpRun *run, char **given)
{
    int count = given && *given ? (int)g_strv_length(given) : 0;
    char *no_options[] = {program_invocation_name, NULL};
    g_autofree char **copy = count ? g_memdup2(given, (count + 1) * sizeof *given) : NULL;
    char **rest = copy ?: no_options;
    count = MAX(count, 1);
    if (!tp_run_parse(run, NULL, NULL, &count, &rest))
        return false;
    if (run->flags.edit)
        tp_cli_usage_error("this program makes its world in code, and has no edit mode");
    return !run->flags.edit;
}

static char *own_folder(void)
{
    g_autofree char *file = g_file_read_link("/proc/self/exe", NULL);
    return file ? g_path_get_dirname(file) : g_get_current_dir();
}

static void free_program(TpProgram *program)
{
    tp_run_clear(&program->run);
    g_free(program->folder);
    g_free(program);
}

static TpGame *refuse(const TpProgramDesc *desc, GError *error, int status)
{
    if (desc->error) {
        g_propagate_error(desc->error, error);
        return NULL;
    }
    if (status != TP_EXIT_USAGE)
        tp_cli_fail(error);
    g_error_free(error);
    exit(status);
}

static void hand_back(TpGame *game)
{
    game->program->is_in_engine = false;
    tp_game_enter(game, game->play.stage);
}

TpGame *tp_open_with(const TpProgramDesc *desc)
{
    GError *error = NULL;
    if (!check_desc(desc, &error))
        return refuse(desc, error, EXIT_FAILURE);

    TpProgram *program = g_new0(TpProgram, 1);
    program->folder = desc->folder ? g_strdup(desc->folder) : own_folder();
    program->run.options = (TpGameOptions){
        .project = program->folder,
        .scene = desc->scene,
        .headless = desc->headless,
        .seed = desc->seed,
        .program = desc,
    };
    bool is_parsed = parse_arguments(&program->run, desc->argv) ||
                     tp_fail(&error, TP_ERROR_INVALID, "the command line is wrong");
    if (!is_parsed || !tp_run_start(&program->run, &error)) {
        free_program(program);
        return refuse(desc, error, is_parsed ? EXIT_FAILURE : TP_EXIT_USAGE);
    }
    is_open = true;
    TpGame *game = program->run.loop.game;
    game->program = program;
    hand_back(game);
    return game;
}

/* Frames. Each part first does those before it that the program left out. */

static bool take_over(TpGame *game, const char *function)
{
    if (!game->program || game->program->is_in_engine) {
        tp_log_error("%s() is for a program's main, and does nothing in a script or system",
                     function);
        return false;
    }
    game->program->is_in_engine = true;
    tp_game_leave(game, game->play.stage);
    return true;
}

static void advance(TpProgram *program, Progress next, bool succeeded, GError *error)
{
    program->progress = succeeded ? next : NO_FRAME;
    if (!succeeded)
        tp_loop_fail(&program->run.loop, error);
}

static void poll_input(TpGame *game, TpProgram *program)
{
    if (program->progress != DUE)
        return;
    GError *error = NULL;
    bool began = tp_game_begin_frame(game, &program->due, &program->frame, &error);
    advance(program, POLLED, began, error);
}

static void end_frame(TpGame *game, TpProgram *program)
{
    poll_input(game, program);
    if (program->progress == NO_FRAME)
        return;
    if (program->progress == POLLED && !game->has_ended)
        tp_log_set_frame(game->play.frame += program->frame.given.ticks);
    GError *error = NULL;
    bool ended = tp_game_end_frame(game, &program->frame, &error);
    advance(program, NO_FRAME, ended, error);
}

/* For a program that does not ask tp_running() when a frame is due. */
static void force_frame(TpGame *game, TpProgram *program)
{
    end_frame(game, program);
    tp_game_settle(game);
    if (program->run.loop.error)
        return;
    tp_meter_frame(game);
    tp_loop_force(&program->run.loop, &program->due);
    program->progress = DUE;
}

bool tp_running(TpGame *game)
{
    if (!take_over(game, __func__))
        return false;
    TpProgram *program = game->program;
    end_frame(game, program);
    tp_game_settle(game);
    program->has_ended = program->has_ended || !tp_loop_next(&program->run.loop, &program->due);
    if (!program->has_ended) {
        program->progress = DUE;
        game->play.dt = program->due.dt;
    }
    hand_back(game);
    return !program->has_ended;
}

void tp_poll_input(TpGame *game)
{
    if (!take_over(game, __func__))
        return;
    if (game->program->progress != DUE)
        force_frame(game, game->program);
    poll_input(game, game->program);
    hand_back(game);
}

void tp_update(TpGame *game)
{
    if (!take_over(game, __func__))
        return;
    TpProgram *program = game->program;
    if (program->progress == NO_FRAME || program->progress == UPDATED)
        force_frame(game, program);
    poll_input(game, program);
    if (program->progress == POLLED) {
        GError *error = NULL;
        bool updated = tp_game_update_frame(game, &program->frame, &error);
        advance(program, UPDATED, updated, error);
    }
    hand_back(game);
}

void tp_render(TpGame *game)
{
    if (!take_over(game, __func__))
        return;
    end_frame(game, game->program);
    tp_loop_draw(&game->program->run.loop);
    hand_back(game);
}

int tp_close(TpGame *game)
{
    if (!game || !take_over(game, __func__))
        return EXIT_FAILURE;
    TpProgram *program = game->program;
    end_frame(game, program);
    tp_game_settle(game);
    GError **error = &program->run.loop.error;
    bool succeeded = !*error && tp_run_write_results(&program->run, error);
    int status = succeeded ? EXIT_SUCCESS : tp_cli_fail(*error);
    free_program(program);
    is_open = false;
    return status;
}
