#include "artwork.h"

#include "kit/fields/value-text.h"
#include "kit/nodes.h"

struct _TpArtwork {
    GObject parent_instance;
    TpConnection *connection;
    char *path, *id;
    char *problem;

    TpRaster whole;
    int frames, chosen;
    int coming; /* the frame to choose once it exists; or -1 */
    JsonNode *materials;
    GArray *colors; /* TpColor, of the materials */

    bool held, asking;
    bool outdated; /* it has to ask again, and an answer that is on its way is of no use */
};

G_DEFINE_FINAL_TYPE(TpArtwork, tp_artwork, G_TYPE_OBJECT)

static guint changed_signal, replaced_signal;

const char *tp_artwork_problem(TpArtwork *self)
{
    return self->problem;
}

int tp_artwork_frame_count(TpArtwork *self)
{
    return self->frames;
}

TpRaster tp_artwork_whole(TpArtwork *self)
{
    return self->whole;
}

TpRaster tp_artwork_frame(TpArtwork *self, int frame)
{
    int width = self->whole.size.x / MAX(self->frames, 1);
    return tp_raster_part(&self->whole, (TpArea){frame * width, 0, width, self->whole.size.y});
}

TpRaster tp_artwork_painted(TpArtwork *self)
{
    return tp_artwork_frame(self, self->chosen);
}

int tp_artwork_chosen(TpArtwork *self)
{
    return self->chosen;
}

void tp_artwork_choose(TpArtwork *self, int frame)
{
    if (self->held || self->frames == 0)
        return;
    self->chosen = (frame + self->frames) % self->frames;
    g_signal_emit(self, changed_signal, 0);
}

JsonNode *tp_artwork_materials(TpArtwork *self)
{
    return self->materials;
}

TpColor tp_artwork_color(TpArtwork *self, uint32_t value)
{
    if (!self->materials)
        return tp_value_color(value);
    return value - 1 < self->colors->len ? g_array_index(self->colors, TpColor, value - 1)
                                         : (TpColor){0};
}

/* Following the game */

/* Takes `whole`. */
static void replace(TpArtwork *self, TpRaster whole, int frames, JsonNode *materials)
{
    tp_raster_clear(&self->whole);
    g_clear_pointer(&self->materials, json_node_unref);
    self->whole = whole;
    self->frames = frames;
    self->chosen = MAX(MIN(self->coming >= 0 ? self->coming : self->chosen, frames - 1), 0);
    self->coming = -1;
    self->materials = materials ? json_node_ref(materials) : NULL;
    g_array_set_size(self->colors, tp_array_length(materials));
    for (guint i = 0; i < self->colors->len; i++)
        g_array_index(self->colors, TpColor, i) =
            tp_color_from_json(tp_json_member(tp_array_item(materials, i), "color"));
    g_signal_emit(self, replaced_signal, 0);
    g_signal_emit(self, changed_signal, 0);
}

static void take_answer(TpArtwork *self, JsonNode *result)
{
    int64_t frames = 1;
    tp_json_integer(tp_json_member(result, "frames"), 1, INT16_MAX, &frames, NULL);
    TpVec2 frame = tp_vector_from_json(tp_json_member(result, "size"));
    TpIVec2 size = {(int)frame.x * (int)frames, (int)frame.y};
    JsonNode *materials = tp_json_member(result, "materials");
    const char *pixels = tp_json_string(tp_json_member(result, "pixels"));
    bool same_materials =
        materials && self->materials ? json_node_equal(materials, self->materials) : !materials;
    if (!pixels && same_materials && frames == self->frames && size.x == self->whole.size.x)
        return;
    /* The same values may have been given another shape. */
    g_autofree char *own = pixels ? NULL : tp_raster_to_base64(&self->whole);
    TpRaster whole;
    if (tp_raster_from_base64(&whole, size, pixels ?: own, NULL))
        replace(self, whole, (int)frames, materials);
}

static void refresh(TpArtwork *self);

static void on_answer(void *owner, JsonNode *result, TpReply *reply)
{
    TpArtwork *self = owner;
    self->asking = false;
    if (self->outdated || self->held) {
        refresh(self);
        return;
    }
    g_clear_pointer(&self->problem, g_free);
    if (result) {
        take_answer(self, result);
        return;
    }
    self->problem = g_strdup(reply && reply->error ? reply->error->message : "");
    replace(self, (TpRaster){0}, 0, NULL);
}

static JsonObject *with_target(TpArtwork *self, JsonObject *arguments)
{
    json_object_set_string_member(arguments, self->path ? "path" : "id", self->path ?: self->id);
    return arguments;
}

static void refresh(TpArtwork *self)
{
    self->outdated = self->asking || self->held;
    if (self->outdated || !(self->path || self->id) || !tp_connection_game(self->connection))
        return;
    size_t bytes = sizeof(uint32_t) * self->whole.size.x * self->whole.size.y;
    g_autofree char *checksum =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, (const void *)self->whole.values, bytes);
    g_autoptr(JsonObject) arguments =
        with_target(self, tp_object("unless", tp_node_text(checksum), NULL));
    self->asking = true;
    tp_connection_ask(self->connection, "image.get", arguments, self, on_answer);
}

