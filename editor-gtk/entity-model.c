/* One array holds every slot in the order of siblings, whatever the parents: so reparenting moves
 * nothing, and a view links the tree in one pass over it. Entities that came or changed their order
 * wait in a queue, and are merged in together when somebody next looks. */
#include "entity-model.h"

#include <string.h>

/* Slots come from another process, and size the table. */
#define MAX_SLOTS (1u << 26)

struct TpEntityModel {
    GArray *slots;     /* TpKnownEntity */
    GHashTable *by_id; /* the slot's own string -> slot + 1; not for derived ids */
    GArray *sorted;    /* uint32_t; those that are no longer `sorted` drop out at the next merge */
    GArray *queue;     /* uint32_t */
    bool unsorted;
    unsigned count;
    uint64_t revision;
};

static TpKnownEntity *at(const TpEntityModel *model, uint32_t slot)
{
    return &g_array_index(model->slots, TpKnownEntity, slot);
}

TpEntityModel *tp_entity_model_new(void)
{
    TpEntityModel *model = g_new0(TpEntityModel, 1);
    model->slots = g_array_new(FALSE, TRUE, sizeof(TpKnownEntity));
    model->by_id = g_hash_table_new(g_str_hash, g_str_equal);
    model->sorted = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    model->queue = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return model;
}

void tp_entity_model_free(TpEntityModel *model)
{
    tp_entity_model_clear(model);
    g_array_unref(model->slots);
    g_hash_table_unref(model->by_id);
    g_array_unref(model->sorted);
    g_array_unref(model->queue);
    g_free(model);
}

/* "@SLOT.GENERATION", but not the id of a part of such an instance. */
static bool is_derived(const char *id)
{
    return id[0] == '@' && !strchr(id, '/');
}

/* Following listings */

static void forget(TpEntityModel *model, uint32_t slot)
{
    TpKnownEntity *known = at(model, slot);
    if (!known->entity)
        return;
    /* An entity's successor under the same id may have been listed before its end. */
    if (!known->derived &&
        g_hash_table_lookup(model->by_id, known->id) == GUINT_TO_POINTER(slot + 1))
        g_hash_table_remove(model->by_id, known->id);
    g_free(known->id);
    g_free(known->name);
    *known = (TpKnownEntity){.queued = known->queued};
    model->unsorted = true;
    model->count--;
    model->revision++;
}

static void enqueue(TpEntityModel *model, uint32_t slot)
{
    TpKnownEntity *known = at(model, slot);
    if (!known->queued)
        g_array_append_val(model->queue, slot);
    known->queued = true;
    known->sorted = false;
    model->unsorted = true;
    model->revision++;
}

static void update(TpEntityModel *model, uint32_t slot, const TpListed *listed)
{
    if (slot >= model->slots->len)
        g_array_set_size(model->slots, slot + 1);
    TpKnownEntity *known = at(model, slot);
    if (known->entity != listed->entity || !g_str_equal(known->id, listed->id)) {
        forget(model, slot);
        known->entity = listed->entity;
        known->id = g_strdup(listed->id);
        known->derived = is_derived(known->id);
        if (!known->derived)
            g_hash_table_replace(model->by_id, known->id, GUINT_TO_POINTER(slot + 1));
        model->count++;
        enqueue(model, slot);
    }
    double order = isnan(listed->order) ? 0 : listed->order;
    if (known->order != order)
        enqueue(model, slot);
    known->order = order;
    model->revision += known->parent != listed->parent;
    known->parent = listed->parent;

    const char *name = listed->name && *listed->name ? listed->name : NULL;
    if (g_strcmp0(known->name, name) != 0) {
        g_free(known->name);
        known->name = g_strdup(name);
        model->revision++;
    }
}

void tp_entity_model_apply(TpEntityModel *model, const TpListing *listing, uint32_t first,
                           uint32_t end)
{
    for (unsigned i = 0; i < listing->rows->len; i++) {
        const TpListed *listed = &g_array_index(listing->rows, TpListed, i);
        uint32_t slot = (uint32_t)listed->entity;
        if (listed->gone) {
            if (tp_entity_model_get(model, listed->entity))
                forget(model, slot);
        } else if (listed->entity && slot < MAX_SLOTS) {
            update(model, slot, listed);
            at(model, slot)->listed = slot >= first && slot < end;
        }
    }
    for (uint32_t slot = first; slot < MIN(end, model->slots->len); slot++) {
        if (!at(model, slot)->listed)
            forget(model, slot);
        at(model, slot)->listed = false;
    }
}

void tp_entity_model_clear(TpEntityModel *model)
{
    for (uint32_t slot = 0; slot < model->slots->len; slot++)
        forget(model, slot);
}

/* Looking up */

