/* A game's recent log entries, as `tephra-logd tail` prints them. */
#pragma once

#include <gio/gio.h>
#include <tephra/log.h>

#define TP_TYPE_LOG_LINE (tp_log_line_get_type())
G_DECLARE_FINAL_TYPE(TpLogLine, tp_log_line, TP, LOG_LINE, GObject)

struct _TpLogLine {
    GObject parent_instance;
    TpLogLevel level;
    char *time; /* of day, local; this and the other texts may be empty */
    char *message;
    char *place;   /* "FILE:LINE" of the innermost call that has one */
    char *trace;   /* a call a line */
    bool expanded; /* the user has opened the trace */
};

/* A line that is not an entry is the program's own complaint, and reads as an error. */
TpLogLine *tp_log_line_parse(const char *text);

#define TP_TYPE_LOG_FEED (tp_log_feed_get_type())
G_DECLARE_FINAL_TYPE(TpLogFeed, tp_log_feed, TP, LOG_FEED, GObject)

/* TpLogLine, oldest first. The oldest are dropped when there are thousands. */
GListModel *tp_log_feed_lines(TpLogFeed *self);

/* Starts afresh with the game of that name, or stops if it is NULL. */
void tp_log_feed_follow(TpLogFeed *self, const char *game);

void tp_log_feed_clear(TpLogFeed *self);
