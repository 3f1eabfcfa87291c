/* What a set of materials means, for tools: its rules in the order in which the simulation tries
 * them, what two materials do to each other, and why a cell's rules do or do not fire.
 *
 * Names and rules that these hand out belong to the set, and last until it changes. */
#pragma once

#include <tephra/materials.h>

#define TP_NO_RULE (-1)

static inline bool tp_is_named(const char *name)
{
    return name && *name;
}

/* Materials */

/* With the values that it inherits. False if there is no such material. */
bool tp_materials_fields(const TpMaterials *materials, const char *name, Material *fields);

/* These are for a material that exists. The giver is the nearest of it and its ancestors that sets
 * the field, or NULL if it has its default. */
const char *const *tp_materials_tags(const TpMaterials *materials, const char *name);
const char *tp_materials_giver(const TpMaterials *materials, const char *name,
                               const TpField *field);

/* Categories */

/* In the order of the TP_MOVE_ shifts of <tephra/material-layout.h>. */
#define TP_DIRECTION_NAMES "down|downLeft|downRight|left|right|up|upLeft|upRight"
#define TP_DIRECTIONS 8

typedef enum {
    TP_DISPLACES_LIGHTER,
    TP_DISPLACES_HEAVIER,
} TpDisplaces;

/* The plain fields of a category. Its file also has a "name", "moves" and "swapsWith". */
typedef struct {
    char *description;
    uint32_t displaces; /* TpDisplaces */
    bool mixes;
    bool levels;
    bool slumps;
    float dissipation;
} Category;

TP_EXTERN_TYPE(Category);

typedef struct {
    Category fields;
    uint32_t urges; /* see tp_urge() */
} TpCategoryFacts;

/* 3 for a first choice, down to 0 for a direction that it never takes. */
static inline uint32_t tp_urge(uint32_t urges, unsigned direction)
{
    return urges >> 2 * direction & 3;
}

/* As the value of "moves". */
void tp_write_moves(uint32_t urges, GString *out);

bool tp_materials_category(const TpMaterials *materials, const char *name, TpCategoryFacts *facts);

/* Whether cells of `category` may move into those of `other`. */
bool tp_materials_swap(const TpMaterials *materials, const char *category, const char *other);

/* Rules */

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

TP_EXTERN_TYPE(RuleCondition);
TP_EXTERN_TYPE(RuleEffect);

typedef struct {
    RuleCondition when;
    RuleEffect effect;

    /* A rule is written in the file of its `giver`, which may be an ancestor, or else implied by a
     * `field` such as "meltsTo". */
    const char *giver;
    int place; /* among the giver's rules, or TP_NO_RULE */
    const char *field;

    /* Private. */
    unsigned line;
    GString *unknown_in_when;
    GString *unknown;
} TpRule;

/* An array of TpRule: the material's own, inherited and implied rules. Those about a neighbour come
 * first, and each sort is in the order in which it is tried. */
GArray *tp_materials_rules(const TpMaterials *materials, const char *name);

bool tp_rule_touches(const TpRule *rule);
bool tp_rule_has_effect(const TpRule *rule);

/* What the cell and the neighbour turn into, or NULL. To be destroyed is to turn into air. */
const char *tp_rule_own_product(const TpRule *rule);
const char *tp_rule_other_product(const TpRule *rule);

/* Whether a rule about a neighbour is about one of this material. */
bool tp_rule_matches(const TpMaterials *materials, const TpRule *rule, const char *neighbour);

/* As in a file. */
void tp_rule_write(const TpRule *rule, GString *out);
JsonNode *tp_rule_json(const TpRule *rule);

/* Rules in words */

/* "water", "any liquid tagged wet"; NULL for a rule about no neighbour. */
char *tp_rule_neighbour_text(const TpRule *rule);

/* "Touching water, above 100 °C"; "At any time" */
char *tp_rule_condition_text(const TpRule *rule);

/* "Becomes rock at 650 °C", and on a line of its own "The water becomes steam" */
char *tp_rule_effect_text(const TpRule *rule);

/* "25% a tick"; "at once" */
char *tp_chance_text(double chance);

/* Meetings */

/* A rule as it applies to one cell. */
typedef struct {
    TpRule rule;
    const char *material; /* of the cell that it is a rule of */

    /* The chance that it is the one that fires in a tick, or 0 with the `obstacle` in words. */
    double share;
    char *obstacle;
} TpVerdict;

/* An array of TpVerdict: the rules of each about the other, highest priority first, for new cells
 * that touch. Rules that ask for another temperature or age have that as their obstacle. */
GArray *tp_materials_meet(const TpMaterials *materials, const char *one, const char *other);

/* The verdict with the greatest share, or NULL if none has any. */
const TpVerdict *tp_verdicts_winner(const GArray *verdicts);

/* "sand sinks through water", or NULL if neither makes way. */
char *tp_materials_movement_text(const TpMaterials *materials, const char *one, const char *other);

/* Calls `visit` once for each pair, in either order, of which one has a rule about the other. */
void tp_materials_each_meeting(const TpMaterials *materials,
                               void (*visit)(const char *one, const char *other, void *context),
                               void *context);

typedef struct {
    const char *material;
    double temperature; /* °C */
    double age;         /* 0 to 1, as the sand counts it */
} TpCellState;

/* An array of TpVerdict: all the cell's rules, and then its neighbours' rules about it. */
GArray *tp_materials_explain(const TpMaterials *materials, TpCellState cell,
                             const TpCellState *neighbours, unsigned neighbour_count);

/* Problems */

typedef struct {
    TpSeverity severity;
    char *message;
    char *file; /* NULL for what has not been read from one */
    unsigned line;

    /* Where it is, if the set holds that: `name` is NULL for a problem of a file as a whole. */
    int sort; /* TpSort */
    char *name;
    const char *field; /* or NULL */
    int rule;          /* or TP_NO_RULE */
} TpProblem;

/* An array of TpProblem: what is allowed but cannot be meant, such as a rule that never fires, and
 * what was wrong with the files when they were last looked at. */
GArray *tp_materials_problems(const TpMaterials *materials);

/* Only the latter; and none, in an array that frees those added to it. */
GArray *tp_materials_file_problem_list(const TpMaterials *materials);
GArray *tp_problems_new(void);
