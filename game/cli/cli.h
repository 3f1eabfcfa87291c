/* The subcommands of the `tephra` program. Each takes its own name as argv[0], and returns the
 * exit status. */
#pragma once

#include "app/command-line.h"

int tp_cli_run(int argc, char **argv);
int tp_cli_ctl(int argc, char **argv);
int tp_cli_new(int argc, char **argv);
int tp_cli_export(int argc, char **argv);
