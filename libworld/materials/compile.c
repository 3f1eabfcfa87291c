/* The compiler: from a valid set of materials to the integer tables of <tephra/material-layout.h>.
 * This is the last place where the simulation sees a name or a float. */
#include "materials/compiler.h"

/* Degrees: the slopes of piles with no friction and with all. The rules of a block give 45. */
#define FLATTEST 20
#define STEEPEST 70

G_STATIC_ASSERT(TP_UNBREAKABLE == TP_MAX_HARDNESS * TP_HARDNESS_STEPS);

int tp_material_tables_find(const TpMaterialTables *tables, const char *name, GError **error)
{
    if (g_str_equal(name, TP_EMPTY_MATERIAL))
        return 0;
    char **found =
        bsearch(&name, tables->names + 1, tables->count - 1, sizeof name, tp_compare_names);
    if (found)
        return found - tables->names;
    tp_fail_unknown(error, "material", name, tables->names);
    return -1;
}

uint32_t tp_compiler_category(const TpCompiler *compiler, const char *name)
{
    uint32_t place = 0;
    while (!g_str_equal(compiler->category_names[place], name))
        place++;
    return place + 1;
}

static const TpMaterial *material_at(const TpCompiler *compiler, uint32_t id)
{
    return g_hash_table_lookup(compiler->materials->materials, compiler->tables->names[id]);
}

