#include "layer-list.h"

#include "entity-edits.h"
#include "kit/fields/value-text.h"
#include "kit/questions.h"
#include "tile-brush.h"

G_DECLARE_FINAL_TYPE(TpLayerList, tp_layer_list, TP, LAYER_LIST, GtkBox)

struct _TpLayerList {
    GtkBox parent_instance;
    GtkListBox *rows;
    TpContext *context;
    TpTileBrush *brush;
    bool showing; /* the selection is not the user's doing */
};

G_DEFINE_FINAL_TYPE(TpLayerList, tp_layer_list, GTK_TYPE_BOX)

static const char *title_of(JsonNode *layer)
{
    return *tp_answer_text(layer, "name") ? tp_answer_text(layer, "name")
                                          : tp_answer_text(layer, "id");
}

static unsigned count_of(TpLayerList *self)
{
    return tp_array_length(tp_tile_brush_layers(self->brush));
}

static JsonNode *layer_of(TpLayerList *self, GtkListBoxRow *row)
{
    return tp_array_item(tp_tile_brush_layers(self->brush),
                         count_of(self) - 1 - gtk_list_box_row_get_index(row));
}

/* Edits */

static void on_added(void *context, JsonNode *result, TpReply *reply)
{
    if (result)
        tp_selection_set(tp_context_selection(context), tp_answer_text(result, "id"));
}

void tp_add_tile_layer(TpContext *context)
{
    g_autoptr(JsonObject) arguments =
        tp_object("id", tp_node_text(tp_tile_brush_layer(tp_tile_brush_of(context)).id), NULL);
    tp_connection_send(tp_context_connection(context), "tiles.add", arguments, context, on_added);
}

static void on_name_typed(void *context, const char *name, const char *id)
{
    tp_rename_entity(context, id, name);
}

static void act(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpLayerList *self = TP_LAYER_LIST(widget);
    TpTileLayer layer = tp_tile_brush_layer(self->brush);
    GtkListBoxRow *row = gtk_list_box_get_selected_row(self->rows);
    if (g_str_equal(action, "layers.add") || !row) {
        tp_add_tile_layer(self->context);
    } else if (g_str_equal(action, "layers.remove")) {
        tp_tile_brush_send(self->brush, "entity.destroy", json_object_new());
    } else if (g_str_equal(action, "layers.rename")) {
        TpQuestion question = {"Rename the Layer", "", .subject = layer.id,
                               .answers = {{"rename", "_Rename", ADW_RESPONSE_SUGGESTED}}};
        tp_ask_for_text(widget, &question, title_of(layer.json), self->context, on_name_typed);
    } else {
        int place = (int)count_of(self) - 1 - gtk_list_box_row_get_index(row) +
                    (g_str_equal(action, "layers.raise") ? 1 : -1);
        tp_tile_brush_send(self->brush, "tiles.arrange",
                           tp_object("place", tp_node_number(place), NULL));
    }
}

static void on_eye_clicked(TpLayerList *self, GtkWidget *eye)
{
    JsonNode *layer =
        layer_of(self, GTK_LIST_BOX_ROW(gtk_widget_get_ancestor(eye, GTK_TYPE_LIST_BOX_ROW)));
    bool hidden = tp_answer_is_true(layer, "hidden");
    JsonObject *arguments =
        tp_object("id", tp_node_text(tp_answer_text(layer, "id")), "label",
                  tp_node_text(hidden ? "Show a tile layer" : "Hide a tile layer"), NULL);
    if (hidden)
        json_object_set_string_member(arguments, "component", "Hidden");
    else
        json_object_set_object_member(arguments, "components",
                                      tp_object("Hidden", tp_node_object(json_object_new()), NULL));
    tp_tile_brush_send(self->brush, hidden ? "entity.remove" : "entity.set", arguments);
}

static void on_row_selected(TpLayerList *self, GtkListBoxRow *row)
{
    if (row && !self->showing)
        tp_selection_set(tp_context_selection(self->context),
                         tp_answer_text(layer_of(self, row), "id"));
}

static void on_row_activated(GtkWidget *list)
{
    act(list, "layers.rename", NULL);
}

/* Rows */

static GtkListBoxRow *add_row(TpLayerList *self)
{
    GtkWidget *eye =
        g_object_new(GTK_TYPE_BUTTON, "has-frame", FALSE, "focus-on-click", FALSE, NULL);
    g_signal_connect_swapped(eye, "clicked", G_CALLBACK(on_eye_clicked), self);
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4));
    gtk_box_append(box, eye);
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_END, NULL));
    GtkListBoxRow *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
    gtk_list_box_append(self->rows, GTK_WIDGET(row));
    return row;
}

