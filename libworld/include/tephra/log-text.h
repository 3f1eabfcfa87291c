/* For tools that show log messages. */
#pragma once

#include <json-glib/json-glib.h>

/* A copy to g_free(), in which control characters, those that reorder a line, and invalid UTF-8 are
 * spelt out as \n, \t or \x1b. */
char *tp_log_spell_out(const char *text);

/* Parses a line of the log's JSON, less its trace, whose text goes to `trace`. That is most of the
 * line, and is the same for all entries from one place, so few need parsing. Returns NULL if the
 * line does not end in a trace, as the daemon writes it. */
JsonNode *tp_log_parse_entry(const char *line, size_t length, char **trace);
