/* Inheritance. A material keeps only what it sets itself and the rest is looked up when wanted, so
 * an edit of a parent reaches its children with nothing to keep in step. */
#include "materials/definitions.h"

#define WIDEST_AGES 32 /* which leaves 8 steps for the shortest */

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

char **tp_material_tags(const TpMaterials *materials, const TpMaterial *material)
{
    return giver_of(materials, material, tp_type_find_field(TP_TYPE(Material), "tags"))->tags;
}

static bool check_lineage(const TpMaterials *materials, const TpMaterial *material,
                          TpDiagnostics *diagnostics)
{
    const TpDefinition *definition = &material->definition;
    g_autoptr(GString) chain = g_string_new(definition->name);
    const TpMaterial *ancestor = tp_material_parent(materials, material);
    for (unsigned count = 1; ancestor; count++) {
        g_string_append_printf(chain, " → %s", ancestor->definition.name);
        if (ancestor == material) {
            return tp_diagnostics_fail(diagnostics, definition->file, material->line,
                                       "a material cannot inherit from itself: %s", chain->str);
        }
        if (count > TP_MAX_ANCESTORS) {
            return tp_diagnostics_fail(diagnostics, definition->file, material->line,
                                       "a material may have %d ancestors: %s", TP_MAX_ANCESTORS,
                                       chain->str);
        }
        ancestor = tp_material_parent(materials, ancestor);
    }
    return true;
}

static void check_points(const TpMaterials *materials, const TpMaterial *material,
                         TpDiagnostics *diagnostics)
{
    Material fields = tp_material_resolve(materials, material);
    if ((tp_is_named(fields.melts_to) || tp_is_named(fields.freezes_to)) &&
        (tp_is_named(fields.boils_to) || tp_is_named(fields.condenses_to)) &&
        fields.melting_point > fields.boiling_point) {
        tp_diagnostics_warn(diagnostics, material->definition.file, material->line,
                            "'%s' has its melting point above its boiling point",
                            material->definition.name);
    }
}

/* A cell's age moves in steps, each taken by chance, so one of very few steps is reached early or
 * late by much of itself. */
static void check_ages(const TpMaterials *materials, const TpMaterial *material,
                       TpDiagnostics *diagnostics)
{
    float longest = 0;
    float shortest = INFINITY;
    for (unsigned i = 0; i < material->rules->len; i++) {
        const RuleCondition *when = &g_array_index(material->rules, TpRule, i).when;
        const float ages[] = {when->older_than, when->younger_than};
        for (size_t end = 0; end < G_N_ELEMENTS(ages); end++) {
            if (ages[end] > 0 && isfinite(ages[end])) {
                longest = fmaxf(longest, ages[end]);
                shortest = fminf(shortest, ages[end]);
            }
        }
    }
    float lifetime = tp_material_resolve(materials, material).lifetime;
    float span = lifetime > 0 ? lifetime : longest;
    if (shortest * WIDEST_AGES < span) {
        tp_diagnostics_warn(diagnostics, material->definition.file, material->line,
                            "'%s' counts its age over a time more than %d times as long as one "
                            "that a rule names, so that rule's timing is rough",
                            material->definition.name, WIDEST_AGES);
    }
}

static void count_tags(const TpDefinition *definition, GHashTable *tags, TpDiagnostics *diagnostics)
{
    for (unsigned i = 0; i < definition->mentions->len; i++) {
        const TpMention *mention = &g_array_index(definition->mentions, TpMention, i);
        if (mention->sort == TP_MENTION_TAG && g_hash_table_add(tags, mention->name) &&
            g_hash_table_size(tags) == TP_MAX_RULE_TAGS + 1) {
            tp_diagnostics_fail(diagnostics, definition->file, mention->line,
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
        if (!check_lineage(materials, material, diagnostics))
            continue;
        check_points(materials, material, diagnostics);
        check_ages(materials, material, diagnostics);
    }
}
