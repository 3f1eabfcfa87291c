/* One line of the console: a log entry, or several that are alike.
 *
 * Signal:
 *   void changed(void)    its count, time or `outdated` has */
#pragma once

#include <glib-object.h>
#include <tephra/log.h>

typedef struct {
    char *function;
    char *file;    /* may be empty */
    unsigned line; /* 0 if it is not known */
} TpLogCall;

#define TP_TYPE_LOG_LINE (tp_log_line_get_type())
G_DECLARE_FINAL_TYPE(TpLogLine, tp_log_line, TP, LOG_LINE, GObject)

/* Every text is valid UTF-8, and may be empty. */
struct _TpLogLine {
    GObject parent_instance;
    TpLogLevel level;
    double time; /* seconds since 1970; this and the frame are those of the last repeat */
    uint64_t frame;
    unsigned count;
    char *message; /* with control characters spelt out, and without a leading FILE:LINE: */
    char *entity_id;
    char *entity_name;
    GArray *trace; /* TpLogCall; shared between lines */

    /* What it is about: the place that its message began with, or else one from its trace. */
    char *file;
    unsigned line;
    bool is_about_file;
    bool is_compilers; /* the engine, and no script, logged it about a C file */

    char *likeness;   /* the same for all entries that it may stand for */
    bool expanded;    /* its trace is open */
    bool whole_trace; /* with the engine's calls */
    bool outdated;    /* it is the compiler's, and a later build has replaced it */
};

/* `text` is a line of `tephra-logd tail --json`; anything else is that program's own complaint, and
 * reads as one. Calls in files under `project`, which may be NULL, are preferred as its place.
 */
TpLogLine *tp_log_line_parse(const char *text, const char *project);

/* Whether every word of `search`, which is case-folded, is in its message, entity or file. */
bool tp_log_line_matches(const TpLogLine *line, char *const *search);

/* The local time of day. */
char *tp_log_line_time(const TpLogLine *line);

/* Appends it as text for the clipboard, with its trace if that is open. */
void tp_log_line_write(const TpLogLine *line, GString *out);

/* `file` relative to `project`, or NULL if it is not in there. */
const char *tp_path_in_project(const char *file, const char *project);
