#include "tile-brush.h"

#include "kit/fields/value-text.h"
#include "kit/nodes.h"
#include "kit/wiring.h"

struct _TpTileBrush {
    GObject parent_instance;
    TpConnection *connection;
    TpSelection *selection;
    unsigned watchers;
    bool asking, outdated;

    JsonNode *layers;
    char *id;             /* of the painted layer */
    GHashTable *passable; /* its tiles that stop nothing */
    TpTileSet *set;
    TpRaster stamp;
    TpBrushShape shape;
    TpBrushShape painting_shape; /* the last that was neither the picker nor the eraser */
};

G_DEFINE_FINAL_TYPE(TpTileBrush, tp_tile_brush, G_TYPE_OBJECT)

static guint layers_signal, changed_signal, taken_signal;

/* Layers */

static JsonNode *find_layer(TpTileBrush *self, const char *id)
{
    for (unsigned i = 0; id && i < tp_array_length(self->layers); i++) {
        if (g_str_equal(tp_answer_text(tp_array_item(self->layers, i), "id"), id))
            return tp_array_item(self->layers, i);
    }
    return NULL;
}

JsonNode *tp_tile_brush_layers(TpTileBrush *self)
{
    return self->layers;
}

TpTileLayer tp_tile_brush_layer(TpTileBrush *self)
{
    JsonNode *json = find_layer(self, self->id);
    TpVec2 size = tp_vector_from_json(tp_json_member(json, "size"));
    double rotation = 0;
    tp_json_number(tp_json_member(json, "rotation"), &rotation, NULL);
    return (TpTileLayer){json,
                         json ? self->id : NULL,
                         {(int)size.x, (int)size.y},
                         tp_vector_from_json(tp_json_member(json, "tileSize")),
                         {tp_vector_from_json(tp_json_member(json, "position")),
                          tp_vector_from_json(tp_json_member(json, "scale")), (float)rotation}};
}

const TpTileSet *tp_tile_brush_set(TpTileBrush *self)
{
    return self->set;
}

bool tp_tile_brush_is_solid(TpTileBrush *self, uint32_t tile)
{
    JsonNode *layer = find_layer(self, self->id);
    return tp_answer_is_true(layer, "solid") &&
           !g_hash_table_contains(self->passable, GUINT_TO_POINTER(tile & TP_NUMBER_BITS)) &&
           (!tp_answer_is_true(layer, "shapesOnly") || tp_tile_set_has_shape(self->set, tile));
}

/* The selected entity if it is a layer; else the same as before, or the one in front. */
static void settle_layer(TpTileBrush *self, bool list_changed)
{
    JsonNode *layer = find_layer(self, tp_selection_primary(self->selection))
                          ?: find_layer(self, self->id)
                          ?: tp_array_item(self->layers, tp_array_length(self->layers) - 1);
    const char *id = layer ? tp_answer_text(layer, "id") : NULL;
    if (!list_changed && g_strcmp0(id, self->id) == 0)
        return;
    g_free(self->id);
    self->id = g_strdup(id);
    g_hash_table_remove_all(self->passable);
    JsonNode *passable = tp_json_member(layer, "passable");
    for (unsigned i = 0; i < tp_array_length(passable); i++)
        g_hash_table_add(self->passable,
                         GUINT_TO_POINTER(json_node_get_int(tp_array_item(passable, i))));
    g_signal_emit(self, layers_signal, 0);
}

static void refresh(TpTileBrush *self);

static void on_palette(void *owner, JsonNode *result, TpReply *reply)
{
    TpTileBrush *self = owner;
    self->asking = false;
    tp_pictures_check(tp_pictures_of(self->connection));
    if (tp_tile_set_update(self->set, result))
        g_signal_emit(self, changed_signal, 0);
    if (self->outdated)
        refresh(self);
}

static void on_layers(void *owner, JsonNode *result, TpReply *reply)
{
    TpTileBrush *self = owner;
    g_autoptr(JsonNode) old = self->layers;
    self->layers = result ? json_node_ref(result) : NULL;
    settle_layer(self, old && result ? !json_node_equal(old, result) : old != result);
    g_autoptr(JsonObject) arguments = tp_object("id", tp_node_text(self->id), NULL);
    if (self->id && tp_connection_game(self->connection))
        tp_connection_ask(self->connection, "tiles.palette", arguments, self, on_palette);
    else
        on_palette(self, NULL, NULL);
}

static void refresh(TpTileBrush *self)
{
    self->outdated = self->asking;
    if (self->asking || self->watchers == 0 || !tp_connection_game(self->connection))
        return;
    self->asking = true;
    tp_connection_ask(self->connection, "tiles.layers", NULL, self, on_layers);
}

static void on_world_changed(TpTileBrush *self)
{
    if (tp_connection_status(self->connection)->mode != TP_MODE_PLAYING)
        refresh(self);
}

static void on_selection_changed(TpTileBrush *self)
{
    settle_layer(self, false);
    refresh(self);
}

