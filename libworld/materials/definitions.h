/* Materials and categories as their files define them, and the set that holds them. */
#pragma once

#include <tephra/fields.h>
#include <tephra/materials.h>

#define TP_MATERIAL_VERSION 1

/* A temperature that was left out is infinite, and a name is NULL or empty. */
typedef struct {
    char *touching;
    float above;
    float below;
} RuleCondition;

typedef struct {
    float chance;
    char *become;
    float temperature;
    char *other_becomes;
    float other_temperature;
} RuleEffect;

typedef struct {
    RuleCondition when;
    RuleEffect effect;
    GString *unknown_in_when;
    GString *unknown;
} TpRule;

/* A name that a definition uses, to be checked once all the definitions are known. */
typedef struct {
    char *name;
    bool is_category;
    unsigned line;
} TpMention;

/* What materials and categories have in common. */
typedef struct {
    char *name;
    char *file;       /* as messages call it; NULL for what came from a command */
    GArray *mentions; /* TpMention */
} TpDefinition;

typedef struct {
    TpDefinition definition;
    Material fields;
    GArray *rules; /* TpRule */
    GString *unknown;
    char *text; /* canonical */
} TpMaterial;

typedef enum {
    TP_DISPLACES_LIGHTER,
    TP_DISPLACES_HEAVIER,
} TpDisplaces;

typedef struct {
    char *description;
    uint32_t displaces; /* TpDisplaces */
    bool mixes;
    bool levels;
    bool slumps;
} Category;

typedef struct {
    TpDefinition definition; /* its mentions are what it swaps with */
    Category fields;
    uint32_t urges; /* the low half of its word in the tables */
} TpCategory;

/* What is on disk, or built in, under one name. */
typedef struct {
    bool built_in;
    char *text;    /* canonical */
    char *path;    /* of its file in the project, or NULL */
    GBytes *bytes; /* of that file, as last read or written */
} TpMaterialOrigin;

struct TpMaterials {
    char *folder;
    GHashTable *materials;  /* name -> TpMaterial */
    GHashTable *categories; /* name -> TpCategory */
    GHashTable *origins;    /* name -> TpMaterialOrigin */
};

static inline bool tp_is_named(const char *name)
{
    return name && *name;
}

/* definition.c */

/* Checks the version and takes the "name", or else `fallback`, which may be NULL. */
bool tp_definition_init(TpDefinition *definition, const TpReading *reading, JsonNode *root,
                        const char *fallback);
void tp_definition_clear(TpDefinition *definition);

/* An empty name is no mention. `node` gives the line, and may be NULL. */
void tp_definition_mention(TpDefinition *definition, const TpReading *reading, JsonNode *node,
                           const char *name, bool is_category);

/* Reports each mention of something that the set lacks. */
void tp_definition_check(const TpDefinition *definition, const TpMaterials *materials,
                         TpDiagnostics *diagnostics);

/* For sorting and searching an array of names. */
int tp_compare_names(const void *a, const void *b);

/* The keys, sorted. Free with g_strfreev(). */
char **tp_sorted_names(GHashTable *table);

/* "unknown WHAT 'NAME'", with the closest of `names` as a suggestion. Returns false. */
bool tp_fail_unknown(GError **error, const char *what, const char *name, char **names);

/* material.c and category.c. The readers return NULL only if not even the name is known: a
 * definition with other errors still stands, so that those who mention it are not blamed. */

TpMaterial *tp_material_read(const TpReading *reading, JsonNode *root, const char *fallback_name);

/* Reads further members over the material. */
void tp_material_change(TpMaterial *material, const TpReading *reading, JsonNode *changes);
char *tp_material_write(const TpMaterial *material, TpMaterialForm form);
void tp_material_free(TpMaterial *material);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpMaterial, tp_material_free)

TpCategory *tp_category_read(const TpReading *reading, JsonNode *root, const char *fallback_name);
void tp_category_free(TpCategory *category);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpCategory, tp_category_free)

/* set.c */

TpMaterials *tp_materials_new(const char *project_folder);

/* Makes an empty one if there is none. */
TpMaterialOrigin *tp_materials_origin(TpMaterials *materials, const char *name);
