/* For tools that show log messages. */
#pragma once

/* A copy to g_free(), in which control characters, those that reorder a line, and invalid UTF-8 are
 * spelt out as \n, \t or \x1b. */
char *tp_log_spell_out(const char *text);
