#include "edit/material-document.h"

static bool compile(TpMaterialDocument *document, GError **error)
{
    g_autoptr(TpMaterialTables) tables = tp_materials_compile(document->materials);
    if (!document->use(document->context, tables, error))
        return false;
    tp_material_tables_unref(document->tables);
    document->tables = g_steal_pointer(&tables);
    document->unsaved = tp_materials_unsaved(document->materials);
    return true;
}

static bool replace_all(TpMaterialDocument *document, const TpEdit *edit, TpSide side,
                        GError **error)
{
    /* One material may name another that the same edit made, so undo goes last first. */
    guint count = edit->changes->len;
    for (guint i = 0; i < count; i++) {
        const TpChange *change =
            &g_array_index(edit->changes, TpChange, side == TP_AFTER ? i : count - 1 - i);
        if (!tp_materials_replace(document->materials, change->key,
                                  tp_state_text(change->state[side]), error))
            return false;
    }
    return true;
}

static void take_back(TpMaterialDocument *document, const TpEdit *edit, TpSide to)
{
    replace_all(document, edit, to, NULL);
    compile(document, NULL);
}

static bool apply_edit(void *context, const TpEdit *edit, TpSide side, GError **error)
{
    TpMaterialDocument *document = context;
    if (replace_all(document, edit, side, error) && compile(document, error))
        return true;
    take_back(document, edit, side == TP_AFTER ? TP_BEFORE : TP_AFTER);
    return false;
}

static GBytes *capture(const TpMaterialDocument *document, const char *name)
{
    return tp_state_from_text(
        tp_materials_get(document->materials, name, TP_MATERIAL_AS_FILE, NULL));
}

static GBytes *capture_change(void *document, const TpChange *change)
{
    return capture(document, change->key);
}

static bool is_unsaved(void *document)
{
    return ((TpMaterialDocument *)document)->unsaved;
}

TpMaterialDocument *tp_material_document_load(const char *project_folder, TpUseTables use,
                                              void *context, TpDiagnostics *diagnostics)
{
    TpMaterials *materials = tp_materials_load(project_folder, diagnostics);
    if (!materials)
        return NULL;
    TpMaterialDocument *document = g_new(TpMaterialDocument, 1);
    *document = (TpMaterialDocument){
        .materials = materials,
        .tables = tp_materials_compile(materials),
        .base = tp_document_new(&(TpDocumentDesc){
            document, apply_edit, "materials", .capture = capture_change, .unsaved = is_unsaved}),
        .use = use,
        .context = context,
    };
    return document;
}

void tp_material_document_free(TpMaterialDocument *document)
{
    if (!document)
        return;
    tp_document_free(document->base);
    tp_material_tables_unref(document->tables);
    tp_materials_free(document->materials);
    g_free(document);
}

bool tp_material_document_set(TpMaterialDocument *document, const char *name, JsonNode *changes,
                              const char *merge, GError **error)
{
    g_autoptr(TpEdit) edit = tp_edit_new();
    TpChange *change = tp_edit_add(edit, TP_CHANGE_MATERIAL, name, capture(document, name));
    if (!tp_materials_set(document->materials, changes, error))
        return false;
    change->state[TP_AFTER] = capture(document, name);
    if (!compile(document, error)) {
        take_back(document, edit, TP_BEFORE);
        return false;
    }
    tp_document_record(document->base, g_steal_pointer(&edit), merge);
    return true;
}

bool tp_material_document_reload(TpMaterialDocument *document, const char *project_folder,
                                 TpDiagnostics *diagnostics, GError **error)
{
    g_autoptr(TpMaterials) other = tp_materials_load(project_folder, diagnostics);
    if (!tp_diagnostics_check(diagnostics, error))
        return false;
    TpMaterials *old = document->materials;
    document->materials = other;
    if (!compile(document, error)) {
        document->materials = old;
        compile(document, NULL);
        return false;
    }
    other = old;
    tp_document_clear(document->base);
    return true;
}

bool tp_material_document_save(TpMaterialDocument *document, GError **error)
{
    bool saved = tp_materials_save(document->materials, error);
    document->unsaved = tp_materials_unsaved(document->materials);
    if (saved)
        tp_document_mark_saved(document->base);
    return saved;
}
