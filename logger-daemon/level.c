#include "level.h"

#include <tephra/client.h>
#include <tephra/json.h>

typedef struct {
    TpLogLevel level;
    char name[];
} Job;

char *tp_level_set(const char *name, const TpLogLevel *level, GError **error)
{
    g_autofree char *arguments =
        level ? g_strdup_printf("{\"level\": \"%s\"}", tp_log_level_name(*level)) : NULL;
    g_autoptr(TpClient) client = tp_client_connect(&(TpTarget){.name = name}, error);
    g_autofree char *reply = client ? tp_client_call(client, "log.level", arguments, error) : NULL;
    g_autoptr(JsonNode) result = reply ? tp_json_from_text(reply, -1, error) : NULL;
    return result ? g_strdup(tp_json_string(tp_json_member(result, "level")) ?: "") : NULL;
}

static void *run_job(void *data)
{
    g_autofree Job *job = data;
    g_autoptr(GError) error = NULL;
    g_free(tp_level_set(job->name, &job->level, &error));
    if (error && error->code != TP_ERROR_NOT_FOUND && error->code != TP_ERROR_UNAVAILABLE)
        tp_log_warning("cannot set the log level: %s", error->message);
    return NULL;
}

void tp_level_set_soon(const char *name, TpLogLevel level)
{
    Job *job = g_malloc(sizeof *job + strlen(name) + 1);
    job->level = level;
    strcpy(job->name, name);
    g_thread_unref(g_thread_new("level", run_job, job));
}
