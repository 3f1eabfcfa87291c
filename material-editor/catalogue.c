/* The arena says only that the set has changed, so every material is read again: one round of
 * questions at a time, and none while the user's own edits are still on their way. */
#include "catalogue.h"

#include "kit/fields/value-text.h"

#include <tephra/materials.h>

struct _TpMaterialItem {
    GObject parent_instance;
    char *name;
    JsonNode *fields;
};

struct _TpCatalogue {
    GObject parent_instance;
    TpConnection *connection;
    GListStore *items;
    GHashTable *by_name;
    GtkStringList *categories; /* owned by the connection's offers */
    unsigned unanswered;
    bool outdated; /* something changed during this round */
    bool edited;   /* by the user, so that the answers of this round are too old to show */
};

G_DEFINE_FINAL_TYPE(TpMaterialItem, tp_material_item, G_TYPE_OBJECT)
G_DEFINE_FINAL_TYPE(TpCatalogue, tp_catalogue, G_TYPE_OBJECT)

static guint changed_signal;

/* Items */

const char *tp_material_item_name(TpMaterialItem *self)
{
    return self->name;
}

JsonNode *tp_material_item_fields(TpMaterialItem *self)
{
    return self->fields;
}

TpColor tp_material_item_color(TpMaterialItem *self)
{
    return self->fields ? tp_color_from_json(tp_json_member(self->fields, "color")) : (TpColor){0};
}

const char *tp_material_item_text(TpMaterialItem *self, const char *field)
{
    const char *text = tp_json_string(tp_json_member(self->fields, field));
    return text ? text : "";
}

static void item_get_property(GObject *object, guint id, GValue *value, GParamSpec *property)
{
    g_value_set_string(value, TP_MATERIAL_ITEM(object)->name);
}

static void item_finalize(GObject *object)
{
    TpMaterialItem *self = TP_MATERIAL_ITEM(object);
    g_free(self->name);
    g_clear_pointer(&self->fields, json_node_unref);
    G_OBJECT_CLASS(tp_material_item_parent_class)->finalize(object);
}

static void tp_material_item_class_init(TpMaterialItemClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->get_property = item_get_property;
    object_class->finalize = item_finalize;
    g_object_class_install_property(object_class, 1,
                                    g_param_spec_string("name", NULL, NULL, "", G_PARAM_READABLE));
    changed_signal = g_signal_new("changed", TP_TYPE_MATERIAL_ITEM, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void tp_material_item_init(TpMaterialItem *self)
{
}

/* Reading */

static void read_all(TpCatalogue *self);

static void on_material(void *owner, JsonNode *result, TpReply *reply)
{
    TpCatalogue *self = owner;
    const char *name = tp_json_string(tp_json_member(result, "name"));
    TpMaterialItem *item = name ? g_hash_table_lookup(self->by_name, name) : NULL;
    if (item && !(self->edited && item->fields)) {
        g_clear_pointer(&item->fields, json_node_unref);
        item->fields = json_node_ref(result);
        g_signal_emit(item, changed_signal, 0);
    }
    if (--self->unanswered == 0 && self->outdated && result)
        read_all(self);
}

static void read_all(TpCatalogue *self)
{
    self->outdated = true;
    if (self->unanswered > 0 || !tp_connection_settled(self->connection) ||
        !tp_connection_game(self->connection))
        return;
    self->outdated = false;
    self->edited = false;

    GtkStringList *names = tp_connection_materials(self->connection);
    for (; gtk_string_list_get_string(names, self->unanswered); self->unanswered++) {
        g_autoptr(JsonObject) arguments = json_object_new();
        json_object_set_string_member(arguments, "name",
                                      gtk_string_list_get_string(names, self->unanswered));
        tp_connection_ask(self->connection, "material.get", arguments, self, on_material);
    }
}

static int compare_items(const void *a, const void *b, void *data)
{
    return g_strcmp0(((const TpMaterialItem *)a)->name, ((const TpMaterialItem *)b)->name);
}

static void on_names_changed(TpCatalogue *self)
{
    GtkStringList *names = tp_connection_materials(self->connection);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    const char *name;
    for (unsigned i = 0; (name = gtk_string_list_get_string(names, i)); i++) {
        g_hash_table_add(listed, (char *)name);
        if (g_hash_table_contains(self->by_name, name))
            continue;
        g_autoptr(TpMaterialItem) item = g_object_new(TP_TYPE_MATERIAL_ITEM, NULL);
        item->name = g_strdup(name);
        g_hash_table_insert(self->by_name, item->name, item);
        g_list_store_insert_sorted(self->items, item, compare_items, NULL);
    }
    for (unsigned i = g_list_model_get_n_items(G_LIST_MODEL(self->items)); i-- > 0;) {
        g_autoptr(TpMaterialItem) item = g_list_model_get_item(G_LIST_MODEL(self->items), i);
        if (!g_hash_table_contains(listed, item->name)) {
            g_hash_table_remove(self->by_name, item->name);
            g_list_store_remove(self->items, i);
        }
    }
    read_all(self);
}

static void read_categories(TpCatalogue *self, const char *project)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpMaterials) materials = tp_materials_load(project, diagnostics);
    if (!materials) {
        /* A file was broken after the game had read it. The built-in ones are still right. */
        g_autoptr(TpDiagnostics) none = tp_diagnostics_new();
        materials = tp_materials_load(NULL, none);
    }
    g_auto(GStrv) names = tp_materials_category_names(materials);
    gtk_string_list_splice(self->categories, 0,
                           g_list_model_get_n_items(G_LIST_MODEL(self->categories)),
                           (const char *const *)names);
}

