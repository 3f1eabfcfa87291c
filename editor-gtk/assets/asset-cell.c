/* A thumbnail is kept on its TpProjectFile, and so is made again when the file changes. It is made
 * when the cell is first drawn: a grid binds many more cells than it shows. */
#include "asset-cell.h"

#include "kit/nodes.h"

#define ICON_SIZE 36
#define THUMBNAIL_WIDTH 128 /* twice what is shown, for dense displays */
#define THUMBNAIL_HEIGHT 96
#define MAX_IMAGE_PIXELS (1 << 26)

struct _TpAssetCell {
    GtkBox parent_instance;
    GtkImage *icon;
    GtkPicture *picture;
    GtkLabel *name;
    TpConnection *connection;
    TpProjectFile *file;
    GCancellable *loading; /* of this file's thumbnail, once that was begun */
};

G_DEFINE_FINAL_TYPE(TpAssetCell, tp_asset_cell, GTK_TYPE_BOX)

static const char *const icons[] = {
    [TP_FILE_FOLDER] = "folder-symbolic",
    [TP_FILE_SCENE] = "video-x-generic-symbolic",
    [TP_FILE_PREFAB] = "package-x-generic-symbolic",
    [TP_FILE_IMAGE] = "image-x-generic-symbolic",
    [TP_FILE_SCRIPT] = "utilities-terminal-symbolic",
    [TP_FILE_MATERIAL] = "applications-science-symbolic",
    [TP_FILE_SOUND] = "audio-x-generic-symbolic",
    [TP_FILE_FONT] = "font-x-generic-symbolic",
    [TP_FILE_CLIP] = "tp-curve-symbolic",
    [TP_FILE_ANIMATOR] = "media-playlist-shuffle-symbolic",
    [TP_FILE_SETTINGS] = "emblem-system-symbolic",
    [TP_FILE_OTHER] = "text-x-generic-symbolic",
};

static void show_thumbnail(TpAssetCell *self)
{
    GdkPaintable *thumbnail =
        self->file ? g_object_get_data(G_OBJECT(self->file), "thumbnail") : NULL;
    gtk_picture_set_paintable(self->picture, thumbnail);
    gtk_widget_set_opacity(GTK_WIDGET(self->icon), thumbnail ? 0 : 1);
}

/* Pixel art is enlarged by a whole number, and stays sharp. */
static void decode(GTask *task, void *source, void *path, GCancellable *cancel)
{
    int width = 0, height = 0;
    bool fits = !g_cancellable_is_cancelled(cancel) &&
                gdk_pixbuf_get_file_info(path, &width, &height) && width > 0 && height > 0 &&
                (int64_t)width * height <= MAX_IMAGE_PIXELS;
    int factor = fits ? MIN(THUMBNAIL_WIDTH / width, THUMBNAIL_HEIGHT / height) : 0;
    g_autoptr(GdkPixbuf) image =
        !fits    ? NULL
        : factor ? gdk_pixbuf_new_from_file(path, NULL)
                 : gdk_pixbuf_new_from_file_at_size(path, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT, NULL);
    g_autoptr(GdkPixbuf) enlarged =
        image && factor
            ? gdk_pixbuf_scale_simple(image, width * factor, height * factor, GDK_INTERP_NEAREST)
            : NULL;
    g_task_return_pointer(task, image ? gdk_texture_new_for_pixbuf(enlarged ?: image) : NULL,
                          g_object_unref);
}

static void on_decoded(GObject *source, GAsyncResult *result, void *data)
{
    GdkTexture *texture = g_task_propagate_pointer(G_TASK(result), NULL);
    TpAssetCell *self = data;
    if (!texture)
        return;
    g_object_set_data_full(G_OBJECT(self->file), "thumbnail", texture, g_object_unref);
    show_thumbnail(self);
}

static void load_image(TpAssetCell *self, const char *path)
{
    g_autoptr(GTask) task = g_task_new(NULL, self->loading, on_decoded, self);
    g_task_set_task_data(
        task, g_build_filename(tp_connection_project(self->connection), path, NULL), g_free);
    g_task_run_in_thread(task, decode);
}

static void on_drawn(void *owner, JsonNode *result, TpReply *reply)
{
    TpAssetCell *self = owner;
    if (self->loading && g_str_equal(tp_answer_text(result, "path"), self->file->path))
        load_image(self, tp_answer_text(result, "picture"));
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    TpAssetCell *self = TP_ASSET_CELL(widget);
    GTK_WIDGET_CLASS(tp_asset_cell_parent_class)->snapshot(widget, snapshot);
    if (!self->file || self->loading || gtk_picture_get_paintable(self->picture))
        return;
    self->loading = g_cancellable_new();
    g_autoptr(JsonObject) arguments = tp_object("path", tp_node_text(self->file->path), NULL);
    if (self->file->kind == TP_FILE_IMAGE)
        load_image(self, self->file->path);
    else if (self->file->kind == TP_FILE_SCENE || self->file->kind == TP_FILE_PREFAB)
        tp_connection_ask(self->connection, "asset.thumbnail", arguments, self, on_drawn);
}

static void forget_file(TpAssetCell *self)
{
    g_cancellable_cancel(self->loading);
    g_clear_object(&self->loading);
    g_clear_object(&self->file);
}

void tp_asset_cell_set_file(TpAssetCell *self, TpProjectFile *file)
{
    forget_file(self);
    self->file = file ? g_object_ref(file) : NULL;
    show_thumbnail(self);
    if (!file)
        return;
    gtk_image_set_from_icon_name(self->icon, icons[file->kind]);
    gtk_widget_set_css_classes(
        GTK_WIDGET(self->icon),
        (const char *[]){file->kind == TP_FILE_FOLDER ? "accent" : "kind", NULL});
    gtk_label_set_text(self->name, file->name);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self), file->path);
}

TpProjectFile *tp_asset_cell_file(TpAssetCell *self)
{
    return self->file;
}

static void dispose(GObject *object)
{
    forget_file(TP_ASSET_CELL(object));
    g_clear_object(&TP_ASSET_CELL(object)->connection);
    G_OBJECT_CLASS(tp_asset_cell_parent_class)->dispose(object);
}

static void tp_asset_cell_class_init(TpAssetCellClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WIDGET_CLASS(class)->snapshot = snapshot;
}

static void tp_asset_cell_init(TpAssetCell *self)
{
    self->icon = g_object_new(GTK_TYPE_IMAGE, "pixel-size", ICON_SIZE, NULL);
    self->picture = GTK_PICTURE(gtk_picture_new());
    GtkOverlay *frame =
        g_object_new(GTK_TYPE_OVERLAY, "child", self->icon, "width-request", THUMBNAIL_WIDTH / 2,
                     "height-request", THUMBNAIL_HEIGHT / 2, "halign", GTK_ALIGN_CENTER, NULL);
    gtk_overlay_add_overlay(frame, GTK_WIDGET(self->picture));
    self->name = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                              "max-width-chars", 1, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                              "lines", 2, "justify", GTK_JUSTIFY_CENTER, NULL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(frame));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->name));
}

TpAssetCell *tp_asset_cell_new(TpConnection *connection)
{
    TpAssetCell *self = g_object_new(TP_TYPE_ASSET_CELL, "orientation", GTK_ORIENTATION_VERTICAL,
                                     "spacing", 2, NULL);
    self->connection = g_object_ref(connection);
    return self;
}
