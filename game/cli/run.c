/* `tephra run`. */
#include "app/run.h"
#include "cli/cli.h"

#include <stdlib.h>

int tp_cli_run(int argc, char **argv)
{
    g_auto(TpRun) run = {0};
    if (!tp_run_parse(&run, "PROJECT", "Runs the game in the folder PROJECT.", &argc, &argv))
        return TP_EXIT_USAGE;
    if (argc != 2)
        return tp_cli_usage_error("run takes one project folder");
    run.options.project = argv[1];
    g_autoptr(GError) error = NULL;
    return tp_run_to_end(&run, &error) ? EXIT_SUCCESS : tp_cli_fail(error);
}
