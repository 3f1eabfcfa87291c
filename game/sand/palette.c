/* Palettes: see palette.h. Each has its own copy of the tables' words, because placeholders are
 * written into it. */
#include "sand/palette.h"

#define PLACEHOLDER_COLOR 0xffc83cc8u
#define PLACEHOLDER_VARIATION 64u

/* Rounding may leave a cell this far past the range of temperatures. */
#define ENERGY_SLACK 64

static TpPalette *palette_of(char *const *names, uint32_t count, const uint32_t *words,
                             uint32_t word_count)
{
    TpPalette *palette = g_new(TpPalette, 1);
    palette->names = g_ptr_array_new_full(count, g_free);
    for (uint32_t id = 0; id < count; id++)
        g_ptr_array_add(palette->names, g_strdup(names[id]));
    palette->word_count = word_count;
    palette->words = g_memdup2(words, word_count * sizeof *words);
    return palette;
}

TpPalette *tp_palette_new(const TpMaterialTables *tables)
{
    return palette_of(tables->names, tables->count, tables->words, tables->word_count);
}

TpPalette *tp_palette_copy(const TpPalette *palette)
{
    return palette_of((char **)palette->names->pdata, palette->names->len, palette->words,
                      palette->word_count);
}

void tp_palette_free(TpPalette *palette)
{
    if (!palette)
        return;
    g_ptr_array_unref(palette->names);
    g_free(palette->words);
    g_free(palette);
}

const char *tp_palette_name(const TpPalette *palette, uint32_t id)
{
    g_assert(id < palette->names->len);
    return palette->names->pdata[id];
}

static int compare_by_name(const void *a, const void *b, void *palette)
{
    return strcmp(tp_palette_name(palette, *(const uint32_t *)a),
                  tp_palette_name(palette, *(const uint32_t *)b));
}

GArray *tp_palette_used(const TpPalette *palette, const uint64_t *census)
{
    GArray *ids = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t id = 0; id < palette->names->len; id++) {
        if (census[id] > 0)
            g_array_append_val(ids, id);
    }
    g_array_sort_with_data(ids, compare_by_name, (void *)palette);
    return ids;
}

static uint32_t coarse_pair(int low, int high)
{
    return (uint16_t)(low >> TP_COARSE_SHIFT) | (uint32_t)(high >> TP_COARSE_SHIFT) << 16;
}

static void add_placeholder(TpPalette *palette, const char *name, Thermal thermal)
{
    uint32_t *record = palette->words + (size_t)palette->names->len * TP_RECORD_WORDS;
    g_ptr_array_add(palette->names, g_strdup(name));
    record[TP_MATERIAL_THERMAL] = response_of(thermal);
    record[TP_MATERIAL_PLATEAUS] = coarse_pair(thermal.lower, thermal.upper);
    record[TP_MATERIAL_LATENT] = coarse_pair(thermal.lower_length, thermal.upper_length);
    record[TP_MATERIAL_COLOR] = PLACEHOLDER_COLOR;
    record[TP_MATERIAL_NATURE] |= PLACEHOLDER_VARIATION << TP_NATURE_VARIATION_SHIFT;
}

static bool same_scale(Thermal one, Thermal other)
{
    return response_of(one) == response_of(other) && one.lower == other.lower &&
           one.upper == other.upper && one.lower_length == other.lower_length &&
           one.upper_length == other.upper_length;
}

bool tp_palette_admit(TpPalette *palette, const char *name, Thermal thermal,
                      TpTranslation *translation, GError **error)
{
    thermal.flags &= TP_THERMAL_RESPONSE;
    unsigned id = 0;
    if (!g_ptr_array_find_with_equal_func(palette->names, name, g_str_equal, &id)) {
        id = palette->names->len;
        if (id >= EDGE) {
            return tp_fail(error, TP_ERROR_LIMIT,
                           "a grid has room for %u materials, the missing ones included", EDGE);
        }
        add_placeholder(palette, name, thermal);
    }
    Thermal after = thermal_of(palette->words, id);
    *translation = (TpTranslation){id,
                                   thermal,
                                   after,
                                   same_scale(thermal, after),
                                   energy_for(thermal, TP_COLDEST),
                                   energy_for(thermal, TP_HOTTEST)};
    if (is_fixed(after)) {
        translation->keeps_energy = true;
        translation->least_energy = translation->most_energy = energy_for(after, 0);
    }
    return true;
}

bool tp_palette_compatible(const TpPalette *a, const TpPalette *b)
{
    if (a->names->len != b->names->len)
        return false;
    for (uint32_t id = 0; id < a->names->len; id++) {
        Thermal one = thermal_of(a->words, id);
        Thermal other = thermal_of(b->words, id);
        if (!g_str_equal(tp_palette_name(a, id), tp_palette_name(b, id)) ||
            !same_scale(one, other) || is_fixed(one) != is_fixed(other) ||
            (is_fixed(one) && one.own_warmth != other.own_warmth))
            return false;
    }
    return true;
}

static uint32_t translate_heat(const TpTranslation *translation, uint32_t heat)
{
    int energy = energy_of(heat);
    int slack = is_fixed(translation->after) ? 0 : ENERGY_SLACK;
    if (energy < translation->least_energy - slack || energy > translation->most_energy + slack)
        heat =
            with_energy(heat, CLAMP(energy, translation->least_energy, translation->most_energy));
    if (translation->keeps_energy)
        return heat;
    return with_energy(heat, energy_for(translation->after, warmth_of(translation->before, heat)));
}

void tp_translate_cells(const TpTranslation *translations, uint32_t *matter, uint32_t *heat,
                        uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const TpTranslation *translation = &translations[matter[i] & CELL_MATERIAL];
        matter[i] = (matter[i] & ~CELL_MATERIAL) | translation->material;
        heat[i] = translate_heat(translation, heat[i]);
    }
}