static void on_state_changed(TpCatalogue *self)
{
    self->unanswered = 0;
    const TpGameInfo *game = tp_connection_game(self->connection);
    if (game)
        read_categories(self, game->project);
}

/* Editing */

void tp_catalogue_set_field(TpCatalogue *self, const char *material, const char *field,
                            JsonNode *value, const char *merge)
{
    g_autoptr(JsonObject) arguments = json_object_new();
    json_object_set_string_member(arguments, "name", material);
    json_object_set_member(arguments, field, json_node_copy(value));
    if (merge)
        json_object_set_string_member(arguments, "merge", merge);
    self->edited = true;
    tp_connection_send(self->connection, "material.set", arguments, NULL, NULL);
}

TpConnection *tp_catalogue_connection(TpCatalogue *self)
{
    return self->connection;
}

GListModel *tp_catalogue_items(TpCatalogue *self)
{
    return G_LIST_MODEL(self->items);
}

static void finalize(GObject *object)
{
    TpCatalogue *self = TP_CATALOGUE(object);
    g_hash_table_unref(self->by_name);
    g_object_unref(self->items);
    g_object_unref(self->connection);
    G_OBJECT_CLASS(tp_catalogue_parent_class)->finalize(object);
}

static void tp_catalogue_class_init(TpCatalogueClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_catalogue_init(TpCatalogue *self)
{
    self->items = g_list_store_new(TP_TYPE_MATERIAL_ITEM);
    self->by_name = g_hash_table_new(g_str_hash, g_str_equal);
}

TpCatalogue *tp_catalogue_new(TpConnection *connection)
{
    TpCatalogue *self = g_object_new(TP_TYPE_CATALOGUE, NULL);
    self->connection = g_object_ref(connection);
    self->categories = gtk_string_list_new(NULL);
    g_hash_table_insert(tp_connection_offers(connection), "category", self->categories);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection, "materials-changed", G_CALLBACK(read_all), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(tp_connection_materials(connection), "items-changed",
                            G_CALLBACK(on_names_changed), self, G_CONNECT_SWAPPED);
    return self;
}
