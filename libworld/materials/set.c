/* The set of materials, and changes to it. A change builds a whole new material aside, and that
 * takes the old one's place only once it has passed every check. */
#include "materials/definitions.h"

static void free_origin(void *data)
{
    TpMaterialOrigin *origin = data;
    g_free(origin->text);
    g_free(origin->path);
    g_bytes_unref(origin->bytes);
    g_free(origin);
}

TpMaterials *tp_materials_new(const char *project_folder)
{
    TpMaterials *materials = g_new0(TpMaterials, 1);
    materials->folder = g_strdup(project_folder);
    materials->materials =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)tp_material_free);
    materials->categories =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)tp_category_free);
    materials->origins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_origin);
    return materials;
}

void tp_materials_free(TpMaterials *materials)
{
    if (!materials)
        return;
    g_hash_table_unref(materials->materials);
    g_hash_table_unref(materials->categories);
    g_hash_table_unref(materials->origins);
    g_free(materials->folder);
    g_free(materials);
}

TpMaterialOrigin *tp_materials_origin(TpMaterials *materials, const char *name)
{
    TpMaterialOrigin *origin = g_hash_table_lookup(materials->origins, name);
    if (!origin) {
        origin = g_new0(TpMaterialOrigin, 1);
        g_hash_table_insert(materials->origins, g_strdup(name), origin);
    }
    return origin;
}

char **tp_materials_names(const TpMaterials *materials)
{
    return tp_sorted_names(materials->materials);
}

char **tp_materials_category_names(const TpMaterials *materials)
{
    return tp_sorted_names(materials->categories);
}

static const TpMaterial *find(const TpMaterials *materials, const char *name, GError **error)
{
    const TpMaterial *material = g_hash_table_lookup(materials->materials, name);
    if (!material) {
        g_auto(GStrv) names = tp_materials_names(materials);
        tp_fail_unknown(error, "material", name, names);
    }
    return material;
}

char *tp_materials_get(const TpMaterials *materials, const char *name, TpMaterialForm form,
                       GError **error)
{
    const TpMaterial *material = find(materials, name, error);
    if (!material)
        return NULL;
    Material fields = tp_material_resolve(materials, material);
    return tp_material_write(material, &fields, form);
}

/* Returns NULL after adding an error to `diagnostics`. */
static TpMaterial *read_text(const char *text, const char *name, TpDiagnostics *diagnostics)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    g_autoptr(TpJson) json = tp_json_parse(name, bytes, NULL, diagnostics);
    if (!json)
        return NULL;
    TpReading reading = {.diagnostics = diagnostics, .json = json};
    TpMaterial *material = tp_material_read(&reading, tp_json_root(json), name);
    if (material)
        g_clear_pointer(&material->definition.file, g_free);
    return material;
}

static bool affects_whole(const TpMaterial *material)
{
    bool names_tag = false;
    for (unsigned i = 0; i < material->rules->len; i++)
        names_tag |= tp_is_named(g_array_index(material->rules, TpRule, i).when.touching_tag);
    return names_tag || tp_is_named(material->fields.inherits);
}

/* Takes the material, which is NULL if `diagnostics` say why. */
static bool adopt(TpMaterials *materials, TpMaterial *candidate, TpDiagnostics *diagnostics,
                  GError **error)
{
    g_autoptr(TpMaterial) material = candidate;
    if (material)
        tp_definition_check(&material->definition, materials, diagnostics);
    if (!tp_diagnostics_check(diagnostics, error))
        return false;
    char *name = material->definition.name;
    if (g_hash_table_size(materials->materials) >= TP_MAX_MATERIALS &&
        !g_hash_table_contains(materials->materials, name))
        return tp_fail(error, TP_ERROR_LIMIT, "there may be at most %d materials",
                       TP_MAX_MATERIALS);

    g_autoptr(TpMaterial) old = NULL;
    g_hash_table_steal_extended(materials->materials, name, NULL, (void **)&old);
    g_hash_table_insert(materials->materials, name, material);
    if (affects_whole(material))
        tp_materials_check_whole(materials, diagnostics);
    if (tp_diagnostics_check(diagnostics, error)) {
        material = NULL;
        return true;
    }
    g_hash_table_steal(materials->materials, name);
    if (old)
        g_hash_table_insert(materials->materials, old->definition.name, old);
    old = NULL;
    return false;
}

bool tp_materials_set(TpMaterials *materials, JsonNode *changes, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpReading reading = {.diagnostics = diagnostics, .strict = true};
    const char *name = tp_json_string(tp_json_member(changes, "name"));
    const TpMaterial *old = name ? g_hash_table_lookup(materials->materials, name) : NULL;
    if (!old)
        return adopt(materials, tp_material_read(&reading, changes, NULL), diagnostics, error);

    TpMaterial *material = read_text(old->text, name, diagnostics);
    if (material && tp_reading_version(&reading, changes, TP_MATERIAL_VERSION))
        tp_material_change(material, &reading, changes);
    return adopt(materials, material, diagnostics, error);
}

static bool mentions_material(const TpDefinition *definition, const char *name)
{
    for (unsigned i = 0; i < definition->mentions->len; i++) {
        const TpMention *mention = &g_array_index(definition->mentions, TpMention, i);
        if (mention->sort == TP_MENTION_MATERIAL && g_str_equal(mention->name, name))
            return true;
    }
    return false;
}

static bool remove_material(TpMaterials *materials, const char *name, GError **error)
{
    const TpMaterial *material = find(materials, name, error);
    if (!material)
        return false;
    const TpMaterialOrigin *origin = g_hash_table_lookup(materials->origins, name);
    if (origin && origin->built_in)
        return tp_fail(error, TP_ERROR_INVALID, "'%s' is built in, and cannot be removed", name);

    g_auto(GStrv) names = tp_materials_names(materials);
    for (char **each = names; *each; each++) {
        const TpMaterial *user = g_hash_table_lookup(materials->materials, *each);
        if (user != material && mentions_material(&user->definition, name))
            return tp_fail(error, TP_ERROR_INVALID, "'%s' is used by '%s'", name, *each);
    }
    g_hash_table_remove(materials->materials, name);
    return true;
}

bool tp_materials_replace(TpMaterials *materials, const char *name, const char *text,
                          GError **error)
{
    if (!text)
        return remove_material(materials, name, error);
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpMaterial *material = read_text(text, name, diagnostics);
    if (material && !g_str_equal(material->definition.name, name)) {
        tp_diagnostics_fail(diagnostics, NULL, 0, "this is the material '%s', not '%s'",
                            material->definition.name, name);
    }
    return adopt(materials, material, diagnostics, error);
}
