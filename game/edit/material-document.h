/* The project's materials, categories, experiments and graph: the set, its history, and the tables
 * that it compiles to. A record's key is the set's own, and its states are the texts of that file.
 */
#pragma once

#include "edit/document.h"
#include <tephra/material-editing.h>

/* Hands new tables to whatever runs on them. If it fails, the change is taken back. */
typedef bool (*TpUseTables)(void *context, TpMaterialTables *tables, GError **error);

typedef struct {
    TpMaterials *materials;
    TpMaterialTables *tables;
    TpDocument *base;
    TpUseTables use;
    void *context;
    bool unsaved;
    uint32_t looks; /* counts what is no edit but concerns tools, such as reading the files */

    /* A material that was renamed or deleted -> the one that took its place. The files of scenes
     * and prefabs follow when the set is saved. */
    GHashTable *heirs;
    bool files_lag;
    GHashTable *originals; /* of the files that have followed, by path; NULL until one has */
} TpMaterialDocument;

TpMaterialDocument *tp_material_document_load(const char *project_folder, TpUseTables use,
                                              void *context, TpDiagnostics *diagnostics);
void tp_material_document_free(TpMaterialDocument *document);

/* Changes whenever a tool's copy of the set or of its problems may be out of date. */
uint32_t tp_material_document_revision(const TpMaterialDocument *document);

/* Applies and records a plan. Where it takes the material `gone` away, `heir` takes its place; else
 * both are NULL. */
bool tp_material_document_edit(TpMaterialDocument *document, TpPlan *plan, const char *gone,
                               const char *heir, GError **error);

/* The material that stands for one that is gone; NULL if `name` is not gone or has no heir. */
const char *tp_material_document_heir(const TpMaterialDocument *document, const char *name);

/* Takes what has changed on disk, as one edit. Once that step is complete, the second
 * function tells the history and the journal what is on disk now. */
bool tp_material_document_refresh(TpMaterialDocument *document, TpTaking taking, GError **error);
void tp_material_document_note_disk(TpMaterialDocument *document);

/* Both, for a watcher of the project's files: unsaved edits stay, and all that is wrong goes to
 * `diagnostics`. */
void tp_material_document_files_changed(TpMaterialDocument *document, TpDiagnostics *diagnostics);

bool tp_material_document_save(TpMaterialDocument *document, const TpMaterialSaving *options,
                               GError **error);
