#include "app/game.h"
#include "app/recording.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <tephra/log.h>

/* Hashing reads every cell, so a grid larger than this is hashed less often than each frame. */
#define CELLS_A_FRAME (1 << 19)

struct TpRecorder {
    char *path;
    FILE *file; /* NULL after a failure */
    GString *line;
    TpInput input; /* of the last frame */
    uint64_t sand_credit;
};

/* At once, so that the recording of a game that crashes leads up to the crash. */
static bool write_line(TpRecorder *recorder, GError **error)
{
    g_string_append(recorder->line, "}\n");
    bool written = fputs(recorder->line->str, recorder->file) >= 0 && fflush(recorder->file) == 0;
    g_string_assign(recorder->line, "{");
    return written || tp_fail_errno(error, "%s: cannot write the recording", recorder->path);
}

static void add_line(TpRecorder *recorder)
{
    g_autoptr(GError) error = NULL;
    if (write_line(recorder, &error))
        return;
    tp_log_error("%s; it ends here", error->message);
    g_clear_pointer(&recorder->file, fclose);
}

static void write_files(TpStorage *storage, GString *out)
{
    g_autoptr(GPtrArray) names = tp_storage_names(storage);
    g_string_append(out, ", \"files\": {");
    for (guint i = 0; i < names->len; i++) {
        g_autoptr(GBytes) bytes = tp_storage_read(storage, names->pdata[i], NULL);
        if (!bytes)
            continue;
        size_t size;
        const guchar *data = g_bytes_get_data(bytes, &size);
        g_autofree char *encoded = g_base64_encode(data, size);
        tp_json_write_key(out, names->pdata[i]);
        tp_json_write_string(out, encoded);
    }
    g_string_append_c(out, '}');
}

TpRecorder *tp_recorder_new(const char *file, const char *scene, uint64_t seed, TpStorage *storage,
                            GError **error)
{
    TpRecorder *recorder = g_new0(TpRecorder, 1);
    recorder->path = g_strdup(file);
    recorder->line = g_string_new(NULL);
    g_string_printf(recorder->line, "{\"recording\": %d, \"seed\": \"%" PRIu64 "\", \"scene\": ",
                    TP_RECORDING_VERSION, seed);
    tp_json_write_string(recorder->line, scene);
    write_files(storage, recorder->line);
    if (recorder->line->len >= TP_JSON_MAX_BYTES)
        tp_fail(error, TP_ERROR_LIMIT, "%s: the player's saves are too large for a recording",
                file);
    else if (!(recorder->file = fopen(file, "we")))
        tp_fail_errno(error, "%s: cannot write the recording", file);
    if (!recorder->file || !write_line(recorder, error))
        g_clear_pointer(&recorder, tp_recorder_free);
    return recorder;
}

void tp_recorder_free(TpRecorder *recorder)
{
    if (!recorder)
        return;
    g_clear_pointer(&recorder->file, fclose);
    g_string_free(recorder->line, true);
    g_free(recorder->path);
    g_free(recorder);
}

void tp_recorder_add_frame(TpRecorder *recorder, TpGame *game, const TpFrameInput *frame)
{
    if (!recorder->file)
        return;
    GString *line = recorder->line;
    g_string_append_printf(line, "\"ticks\": %u, \"dt\": ", frame->ticks);
    tp_json_write_float(line, frame->dt);
    tp_input_write_changes(&recorder->input, &frame->input, line);
    recorder->input = frame->input;

    TpHashText hash;
    tp_game_hash_state(game, hash);
    g_string_append_printf(line, ", \"state\": \"%s\"", hash);
    TpIVec2 size = tp_stage_sand_size(tp_game_stage(game));
    uint64_t cells = (uint64_t)size.x * size.y;
    recorder->sand_credit += (uint64_t)frame->ticks * CELLS_A_FRAME;
    if (cells > 0 && recorder->sand_credit >= cells && tp_game_hash_sand(game, hash, NULL)) {
        g_string_append_printf(line, ", \"sand\": \"%s\"", hash);
        recorder->sand_credit = 0;
    }
    add_line(recorder);
}

void tp_recorder_add_command(TpRecorder *recorder, const char *command, JsonNode *arguments)
{
    if (!recorder->file)
        return;
    tp_json_write_key(recorder->line, "command");
    tp_json_write_string(recorder->line, command);
    tp_json_write_key(recorder->line, "arguments");
    tp_json_write(recorder->line, arguments);
    add_line(recorder);
}
