/* What tools cost a real game, and what it costs when it has nothing to do.
 *
 * The busy game draws with Mesa's GALLIUM_NOOP, a driver that does nothing: a software rasteriser's
 * time would otherwise hide anything that a reader adds to the game's own. */
#include "link.h"

#include <signal.h>
#include <stdio.h>
#include <tephra/files.h>
#include <tephra/json.h>
#include <tephra/reader-columns.h>
#include <time.h>

#define SPRITES 100000
#define FRAME_US (G_USEC_PER_SEC / 60)

/* Watched and unwatched spells alternate, so that both see the same weather. */
#define SPELLS 8
#define SPELL_FRAMES 30

#define ASKED 100
#define IDLE_US (3 * G_USEC_PER_SEC)

typedef struct {
    GSubprocess *process;
    TpClient *client;
    TpReader *reader;
    TpFrameReader *view;
} Game;

static GSubprocess *start(const char *const *arguments)
{
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(0);
    g_subprocess_launcher_setenv(launcher, "GALLIUM_NOOP", "1", true);
    g_autoptr(GError) error = NULL;
    GSubprocess *process = g_subprocess_launcher_spawnv(launcher, arguments, &error);
    g_assert_no_error(error);
    return process;
}

static void stop(GSubprocess *process)
{
    g_subprocess_send_signal(process, SIGTERM);
    g_subprocess_wait(process, NULL, NULL);
    g_object_unref(process);
}

/* Of all its threads. */
static double cpu_seconds(GSubprocess *process)
{
    clockid_t clock;
    struct timespec time;
    pid_t pid = (pid_t)g_ascii_strtoll(g_subprocess_get_identifier(process), NULL, 10);
    g_assert_cmpint(clock_getcpuclockid(pid, &clock), ==, 0);
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void write_project(const char *folder, unsigned sprites)
{
    g_autoptr(GString) scene = g_string_new("{\"entities\": [");
    for (unsigned i = 0; i < sprites; i++)
        g_string_append_printf(
            scene,
            "%s\n{\"id\": \"e%u\", \"components\": {\"Transform\": {\"position\": [%d, %d]}, "
            "\"Sprite\": {\"size\": [2, 2]}, \"Velocity\": {\"linear\": [1, 1]}}}",
            i ? "," : "", i, (int)(i % 400) - 200, (int)(i / 400) - 125);
    g_string_append(scene, "]}");
    const char *files[][2] = {{"project.json", "{\"name\": \"bench\", \"scene\": \"main.json\"}"},
                              {"main.json", scene->str}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i][0], NULL);
        g_assert_true(tp_file_save(path, files[i][1], strlen(files[i][1]), NULL));
    }
}

static Game start_game(const char *folder, unsigned sprites, const char *mode, bool window)
{
    write_project(folder, sprites);
    Game game = {
        start((const char *[]){TEPHRA, "run", folder, mode, window ? NULL : "--headless", NULL})};
    g_autoptr(GError) error = NULL;
    game.client = tp_client_connect(&(TpTarget){.wait_ms = 60000}, &error);
    g_assert_no_error(error);
    game.reader = tp_reader_new(tp_client_arena_fd(game.client), NULL);
    return game;
}

static void stop_game(Game *game)
{
    g_clear_pointer(&game->view, tp_frame_reader_free);
    tp_reader_free(game->reader);
    tp_client_free(game->client);
    stop(game->process);
}

/* The number that the result has under `member`, if that is not NULL. */
static double ask(Game *game, const char *command, const char *arguments, const char *member)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = tp_client_call(game->client, command, arguments, &error);
    g_assert_no_error(error);
    g_autoptr(JsonNode) result = tp_json_from_text(text, -1, NULL);
    double number = 0;
    g_assert_true(!member || tp_json_number(tp_json_member(result, member), &number, NULL));
    return number;
}

static TpStatus status_of(Game *game)
{
    TpStatus status;
    while (!tp_reader_status(game->reader, &status))
        g_thread_yield();
    return status;
}

