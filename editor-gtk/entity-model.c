/* Rows sit in one balanced tree (a GSequence), sorted depth first, so a change costs the logarithm
 * of the world's size and is announced as just the rows that moved. A row that changes its place
 * is lifted out with its descendants, and all that were lifted go back in, parents first, once the
 * whole listing has been read. GObjects exist only for the rows that a view has asked for. */
#include "entity-model.h"

#include <string.h>

#define INDENT 16
#define MAX_INDENTS 12

/* With more rows than this in a listing, one announcement is cheaper than one for each. */
#define BULK_ROWS 4096

typedef struct Row Row;
struct Row {
    TpEntity entity;
    TpEntity parent;
    double order;
    char *id;
    char *name;
    unsigned listing; /* the number of the last one that had it */

    /* While the row is in the sequence. */
    GSequenceIter *place;
    Row *above; /* the parent's row; NULL for a root */
    unsigned depth;

    bool waiting;       /* to go in after its ancestors */
    TpEntityItem *item; /* weak */
};

struct _TpEntityItem {
    GObject parent_instance;
    char *label;
    bool named;
    unsigned depth;
};

struct _TpEntityModel {
    GObject parent_instance;
    GHashTable *by_entity; /* owns the rows */
    GHashTable *by_id;
    GSequence *rows;
    char *selected;

    /* While a listing is applied. */
    unsigned listing;
    GArray *lifted; /* TpEntity */
    bool quiet;
    bool changed;
};

static guint selected_signal;

static void list_model_init(GListModelInterface *interface);
static void selection_model_init(GtkSelectionModelInterface *interface);

G_DEFINE_FINAL_TYPE(TpEntityItem, tp_entity_item, G_TYPE_OBJECT)
G_DEFINE_FINAL_TYPE_WITH_CODE(TpEntityModel, tp_entity_model, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init)
                                  G_IMPLEMENT_INTERFACE(GTK_TYPE_SELECTION_MODEL,
                                                        selection_model_init))

/* Items */

enum {
    PROPERTY_LABEL = 1,
    PROPERTY_NAMED,
    PROPERTY_INDENT,
};

static void item_get_property(GObject *object, guint id, GValue *value, GParamSpec *property)
{
    TpEntityItem *item = TP_ENTITY_ITEM(object);
    if (id == PROPERTY_LABEL)
        g_value_set_string(value, item->label);
    else if (id == PROPERTY_NAMED)
        g_value_set_boolean(value, item->named);
    else
        g_value_set_int(value, (int)MIN(item->depth, MAX_INDENTS) * INDENT);
}

static void item_finalize(GObject *object)
{
    g_free(TP_ENTITY_ITEM(object)->label);
    G_OBJECT_CLASS(tp_entity_item_parent_class)->finalize(object);
}

static void tp_entity_item_class_init(TpEntityItemClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->get_property = item_get_property;
    object_class->finalize = item_finalize;
    g_object_class_install_property(object_class, PROPERTY_LABEL,
                                    g_param_spec_string("label", NULL, NULL, "", G_PARAM_READABLE));
    g_object_class_install_property(
        object_class, PROPERTY_NAMED,
        g_param_spec_boolean("named", NULL, NULL, FALSE, G_PARAM_READABLE));
    g_object_class_install_property(
        object_class, PROPERTY_INDENT,
        g_param_spec_int("indent", NULL, NULL, 0, G_MAXINT, 0, G_PARAM_READABLE));
}

static void tp_entity_item_init(TpEntityItem *self)
{
}

static void fill_item(const Row *row)
{
    TpEntityItem *item = row->item;
    g_free(item->label);
    item->named = *row->name != '\0';
    item->label = g_utf8_make_valid(item->named ? row->name : row->id, -1);
    item->depth = row->depth;
    g_object_notify(G_OBJECT(item), "label");
    g_object_notify(G_OBJECT(item), "named");
}

/* Order */

static int compare_rows(const void *first, const void *second, void *data)
{
    const Row *a = first;
    const Row *b = second;
    int deeper = (a->depth > b->depth) - (a->depth < b->depth);
    while (a->depth > b->depth)
        a = a->above;
    while (b->depth > a->depth)
        b = b->above;
    if (a == b)
        return deeper;
    while (a->above != b->above) {
        a = a->above;
        b = b->above;
    }
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    int by_id = strcmp(a->id, b->id);
    return by_id != 0 ? by_id : (a->entity > b->entity) - (a->entity < b->entity);
}

static void announce(TpEntityModel *self, unsigned position, unsigned removed, unsigned added)
{
    self->changed = true;
    if (!self->quiet)
        g_list_model_items_changed(G_LIST_MODEL(self), position, removed, added);
}

