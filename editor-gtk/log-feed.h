/* A game's recent log entries, from `tephra-logd tail`: folded, counted and filtered.
 *
 * Signal:
 *   void changed(void)    the counts may differ */
#pragma once

#include "log-line.h"

#include <gio/gio.h>
#include <json-glib/json-glib.h>

/* Past this, the oldest of the least grave lines are dropped. */
#define TP_LOG_FEED_LINES 5000

#define TP_TYPE_LOG_FEED (tp_log_feed_get_type())
G_DECLARE_FINAL_TYPE(TpLogFeed, tp_log_feed, TP, LOG_FEED, GObject)

/* Starts afresh, unless it follows that game already: it goes on through a game's end and restart,
 * so that a crash stays in sight. */
void tp_log_feed_follow(TpLogFeed *self, const char *game, const char *project);

/* The TpLogLine that pass the filter, oldest first. */
GListModel *tp_log_feed_lines(TpLogFeed *self);

/* `levels` has the bit 1 << level for each that is shown. Crashes count as errors, here and below.
 */
void tp_log_feed_filter(TpLogFeed *self, unsigned levels, const char *search);

/* Of the entries that are kept and not outdated, whatever the filter. */
uint64_t tp_log_feed_count(TpLogFeed *self, TpLogLevel level);

/* Whether any line is the compiler's, and is not known to be outdated. */
bool tp_log_feed_has_compiler_lines(TpLogFeed *self);

/* `status` is the result of `script.status`. Of the compiler's lines, only the last for each
 * problem that it lists is left as current. */
void tp_log_feed_review(TpLogFeed *self, JsonNode *status);

void tp_log_feed_clear(TpLogFeed *self);

/* What the daemon's lines go through. They show after a moment, or at a flush. */
void tp_log_feed_add(TpLogFeed *self, const char *text);
void tp_log_feed_flush(TpLogFeed *self);
