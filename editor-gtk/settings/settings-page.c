#include "settings-page.h"

#include "kit/nodes.h"
#include "kit/questions.h"

struct _TpSettingsPage {
    GtkBox parent_instance;
    GtkLabel *problem;
    GtkWidget *undo; /* NULL if the scene's history serves */
    GtkWidget *last_card;

    TpConnection *connection;
    char *get, *set;
    JsonNode *values;
    GQueue undoings; /* JsonObject: what takes each change back, the newest first */
    GQueue pending;  /* the same for changes that await their answer, the oldest first; or NULL */
    char *merge;     /* of the last change */
};

G_DEFINE_FINAL_TYPE(TpSettingsPage, tp_settings_page, GTK_TYPE_BOX)

static guint loaded_signal;

static void on_read(void *owner, JsonNode *result, TpReply *reply)
{
    TpSettingsPage *self = owner;
    gtk_label_set_text(self->problem, reply->error ? reply->error->message : "");
    gtk_widget_set_visible(GTK_WIDGET(self->problem), reply->error != NULL);
    for (GtkWidget *card = GTK_WIDGET(self->problem); (card = gtk_widget_get_next_sibling(card));)
        gtk_widget_set_sensitive(card, result != NULL);
    if (!result || self->pending.length > 0)
        return;
    g_clear_pointer(&self->values, json_node_unref);
    self->values = json_node_ref(result);
    g_signal_emit(self, loaded_signal, 0, result);
}

static void reload(TpSettingsPage *self)
{
    if (self->undo)
        gtk_widget_set_sensitive(self->undo, self->undoings.length > 0);
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        tp_connection_ask(self->connection, self->get, NULL, self, on_read);
}

JsonNode *tp_settings_page_values(TpSettingsPage *self)
{
    return self->values;
}

/* Changing */

static void on_changed(void *owner, JsonNode *result, TpReply *reply)
{
    TpSettingsPage *self = owner;
    g_autoptr(JsonObject) undoing = g_queue_pop_head(&self->pending);
    if (result && undoing)
        g_queue_push_head(&self->undoings, g_steal_pointer(&undoing));
    reload(self);
}

static JsonObject *present_values_of(TpSettingsPage *self, JsonObject *changes)
{
    JsonObject *present = json_object_new();
    g_autoptr(GList) names = json_object_get_members(changes);
    for (GList *name = names; name; name = name->next) {
        JsonNode *value = tp_json_member(self->values, name->data);
        if (value)
            json_object_set_member(present, name->data, json_node_copy(value));
    }
    return present;
}

static void send_change(TpSettingsPage *self, JsonObject *changes, JsonObject *undoing)
{
    g_queue_push_tail(&self->pending, undoing);
    tp_connection_send(self->connection, self->set, changes, self, on_changed);
    json_object_unref(changes);
}

void tp_settings_page_change(TpSettingsPage *self, JsonObject *changes, const char *merge)
{
    bool continues = merge && g_strcmp0(merge, self->merge) == 0;
    g_free(self->merge);
    self->merge = g_strdup(merge);
    if (merge && !self->undo)
        json_object_set_string_member(changes, "merge", merge);
    send_change(self, changes, self->undo && !continues ? present_values_of(self, changes) : NULL);
}

static void on_undo(TpSettingsPage *self)
{
    if (self->undoings.length > 0)
        send_change(self, g_queue_pop_head(&self->undoings), NULL);
}

static void forget_changes(TpSettingsPage *self)
{
    GQueue *queues[] = {&self->undoings, &self->pending};
    for (unsigned i = 0; i < G_N_ELEMENTS(queues); i++) {
        while (queues[i]->length > 0) {
            g_autoptr(JsonObject) dropped = g_queue_pop_head(queues[i]);
        }
    }
}

/* Cards and forms */

GtkBox *tp_settings_page_add_card(TpSettingsPage *self, const char *title)
{
    GtkWidget *card = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                   8, "css-classes", (const char *[]){"card", NULL}, NULL);
    gtk_box_append(GTK_BOX(card),
                   g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0f, "css-classes",
                                (const char *[]){"heading", NULL}, NULL));
    gtk_box_insert_child_after(GTK_BOX(self), card, self->last_card);
    self->last_card = card;
    return GTK_BOX(card);
}

static const char *member_of(TpForm *form)
{
    return g_object_get_data(G_OBJECT(form), "member");
}

