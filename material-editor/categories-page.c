/* The categories: where each one's cells try to move, on a grid of directions, and which others
 * they may swap with to get there. */
#include "pages.h"

#include "field-row.h"
#include "kit/swatch.h"
#include "parts.h"

#include <tephra/material-layout.h>

#define MOST_MEMBERS 60

#define TP_TYPE_CATEGORIES_PAGE (tp_categories_page_get_type())
G_DECLARE_FINAL_TYPE(TpCategoriesPage, tp_categories_page, TP, CATEGORIES_PAGE, AdwBin)

struct _TpCategoriesPage {
    AdwBin parent_instance;
    TpCatalogue *catalogue;
    char *category; /* the one that is wanted, which may not be there yet */
    char *shown;
    uint32_t urges; /* as last shown or clicked */
    bool showing;

    GtkWidget *tabs;
    GtkWidget *title;
    GtkWidget *layers;
    GtkMenuButton *more;
    GtkWidget *problem;
    GtkWidget *arrows[TP_DIRECTIONS];
    GtkWidget *swaps;
    GtkWidget *members;
    GPtrArray *rows; /* TpFieldRow */
};

G_DEFINE_FINAL_TYPE(TpCategoriesPage, tp_categories_page, ADW_TYPE_BIN)

/* In the order of TP_DIRECTION_NAMES. */
static const struct {
    const char *name, *arrow;
    int column, row;
} directions[TP_DIRECTIONS] = {
    {"Down", "↓", 1, 2},    {"Down left", "↙", 0, 2}, {"Down right", "↘", 2, 2},
    {"Left", "←", 0, 1},    {"Right", "→", 2, 1},     {"Up", "↑", 1, 0},
    {"Up left", "↖", 0, 0}, {"Up right", "↗", 2, 0},
};

static const char *const choices[] = {"never", "3rd", "2nd", "1st"};

static void on_edited(TpCategoriesPage *self, const char *field, JsonNode *value, const char *merge)
{
    if (self->shown &&
        tp_materials_layers(tp_catalogue_set(self->catalogue), TP_SORT_CATEGORY, self->shown))
        tp_catalogue_set_field(self->catalogue,
                               (TpSpot){TP_SORT_CATEGORY, self->shown, field, TP_NO_RULE}, value,
                               merge);
}

/* Moves */

static void show_arrows(TpCategoriesPage *self)
{
    for (unsigned i = 0; i < TP_DIRECTIONS; i++) {
        uint32_t urge = tp_urge(self->urges, i);
        g_autofree char *style = g_strdup_printf("urge-%u", urge);
        g_autofree char *name = g_strdup_printf("%s: %s", directions[i].name, choices[urge]);
        GtkWidget *words = gtk_button_get_child(GTK_BUTTON(self->arrows[i]));
        gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(words)), choices[urge]);
        gtk_widget_set_css_classes(self->arrows[i], (const char *[]){"direction", style, NULL});
        tp_set_accessible_name(self->arrows[i], name);
    }
}

/* From never to the first choice, and on down to never. */
static void on_arrow_clicked(TpCategoriesPage *self, GtkWidget *button)
{
    unsigned direction = 0;
    while (self->arrows[direction] != button)
        direction++;
    uint32_t urge = (tp_urge(self->urges, direction) + TP_FIRST_URGE) & 3;
    self->urges = (self->urges & ~(3u << 2 * direction)) | urge << 2 * direction;
    show_arrows(self);
    g_autoptr(GString) text = g_string_new(NULL);
    tp_write_moves(self->urges, text);
    g_autoptr(JsonNode) moves = tp_json_from_text(text->str, -1, NULL);
    on_edited(self, "moves", moves, NULL);
}

/* Swaps */

