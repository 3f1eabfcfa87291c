#include "app/run.h"

#include "app/command-line.h"

/* Options */

static bool parse_flags(TpRun *run, const char *operands, const char *summary, int *argc,
                        char ***argv)
{
    TpRunFlags *flags = &run->flags;
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionArg none = G_OPTION_ARG_NONE;
    GOptionEntry entries[] = {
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
        {"tools", 0, 0, none, &flags->tools, "Let the editors and other tools attach"},
        {"version", 0, 0, none, &flags->version, "Print the version"},
        {0},
    };
    /* The last two are an exported game's. */
    if (!run->options.closed)
        entries[G_N_ELEMENTS(entries) - 3].long_name = NULL;
    return tp_cli_parse(operands, summary, entries, argc, argv);
}

static bool parse_count(const char *option, const char *text, guint64 *count, GError **error)
{
    return !text || g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, count, NULL) ||
           tp_fail(error, TP_ERROR_INVALID, "%s takes a whole number from 0, not '%s'", option,
                   text);
}

static bool read_flags(TpRun *run, GError **error)
{
    const TpRunFlags *flags = &run->flags;
    TpGameOptions *options = &run->options;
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

    options->scene = flags->scene ?: options->scene;
    options->name = flags->name;
    options->record = flags->record;
    options->replay = flags->replay;
    options->backend = flags->backend ? &run->backend : NULL;
    options->mode = flags->edit ? TP_MODE_EDIT : flags->paused ? TP_MODE_PAUSED : TP_MODE_PLAYING;
    options->sand = sand;
    options->sand_threads = threads;
    run->effects = level;
    options->effects = flags->effects ? &run->effects : NULL;
    options->headless |= flags->headless;
    options->hidden = flags->hidden;
    options->closed &= !(flags->tools || flags->name || flags->edit || flags->paused);
    return parse_count("--seed", flags->seed, &options->seed, error) &&
           (!flags->backend || tp_backend_parse(flags->backend, &run->backend, error)) &&
           (!flags->show || tp_shown_parse(&run->shown, flags->show, error)) &&
           parse_count("--frames", flags->frames, &run->frames, error);
}

bool tp_run_parse(TpRun *run, const char *operands, const char *summary, int *argc, char ***argv)
{
    if (!parse_flags(run, operands, summary, argc, argv))
        return false;
    g_autoptr(GError) error = NULL;
    if (read_flags(run, &error))
        return true;
    tp_cli_usage_error("%s", error->message);
    return false;
}

/* Signals. One that the program handles itself is left to it. */

static TpGame *signalled_game;

static void quit_on_signal(int number)
{
    tp_game_quit(signalled_game);
}

/* A second signal ends a game that is stuck. */
static void replace_handler(int number, void (*old)(int), void (*new)(int))
{
    struct sigaction present;
    struct sigaction action = {.sa_handler = new,
                               .sa_flags = SA_RESTART | (new == SIG_IGN ? 0 : SA_RESETHAND)};
    if (sigaction(number, NULL, &present) == 0 &&
        (present.sa_handler == old || present.sa_handler == SIG_IGN))
        sigaction(number, &action, NULL);
}

/* Running */

bool tp_run_start(TpRun *run, GError **error)
{
    /* The editor that started the game may be gone, with the pipe for its messages; and a file
     * size limit should fail a save, not end the game. */
    replace_handler(SIGPIPE, SIG_DFL, SIG_IGN);
    replace_handler(SIGXFSZ, SIG_DFL, SIG_IGN);

    TpGame *game = tp_game_new(&run->options, error);
    if (!game)
        return false;
    const TpRunFlags *flags = &run->flags;
    run->loop = (TpLoop){
        .game = game,
        .hurries = flags->frames || (flags->replay && run->options.headless && !flags->paused),
        .frame_limit = flags->frames ? run->frames : G_MAXUINT64,
    };
    *tp_graphics_window_shown(game->graphics) = run->shown;
    signalled_game = game;
    replace_handler(SIGINT, SIG_DFL, quit_on_signal);
    replace_handler(SIGTERM, SIG_DFL, quit_on_signal);
    return true;
}

bool tp_run_write_results(TpRun *run, GError **error)
{
    TpGame *game = run->loop.game;
    TpStage *stage = tp_game_stage(game);
    const TpRunFlags *flags = &run->flags;
    return (!flags->dump || tp_scene_document_dump(game->scene, stage, flags->dump, error)) &&
           (!flags->screenshot ||
            tp_graphics_screenshot(game->graphics, stage, flags->screenshot, error));
}

bool tp_run_to_end(TpRun *run, GError **error)
{
    return tp_run_start(run, error) && tp_loop_run(&run->loop, error) &&
           tp_run_write_results(run, error);
}

void tp_run_clear(TpRun *run)
{
    if (run->loop.game) {
        replace_handler(SIGINT, quit_on_signal, SIG_DFL);
        replace_handler(SIGTERM, quit_on_signal, SIG_DFL);
    }
    tp_game_free(run->loop.game);
    g_clear_error(&run->loop.error);
    const TpRunFlags *flags = &run->flags;
    char *texts[] = {flags->scene,   flags->name,       flags->frames,       flags->seed,
                     flags->backend, flags->sand,       flags->sand_threads, flags->effects,
                     flags->show,    flags->screenshot, flags->dump,         flags->record,
                     flags->replay};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
