#include "sand-palette.h"

#include "entity-edits.h"
#include "kit/fields/field-editor.h"
#include "kit/nodes.h"
#include "kit/open-file.h"
#include "kit/swatch.h"
#include "tool-button.h"

#include <string.h>
#include <tephra/materials.h>

#define MAX_RADIUS 64

static const struct {
    const char *icon;
    const char *name;
    const char *tooltip;
} shapes[] = {
    [TP_BRUSH_FREEHAND] = {"tp-brush-symbolic", "Freehand", "Freehand ([ and ] change the radius)"},
    [TP_BRUSH_LINE] = {"tp-line-symbolic", "Line", "Line (L)"},
    [TP_BRUSH_RECTANGLE] = {"tp-rectangle-symbolic", "Rectangle",
                            "Rectangle (U); Shift for a square"},
    [TP_BRUSH_ELLIPSE] = {"tp-ellipse-symbolic", "Ellipse", "Ellipse (O); Shift for a circle"},
    [TP_BRUSH_FILL] = {"tp-fill-symbolic", "Fill", "Fill (G)"},
    [TP_BRUSH_ERASER] = {"tp-eraser-symbolic", "Eraser", "Eraser (X)"},
    [TP_BRUSH_PICKER] = {"color-select-symbolic", "Picker", "Pick a Material from the Sand (I)"},
};

static const struct {
    const char *kind;
    const char *title;
} kinds[] = {{"powder", "Powders"}, {"liquid", "Liquids"}, {"solid", "Solids"}, {"gas", "Gases"}};

struct _TpSandPalette {
    GtkBox parent_instance;
    GtkWidget *no_sand;
    GtkWidget *controls;
    GtkBox *shapes;
    GtkBox *size;
    GtkEditable *search;
    GtkBox *kinds; /* a heading and a flow box for each */
    TpSwatch *swatch;
    GtkLabel *name;

    TpConnection *connection;
    GtkToggleButton *shape_buttons[G_N_ELEMENTS(shapes)];
    TpFieldEditor *radius;
    TpBrushShape shape;
    TpBrushShape painting_shape; /* the last that was neither the picker nor the eraser */
    char *material;
    JsonNode *materials; /* the last answer to `sand.palette` */
    GHashTable *buttons; /* a material's name -> its GtkToggleButton, which has that as its name */
    bool asking;
    bool outdated;
};

G_DEFINE_FINAL_TYPE(TpSandPalette, tp_sand_palette, GTK_TYPE_BOX)

static const char *member_text(JsonNode *material, const char *member)
{
    const char *text = tp_json_string(tp_json_member(material, member));
    return text ? text : "";
}

static JsonNode *find_material(TpSandPalette *self, const char *name)
{
    for (unsigned i = 0; i < tp_array_length(self->materials); i++) {
        if (g_str_equal(member_text(tp_array_item(self->materials, i), "name"), name))
            return tp_array_item(self->materials, i);
    }
    return NULL;
}

TpSandBrush tp_sand_palette_brush(TpSandPalette *self)
{
    double radius = 0;
    tp_json_number(tp_field_editor_value(self->radius), &radius, NULL);
    JsonNode *color = tp_json_member(find_material(self, self->material), "color");
    return (TpSandBrush){self->shape, (float)radius, self->material, tp_color_from_json(color)};
}

void tp_sand_palette_set_shape(TpSandPalette *self, TpBrushShape shape)
{
    self->shape = MIN(shape, TP_BRUSH_PICKER);
    if (shape < TP_BRUSH_ERASER)
        self->painting_shape = shape;
    gtk_toggle_button_set_active(self->shape_buttons[self->shape], TRUE);
}

static void set_radius(TpSandPalette *self, double radius)
{
    g_autoptr(JsonNode) number = tp_number_nearest(tp_field_editor_field(self->radius), radius);
    tp_field_editor_set_value(self->radius, number);
}

void tp_sand_palette_grow(TpSandPalette *self, int direction)
{
    float radius = tp_sand_palette_brush(self).radius;
    set_radius(self, radius + direction * fmaxf(1, floorf(radius / 5)));
}

/* Materials */

static void show_choice(TpSandPalette *self)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, self->buttons);
    for (void *name, *button; g_hash_table_iter_next(&each, &name, &button);)
        gtk_toggle_button_set_active(button, g_str_equal(name, self->material));
    gtk_label_set_text(self->name, self->material);
    tp_swatch_set_color(self->swatch, tp_sand_palette_brush(self).color);
}

void tp_sand_palette_choose(TpSandPalette *self, const char *material)
{
    g_autofree char *old = self->material;
    self->material = g_strdup(material);
    tp_sand_palette_set_shape(self, self->painting_shape);
    show_choice(self);
}

