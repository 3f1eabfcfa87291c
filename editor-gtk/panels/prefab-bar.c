#include "prefab-bar.h"

#include "component-card.h"
#include "kit/fields/value-text.h"
#include "kit/nodes.h"
#include "kit/questions.h"

struct _TpPrefabBar {
    GtkBox parent_instance;
    GtkButton *open;
    GtkLabel *file;
    GtkMenuButton *menu;

    TpConnection *connection;
    char *id;
    char *asked;   /* the id whose answer is on its way */
    bool outdated; /* something changed since */
    JsonNode *overrides;
};

G_DEFINE_FINAL_TYPE(TpPrefabBar, tp_prefab_bar, GTK_TYPE_BOX)

static guint changed_signal;

JsonNode *tp_prefab_bar_overrides(TpPrefabBar *self)
{
    return self->overrides;
}

static unsigned count_overrides(JsonNode *overrides)
{
    unsigned count = tp_array_length(tp_json_member(overrides, "added")) +
                     tp_array_length(tp_json_member(overrides, "removed"));
    g_autoptr(GList) components =
        json_object_get_values(json_node_get_object(tp_json_member(overrides, "fields")));
    for (GList *fields = components; fields; fields = fields->next)
        count += tp_array_length(fields->data);
    return count;
}

static void show_prefab(TpPrefabBar *self, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    gtk_label_set_text(self->file, name);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(self->open), "s", path);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(self->open), "editor.open-asset");

    unsigned count = count_overrides(self->overrides);
    g_autofree char *label = g_strdup_printf("%u override%s", count, count == 1 ? "" : "s");
    gtk_menu_button_set_label(self->menu, label);
    gtk_widget_set_sensitive(GTK_WIDGET(self->menu), count > 0);

    g_autoptr(GMenu) menu = g_menu_new();
    tp_add_override_items(menu, "", "");
    g_auto(GStrv) removed = tp_texts_from_json(tp_json_member(self->overrides, "removed"));
    for (char **component = removed; *component; component++) {
        g_autoptr(GMenu) section = g_menu_new();
        g_autofree char *title = g_strconcat(*component, " Is Removed", NULL);
        tp_add_override_items(section, *component, "");
        g_menu_append_section(menu, title, G_MENU_MODEL(section));
    }
    gtk_menu_button_set_menu_model(self->menu, G_MENU_MODEL(menu));
}

static void take_overrides(TpPrefabBar *self, JsonNode *answer)
{
    const char *path = tp_json_string(tp_json_member(answer, "prefab"));
    if (path ? self->overrides && json_node_equal(self->overrides, answer) : !self->overrides)
        return;
    g_clear_pointer(&self->overrides, json_node_unref);
    self->overrides = path ? json_node_ref(answer) : NULL;
    gtk_widget_set_visible(GTK_WIDGET(self), path != NULL);
    if (path)
        show_prefab(self, path);
    g_signal_emit(self, changed_signal, 0);
}

static void ask(TpPrefabBar *self);

static void on_answered(void *owner, JsonNode *result, TpReply *reply)
{
    TpPrefabBar *self = owner;
    g_autofree char *asked = g_steal_pointer(&self->asked);
    if (g_strcmp0(asked, self->id) == 0)
        take_overrides(self, result);
    if (self->outdated)
        ask(self);
}

static void ask(TpPrefabBar *self)
{
    self->outdated = self->asked != NULL;
    if (self->asked || !self->id || !tp_connection_game(self->connection))
        return;
    self->asked = g_strdup(self->id);
    g_autoptr(JsonObject) arguments = tp_object("id", tp_node_text(self->id), NULL);
    tp_connection_ask(self->connection, "prefab.overrides", arguments, self, on_answered);
}

void tp_prefab_bar_follow(TpPrefabBar *self, const char *id)
{
    if (g_strcmp0(self->id, id) != 0) {
        g_free(self->id);
        self->id = g_strdup(id);
        take_overrides(self, NULL);
    }
    ask(self);
}

static void on_state_changed(TpPrefabBar *self)
{
    g_clear_pointer(&self->asked, g_free);
}

void tp_prefab_bar_set_connection(TpPrefabBar *self, TpConnection *connection)
{
    self->connection = g_object_ref(connection);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
}

static void finalize(GObject *object)
{
    TpPrefabBar *self = TP_PREFAB_BAR(object);
    g_clear_object(&self->connection);
    g_clear_pointer(&self->overrides, json_node_unref);
    g_free(self->id);
    g_free(self->asked);
    G_OBJECT_CLASS(tp_prefab_bar_parent_class)->finalize(object);
}

static void tp_prefab_bar_class_init(TpPrefabBarClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", TP_TYPE_PREFAB_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void tp_prefab_bar_init(TpPrefabBar *self)
{
    self->file =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
    GtkBox *content = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
    gtk_box_append(content, gtk_image_new_from_icon_name("package-x-generic-symbolic"));
    gtk_box_append(content, GTK_WIDGET(self->file));
    self->open =
        g_object_new(GTK_TYPE_BUTTON, "child", content, "has-frame", FALSE, "hexpand", TRUE,
                     "halign", GTK_ALIGN_START, "tooltip-text", "Open the Prefab", NULL);
    self->menu = g_object_new(GTK_TYPE_MENU_BUTTON, "has-frame", FALSE, NULL);
    tp_set_accessible_name(GTK_WIDGET(self->open), "Open the prefab");
    tp_set_accessible_name(GTK_WIDGET(self->menu), "Overrides");
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->open));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->menu));
    g_object_set(self, "visible", FALSE, "css-classes",
                 (const char *[]){"horizontal", "prefab-bar", "compact", NULL}, NULL);
}
