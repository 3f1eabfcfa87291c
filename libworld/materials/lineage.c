/* Inheritance. A material keeps only what it sets itself and the rest is looked up when wanted, so
 * an edit of a parent reaches its children with nothing to keep in step. */
#include "materials/definitions.h"

const TpMaterial *tp_material_parent(const TpMaterials *materials, const TpMaterial *material)
{
    const char *name = material->fields.inherits;
    return tp_is_named(name) ? g_hash_table_lookup(materials->materials, name) : NULL;
}

/* The nearest of the material and its ancestors that sets the field, or else the last. */
static const TpMaterial *giver_of(const TpMaterials *materials, const TpMaterial *material,
                                  const TpField *field)
{
    uint64_t bit = (uint64_t)1 << (field - TP_TYPE(Material)->fields);
    while (!(material->given & bit) && tp_material_parent(materials, material))
        material = tp_material_parent(materials, material);
    return material;
}

Material tp_material_resolve(const TpMaterials *materials, const TpMaterial *material)
{
    const TpType *type = TP_TYPE(Material);
    Material fields = material->fields;
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        const TpMaterial *giver = giver_of(materials, material, field);
        memcpy((char *)&fields + field->offset, (const char *)&giver->fields + field->offset,
               tp_field_size(field));
    }
    fields.inherit_rules = material->fields.inherit_rules;
    return fields;
}

static const TpField *field_at(size_t offset)
{
    const TpField *field = TP_TYPE(Material)->fields;
    while (field->offset != offset)
        field++;
    return field;
}

char **tp_material_tags(const TpMaterials *materials, const TpMaterial *material)
{
    return giver_of(materials, material, field_at(offsetof(Material, tags)))->tags;
}

const char *tp_material_category(const TpMaterials *materials, const TpMaterial *material)
{
    return giver_of(materials, material, field_at(offsetof(Material, category)))->fields.category;
}

bool tp_materials_fields(const TpMaterials *materials, const char *name, Material *fields)
{
    const TpMaterial *material = g_hash_table_lookup(materials->materials, name);
    if (material)
        *fields = tp_material_resolve(materials, material);
    return material != NULL;
}

const char *const *tp_materials_tags(const TpMaterials *materials, const char *name)
{
    return (const char *const *)tp_material_tags(materials,
                                                 g_hash_table_lookup(materials->materials, name));
}

const char *tp_materials_giver(const TpMaterials *materials, const char *name, const TpField *field)
{
    const TpMaterial *giver = g_hash_table_lookup(materials->materials, name);
    if (field->offset != offsetof(Material, inherit_rules))
        giver = giver_of(materials, giver, field);
    return giver->given >> (field - TP_TYPE(Material)->fields) & 1 ? giver->definition.name : NULL;
}

static bool is_in_cycle(const TpMaterials *materials, const TpMaterial *material)
{
    const TpMaterial *ancestor = tp_material_parent(materials, material);
    for (unsigned count = 1; ancestor && ancestor != material && count <= TP_MAX_ANCESTORS; count++)
        ancestor = tp_material_parent(materials, ancestor);
    return ancestor == material;
}

static bool check_lineage(const TpMaterials *materials, const TpMaterial *material,
                          TpDiagnostics *diagnostics)
{
    const TpDefinition *definition = &material->definition;
    unsigned line = definition->file ? definition->line : 0;
    g_autoptr(GString) chain = g_string_new(definition->name);
    const TpMaterial *ancestor = tp_material_parent(materials, material);
    for (unsigned count = 1; ancestor; count++) {
        g_string_append_printf(chain, " → %s", ancestor->definition.name);
        if (ancestor == material) {
            return tp_diagnostics_fail(diagnostics, definition->file, line,
                                       "a material cannot inherit from itself: %s", chain->str);
        }
        if (count > TP_MAX_ANCESTORS) {
            if (is_in_cycle(materials, ancestor))
                return false; /* which its members report */
            return tp_diagnostics_fail(diagnostics, definition->file, line,
                                       "a material may have %d ancestors: %s", TP_MAX_ANCESTORS,
                                       chain->str);
        }
        ancestor = tp_material_parent(materials, ancestor);
    }
    return true;
}

static void count_tags(const TpDefinition *definition, GHashTable *tags, TpDiagnostics *diagnostics)
{
    for (unsigned i = 0; i < definition->mentions->len; i++) {
        const TpMention *mention = &g_array_index(definition->mentions, TpMention, i);
        if (mention->sort == TP_SORT_TAG && g_hash_table_add(tags, mention->name) &&
            g_hash_table_size(tags) == TP_MAX_RULE_TAGS + 1) {
            tp_diagnostics_fail(diagnostics, definition->file, definition->file ? mention->line : 0,
                                "rules may name %d different tags, and '%s' is one more",
                                TP_MAX_RULE_TAGS, mention->name);
        }
    }
}

void tp_materials_check_whole(const TpMaterials *materials, TpDiagnostics *diagnostics)
{
    g_autoptr(GHashTable) tags = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) names = tp_materials_names(materials);
    for (char **name = names; *name; name++) {
        const TpMaterial *material = g_hash_table_lookup(materials->materials, *name);
        count_tags(&material->definition, tags, diagnostics);
        check_lineage(materials, material, diagnostics);
    }
}