static uint32_t *record_at(const TpCompiler *compiler, uint32_t id)
{
    return &g_array_index(compiler->words, uint32_t, id * TP_RECORD_WORDS);
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Equal densities find the same place. */
static uint32_t density_rank(const float *sorted, uint32_t count, float density)
{
    return (const float *)bsearch(&density, sorted, count, sizeof density, compare_floats) - sorted;
}

static uint32_t compile_traits(const TpCategory *category, uint32_t rank)
{
    const Category *fields = &category->fields;
    uint32_t traits = rank | (fields->displaces == TP_DISPLACES_HEAVIER ? TP_TRAIT_BUOYANT : 0) |
                      (fields->levels || fields->slumps ? TP_TRAIT_PROBES : 0) |
                      (fields->mixes ? TP_TRAIT_MIXES : 0) | (fields->levels ? TP_TRAIT_LEVELS : 0);
    return tp_halves(traits, category->urges);
}

static uint32_t compile_swaps(const TpCompiler *compiler, const TpCategory *category,
                              const Material *fields)
{
    uint32_t partners = 0;
    GArray *mentions = category->definition.mentions;
    for (unsigned i = 0; i < mentions->len; i++)
        partners |=
            1u << (tp_compiler_category(compiler, g_array_index(mentions, TpMention, i).name) - 1);

    /* Only grains that stay where they land can build a slope that is steeper than 45°. */
    bool piles = category->fields.slumps && !category->fields.levels;
    uint32_t grip = piles ? lroundf(15 * sqrtf(MAX(0, 2 * fields->friction - 1))) : 0;
    uint32_t stiffness = lroundf(15 * fields->viscosity);
    uint32_t own = 1u << (tp_compiler_category(compiler, fields->category) - 1);
    return tp_halves(own | grip << TP_SWAPS_SIXTEENTHS_SHIFT,
                     partners | stiffness << TP_SWAPS_SIXTEENTHS_SHIFT);
}

static uint32_t compile_nature(const TpCompiler *compiler, const TpCategory *category,
                               const Material *fields)
{
    uint32_t kind = category->fields.mixes    ? TP_NATURE_GAS
                    : category->fields.levels ? TP_NATURE_LIQUID
                    : category->urges         ? TP_NATURE_POWDER
                                              : TP_NATURE_SOLID;
    double slope = (FLATTEST + (STEEPEST - FLATTEST) * fields->friction) * G_PI / 180;
    return kind | tp_compiler_category(compiler, fields->category) << TP_NATURE_CATEGORY_SHIFT |
           (uint32_t)lround(16 / tan(slope)) << TP_NATURE_RUN_SHIFT |
           tp_share(fields->color_variation, 255) << TP_NATURE_VARIATION_SHIFT |
           tp_share(fields->glow, 255) << TP_NATURE_GLOW_SHIFT;
}

static uint32_t compile_thermal(const Material *fields)
{
    uint32_t response = lroundf(4 * TP_LEAST_RESPONSE / fields->heat_capacity);
    return tp_halves(response | (fields->fixed_temperature ? TP_THERMAL_FIXED : 0),
                     tp_share(fields->conductivity, TP_MOST_CONDUCTANCE));
}

static void compile_material(TpCompiler *compiler, uint32_t id, const Material *fields,
                             uint32_t rank)
{
    const TpCategory *category =
        g_hash_table_lookup(compiler->materials->categories, fields->category);
    TpColor color = fields->color;
    uint32_t debris =
        tp_is_named(fields->breaks_into) ? tp_compiler_id(compiler, fields->breaks_into) : id;
    uint32_t record[TP_RECORD_WORDS] = {
        [TP_MATERIAL_TRAITS] = compile_traits(category, rank),
        [TP_MATERIAL_SWAPS] = compile_swaps(compiler, category, fields),
        [TP_MATERIAL_NATURE] = compile_nature(compiler, category, fields),
        [TP_MATERIAL_DEBRIS] = tp_halves(debris, lroundf(fields->hardness * TP_HARDNESS_STEPS)),
        [TP_MATERIAL_THERMAL] = compile_thermal(fields),
        [TP_MATERIAL_WARMTH] = tp_warmth(fields->temperature),
        [TP_MATERIAL_COLOR] = color.r | color.g << 8 | color.b << 16 | (uint32_t)color.a << 24,
    };
    tp_compile_rules(compiler, material_at(compiler, id), fields, record);
    memcpy(record_at(compiler, id), record, sizeof record);
    compiler->tables->facts[id] =
        (TpMaterialFacts){fields->density, fields->friction, fields->viscosity, fields->hardness};
}

/* An id that is no material's stands for a cell that nothing moves, heats or breaks. */
static void compile_inert(uint32_t id, uint32_t *record)
{
    record[TP_MATERIAL_NATURE] = TP_NATURE_SOLID;
    record[TP_MATERIAL_DEBRIS] = tp_halves(id, TP_UNBREAKABLE);
    record[TP_MATERIAL_THERMAL] = TP_LEAST_RESPONSE;
    record[TP_MATERIAL_PLATEAUS] = TP_NO_BOUNDS;
    record[TP_MATERIAL_CALM] = TP_NO_BOUNDS;
}

static char **names_by_id(const TpMaterials *materials)
{
    char **names = tp_materials_names(materials);
    unsigned place = 0;
    while (!g_str_equal(names[place], TP_EMPTY_MATERIAL))
        place++;
    char *empty = names[place];
    memmove(names + 1, names, place * sizeof *names);
    names[0] = empty;
    return names;
}

TpMaterialTables *tp_materials_compile(const TpMaterials *materials)
{
    TpMaterialTables *tables = g_atomic_rc_box_new0(TpMaterialTables);
    tables->names = names_by_id(materials);
    uint32_t count = tables->count = g_strv_length(tables->names);
    tables->facts = g_new(TpMaterialFacts, count);

    g_auto(GStrv) category_names = tp_materials_category_names(materials);
    g_autoptr(GHashTable) tag_places = g_hash_table_new(g_str_hash, g_str_equal);
    TpCompiler compiler = {materials, tables, category_names, g_array_new(false, true, 4),
                           tag_places};
    g_array_set_size(compiler.words, TP_TABLE_RULES);

    g_autofree Material *fields = g_new(Material, count);
    g_autofree float *densities = g_new(float, count);
    for (uint32_t id = 0; id < count; id++) {
        fields[id] = tp_material_resolve(materials, material_at(&compiler, id));
        densities[id] = fields[id].density;
    }
    qsort(densities, count, sizeof *densities, compare_floats);
    for (uint32_t id = 0; id < count; id++)
        compile_material(&compiler, id, &fields[id],
                         density_rank(densities, count, fields[id].density));
    for (uint32_t id = 0; id < count; id++)
        tp_compile_classes(&compiler, material_at(&compiler, id), id, record_at(&compiler, id));
    for (uint32_t id = count; id < TP_MATERIAL_IDS; id++)
        compile_inert(id, record_at(&compiler, id));

    /* A shader may look at the rule after a material's last, so there always is one. */
    g_array_set_size(compiler.words, compiler.words->len + TP_RECORD_WORDS);
    tables->word_count = compiler.words->len;
    tables->words = (uint32_t *)(void *)g_array_free(compiler.words, false);
    return tables;
}

TpMaterialTables *tp_material_tables_ref(TpMaterialTables *tables)
{
    return g_atomic_rc_box_acquire(tables);
}

static void clear_tables(void *data)
{
    TpMaterialTables *tables = data;
    g_strfreev(tables->names);
    g_free(tables->facts);
    g_free(tables->words);
}

void tp_material_tables_unref(TpMaterialTables *tables)
{
    if (tables)
        g_atomic_rc_box_release_full(tables, clear_tables);
}

TpColor tp_material_tables_color(const TpMaterialTables *tables, uint32_t id)
{
    g_assert(id < tables->count);
    uint32_t word = tables->words[id * TP_RECORD_WORDS + TP_MATERIAL_COLOR];
    return (TpColor){word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24};
}
