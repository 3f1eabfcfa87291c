/* The rows of the hierarchy: a model's entities as a tree or in groups, folded and searched. */
#pragma once

#include "entity-model.h"

#define TP_NO_ROW G_MAXUINT

typedef struct {
    TpEntity entity; /* 0 for the heading of a group */
    uint16_t group;  /* its place among the groups; one past them for the entities in none */
    uint16_t depth;
    bool expandable;
    bool expanded;
    bool matches; /* else it is there only for what lies under it */
} TpEntityRow;

/* The entities that have one component. */
typedef struct {
    char *name;
    GArray *slots; /* uint32_t */
} TpEntityGroup;

TpEntityGroup *tp_entity_group_new(const char *name);
void tp_entity_group_free(void *group);

typedef struct {
    const char *search; /* for a part of a name, in any letter case, or an id; may be NULL */
    GArray *only;       /* uint32_t: no slots but these match; NULL for any */
    GPtrArray *groups;  /* TpEntityGroup; NULL for the tree */
} TpRowFilter;

typedef struct TpEntityRows TpEntityRows;

/* The model has to outlast them. */
TpEntityRows *tp_entity_rows_new(TpEntityModel *model);
void tp_entity_rows_free(TpEntityRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpEntityRows, tp_entity_rows_free)

/* Lays the model out as it is now. While something is searched for, nothing is folded. */
void tp_entity_rows_update(TpEntityRows *rows, const TpRowFilter *filter);

unsigned tp_entity_rows_count(const TpEntityRows *rows);

/* NULL past the end. */
const TpEntityRow *tp_entity_rows_at(const TpEntityRows *rows, unsigned position);

/* The entity's first row, or TP_NO_ROW. */
unsigned tp_entity_rows_find(const TpEntityRows *rows, TpEntity entity);

/* The row of the same entity or heading in the same group, or TP_NO_ROW. */
unsigned tp_entity_rows_find_again(const TpEntityRows *rows, const TpEntityRow *row);

/* Of the heading at `position`: its group's name, and how many of its entities match. */
const char *tp_entity_rows_heading(const TpEntityRows *rows, unsigned position, unsigned *count);

/* These show with the next update. At first all is unfolded but the instances of prefabs. */
void tp_entity_rows_expand(TpEntityRows *rows, unsigned position, bool expanded);
void tp_entity_rows_expand_above(TpEntityRows *rows, TpEntity entity);
