#include "swatches.h"

#include "kit/fields/field-editor.h"
#include "kit/questions.h"
#include "kit/swatch.h"

#include <string.h>

#define COLUMNS 6
#define MAX_OWN_COLORS 96
#define COUNTING_DELAY_MS 300

/* A ramp to a row, whose shadows lean to blue and whose lights to yellow. */
static const uint32_t standard[] = {
    0x14121c, 0x34324a, 0x5c5e78, 0x8f95a8, 0xc3c8cf, 0xffffff, /* greys */
    0x33202a, 0x5a3632, 0x8a5638, 0xbb8452, 0xe2b784, 0xf8e0b8, /* earth and skin */
    0x58182f, 0x9c2538, 0xdb4437, 0xf2803a, 0xfbb843, 0xfdec7a, /* fire */
    0x14332f, 0x1d5a3c, 0x2f8a41, 0x5db74a, 0xa2dc5e, 0xdcf5a0, /* leaves */
    0x1a1f52, 0x233f8f, 0x2b6fcb, 0x3fa6e8, 0x74d9ee, 0xc4f6f2, /* water */
    0x2f1a4d, 0x572a80, 0x8d3fab, 0xcb5cb6, 0xf58db8, 0xfdc8d2, /* dusk */
};

G_DECLARE_FINAL_TYPE(TpSwatches, tp_swatches, TP, SWATCHES, GtkBox)

struct _TpSwatches {
    GtkBox parent_instance;
    TpPixelTools *tools;
    TpFieldEditor *color;
    GtkGrid *standard;
    GtkLabel *heading;
    GtkGrid *own;
    GArray *listed;      /* the values in `own` */
    JsonNode *materials; /* that they are of */
    guint counting;      /* a timer */
};

G_DEFINE_FINAL_TYPE(TpSwatches, tp_swatches, GTK_TYPE_BOX)

static TpArtwork *artwork_of(TpSwatches *self)
{
    return tp_pixel_tools_artwork(self->tools);
}

static uint32_t value_of(GtkWidget *button)
{
    return GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), "value"));
}

static void show_choice(TpSwatches *self)
{
    uint32_t value = tp_pixel_tools_value(self->tools);
    GtkGrid *grids[] = {self->standard, self->own};
    for (int i = 0; i < 2; i++) {
        for (GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(grids[i])); button;
             button = gtk_widget_get_next_sibling(button))
            gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button), value_of(button) == value);
    }
    /* The chooser may pass through a clear colour, and should keep its hue then. */
    g_autoptr(JsonNode) color = tp_color_to_json(tp_value_color(value));
    if (!self->materials && value)
        tp_field_editor_set_value(self->color, color);
}

static void on_clicked(TpSwatches *self, GtkWidget *button)
{
    tp_pixel_tools_set_value(self->tools, value_of(button));
}

static void on_color_edited(TpSwatches *self, JsonNode *color)
{
    tp_pixel_tools_set_value(self->tools, tp_color_value(tp_color_from_json(color)));
}

/* A `material` has a row to itself, with its name. */
static void add_button(TpSwatches *self, GtkGrid *grid, int index, uint32_t value,
                       const char *material)
{
    TpColor color = material ? tp_artwork_color(artwork_of(self), value) : tp_value_color(value);
    TpSwatch *swatch = g_object_new(TP_TYPE_SWATCH, "hexpand", !material, NULL);
    tp_swatch_set_color(swatch, color);
    GtkBox *content = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
    gtk_box_append(content, GTK_WIDGET(swatch));
    if (material)
        gtk_box_append(content, g_object_new(GTK_TYPE_LABEL, "label", material, "ellipsize",
                                             PANGO_ELLIPSIZE_END, NULL));
    g_autofree char *name = material ? g_strdup(material) : tp_color_text(color);
    GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", content, "has-frame", FALSE,
                                     "focus-on-click", FALSE, "tooltip-text", name, NULL);
    g_autofree char *label = g_strconcat("Paint with ", name, NULL);
    tp_set_accessible_name(button, label);
    g_object_set_data(G_OBJECT(button), "value", GUINT_TO_POINTER(value));
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_clicked), self);
    if (material)
        gtk_grid_attach(grid, button, 0, index, COLUMNS, 1);
    else
        gtk_grid_attach(grid, button, index % COLUMNS, index / COLUMNS, 1, 1);
}

static int brightness(uint32_t value)
{
    TpColor color = tp_value_color(value);
    return 2 * color.r + 5 * color.g + color.b;
}

static int compare_brightness(const void *first, const void *second)
{
    return brightness(*(const uint32_t *)first) - brightness(*(const uint32_t *)second);
}

