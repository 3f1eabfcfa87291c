/* Telling formats apart, by their contents, and models by their names. */
#include "import/import.h"

#include "assets/asset-path.h"
#include "import/aseprite.h"
#include "import/model.h"
#include "import/tiled/tiled.h"
#include <string.h>
#include <tephra/files.h>
#include <tephra/source.h>

static bool read_json(TpImport *import, GBytes *contents)
{
    g_autoptr(TpJson) json = tp_parse_with_tiles(import->source, contents, import->diagnostics);
    if (!json)
        return false;
    if (tp_json_member(tp_json_root(json), "frames"))
        return tp_import_aseprite(import, json);
    if (tp_json_member(tp_json_root(json), "tilewidth") ||
        tp_json_member(tp_json_root(json), "type")) {
        g_autoptr(TpElement) root = tp_element_from_json(json, "map", import->diagnostics);
        return root && tp_import_tiled(import, root);
    }
    return tp_diagnostics_fail(import->diagnostics, import->source, 0,
                               "neither a Tiled map nor an Aseprite sheet");
}

static bool read_xml(TpImport *import, GBytes *text)
{
    g_autoptr(TpElement) root = tp_element_from_xml(import->source, text, import->diagnostics);
    return root && tp_import_tiled(import, root);
}

/* Why a file is none to import, where a parser's complaint would mislead. Else NULL. */
static const char *refusal(const char *file, GBytes *contents)
{
    if (tp_names_find(".ase|.aseprite", strrchr(file, '.') ?: "") >= 0)
        return "Aseprite's own files are not read; export a sprite sheet with JSON data, and "
               "import the JSON";
    if (tp_asset_has_extension(TP_ASSET_TEXTURE, file))
        return "an image needs no importing: copy it into assets/, or import the sheet's JSON or "
               "the map that uses it";
    return g_bytes_get_size(contents) == 0 ? "the file is empty" : NULL;
}

bool tp_import_read(TpImport *import, GBytes *contents)
{
    if (tp_asset_has_extension(TP_ASSET_MODEL, import->source))
        return tp_import_model(import, contents);
    const char *reason = refusal(import->source, contents);
    if (reason)
        return tp_diagnostics_fail(import->diagnostics, import->source, 0, "%s", reason);
    unsigned errors = import->diagnostics->errors;
    g_autoptr(GBytes) text = tp_source_decode(contents, import->source, import->diagnostics);
    return text && (tp_is_xml(text) ? read_xml(import, text) : read_json(import, text)) &&
           import->diagnostics->errors == errors;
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
