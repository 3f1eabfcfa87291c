/* What the two halves of the compiler share: compile.c has the properties, compile-rules.c the
 * rules. */
#pragma once

#include "materials/definitions.h"

#include <tephra/material-layout.h>

typedef struct {
    const TpMaterials *materials;
    TpMaterialTables *tables;
    char **category_names; /* a category's number is its place here, plus 1 */
    GArray *words;

    /* What rules ask of a neighbour, each with its bit among the classes of an affinity. */
    GHashTable *tag_places; /* name -> its bit among a material's tags, plus 1 */
    uint16_t tag_classes[TP_MAX_RULE_TAGS];
    uint16_t category_classes[TP_MAX_CATEGORIES + 1];
    uint16_t material_classes[TP_MAX_MATERIALS];
    unsigned classes_given;
} TpCompiler;

static inline uint32_t tp_halves(uint32_t low, uint32_t high)
{
    return (low & 0xffff) | high << 16;
}

/* `fraction` of `whole`, but never nothing for something. */
static inline uint32_t tp_share(double fraction, uint32_t whole)
{
    return fraction > 0 ? MAX(1, lround(fraction * whole)) : 0;
}

static inline int32_t tp_warmth(float degrees)
{
    /* A bound that was left out is infinite; any warmth that no cell reaches does as well. */
    float bounded = CLAMP(degrees, -2.0f * TP_MAX_TEMPERATURE, 2.0f * TP_MAX_TEMPERATURE);
    return lroundf((bounded - TP_ROOM_TEMPERATURE) * TP_WARMTH_PER_DEGREE);
}

static inline uint32_t tp_compiler_id(const TpCompiler *compiler, const char *name)
{
    return tp_material_tables_find(compiler->tables, name, NULL);
}

uint32_t tp_compiler_category(const TpCompiler *compiler, const char *name);

/* Appends the material's rules, with those that its fields and category imply, and notes them and
 * its plateaus in `record`. */
void tp_compile_rules(TpCompiler *compiler, const TpMaterial *material, const Material *fields,
                      uint32_t *record);

/* Once all rules are compiled: notes in `record` which of them can be about this material. */
void tp_compile_classes(const TpCompiler *compiler, const TpMaterial *material, uint32_t id,
                        uint32_t *record);