void bench_paused_game(const char *folder)
{
    Game game = start_game(folder, 100, "--paused", false);
    static const struct {
        const char *command;
        const char *arguments[5];
        const char *remark;
    } calls[] = {
        {"status"},
        {"entity.get", {"{\"id\": \"e7\"}", "{\"id\": \"e8\"}"}},
        {"entity.set",
         {"{\"id\": \"e7\", \"components\": {\"Transform\": {\"position\": [1, 2]}}}",
          "{\"id\": \"e7\", \"components\": {\"Transform\": {\"position\": [3, 4]}}}"},
         ", a drag"},
        {"entity.set",
         {"{\"id\": \"e7\", \"components\": {\"Transform\": {\"position\": [1, 2]}}}",
          "{\"id\": \"e8\", \"components\": {\"Transform\": {\"position\": [3, 4]}}}",
          "{\"id\": \"e7\", \"components\": {\"Transform\": {\"position\": [5, 6]}}}",
          "{\"id\": \"e8\", \"components\": {\"Transform\": {\"position\": [7, 8]}}}"},
         ", two in turn"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autofree char *name = g_strconcat("paused: ", calls[i].command, calls[i].remark, NULL);
        compare_with_socket(name, game.client, calls[i].command, calls[i].arguments, 32, 300);
    }
    stop_game(&game);
}

/* The busy game */

static void on_view(TpReply *reply, void *game)
{
    g_assert_no_error(reply->error);
    ((Game *)game)->view = g_steal_pointer(&reply->frames);
}

/* The game draws the next picture only once the last has been taken. */
static void nap_until(Game *game, int64_t time)
{
    for (int64_t left; (left = time - g_get_monotonic_time()) > 0;) {
        g_bytes_unref(tp_frame_reader_take(game->view, &(TpFrame){0}));
        g_usleep(MIN(left, FRAME_US / 4));
    }
}

typedef struct {
    double cpu;    /* the game's, in seconds */
    double frames; /* that it ran */
    double reads;  /* of all the entities, whole */
    double reading_us;
} Spells;

/* A read that finds the game writing is tried again, until the next one is due. */
static void read_all(Game *game, int64_t deadline, Spells *spells)
{
    static GArray *entities;
    static GByteArray *values[3];
    static const char *const names[] = {"Transform", "Sprite", "Velocity"};
    TpTypeId types[G_N_ELEMENTS(names) + 1] = {0};
    entities = entities ?: g_array_new(false, false, sizeof(TpEntity));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        types[i] = tp_reader_find_type(game->reader, names[i])->id;
        values[i] = values[i] ?: g_byte_array_new();
    }
    for (int64_t start; (start = g_get_monotonic_time()) < deadline; g_usleep(500)) {
        if (tp_reader_columns(game->reader, status_of(game).world, types, entities, values) ==
            TP_READ_OK) {
            g_assert_cmpuint(entities->len, ==, SPRITES);
            spells->reads++;
            spells->reading_us += (double)(g_get_monotonic_time() - start);
            return;
        }
    }
}

/* Returns the game's CPU seconds for a frame. */
static double run_spell(Game *game, bool reading, Spells *spells)
{
    double cpu = -cpu_seconds(game->process);
    double frames = -(double)status_of(game).frame;
    int64_t due = g_get_monotonic_time();
    for (int i = 0; i < SPELL_FRAMES; i++) {
        due += FRAME_US;
        if (reading)
            read_all(game, due, spells);
        nap_until(game, due);
    }
    cpu += cpu_seconds(game->process);
    frames += status_of(game).frame;
    spells->cpu += cpu;
    spells->frames += frames;
    return cpu / frames;
}

