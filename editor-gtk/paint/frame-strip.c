#include "frame-strip.h"

#include "kit/questions.h"

#define SIDE 36

static int frame_of(void *widget)
{
    return GPOINTER_TO_INT(g_object_get_data(widget, "frame"));
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width, int height, void *artwork)
{
    TpIVec2 size = tp_artwork_painted(artwork).size;
    double scale = (double)SIDE / MAX(MAX(size.x, size.y), 1);
    cairo_translate(cairo, floor((width - size.x * scale) / 2),
                    floor((height - size.y * scale) / 2));
    cairo_scale(cairo, scale, scale);
    cairo_set_source_rgba(cairo, 0.5, 0.5, 0.5, 0.25);
    cairo_rectangle(cairo, 0, 0, size.x, size.y);
    cairo_fill(cairo);
    tp_artwork_draw(artwork, cairo, frame_of(area), 1);
}

static void on_clicked(GtkButton *button, TpArtwork *artwork)
{
    tp_artwork_choose(artwork, frame_of(gtk_button_get_child(button)));
}

static GtkWidget *add_button(GtkBox *row, TpArtwork *artwork, int frame)
{
    GtkDrawingArea *area =
        g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SIDE, "content-height", SIDE, NULL);
    g_object_set_data(G_OBJECT(area), "frame", GINT_TO_POINTER(frame));
    gtk_drawing_area_set_draw_func(area, draw, g_object_ref(artwork), g_object_unref);
    g_autofree char *name = g_strdup_printf("Frame %d", frame + 1);
    GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", area, "has-frame", FALSE,
                                     "focus-on-click", FALSE, "tooltip-text", name, NULL);
    tp_set_accessible_name(button, name);
    g_signal_connect(button, "clicked", G_CALLBACK(on_clicked), artwork);
    gtk_box_append(row, button);
    return button;
}

static void scroll_to(GtkBox *row, GtkWidget *button)
{
    graphene_rect_t place;
    GtkScrollable *viewport = GTK_SCROLLABLE(gtk_widget_get_parent(GTK_WIDGET(row)));
    if (gtk_widget_compute_bounds(button, GTK_WIDGET(row), &place) &&
        gtk_widget_get_width(button) > 0)
        gtk_adjustment_clamp_page(gtk_scrollable_get_hadjustment(viewport), place.origin.x,
                                  place.origin.x + place.size.width);
}

static void show_frames(TpArtwork *artwork, GtkBox *row)
{
    GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(row));
    for (int frame = 0; frame < tp_artwork_frame_count(artwork); frame++) {
        button = button ?: add_button(row, artwork, frame);
        bool is_chosen = frame == tp_artwork_chosen(artwork);
        if (is_chosen)
            scroll_to(row, button);
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button), is_chosen);
        gtk_widget_queue_draw(gtk_button_get_child(GTK_BUTTON(button)));
        button = gtk_widget_get_next_sibling(button);
    }
    for (GtkWidget *next; button; button = next) {
        next = gtk_widget_get_next_sibling(button);
        gtk_box_remove(row, button);
    }
}

GtkWidget *tp_frame_strip_new(TpArtwork *artwork)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
    gtk_widget_add_css_class(row, "frames");
    g_signal_connect_object(artwork, "changed", G_CALLBACK(show_frames), row, 0);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", row, "hexpand", TRUE,
                        "vscrollbar-policy", GTK_POLICY_NEVER, NULL);
}
