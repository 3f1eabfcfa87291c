/* Any bytes as what a tool sends: once as the contents of its ring, and once as the lines of
 * `tephra ctl -`, which a fuzzer finds easier to vary. Every command is decoded and has its
 * arguments checked. Edits are also run, on a real game, and undoing them must give the scene back.
 */
#include "edit/handlers.h"
#include "edit/image-document.h"
#include "fuzz.h"
#include "link/ring.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <tephra/files.h>
#include <tephra/log.h>

static const char scene[] =
    "{\"sand\": {\"size\": [32, 32]}, \"entities\": ["
    "{\"id\": \"a\", \"components\": {\"Transform\": {}, \"Sprite\": {}}},"
    "{\"id\": \"b\", \"parent\": \"a\"}, {\"id\": \"c\", \"prefab\": \"prefabs/p.json\"}]}";

static char *folder;
static TpGame *game;
static TpRing ring;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return remove(path);
}

static void end_game(void)
{
    tp_game_free(game);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void write_file(const char *path, const char *text)
{
    g_autofree char *file = g_build_filename(folder, path, NULL);
    g_assert_true(tp_file_save(file, text, strlen(text), NULL));
}

static void write_image(const char *path)
{
    g_auto(TpRaster) pixels = tp_raster_new((TpIVec2){8, 4});
    tp_raster_draw(&pixels, UINT32_MAX, 2, (TpIVec2){0, 0}, (TpIVec2){7, 3});
    g_autoptr(GBytes) png = tp_painted_write(&(TpPainted){pixels, 2}, NULL);
    g_autofree char *file = g_build_filename(folder, path, NULL);
    g_assert_true(tp_file_save(file, g_bytes_get_data(png, NULL), g_bytes_get_size(png), NULL));
}

static void start_game(void)
{
    folder = g_dir_make_tmp("tephra-fuzz-XXXXXX", NULL);
    g_setenv("XDG_RUNTIME_DIR", folder, true);
    g_setenv("XDG_STATE_HOME", folder, true);
    write_file("project/project.json", "{\"scene\": \"scenes/main.json\"}");
    write_file("project/scenes/main.json", scene);
    write_file("project/prefabs/p.json", "{\"Sprite\": {}, \"children\": [{\"id\": \"d\"}]}");
    write_file("project/clips/c.json", "{\"frames\": [{\"rect\": [0, 0, 4, 4]}]}");
    write_file("project/animators/a.json", "{\"states\": [{\"name\": \"s\"}]}");
    write_image("project/assets/i.png");
    g_autofree char *project = g_build_filename(folder, "project", NULL);
    g_autoptr(GError) error = NULL;
    game = tp_game_new(&(TpGameOptions){project, .mode = TP_MODE_EDIT, .sand = TP_SAND_CHOICE_CPU,
                                        .sand_threads = 1, .headless = true},
                       &error);
    g_assert_no_error(error);
    tp_log_set_level(TP_LOG_ERROR);
    atexit(end_game);
}

static void run_message(const TpMessage *message)
{
    const char *arguments;
    if (tp_message_decode_command(message, &arguments) != TP_DECODED)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(JsonNode) json = tp_json_from_text(*arguments ? arguments : "{}", -1, &error);
    if (!json)
        return;
    g_autoptr(GString) result = g_string_new(NULL);
    TpCall call = {.game = game, .stage = tp_game_stage(game), .result = result};
    bool done = tp_call_read(&call, message->text, json, &error) &&
                ((call.command->traits & TP_EDITS) != TP_EDITS || tp_call_run(&call, &error));
    g_assert_true(done == !error);
    g_autoptr(JsonNode) reply =
        done && result->len ? tp_json_from_text(result->str, -1, &error) : NULL;
    g_assert_true(done == !error);
    tp_call_clear(&call);
}

/* The bytes start just before the ring's end, so that they wrap. */
static void run_ring(const uint8_t *data, size_t size)
{
    TpReceiver receiver = {&ring, TP_RING_BYTES - 11};
    for (size_t i = 0; i < size; i++)
        ring.bytes[(receiver.position + i) % TP_RING_BYTES] = (char)data[i];
    ring.written = receiver.position + size;
    while (tp_receiver_fill(&receiver) != TP_RING_CORRUPT && tp_receiver_has_message(&receiver)) {
        g_autofree TpMessage *message = tp_receiver_take(&receiver);
        run_message(message);
    }
    tp_receiver_clear(&receiver);
}

static void run_lines(const uint8_t *data, size_t size)
{
    for (size_t at = 0, length; at < size; at += length + 1) {
        const uint8_t *end = memchr(data + at, '\n', size - at);
        length = end ? (size_t)(end - data) - at : size - at;
        g_autofree TpMessage *message = tp_message_new(TP_MESSAGE_COMMAND, length);
        memcpy(message->text, data + at, length);
        message->text[strcspn(message->text, " ")] = '\0';
        run_message(message);
    }
}

static GString *describe_scene(void)
{
    GString *text = g_string_new(NULL);
    uint64_t hash = 0;
    tp_scene_write(game->scene->scene, text);
    g_assert_true(tp_sand_hash(game->scene->stage.sand, &hash, NULL));
    g_string_append_printf(text, "%" G_GUINT64_FORMAT, hash);
    return text;
}

/* A step in several documents may have to wait for later ones in another. */
static void undo_all(void)
{
    const GPtrArray *open = tp_documents_open(game->documents);
    for (bool undid = true; undid;) {
        undid = false;
        for (guint i = 0; i < open->len; i++) {
            g_autoptr(GError) error = NULL;
            undid |= tp_document_undo(open->pdata[i], &error);
        }
    }
    for (guint i = 0; i < open->len; i++) {
        g_assert_cmpuint(tp_document_history(open->pdata[i])->position, ==, 0);
        tp_document_clear(open->pdata[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!game)
        start_game();
    g_autoptr(GString) before = describe_scene();
    run_ring(data, size);
    run_lines(data, size);
    undo_all();
    g_autoptr(GString) after = describe_scene();
    g_assert_cmpstr(after->str, ==, before->str);
    tp_store_collect(game->store, true);
    return 0;
}