static void lift(TpEntityModel *self, Row *top)
{
    if (!top->place)
        return;
    GSequenceIter *place = top->place;
    unsigned position = self->quiet ? 0 : (unsigned)g_sequence_iter_get_position(place);
    unsigned count = 0;
    while (!g_sequence_iter_is_end(place)) {
        Row *row = g_sequence_get(place);
        if (row != top && row->depth <= top->depth)
            break;
        place = g_sequence_iter_next(place);
        g_sequence_remove(g_steal_pointer(&row->place));
        g_clear_weak_pointer(&row->item);
        g_array_append_val(self->lifted, row->entity);
        count++;
    }
    announce(self, position, count, 0);
}

static Row *row_of(TpEntityModel *self, TpEntity entity)
{
    return g_hash_table_lookup(self->by_entity, &entity);
}

static void insert(TpEntityModel *self, Row *row)
{
    Row *parent = row_of(self, row->parent);
    row->above = parent && parent->place ? parent : NULL;
    row->depth = row->above ? row->above->depth + 1 : 0;
    row->waiting = false;
    row->place = g_sequence_insert_sorted(self->rows, row, compare_rows, NULL);
    announce(self, self->quiet ? 0 : (unsigned)g_sequence_iter_get_position(row->place), 0, 1);
}

static void insert_lifted(TpEntityModel *self)
{
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    for (unsigned i = 0; i < self->lifted->len; i++) {
        Row *row = row_of(self, g_array_index(self->lifted, TpEntity, i));
        for (; row && !row->place && !row->waiting; row = row_of(self, row->parent)) {
            row->waiting = true;
            g_ptr_array_add(chain, row);
        }
        while (chain->len > 0)
            insert(self, g_ptr_array_remove_index(chain, chain->len - 1));
    }
    g_array_set_size(self->lifted, 0);
}

/* Following listings */

static void free_row(void *data)
{
    Row *row = data;
    g_clear_weak_pointer(&row->item);
    g_free(row->id);
    g_free(row->name);
    g_free(row);
}

static void forget_id(TpEntityModel *self, Row *row)
{
    /* An entity's successor under the same id may have been listed before its end. */
    if (g_hash_table_lookup(self->by_id, row->id) == row)
        g_hash_table_remove(self->by_id, row->id);
}

static void remove_row(TpEntityModel *self, Row *row)
{
    lift(self, row);
    forget_id(self, row);
    g_hash_table_remove(self->by_entity, &row->entity);
}

static void update_row(TpEntityModel *self, const TpListed *listed)
{
    Row *row = row_of(self, listed->entity);
    if (row && !g_str_equal(row->id, listed->id)) {
        remove_row(self, row);
        row = NULL;
    }
    if (!row) {
        row = g_new(Row, 1);
        *row = (Row){.entity = listed->entity, .id = g_strdup(listed->id)};
        g_hash_table_insert(self->by_entity, &row->entity, row);
        g_hash_table_replace(self->by_id, row->id, row);
        g_array_append_val(self->lifted, row->entity);
    }
    if (row->parent != listed->parent || row->order != listed->order)
        lift(self, row);
    row->parent = listed->parent;
    row->order = listed->order;
    row->listing = self->listing;

    const char *name = listed->name ? listed->name : "";
    if (g_strcmp0(row->name, name) != 0) {
        g_free(row->name);
        row->name = g_strdup(name);
        if (row->item)
            fill_item(row);
    }
}

static void remove_unlisted(TpEntityModel *self)
{
    g_autoptr(GList) rows = g_hash_table_get_values(self->by_entity);
    for (GList *link = rows; link; link = link->next) {
        if (((Row *)link->data)->listing != self->listing)
            remove_row(self, link->data);
    }
}

void tp_entity_model_apply(TpEntityModel *self, const TpListing *listing, bool complete)
{
    unsigned before = (unsigned)g_sequence_get_length(self->rows);
    self->listing++;
    self->changed = false;
    self->quiet = listing->rows->len > BULK_ROWS || (complete && before > BULK_ROWS);

    for (unsigned i = 0; i < listing->rows->len; i++) {
        const TpListed *listed = &g_array_index(listing->rows, TpListed, i);
        if (!listed->gone)
            update_row(self, listed);
        else if (row_of(self, listed->entity))
            remove_row(self, row_of(self, listed->entity));
    }
    if (complete)
        remove_unlisted(self);
    insert_lifted(self);

    if (self->quiet && self->changed)
        g_list_model_items_changed(G_LIST_MODEL(self), 0, before,
                                   (unsigned)g_sequence_get_length(self->rows));
}