static void on_swap_toggled(TpCategoriesPage *self)
{
    if (self->showing)
        return;
    JsonArray *names = json_array_new();
    for (GtkWidget *row = gtk_widget_get_first_child(self->swaps); row;
         row = gtk_widget_get_next_sibling(row)) {
        GtkCheckButton *check = GTK_CHECK_BUTTON(gtk_widget_get_first_child(row));
        if (gtk_check_button_get_active(check))
            json_array_add_string_element(names, gtk_check_button_get_label(check));
    }
    g_autoptr(JsonNode) value = json_node_new(JSON_NODE_ARRAY);
    json_node_take_array(value, names);
    on_edited(self, "swapsWith", value, NULL);
}

static void show_swaps(TpCategoriesPage *self, const Category *fields)
{
    const TpMaterials *set = tp_catalogue_set(self->catalogue);
    for (GtkWidget *row = gtk_widget_get_first_child(self->swaps); row;
         row = gtk_widget_get_next_sibling(row)) {
        GtkCheckButton *check = GTK_CHECK_BUTTON(gtk_widget_get_first_child(row));
        bool swaps = tp_materials_swap(set, self->shown, gtk_check_button_get_label(check));
        gtk_check_button_set_active(check, swaps);
        gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(row)),
                           !swaps                                      ? ""
                           : fields->displaces == TP_DISPLACES_LIGHTER ? "if that is lighter"
                                                                       : "if that is heavier");
    }
}

/* The page */

static void list_categories(TpCategoriesPage *self)
{
    tp_remove_children(self->tabs);
    tp_remove_children(self->swaps);
    GtkStringList *names = tp_catalogue_names(self->catalogue, TP_SORT_CATEGORY);
    const char *name;
    for (unsigned i = 0; (name = gtk_string_list_get_string(names, i)); i++) {
        GtkWidget *tab =
            g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", tp_line(name, NULL), "name", name, NULL);
        tp_set_accessible_name(tab, name);
        gtk_list_box_append(GTK_LIST_BOX(self->tabs), tab);
        GtkWidget *check = gtk_check_button_new_with_label(name);
        g_signal_connect_swapped(check, "toggled", G_CALLBACK(on_swap_toggled), self);
        gtk_box_append(GTK_BOX(self->swaps),
                       tp_row_of(8, check, tp_line("", "dim-label caption"), NULL));
    }
}

static void show_members(TpCategoriesPage *self)
{
    const TpMaterials *set = tp_catalogue_set(self->catalogue);
    tp_remove_children(self->members);
    g_auto(GStrv) names = tp_materials_names(set);
    unsigned count = 0;
    for (char **name = names; *name; name++) {
        Material fields;
        tp_materials_fields(set, *name, &fields);
        if (!g_str_equal(fields.category, self->shown) || count++ >= MOST_MEMBERS)
            continue;
        TpSwatch *swatch = g_object_new(TP_TYPE_SWATCH, "valign", GTK_ALIGN_CENTER, NULL);
        tp_swatch_set_color(swatch, fields.color);
        GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child",
                                         tp_row_of(6, swatch, tp_line(*name, NULL), NULL), NULL);
        tp_set_accessible_name(button, *name);
        tp_lead_to(button, TP_SORT_MATERIAL, *name, TP_NO_RULE);
        gtk_flow_box_append(GTK_FLOW_BOX(self->members), tp_styled(button, "flat member"));
    }
    g_autofree char *more =
        count ? g_strdup_printf("and %u more", count - MOST_MEMBERS) : g_strdup("None yet");
    if (count == 0 || count > MOST_MEMBERS)
        gtk_flow_box_append(GTK_FLOW_BOX(self->members), tp_line(more, "dim-label"));
}

