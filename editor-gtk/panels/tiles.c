/* The Tile Map panel: the layers, the tiles to paint with, and the painted layer's settings. The
 * painting itself is the viewport's tile tool. */
#include "panels.h"

#include "kit/fields/form.h"
#include "kit/nodes.h"
#include "kit/questions.h"
#include "paint/layer-list.h"
#include "paint/tile-palette.h"
#include "viewport/tool-button.h"

#include <tephra/materials.h>

#define MAX_SIDE 16384

/* What the form shows of a row of `tiles.layers`. */
typedef struct {
    TpText texture_name;
    TpIVec2 tile_size;
    TpIVec2 size;
    bool solid;
} LayerSettings;

TP_SETTINGS(LayerSettings, TP_FIELD(texture_name, .asset = "texture", .help = "The sheet of tiles"),
            TP_FIELD(tile_size, .min = 1, .max = MAX_SIDE, .help = "In pixels"),
            TP_FIELD(size, .min = 1, .max = MAX_SIDE, .help = "Of the map, in tiles"),
            TP_FIELD(solid, .help = "The layer’s tiles stop bodies"));

static const struct {
    TpBrushShape shape;
    const char *icon, *name, *tooltip;
} shapes[] = {
    {TP_BRUSH_FREEHAND, "tp-brush-symbolic", "Tile Brush", "Brush (P)"},
    {TP_BRUSH_LINE, "tp-line-symbolic", "Line of Tiles", "Line (L)"},
    {TP_BRUSH_RECTANGLE, "tp-rectangle-symbolic", "Rectangle of Tiles", "Rectangle (U)"},
    {TP_BRUSH_FILL, "tp-fill-symbolic", "Fill with Tiles", "Fill (G)"},
    {TP_BRUSH_ERASER, "tp-eraser-symbolic", "Tile Eraser", "Eraser (X); Shift for a rectangle"},
    {TP_BRUSH_PICKER, "color-select-symbolic", "Tile Picker",
     "Picker (I or Ctrl); drag for several"},
};

G_DECLARE_FINAL_TYPE(TpTilesPanel, tp_tiles_panel, TP, TILES_PANEL, GtkBox)

struct _TpTilesPanel {
    GtkBox parent_instance;
    GtkStack *pages;
    GtkBox *columns;
    GtkBox *shapes;
    GtkBox *turns;
    GtkScrolledWindow *palette;
    GtkBox *settings;
    GtkToggleButton *solid;
    GtkPopover *sand_menu;
    GtkCheckButton *all_tiles;
    GtkCheckButton *by_color;
    GtkBox *material_place;

    TpContext *context;
    TpTileBrush *brush;
    GtkToggleButton *shape_buttons[G_N_ELEMENTS(shapes)];
    TpForm *forms[2]; /* for a layer with a sheet, and for one with a Tileset */
    TpFieldEditor *material;
};

G_DEFINE_FINAL_TYPE(TpTilesPanel, tp_tiles_panel, GTK_TYPE_BOX)

/* Showing */

static uint32_t first_chosen(TpTilesPanel *self)
{
    const TpRaster *stamp = tp_tile_brush_stamp(self->brush);
    uint32_t tile = 0;
    for (int i = 0; !tile && i < stamp->size.x * stamp->size.y; i++)
        tile = stamp->values[i] & TP_NUMBER_BITS;
    return tile;
}

static void show_brush(TpTilesPanel *self)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(shapes); i++)
        gtk_toggle_button_set_active(self->shape_buttons[i],
                                     shapes[i].shape == tp_tile_brush_shape(self->brush));
    JsonNode *layer = tp_tile_brush_layer(self->brush).json;
    uint32_t tile = first_chosen(self);
    gtk_toggle_button_set_active(self->solid, tp_tile_brush_is_solid(self->brush, tile));
    gtk_widget_set_sensitive(GTK_WIDGET(self->solid),
                             tile && tp_answer_is_true(layer, "solid") &&
                                 (!tp_answer_is_true(layer, "shapesOnly") ||
                                  tp_tile_set_has_shape(tp_tile_brush_set(self->brush), tile)));
}

