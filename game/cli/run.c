/* `tephra run`. */
#include "app/game.h"
#include "cli/cli.h"

#include <stdlib.h>

/* Texts are read as file names, which GLib leaves as they are in any locale. */
typedef struct {
    char *scene, *name, *frames, *seed, *backend, *sand, *sand_threads, *effects, *show,
        *screenshot, *dump, *record, *replay;
    gboolean edit, paused, headless, hidden;
} Flags;

static void clear_flags(Flags *flags)
{
    char *texts[] = {flags->scene,   flags->name,       flags->frames,       flags->seed,
                     flags->backend, flags->sand,       flags->sand_threads, flags->effects,
                     flags->show,    flags->screenshot, flags->dump,         flags->record,
                     flags->replay};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, clear_flags)

static bool parse_flags(Flags *flags, int *argc, char ***argv)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionArg none = G_OPTION_ARG_NONE;
    const GOptionEntry entries[] = {
        {"scene", 0, 0, text, &flags->scene, "Open this scene of the project", "FILE"},
        {"name", 0, 0, text, &flags->name, "The name that tools attach by", "NAME"},
        {"edit", 0, 0, none, &flags->edit, "Start in edit mode"},
        {"paused", 0, 0, none, &flags->paused, "Wait in play mode before the first step"},
        {"headless", 0, 0, none, &flags->headless, "Open no window"},
        {"hidden", 0, 0, none, &flags->hidden, "Be left out of `tephra list`, as a preview is"},
        {"frames", 0, 0, text, &flags->frames, "Run N frames as fast as possible, and exit", "N"},
        {"seed", 0, 0, text, &flags->seed, "Seed of all randomness; 0 by default", "N"},
        {"backend", 0, 0, text, &flags->backend, "Graphics back end", "gl|vulkan"},
        {"sand", 0, 0, text, &flags->sand, "Where the sand runs", "auto|gpu|cpu"},
        {"sand-threads", 0, 0, text, &flags->sand_threads, "Threads for sand on the CPU", "N"},
        {"effects", 0, 0, text, &flags->effects, "Lights, shading and bloom", TP_EFFECTS_LEVELS},
        {"show", 0, 0, text, &flags->show,
         "Overlays: heat, colliders, contacts, chunks, grid, pairs", "NAME,..."},
        {"screenshot", 0, 0, text, &flags->screenshot, "Save a picture at the end", "FILE.png"},
        {"dump", 0, 0, text, &flags->dump, "Save the world at the end", "FILE.json"},
        {"record", 0, 0, text, &flags->record, "Record the game's input and commands", "FILE"},
        {"replay", 0, 0, text, &flags->replay, "Play a recording, and check that it agrees",
         "FILE"},
        {0},
    };
    return tp_cli_parse("PROJECT", "Runs the game in the folder PROJECT.", entries, argc, argv);
}

static bool parse_count(const char *option, const char *text, guint64 *count, GError **error)
{
    return !text || g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, count, NULL) ||
           tp_fail(error, TP_ERROR_INVALID, "%s takes a whole number from 0, not '%s'", option,
                   text);
}

