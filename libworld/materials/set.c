/* The set, and the one way in which it changes: a plan's definitions are built aside and exchanged
 * for the old ones, the whole is checked, and if it fails they are exchanged back. */
#include "materials/definitions.h"

static void free_origin(void *data)
{
    TpOrigin *origin = data;
    g_free(origin->text);
    g_free(origin->path);
    g_bytes_unref(origin->bytes);
    g_free(origin);
}

static GHashTable *new_layer(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)tp_definition_free);
}

TpMaterials *tp_materials_new(const char *project_folder)
{
    TpMaterials *materials = g_new0(TpMaterials, 1);
    materials->folder = g_strdup(project_folder);
    for (TpSort sort = 0; sort < TP_FILE_SORTS; sort++) {
        materials->own[sort] = new_layer();
        materials->built_in[sort] = new_layer();
        materials->present[sort] = g_hash_table_new(g_str_hash, g_str_equal);
    }
    materials->origins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_origin);
    materials->file_problems = tp_diagnostics_new();
    return materials;
}

void tp_materials_free(TpMaterials *materials)
{
    if (!materials)
        return;
    for (TpSort sort = 0; sort < TP_FILE_SORTS; sort++) {
        g_hash_table_unref(materials->present[sort]);
        g_hash_table_unref(materials->own[sort]);
        g_hash_table_unref(materials->built_in[sort]);
    }
    g_hash_table_unref(materials->origins);
    tp_diagnostics_free(materials->file_problems);
    g_free(materials->folder);
    g_free(materials);
}

/* Looking */

static char **list_tags(const TpMaterials *materials)
{
    g_autoptr(GHashTable) tags = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter each;
    g_hash_table_iter_init(&each, materials->materials);
    for (TpMaterial *material; g_hash_table_iter_next(&each, NULL, (void **)&material);) {
        for (char **tag = material->tags; *tag; tag++)
            g_hash_table_add(tags, *tag);
        for (unsigned i = 0; i < material->rules->len; i++) {
            char *tag = g_array_index(material->rules, TpRule, i).when.touching_tag;
            if (tp_is_named(tag))
                g_hash_table_add(tags, tag);
        }
    }
    return tp_sorted_names(tags);
}

char **tp_materials_list(const TpMaterials *materials, TpSort sort)
{
    return sort == TP_SORT_TAG ? list_tags(materials) : tp_sorted_names(materials->present[sort]);
}

char **tp_materials_names(const TpMaterials *materials)
{
    return tp_materials_list(materials, TP_SORT_MATERIAL);
}

char **tp_materials_category_names(const TpMaterials *materials)
{
    return tp_materials_list(materials, TP_SORT_CATEGORY);
}

const void *tp_materials_find(const TpMaterials *materials, TpSort sort, const char *name,
                              GError **error)
{
    const void *definition = g_hash_table_lookup(materials->present[sort], name);
    if (!definition && error) {
        g_auto(GStrv) names = tp_materials_list(materials, sort);
        tp_fail_unknown(error, tp_sort_noun(sort), name, names);
    }
    return definition;
}

char *tp_materials_get(const TpMaterials *materials, const char *name, TpMaterialForm form,
                       GError **error)
{
    const TpMaterial *material = tp_materials_find(materials, TP_SORT_MATERIAL, name, error);
    if (!material)
        return NULL;
    Material fields = tp_material_resolve(materials, material);
    return tp_material_write(material, &fields, form);
}

const char *tp_materials_text(const TpMaterials *materials, TpSort sort, const char *name,
                              GError **error)
{
    const TpDefinition *definition = tp_materials_find(materials, sort, name, error);
    return definition ? definition->text : NULL;
}

unsigned tp_materials_layers(const TpMaterials *materials, TpSort sort, const char *name)
{
    return (g_hash_table_contains(materials->built_in[sort], name) ? TP_LAYER_BUILT_IN : 0) |
           (g_hash_table_contains(materials->own[sort], name) ? TP_LAYER_PROJECT : 0);
}

/* Keys */

TpPlan *tp_plan_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

char *tp_materials_key(TpSort sort, const char *name)
{
    return g_strconcat(tp_sort_class(sort)->folder, "/", name, NULL);
}

const char *tp_split_key(const char *key, TpSort *sort)
{
    for (*sort = 0; *sort < TP_FILE_SORTS; ++*sort) {
        const char *folder = tp_sort_class(*sort)->folder;
        if (g_str_has_prefix(key, folder) && key[strlen(folder)] == '/')
            return key + strlen(folder) + 1;
    }
    return NULL;
}

const char *tp_materials_own_text(const TpMaterials *materials, const char *key)
{
    TpSort sort;
    const char *name = tp_split_key(key, &sort);
    const TpDefinition *definition = name ? g_hash_table_lookup(materials->own[sort], name) : NULL;
    return definition ? definition->text : NULL;
}

TpPlan *tp_materials_own_texts(const TpMaterials *materials)
{
    TpPlan *plan = tp_plan_new();
    for (TpSort sort = 0; sort < TP_FILE_SORTS; sort++) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, materials->own[sort]);
        for (TpDefinition *own; g_hash_table_iter_next(&each, NULL, (void **)&own);)
            g_hash_table_insert(plan, tp_materials_key(sort, own->name), g_strdup(own->text));
    }
    return plan;
}

