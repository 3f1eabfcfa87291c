#include "component-picker.h"

#include <string.h>

struct _TpComponentPicker {
    GtkPopover parent_instance;
    GtkEditable *search;
    GtkStringList *names;
    GtkSingleSelection *matches;
    TpContext *context;
};

G_DEFINE_FINAL_TYPE(TpComponentPicker, tp_component_picker, GTK_TYPE_POPOVER)

/* Those that start with the search come first. */
static int compare_names(const void *a, const void *b, void *search)
{
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    int order = (strcasestr(second, search) == second) - (strcasestr(first, search) == first);
    return order ?: g_ascii_strcasecmp(first, second);
}

static bool some_lack(TpComponentPicker *self, const TpType *type)
{
    GPtrArray *entities = tp_context_inspected(self->context);
    for (unsigned i = 0; i < entities->len; i++) {
        if (!tp_json_member(tp_json_member(entities->pdata[i], "components"), type->name))
            return true;
    }
    return false;
}

static void list_matches(TpComponentPicker *self)
{
    g_autoptr(GString) search = g_string_new(gtk_editable_get_text(self->search));
    g_string_replace(search, " ", "", 0); /* "rigid body" */
    TpReader *reader = tp_connection_reader(tp_context_connection(self->context));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned id = 1; reader && id <= tp_reader_type_count(reader); id++) {
        const TpType *type = tp_reader_type(reader, id);
        if (type && !(type->flags & (TP_TYPE_HIDDEN | TP_TYPE_RETIRED)) && some_lack(self, type) &&
            strcasestr(type->name, search->str))
            g_ptr_array_add(names, (char *)type->name);
    }
    g_ptr_array_sort_with_data(names, compare_names, search->str);
    g_ptr_array_add(names, NULL);
    gtk_string_list_splice(self->names, 0, g_list_model_get_n_items(G_LIST_MODEL(self->names)),
                           (const char *const *)names->pdata);
    gtk_single_selection_set_selected(self->matches, 0);
}

static void on_show(TpComponentPicker *self)
{
    gtk_editable_set_text(self->search, "");
    list_matches(self);
}

static void on_row_activated(TpComponentPicker *self, guint position)
{
    g_autoptr(GtkStringObject) name = g_list_model_get_item(G_LIST_MODEL(self->matches), position);
    if (!name)
        return;
    gtk_widget_activate_action(GTK_WIDGET(self), "inspector.add", "s",
                               gtk_string_object_get_string(name));
    gtk_popover_popdown(GTK_POPOVER(self));
}

static void on_search_activated(TpComponentPicker *self)
{
    on_row_activated(self, gtk_single_selection_get_selected(self->matches));
}

static void dispose(GObject *object)
{
    g_clear_object(&TP_COMPONENT_PICKER(object)->context);
    G_OBJECT_CLASS(tp_component_picker_parent_class)->dispose(object);
}

static void tp_component_picker_class_init(TpComponentPickerClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/editor/panels/component-picker.ui");
    gtk_widget_class_bind_template_child(widget_class, TpComponentPicker, search);
    gtk_widget_class_bind_template_child(widget_class, TpComponentPicker, names);
    gtk_widget_class_bind_template_child(widget_class, TpComponentPicker, matches);
    gtk_widget_class_bind_template_callback(widget_class, on_show);
    gtk_widget_class_bind_template_callback(widget_class, list_matches);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_search_activated);
    gtk_widget_class_bind_template_callback(widget_class, gtk_popover_popdown);
}

static void tp_component_picker_init(TpComponentPicker *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *tp_component_picker_new(TpContext *context)
{
    TpComponentPicker *self = g_object_new(TP_TYPE_COMPONENT_PICKER, NULL);
    self->context = g_object_ref(context);
    return GTK_WIDGET(self);
}
