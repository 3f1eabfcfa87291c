#include "app/game.h"
#include "app/recording.h"
#include "edit/commands.h"

#include <inttypes.h>
#include <tephra/files.h>
#include <tephra/log.h>

#define MAX_RECORDING_BYTES ((size_t)4 << 30)
#define MAX_TICKS 60 /* in a frame */

struct TpReplay {
    char *path;
    GBytes *bytes;
    size_t at;
    unsigned line_number;
    JsonNode *line; /* the last that was read */

    char *scene;
    uint64_t seed;
    TpStorage *storage;
    TpInput input;
    uint64_t sand_agreed_at; /* the last frame at which it was compared */
};

static bool fail_here(const TpReplay *replay, GError **error)
{
    g_prefix_error(error, "%s:%u: ", replay->path, MAX(replay->line_number, 1));
    return false;
}

/* Skips blank lines, and leaves `line` NULL at the end. A last line that is neither ended nor whole
 * was cut short by a crash. */
static bool read_line(TpReplay *replay, GError **error)
{
    g_clear_pointer(&replay->line, json_node_unref);
    size_t size;
    const char *data = g_bytes_get_data(replay->bytes, &size);
    for (; replay->at < size && g_ascii_isspace(data[replay->at]); replay->at++)
        replay->line_number += data[replay->at] == '\n';
    if (replay->at == size)
        return true;
    const char *start = data + replay->at;
    const char *end = memchr(start, '\n', size - replay->at);
    replay->at = end ? (size_t)(end + 1 - data) : size;
    replay->line_number++;
    replay->line = tp_json_from_text(start, (end ?: data + size) - start, end ? error : NULL);
    if (!replay->line && !end && replay->line_number > 1)
        tp_log_warning("%s:%u: the last line is cut short, and is left out", replay->path,
                       replay->line_number);
    if (!replay->line)
        return !end;
    return JSON_NODE_HOLDS_OBJECT(replay->line) ||
           tp_json_expected(replay->line, "an object", error);
}

static bool read_files(TpReplay *replay, JsonNode *files, GError **error)
{
    if (!files)
        return true;
    if (!JSON_NODE_HOLDS_OBJECT(files))
        return tp_json_expected(files, "an object of files", error);
    JsonObjectIter members;
    json_object_iter_init(&members, json_node_get_object(files));
    JsonNode *member;
    for (const char *name; json_object_iter_next(&members, &name, &member);) {
        if (!tp_json_string(member))
            return tp_json_expected(member, "a file in Base64", error);
        size_t size;
        guchar *data = g_base64_decode(tp_json_string(member), &size);
        g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
        tp_storage_write(replay->storage, name, bytes, NULL);
    }
    return true;
}

static bool read_head(TpReplay *replay, GError **error)
{
    int64_t version;
    if (!read_line(replay, NULL) ||
        !tp_json_integer(tp_json_member(replay->line, "recording"), 1, INT32_MAX, &version, NULL))
        return tp_fail(error, TP_ERROR_INVALID, "this is no recording");
    if (version > TP_RECORDING_VERSION)
        return tp_fail(error, TP_ERROR_VERSION,
                       "the recording has version %d, and this engine reads up to version %d",
                       (int)version, TP_RECORDING_VERSION);
    replay->scene = g_strdup(tp_json_string(tp_json_member(replay->line, "scene")));
    if (!replay->scene ||
        !tp_json_unsigned(tp_json_member(replay->line, "seed"), &replay->seed, NULL))
        return tp_fail(error, TP_ERROR_INVALID,
                       "a recording starts with its \"scene\" and \"seed\"");
    return read_files(replay, tp_json_member(replay->line, "files"), error);
}

TpReplay *tp_replay_new(const char *file, GError **error)
{
    TpReplay *replay = g_new0(TpReplay, 1);
    replay->path = g_strdup(file);
    replay->storage = tp_storage_new_in_memory();
    replay->bytes = tp_file_read(file, MAX_RECORDING_BYTES, error);
    if (!replay->bytes || !read_head(replay, error)) {
        fail_here(replay, error);
        g_clear_pointer(&replay, tp_replay_free);
    }
    return replay;
}