uint64_t tp_entity_model_revision(const TpEntityModel *model)
{
    return model->revision;
}

unsigned tp_entity_model_count(const TpEntityModel *model)
{
    return model->count;
}

const TpKnownEntity *tp_entity_model_slots(const TpEntityModel *model, uint32_t *count)
{
    *count = model->slots->len;
    return (const TpKnownEntity *)model->slots->data;
}

const TpKnownEntity *tp_entity_model_find(const TpEntityModel *model, const char *id)
{
    if (id && is_derived(id)) {
        uint64_t slot = g_ascii_strtoull(id + 1, NULL, 10);
        const TpKnownEntity *known = slot < model->slots->len ? at(model, slot) : NULL;
        return known && g_strcmp0(known->id, id) == 0 ? known : NULL;
    }
    unsigned found = id ? GPOINTER_TO_UINT(g_hash_table_lookup(model->by_id, id)) : 0;
    return found ? at(model, found - 1) : NULL;
}

const TpKnownEntity *tp_entity_model_get(const TpEntityModel *model, TpEntity entity)
{
    uint32_t slot = (uint32_t)entity;
    bool is_there = entity && slot < model->slots->len && at(model, slot)->entity == entity;
    return is_there ? at(model, slot) : NULL;
}

static bool text_matches(const char *text, const char *folded)
{
    /* Folding allocates, and nearly all names can do without. Names are too short for what
     * strcasestr() prepares to pay off. */
    const char *start = text;
    for (; !(*start & 0x80); start++) {
        size_t same = 0;
        while (folded[same] &&
               (g_ascii_isupper(start[same]) ? start[same] | 0x20 : start[same]) == folded[same])
            same++;
        if (!folded[same] || !*start)
            return !folded[same];
    }
    g_autofree char *copy = g_utf8_casefold(text, -1);
    return strstr(copy, folded) != NULL;
}

bool tp_known_entity_matches(const TpKnownEntity *known, const char *folded)
{
    /* A few letters are in many a random id, so that of a named entity has to match whole. */
    return text_matches(tp_known_entity_label(known), folded) ||
           (known->name && g_ascii_strcasecmp(known->id, folded) == 0);
}

/* Order */

/* As the game has it, but for those born in play with no order: they come last, and by slot, so
 * that a stream of births and deaths shifts no other row. */
static int compare_slots(const void *first, const void *second, void *model)
{
    uint32_t a_slot = *(const uint32_t *)first;
    uint32_t b_slot = *(const uint32_t *)second;
    const TpKnownEntity *a = at(model, a_slot);
    const TpKnownEntity *b = at(model, b_slot);
    bool a_last = a->order == 0 && a->derived;
    bool b_last = b->order == 0 && b->derived;
    if (a_last != b_last)
        return a_last - b_last;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    int by_id = a_last ? 0 : strcmp(a->id, b->id);
    return by_id != 0 ? by_id : (a_slot > b_slot) - (a_slot < b_slot);
}

/* How many of the first `count` come before `slot`. */
static unsigned rank_among(TpEntityModel *model, const uint32_t *sorted, unsigned count,
                           uint32_t slot)
{
    unsigned low = 0;
    while (low < count) {
        unsigned middle = low + (count - low) / 2;
        if (compare_slots(&sorted[middle], &slot, model) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void merge_queue(TpEntityModel *model)
{
    uint32_t *sorted = (uint32_t *)model->sorted->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < model->sorted->len; i++) {
        if (at(model, sorted[i])->sorted)
            sorted[kept++] = sorted[i];
    }
    uint32_t *queue = (uint32_t *)model->queue->data;
    unsigned coming = 0;
    for (unsigned i = 0; i < model->queue->len; i++) {
        TpKnownEntity *known = at(model, queue[i]);
        known->queued = false;
        known->sorted = known->entity != 0;
        if (known->sorted)
            queue[coming++] = queue[i];
    }
    g_array_sort_with_data(g_array_set_size(model->queue, coming), compare_slots, model);

    /* From the back, so that each that stays is moved once. */
    sorted = (uint32_t *)g_array_set_size(model->sorted, kept + coming)->data;
    for (; coming > 0; coming--) {
        unsigned rank = rank_among(model, sorted, kept, queue[coming - 1]);
        memmove(sorted + rank + coming, sorted + rank, (kept - rank) * sizeof *sorted);
        sorted[rank + coming - 1] = queue[coming - 1];
        kept = rank;
    }
    g_array_set_size(model->queue, 0);
}

const uint32_t *tp_entity_model_sorted(TpEntityModel *model)
{
    if (model->unsorted)
        merge_queue(model);
    model->unsorted = false;
    return (const uint32_t *)model->sorted->data;
}
