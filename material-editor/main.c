#include "kit/program.h"
#include "materials-window.h"

int main(int argc, char **argv)
{
    static const TpProgram program = {
        .name = "tephra-materials",
        .id = "org.tephra.Materials",
        .title = "Tephra Materials",
        .summary = "Edits the materials of a running Tephra game.",
        .subject = "material",
        .window_type = tp_materials_window_get_type,
    };
    return tp_program_run(&program, argc, argv);
}