static void on_material_clicked(TpSandPalette *self, GtkWidget *button)
{
    tp_sand_palette_choose(self, gtk_widget_get_name(button));
}

static void filter_materials(TpSandPalette *self)
{
    g_autofree char *search = g_strstrip(g_strdup(gtk_editable_get_text(self->search)));
    GtkWidget *heading = gtk_widget_get_first_child(GTK_WIDGET(self->kinds));
    while (heading) {
        GtkWidget *flow = gtk_widget_get_next_sibling(heading);
        bool any = false;
        for (GtkWidget *cell = gtk_widget_get_first_child(flow); cell;
             cell = gtk_widget_get_next_sibling(cell)) {
            bool matches =
                strcasestr(gtk_widget_get_name(gtk_widget_get_first_child(cell)), search);
            gtk_widget_set_visible(cell, matches);
            any |= matches;
        }
        gtk_widget_set_visible(heading, any);
        heading = gtk_widget_get_next_sibling(flow);
    }
}

/* The material of just that name, or else the first that is listed. */
static void choose_found(TpSandPalette *self)
{
    g_autofree char *search = g_strstrip(g_strdup(gtk_editable_get_text(self->search)));
    const char *found = NULL;
    for (unsigned kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        for (unsigned i = 0; i < tp_array_length(self->materials); i++) {
            JsonNode *material = tp_array_item(self->materials, i);
            const char *name = member_text(material, "name");
            if (g_str_equal(member_text(material, "kind"), kinds[kind].kind) &&
                (found ? g_ascii_strcasecmp(name, search) == 0 : strcasestr(name, search) != NULL))
                found = name;
        }
    }
    if (found && *search)
        tp_sand_palette_choose(self, found);
}

static void add_button(TpSandPalette *self, GtkFlowBox *flow, JsonNode *material)
{
    const char *name = member_text(material, "name");
    TpSwatch *swatch = g_object_new(TP_TYPE_SWATCH, "valign", GTK_ALIGN_CENTER, NULL);
    tp_swatch_set_color(swatch, tp_color_from_json(tp_json_member(material, "color")));
    GtkBox *content = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
    gtk_box_append(content, GTK_WIDGET(swatch));
    gtk_box_append(content,
                   g_object_new(GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "hexpand", TRUE,
                                "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 6, NULL));
    GtkWidget *button =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", content, "name", name, "has-frame", FALSE,
                     "focus-on-click", FALSE, "tooltip-text", name, NULL);
    g_autofree char *label = g_strconcat("Paint ", name, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                   -1);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_material_clicked), self);
    gtk_flow_box_append(flow, button);
    gtk_widget_set_focusable(gtk_widget_get_parent(button), FALSE);
    g_hash_table_insert(self->buttons, g_strdup(name), button);
}

static void rebuild(TpSandPalette *self)
{
    g_hash_table_remove_all(self->buttons);
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self->kinds)));)
        gtk_box_remove(self->kinds, child);
    for (unsigned kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        GtkWidget *heading =
            g_object_new(GTK_TYPE_LABEL, "label", kinds[kind].title, "xalign", 0.0, NULL);
        gtk_widget_add_css_class(heading, "kind");
        GtkFlowBox *flow =
            g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "homogeneous",
                         TRUE, "min-children-per-line", 2, "max-children-per-line", 2, NULL);
        gtk_accessible_update_property(GTK_ACCESSIBLE(flow), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       kinds[kind].title, -1);
        gtk_box_append(self->kinds, heading);
        gtk_box_append(self->kinds, GTK_WIDGET(flow));
        for (unsigned i = 0; i < tp_array_length(self->materials); i++) {
            JsonNode *material = tp_array_item(self->materials, i);
            if (g_str_equal(member_text(material, "kind"), kinds[kind].kind))
                add_button(self, flow, material);
        }
    }
    filter_materials(self);
}

/* Only colours differ while one is being tuned in the material editor, many times a second. */
static bool recolor(TpSandPalette *self, JsonNode *before)
{
    if (tp_array_length(before) != tp_array_length(self->materials))
        return false;
    for (unsigned i = 0; i < tp_array_length(before); i++) {
        JsonNode *old = tp_array_item(before, i);
        JsonNode *material = tp_array_item(self->materials, i);
        GtkButton *button = g_hash_table_lookup(self->buttons, member_text(material, "name"));
        if (!button || !g_str_equal(member_text(old, "name"), member_text(material, "name")) ||
            !g_str_equal(member_text(old, "kind"), member_text(material, "kind")))
            return false;
        tp_swatch_set_color(TP_SWATCH(gtk_widget_get_first_child(gtk_button_get_child(button))),
                            tp_color_from_json(tp_json_member(material, "color")));
    }
    return true;
}

static void ask_for_materials(TpSandPalette *self);

