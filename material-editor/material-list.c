/* The list at the side. A search is of names, categories and tags, and chooses its first match; one
 * that matches nothing leaves the last material showing. */
#include "pages.h"

#include "kit/swatch.h"
#include "parts.h"

#define TP_TYPE_MATERIAL_LIST (tp_material_list_get_type())
G_DECLARE_FINAL_TYPE(TpMaterialList, tp_material_list, TP, MATERIAL_LIST, AdwBin)

struct _TpMaterialList {
    AdwBin parent_instance;
    TpCatalogue *catalogue;
    GtkEditable *search;
    GtkFilter *filter;
    GtkSingleSelection *selection;
    GtkWidget *view;
    int64_t scrolling_frame;
    bool following; /* the selection is being made to match the catalogue */
};

G_DEFINE_FINAL_TYPE(TpMaterialList, tp_material_list, ADW_TYPE_BIN)

/* Rows */

static void show_row(GtkListItem *item, TpCatalogue *catalogue)
{
    GtkStringObject *object = gtk_list_item_get_item(item);
    const char *name = object ? gtk_string_object_get_string(object) : NULL;
    Material fields;
    if (!name || !tp_materials_fields(tp_catalogue_set(catalogue), name, &fields))
        return;
    GtkWidget *swatch = gtk_widget_get_first_child(gtk_list_item_get_child(item));
    GtkWidget *label = gtk_widget_get_next_sibling(swatch);
    GtkWidget *alert = gtk_widget_get_next_sibling(label);
    bool unsaved = tp_catalogue_is_unsaved(catalogue, TP_SORT_MATERIAL, name);
    g_autofree char *text = g_strconcat(name, unsaved ? " •" : "", NULL);
    const TpProblem *problem =
        tp_catalogue_problem_at(catalogue, (TpSpot){TP_SORT_MATERIAL, name, NULL, TP_NO_RULE});
    tp_swatch_set_color(TP_SWATCH(swatch), fields.color);
    gtk_label_set_text(GTK_LABEL(label), text);
    tp_set_style(label, "heading",
                 tp_materials_layers(tp_catalogue_set(catalogue), TP_SORT_MATERIAL, name) &
                     TP_LAYER_PROJECT);
    gtk_widget_set_visible(alert, problem != NULL);
    gtk_widget_set_tooltip_text(alert, problem ? problem->message : NULL);
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_next_sibling(alert)), fields.category);
}

static void on_setup(TpMaterialList *self, GtkListItem *item)
{
    GtkWidget *swatch = g_object_new(TP_TYPE_SWATCH, "valign", GTK_ALIGN_CENTER, NULL);
    GtkWidget *alert =
        tp_styled(gtk_image_new_from_icon_name("dialog-warning-symbolic"), "warning");
    gtk_list_item_set_child(item, tp_row_of(8, swatch, tp_wide(tp_line("", NULL)), alert,
                                            tp_line("", "dim-label caption"), NULL));
    g_signal_connect_object(self->catalogue, "changed", G_CALLBACK(show_row), item,
                            G_CONNECT_SWAPPED);
}

static void on_bind(TpMaterialList *self, GtkListItem *item)
{
    show_row(item, self->catalogue);
}

/* Searching and choosing */

static gboolean matches(void *object, void *data)
{
    TpMaterialList *self = data;
    const char *name = gtk_string_object_get_string(object);
    const char *wanted = gtk_editable_get_text(self->search);
    Material fields;
    if (!*wanted || !tp_materials_fields(tp_catalogue_set(self->catalogue), name, &fields))
        return true;
    g_autofree char *words = g_strjoin(" ", name, fields.category, fields.tags, NULL);
    return strstr(name, wanted) || g_str_match_string(wanted, words, true);
}

static const char *name_at(TpMaterialList *self, unsigned position)
{
    g_autoptr(GtkStringObject) object =
        g_list_model_get_item(G_LIST_MODEL(self->selection), position);
    return object ? gtk_string_object_get_string(object) : NULL;
}

