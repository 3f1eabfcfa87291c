/* Materials, categories, experiments and the graph as their files define them, and the set that
 * holds them. */
#pragma once

#include <tephra/fields.h>
#include <tephra/material-editing.h>
#include <tephra/material-experiments.h>
#include <tephra/material-rules.h>

#define TP_MATERIAL_VERSION 1
#define TP_MAX_AGE 3600 /* seconds */

/* The hints of a field that is a temperature. */
#define TP_DEGREES .min = TP_MIN_TEMPERATURE, .max = TP_MAX_TEMPERATURE, .unit = "°C"

/* A name that a definition uses, to be checked once all the definitions are known. */
typedef struct {
    char *name;
    TpSort sort;
    const char *field;
    int rule; /* its place among the material's rules, or TP_NO_RULE */
    unsigned line;
} TpMention;

/* What every sort of definition starts with. */
typedef struct {
    TpSort sort;
    char *name;
    char *file;       /* as messages call it; NULL for what came from a command */
    unsigned line;    /* of a material's "inherits", or else its first */
    char *text;       /* canonical */
    GArray *mentions; /* TpMention */
    GString *unknown; /* members to be saved again */
} TpDefinition;

typedef struct {
    TpDefinition definition;
    Material fields; /* its own, and defaults: see tp_material_resolve() */
    uint64_t given;  /* a bit for each field that it sets itself */
    char **tags;     /* fields.tags, split */
    GArray *rules;   /* TpRule */
} TpMaterial;

typedef struct {
    TpDefinition definition; /* its mentions are what it swaps with */
    Category fields;
    uint32_t urges; /* its moves, as the tables have them */
} TpCategory;

typedef struct {
    TpDefinition definition;
    TpExperiment experiment;
} TpStoredExperiment;

typedef struct {
    TpDefinition definition;
    GHashTable *places; /* node -> TpIVec2 */
} TpStoredGraph;

/* What differs between the sorts of definition. */
typedef struct {
    const char *noun;
    const char *folder;
    unsigned limit;
    bool vital; /* the simulation runs on it, so a broken one stops the set from loading */

    /* NULL only if not even the name is known: a definition with other errors still stands, so
     * that those who mention it are not blamed. */
    TpDefinition *(*read)(const TpReading *reading, JsonNode *root, const char *fallback_name);
    char *(*write)(const TpDefinition *definition);
    void (*clear)(TpDefinition *definition);

    /* Makes it name `to` where it names `from`. With no `to`, it does without. */
    void (*substitute)(TpDefinition *definition, TpSort sort, const char *from, const char *to);
} TpSortClass;

extern const TpSortClass tp_material_class, tp_category_class, tp_experiment_class, tp_graph_class;

/* One of the project's files, as last read or written. */
typedef struct {
    char *path;
    GBytes *bytes;
    char *text; /* canonical */
    bool has_comments;
} TpOrigin;

struct TpMaterials {
    char *folder;
    GHashTable *own[TP_FILE_SORTS]; /* name -> TpDefinition: the project's layer */
    GHashTable *built_in[TP_FILE_SORTS];
    union {
        GHashTable *present[TP_FILE_SORTS]; /* what shows of the two layers; it owns nothing */
        struct {
            GHashTable *materials, *categories;
        };
    };
    GHashTable *origins;          /* key -> TpOrigin */
    TpDiagnostics *file_problems; /* from when the files were last looked at */
};

/* definition.c */

const TpSortClass *tp_sort_class(TpSort sort);

/* Checks the version, and takes the "name" or else `fallback`, which may be NULL. The result is
 * zeroed up to `size`. */
void *tp_definition_new(TpSort sort, size_t size, const TpReading *reading, JsonNode *root,
                        const char *fallback);
void tp_definition_free(TpDefinition *definition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpDefinition, tp_definition_free)

/* Reads one and gives it its text. */
TpDefinition *tp_definition_read(TpSort sort, const TpReading *reading, JsonNode *root,
                                 const char *fallback_name);

