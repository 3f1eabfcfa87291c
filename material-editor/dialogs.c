/* Making, copying, renaming and deleting materials, categories, tags and experiments, and finding
 * what uses them. A name is checked as it is typed, against the tool's copy of the set. */
#include "dialogs.h"

#include "kit/fields/value-text.h"
#include "kit/open-file.h"
#include "pages.h"

#define MOST_USAGES 200

/* Dialogs */

static void free_asking(void *data)
{
    TpAsking *asking = data;
    g_object_unref(asking->catalogue);
    g_free(asking->name);
    g_free(asking);
}

static void on_response(TpAsking *asking, const char *response)
{
    if (g_str_equal(response, "go"))
        asking->go(asking);
}

TpAsking *tp_asking_new(GtkWidget *parent, const TpAsking *given, const char *heading,
                        const char *verb)
{
    TpAsking *asking = g_memdup2(given, sizeof *given);
    g_object_ref(asking->catalogue);
    asking->name = g_strdup(given->name);
    asking->body = GTK_BOX(tp_column_of(8, NULL));
    asking->dialog = ADW_MESSAGE_DIALOG(
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(parent)), heading, NULL));
    g_object_set(asking->dialog, "extra-child", asking->body, "close-response", "cancel",
                 "destroy-with-parent", TRUE, NULL);
    g_object_set_data_full(G_OBJECT(asking->dialog), "asking", asking, free_asking);
    adw_message_dialog_add_response(asking->dialog, "cancel", verb ? "_Cancel" : "_Close");
    if (verb) {
        adw_message_dialog_add_response(asking->dialog, "go", verb);
        adw_message_dialog_set_response_appearance(asking->dialog, "go", ADW_RESPONSE_SUGGESTED);
        adw_message_dialog_set_default_response(asking->dialog, "go");
    }
    g_signal_connect_swapped(asking->dialog, "response", G_CALLBACK(on_response), asking);
    gtk_window_present(GTK_WINDOW(asking->dialog));
    return asking;
}

static void check_name(TpAsking *asking)
{
    const char *name = gtk_editable_get_text(asking->entry);
    bool is_its_own = asking->renames && tp_names_equal(name, asking->name);
    g_autoptr(GError) error = NULL;
    if (*name && !is_its_own)
        tp_materials_check_free(tp_catalogue_set(asking->catalogue), asking->sort, name, &error);
    tp_show_problem(asking->problem,
                    error ? &(TpProblem){TP_SEVERITY_ERROR, error->message} : NULL);
    adw_message_dialog_set_response_enabled(asking->dialog, "go",
                                            *name && !error && g_strcmp0(name, asking->name) != 0);
}

static void on_enter(TpAsking *asking)
{
    if (!adw_message_dialog_get_response_enabled(asking->dialog, "go"))
        return;
    asking->go(asking);
    gtk_window_destroy(GTK_WINDOW(asking->dialog));
}

void tp_asking_add_name(TpAsking *asking, const char *text)
{
    asking->entry = g_object_new(GTK_TYPE_ENTRY, "text", text, "placeholder-text", "Name", NULL);
    asking->problem = tp_paragraph("", "caption");
    tp_set_accessible_name(asking->entry, "Name");
    gtk_box_append(asking->body, GTK_WIDGET(asking->entry));
    gtk_box_append(asking->body, asking->problem);
    g_signal_connect_swapped(asking->entry, "changed", G_CALLBACK(check_name), asking);
    g_signal_connect_swapped(asking->entry, "activate", G_CALLBACK(on_enter), asking);
    check_name(asking);
    gtk_widget_grab_focus(GTK_WIDGET(asking->entry));
}

