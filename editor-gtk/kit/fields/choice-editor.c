/* One name from a list: an enum's choices, or the names offered for an asset. A value that is not
 * on the list is added at its end, so that the control never claims another. */
#include "kinds.h"

#include <tephra/json.h>

#define SEARCH_FROM 12

struct _TpChoiceEditor {
    TpFieldEditor parent_instance;
    GtkDropDown *drop_down;
    GStrv names; /* the values behind the drop-down's rows */
};

G_DEFINE_FINAL_TYPE(TpChoiceEditor, tp_choice_editor, TP_TYPE_FIELD_EDITOR)

/* NULL for an enum. */
static GtkStringList *offered(TpFieldEditor *editor)
{
    const TpField *field = tp_field_editor_field(editor);
    if (field->kind == TP_KIND_ENUM)
        return NULL;
    return g_hash_table_lookup(tp_field_editor_offers(editor), field->asset);
}

static GStrv list_names(TpFieldEditor *editor, const char *present)
{
    const TpField *field = tp_field_editor_field(editor);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (field->kind == TP_KIND_ENUM) {
        g_auto(GStrv) choices = g_strsplit(field->choices ? field->choices : "", "|", -1);
        g_strv_builder_addv(builder, (const char **)choices);
    } else {
        GtkStringList *offer = offered(editor);
        if (!field->initial_text || !*field->initial_text)
            g_strv_builder_add(builder, "");
        for (unsigned i = 0; gtk_string_list_get_string(offer, i); i++)
            g_strv_builder_add(builder, gtk_string_list_get_string(offer, i));
    }
    g_auto(GStrv) known = g_strv_builder_end(builder);
    g_strv_builder_addv(builder, (const char **)known);
    if (!g_strv_contains((const char *const *)known, present))
        g_strv_builder_add(builder, present);
    return g_strv_builder_end(builder);
}

static void on_selected(TpChoiceEditor *self)
{
    unsigned row = gtk_drop_down_get_selected(self->drop_down);
    if (self->names && row < g_strv_length(self->names) &&
        !g_str_equal(self->names[row], TP_MIXED_TEXT))
        tp_field_editor_edit(TP_FIELD_EDITOR(self),
                             json_node_init_string(json_node_alloc(), self->names[row]), NULL);
}

static GtkWidget *find_inside(GtkWidget *widget, GType type)
{
    if (G_TYPE_CHECK_INSTANCE_TYPE(widget, type))
        return widget;
    GtkWidget *found = NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find_inside(child, type);
    return found;
}

static void take_first_match(GtkListView *list)
{
    if (g_list_model_get_n_items(G_LIST_MODEL(gtk_list_view_get_model(list))) > 0)
        g_signal_emit_by_name(list, "activate", 0);
}

static void focus_search(GtkWidget *search)
{
    if (gtk_widget_is_visible(search))
        gtk_widget_grab_focus(search);
}

/* Opening the list, typing and pressing Enter chooses by name. GTK 4.8 leaves the focus in the
 * list, and does nothing on Enter in the search. */
static void search_by_typing(GtkWidget *drop_down)
{
    GtkWidget *search = find_inside(drop_down, GTK_TYPE_SEARCH_ENTRY);
    GtkWidget *list = find_inside(drop_down, GTK_TYPE_LIST_VIEW);
    if (!search || !list)
        return;
    g_object_set(search, "search-delay", 0, NULL);
    g_signal_connect_object(search, "activate", G_CALLBACK(take_first_match), list,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(gtk_widget_get_ancestor(search, GTK_TYPE_POPOVER), "show",
                            G_CALLBACK(focus_search), search, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static GtkWidget *build(TpFieldEditor *editor)
{
    TpChoiceEditor *self = TP_CHOICE_EDITOR(editor);
    /* Never without a model: GTK 4.8's search looks into it from a timer. */
    GtkWidget *drop_down =
        gtk_drop_down_new(G_LIST_MODEL(gtk_string_list_new(NULL)),
                          gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string"));
    self->drop_down = GTK_DROP_DOWN(drop_down);
    tp_field_editor_name_control(editor, drop_down, NULL);
    /* The button inside is what takes the focus. */
    tp_field_editor_name_control(editor, gtk_widget_get_first_child(drop_down), NULL);
    search_by_typing(drop_down);
    g_signal_connect_object(drop_down, "notify::selected", G_CALLBACK(on_selected), self,
                            G_CONNECT_SWAPPED);
    if (offered(editor))
        g_signal_connect_object(offered(editor), "items-changed",
                                G_CALLBACK(tp_field_editor_refresh), self, G_CONNECT_SWAPPED);
    return drop_down;
}

static void show(TpFieldEditor *editor, JsonNode *value)
{
    TpChoiceEditor *self = TP_CHOICE_EDITOR(editor);
    const char *present = tp_json_string(value) ? tp_json_string(value) : "";
    present = tp_field_editor_is_mixed(editor, 0) ? TP_MIXED_TEXT : present;
    g_auto(GStrv) names = list_names(editor, present);
    if (!self->names ||
        !g_strv_equal((const char *const *)names, (const char *const *)self->names)) {
        g_strfreev(self->names);
        self->names = g_steal_pointer(&names);
        g_autoptr(GtkStringList) rows = gtk_string_list_new(NULL);
        for (char **name = self->names; *name; name++)
            gtk_string_list_append(rows, **name ? *name : "(none)");
        gtk_drop_down_set_model(self->drop_down, G_LIST_MODEL(rows));
        gtk_drop_down_set_enable_search(self->drop_down, g_strv_length(self->names) >= SEARCH_FROM);
    }
    unsigned row = 0;
    while (!g_str_equal(self->names[row], present))
        row++;
    gtk_drop_down_set_selected(self->drop_down, row);
}

static void finalize(GObject *object)
{
    g_strfreev(TP_CHOICE_EDITOR(object)->names);
    G_OBJECT_CLASS(tp_choice_editor_parent_class)->finalize(object);
}

static void tp_choice_editor_class_init(TpChoiceEditorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    TP_FIELD_EDITOR_CLASS(class)->build = build;
    TP_FIELD_EDITOR_CLASS(class)->show = show;
}

static void tp_choice_editor_init(TpChoiceEditor *self)
{
}