static GArray *list_values(TpArtwork *artwork)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    JsonNode *materials = tp_artwork_materials(artwork);
    for (uint32_t value = 1; value <= tp_array_length(materials); value++)
        g_array_append_val(values, value);
    if (materials)
        return values;
    TpRaster whole = tp_artwork_whole(artwork);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < whole.size.x * whole.size.y && values->len < MAX_OWN_COLORS; i++) {
        uint32_t value = whole.values[i];
        if (value && (i == 0 || value != whole.values[i - 1]) &&
            g_hash_table_add(seen, GUINT_TO_POINTER(value)))
            g_array_append_val(values, value);
    }
    g_array_sort(values, compare_brightness);
    return values;
}

static void list_own(TpSwatches *self)
{
    g_autoptr(GArray) before = self->listed;
    g_autoptr(JsonNode) old_materials = self->materials;
    JsonNode *materials = tp_artwork_materials(artwork_of(self));
    GArray *values = self->listed = list_values(artwork_of(self));
    self->materials = materials ? json_node_ref(materials) : NULL;
    gtk_widget_set_visible(GTK_WIDGET(self->color), !materials);
    gtk_widget_set_visible(GTK_WIDGET(self->standard), !materials);
    gtk_widget_set_visible(GTK_WIDGET(self->heading), values->len > 0);
    gtk_label_set_text(self->heading, materials ? "Materials" : "In This Image");
    bool same =
        before->len == values->len &&
        (!values->len || memcmp(before->data, values->data, values->len * sizeof(uint32_t)) == 0) &&
        (!materials || !old_materials || json_node_equal(materials, old_materials));
    for (GtkWidget *child; !same && (child = gtk_widget_get_first_child(GTK_WIDGET(self->own)));)
        gtk_grid_remove(self->own, child);
    for (guint i = 0; !same && i < values->len; i++)
        add_button(self, self->own, (int)i, g_array_index(values, uint32_t, i),
                   materials ? tp_answer_text(tp_array_item(materials, i), "name") : NULL);
    show_choice(self);
}

static void on_counting_due(void *self)
{
    TP_SWATCHES(self)->counting = 0;
    list_own(self);
}

static void on_painted(TpSwatches *self)
{
    g_clear_handle_id(&self->counting, g_source_remove);
    self->counting = g_timeout_add_once(COUNTING_DELAY_MS, on_counting_due, self);
}

static void dispose(GObject *object)
{
    TpSwatches *self = TP_SWATCHES(object);
    g_clear_handle_id(&self->counting, g_source_remove);
    G_OBJECT_CLASS(tp_swatches_parent_class)->dispose(object);
    g_clear_object(&self->tools);
    g_clear_pointer(&self->listed, g_array_unref);
    g_clear_pointer(&self->materials, json_node_unref);
}

static void tp_swatches_class_init(TpSwatchesClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void tp_swatches_init(TpSwatches *self)
{
    self->listed = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    self->standard = GTK_GRID(gtk_grid_new());
    self->own = GTK_GRID(gtk_grid_new());
    self->heading = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL);
    gtk_widget_set_halign(GTK_WIDGET(self->standard), GTK_ALIGN_START);
    gtk_widget_set_halign(GTK_WIDGET(self->own), GTK_ALIGN_START);
    gtk_widget_add_css_class(GTK_WIDGET(self->heading), "kind");
    gtk_widget_add_css_class(GTK_WIDGET(self), "swatches");
}

GtkWidget *tp_swatches_new(TpPixelTools *tools, GHashTable *offers)
{
    static const TpField color = {"color", TP_KIND_COLOR, .count = 1};
    TpSwatches *self = g_object_new(tp_swatches_get_type(), "orientation", GTK_ORIENTATION_VERTICAL,
                                    "spacing", 4, "hexpand", FALSE, NULL);
    self->tools = g_object_ref(tools);
    self->color = tp_field_editor_new(&color, "Paint color", offers);
    gtk_widget_add_css_class(GTK_WIDGET(self->color), "form");
    g_signal_connect_swapped(self->color, "edited", G_CALLBACK(on_color_edited), self);
    for (unsigned i = 0; i < G_N_ELEMENTS(standard); i++) {
        TpColor each = {standard[i] >> 16, standard[i] >> 8 & 0xff, standard[i] & 0xff, 255};
        add_button(self, self->standard, (int)i, tp_color_value(each), NULL);
    }
    void *parts[] = {self->color, self->standard, self->heading, self->own};
    for (unsigned i = 0; i < G_N_ELEMENTS(parts); i++)
        gtk_box_append(GTK_BOX(self), parts[i]);
    g_signal_connect_object(tools, "changed", G_CALLBACK(show_choice), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(artwork_of(self), "replaced", G_CALLBACK(list_own), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(artwork_of(self), "changed", G_CALLBACK(on_painted), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
