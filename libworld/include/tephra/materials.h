/* Materials: what the cells of the sand are made of, how they move and what they turn into.
 *
 * A set has two layers: what is built in, and over it the project's own files, which add to that or
 * replace it by name. It is always valid: a change that would break it is refused. It compiles to
 * the tables that the simulation runs on. docs/materials.md describes the files. */
#pragma once

#include <tephra/json.h>
#include <tephra/reflect.h>

#define TP_MAX_MATERIALS 2048
#define TP_MAX_CATEGORIES 12
#define TP_MAX_MATERIAL_RULES 64    /* of one material */
#define TP_MAX_MATERIAL_NAME 64     /* bytes */
#define TP_MAX_ANCESTORS 8          /* of one material */
#define TP_MAX_RULE_TAGS 64         /* different tags that rules name */
#define TP_MAX_RULE_BLAST_RADIUS 63 /* cells */
#define TP_MAX_SPAWN_SPEED 420      /* cells a second */

#define TP_MAX_HARDNESS 100 /* nothing breaks or digs a cell that is this hard */

/* Degrees Celsius. */
#define TP_MIN_TEMPERATURE (-273)
#define TP_MAX_TEMPERATURE 4000
#define TP_ROOM_TEMPERATURE 20

/* What an empty grid is full of, and what draining leaves. */
#define TP_EMPTY_MATERIAL "air"

/* The plain fields of a material. Its file also has a "name" and "rules". */
typedef struct {
    char *description;
    char *inherits;
    bool inherit_rules;
    char *category;
    char *tags; /* with commas between them; a list in JSON */
    TpColor color;
    float color_variation;
    float glow;
    float density;
    float friction;
    float viscosity;
    float hardness;
    char *breaks_into;
    float temperature;
    bool fixed_temperature;
    float conductivity;
    float heat_capacity;
    float melting_point;
    float melting_heat;
    char *melts_to;
    char *freezes_to;
    float boiling_point;
    float boiling_heat;
    char *boils_to;
    char *condenses_to;
    float lifetime;
    char *decays_to;
} Material;

TP_EXTERN_TYPE(Material);

/* Letters, digits and '_', with spaces, '-' or '.' between them. */
bool tp_material_name_is_valid(const char *name);

typedef struct TpMaterials TpMaterials;

/* With no `project_folder`, the set has only what is built in and cannot be saved. Reports every
 * problem, and returns NULL if one was an error. */
TpMaterials *tp_materials_load(const char *project_folder, TpDiagnostics *diagnostics);
void tp_materials_free(TpMaterials *materials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpMaterials, tp_materials_free)

/* Sorted. Free with g_strfreev(). */
char **tp_materials_names(const TpMaterials *materials);
char **tp_materials_category_names(const TpMaterials *materials);

typedef enum {
    TP_MATERIAL_AS_FILE,     /* canonical, without the fields that have their default */
    TP_MATERIAL_EVERY_FIELD, /* on one line, with the values that it inherits */
} TpMaterialForm;

/* A material as JSON text, unknown fields included. */
char *tp_materials_get(const TpMaterials *materials, const char *name, TpMaterialForm form,
                       GError **error);

/* `changes` is an object with a "name" and the fields to change; "rules" replaces all the rules.
 * A field of null goes back to its inherited value or its default. A new name creates a material.
 * All or nothing. <tephra/material-editing.h> has every other change. */
bool tp_materials_set(TpMaterials *materials, JsonNode *changes, GError **error);

/* What gameplay asks of a material, as its file has it. */
typedef struct {
    float density, friction, viscosity, hardness;
} TpMaterialFacts;

/* Compiled materials: immutable, and counted by reference. A material's id is its place in `names`,
 * where TP_EMPTY_MATERIAL is first and the others are sorted. */
typedef struct {
    uint32_t count;
    char **names;           /* ends in NULL */
    TpMaterialFacts *facts; /* by id */
    uint32_t word_count;
    uint32_t *words; /* laid out as <tephra/material-layout.h> says */
} TpMaterialTables;

TpMaterialTables *tp_materials_compile(const TpMaterials *materials);
TpMaterialTables *tp_material_tables_ref(TpMaterialTables *tables);
void tp_material_tables_unref(TpMaterialTables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpMaterialTables, tp_material_tables_unref)

/* The material's id, or -1 with an error that suggests a name. */
int tp_material_tables_find(const TpMaterialTables *tables, const char *name, GError **error);

TpColor tp_material_tables_color(const TpMaterialTables *tables, uint32_t id);