/* `first` is not a name, and stands before them unless it is NULL. */
static void add_choice(TpAsking *asking, const char *caption, TpSort sort, const char *first,
                       const char *chosen)
{
    GtkStringList *rows = gtk_string_list_new((const char *[]){first, NULL});
    g_auto(GStrv) names = tp_materials_list(tp_catalogue_set(asking->catalogue), sort);
    unsigned selected = 0;
    for (char **name = names; *name; name++) {
        if (g_strcmp0(*name, chosen) == 0)
            selected = g_list_model_get_n_items(G_LIST_MODEL(rows));
        if (g_strcmp0(*name, asking->name) != 0)
            gtk_string_list_append(rows, *name);
    }
    asking->choice = GTK_DROP_DOWN(gtk_drop_down_new(
        G_LIST_MODEL(rows), gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string")));
    gtk_drop_down_set_enable_search(asking->choice, sort == TP_SORT_MATERIAL);
    gtk_drop_down_set_selected(asking->choice, selected);
    tp_set_accessible_name(asking->choice, caption);
    gtk_box_append(asking->body,
                   tp_row_of(12, gtk_label_new(caption), tp_wide(asking->choice), NULL));
}

static const char *choice_of(const TpAsking *asking)
{
    return gtk_string_object_get_string(gtk_drop_down_get_selected_item(asking->choice));
}

static void run_command(const TpAsking *asking, const char *verb, JsonObject *arguments)
{
    g_autofree char *command = g_strconcat(tp_sort_noun(asking->sort), ".", verb, NULL);
    tp_catalogue_edit(asking->catalogue, command, arguments, NULL);
    if (asking->entry && asking->sort == TP_SORT_MATERIAL)
        tp_catalogue_choose(asking->catalogue, gtk_editable_get_text(asking->entry));
}

/* New ones */

/* A colour of its own and a density that suits its category let it be tried at once. */
static void furnish(const TpMaterials *set, const char *name, const char *category,
                    JsonObject *fields)
{
    float red, green, blue;
    gtk_hsv_to_rgb(g_str_hash(name) * 137 % 360 / 360.0f, 0.7f, 0.9f, &red, &green, &blue);
    g_autofree char *color = tp_color_text((TpColor){red * 255, green * 255, blue * 255, 255});
    TpCategoryFacts facts = {0};
    tp_materials_category(set, category, &facts);
    json_object_set_string_member(fields, "category", category);
    json_object_set_string_member(fields, "color", color);
    json_object_set_double_member(fields, "density",
                                  facts.fields.mixes    ? 0.8
                                  : facts.fields.levels ? 1100
                                                        : 1600);
}

static void create(TpAsking *asking)
{
    const char *name = gtk_editable_get_text(asking->entry);
    JsonObject *fields = tp_text_arguments("name", name, NULL);
    json_object_set_boolean_member(fields, "create", true);
    if (asking->sort == TP_SORT_MATERIAL)
        furnish(tp_catalogue_set(asking->catalogue), name, choice_of(asking), fields);
    run_command(asking, "set", fields);
    if (asking->sort == TP_SORT_CATEGORY)
        gtk_widget_activate_action(
            GTK_WIDGET(gtk_window_get_transient_for(GTK_WINDOW(asking->dialog))),
            "materials.reveal", "(isi)", asking->sort, name, TP_NO_RULE);
}

void tp_ask_new(GtkWidget *parent, TpCatalogue *catalogue, TpSort sort)
{
    bool is_material = sort == TP_SORT_MATERIAL;
    TpAsking *asking = tp_asking_new(parent, &(TpAsking){catalogue, sort, NULL, create},
                                     is_material ? "New Material" : "New Category", "C_reate");
    tp_asking_add_name(asking, "");
    if (is_material)
        add_choice(asking, "Category", TP_SORT_CATEGORY, NULL, "powder");
}

static void copy_or_rename(TpAsking *asking)
{
    run_command(
        asking, asking->renames ? "rename" : "duplicate",
        tp_text_arguments("name", asking->name, "as", gtk_editable_get_text(asking->entry), NULL));
}

void tp_ask_duplicate(GtkWidget *parent, TpCatalogue *catalogue, TpSort sort, const char *name)
{
    g_autofree char *heading = g_strdup_printf("Duplicate “%s”", name);
    g_autofree char *proposal = g_strconcat(name, "-copy", NULL);
    tp_asking_add_name(tp_asking_new(parent,
                                     &(TpAsking){catalogue, sort, (char *)name, copy_or_rename},
                                     heading, "_Duplicate"),
                       proposal);
}

/* Renaming and deleting */

static unsigned layers_of(TpCatalogue *catalogue, TpSort sort, const char *name)
{
    return sort == TP_SORT_TAG ? TP_LAYER_PROJECT
                               : tp_materials_layers(tp_catalogue_set(catalogue), sort, name);
}

static void refuse(TpCatalogue *catalogue, const char *name, const char *why)
{
    g_autofree char *message = g_strdup_printf("“%s” is built in, and %s", name, why);
    tp_connection_report(tp_catalogue_connection(catalogue), message);
}

void tp_ask_rename(GtkWidget *parent, TpCatalogue *catalogue, TpSort sort, const char *name)
{
    if (layers_of(catalogue, sort, name) & TP_LAYER_BUILT_IN) {
        refuse(catalogue, name, "keeps its name. Duplicate it instead");
        return;
    }
    g_autofree char *heading = g_strdup_printf("Rename “%s”", name);
    TpAsking *asking =
        tp_asking_new(parent, &(TpAsking){catalogue, sort, (char *)name, copy_or_rename, true},
                      heading, "_Rename");
    if (sort == TP_SORT_MATERIAL)
        adw_message_dialog_set_body(asking->dialog,
                                    "Rules, experiments and the open scene follow now, and other "
                                    "scenes and prefabs when you save. Scripts are not changed.");
    tp_asking_add_name(asking, name);
}

static void remove_it(TpAsking *asking)
{
    bool has_heir = asking->choice && gtk_drop_down_get_selected(asking->choice) > 0;
    run_command(asking, "delete",
                tp_text_arguments("name", asking->name, "replacement",
                                  has_heir ? choice_of(asking) : NULL, NULL));
}

void tp_ask_delete(GtkWidget *parent, TpCatalogue *catalogue, TpSort sort, const char *name)
{
    static const char *const fates[] = {
        [TP_SORT_MATERIAL] =
            ("With nothing in its place, its cells become air and rules about touching it go. "
             "Scenes that are not open follow when you save."),
        [TP_SORT_CATEGORY] =
            "With nothing in its place, its materials become solids and rules about it go.",
        [TP_SORT_TAG] = "With nothing in its place, the rules about it go too.",
    };
    unsigned layers = layers_of(catalogue, sort, name);
    if (layers == TP_LAYER_BUILT_IN) {
        refuse(catalogue, name, "cannot be deleted");
        return;
    }
    bool reverts = layers & TP_LAYER_BUILT_IN;
    g_autofree char *heading =
        g_strdup_printf(reverts ? "Go Back to the Built-in “%s”?" : "Delete “%s”?", name);
    TpAsking *asking = tp_asking_new(parent, &(TpAsking){catalogue, sort, (char *)name, remove_it},
                                     heading, reverts ? "_Revert" : "_Delete");
    adw_message_dialog_set_response_appearance(asking->dialog, "go", ADW_RESPONSE_DESTRUCTIVE);
    if (!reverts && fates[sort]) {
        adw_message_dialog_set_body(asking->dialog, fates[sort]);
        add_choice(asking, "In its place", sort, "(nothing)", NULL);
    }
}

/* Usages */

static int number_in(JsonNode *object, const char *member, int otherwise)
{
    int64_t number = otherwise;
    tp_json_integer(tp_json_member(object, member), 0, G_MAXINT, &number, NULL);
    return (int)number;
}

/* Its name, and its sort; or NULL for a file. */
static const char *user_in(JsonNode *usage, TpSort *sort)
{
    for (*sort = 0; *sort < TP_FILE_SORTS; ++*sort) {
        if (tp_json_member(usage, tp_sort_noun(*sort)))
            return tp_json_string(tp_json_member(usage, tp_sort_noun(*sort)));
    }
    return NULL;
}

static void on_usage_activated(TpAsking *asking, GtkListBoxRow *row)
{
    JsonNode *usage = g_object_get_data(G_OBJECT(row), "usage");
    TpSort sort;
    const char *user = user_in(usage, &sort);
    if (!user) {
        tp_open_in_text_editor(tp_catalogue_connection(asking->catalogue),
                               tp_json_string(tp_json_member(usage, "file")),
                               number_in(usage, "line", 0));
        return;
    }
    gtk_widget_activate_action(GTK_WIDGET(gtk_window_get_transient_for(GTK_WINDOW(asking->dialog))),
                               "materials.reveal", "(isi)", sort, user,
                               number_in(usage, "index", TP_NO_RULE));
    gtk_window_destroy(GTK_WINDOW(asking->dialog));
}

static GtkWidget *new_usage_row(JsonNode *usage)
{
    TpSort sort;
    const char *user = user_in(usage, &sort);
    const char *field = tp_json_string(tp_json_member(usage, "field"));
    const char *entity = tp_json_string(tp_json_member(usage, "entity"));
    g_autoptr(GString) where =
        g_string_new(user && sort != TP_SORT_MATERIAL ? tp_sort_noun(sort) : entity);
    if (tp_json_member(usage, "index"))
        g_string_append_printf(where, "rule %d", number_in(usage, "index", 0) + 1);
    if (tp_json_member(usage, "line"))
        g_string_append_printf(where, "line %d", number_in(usage, "line", 0));
    if (tp_json_member(usage, "cells"))
        g_string_append_printf(where, "%d cells", number_in(usage, "cells", 0));
    else if (field)
        g_string_append_printf(where, "%s%s", where->len ? ": " : "", field);
    GtkWidget *row = g_object_new(
        GTK_TYPE_LIST_BOX_ROW, "child",
        tp_row_of(12, tp_wide(tp_line(user ?: tp_json_string(tp_json_member(usage, "file")), NULL)),
                  tp_line(where->str, "dim-label"), NULL),
        NULL);
    g_object_set_data_full(G_OBJECT(row), "usage", json_node_ref(usage),
                           (GDestroyNotify)json_node_unref);
    return row;
}

static void on_usages(void *dialog, JsonNode *result, TpReply *reply)
{
    unsigned count = tp_array_length(result);
    GtkListBox *list = g_object_get_data(dialog, "list");
    gtk_list_box_set_placeholder(list,
                                 tp_paragraph(result ? "Nothing names it." : reply->error->message,
                                              "dim-label placeholder"));
    for (unsigned i = 0; i < MIN(count, MOST_USAGES); i++)
        gtk_list_box_append(list, new_usage_row(tp_array_item(result, i)));
    g_autofree char *heading = g_strdup_printf("The First %d of %u Usages", MOST_USAGES, count);
    if (count > MOST_USAGES)
        adw_message_dialog_set_heading(dialog, heading);
}

void tp_show_usages(GtkWidget *parent, TpCatalogue *catalogue, TpSort sort, const char *name)
{
    g_autofree char *heading = g_strdup_printf("Usages of “%s”", name);
    g_autofree char *command = g_strconcat(tp_sort_noun(sort), ".usages", NULL);
    g_autoptr(JsonObject) arguments = tp_text_arguments("name", name, NULL);
    TpAsking *asking = tp_asking_new(parent, &(TpAsking){catalogue, sort}, heading, NULL);
    GtkWidget *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE,
                                   "valign", GTK_ALIGN_START, NULL);
    GtkWidget *scrolled = tp_scrolled(tp_styled(list, "boxed-list rules"));
    gtk_widget_set_size_request(scrolled, 400, 300);
    gtk_box_append(asking->body, scrolled);
    tp_set_accessible_name(list, "Usages");
    g_object_set_data(G_OBJECT(asking->dialog), "list", list);
    g_signal_connect_swapped(list, "row-activated", G_CALLBACK(on_usage_activated), asking);
    tp_connection_ask(tp_catalogue_connection(catalogue), command, arguments, asking->dialog,
                      on_usages);
}

/* The menu */

static void add_item(GMenu *menu, const char *label, const char *verb, TpSort sort,
                     const char *name)
{
    g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);
    g_menu_item_set_action_and_target(item, "materials.named", "(sis)", verb, sort, name);
    g_menu_append_item(menu, item);
}

GMenuModel *tp_definition_menu(TpCatalogue *catalogue, TpSort sort, const char *name)
{
    GMenu *menu = g_menu_new();
    unsigned layers = layers_of(catalogue, sort, name);
    if (sort <= TP_SORT_CATEGORY)
        add_item(menu, "Duplicate…", "duplicate", sort, name);
    if (sort <= TP_SORT_CATEGORY && layers == TP_LAYER_BUILT_IN)
        add_item(menu, "Override in This Project", "override", sort, name);
    if (layers == TP_LAYER_PROJECT)
        add_item(menu, "Rename…", "rename", sort, name);
    if (sort != TP_SORT_EXPERIMENT)
        add_item(menu, "Find Usages", "usages", sort, name);
    if (layers & TP_LAYER_PROJECT)
        add_item(menu, layers & TP_LAYER_BUILT_IN ? "Go Back to the Built-in One…" : "Delete…",
                 "delete", sort, name);
    return G_MENU_MODEL(menu);
}
