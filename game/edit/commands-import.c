/* The command that brings other programs' files into the project. */
#include "edit/handlers.h"
#include "import/import.h"

static bool command_import(TpCall *call, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpProject) project = tp_project_load(call->game->project->folder, diagnostics);
    g_autofree char *file =
        g_canonicalize_filename(call->arguments.path, call->game->project->folder);
    g_autofree char *made =
        project ? tp_import_file(project, call->game->store, file, diagnostics) : NULL;
    if (!tp_diagnostics_check(diagnostics, error))
        return false;

    GString *out = g_string_append(call->result, "{\"path\": ");
    tp_json_write_string(out, made);
    g_string_append(out, ", \"warnings\": [");
    for (unsigned i = 0; i < diagnostics->items->len; i++) {
        g_autofree char *text = tp_diagnostic_text(diagnostics->items->pdata[i]);
        tp_json_write_string(g_string_append(out, i ? ", " : ""), text);
    }
    g_string_append(out, "]}");
    return true;
}

static const TpCommand commands[] = {
    {"asset.import", command_import, TP_CHANGES, "path", NULL,
     "Imports a Tiled map as a scene, or an Aseprite sheet or a model as a prefab"},
};

TP_COMMAND_SET(import, commands);