static void on_materials(void *owner, JsonNode *result, TpReply *reply)
{
    TpSandPalette *self = owner;
    self->asking = false;
    if (tp_array_length(result) > 0) {
        g_autoptr(JsonNode) before = self->materials;
        self->materials = json_node_ref(result);
        if (!recolor(self, before))
            rebuild(self);
        if (!find_material(self, self->material))
            tp_sand_palette_choose(self, find_material(self, "sand") ? "sand" : TP_EMPTY_MATERIAL);
        show_choice(self);
    }
    if (self->outdated)
        ask_for_materials(self);
}

static void ask_for_materials(TpSandPalette *self)
{
    self->outdated = self->asking;
    if (self->asking || !gtk_widget_get_mapped(GTK_WIDGET(self)) ||
        !tp_connection_game(self->connection))
        return;
    self->asking = true;
    tp_connection_ask(self->connection, "sand.palette", NULL, self, on_materials);
}

static void on_state_changed(TpSandPalette *self)
{
    self->asking = false;
}

static void edit_material(TpSandPalette *self)
{
    tp_open_in_material_editor(self->connection, self->material);
}

/* The widget */

static void add_sand(TpSandPalette *self)
{
    tp_add_sand_grid(self->connection);
}

void tp_sand_palette_set_has_sand(TpSandPalette *self, bool has_sand)
{
    if (has_sand == gtk_widget_get_visible(self->controls))
        return;
    gtk_widget_set_visible(self->controls, has_sand);
    gtk_widget_set_visible(self->no_sand, !has_sand);
    ask_for_materials(self);
}

void tp_sand_palette_set_connection(TpSandPalette *self, TpConnection *connection)
{
    self->connection = g_object_ref(connection);
    g_signal_connect_object(connection, "materials-changed", G_CALLBACK(ask_for_materials), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
}

static void on_shape_clicked(TpSandPalette *self, GtkToggleButton *button)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(shapes); i++) {
        if (self->shape_buttons[i] == button)
            tp_sand_palette_set_shape(self, i);
    }
}

static void finalize(GObject *object)
{
    TpSandPalette *self = TP_SAND_PALETTE(object);
    g_clear_object(&self->connection);
    g_clear_pointer(&self->materials, json_node_unref);
    g_hash_table_unref(self->buttons);
    g_free(self->material);
    G_OBJECT_CLASS(tp_sand_palette_parent_class)->finalize(object);
}

static void tp_sand_palette_class_init(TpSandPaletteClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_type_ensure(TP_TYPE_SWATCH);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/editor/viewport/sand-palette.ui");
    gtk_widget_class_bind_template_child(widget_class, TpSandPalette, no_sand);
    gtk_widget_class_bind_template_child(widget_class, TpSandPalette, controls);
    gtk_widget_class_bind_template_child(widget_class, TpSandPalette, shapes);
    gtk_widget_class_bind_template_child(widget_class, TpSandPalette, size);
    gtk_widget_class_bind_template_child(widget_class, TpSandPalette, search);
    gtk_widget_class_bind_template_child(widget_class, TpSandPalette, kinds);
    gtk_widget_class_bind_template_child(widget_class, TpSandPalette, swatch);
    gtk_widget_class_bind_template_child(widget_class, TpSandPalette, name);
    gtk_widget_class_bind_template_callback(widget_class, ask_for_materials);
    gtk_widget_class_bind_template_callback(widget_class, filter_materials);
    gtk_widget_class_bind_template_callback(widget_class, choose_found);
    gtk_widget_class_bind_template_callback(widget_class, edit_material);
    gtk_widget_class_bind_template_callback(widget_class, add_sand);
}

static void tp_sand_palette_init(TpSandPalette *self)
{
    static const TpField radius = {"radius", TP_KIND_UINT8, .count = 1, .max = MAX_RADIUS};
    gtk_widget_init_template(GTK_WIDGET(self));
    self->buttons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->material = g_strdup("sand");
    for (unsigned i = 0; i < G_N_ELEMENTS(shapes); i++) {
        GtkWidget *button = tp_tool_button_new(shapes[i].icon, shapes[i].name, shapes[i].tooltip);
        self->shape_buttons[i] = GTK_TOGGLE_BUTTON(button);
        gtk_toggle_button_set_group(self->shape_buttons[i], i ? self->shape_buttons[0] : NULL);
        g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_shape_clicked), self);
        gtk_box_append(self->shapes, button);
    }
    g_autoptr(GHashTable) offers = g_hash_table_new(g_str_hash, g_str_equal);
    self->radius = tp_field_editor_new(&radius, "Brush radius", offers);
    gtk_box_append(self->size, GTK_WIDGET(self->radius));
    set_radius(self, 4);
    tp_sand_palette_set_shape(self, TP_BRUSH_FREEHAND);
}
