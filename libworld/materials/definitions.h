/* Materials and categories as their files define them, and the set that holds them. */
#pragma once

#include <tephra/fields.h>
#include <tephra/materials.h>

#define TP_MATERIAL_VERSION 1
#define TP_MAX_AGE 3600 /* seconds */

/* The hints of a field that is a temperature. */
#define TP_DEGREES .min = TP_MIN_TEMPERATURE, .max = TP_MAX_TEMPERATURE, .unit = "°C"

/* A temperature or an upper age that was left out is infinite, and a name is NULL or empty. */
typedef struct {
    char *touching;
    char *touching_category;
    char *touching_tag;
    float above;
    float below;
    float older_than;
    float younger_than;
} RuleCondition;

typedef enum {
    TP_DESTROYS_SELF = 1,
    TP_DESTROYS_OTHER = 2,
} TpDestroys;

typedef struct {
    int32_t priority;
    float chance;
    char *become;
    float temperature;
    float heat;
    char *other_becomes;
    float other_temperature;
    float other_heat;
    float exchange_heat;
    uint32_t destroy; /* TpDestroys */
    char *spawn;
    float spawn_speed;
    uint32_t explode_radius;
    float explode_force;
} RuleEffect;

typedef struct {
    RuleCondition when;
    RuleEffect effect;
    GString *unknown_in_when;
    GString *unknown;
} TpRule;

typedef enum {
    TP_MENTION_MATERIAL,
    TP_MENTION_CATEGORY,
    TP_MENTION_TAG,
} TpMentionSort;

/* A name that a definition uses, to be checked once all the definitions are known. */
typedef struct {
    char *name;
    TpMentionSort sort;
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
    Material fields; /* its own, and defaults: see tp_material_resolve() */
    uint64_t given;  /* a bit for each field that it sets itself */
    char **tags;     /* fields.tags, split */
    unsigned line;   /* of "inherits", or else its first */
    GArray *rules;   /* TpRule */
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
    float dissipation;
} Category;

typedef struct {
    TpDefinition definition; /* its mentions are what it swaps with */
    Category fields;
    uint32_t urges; /* its moves, as the tables have them */
} TpCategory;

/* What is on disk, or built in, under one name. */
typedef struct {
    bool built_in;
    bool has_comments;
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
                           const char *name, TpMentionSort sort);

/* The same for each field of a struct of settings that names something. */
void tp_definition_mention_fields(TpDefinition *definition, const TpReading *reading,
                                  JsonNode *object, const TpType *type, const void *value);

/* Reports each mention of something that the set lacks. */
void tp_definition_check(const TpDefinition *definition, const TpMaterials *materials,
                         TpDiagnostics *diagnostics);

/* Where a list is wanted, a single value stands for a list of one. `node` may be NULL. */
unsigned tp_item_count(JsonNode *node);
JsonNode *tp_item_at(JsonNode *node, unsigned index);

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

/* `fields` are the ones to show. */
char *tp_material_write(const TpMaterial *material, const Material *fields, TpMaterialForm form);
void tp_material_free(TpMaterial *material);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpMaterial, tp_material_free)

TpCategory *tp_category_read(const TpReading *reading, JsonNode *root, const char *fallback_name);
void tp_category_free(TpCategory *category);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpCategory, tp_category_free)

/* rule.c */

/* A rule with no conditions and no effects. Until it is read into, it owns nothing. */
TpRule tp_rule_blank(void);

TpRule tp_rule_read(const TpReading *reading, JsonNode *node);
void tp_rule_clear(void *data);
void tp_rule_write(const TpRule *rule, GString *out);

/* `node` only gives the lines, and may be NULL. */
void tp_rule_mention(const TpRule *rule, TpDefinition *definition, const TpReading *reading,
                     JsonNode *node);
bool tp_rule_touches(const TpRule *rule);
bool tp_rule_has_effect(const TpRule *rule);

/* lineage.c */

/* NULL if it inherits from none. */
const TpMaterial *tp_material_parent(const TpMaterials *materials, const TpMaterial *material);

/* Its fields, with those that it inherits. The texts still belong to the set. */
Material tp_material_resolve(const TpMaterials *materials, const TpMaterial *material);
char **tp_material_tags(const TpMaterials *materials, const TpMaterial *material);

/* Reports what no material shows by itself: cycles, long lineages and too many tags. */
void tp_materials_check_whole(const TpMaterials *materials, TpDiagnostics *diagnostics);

/* set.c */

TpMaterials *tp_materials_new(const char *project_folder);

/* Makes an empty one if there is none. */
TpMaterialOrigin *tp_materials_origin(TpMaterials *materials, const char *name);
