/* The project's materials: the set, its history, and the tables that it compiles to. */
#pragma once

#include "edit/document.h"
#include <tephra/materials.h>

/* Hands new tables to whatever runs on them. If it fails, the change is taken back. */
typedef bool (*TpUseTables)(void *context, TpMaterialTables *tables, GError **error);

typedef struct {
    TpMaterials *materials;
    TpMaterialTables *tables;
    TpDocument *base;
    TpUseTables use;
    void *context;
    bool unsaved;
} TpMaterialDocument;

TpMaterialDocument *tp_material_document_load(const char *project_folder, TpUseTables use,
                                              void *context, TpDiagnostics *diagnostics);
void tp_material_document_free(TpMaterialDocument *document);

/* `changes` is as for tp_materials_set(), and names the material `name`. */
bool tp_material_document_set(TpMaterialDocument *document, const char *name, JsonNode *changes,
                              const char *merge, GError **error);

/* Reads the files again, and forgets all edits and their history. It changes nothing if one has an
 * error. */
bool tp_material_document_reload(TpMaterialDocument *document, const char *project_folder,
                                 TpDiagnostics *diagnostics, GError **error);

bool tp_material_document_save(TpMaterialDocument *document, GError **error);