void tp_entity_model_clear(TpEntityModel *self)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(TpListed));
    tp_entity_model_apply(self, &(TpListing){.rows = none}, true);
}

TpEntity tp_entity_model_find(TpEntityModel *self, const char *id)
{
    const Row *row = id ? g_hash_table_lookup(self->by_id, id) : NULL;
    return row ? row->entity : 0;
}

/* The list */

static Row *row_at(TpEntityModel *self, unsigned position)
{
    if (position >= (unsigned)g_sequence_get_length(self->rows))
        return NULL;
    return g_sequence_get(g_sequence_get_iter_at_pos(self->rows, (int)position));
}

static GType get_item_type(GListModel *model)
{
    return TP_TYPE_ENTITY_ITEM;
}

static guint get_n_items(GListModel *model)
{
    return (guint)g_sequence_get_length(TP_ENTITY_MODEL(model)->rows);
}

static void *get_item(GListModel *model, guint position)
{
    Row *row = row_at(TP_ENTITY_MODEL(model), position);
    if (!row)
        return NULL;
    if (row->item)
        return g_object_ref(row->item);
    TpEntityItem *item = g_object_new(TP_TYPE_ENTITY_ITEM, NULL);
    g_set_weak_pointer(&row->item, item);
    fill_item(row);
    return item;
}

static void list_model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

/* The selection */

const char *tp_entity_model_selected(TpEntityModel *self)
{
    return self->selected;
}

unsigned tp_entity_model_selected_position(TpEntityModel *self)
{
    const Row *row = self->selected ? g_hash_table_lookup(self->by_id, self->selected) : NULL;
    return row && row->place ? (unsigned)g_sequence_iter_get_position(row->place)
                             : GTK_INVALID_LIST_POSITION;
}

void tp_entity_model_select(TpEntityModel *self, const char *id)
{
    if (g_strcmp0(self->selected, id) == 0)
        return;
    unsigned positions[2] = {tp_entity_model_selected_position(self)};
    g_free(self->selected);
    self->selected = g_strdup(id);
    positions[1] = tp_entity_model_selected_position(self);
    for (unsigned i = 0; i < G_N_ELEMENTS(positions); i++) {
        if (positions[i] != GTK_INVALID_LIST_POSITION)
            gtk_selection_model_selection_changed(GTK_SELECTION_MODEL(self), positions[i], 1);
    }
    g_signal_emit(self, selected_signal, 0);
}

static gboolean is_selected(GtkSelectionModel *model, guint position)
{
    TpEntityModel *self = TP_ENTITY_MODEL(model);
    const Row *row = row_at(self, position);
    return row && g_strcmp0(row->id, self->selected) == 0;
}

static GtkBitset *get_selection_in_range(GtkSelectionModel *model, guint position, guint count)
{
    GtkBitset *selection = gtk_bitset_new_empty();
    unsigned selected = tp_entity_model_selected_position(TP_ENTITY_MODEL(model));
    if (selected != GTK_INVALID_LIST_POSITION)
        gtk_bitset_add(selection, selected);
    return selection;
}

static gboolean select_item(GtkSelectionModel *model, guint position, gboolean exclusive)
{
    const Row *row = row_at(TP_ENTITY_MODEL(model), position);
    tp_entity_model_select(TP_ENTITY_MODEL(model), row ? row->id : NULL);
    return TRUE;
}

static gboolean unselect_item(GtkSelectionModel *model, guint position)
{
    if (is_selected(model, position))
        tp_entity_model_select(TP_ENTITY_MODEL(model), NULL);
    return TRUE;
}

static void selection_model_init(GtkSelectionModelInterface *interface)
{
    interface->is_selected = is_selected;
    interface->get_selection_in_range = get_selection_in_range;
    interface->select_item = select_item;
    interface->unselect_item = unselect_item;
}

static void finalize(GObject *object)
{
    TpEntityModel *self = TP_ENTITY_MODEL(object);
    g_sequence_free(self->rows);
    g_hash_table_unref(self->by_id);
    g_hash_table_unref(self->by_entity);
    g_array_unref(self->lifted);
    g_free(self->selected);
    G_OBJECT_CLASS(tp_entity_model_parent_class)->finalize(object);
}

static void tp_entity_model_class_init(TpEntityModelClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    selected_signal = g_signal_new("selected", TP_TYPE_ENTITY_MODEL, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
}

static void tp_entity_model_init(TpEntityModel *self)
{
    self->by_entity = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_row);
    self->by_id = g_hash_table_new(g_str_hash, g_str_equal);
    self->rows = g_sequence_new(NULL);
    self->lifted = g_array_new(FALSE, FALSE, sizeof(TpEntity));
}