/* Changing */

TpDefinition *tp_materials_exchange(TpMaterials *materials, TpSort sort, const char *name,
                                    TpDefinition *definition)
{
    TpDefinition *old = NULL;
    g_hash_table_steal_extended(materials->own[sort], name, NULL, (void **)&old);
    if (definition)
        g_hash_table_insert(materials->own[sort], definition->name, definition);
    TpDefinition *shown = definition ?: g_hash_table_lookup(materials->built_in[sort], name);
    if (shown)
        g_hash_table_replace(materials->present[sort], shown->name, shown);
    else
        g_hash_table_remove(materials->present[sort], name);
    return old;
}

typedef struct {
    TpSort sort;
    const char *name;
    TpDefinition *aside; /* the new one, or after the exchange the old */
} Exchange;

static void clear_exchange(void *data)
{
    tp_definition_free(((Exchange *)data)->aside);
}

static void exchange_all(TpMaterials *materials, GArray *exchanges)
{
    for (unsigned i = 0; i < exchanges->len; i++) {
        Exchange *one = &g_array_index(exchanges, Exchange, i);
        one->aside = tp_materials_exchange(materials, one->sort, one->name, one->aside);
    }
}

static bool affects_whole(const TpMaterial *material)
{
    bool names_tag = false;
    for (unsigned i = 0; i < material->rules->len; i++)
        names_tag |= tp_is_named(g_array_index(material->rules, TpRule, i).when.touching_tag);
    return names_tag || tp_is_named(material->fields.inherits);
}

static void check_unused(const TpMaterials *materials, const Exchange *gone,
                         TpDiagnostics *diagnostics)
{
    g_autoptr(GArray) usages = tp_materials_usages(materials, gone->sort, gone->name);
    for (unsigned i = 0; i < usages->len; i++) {
        const TpUsage *usage = &g_array_index(usages, TpUsage, i);
        if (tp_sort_class(usage->sort)->vital)
            tp_diagnostics_fail(diagnostics, NULL, 0, "'%s' is used by '%s'", gone->name,
                                usage->name);
    }
}

static void check_exchanged(const TpMaterials *materials, const GArray *exchanges,
                            TpDiagnostics *diagnostics)
{
    bool whole = false;
    for (unsigned i = 0; i < exchanges->len; i++) {
        const Exchange *one = &g_array_index(exchanges, Exchange, i);
        const TpSortClass *class = tp_sort_class(one->sort);
        GHashTable *present = materials->present[one->sort];
        const TpDefinition *definition = g_hash_table_lookup(present, one->name);
        g_autoptr(GError) error = NULL;
        if (!definition)
            check_unused(materials, one, diagnostics);
        else if (class->vital)
            tp_definition_check(definition, materials, diagnostics);
        if (g_hash_table_size(present) > class->limit) {
            tp_fail(&error, TP_ERROR_LIMIT, "there may be at most %u %s", class->limit,
                    class->folder);
            tp_diagnostics_add_error(diagnostics, NULL, 0, error);
        }
        whole |= definition && one->sort == TP_SORT_MATERIAL &&
                 affects_whole((const TpMaterial *)definition);
    }
    if (whole && diagnostics->errors == 0)
        tp_materials_check_whole(materials, diagnostics);
}

/* The whole may fail at any file of the project, but it is the plan that is refused. */
static bool refuse_without_place(const TpDiagnostics *diagnostics, GError **error)
{
    for (unsigned i = 0; i < diagnostics->items->len; i++) {
        const TpDiagnostic *first = diagnostics->items->pdata[i];
        if (first->severity == TP_SEVERITY_ERROR)
            return tp_fail(error, first->code, "%s", first->message);
    }
    return true;
}

bool tp_materials_apply(TpMaterials *materials, TpPlan *plan, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(GArray) exchanges = g_array_new(false, false, sizeof(Exchange));
    g_array_set_clear_func(exchanges, clear_exchange);
    g_auto(GStrv) keys = tp_sorted_names(plan);
    for (char **key = keys; *key; key++) {
        Exchange one = {0};
        one.name = tp_split_key(*key, &one.sort);
        if (!one.name)
            return tp_fail(error, TP_ERROR_INVALID, "'%s' is no file of the materials", *key);
        const char *text = g_hash_table_lookup(plan, *key);
        one.aside = text ? tp_definition_parse(one.sort, one.name, text, diagnostics) : NULL;
        g_array_append_val(exchanges, one);
        if (one.aside && !g_str_equal(one.aside->name, one.name))
            return tp_fail(error, TP_ERROR_INVALID, "this is the %s '%s', not '%s'",
                           tp_sort_noun(one.sort), one.aside->name, one.name);
    }
    if (!refuse_without_place(diagnostics, error))
        return false;

    exchange_all(materials, exchanges);
    check_exchanged(materials, exchanges, diagnostics);
    if (diagnostics->errors > 0)
        exchange_all(materials, exchanges);
    return refuse_without_place(diagnostics, error);
}

bool tp_materials_set(TpMaterials *materials, JsonNode *changes, GError **error)
{
    g_autoptr(TpPlan) plan = tp_plan_set(materials, TP_SORT_MATERIAL, changes, error);
    return plan && tp_materials_apply(materials, plan, error);
}
