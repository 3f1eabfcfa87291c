/* The subcommands of the `tephra` program. Each takes its own name as argv[0], and returns the
 * exit status. */
#pragma once

#include <tephra/error.h>

#define TP_EXIT_USAGE 2

int tp_cli_run(int argc, char **argv);
int tp_cli_ctl(int argc, char **argv);
int tp_cli_new(int argc, char **argv);

/* Parses and removes the options, and "--". Prints a message and returns false on wrong usage. */
bool tp_cli_parse(const char *operands, const char *summary, const GOptionEntry *entries, int *argc,
                  char ***argv);

/* These print one line to standard error, and return the status to exit with. */
int tp_cli_usage_error(const char *format, ...) G_GNUC_PRINTF(1, 2);
int tp_cli_fail(const GError *error);
