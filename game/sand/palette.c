/* Palettes: see palette.h. Each has its own copy of the tables' words, because placeholders are
 * written into it. */
#include "sand/palette.h"

#include "sand/rule/cell.h"

#define PLACEHOLDER_COLOR 0xffc83cc8u
#define PLACEHOLDER_VARIATION 64u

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

static uint32_t *record_of(const TpPalette *palette, uint32_t id)
{
    return palette->words + TP_TABLE_MATERIALS + id * TP_RECORD_WORDS;
}

uint32_t tp_palette_response(const TpPalette *palette, uint32_t id)
{
    return record_of(palette, id)[TP_MATERIAL_THERMAL] & TP_THERMAL_RESPONSE;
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

bool tp_palette_admit(TpPalette *palette, const char *name, uint32_t response,
                      TpTranslation *translation, GError **error)
{
    unsigned id = 0;
    if (!g_ptr_array_find_with_equal_func(palette->names, name, g_str_equal, &id)) {
        id = palette->names->len;
        if (id >= EDGE) {
            return tp_fail(error, TP_ERROR_LIMIT,
                           "a grid has room for %u materials, the missing ones included", EDGE);
        }
        g_ptr_array_add(palette->names, g_strdup(name));
        uint32_t *record = record_of(palette, id);
        record[TP_MATERIAL_THERMAL] = response;
        record[TP_MATERIAL_COLOR] = PLACEHOLDER_COLOR;
        record[TP_MATERIAL_FINISH] = PLACEHOLDER_VARIATION;
    }
    *translation = (TpTranslation){id, response};
    return true;
}

bool tp_palette_compatible(const TpPalette *a, const TpPalette *b)
{
    if (a->names->len != b->names->len)
        return false;
    for (uint32_t id = 0; id < a->names->len; id++) {
        const uint32_t *one = record_of(a, id);
        const uint32_t *other = record_of(b, id);
        uint32_t thermal = one[TP_MATERIAL_THERMAL];
        if (!g_str_equal(tp_palette_name(a, id), tp_palette_name(b, id)) ||
            (thermal ^ other[TP_MATERIAL_THERMAL]) & (TP_THERMAL_RESPONSE | TP_THERMAL_FIXED) ||
            (thermal & TP_THERMAL_FIXED && one[TP_MATERIAL_WARMTH] != other[TP_MATERIAL_WARMTH]))
            return false;
    }
    return true;
}

static uint32_t translate_heat(const uint32_t *record, uint32_t response, uint32_t heat)
{
    uint32_t thermal = record[TP_MATERIAL_THERMAL];
    int64_t energy = (int32_t)heat >> CELL_ENERGY_SHIFT;
    int64_t before = energy * response >> TP_RESPONSE_SHIFT;
    int64_t after = CLAMP(before, (TP_MIN_TEMPERATURE - TP_ROOM_TEMPERATURE) * TP_WARMTH_PER_DEGREE,
                          (TP_MAX_TEMPERATURE - TP_ROOM_TEMPERATURE) * TP_WARMTH_PER_DEGREE);
    if (thermal & TP_THERMAL_FIXED)
        after = (int32_t)record[TP_MATERIAL_WARMTH];
    if (after == before && (heat <= CELL_AGE || response == (thermal & TP_THERMAL_RESPONSE)))
        return heat;
    return heat_for(after, thermal) | (heat & CELL_AGE);
}

void tp_palette_translate(const TpPalette *palette, const TpTranslation *translations,
                          uint32_t *matter, uint32_t *heat, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        TpTranslation translation = translations[matter[i] & CELL_MATERIAL];
        matter[i] = (matter[i] & ~CELL_MATERIAL) | translation.material;
        heat[i] =
            translate_heat(record_of(palette, translation.material), translation.response, heat[i]);
    }
}
