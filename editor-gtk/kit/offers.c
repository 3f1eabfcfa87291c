#include "offers.h"

#include <string.h>

#define SHORTCUTS_IN_COLUMN 11

static const char *const menus[] = {"File", "Edit", "View", "Game", "Help"};

GArray *tp_offers_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(TpOffer));
}

/* NULL if the row is in none. */
static const char *menu_of(const TpActionInfo *row)
{
    for (unsigned i = 0; row->menu && i < G_N_ELEMENTS(menus); i++) {
        if (g_str_has_prefix(row->menu, menus[i]))
            return menus[i];
    }
    return NULL;
}

static bool has_owner(GArray *offers, GtkWidget *owner)
{
    for (unsigned i = 0; i < offers->len; i++) {
        if (g_array_index(offers, TpOffer, i).owner == owner)
            return true;
    }
    return false;
}

void tp_offers_add(GArray *offers, GtkWidget *widget, const char *group, const char *reveal)
{
    GPtrArray *rows = tp_actions_offered(widget);
    unsigned count = rows && !has_owner(offers, widget) ? rows->len : 0;
    for (unsigned i = 0; i < count; i++) {
        const TpActionInfo *row = rows->pdata[i];
        TpOffer offer = {widget, row, group ?: menu_of(row) ?: "General", reveal};
        g_array_insert_val(offers, GTK_IS_WINDOW(widget) ? i : offers->len, offer);
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        tp_offers_add(offers, child, group, reveal);
}

/* GTK tells only an actionable widget whether an action is enabled. */
bool tp_offer_enabled(const TpOffer *offer)
{
    if (!offer->row->action)
        return false;
    GtkWidget *probe = g_object_new(GTK_TYPE_BUTTON, "visible", FALSE, NULL);
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(probe), offer->row->action);
    gtk_widget_set_parent(probe, offer->owner);
    bool enabled = gtk_widget_get_sensitive(probe);
    gtk_widget_unparent(probe);
    return enabled;
}

void tp_offer_run(const TpOffer *offer, GtkWidget *window)
{
    if (offer->reveal)
        tp_action_activate(window, &(TpActionInfo){offer->reveal});
    tp_action_activate(offer->owner, offer->row);
}

/* Menus */

static GMenuItem *new_item(const TpOffer *offer, unsigned index, GtkWidget *window)
{
    g_autoptr(GString) label = g_string_new(offer->row->title);
    g_string_replace(label, "_", "__", 0);
    GMenuItem *item = g_menu_item_new(label->str, offer->row->action);
    if (offer->owner != window)
        g_menu_item_set_action_and_target(item, "win.offer", "u", index);
    g_autofree char *accelerator = tp_action_accelerator(offer->row);
    if (accelerator)
        g_menu_item_set_attribute(item, "accel", "s", accelerator);
    return item;
}

/* Sections are in the order of their first rows, but one that is called "last" comes last. */
static GMenu *new_menu(GArray *offers, const char *name, GtkWidget *window)
{
    GMenu *menu = g_menu_new();
    g_autoptr(GHashTable) sections =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_object_unref);
    int place = 0;
    for (unsigned i = 0; i < offers->len; i++) {
        const TpOffer *offer = &g_array_index(offers, TpOffer, i);
        if (menu_of(offer->row) != name || !offer->row->action)
            continue;
        GMenu *section = g_hash_table_lookup(sections, offer->row->menu);
        if (!section) {
            section = g_menu_new();
            g_hash_table_insert(sections, (char *)offer->row->menu, section);
            g_menu_insert_section(menu, g_str_has_suffix(offer->row->menu, "/last") ? -1 : place++,
                                  NULL, G_MENU_MODEL(section));
        }
        g_autoptr(GMenuItem) item = new_item(offer, i, window);
        g_menu_append_item(section, item);
    }
    return menu;
}

GMenuModel *tp_offers_menus(GArray *offers, GtkWidget *window)
{
    GMenu *bar = g_menu_new();
    for (unsigned i = 0; i < G_N_ELEMENTS(menus); i++) {
        g_autoptr(GMenu) menu = new_menu(offers, menus[i], window);
        g_menu_append_submenu(bar, menus[i], G_MENU_MODEL(menu));
    }
    return G_MENU_MODEL(bar);
}

/* The shortcuts window, which before GTK 4.14 can only be made from XML */

static void add_shortcut(GString *xml, const TpActionInfo *row)
{
    g_autofree char *keys = tp_action_accelerator(row);
    g_autofree char *shortcut = g_markup_printf_escaped(
        "<child><object class='GtkShortcutsShortcut'><property name='title'>%s</property>"
        "<property name='%s'>%s</property></object></child>",
        row->title, gtk_accelerator_parse(keys, NULL, NULL) ? "accelerator" : "subtitle", keys);
    g_string_append(xml, shortcut);
}

/* GTK keeps a group in one column however long it is, so a long one is written as several. */
static void add_group(GString *xml, GArray *offers, const char *title)
{
    g_autofree char *start = g_markup_printf_escaped(
        "<child><object class='GtkShortcutsGroup'><property name='title'>%s</property>", title);
    g_string_append(xml, start);
    for (unsigned i = 0, count = 0; i < offers->len; i++) {
        const TpOffer *offer = &g_array_index(offers, TpOffer, i);
        if (!offer->row->keys || !g_str_equal(offer->group, title))
            continue;
        if (count > 0 && count % SHORTCUTS_IN_COLUMN == 0)
            g_string_append_printf(xml, "</object></child>%s", start);
        add_shortcut(xml, offer->row);
        count++;
    }
    g_string_append(xml, "</object></child>");
}

GtkWindow *tp_offers_shortcuts_window(GArray *offers)
{
    g_autoptr(GString) xml =
        g_string_new("<interface><object class='GtkShortcutsWindow' id='window'>"
                     "<property name='title'>Shortcuts</property><child>"
                     "<object class='GtkShortcutsSection' id='section'><property "
                     "name='max-height'>999</property>"
                     "<property name='section-name'>shortcuts</property>");
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < offers->len; i++) {
        const TpOffer *offer = &g_array_index(offers, TpOffer, i);
        if (offer->row->keys && g_hash_table_add(written, (char *)offer->group))
            add_group(xml, offers, offer->group);
    }
    g_string_append(xml, "</object></child></object></interface>");
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_string(xml->str, -1);
    /* Last: GTK 4.8 shuffles the groups when it adds one to several pages. */
    g_object_set(gtk_builder_get_object(builder, "section"), "max-height", SHORTCUTS_IN_COLUMN + 1,
                 NULL);
    return GTK_WINDOW(gtk_builder_get_object(builder, "window"));
}
