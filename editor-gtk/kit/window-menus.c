#include "window-menus.h"

#include "preferences.h"
#include "questions.h"

typedef struct {
    GtkWidget *window;
    GtkOverlay *overlay;
    GArray *offers;
} Menus;

static void run_offer(GSimpleAction *action, GVariant *parameter, void *data)
{
    Menus *menus = data;
    unsigned index = g_variant_get_uint32(parameter);
    if (index < menus->offers->len && g_array_index(menus->offers, TpOffer, index).row->action)
        tp_offer_run(&g_array_index(menus->offers, TpOffer, index), menus->window);
}

static void open_palette(GSimpleAction *action, GVariant *parameter, void *data)
{
    Menus *menus = data;
    if (!gtk_window_is_active(GTK_WINDOW(menus->window)))
        gtk_window_present(GTK_WINDOW(menus->window));
    tp_palette_open(menus->offers, menus->window, menus->overlay);
}

static void show_shortcuts(GSimpleAction *action, GVariant *parameter, void *data)
{
    Menus *menus = data;
    GtkWindow *shortcuts = tp_offers_shortcuts_window(menus->offers);
    g_object_set(shortcuts, "transient-for", menus->window, "modal", TRUE, "destroy-with-parent",
                 TRUE, NULL);
    gtk_window_present(shortcuts);
}

static void apply_theme(GSimpleAction *action, const char *theme)
{
    bool light = g_strcmp0(theme, "light") == 0;
    bool dark = g_strcmp0(theme, "dark") == 0;
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       light  ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                       : dark ? ADW_COLOR_SCHEME_FORCE_DARK
                                              : ADW_COLOR_SCHEME_PREFER_DARK);
    g_simple_action_set_state(action, g_variant_new_string(light || dark ? theme : "system"));
}

static void change_theme(GSimpleAction *action, GVariant *state, void *data)
{
    apply_theme(action, g_variant_get_string(state, NULL));
    tp_preference_set("theme", g_variant_get_string(state, NULL));
}

static void on_text_editor_named(void *window, const char *command, const char *subject)
{
    tp_preference_set("text-editor", command);
}

static void choose_text_editor(GSimpleAction *action, GVariant *parameter, void *data)
{
    Menus *menus = data;
    g_autofree char *command = tp_preference("text-editor");
    tp_ask_for_text(menus->window,
                    &(TpQuestion){"Text Editor",
                                  "The command that opens scripts, such as “code” or “xterm -e vim "
                                  "+%l %f”, where %f is the file and %l the line. Leave it empty "
                                  "for the desktop’s own.",
                                  .answers = {{"set", "_Set", ADW_RESPONSE_SUGGESTED}}},
                    command ?: "", menus->window, on_text_editor_named);
}

static void show_about(GSimpleAction *action, GVariant *parameter, void *data)
{
    adw_show_about_window(GTK_WINDOW(((Menus *)data)->window), "application-name",
                          g_get_application_name(), "application-icon",
                          gtk_window_get_default_icon_name(), "version", TP_VERSION, NULL);
}

void tp_window_menus_offer(GtkApplicationWindow *window)
{
    static const TpActionInfo rows[] = {
        {"win.text-editor", "Choose the Text Editor…", NULL, "Edit/last"},
        {"win.theme::system", "System Style", NULL, "View/last"},
        {"win.theme::light", "Light Style", NULL, "View/last"},
        {"win.theme::dark", "Dark Style", NULL, "View/last"},
        {"win.palette", "Command Palette", "<Control><Shift>p|<Control>k", "Help", .eager = true},
        {"win.shortcuts", "Keyboard Shortcuts", "<Control>question|F1", "Help", .eager = true},
        {"win.about", "About", NULL, "Help/last"},
    };
    tp_actions_offer(GTK_WIDGET(window), rows, G_N_ELEMENTS(rows));
}

void tp_window_menus_add(GtkApplicationWindow *window, GArray *offers, GtkPopoverMenuBar *bar,
                         GtkOverlay *overlay)
{
    static const GActionEntry entries[] = {
        {"offer", run_offer, "u"},           {"palette", open_palette},
        {"shortcuts", show_shortcuts},       {"theme", NULL, "s", "'system'", change_theme},
        {"text-editor", choose_text_editor}, {"about", show_about},
    };
    Menus *menus = g_new(Menus, 1);
    *menus = (Menus){GTK_WIDGET(window), overlay, offers};
    g_object_set_data_full(G_OBJECT(window), "menus", menus, g_free);
    g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), menus);

    g_autofree char *theme = tp_preference("theme");
    apply_theme(G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window), "theme")), theme);
    g_autoptr(GMenuModel) model = tp_offers_menus(offers, menus->window);
    gtk_popover_menu_bar_set_menu_model(bar, model);
}
