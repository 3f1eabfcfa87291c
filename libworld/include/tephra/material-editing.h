/* Changing a set of materials, and keeping it in step with the project's files.
 *
 * Every change is a plan: the new text of some files of the project's layer. So one step can rename
 * a material and mend all that name it, undo is the plan of the old texts, and a tool keeps a copy
 * of the game's set by applying the texts that differ. */
#pragma once

#include <tephra/materials.h>

typedef enum {
    TP_SORT_MATERIAL,
    TP_SORT_CATEGORY,
    TP_SORT_EXPERIMENT,
    TP_SORT_GRAPH,
    TP_SORT_TAG, /* which has no file */
} TpSort;

#define TP_FILE_SORTS TP_SORT_TAG
#define TP_SORT_NOUNS "material|category|experiment|graph|tag"

const char *tp_sort_noun(TpSort sort);

/* With an error that gives the rule for names. */
bool tp_check_name(const char *name, GError **error);

/* Sorted. Tags are those that a material carries or a rule names. Free with g_strfreev(). */
char **tp_materials_list(const TpMaterials *materials, TpSort sort);

/* The canonical text of its file, or NULL with an error that suggests a name. */
const char *tp_materials_text(const TpMaterials *materials, TpSort sort, const char *name,
                              GError **error);

typedef enum {
    TP_LAYER_BUILT_IN = 1 << 0,
    TP_LAYER_PROJECT = 1 << 1, /* with the other, it is an override */
} TpLayers;

/* 0 if there is none of that name. */
unsigned tp_materials_layers(const TpMaterials *materials, TpSort sort, const char *name);

/* Plans */

/* Maps keys, such as "materials/tar", to texts. A text of NULL takes the project's file away, so
 * that a built-in one shows again. */
typedef GHashTable TpPlan;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpPlan, g_hash_table_unref)

TpPlan *tp_plan_new(void);
char *tp_materials_key(TpSort sort, const char *name);

/* The project's text under a key, or NULL; and all of them. */
const char *tp_materials_own_text(const TpMaterials *materials, const char *key);
TpPlan *tp_materials_own_texts(const TpMaterials *materials);

/* All or nothing. */
bool tp_materials_apply(TpMaterials *materials, TpPlan *plan, GError **error);

/* `changes` is as for tp_materials_set(), for any sort that has files. */
TpPlan *tp_plan_set(const TpMaterials *materials, TpSort sort, JsonNode *changes, GError **error);

/* Puts `rule` in a material's rules at `place`, in place of the one there if `replace`. With no
 * `rule`, that one is removed. */
TpPlan *tp_plan_rule(const TpMaterials *materials, const char *name, int place, bool replace,
                     JsonNode *rule, GError **error);

/* A copy under another name; under its own, the project's override of a built-in one. */
TpPlan *tp_plan_copy(const TpMaterials *materials, TpSort sort, const char *name, const char *copy,
                     GError **error);

/* All that name it follow. What is built in cannot be renamed. */
TpPlan *tp_plan_rename(const TpMaterials *materials, TpSort sort, const char *name,
                       const char *new_name, GError **error);

/* All that name it get `heir` instead. With none, rules about touching it go, and what became it
 * becomes air. Its children take over what they had from it. Deleting an override only brings the
 * built-in one back. */
TpPlan *tp_plan_delete(const TpMaterials *materials, TpSort sort, const char *name,
                       const char *heir, GError **error);

/* Whether `name` is valid and free. Names that differ only in letter case count as one. */
bool tp_materials_check_free(const TpMaterials *materials, TpSort sort, const char *name,
                             GError **error);

/* Usages */

typedef struct {
    TpSort sort; /* of the user */
    const char *name;
    const char *field;
    int rule; /* from 0, or -1 */
} TpUsage;

/* An array of TpUsage, which lasts until the set changes. */
GArray *tp_materials_usages(const TpMaterials *materials, TpSort sort, const char *name);

/* The graph: where the material editor shows its nodes. It is a file apart, so that moving them
 * changes no material. */

#define TP_MATERIAL_GRAPH "materials"

/* "water", "category:liquid", "tag:wet"; and back. */
char *tp_node_id(TpSort sort, const char *name);
const char *tp_node_name(const char *id, TpSort *sort);

/* False if the node has no place yet. */
bool tp_materials_place(const TpMaterials *materials, const char *node, TpIVec2 *place);

/* `places` is {"water": [x, y], ...}; null forgets one. */
TpPlan *tp_plan_places(const TpMaterials *materials, JsonNode *places, GError **error);

/* Files */

/* Whether the project's layer differs from what was loaded or last saved. */
bool tp_materials_unsaved(const TpMaterials *materials);
bool tp_materials_key_unsaved(const TpMaterials *materials, const char *key);

/* Whether it is there only since then, so that the project's files alone would lack it. */
bool tp_materials_key_is_new(const TpMaterials *materials, const char *key);

typedef struct {
    bool overwrite;

    /* Runs when new files have been written and before old ones go, so that other files can be
     * turned from one name to another while both exist. */
    bool (*midway)(void *context, GError **error);
    void *context;
} TpMaterialSaving;

/* Writes what differs, each to its own file, and deletes the files of what is gone. A file that has
 * changed on disk since it was read fails it with TP_ERROR_EXISTS, before any is written. After a
 * failure, what was not written is still unsaved. `options` may be NULL. */
bool tp_materials_save(TpMaterials *materials, const TpMaterialSaving *options, GError **error);

/* The files whose comments a save would drop, with commas between them; empty if there are none. */
char *tp_materials_commented_files(const TpMaterials *materials);

typedef enum {
    TP_TAKE_CHANGED, /* files that have changed, unless they have unsaved edits here too */
    TP_TAKE_ALL,     /* unsaved edits are dropped */
} TpTaking;

/* Reads the files again, and applies what is to be taken through `apply`. If a file has an error,
 * nothing is. What is wrong stays among tp_materials_problems() until the next time. */
bool tp_materials_refresh(TpMaterials *materials, TpTaking taking,
                          bool (*apply)(void *context, TpPlan *plan, GError **error), void *context,
                          GError **error);

/* Those problems. Experiments and the graph never stop a set from loading, so their errors are only
 * here. */
const TpDiagnostics *tp_materials_file_problems(const TpMaterials *materials);