static bool read_options(const Flags *flags, TpGameOptions *options, TpBackend *backend,
                         TpEffectsLevel *effects, GError **error)
{
    int sand = tp_names_find("auto|gpu|cpu", flags->sand ? flags->sand : "auto");
    if (sand < 0)
        return tp_fail(error, TP_ERROR_INVALID, "--sand takes auto, gpu or cpu, not '%s'",
                       flags->sand);
    int level = tp_names_find(TP_EFFECTS_LEVELS, flags->effects ? flags->effects : "auto");
    if (level < 0)
        return tp_fail(error, TP_ERROR_INVALID,
                       "--effects takes auto, off, low, medium or high, not '%s'", flags->effects);
    guint64 threads = 0;
    if (flags->sand_threads && !g_ascii_string_to_unsigned(flags->sand_threads, 10, 1,
                                                           TP_SAND_MAX_THREADS, &threads, NULL))
        return tp_fail(error, TP_ERROR_INVALID,
                       "--sand-threads takes a number from 1 to %d, not '%s'", TP_SAND_MAX_THREADS,
                       flags->sand_threads);
    if (flags->edit && flags->paused)
        return tp_fail(error, TP_ERROR_INVALID, "--edit and --paused exclude each other");
    if (flags->record && flags->replay)
        return tp_fail(error, TP_ERROR_INVALID, "--record and --replay exclude each other");
    if (flags->edit && (flags->record || flags->replay))
        return tp_fail(error, TP_ERROR_INVALID, "recordings are of play, so they exclude --edit");
    if (flags->name && !(flags->name[0] && g_utf8_validate(flags->name, -1, NULL)))
        return tp_fail(error, TP_ERROR_INVALID, "--name takes some UTF-8 text");

    options->scene = flags->scene;
    options->name = flags->name;
    options->record = flags->record;
    options->replay = flags->replay;
    options->backend = flags->backend ? backend : NULL;
    options->mode = flags->edit ? TP_MODE_EDIT : flags->paused ? TP_MODE_PAUSED : TP_MODE_PLAYING;
    options->sand = sand;
    options->sand_threads = threads;
    *effects = level;
    options->effects = flags->effects ? effects : NULL;
    options->headless = flags->headless;
    options->hidden = flags->hidden;
    return parse_count("--seed", flags->seed, &options->seed, error) &&
           (!flags->backend || tp_backend_parse(flags->backend, backend, error));
}

static TpGame *signalled_game;

static void quit_on_signal(int number)
{
    tp_game_quit(signalled_game);
}

/* NULL puts the defaults back. A second signal ends a game that is stuck. */
static void catch_signals(TpGame *game)
{
    struct sigaction action = {.sa_handler = game ? quit_on_signal : SIG_DFL,
                               .sa_flags = SA_RESTART | SA_RESETHAND};
    if (game)
        signalled_game = game;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static bool write_results(TpGame *game, const Flags *flags, GError **error)
{
    TpStage *stage = tp_game_stage(game);
    return (!flags->dump || tp_scene_document_dump(game->scene, stage, flags->dump, error)) &&
           (!flags->screenshot ||
            tp_graphics_screenshot(game->graphics, stage, flags->screenshot, error));
}

int tp_cli_run(int argc, char **argv)
{
    g_auto(Flags) flags = {0};
    if (!parse_flags(&flags, &argc, &argv))
        return TP_EXIT_USAGE;
    if (argc != 2)
        return tp_cli_usage_error("run takes one project folder");

    g_autoptr(GError) error = NULL;
    TpGameOptions options = {.project = argv[1]};
    TpBackend backend;
    TpEffectsLevel effects;
    guint64 frames = G_MAXUINT64;
    TpShown shown = {0};
    if (!read_options(&flags, &options, &backend, &effects, &error) ||
        (flags.show && !tp_shown_parse(&shown, flags.show, &error)) ||
        !parse_count("--frames", flags.frames, &frames, &error))
        return tp_cli_usage_error("%s", error->message);

    /* The editor that started the game may be gone, with the pipe for its messages; and a file
     * size limit should fail a save, not end the game. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    g_autoptr(TpGame) game = tp_game_new(&options, &error);
    if (!game)
        return tp_cli_fail(error);
    *tp_graphics_window_shown(game->graphics) = shown;
    catch_signals(game);
    bool hurries = flags.frames || (flags.replay && flags.headless && !flags.paused);
    bool ran = hurries ? tp_game_run_frames(game, frames, &error) : tp_game_run(game, &error);
    ran = ran && write_results(game, &flags, &error);
    catch_signals(NULL);
    return ran ? EXIT_SUCCESS : tp_cli_fail(error);
}
