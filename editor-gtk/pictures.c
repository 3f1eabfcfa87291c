#include "pictures.h"

#include "kit/fields/value-text.h"
#include "kit/nodes.h"

#include <glib/gstdio.h>

#define MAX_PIXELS (1 << 26)

typedef struct {
    int64_t version; /* the file's time of change, or minus the revision of its unsaved edits */
    bool is_stale;
    cairo_surface_t *surface;
} Picture;

struct _TpPictures {
    GObject parent_instance;
    TpConnection *connection;
    GHashTable *pictures; /* by path */
    char *asked;          /* the path whose pixels are on their way */
};

G_DEFINE_FINAL_TYPE(TpPictures, tp_pictures, G_TYPE_OBJECT)

static guint changed_signal;

uint64_t tp_unsaved_revision(TpConnection *connection, const char *path)
{
    JsonNode *files = tp_json_member(tp_connection_about(connection), "files");
    uint64_t revision = 0;
    for (unsigned i = 0; i < tp_array_length(files); i++) {
        JsonNode *file = tp_array_item(files, i);
        if (tp_answer_is_true(file, "unsaved") && g_str_equal(tp_answer_text(file, "file"), path))
            tp_json_unsigned(tp_json_member(file, "revision"), &revision, NULL);
    }
    return revision;
}

static char *file_of(TpPictures *self, const char *path)
{
    return g_build_filename(tp_connection_project(self->connection) ?: "", path, NULL);
}

static int64_t version_of(TpPictures *self, const char *path)
{
    uint64_t revision = tp_unsaved_revision(self->connection, path);
    if (revision)
        return -(int64_t)revision;
    g_autofree char *file = file_of(self, path);
    GStatBuf status;
    return g_stat(file, &status) == 0 ? status.st_ctim.tv_sec * 1000000000 + status.st_ctim.tv_nsec
                                      : 0;
}

/* `pixbuf` may be NULL. */
static void set_pixels(Picture *picture, const GdkPixbuf *pixbuf)
{
    g_clear_pointer(&picture->surface, cairo_surface_destroy);
    if (!pixbuf)
        return;
    picture->surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, gdk_pixbuf_get_width(pixbuf),
                                                  gdk_pixbuf_get_height(pixbuf));
    cairo_t *cairo = cairo_create(picture->surface);
    gdk_cairo_set_source_pixbuf(cairo, pixbuf, 0, 0);
    cairo_paint(cairo);
    cairo_destroy(cairo);
}

static void read_file(TpPictures *self, const char *path, Picture *picture)
{
    g_autofree char *file = file_of(self, path);
    int width, height;
    bool fits =
        gdk_pixbuf_get_file_info(file, &width, &height) && (int64_t)width * height <= MAX_PIXELS;
    g_autoptr(GdkPixbuf) pixbuf = fits ? gdk_pixbuf_new_from_file(file, NULL) : NULL;
    set_pixels(picture, pixbuf);
}

static void on_pixels(void *owner, JsonNode *result, TpReply *reply)
{
    TpPictures *self = owner;
    g_autofree char *path = g_steal_pointer(&self->asked);
    Picture *picture = path ? g_hash_table_lookup(self->pictures, path) : NULL;
    gsize length;
    g_autofree guchar *bytes = g_base64_decode(tp_answer_text(result, "pixels"), &length);
    int height = (int)tp_vector_from_json(tp_json_member(result, "size")).y;
    if (picture && picture->version < 0 && length > 0 && height > 0) {
        int stride = (int)(length / height);
        g_autoptr(GdkPixbuf) pixbuf = gdk_pixbuf_new_from_data(
            bytes, GDK_COLORSPACE_RGB, TRUE, 8, stride / 4, height, stride, NULL, NULL);
        set_pixels(picture, pixbuf);
    }
    g_signal_emit(self, changed_signal, 0);
}

cairo_surface_t *tp_pictures_get(TpPictures *self, const char *path)
{
    Picture *picture = g_hash_table_lookup(self->pictures, path);
    if (!picture) {
        picture = g_memdup2(&(Picture){version_of(self, path), .is_stale = true}, sizeof *picture);
        g_hash_table_insert(self->pictures, g_strdup(path), picture);
    }
    if (picture->is_stale && picture->version >= 0) {
        picture->is_stale = false;
        read_file(self, path, picture);
    } else if (picture->is_stale && !self->asked && tp_connection_game(self->connection)) {
        picture->is_stale = false;
        self->asked = g_strdup(path);
        g_autoptr(JsonObject) arguments = tp_object("path", tp_node_text(path), NULL);
        tp_connection_ask(self->connection, "image.get", arguments, self, on_pixels);
    }
    return picture->surface;
}

void tp_pictures_check(TpPictures *self)
{
    bool differs = false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, self->pictures);
    for (void *path, *value; g_hash_table_iter_next(&each, &path, &value);) {
        Picture *picture = value;
        int64_t version = version_of(self, path);
        differs |= version != picture->version;
        picture->is_stale |= version != picture->version;
        picture->version = version;
    }
    if (differs)
        g_signal_emit(self, changed_signal, 0);
}

static void on_state_changed(TpPictures *self)
{
    g_hash_table_remove_all(self->pictures);
    g_clear_pointer(&self->asked, g_free);
}

static void free_picture(void *picture)
{
    set_pixels(picture, NULL);
    g_free(picture);
}

static void finalize(GObject *object)
{
    TpPictures *self = TP_PICTURES(object);
    g_hash_table_unref(self->pictures);
    g_free(self->asked);
    G_OBJECT_CLASS(tp_pictures_parent_class)->finalize(object);
}

static void tp_pictures_class_init(TpPicturesClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", TP_TYPE_PICTURES, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void tp_pictures_init(TpPictures *self)
{
    self->pictures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_picture);
}

TpPictures *tp_pictures_of(TpConnection *connection)
{
    TpPictures *self = g_object_get_data(G_OBJECT(connection), "pictures");
    if (self)
        return self;
    self = g_object_new(TP_TYPE_PICTURES, NULL);
    g_object_set_data_full(G_OBJECT(connection), "pictures", self, g_object_unref);
    self->connection = connection;
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection, "about-changed", G_CALLBACK(tp_pictures_check), self,
                            G_CONNECT_SWAPPED);
    return self;
}
