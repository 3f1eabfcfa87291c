/* Commands that show what the game is doing: its log, its profile and its storage. */
#include "edit/handlers.h"

#include <stdio.h>
#include <tephra/census.h>
#include <tephra/files.h>
#include <tephra/log.h>
#include <tephra/profiler.h>

typedef struct {
    uint32_t level; /* TpLogLevel */
    uint32_t frames;
} WatchArguments;

TP_SETTINGS(WatchArguments,
            TP_FIELD(level, .choices = "debug|info|warning|error",
                     .help = "debug, info, warning or error: the least that is logged"),
            TP_FIELD(frames, .initial = TP_PROFILE_FRAMES, .min = 1, .max = TP_PROFILE_FRAMES,
                     .help = "how many of the last frames; all that are kept by default"));

static bool command_log_level(TpCall *call, GError **error)
{
    if (tp_call_has(call, "level"))
        tp_log_set_level(((const WatchArguments *)call->own)->level);
    g_string_printf(call->result, "{\"level\": \"%s\"}", tp_log_level_name(tp_log_level()));
    return true;
}

static bool check_profiler(GError **error)
{
    return tp_profile_fd() >= 0 ||
           tp_fail(error, TP_ERROR_UNAVAILABLE, "the profiler could not start; the log says why");
}

/* The game reads its own ring as a tool would. */
static TpProfileReader *read_profile(const TpCall *call, unsigned *first, unsigned *count,
                                     GError **error)
{
    TpProfileReader *reader =
        check_profiler(error) ? tp_profile_reader_new(tp_profile_fd(), error) : NULL;
    if (!reader)
        return NULL;
    tp_profile_reader_update(reader);
    unsigned kept = tp_profile_reader_profile(reader)->frames->len;
    *count = MIN(kept, ((const WatchArguments *)call->own)->frames);
    *first = kept - *count;
    return reader;
}

static bool command_profile_table(TpCall *call, GError **error)
{
    unsigned first, count;
    g_autoptr(TpProfileReader) reader = read_profile(call, &first, &count, error);
    if (reader)
        tp_profile_write_table(tp_profile_reader_profile(reader), first, count, call->result);
    return reader != NULL;
}

/* Scenes end in .json too, so a slip in the path could cost one. */
static bool check_replaceable(const char *path, GError **error)
{
    char start[64] = "";
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (!file)
        return true;
    bool is_empty = fread(start, 1, sizeof start - 1, file) == 0;
    fclose(file);
    return is_empty || strstr(start, "\"traceEvents\"") ||
           tp_fail(error, TP_ERROR_EXISTS, "%s: not saved: the file exists, and is no trace", path);
}

static bool command_profile_export(TpCall *call, GError **error)
{
    unsigned first, count;
    g_autoptr(TpProfileReader) reader = read_profile(call, &first, &count, error);
    if (!reader)
        return false;
    if (count == 0)
        return tp_fail(error, TP_ERROR_STATE, "there are no frames to export: play or step first");
    g_autoptr(GString) trace = g_string_new(NULL);
    tp_profile_write_trace(tp_profile_reader_profile(reader), first, count,
                           call->game->project->name, trace);
    g_autofree char *path =
        g_canonicalize_filename(call->arguments.path, call->game->project->folder);
    g_string_printf(call->result, "{\"frames\": %u}", count);
    return check_replaceable(path, error) && tp_file_save(path, trace->str, trace->len, error);
}

static bool command_profile_open(TpCall *call, GError **error)
{
    if (!call->request)
        return tp_fail(error, TP_ERROR_STATE, "only a tool can open the profile");
    if (!check_profiler(error))
        return false;
    tp_request_reply_memory(g_steal_pointer(&call->request), NULL, tp_profile_fd());
    return true;
}

static bool command_world_stats(TpCall *call, GError **error)
{
    tp_world_write_census(call->stage->world, call->result);
    return true;
}

static const TpCommand commands[] = {
    {"log.level", command_log_level, 0, NULL, "level",
     "Sets the least level that is logged, and gives the one in use"},
    {"profile.table", command_profile_table, 0, NULL, "frames",
     "Milliseconds a frame for each stage, system, script and function, and the counters"},
    {"profile.export", command_profile_export, 0, "path", "frames",
     "Saves the last frames as a Chrome trace, which Perfetto opens"},
    {"profile.open", command_profile_open, 0, NULL, NULL,
     "The reply carries the profile ring, for a tool to read by itself"},
    {"world.stats", command_world_stats, 0, NULL, "world",
     "The world's archetypes and chunks, and the arena's use"},
};

TP_COMMAND_SET(watch, commands, .arguments = TP_TYPE(WatchArguments));