static void show_layer(TpTilesPanel *self)
{
    JsonNode *layer = tp_tile_brush_layer(self->brush).json;
    gtk_stack_set_visible_child_name(self->pages, layer ? "layers" : "nothing");
    for (int i = 0; layer && i < 2; i++) {
        gtk_widget_set_visible(GTK_WIDGET(self->forms[i]),
                               tp_answer_is_true(layer, "hasTileset") == i);
        tp_form_set_values(self->forms[i], layer);
    }
    show_brush(self);
}

/* Edits */

static void set_field(TpTilesPanel *self, const char *field, JsonNode *value, const char *label,
                      const char *merge)
{
    JsonObject *components =
        tp_object("Tilemap", tp_node_object(tp_object(field, value, NULL)), NULL);
    tp_tile_brush_send(self->brush, "entity.set",
                       tp_object("components", tp_node_object(components), "label",
                                 tp_node_text(label), "merge", tp_node_text(merge), NULL));
}

static void on_edited(TpTilesPanel *self, const char *field, JsonNode *value, const char *merge)
{
    TpVec2 size = tp_vector_from_json(value);
    if (g_str_equal(field, "size"))
        tp_tile_brush_send(self->brush, "tiles.resize",
                           tp_object("rect", tp_node_rect((TpRect){0, 0, size.x, size.y}), "merge",
                                     tp_node_text(merge), NULL));
    else
        set_field(self, field, json_node_copy(value), NULL, merge);
}

static void on_solid_clicked(TpTilesPanel *self)
{
    bool was_solid = tp_tile_brush_is_solid(self->brush, first_chosen(self));
    JsonNode *old = tp_json_member(tp_tile_brush_layer(self->brush).json, "passable");
    g_autoptr(JsonArray) passable = json_array_new();
    for (unsigned i = 0; i < tp_array_length(old); i++) {
        gint64 tile = json_node_get_int(tp_array_item(old, i));
        if (!tp_tile_brush_stamp_has(self->brush, (uint32_t)tile))
            json_array_add_int_element(passable, tile);
    }
    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    const TpRaster *stamp = tp_tile_brush_stamp(self->brush);
    for (int i = 0; was_solid && i < stamp->size.x * stamp->size.y; i++) {
        uint32_t tile = stamp->values[i] & TP_NUMBER_BITS;
        if (tile && g_hash_table_add(added, GUINT_TO_POINTER(tile)))
            json_array_add_int_element(passable, tile);
    }
    set_field(self, "passable", json_node_init_array(json_node_alloc(), passable),
              was_solid ? "Make tiles passable" : "Make tiles solid", NULL);
}

static void on_turned_to_sand(void *connection, JsonNode *result, TpReply *reply)
{
    uint64_t outside = 0;
    tp_json_unsigned(tp_json_member(result, "outside"), &outside, NULL);
    g_autofree char *note = g_strdup_printf(
        "Tiles that do not lie wholly in the sand were left as they are: %u", (unsigned)outside);
    if (outside > 0)
        tp_connection_report(connection, note);
}

static void turn_to_sand(TpTilesPanel *self)
{
    gtk_popover_popdown(self->sand_menu);
    TpConnection *connection = tp_context_connection(self->context);
    g_autoptr(JsonObject) arguments =
        tp_object("id", tp_node_text(tp_tile_brush_layer(self->brush).id), NULL);
    if (!gtk_check_button_get_active(self->all_tiles))
        json_object_set_member(arguments, "tiles", tp_tile_brush_stamp_json(self->brush));
    if (!gtk_check_button_get_active(self->by_color))
        json_object_set_member(arguments, "material",
                               json_node_copy(tp_field_editor_value(self->material)));
    tp_connection_send(connection, "tiles.sand", arguments, connection, on_turned_to_sand);
}

static void add_layer(TpTilesPanel *self)
{
    tp_add_tile_layer(self->context);
}

static void on_shape_clicked(TpTilesPanel *self, GtkToggleButton *button)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(shapes); i++) {
        if (self->shape_buttons[i] == button)
            tp_tile_brush_set_shape(self->brush, shapes[i].shape);
    }
}