static unsigned position_of(TpMaterialList *self, const char *name)
{
    for (unsigned i = 0; name_at(self, i); i++) {
        if (g_str_equal(name_at(self, i), name))
            return i;
    }
    return GTK_INVALID_LIST_POSITION;
}

/* Once the list has been laid out: asked sooner, GTK 4.8 leaves rows blank. */
static gboolean scroll_to_choice(GtkWidget *widget, GdkFrameClock *clock, void *unused)
{
    TpMaterialList *self = TP_MATERIAL_LIST(widget);
    if (gdk_frame_clock_get_frame_counter(clock) < self->scrolling_frame)
        return G_SOURCE_CONTINUE;
    unsigned position = gtk_single_selection_get_selected(self->selection);
    GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));
    double row = gtk_adjustment_get_upper(scroll) /
                 MAX(1, g_list_model_get_n_items(G_LIST_MODEL(self->selection)));
    if (position != GTK_INVALID_LIST_POSITION)
        gtk_adjustment_clamp_page(scroll, (position - 0.5) * row, (position + 1.5) * row);
    return G_SOURCE_REMOVE;
}

static void follow_choice(TpMaterialList *self)
{
    unsigned position = position_of(self, tp_catalogue_chosen(self->catalogue));
    self->following = true;
    gtk_single_selection_set_selected(self->selection, position);
    self->following = false;
    GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(self));
    self->scrolling_frame = clock ? gdk_frame_clock_get_frame_counter(clock) + 2 : 0;
    gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_to_choice, NULL, NULL);
}

static void on_selected(TpMaterialList *self)
{
    const char *name = name_at(self, gtk_single_selection_get_selected(self->selection));
    if (name && !self->following)
        tp_catalogue_choose(self->catalogue, name);
}

static void on_search(TpMaterialList *self)
{
    const char *wanted = gtk_editable_get_text(self->search);
    gtk_filter_changed(self->filter, GTK_FILTER_CHANGE_DIFFERENT);
    if (*wanted && name_at(self, 0))
        tp_catalogue_choose(self->catalogue, position_of(self, wanted) != GTK_INVALID_LIST_POSITION
                                                 ? wanted
                                                 : name_at(self, 0));
    follow_choice(self);
}

static void dispose(GObject *object)
{
    G_OBJECT_CLASS(tp_material_list_parent_class)->dispose(object);
    g_clear_object(&TP_MATERIAL_LIST(object)->catalogue);
}

static void tp_material_list_class_init(TpMaterialListClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void tp_material_list_init(TpMaterialList *self)
{
}

GtkWidget *tp_material_list_new(TpCatalogue *catalogue, GtkSearchEntry *search)
{
    TpMaterialList *self = g_object_new(TP_TYPE_MATERIAL_LIST, NULL);
    self->catalogue = g_object_ref(catalogue);
    self->search = GTK_EDITABLE(search);
    self->filter = GTK_FILTER(gtk_custom_filter_new(matches, self, NULL));
    GListModel *names = G_LIST_MODEL(g_object_ref(tp_catalogue_names(catalogue, TP_SORT_MATERIAL)));
    g_autoptr(GtkFilterListModel) found = gtk_filter_list_model_new(names, self->filter);
    self->selection = g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect",
                                   TRUE, "model", found, NULL);
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(on_setup), self);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(on_bind), self);
    self->view = tp_styled(gtk_list_view_new(GTK_SELECTION_MODEL(self->selection), factory),
                           "navigation-sidebar materials");
    tp_set_accessible_name(self->view, "Materials");
    adw_bin_set_child(ADW_BIN(self),
                      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view,
                                   "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand", TRUE, NULL));

    g_signal_connect_object(self->selection, "selection-changed", G_CALLBACK(on_selected), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(search, "search-changed", G_CALLBACK(on_search), self,
                            G_CONNECT_SWAPPED);
    tp_update_while_shown(self, catalogue, "chosen", follow_choice);
    return GTK_WIDGET(self);
}