/* The same from text, which need not be canonical. */
TpDefinition *tp_definition_parse(TpSort sort, const char *name, const char *text,
                                  TpDiagnostics *diagnostics);

/* A file has a line for each field, so that branches merge. These write its two ends. */
#define TP_NEXT_LINE ",\n  "
GString *tp_definition_begin_file(const TpDefinition *definition);
char *tp_definition_end_file(const TpDefinition *definition, GString *out);

/* A line for each field of a struct of settings that differs from its default. */
void tp_write_field_lines(const TpType *type, const void *value, GString *out);

/* An empty name is no mention. `node` gives the line, and may be NULL. */
void tp_definition_mention(TpDefinition *definition, const TpReading *reading, JsonNode *node,
                           TpMention mention);

/* The same for each field of a struct of settings that names something. */
void tp_definition_mention_fields(TpDefinition *definition, const TpReading *reading,
                                  JsonNode *object, const TpType *type, const void *value,
                                  int rule);

/* In each field of a struct of settings that names `from`. Returns whether one did. */
bool tp_substitute_fields(const TpType *type, void *value, TpSort sort, const char *from,
                          const char *to);

/* Reports each mention of a material or category that the set lacks. */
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

/* material.c */

/* Reads further members over the material. */
void tp_material_change(TpMaterial *material, const TpReading *reading, JsonNode *changes);

/* `fields` are the ones to show. */
char *tp_material_write(const TpMaterial *material, const Material *fields, TpMaterialForm form);

/* Gives `child` what it has from `parent`, and the parent's parent in its place. */
void tp_material_absorb(TpMaterial *child, const TpMaterial *parent);

/* graph.c */

/* Over those that it has. */
void tp_graph_read_places(TpStoredGraph *graph, const TpReading *reading, JsonNode *places);

/* rule.c */

/* A rule with no conditions and no effects. Until it is read into, it owns nothing. */
TpRule tp_rule_blank(void);

TpRule tp_rule_read(const TpReading *reading, JsonNode *node);
void tp_rule_clear(void *data);

/* `node` only gives the lines, and may be NULL. */
void tp_rule_mention(const TpRule *rule, TpDefinition *definition, const TpReading *reading,
                     JsonNode *node);

/* Why it does nothing whatever the other materials are, or NULL. */
const char *tp_rule_flaw(const TpRule *rule);

/* compile-rules.c */

/* The seconds in which a cell with these rules reaches its full age, or 0 if nothing asks. */
float tp_span_of_ages(const Material *fields, const GArray *rules);

/* lineage.c */

/* NULL if it inherits from none. */
const TpMaterial *tp_material_parent(const TpMaterials *materials, const TpMaterial *material);

/* Its fields, with those that it inherits. The texts still belong to the set. */
Material tp_material_resolve(const TpMaterials *materials, const TpMaterial *material);
char **tp_material_tags(const TpMaterials *materials, const TpMaterial *material);
const char *tp_material_category(const TpMaterials *materials, const TpMaterial *material);

/* Reports what no material shows by itself: cycles, long lineages and too many tags. */
void tp_materials_check_whole(const TpMaterials *materials, TpDiagnostics *diagnostics);

/* problems.c */

/* Adds the warnings of tp_materials_problems() that are not about files. */
void tp_materials_warn(const TpMaterials *materials, TpDiagnostics *diagnostics);

/* set.c */

TpMaterials *tp_materials_new(const char *project_folder);

/* Takes the definition, which may be NULL, into the project's layer, and returns what was there. */
TpDefinition *tp_materials_exchange(TpMaterials *materials, TpSort sort, const char *name,
                                    TpDefinition *definition);

/* With an error that suggests a name. */
const void *tp_materials_find(const TpMaterials *materials, TpSort sort, const char *name,
                              GError **error);

/* The opposite of tp_materials_key(); NULL for a bad one. */
const char *tp_split_key(const char *key, TpSort *sort);
