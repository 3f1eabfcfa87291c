#include "track-picker.h"

#include <string.h>
#include <tephra/field-path.h>
#include <tephra/reader-views.h>
#include <tephra/world.h>

/* A row is "FIELD", or "FIELD" TARGET_MARK "TARGET". */
#define TARGET_MARK " of "
#define MAX_ROWS 300

struct _TpTrackPicker {
    GtkPopover parent_instance;
    GtkEditable *search;
    GtkStringList *names;
    GtkSingleSelection *matches;
    TpContext *context;
    char *id;
};

G_DEFINE_FINAL_TYPE(TpTrackPicker, tp_track_picker, GTK_TYPE_POPOVER)

typedef struct {
    GPtrArray *rows;
    GStrv words;
    const char *target;
} Search;

static void offer(Search *search, const TpType *type, const TpField *field, const char *part)
{
    g_autofree char *path = g_strjoin(".", type->name, field->name, part, NULL);
    g_autofree char *row =
        g_strconcat(path, *search->target ? TARGET_MARK : "", search->target, NULL);
    for (char **word = search->words; *word; word++) {
        if (!strcasestr(row, *word))
            return;
    }
    g_ptr_array_add(search->rows, g_steal_pointer(&row));
}

/* Parts would crowd the list, so they show only in a search. */
static void offer_type(Search *search, const TpType *type)
{
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        offer(search, type, field, NULL);
        unsigned parts = field->shape == TP_SHAPE_SINGLE ? tp_kind_parts(field->kind) : 0;
        g_auto(GStrv) names = g_strsplit(tp_kind_part_names(field->kind), "|", -1);
        for (unsigned i = 0; *search->words && parts > 1 && i < parts; i++)
            offer(search, type, field, names[i]);
    }
}

static void offer_entity(TpTrackPicker *self, Search *search, TpEntity entity)
{
    TpReader *reader = tp_connection_reader(tp_context_connection(self->context));
    g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(TpTypeId));
    if (tp_reader_types_of(reader, tp_context_world(self->context), entity, types) != TP_READ_OK)
        return;
    for (guint i = 0; i < types->len; i++) {
        const TpType *type = tp_reader_type(reader, g_array_index(types, TpTypeId, i));
        bool is_player =
            type && !*search->target && tp_names_find("Animation|Animator", type->name) >= 0;
        if (type && !(type->flags & TP_TYPE_HIDDEN) && !is_player)
            offer_type(search, type);
    }
}

/* NULL unless names lead from the root down to it. */
static char *target_of(TpEntityModel *model, const TpKnownEntity *root, const TpKnownEntity *known)
{
    g_autoptr(GString) path = g_string_new(NULL);
    for (unsigned depth = 0; known && known != root && known->name && depth < TP_MAX_TREE_DEPTH;
         depth++) {
        g_string_prepend(g_string_prepend(path, path->len ? "/" : ""), known->name);
        known = tp_entity_model_get(model, known->parent);
    }
    return known == root ? g_strdup(path->str) : NULL;
}

static void list_matches(TpTrackPicker *self)
{
    TpEntityModel *model = tp_context_entities(self->context);
    const TpKnownEntity *root = tp_entity_model_find(model, self->id);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) words = g_strsplit(gtk_editable_get_text(self->search), " ", -1);
    if (root)
        offer_entity(self, &(Search){rows, words, ""}, root->entity);
    uint32_t slots;
    const TpKnownEntity *all = tp_entity_model_slots(model, &slots);
    for (uint32_t slot = 0; root && slot < slots && rows->len < MAX_ROWS; slot++) {
        bool may_be = all[slot].entity && all[slot].parent;
        g_autofree char *target = may_be ? target_of(model, root, &all[slot]) : NULL;
        if (target && *target)
            offer_entity(self, &(Search){rows, words, target}, all[slot].entity);
    }
    g_ptr_array_add(rows, NULL);
    gtk_string_list_splice(self->names, 0, g_list_model_get_n_items(G_LIST_MODEL(self->names)),
                           (const char *const *)rows->pdata);
    gtk_single_selection_set_selected(self->matches, 0);
}

static void on_show(TpTrackPicker *self)
{
    gtk_editable_set_text(self->search, "");
    list_matches(self);
}

static void on_row_activated(TpTrackPicker *self, guint position)
{
    const char *row = gtk_string_list_get_string(self->names, position);
    if (!row)
        return;
    g_auto(GStrv) parts = g_strsplit(row, TARGET_MARK, 2);
    gtk_popover_popdown(GTK_POPOVER(self));
    gtk_widget_activate_action(GTK_WIDGET(self), "animation.add-track", "(ss)", parts[1] ?: "",
                               parts[0]);
}

static void on_search_activated(TpTrackPicker *self)
{
    on_row_activated(self, gtk_single_selection_get_selected(self->matches));
}

void tp_track_picker_set_entity(TpTrackPicker *self, const char *id)
{
    g_free(self->id);
    self->id = g_strdup(id);
}

static void dispose(GObject *object)
{
    g_clear_object(&TP_TRACK_PICKER(object)->context);
    g_clear_pointer(&TP_TRACK_PICKER(object)->id, g_free);
    G_OBJECT_CLASS(tp_track_picker_parent_class)->dispose(object);
}

static void tp_track_picker_class_init(TpTrackPickerClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/editor/animation/track-picker.ui");
    gtk_widget_class_bind_template_child(widget_class, TpTrackPicker, search);
    gtk_widget_class_bind_template_child(widget_class, TpTrackPicker, names);
    gtk_widget_class_bind_template_child(widget_class, TpTrackPicker, matches);
    gtk_widget_class_bind_template_callback(widget_class, on_show);
    gtk_widget_class_bind_template_callback(widget_class, list_matches);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_search_activated);
    gtk_widget_class_bind_template_callback(widget_class, gtk_popover_popdown);
}

static void tp_track_picker_init(TpTrackPicker *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

TpTrackPicker *tp_track_picker_new(TpContext *context)
{
    TpTrackPicker *self = g_object_new(TP_TYPE_TRACK_PICKER, NULL);
    self->context = g_object_ref(context);
    return self;
}