static void update(TpCategoriesPage *self)
{
    const TpMaterials *set = tp_catalogue_set(self->catalogue);
    Material chosen;
    TpCategoryFacts facts;
    tp_materials_fields(set, tp_catalogue_chosen(self->catalogue), &chosen);
    const char *name = self->category && tp_materials_category(set, self->category, &facts)
                           ? self->category
                           : chosen.category;
    if (g_strcmp0(name, self->shown) != 0) {
        tp_finish_typing(self);
        g_free(self->shown);
        self->shown = g_strdup(name);
    }
    tp_materials_category(set, name, &facts);
    self->showing = true;
    for (GtkWidget *tab = gtk_widget_get_first_child(self->tabs); tab;
         tab = gtk_widget_get_next_sibling(tab)) {
        if (g_str_equal(gtk_widget_get_name(tab), name))
            gtk_list_box_select_row(GTK_LIST_BOX(self->tabs), GTK_LIST_BOX_ROW(tab));
    }
    g_autofree char *title = g_strconcat(
        name, tp_catalogue_is_unsaved(self->catalogue, TP_SORT_CATEGORY, name) ? " •" : "", NULL);
    g_autoptr(GMenuModel) menu = tp_definition_menu(self->catalogue, TP_SORT_CATEGORY, name);
    gtk_label_set_text(GTK_LABEL(self->title), title);
    gtk_label_set_text(GTK_LABEL(self->layers),
                       tp_layers_text(tp_materials_layers(set, TP_SORT_CATEGORY, name)));
    gtk_menu_button_set_menu_model(self->more, menu);
    tp_show_problem(self->problem,
                    tp_catalogue_problem_at(self->catalogue,
                                            (TpSpot){TP_SORT_CATEGORY, name, NULL, TP_NO_RULE}));
    self->urges = facts.urges;
    show_arrows(self);
    show_swaps(self, &facts.fields);

    Category defaults;
    tp_settings_init(TP_TYPE(Category), &defaults);
    for (unsigned i = 0; i < self->rows->len; i++) {
        const TpField *field = tp_field_row_field(self->rows->pdata[i]);
        g_autoptr(JsonNode) value = tp_field_json(field, &facts.fields);
        g_autoptr(JsonNode) plain = tp_field_json(field, &defaults);
        tp_field_row_show(self->rows->pdata[i], value,
                          json_node_equal(value, plain) ? "default" : NULL, NULL);
    }
    tp_settings_clear(TP_TYPE(Category), &defaults);
    show_members(self);
    self->showing = false;
}

void tp_categories_page_show(GtkWidget *page, const char *category)
{
    TpCategoriesPage *self = TP_CATEGORIES_PAGE(page);
    g_free(self->category);
    self->category = g_strdup(category);
    update(self);
}

static void on_tab_selected(TpCategoriesPage *self, GtkWidget *tab)
{
    if (tab && !self->showing && gtk_widget_get_mapped(tab))
        tp_categories_page_show(GTK_WIDGET(self), gtk_widget_get_name(tab));
}

static void on_chosen(TpCategoriesPage *self)
{
    g_clear_pointer(&self->category, g_free);
}

/* Building */

static GtkWidget *section(const char *title, GtkWidget *content, const char *help)
{
    GtkWidget *card = tp_styled(
        tp_column_of(8, content, help ? tp_paragraph(help, "caption dim-label") : NULL, NULL),
        "card properties");
    gtk_widget_set_vexpand(card, help != NULL);
    return tp_wide(tp_column_of(6, tp_line(title, "section"), card, NULL));
}

static GtkWidget *build_grid(TpCategoriesPage *self)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 4, "halign",
                                 GTK_ALIGN_CENTER, NULL);
    for (unsigned i = 0; i < TP_DIRECTIONS; i++) {
        GtkWidget *words = tp_column_of(0, tp_styled(gtk_label_new(directions[i].arrow), "arrow"),
                                        tp_styled(gtk_label_new(""), "caption"), NULL);
        self->arrows[i] = g_object_new(GTK_TYPE_BUTTON, "child", words, NULL);
        g_signal_connect_swapped(self->arrows[i], "clicked", G_CALLBACK(on_arrow_clicked), self);
        gtk_grid_attach(grid, self->arrows[i], directions[i].column, directions[i].row, 1, 1);
    }
    gtk_grid_attach(grid, tp_styled(gtk_label_new("cell"), "grid-middle"), 1, 1, 1, 1);
    return GTK_WIDGET(grid);
}

