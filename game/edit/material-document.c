#include "edit/material-document.h"

#include <tephra/material-rules.h>

/* Starts the key of a record whose states are the heirs of a name. */
#define HEIR "heir:"

static bool affects_tables(TpPlan *plan)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, plan);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
        if (g_str_has_prefix(key, "materials/") || g_str_has_prefix(key, "categories/"))
            return true;
    }
    return false;
}

static bool compile(TpMaterialDocument *document, GError **error)
{
    g_autoptr(TpMaterialTables) tables = tp_materials_compile(document->materials);
    if (!document->use(document->context, tables, error))
        return false;
    tp_material_tables_unref(document->tables);
    document->tables = g_steal_pointer(&tables);
    return true;
}

/* Notes the heirs, and returns the rest of the edit. */
static TpPlan *take_side(TpMaterialDocument *document, const TpEdit *edit, TpSide side)
{
    TpPlan *plan = tp_plan_new();
    for (guint i = 0; i < edit->changes->len; i++) {
        const TpChange *change = tp_edit_change(edit, i);
        char *text = g_strdup(tp_state_text(change->state[side]));
        bool is_heir = g_str_has_prefix(change->key, HEIR);
        g_hash_table_insert(is_heir ? document->heirs : plan,
                            g_strdup(change->key + (is_heir ? strlen(HEIR) : 0)), text);
        document->files_lag |= is_heir;
    }
    return plan;
}

static bool apply_edit(void *owner, const TpEdit *edit, TpSide side, GError **error)
{
    TpMaterialDocument *document = owner;
    g_autoptr(TpPlan) plan = take_side(document, edit, side);
    bool applied = tp_materials_apply(document->materials, plan, error);
    bool used = applied && (!affects_tables(plan) || compile(document, error));
    if (!used) {
        g_autoptr(TpPlan) back = take_side(document, edit, side == TP_AFTER ? TP_BEFORE : TP_AFTER);
        if (applied && tp_materials_apply(document->materials, back, NULL))
            compile(document, NULL);
    }
    document->unsaved = tp_materials_unsaved(document->materials);
    return used;
}

static GBytes *capture(const TpMaterialDocument *document, const char *key)
{
    return tp_state_from_text(g_strdup(tp_materials_own_text(document->materials, key)));
}

/* Heirs are in no file, so nothing outside can have changed them. */
static GBytes *capture_change(void *document, const TpChange *change)
{
    if (!g_str_has_prefix(change->key, HEIR))
        return capture(document, change->key);
    return change->state[TP_BEFORE] ? g_bytes_ref(change->state[TP_BEFORE]) : NULL;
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
    const GPtrArray *skipped = tp_materials_file_problems(materials)->items;
    for (guint i = 0; i < skipped->len; i++) {
        const TpDiagnostic *problem = skipped->pdata[i];
        tp_diagnostics_warn(diagnostics, problem->file, problem->line, "%s", problem->message);
    }
    TpMaterialDocument *document = g_new(TpMaterialDocument, 1);
    *document = (TpMaterialDocument){
        .materials = materials,
        .tables = tp_materials_compile(materials),
        .base = tp_document_new(&(TpDocumentDesc){
            document, apply_edit, "materials", .capture = capture_change, .unsaved = is_unsaved}),
        .use = use,
        .context = context,
        .heirs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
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
    g_hash_table_unref(document->heirs);
    g_clear_pointer(&document->originals, g_hash_table_unref);
    g_free(document);
}

uint32_t tp_material_document_revision(const TpMaterialDocument *document)
{
    return tp_document_revision(document->base) + document->looks;
}

/* Heirs */

static bool exists(const TpMaterialDocument *document, const char *name)
{
    return tp_materials_layers(document->materials, TP_SORT_MATERIAL, name) != 0;
}

const char *tp_material_document_heir(const TpMaterialDocument *document, const char *name)
{
    const char *heir = name;
    for (guint i = 0; heir && !exists(document, heir); i++)
        heir = i < g_hash_table_size(document->heirs) ? g_hash_table_lookup(document->heirs, heir)
                                                      : NULL;
    return heir == name ? NULL : heir;
}

static void add_heir(TpEdit *edit, const char *name, const char *before, const char *after)
{
    g_autofree char *key = g_strconcat(HEIR, name, NULL);
    tp_edit_add(edit, TP_CHANGE_MATERIAL, key, tp_state_from_text(g_strdup(before)))
        ->state[TP_AFTER] = tp_state_from_text(g_strdup(after));
}

/* Until the files have followed, the old name in them still means the material that had it. */
static bool check_not_reused(const TpMaterialDocument *document, TpPlan *plan, const char *gone,
                             GError **error)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, document->heirs);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        g_autofree char *key = tp_materials_key(TP_SORT_MATERIAL, name);
        const char *heir = tp_material_document_heir(document, name);
        if (heir && g_hash_table_lookup(plan, key) && g_strcmp0(heir, gone) != 0 &&
            !g_str_equal(heir, TP_EMPTY_MATERIAL) &&
            tp_materials_key_unsaved(document->materials, key))
            return tp_fail(error, TP_ERROR_STATE,
                           "in the project's files '%s' still means '%s'; save the materials "
                           "before using that name again",
                           (char *)name, heir);
    }
    return true;
}