static void turn_stamp(GtkWidget *widget, const char *action, GVariant *turn)
{
    tp_tile_brush_turn(TP_TILES_PANEL(widget)->brush, g_variant_get_int32(turn));
}

/* The widget */

static void dispose(GObject *object)
{
    G_OBJECT_CLASS(tp_tiles_panel_parent_class)->dispose(object);
    g_clear_object(&TP_TILES_PANEL(object)->context);
}

static void tp_tiles_panel_class_init(TpTilesPanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_action(widget_class, "tiles.turn", "i", turn_stamp);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/tiles.ui");
    gtk_widget_class_bind_template_child(widget_class, TpTilesPanel, pages);
    gtk_widget_class_bind_template_child(widget_class, TpTilesPanel, columns);
    gtk_widget_class_bind_template_child(widget_class, TpTilesPanel, shapes);
    gtk_widget_class_bind_template_child(widget_class, TpTilesPanel, turns);
    gtk_widget_class_bind_template_child(widget_class, TpTilesPanel, palette);
    gtk_widget_class_bind_template_child(widget_class, TpTilesPanel, settings);
    gtk_widget_class_bind_template_child(widget_class, TpTilesPanel, solid);
    gtk_widget_class_bind_template_child(widget_class, TpTilesPanel, sand_menu);
    gtk_widget_class_bind_template_child(widget_class, TpTilesPanel, all_tiles);
    gtk_widget_class_bind_template_child(widget_class, TpTilesPanel, by_color);
    gtk_widget_class_bind_template_child(widget_class, TpTilesPanel, material_place);
    gtk_widget_class_bind_template_callback(widget_class, add_layer);
    gtk_widget_class_bind_template_callback(widget_class, on_solid_clicked);
    gtk_widget_class_bind_template_callback(widget_class, turn_to_sand);
}

static void tp_tiles_panel_init(TpTilesPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (unsigned i = 0; i < G_N_ELEMENTS(shapes); i++) {
        GtkWidget *button = tp_tool_button_new(shapes[i].icon, shapes[i].name, shapes[i].tooltip);
        self->shape_buttons[i] = GTK_TOGGLE_BUTTON(button);
        g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_shape_clicked), self);
        gtk_box_append(self->shapes, button);
    }
}

static void add_fields(TpTilesPanel *self, GHashTable *offers)
{
    for (int i = 0; i < 2; i++) {
        self->forms[i] = tp_form_new(
            &(TpFormOptions){TP_TYPE(LayerSettings), "Layer", offers, i ? "textureName" : NULL});
        g_signal_connect_swapped(self->forms[i], "edited", G_CALLBACK(on_edited), self);
        gtk_box_append(self->settings, GTK_WIDGET(self->forms[i]));
    }
    static const TpField material = {"material", TP_KIND_ASSET, .count = 1, .asset = "material"};
    g_autoptr(JsonNode) sand = tp_node_text("sand");
    self->material = tp_field_editor_new(&material, "Material for the tiles", offers);
    tp_field_editor_set_value(self->material, sand);
    gtk_box_append(self->material_place, GTK_WIDGET(self->material));
}

GtkWidget *tp_tiles_panel_new(TpContext *context)
{
    TpTilesPanel *self = g_object_new(tp_tiles_panel_get_type(), NULL);
    self->context = g_object_ref(context);
    self->brush = tp_tile_brush_of(context);
    gtk_box_prepend(self->columns, tp_layer_list_new(context));
    gtk_box_append(self->turns, tp_stamp_preview_new(self->brush));
    gtk_scrolled_window_set_child(self->palette, tp_tile_palette_new(self->brush));
    add_fields(self, tp_connection_offers(tp_context_connection(context)));
    g_signal_connect_object(self, "map", G_CALLBACK(tp_tile_brush_begin_watching), self->brush,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self, "unmap", G_CALLBACK(tp_tile_brush_end_watching), self->brush,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->brush, "changed", G_CALLBACK(show_brush), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->brush, "layers-changed", G_CALLBACK(show_layer), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