static GtkWidget *build_fields(TpCategoriesPage *self)
{
    GtkWidget *fields = tp_column_of(5, NULL);
    const TpType *type = TP_TYPE(Category);
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        TpFieldRow *row = tp_field_row_new(self->catalogue, field, "Category", TP_ROW_EXPLAINED);
        g_signal_connect_swapped(row, "edited", G_CALLBACK(on_edited), self);
        g_ptr_array_add(self->rows, row);
        gtk_box_append(GTK_BOX(fields), GTK_WIDGET(row));
    }
    return fields;
}

static void build(TpCategoriesPage *self)
{
    self->tabs = tp_styled(gtk_list_box_new(), "navigation-sidebar materials");
    self->title = tp_line("", "title-2");
    self->layers = tp_styled(g_object_new(GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, NULL),
                             "origin inherited");
    self->more = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic", NULL);
    self->problem = tp_paragraph("", NULL);
    self->swaps = tp_styled(tp_column_of(0, NULL), "form");
    self->members = g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE,
                                 "max-children-per-line", 6, NULL);
    tp_set_accessible_name(self->tabs, "Category list");
    g_signal_connect_swapped(self->tabs, "row-selected", G_CALLBACK(on_tab_selected), self);
    tp_set_accessible_name(self->more, "Category menu");
    GtkWidget *add = g_object_new(GTK_TYPE_BUTTON, "label", "New…", "action-name",
                                  "materials.new-category", NULL);

    GtkWidget *motion = tp_row_of(
        14,
        section("Moves", build_grid(self),
                "Click a direction to change its priority. Among equals, chance decides."),
        section("Swaps with", self->swaps, "A cell moves only into a cell of these."), NULL);
    gtk_widget_set_vexpand(motion, false);
    GtkWidget *page =
        tp_column_of(12,
                     tp_row_of(10, self->title, self->layers, tp_wide(tp_row_of(0, NULL)),
                               tp_styled(self->more, "flat"), NULL),
                     self->problem, motion, section("Behaviour", build_fields(self), NULL),
                     section("Materials", self->members, NULL), NULL);
    GtkWidget *side = tp_column_of(0, tp_scrolled(self->tabs), tp_styled(add, "flat"), NULL);
    gtk_widget_set_size_request(side, 116, -1);
    adw_bin_set_child(ADW_BIN(self),
                      tp_row_of(0, side, gtk_separator_new(GTK_ORIENTATION_VERTICAL),
                                tp_wide(tp_scrolled(tp_styled(page, "page"))), NULL));
}

static void finalize(GObject *object)
{
    TpCategoriesPage *self = TP_CATEGORIES_PAGE(object);
    g_object_unref(self->catalogue);
    g_ptr_array_unref(self->rows);
    g_free(self->category);
    g_free(self->shown);
    G_OBJECT_CLASS(tp_categories_page_parent_class)->finalize(object);
}

static void tp_categories_page_class_init(TpCategoriesPageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_categories_page_init(TpCategoriesPage *self)
{
    self->rows = g_ptr_array_new();
}

GtkWidget *tp_categories_page_new(TpCatalogue *catalogue)
{
    TpCategoriesPage *self = g_object_new(TP_TYPE_CATEGORIES_PAGE, NULL);
    self->catalogue = g_object_ref(catalogue);
    build(self);
    list_categories(self);
    g_signal_connect_object(tp_catalogue_names(catalogue, TP_SORT_CATEGORY), "items-changed",
                            G_CALLBACK(list_categories), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(catalogue, "chosen", G_CALLBACK(on_chosen), self, G_CONNECT_SWAPPED);
    tp_update_while_shown(self, catalogue, "changed", update);
    tp_update_while_shown(self, catalogue, "chosen", update);
    return GTK_WIDGET(self);
}
