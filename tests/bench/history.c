/* What the history and the journal cost, in a game without tools. A large undo and its recovery are
 * set against opening the same scene, and a small edit against the same in the play world, which
 * has neither. */
#include "app/game.h"
#include "edit/commands.h"

#include <ftw.h>
#include <stdio.h>
#include <tephra/files.h>
#include <tephra/log.h>

#define CHILDREN 100000
#define MOVES 20000

static void write_file(const char *folder, const char *path, const char *text)
{
    g_autofree char *file = g_build_filename(folder, path, NULL);
    g_assert_true(tp_file_save(file, text, strlen(text), NULL));
}

static void write_project(const char *folder)
{
    g_autoptr(GString) scene = g_string_new("{\"entities\": [{\"id\": \"root\"}");
    for (unsigned i = 0; i < CHILDREN; i++)
        g_string_append_printf(
            scene,
            ",\n{\"id\": \"%08x\", \"name\": \"Child %u\", \"parent\": \"root\", "
            "\"components\": {\"Transform\": {\"position\": [%u.5, %u]}, "
            "\"Sprite\": {\"size\": [4, 4]}}}",
            i * 2654435761u, i, i % 300, i / 300);
    write_file(folder, "scenes/large.json", g_string_append(scene, "]}")->str);
    write_file(folder, "scenes/main.json", "{\"entities\": [{\"id\": \"a\"}]}");
    write_file(folder, "project.json", "{\"scene\": \"scenes/main.json\"}");
}

static TpGame *start(const char *folder)
{
    g_autoptr(GError) error = NULL;
    TpGame *game = tp_game_new(&(TpGameOptions){folder, .mode = TP_MODE_EDIT,
                                                .sand = TP_SAND_CHOICE_CPU, .headless = true},
                               &error);
    g_assert_no_error(error);
    return game;
}

/* In milliseconds. */
static double run(TpGame *game, const char *command, const char *arguments)
{
    g_autoptr(GError) error = NULL;
    int64_t start = g_get_monotonic_time();
    tp_commands_run(game, command, arguments, NULL, &error);
    g_assert_no_error(error);
    return (double)(g_get_monotonic_time() - start) / 1000;
}

/* In microseconds for each. */
static double drag(TpGame *game)
{
    double total_ms = 0;
    for (int i = 0; i < MOVES; i++) {
        g_autofree char *move =
            g_strdup_printf("{\"id\": \"a\", \"merge\": \"drag\", \"components\": {\"Transform\": "
                            "{\"position\": [%d, 0]}}}",
                            i);
        total_ms += run(game, "entity.set", move);
    }
    return total_ms * 1000 / MOVES;
}

static void report(const char *what, double time, const char *unit, double baseline)
{
    printf("%-48s %7.1f %s  %5.2f x\n", what, time, unit, time / baseline);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return remove(path);
}

int main(void)
{
    g_autofree char *folder = g_dir_make_tmp("tephra-bench-XXXXXX", NULL);
    g_setenv("XDG_RUNTIME_DIR", folder, true);
    g_setenv("XDG_STATE_HOME", folder, true);
    tp_log_set_level(TP_LOG_ERROR);
    g_autofree char *project = g_build_filename(folder, "project", NULL);
    write_project(project);

    TpGame *game = start(project);
    run(game, "play", NULL);
    double in_play = drag(game);
    run(game, "stop", NULL);
    report("A move in the play world", in_play, "µs", in_play);
    report("A move in the edit world, journalled", drag(game), "µs", in_play);

    const char *large = "{\"path\": \"scenes/large.json\", \"discard\": true}";
    double opening = run(game, "scene.open", large);
    report("Opening an entity with 100,000 children", opening, "ms", opening);
    report("Deleting it, journalled", run(game, "entity.destroy", "{\"id\": \"root\"}"), "ms",
           opening);
    report("Undoing that", run(game, "undo", NULL), "ms", opening);
    report("Redoing that", run(game, "redo", NULL), "ms", opening);
    tp_game_free(game);

    game = start(project);
    run(game, "scene.open", large);
    report("Recovering that", run(game, "scene.recover", NULL), "ms", opening);
    g_assert_cmpuint(tp_world_count(game->scene->stage.world), ==, 0);
    tp_game_free(game);
    return nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
