#include "editor-window.h"
#include "kit/program.h"

int main(int argc, char **argv)
{
    static const TpProgram program = {
        .name = "tephra-editor",
        .id = "org.tephra.Editor",
        .title = "Tephra Editor",
        .summary = "Edits the scene of a running Tephra game.",
        .window_type = tp_editor_window_get_type,
    };
    return tp_program_run(&program, argc, argv);
}