static void on_edited(TpForm *form, const char *field, JsonNode *value, const char *merge,
                      TpSettingsPage *self)
{
    JsonObject *changes = tp_object(field, json_node_copy(value), NULL);
    if (member_of(form))
        changes = tp_object(member_of(form), tp_node_object(changes), NULL);
    tp_settings_page_change(self, changes, merge);
}

static void fill_form(TpForm *form, JsonNode *values)
{
    JsonNode *own = member_of(form) ? tp_json_member(values, member_of(form)) : values;
    bool present = own && JSON_NODE_HOLDS_OBJECT(own);
    gtk_widget_set_visible(GTK_WIDGET(form), present);
    if (present)
        tp_form_set_values(form, own);
}

TpForm *tp_settings_page_add_form(TpSettingsPage *self, GtkBox *card, const char *member,
                                  TpFormOptions options)
{
    options.offers = tp_connection_offers(self->connection);
    TpForm *form = tp_form_new(&options);
    g_object_set_data(G_OBJECT(form), "member", (char *)member);
    g_signal_connect_object(form, "edited", G_CALLBACK(on_edited), self, 0);
    g_signal_connect_object(self, "loaded", G_CALLBACK(fill_form), form, G_CONNECT_SWAPPED);
    gtk_box_append(card, GTK_WIDGET(form));
    return form;
}

/* The widget */

static void finalize(GObject *object)
{
    TpSettingsPage *self = TP_SETTINGS_PAGE(object);
    forget_changes(self);
    g_clear_pointer(&self->values, json_node_unref);
    g_object_unref(self->connection);
    g_free(self->get);
    g_free(self->set);
    g_free(self->merge);
    G_OBJECT_CLASS(tp_settings_page_parent_class)->finalize(object);
}

static void tp_settings_page_class_init(TpSettingsPageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    loaded_signal = g_signal_new("loaded", TP_TYPE_SETTINGS_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void tp_settings_page_init(TpSettingsPage *self)
{
    self->problem = g_object_new(GTK_TYPE_LABEL, "visible", FALSE, "wrap", TRUE, "wrap-mode",
                                 PANGO_WRAP_WORD_CHAR, "xalign", 0.0f, NULL);
    self->last_card = GTK_WIDGET(self->problem);
    gtk_widget_add_css_class(self->last_card, "problem");
    gtk_box_append(GTK_BOX(self), self->last_card);
    gtk_widget_add_css_class(GTK_WIDGET(self), "settings");
    g_signal_connect_after(self, "map", G_CALLBACK(reload), NULL);
}

static void add_undo_row(TpSettingsPage *self, const char *file)
{
    g_autofree char *note = g_strdup_printf("Each change is saved in %s.", file);
    g_autofree char *name = g_strdup_printf("Undo in %s", file);
    GtkWidget *row =
        g_object_new(GTK_TYPE_BOX, "css-classes", (const char *[]){"compact", NULL}, NULL);
    gtk_box_append(GTK_BOX(row),
                   g_object_new(GTK_TYPE_LABEL, "label", note, "wrap", TRUE, "xalign", 0.0f,
                                "hexpand", TRUE, "css-classes",
                                (const char *[]){"dim-label", "caption", NULL}, NULL));
    self->undo = g_object_new(GTK_TYPE_BUTTON, "icon-name", "edit-undo-symbolic", "has-frame",
                              FALSE, "tooltip-text", "Undo the Last Change Here", NULL);
    tp_set_accessible_name(self->undo, name);
    g_signal_connect_swapped(self->undo, "clicked", G_CALLBACK(on_undo), self);
    gtk_box_append(GTK_BOX(row), self->undo);
    gtk_box_prepend(GTK_BOX(self), row);
}

TpSettingsPage *tp_settings_page_new(TpConnection *connection, const char *subject,
                                     const char *file)
{
    TpSettingsPage *self = g_object_new(TP_TYPE_SETTINGS_PAGE, "orientation",
                                        GTK_ORIENTATION_VERTICAL, "spacing", 8, NULL);
    self->connection = g_object_ref(connection);
    self->get = g_strconcat(subject, ".get", NULL);
    self->set = g_strconcat(subject, ".set", NULL);
    if (file)
        add_undo_row(self, file);
    g_signal_connect_object(connection, "about-changed", G_CALLBACK(reload), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(forget_changes), self,
                            G_CONNECT_SWAPPED);
    return self;
}