void tp_replay_free(TpReplay *replay)
{
    if (!replay)
        return;
    g_clear_pointer(&replay->line, json_node_unref);
    g_clear_pointer(&replay->bytes, g_bytes_unref);
    tp_storage_free(replay->storage);
    g_free(replay->scene);
    g_free(replay->path);
    g_free(replay);
}

const char *tp_replay_scene(const TpReplay *replay)
{
    return replay->scene;
}

uint64_t tp_replay_seed(const TpReplay *replay)
{
    return replay->seed;
}

TpStorage *tp_replay_take_storage(TpReplay *replay)
{
    return g_steal_pointer(&replay->storage);
}

static bool run_command(TpReplay *replay, TpGame *game, const char *command, GError **error)
{
    if (!tp_command_is_recorded(command))
        return tp_fail(error, TP_ERROR_INVALID, "'%s' is no command that a recording holds",
                       command);
    g_autoptr(GString) arguments = g_string_new(NULL);
    JsonNode *node = tp_json_member(replay->line, "arguments");
    if (node)
        tp_json_write(arguments, node);
    if (tp_commands_run(game, command, arguments->str, NULL, error))
        return true;
    g_prefix_error(error, "the replay diverges after frame %" PRIu64 ", where %s fails: ",
                   game->play.frame, command);
    return false;
}

static bool read_frame(TpReplay *replay, TpFrameInput *frame, GError **error)
{
    int64_t ticks;
    double dt;
    if (!tp_json_integer(tp_json_member(replay->line, "ticks"), 0, MAX_TICKS, &ticks, NULL) ||
        !tp_json_number(tp_json_member(replay->line, "dt"), &dt, NULL) || dt < 0 || dt > 1)
        return tp_fail(
            error, TP_ERROR_INVALID,
            "expected a \"command\", or a frame with \"ticks\" from 0 to %d and a \"dt\" "
            "from 0 to 1",
            MAX_TICKS);
    if (!tp_input_read_changes(replay->line, &replay->input, error))
        return false;
    *frame = (TpFrameInput){replay->input, ticks, (float)dt};
    return true;
}

bool tp_replay_next(TpReplay *replay, TpGame *game, TpFrameInput *frame, GError **error)
{
    while (read_line(replay, error)) {
        const char *command = tp_json_string(tp_json_member(replay->line, "command"));
        if (!replay->line) {
            tp_log_info("the replay has ended, at frame %" PRIu64, game->play.frame);
            game->has_ended = true;
            tp_game_quit(game);
            return true;
        }
        if (!command)
            return read_frame(replay, frame, error) || fail_here(replay, error);
        if (!run_command(replay, game, command, error))
            break;
    }
    return fail_here(replay, error);
}

bool tp_replay_check(TpReplay *replay, TpGame *game, GError **error)
{
    const char *state = tp_json_string(tp_json_member(replay->line, "state"));
    const char *sand = tp_json_string(tp_json_member(replay->line, "sand"));
    uint64_t frame = game->play.frame;
    TpHashText hash = "";
    if (state)
        tp_game_hash_state(game, hash);
    if (state && strcmp(state, hash) != 0) {
        tp_fail(error, TP_ERROR_STATE,
                "the replay diverges at frame %" PRIu64 ": the entities or random numbers differ",
                frame);
        return fail_here(replay, error);
    }
    if (!sand)
        return true;
    if (!tp_game_hash_sand(game, hash, error))
        return false;
    uint64_t agreed = replay->sand_agreed_at;
    replay->sand_agreed_at = frame;
    if (strcmp(sand, hash) == 0)
        return true;
    g_autofree char *since =
        frame - agreed > 1 ? g_strdup_printf(", and last agreed at frame %" PRIu64, agreed) : NULL;
    tp_fail(error, TP_ERROR_STATE, "the replay diverges at frame %" PRIu64 ": the sand differs%s",
            frame, since ?: "");
    return fail_here(replay, error);
}
