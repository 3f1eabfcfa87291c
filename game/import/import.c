/* Telling formats apart, by their contents. */
#include "import/import.h"

#include "import/aseprite.h"
#include <tephra/files.h>

static bool read_json(TpImport *import, GBytes *contents)
{
    g_autoptr(TpJson) json = tp_json_parse(import->source, contents, NULL, import->diagnostics);
    if (!json)
        return false;
    if (tp_json_member(tp_json_root(json), "frames"))
        return tp_import_aseprite(import, json);
    return tp_diagnostics_fail(import->diagnostics, import->source, 0,
                               "neither a Tiled map nor an Aseprite sheet");
}

bool tp_import_read(TpImport *import, GBytes *contents)
{
    unsigned errors = import->diagnostics->errors;
    return read_json(import, contents) && import->diagnostics->errors == errors;
}

char *tp_import_file(const TpProject *project, TpStore *store, const char *file,
                     TpDiagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) contents = tp_file_read(file, TP_IMPORT_MAX_FILE_BYTES, &error);
    if (!contents) {
        tp_diagnostics_add_error(diagnostics, file, 0, error);
        return NULL;
    }
    g_autoptr(TpImport) import = tp_import_new(project, store, file, diagnostics);
    bool done = tp_import_read(import, contents) && tp_import_commit(import);
    return done ? g_steal_pointer(&import->made) : NULL;
}