/* Editing */

static TpEdit *edit_for(const TpMaterialDocument *document, TpPlan *plan)
{
    TpEdit *edit = tp_edit_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, plan);
    for (void *key, *text; g_hash_table_iter_next(&each, &key, &text);) {
        tp_edit_add(edit, TP_CHANGE_MATERIAL, key, capture(document, key))->state[TP_AFTER] =
            tp_state_from_text(g_strdup(text));
    }
    return edit;
}

bool tp_material_document_edit(TpMaterialDocument *document, TpPlan *plan, const char *gone,
                               const char *heir, GError **error)
{
    g_autoptr(TpEdit) edit = edit_for(document, plan);
    if (gone)
        add_heir(edit, gone, NULL, heir);
    if (gone && !exists(document, heir))
        add_heir(edit, heir, gone, NULL);
    if (!check_not_reused(document, plan, gone, error) ||
        !apply_edit(document, edit, TP_AFTER, error))
        return false;
    tp_document_record(document->base, g_steal_pointer(&edit), NULL);
    return true;
}

/* Files */

static bool removes(const TpMaterialDocument *document, TpPlan *plan, const char *name)
{
    g_autofree char *key = tp_materials_key(TP_SORT_MATERIAL, name);
    return g_hash_table_contains(plan, key) && !g_hash_table_lookup(plan, key) &&
           tp_materials_layers(document->materials, TP_SORT_MATERIAL, name) == TP_LAYER_PROJECT;
}

/* A name that comes back needs no heir. If its heir goes instead, that is a rename taken back. */
static void return_names(const TpMaterialDocument *document, TpPlan *plan, TpEdit *edit)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, document->heirs);
    for (void *name, *next; g_hash_table_iter_next(&each, &name, &next);) {
        g_autofree char *key = tp_materials_key(TP_SORT_MATERIAL, name);
        const char *heir = tp_material_document_heir(document, name);
        if (!heir || !g_hash_table_lookup(plan, key))
            continue;
        add_heir(edit, name, next, NULL);
        g_autofree char *heirs_key = g_strconcat(HEIR, heir, NULL);
        if (removes(document, plan, heir) && !tp_edit_find(edit, TP_CHANGE_MATERIAL, heirs_key))
            add_heir(edit, heir, g_hash_table_lookup(document->heirs, heir), name);
    }
}

static bool take_from_disk(void *context, TpPlan *plan, GError **error)
{
    TpMaterialDocument *document = context;
    g_autoptr(TpEdit) edit = edit_for(document, plan);
    return_names(document, plan, edit);
    if (!apply_edit(document, edit, TP_AFTER, error))
        return false;
    tp_document_record(document->base, g_steal_pointer(&edit), NULL);
    return true;
}

/* What was taken from a file is a step, but no work to be recovered: that would bring it back over
 * a later change of the file. */
static bool drop_what_is_on_disk(void *owner, TpEdit *unsaved)
{
    const TpMaterialDocument *document = owner;
    guint count = unsaved->changes->len;
    for (guint i = count; i-- > 0;) {
        const TpChange *change = tp_edit_change(unsaved, i);
        if (!g_str_has_prefix(change->key, HEIR) &&
            !tp_state_equal(change->state[TP_BEFORE], change->state[TP_AFTER]) &&
            !tp_materials_key_unsaved(document->materials, change->key))
            tp_edit_remove(unsaved, i);
    }
    return unsaved->changes->len < count;
}

bool tp_material_document_refresh(TpMaterialDocument *document, TpTaking taking, GError **error)
{
    bool taken = tp_materials_refresh(document->materials, taking, take_from_disk, document, error);
    document->looks++;
    document->unsaved = tp_materials_unsaved(document->materials);
    return taken;
}

void tp_material_document_note_disk(TpMaterialDocument *document)
{
    if (document->unsaved)
        tp_document_restate(document->base, drop_what_is_on_disk);
    else
        tp_document_mark_saved(document->base);
}

static void take_changed_files(TpMaterialDocument *document)
{
    tp_material_document_refresh(document, TP_TAKE_CHANGED, NULL);
    tp_material_document_note_disk(document);
}

void tp_material_document_files_changed(TpMaterialDocument *document, TpDiagnostics *diagnostics)
{
    take_changed_files(document);
    const GPtrArray *problems = tp_materials_file_problems(document->materials)->items;
    for (guint i = 0; i < problems->len; i++) {
        const TpDiagnostic *problem = problems->pdata[i];
        if (problem->severity == TP_SEVERITY_ERROR)
            tp_diagnostics_fail(diagnostics, problem->file, problem->line, "%s", problem->message);
    }
}

bool tp_material_document_save(TpMaterialDocument *document, const TpMaterialSaving *options,
                               GError **error)
{
    bool saved = tp_materials_save(document->materials, options, error);
    document->looks++;
    document->unsaved = tp_materials_unsaved(document->materials);
    if (saved)
        tp_document_mark_saved(document->base);
    if (saved && options->overwrite)
        take_changed_files(document);
    return saved;
}
