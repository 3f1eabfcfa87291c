/* Each update starts afresh, with a few passes over arrays. For 100,000 entities that is cheaper
 * than keeping a tree of objects up to date through thousands of changes. */
#include "entity-rows.h"

#include <string.h>
#include <tephra/world.h>

#define NO_SLOT UINT32_MAX
#define UNGROUPED "Untagged"

typedef struct {
    uint32_t first_child, next;
    uint16_t group; /* one past the last that it was found in */
    bool matches;
    bool shown;
} Node;

typedef struct {
    char *name;
    unsigned count;
} Heading;

struct TpEntityRows {
    TpEntityModel *model;
    GArray *rows;         /* TpEntityRow */
    GArray *nodes;        /* Node, by slot */
    GArray *headings;     /* Heading, by group */
    GHashTable *expanded; /* id -> bool, where the user has chosen */
    GHashTable *groups;   /* the same by the name of a group */
    bool searching;
};

TpEntityGroup *tp_entity_group_new(const char *name)
{
    TpEntityGroup *group = g_new(TpEntityGroup, 1);
    *group = (TpEntityGroup){g_strdup(name), g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    return group;
}

void tp_entity_group_free(void *group)
{
    g_free(((TpEntityGroup *)group)->name);
    g_array_unref(((TpEntityGroup *)group)->slots);
    g_free(group);
}

static void clear_heading(void *heading)
{
    g_free(((Heading *)heading)->name);
}

TpEntityRows *tp_entity_rows_new(TpEntityModel *model)
{
    TpEntityRows *rows = g_new(TpEntityRows, 1);
    *rows = (TpEntityRows){
        .model = model,
        .rows = g_array_new(FALSE, FALSE, sizeof(TpEntityRow)),
        .nodes = g_array_new(FALSE, FALSE, sizeof(Node)),
        .headings = g_array_new(FALSE, FALSE, sizeof(Heading)),
        .expanded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    g_array_set_clear_func(rows->headings, clear_heading);
    return rows;
}

void tp_entity_rows_free(TpEntityRows *rows)
{
    g_array_unref(rows->rows);
    g_array_unref(rows->nodes);
    g_array_unref(rows->headings);
    g_hash_table_unref(rows->expanded);
    g_hash_table_unref(rows->groups);
    g_free(rows);
}

/* Laying out */

typedef struct {
    TpEntityRows *rows;
    const TpKnownEntity *known;
    Node *nodes;
    uint32_t slots;
    const uint32_t *sorted;
    unsigned count;
} Layout;

static bool is_expanded(const TpEntityRows *rows, GHashTable *choices, const char *key,
                        bool at_first)
{
    void *chosen;
    return rows->searching ||
           (g_hash_table_lookup_extended(choices, key, NULL, &chosen) ? chosen != NULL : at_first);
}

static uint32_t parent_of(const Layout *layout, uint32_t slot)
{
    TpEntity parent = layout->known[slot].parent;
    return parent && tp_entity_model_get(layout->rows->model, parent) ? (uint32_t)parent : NO_SLOT;
}

static void find_matches(const Layout *layout, const TpRowFilter *filter)
{
    for (uint32_t slot = 0; slot < layout->slots; slot++)
        layout->nodes[slot] = (Node){NO_SLOT, NO_SLOT, .matches = !filter->only};
    for (unsigned i = 0; filter->only && i < filter->only->len; i++) {
        uint32_t slot = g_array_index(filter->only, uint32_t, i);
        if (slot < layout->slots)
            layout->nodes[slot].matches = true;
    }
    g_autofree char *folded = g_utf8_casefold(filter->search ? filter->search : "", -1);
    for (uint32_t slot = 0; slot < layout->slots; slot++) {
        const TpKnownEntity *known = &layout->known[slot];
        Node *node = &layout->nodes[slot];
        node->matches =
            node->matches && known->entity && (!*folded || tp_known_entity_matches(known, folded));
        for (uint32_t each = slot; node->matches && each != NO_SLOT && !layout->nodes[each].shown;
             each = parent_of(layout, each))
            layout->nodes[each].shown = true;
    }
}

static void add_siblings(const Layout *layout, uint32_t first, unsigned depth)
{
    TpEntityRows *rows = layout->rows;
    for (uint32_t slot = first; slot != NO_SLOT; slot = layout->nodes[slot].next) {
        const Node *node = &layout->nodes[slot];
        const TpKnownEntity *known = &layout->known[slot];
        TpEntityRow row = {.entity = known->entity, .depth = depth, .matches = node->matches};
        row.expandable = node->first_child != NO_SLOT && depth < TP_MAX_TREE_DEPTH;
        if (row.expandable) {
            bool is_instance = depth == 0 || !strchr(known->id, '/');
            is_instance = is_instance && strchr(layout->known[node->first_child].id, '/');
            row.expanded = is_expanded(rows, rows->expanded, known->id, !is_instance);
        }
        g_array_append_val(rows->rows, row);
        if (row.expanded)
            add_siblings(layout, node->first_child, depth + 1);
    }
}

static void add_tree(const Layout *layout)
{
    uint32_t first_root = NO_SLOT;
    for (unsigned i = layout->count; i-- > 0;) {
        uint32_t slot = layout->sorted[i];
        if (!layout->nodes[slot].shown)
            continue;
        uint32_t parent = parent_of(layout, slot);
        uint32_t *first = parent == NO_SLOT ? &first_root : &layout->nodes[parent].first_child;
        layout->nodes[slot].next = *first;
        *first = slot;
    }
    add_siblings(layout, first_root, 0);
}

/* Its entities are those whose nodes have the mark. */
static void add_group(const Layout *layout, const char *name, uint16_t mark)
{
    TpEntityRows *rows = layout->rows;
    TpEntityRow top = {.group = rows->headings->len, .expandable = true, .matches = true};
    top.expanded = is_expanded(rows, rows->groups, name, true);
    g_array_append_val(rows->rows, top);

    Heading heading = {g_strdup(name), 0};
    for (unsigned i = 0; i < layout->count; i++) {
        uint32_t slot = layout->sorted[i];
        if (!layout->nodes[slot].matches || layout->nodes[slot].group != mark)
            continue;
        heading.count++;
        TpEntityRow row = {layout->known[slot].entity, top.group, .depth = 1, .matches = true};
        if (top.expanded)
            g_array_append_val(rows->rows, row);
    }
    g_array_append_val(rows->headings, heading);
    if (heading.count == 0)
        g_array_set_size(rows->rows, rows->rows->len - 1);
}

static void add_groups(const Layout *layout, GPtrArray *groups)
{
    for (unsigned index = 0; index < groups->len; index++) {
        const TpEntityGroup *group = groups->pdata[index];
        for (unsigned i = 0; i < group->slots->len; i++) {
            uint32_t slot = g_array_index(group->slots, uint32_t, i);
            if (slot < layout->slots)
                layout->nodes[slot].group = index + 1;
        }
        add_group(layout, group->name, index + 1);
    }
    add_group(layout, UNGROUPED, 0);
}

void tp_entity_rows_update(TpEntityRows *rows, const TpRowFilter *filter)
{
    Layout layout = {.rows = rows, .count = tp_entity_model_count(rows->model)};
    layout.sorted = tp_entity_model_sorted(rows->model);
    layout.known = tp_entity_model_slots(rows->model, &layout.slots);
    layout.nodes = (Node *)g_array_set_size(rows->nodes, layout.slots)->data;
    rows->searching = filter->only || (filter->search && *filter->search);
    g_array_set_size(rows->rows, 0);
    g_array_set_size(rows->headings, 0);

    find_matches(&layout, filter);
    if (filter->groups)
        add_groups(&layout, filter->groups);
    else
        add_tree(&layout);
}

/* Looking up */

unsigned tp_entity_rows_count(const TpEntityRows *rows)
{
    return rows->rows->len;
}

const TpEntityRow *tp_entity_rows_at(const TpEntityRows *rows, unsigned position)
{
    return position < rows->rows->len ? &g_array_index(rows->rows, TpEntityRow, position) : NULL;
}

/* A negative group stands for any. */
static unsigned find_row(const TpEntityRows *rows, TpEntity entity, int group)
{
    const TpEntityRow *all = (const TpEntityRow *)rows->rows->data;
    for (unsigned i = 0; i < rows->rows->len; i++) {
        if (all[i].entity == entity && (group < 0 || all[i].group == group))
            return i;
    }
    return TP_NO_ROW;
}

unsigned tp_entity_rows_find(const TpEntityRows *rows, TpEntity entity)
{
    return entity ? find_row(rows, entity, -1) : TP_NO_ROW;
}

unsigned tp_entity_rows_find_again(const TpEntityRows *rows, const TpEntityRow *row)
{
    return find_row(rows, row->entity, row->group);
}

const char *tp_entity_rows_heading(const TpEntityRows *rows, unsigned position, unsigned *count)
{
    const Heading *heading =
        &g_array_index(rows->headings, Heading, tp_entity_rows_at(rows, position)->group);
    *count = heading->count;
    return heading->name;
}

/* Folding */

void tp_entity_rows_expand(TpEntityRows *rows, unsigned position, bool expanded)
{
    const TpEntityRow *row = tp_entity_rows_at(rows, position);
    const TpKnownEntity *known = row ? tp_entity_model_get(rows->model, row->entity) : NULL;
    unsigned count;
    if (known)
        g_hash_table_insert(rows->expanded, g_strdup(known->id), GINT_TO_POINTER(expanded));
    else if (row && !row->entity)
        g_hash_table_insert(rows->groups, g_strdup(tp_entity_rows_heading(rows, position, &count)),
                            GINT_TO_POINTER(expanded));
}

void tp_entity_rows_expand_above(TpEntityRows *rows, TpEntity entity)
{
    const TpKnownEntity *known = tp_entity_model_get(rows->model, entity);
    for (unsigned depth = 0; known && depth < TP_MAX_TREE_DEPTH; depth++) {
        known = tp_entity_model_get(rows->model, known->parent);
        if (known)
            g_hash_table_insert(rows->expanded, g_strdup(known->id), GINT_TO_POINTER(true));
    }
}
