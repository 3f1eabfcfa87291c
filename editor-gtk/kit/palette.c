/* The command palette: the actions that are enabled now, narrowed by the starts of their words.
 * It lies over the window and is no popover, whose grab Wayland may refuse after a quick key. */
#include "offers.h"

G_DECLARE_FINAL_TYPE(TpPalette, tp_palette, TP, PALETTE, GtkBox)

struct _TpPalette {
    GtkBox parent_instance;
    GtkEditable *search;
    GtkListBox *list;
    GtkScrolledWindow *scroller;
    GtkWidget *window;
    GtkWidget *focus; /* before it opened; weak */
    const TpOffer *chosen;
    guint finishing;
};

G_DEFINE_FINAL_TYPE(TpPalette, tp_palette, GTK_TYPE_BOX)

static const TpOffer *offer_of(void *row)
{
    return g_object_get_data(row, "offer");
}

static GtkWidget *new_row(const TpOffer *offer)
{
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10));
    gtk_box_append(box, gtk_label_new(offer->row->title));
    GtkWidget *group =
        g_object_new(GTK_TYPE_LABEL, "label", offer->group, "hexpand", TRUE, "xalign", 0.0f, NULL);
    gtk_widget_add_css_class(group, "group");
    gtk_box_append(box, group);

    g_autofree char *accelerator = tp_action_accelerator(offer->row);
    guint key;
    GdkModifierType modifiers;
    if (accelerator && gtk_accelerator_parse(accelerator, &key, &modifiers)) {
        g_autofree char *text = gtk_accelerator_get_label(key, modifiers);
        GtkWidget *keys = gtk_label_new(text);
        gtk_widget_add_css_class(keys, "keys");
        gtk_box_append(box, keys);
    }
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   offer->row->title, -1);
    g_object_set_data(G_OBJECT(row), "offer", (void *)offer);
    return row;
}

/* 0 for no match; one in the title counts for more than one that needs the group. */
static int rank(TpPalette *self, const TpOffer *offer)
{
    const char *wanted = gtk_editable_get_text(self->search);
    g_autofree char *words = g_strjoin(" ", offer->row->title, offer->group, NULL);
    return (g_ascii_strcasecmp(wanted, offer->row->title) == 0) +
           g_str_match_string(wanted, offer->row->title, TRUE) +
           g_str_match_string(wanted, words, TRUE);
}

static int compare_rows(GtkListBoxRow *first, GtkListBoxRow *second, void *self)
{
    int difference = rank(self, offer_of(second)) - rank(self, offer_of(first));
    return difference ? difference : (int)(offer_of(first) - offer_of(second));
}

/* Selects the next row that shows, from `index` on in the direction of `step`. */
static void select_from(TpPalette *self, int index, int step)
{
    GtkListBoxRow *row;
    while ((row = gtk_list_box_get_row_at_index(self->list, index)) &&
           !gtk_widget_get_visible(GTK_WIDGET(row)))
        index += step;
    graphene_rect_t bounds;
    if (!row)
        return;
    gtk_list_box_select_row(self->list, row);
    if (gtk_widget_compute_bounds(GTK_WIDGET(row), GTK_WIDGET(self->list), &bounds))
        gtk_adjustment_clamp_page(gtk_scrolled_window_get_vadjustment(self->scroller),
                                  bounds.origin.y, bounds.origin.y + bounds.size.height);
}

static void on_search_changed(TpPalette *self)
{
    gtk_list_box_unselect_all(self->list);
    gtk_list_box_invalidate_sort(self->list);
    GtkListBoxRow *row;
    for (int i = 0; (row = gtk_list_box_get_row_at_index(self->list, i)); i++)
        gtk_widget_set_visible(GTK_WIDGET(row), rank(self, offer_of(row)) > 0);
    select_from(self, 0, 1);
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
}

static gboolean on_key(TpPalette *self, guint key)
{
    GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
    int step = (key == GDK_KEY_Down || key == GDK_KEY_Tab) -
               (key == GDK_KEY_Up || key == GDK_KEY_ISO_Left_Tab);
    if (row && step)
        select_from(self, gtk_list_box_row_get_index(row) + step, step);
    return step != 0;
}

/* Later, since the palette's own event is still being handled when it closes. */
static void finish(void *data)
{
    TpPalette *self = data;
    const TpOffer *chosen = self->chosen;
    GtkWidget *window = self->window;
    self->finishing = 0;
    gtk_overlay_remove_overlay(GTK_OVERLAY(gtk_widget_get_parent(GTK_WIDGET(self))),
                               GTK_WIDGET(self));
    if (chosen)
        tp_offer_run(chosen, window);
}

static void close_palette(TpPalette *self)
{
    if (self->finishing)
        return;
    bool can_return = self->focus && gtk_widget_get_mapped(self->focus);
    gtk_window_set_focus(GTK_WINDOW(self->window), can_return ? self->focus : NULL);
    self->finishing = g_timeout_add_once(0, finish, self);
}

static void on_row_activated(TpPalette *self, GtkListBoxRow *row)
{
    self->chosen = offer_of(row);
    close_palette(self);
}

static void on_enter(TpPalette *self)
{
    if (gtk_list_box_get_selected_row(self->list))
        on_row_activated(self, gtk_list_box_get_selected_row(self->list));
}

static void on_pressed(TpPalette *self, int presses, double x, double y)
{
    if (gtk_widget_pick(GTK_WIDGET(self), x, y, GTK_PICK_DEFAULT) == GTK_WIDGET(self))
        close_palette(self);
}

static void dispose(GObject *object)
{
    g_clear_weak_pointer(&TP_PALETTE(object)->focus);
    g_clear_handle_id(&TP_PALETTE(object)->finishing, g_source_remove);
    G_OBJECT_CLASS(tp_palette_parent_class)->dispose(object);
}

static void tp_palette_class_init(TpPaletteClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/kit/palette.ui");
    gtk_widget_class_bind_template_child(widget_class, TpPalette, search);
    gtk_widget_class_bind_template_child(widget_class, TpPalette, list);
    gtk_widget_class_bind_template_child(widget_class, TpPalette, scroller);
    gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_enter);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_bind_template_callback(widget_class, close_palette);
    gtk_widget_class_bind_template_callback(widget_class, on_pressed);
}

static void tp_palette_init(TpPalette *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void tp_palette_open(GArray *offers, GtkWidget *window, GtkOverlay *overlay)
{
    GtkWidget *last = gtk_widget_get_last_child(GTK_WIDGET(overlay));
    if (TP_IS_PALETTE(last)) {
        if (!TP_PALETTE(last)->finishing)
            return;
        g_source_remove(TP_PALETTE(last)->finishing);
        finish(last);
    }
    TpPalette *self = g_object_new(tp_palette_get_type(), NULL);
    self->window = window;
    g_set_weak_pointer(&self->focus, gtk_window_get_focus(GTK_WINDOW(window)));
    for (unsigned i = 0; i < offers->len; i++) {
        const TpOffer *offer = &g_array_index(offers, TpOffer, i);
        if (tp_offer_enabled(offer))
            gtk_list_box_append(self->list, new_row(offer));
    }
    gtk_list_box_set_sort_func(self->list, compare_rows, self, NULL);
    select_from(self, 0, 1);
    gtk_overlay_add_overlay(overlay, GTK_WIDGET(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->search));
}
