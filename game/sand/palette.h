/* What the material ids in one grid mean: the compiled tables, and after them placeholders for the
 * materials that the grid holds and the tables lack. A placeholder is inert, and keeps its name and
 * what its heat means, so that its cells come back unharmed. */
#pragma once

#include "sand/rule/material.h"

#include <tephra/materials.h>

typedef struct {
    GPtrArray *names; /* by id */
    uint32_t word_count;
    uint32_t *words;
} TpPalette;

/* How to carry a cell over from another palette. */
typedef struct {
    uint32_t material; /* its id in this one */
    Thermal before, after;
    bool keeps_energy;
    int least_energy, most_energy; /* before */
} TpTranslation;

TpPalette *tp_palette_new(const TpMaterialTables *tables);
TpPalette *tp_palette_copy(const TpPalette *palette);
void tp_palette_free(TpPalette *palette);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpPalette, tp_palette_free)

const char *tp_palette_name(const TpPalette *palette, uint32_t id);

/* The ids for which `census` is not 0, as uint32_t in the order of their names. */
GArray *tp_palette_used(const TpPalette *palette, const uint64_t *census);

/* Finds the material, or adds a placeholder for it. */
bool tp_palette_admit(TpPalette *palette, const char *name, Thermal thermal,
                      TpTranslation *translation, GError **error);

/* Whether cells mean the same in both. */
bool tp_palette_compatible(const TpPalette *a, const TpPalette *b);

/* Rewrites cells whose material ids index `translations`. Temperatures stay, within their range. */
void tp_translate_cells(const TpTranslation *translations, uint32_t *matter, uint32_t *heat,
                        uint32_t count);