static void on_pictures_changed(TpTileBrush *self)
{
    g_signal_emit(self, changed_signal, 0);
}

static void on_state_changed(TpTileBrush *self)
{
    self->asking = false;
    refresh(self);
}

void tp_tile_brush_begin_watching(TpTileBrush *self)
{
    self->watchers++;
    refresh(self);
}

void tp_tile_brush_end_watching(TpTileBrush *self)
{
    self->watchers--;
}

static void on_sent(void *owner, JsonNode *result, TpReply *reply)
{
    refresh(owner);
}

void tp_tile_brush_send(TpTileBrush *self, const char *command, JsonObject *arguments)
{
    g_autoptr(JsonObject) all = arguments;
    if (!self->id)
        return;
    if (!json_object_has_member(all, "id"))
        json_object_set_string_member(all, "id", self->id);
    tp_connection_send(self->connection, command, all, self, on_sent);
}

/* The stamp and the shape */

const TpRaster *tp_tile_brush_stamp(TpTileBrush *self)
{
    return &self->stamp;
}

JsonNode *tp_tile_brush_stamp_json(TpTileBrush *self)
{
    g_autoptr(JsonArray) rows = json_array_new();
    for (int y = 0; y < self->stamp.size.y; y++) {
        JsonArray *row = json_array_new();
        for (int x = 0; x < self->stamp.size.x; x++)
            json_array_add_int_element(row, *tp_raster_at(&self->stamp, x, y));
        json_array_add_array_element(rows, row);
    }
    return json_node_init_array(json_node_alloc(), rows);
}

bool tp_tile_brush_stamp_has(TpTileBrush *self, uint32_t tile)
{
    for (int i = 0; tile && i < self->stamp.size.x * self->stamp.size.y; i++) {
        if ((self->stamp.values[i] & TP_NUMBER_BITS) == tile)
            return true;
    }
    return false;
}

void tp_tile_brush_set_stamp(TpTileBrush *self, TpRaster stamp)
{
    tp_raster_clear(&self->stamp);
    self->stamp = stamp;
    tp_tile_brush_set_shape(self, self->painting_shape);
}

void tp_tile_brush_turn(TpTileBrush *self, TpTurn turn)
{
    tp_tile_brush_set_stamp(self, tp_stamp_turned(&self->stamp, turn));
}

TpBrushShape tp_tile_brush_shape(TpTileBrush *self)
{
    return self->shape;
}

void tp_tile_brush_set_shape(TpTileBrush *self, TpBrushShape shape)
{
    self->shape = shape == TP_BRUSH_ELLIPSE ? TP_BRUSH_RECTANGLE : MIN(shape, TP_BRUSH_PICKER);
    if (shape < TP_BRUSH_ERASER)
        self->painting_shape = self->shape;
    g_signal_emit(self, changed_signal, 0);
    g_signal_emit(self, taken_signal, 0);
}

/* The object */

static void finalize(GObject *object)
{
    TpTileBrush *self = TP_TILE_BRUSH(object);
    g_object_unref(self->connection);
    g_object_unref(self->selection);
    g_clear_pointer(&self->layers, json_node_unref);
    g_free(self->id);
    g_hash_table_unref(self->passable);
    tp_tile_set_free(self->set);
    tp_raster_clear(&self->stamp);
    G_OBJECT_CLASS(tp_tile_brush_parent_class)->finalize(object);
}

static guint new_signal(const char *name)
{
    return g_signal_new(name, TP_TYPE_TILE_BRUSH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                        G_TYPE_NONE, 0);
}

static void tp_tile_brush_class_init(TpTileBrushClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    layers_signal = new_signal("layers-changed");
    changed_signal = new_signal("changed");
    taken_signal = new_signal("taken-up");
}

static void tp_tile_brush_init(TpTileBrush *self)
{
    self->passable = g_hash_table_new(NULL, NULL);
    self->stamp = tp_raster_new((TpIVec2){1, 1});
    self->stamp.values[0] = 1;
}

TpTileBrush *tp_tile_brush_of(TpContext *context)
{
    TpTileBrush *self = g_object_get_data(G_OBJECT(context), "tile-brush");
    if (self)
        return self;
    self = g_object_new(TP_TYPE_TILE_BRUSH, NULL);
    g_object_set_data_full(G_OBJECT(context), "tile-brush", self, g_object_unref);
    self->connection = g_object_ref(tp_context_connection(context));
    self->selection = g_object_ref(tp_context_selection(context));
    self->set = tp_tile_set_new(tp_pictures_of(self->connection));
    TP_CONNECT(tp_pictures_of(self->connection), "changed", on_pictures_changed);
    TP_CONNECT(self->connection, "state-changed", on_state_changed);
    TP_CONNECT(self->connection, "about-changed", refresh);
    TP_CONNECT(self->connection, "world-changed", on_world_changed);
    TP_CONNECT(self->selection, "changed", on_selection_changed);
    return self;
}