void tp_artwork_follow(TpArtwork *self, const char *path, const char *id)
{
    id = path ? NULL : id;
    if (g_strcmp0(path, self->path) != 0 || g_strcmp0(id, self->id) != 0) {
        g_free(self->path);
        g_free(self->id);
        self->path = g_strdup(path);
        self->id = g_strdup(id);
        g_clear_pointer(&self->problem, g_free);
        replace(self, (TpRaster){0}, 0, NULL);
    }
    refresh(self);
}

void tp_artwork_hold(TpArtwork *self, bool held)
{
    self->held = held;
    if (!held && self->outdated)
        refresh(self);
}

static void on_state_changed(TpArtwork *self)
{
    self->asking = false;
}

/* Edits */

JsonObject *tp_artwork_with_value(TpArtwork *self, JsonObject *arguments, uint32_t value)
{
    if (self->materials)
        json_object_set_string_member(
            arguments, "material",
            value ? tp_answer_text(tp_array_item(self->materials, value - 1), "name") : "air");
    else
        json_object_set_member(arguments, "color", tp_color_to_json(tp_value_color(value)));
    return arguments;
}

static void on_edited(void *owner, JsonNode *result, TpReply *reply)
{
    TpArtwork *self = owner;
    int64_t frame;
    if (tp_json_integer(tp_json_member(result, "frame"), 0, INT16_MAX, &frame, NULL))
        self->coming = (int)frame;
    refresh(self);
}

void tp_artwork_send(TpArtwork *self, const char *command, JsonObject *arguments)
{
    g_autoptr(JsonObject) all = arguments;
    if (self->frames == 0)
        return;
    self->outdated = true;
    tp_connection_send(self->connection, command, with_target(self, all), self, on_edited);
    g_signal_emit(self, changed_signal, 0);
}

void tp_artwork_send_to_frame(TpArtwork *self, const char *command, JsonObject *arguments)
{
    json_object_set_int_member(arguments, "frame", self->chosen);
    tp_artwork_send(self, command, arguments);
}

/* Drawing */

static uint32_t premultiplied(TpColor color)
{
    return (uint32_t)color.a << 24 | (color.r * color.a + 127) / 255 << 16 |
           (color.g * color.a + 127) / 255 << 8 | (color.b * color.a + 127) / 255;
}

void tp_artwork_draw(TpArtwork *self, cairo_t *cairo, int frame, double alpha)
{
    double left, top, right, bottom, scale = 1, unused = 0;
    cairo_clip_extents(cairo, &left, &top, &right, &bottom);
    cairo_user_to_device_distance(cairo, &scale, &unused);
    TpRaster pixels = tp_artwork_frame(self, frame);
    TpArea area = tp_area_clip(
        tp_area_between((TpIVec2){(int)left, (int)top}, (TpIVec2){(int)right, (int)bottom}),
        tp_raster_area(&pixels));
    /* From afar, only the pixels that show are looked at. */
    int step = (int)CLAMP(1 / scale, 1, 1024);
    TpIVec2 size = {(area.width + step - 1) / step, (area.height + step - 1) / step};
    if (size.x == 0)
        return;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size.x, size.y);
    TpRaster shown = {size, size.x, (uint32_t *)cairo_image_surface_get_data(surface)};
    for (int y = 0; shown.values && y < size.y; y++) {
        for (int x = 0; x < size.x; x++)
            *tp_raster_at(&shown, x, y) = premultiplied(tp_artwork_color(
                self, *tp_raster_at(&pixels, area.x + x * step, area.y + y * step)));
    }
    cairo_surface_mark_dirty(surface);
    cairo_save(cairo);
    cairo_translate(cairo, area.x, area.y);
    cairo_scale(cairo, step, step);
    cairo_set_source_surface(cairo, surface, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
    cairo_paint_with_alpha(cairo, alpha);
    cairo_restore(cairo);
    cairo_surface_destroy(surface);
}

/* The object */

static void finalize(GObject *object)
{
    TpArtwork *self = TP_ARTWORK(object);
    g_object_unref(self->connection);
    g_free(self->path);
    g_free(self->id);
    g_free(self->problem);
    tp_raster_clear(&self->whole);
    g_clear_pointer(&self->materials, json_node_unref);
    g_array_unref(self->colors);
    G_OBJECT_CLASS(tp_artwork_parent_class)->finalize(object);
}

static void tp_artwork_class_init(TpArtworkClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", TP_TYPE_ARTWORK, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
    replaced_signal = g_signal_new("replaced", TP_TYPE_ARTWORK, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
}

static void tp_artwork_init(TpArtwork *self)
{
    self->coming = -1;
    self->colors = g_array_new(FALSE, FALSE, sizeof(TpColor));
}

TpArtwork *tp_artwork_new(TpConnection *connection)
{
    TpArtwork *self = g_object_new(TP_TYPE_ARTWORK, NULL);
    self->connection = g_object_ref(connection);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    return self;
}
