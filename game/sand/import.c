/* Pictures into cells. Every colour is matched before any cell changes. */
#include "sand/grid.h"

#define LEAST_OPAQUE 128

typedef struct {
    const TpSand *sand;
    const TpImage *image;
    TpIVec2 corner;
    GHashTable *materials; /* a colour's key -> its material's id plus 1 */
    TpSandArea area;       /* what is left of it */
} Import;

static void *key_of(TpColor color)
{
    return GUINT_TO_POINTER(color.r | color.g << 8 | color.b << 16);
}

/* Whether a picture's colour can safely be taken to mean it: not what vanishes, acts for ever or
 * blows up. */
static bool is_plain(Tables tables, uint32_t id)
{
    uint32_t counts = material_word(tables, id, TP_MATERIAL_COUNTS);
    bool unbreakable = material_word(tables, id, TP_MATERIAL_DEBRIS) >> 16 >= TP_UNBREAKABLE;
    if (kind_of(tables, debris_of(tables, id)) == KIND_GAS ||
        material_word(tables, id, TP_MATERIAL_AGEING) || is_fixed(thermal_of(tables, id)) ||
        (unbreakable && counts))
        return false;
    uint32_t rule = TP_MATERIAL_IDS + material_word(tables, id, TP_MATERIAL_RULES);
    uint32_t end = rule + (counts & TP_COUNT_MASK) +
                   (counts >> TP_COUNT_EARLY_SHIFT & TP_COUNT_MASK) +
                   (counts >> TP_COUNT_LATE_SHIFT);
    for (; rule < end; rule++) {
        if (record_word(tables, rule, TP_RULE_BLAST) || record_word(tables, rule, TP_RULE_SPAWN))
            return false;
    }
    return true;
}

/* Air counts as black. */
static uint32_t nearest_material(const TpMaterialTables *tables, TpColor color)
{
    uint32_t nearest = AIR;
    int least_distance = G_MAXINT;
    for (uint32_t id = 0; id < tables->count; id++) {
        TpColor own = tp_material_tables_color(tables, id);
        int red = own.r - color.r;
        int green = own.g - color.g;
        int blue = own.b - color.b;
        int distance = red * red + green * green + blue * blue;
        if (distance < least_distance && (id == AIR || is_plain(tables->words, id))) {
            least_distance = distance;
            nearest = id;
        }
    }
    return nearest;
}

static bool match_colors(Import *import, bool has_palette, GError **error)
{
    const TpImage *image = import->image;
    for (size_t i = 0; i < (size_t)image->size.x * image->size.y; i++) {
        TpColor color = image->pixels[i];
        if (color.a < LEAST_OPAQUE || g_hash_table_contains(import->materials, key_of(color)))
            continue;
        if (has_palette) {
            return tp_fail(
                error, TP_ERROR_NOT_FOUND,
                "the palette has no #%02x%02x%02x, which is at (%zu, %zu) from the top left",
                color.r, color.g, color.b, i % image->size.x, i / image->size.x);
        }
        uint32_t id = nearest_material(import->sand->desc.tables, color);
        g_hash_table_insert(import->materials, key_of(color), GUINT_TO_POINTER(id + 1));
    }
    return true;
}

static void import_row(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    Import *import = context;
    Tables tables = import->sand->palette->words;
    TpSandArea *area = &import->area;
    TpIVec2 size = import->image->size;
    size_t row = size.y - 1 - ((int32_t)(area->y - BORDER) - import->corner.y);
    const TpColor *pixels =
        import->image->pixels + row * size.x + ((int32_t)(area->x - BORDER) - import->corner.x);
    uint32_t key = scramble(import->sand->tick);
    for (uint32_t x = 0; x < width; x++) {
        if (pixels[x].a < LEAST_OPAQUE || matter[x] & CELL_BODY)
            continue;
        uint32_t id =
            GPOINTER_TO_UINT(g_hash_table_lookup(import->materials, key_of(pixels[x]))) - 1;
        matter[x] = new_matter(tables, id, draw_at(area->x + x, area->y, key));
        heat[x] = new_heat(tables, id);
    }
    area->y++;
}

bool tp_sand_import(TpSand *sand, const TpImage *image, TpIVec2 corner, const TpSandSwatch *palette,
                    size_t palette_size, GError **error)
{
    g_autoptr(GHashTable) materials = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < palette_size; i++) {
        int id = tp_sand_find_material(sand, palette[i].material, error);
        if (id < 0)
            return false;
        g_hash_table_insert(materials, key_of(palette[i].color), GUINT_TO_POINTER(id + 1));
    }
    TpSandRect rect = {corner.x, corner.y, image->size.x, image->size.y};
    Import import = {sand, image, corner, materials, tp_sand_clip(sand, &rect)};
    return match_colors(&import, palette_size > 0, error) &&
           tp_sand_edit_rows(sand, import.area, import_row, &import, error);
}