static void show_row(GtkListBoxRow *row, JsonNode *layer)
{
    GtkWidget *eye = gtk_widget_get_first_child(gtk_list_box_row_get_child(row));
    GtkWidget *label = gtk_widget_get_next_sibling(eye);
    bool hidden = tp_answer_is_true(layer, "hidden");
    g_autofree char *verb = g_strconcat(hidden ? "Show " : "Hide ", title_of(layer), NULL);
    gtk_button_set_icon_name(GTK_BUTTON(eye),
                             hidden ? "view-conceal-symbolic" : "view-reveal-symbolic");
    gtk_widget_set_tooltip_text(eye, verb);
    tp_set_accessible_name(eye, verb);
    gtk_label_set_text(GTK_LABEL(label), title_of(layer));
    gtk_widget_set_opacity(gtk_widget_get_parent(eye), hidden ? 0.5 : 1);
    tp_set_accessible_name(row, title_of(layer));
}

/* Rows are used again, so that one which has the focus keeps it. */
static void show_layers(TpLayerList *self)
{
    int count = (int)count_of(self), chosen = -1;
    self->showing = true;
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->rows, count));)
        gtk_list_box_remove(self->rows, GTK_WIDGET(row));
    for (int i = 0; i < count; i++) {
        GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->rows, i) ?: add_row(self);
        show_row(row, layer_of(self, row));
        chosen = layer_of(self, row) == tp_tile_brush_layer(self->brush).json ? i : chosen;
    }
    gtk_list_box_select_row(self->rows, gtk_list_box_get_row_at_index(self->rows, chosen));
    self->showing = false;
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "layers.raise", chosen > 0);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "layers.lower", chosen < count - 1);
}

/* The widget */

static const struct {
    const char *action, *icon, *name;
} buttons[] = {
    {"layers.add", "list-add-symbolic", "Add a Layer"},
    {"layers.raise", "go-up-symbolic", "Raise the Layer"},
    {"layers.lower", "go-down-symbolic", "Lower the Layer"},
    {"layers.rename", "document-edit-symbolic", "Rename the Layer"},
    {"layers.remove", "user-trash-symbolic", "Delete the Layer"},
};

static void dispose(GObject *object)
{
    TP_LAYER_LIST(object)->showing = true;
    G_OBJECT_CLASS(tp_layer_list_parent_class)->dispose(object);
    g_clear_object(&TP_LAYER_LIST(object)->context);
}

static void tp_layer_list_class_init(TpLayerListClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    for (unsigned i = 0; i < G_N_ELEMENTS(buttons); i++)
        gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), buttons[i].action, NULL, act);
}

static void tp_layer_list_init(TpLayerList *self)
{
    GtkBox *bar = g_object_new(GTK_TYPE_BOX, "css-classes",
                               (const char *[]){"panel-bar", "tool-bar", NULL}, NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(buttons); i++) {
        GtkWidget *button =
            g_object_new(GTK_TYPE_BUTTON, "icon-name", buttons[i].icon, "has-frame", FALSE,
                         "tooltip-text", buttons[i].name, "action-name", buttons[i].action, NULL);
        tp_set_accessible_name(button, buttons[i].name);
        gtk_box_append(bar, button);
    }
    self->rows = g_object_new(GTK_TYPE_LIST_BOX, "activate-on-single-click", FALSE, "css-classes",
                              (const char *[]){"layers", "compact", NULL}, NULL);
    tp_set_accessible_name(self->rows, "Tile layers");
    g_signal_connect_swapped(self->rows, "row-selected", G_CALLBACK(on_row_selected), self);
    g_signal_connect_swapped(self->rows, "row-activated", G_CALLBACK(on_row_activated), self);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(bar));
    gtk_box_append(GTK_BOX(self),
                   g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->rows, "vexpand", TRUE,
                                "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
}

GtkWidget *tp_layer_list_new(TpContext *context)
{
    TpLayerList *self = g_object_new(tp_layer_list_get_type(), "orientation",
                                     GTK_ORIENTATION_VERTICAL, "hexpand", FALSE, NULL);
    self->context = g_object_ref(context);
    self->brush = tp_tile_brush_of(context);
    g_signal_connect_object(self->brush, "layers-changed", G_CALLBACK(show_layers), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