static void measure_reader(Game *game)
{
    Spells watched = {0};
    Spells unwatched = {0};
    run_spell(game, true, &(Spells){0});
    double least = G_MAXDOUBLE;
    double most = -G_MAXDOUBLE;
    for (int i = 0; i < SPELLS; i++) {
        double without = run_spell(game, false, &unwatched);
        double added = run_spell(game, true, &watched) / without - 1;
        least = MIN(least, added);
        most = MAX(most, added);
    }
    double with = watched.cpu / watched.frames;
    double without = unwatched.cpu / unwatched.frames;
    printf("%d moving sprites: %.2f ms of CPU a frame, and %.2f ms while a tool reads them all: "
           "%+.1f%% (single spells %+.1f%% to %+.1f%%)\n",
           SPRITES, without * 1000, with * 1000, (with / without - 1) * 100, least * 100,
           most * 100);
    printf("  (%.1f whole reads a second, of %.2f ms each)\n",
           watched.reads * 60 / (SPELLS * SPELL_FRAMES), watched.reading_us / watched.reads / 1000);
}

/* The profiler tells whether each frame really drew. */
static void report_drawing(Game *game)
{
    g_autofree char *text =
        tp_client_call(game->client, "profile.table", "{\"frames\": 480}", NULL);
    g_autoptr(JsonNode) table = tp_json_from_text(text, -1, NULL);
    JsonArray *zones = json_node_get_array(tp_json_member(table, "zones"));
    for (guint i = 0; i < json_array_get_length(zones); i++) {
        JsonObject *zone = json_array_get_object_element(zones, i);
        const char *name = json_object_get_string_member(zone, "name");
        if (g_str_equal(name, "step") || g_str_equal(name, "render"))
            printf("  (%s: %.2f calls and %.2f ms a frame)\n", name,
                   json_object_get_double_member(zone, "calls"),
                   json_object_get_double_member(zone, "total"));
    }
}

/* A step that is under way when the command is sent ends before it can be seen, so 1 is "by the
 * next frame". */
static void measure_answers(Game *game)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    double most_frames = 0;
    int64_t total_us = 0;
    int64_t most_us = 0;
    for (int i = 0; i < ASKED; i++) {
        nap_until(game, g_get_monotonic_time() + g_rand_int_range(chance, 1, 2 * FRAME_US));
        int64_t start = g_get_monotonic_time();
        uint32_t sent_after = status_of(game).frame;
        double frames = ask(game, "status", NULL, "frame") - sent_after;
        int64_t taken = g_get_monotonic_time() - start;
        most_frames = MAX(most_frames, frames);
        most_us = MAX(most_us, taken);
        total_us += taken;
    }
    printf("running game: %d commands each answered with at most %.0f more steps done; %.2f ms on "
           "average, "
           "%.2f ms at worst\n",
           ASKED, most_frames, (double)total_us / ASKED / 1000, (double)most_us / 1000);
}

void bench_busy_game(const char *folder)
{
    Game game = start_game(folder, SPRITES, "--paused", false);
    tp_client_call_async(game.client, "view.open", "{\"size\": [64, 64]}", NULL, on_view, &game);
    while (!game.view)
        g_main_context_iteration(NULL, true);
    ask(&game, "view.set", "{\"view\": 1, \"center\": [0, 0], \"zoom\": 0.1}", NULL);
    ask(&game, "play", NULL, NULL);
    measure_reader(&game);
    report_drawing(&game);
    measure_answers(&game);
    stop_game(&game);
}

/* Idling */

static void measure_idle(const char *folder, bool window)
{
    GSubprocess *daemon = start((const char *[]){LOGD, NULL});
    Game game = start_game(folder, 1000, "--edit", window);
    ask(&game, "status", NULL, NULL);
    g_usleep(G_USEC_PER_SEC);
    double game_cpu = cpu_seconds(game.process);
    double daemon_cpu = cpu_seconds(daemon);
    g_usleep((gulong)IDLE_US);
    printf("idle in edit mode, %s: the game uses %.3f%% of a core, and the daemon %.3f%%\n",
           window ? "with a window" : "headless",
           (cpu_seconds(game.process) - game_cpu) * 1e8 / IDLE_US,
           (cpu_seconds(daemon) - daemon_cpu) * 1e8 / IDLE_US);
    stop_game(&game);
    stop(daemon);
}

void bench_idle(const char *folder)
{
    measure_idle(folder, false);
    if (g_getenv("DISPLAY"))
        measure_idle(folder, true);
    else
        puts("  (no X display, so not with a window)");
}
