/* Options and messages on a terminal, for `tephra` and for programs that own their loop. */
#pragma once

#include <stdio.h>
#include <tephra/error.h>

#define TP_EXIT_USAGE 2

/* Names and messages hold users' text, which must not be able to drive the terminal. */
void tp_cli_print(FILE *stream, const char *text);

/* Parses and removes the options, and "--". Prints a message and returns false on wrong usage. */
bool tp_cli_parse(const char *operands, const char *summary, const GOptionEntry *entries, int *argc,
                  char ***argv);

/* These print one line to standard error, and return the status to exit with. */
int tp_cli_usage_error(const char *format, ...) G_GNUC_PRINTF(1, 2);
int tp_cli_fail(const GError *error);
