/* The project's files. They are dragged out to the viewport or onto a folder, and entities and
 * other programs' files are dropped in. */
#include "panels.h"

#include "assets/asset-cell.h"
#include "assets/asset-edits.h"
#include "dragged.h"
#include "kit/actions.h"
#include "kit/open-file.h"
#include "kit/questions.h"

#include <string.h>

G_DECLARE_FINAL_TYPE(TpAssetsPanel, tp_assets_panel, TP, ASSETS_PANEL, GtkBox)

struct _TpAssetsPanel {
    GtkBox parent_instance;
    GtkWidget *up;
    GtkLabel *place;
    GtkEditable *search;
    GtkGridView *grid;
    GtkSingleSelection *selection;
    GtkLabel *note;
    GtkPopover *menu;

    TpContext *context;
    TpAssetList *list;
    TpAssetEdits *edits;
    char *folder;
    char *wanted; /* the path to select once it is listed */
};

G_DEFINE_FINAL_TYPE(TpAssetsPanel, tp_assets_panel, GTK_TYPE_BOX)

static TpConnection *connection_of(TpAssetsPanel *self)
{
    return tp_context_connection(self->context);
}

static TpProjectFile *selected(TpAssetsPanel *self)
{
    return gtk_single_selection_get_selected_item(self->selection);
}

static char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return g_strndup(path, slash ? (size_t)(slash - path) : 0);
}

/* What is shown */

static void update_actions(TpAssetsPanel *self)
{
    static const char *const needing_file[] = {
        "assets.open", "assets.open-text", "assets.open-outside", "assets.rename", "assets.trash"};
    for (unsigned i = 0; i < G_N_ELEMENTS(needing_file); i++)
        gtk_widget_action_set_enabled(GTK_WIDGET(self), needing_file[i], selected(self) != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "assets.up", *self->folder != '\0');
}

static void refresh(TpAssetsPanel *self)
{
    const TpGameInfo *game = tp_connection_game(connection_of(self));
    tp_asset_list_show(self->list, game ? game->project : NULL, self->folder,
                       gtk_editable_get_text(self->search));
    gtk_label_set_text(self->place, *self->folder ? self->folder : "Project");
    update_actions(self);
}

/* Takes `folder`. */
static void go_to(TpAssetsPanel *self, char *folder)
{
    g_free(self->folder);
    self->folder = folder;
    gtk_editable_set_text(self->search, "");
    refresh(self);
}

static void on_state_changed(TpAssetsPanel *self)
{
    go_to(self, g_strdup(""));
}

static void on_loaded(TpAssetsPanel *self, const char *problem)
{
    GListModel *files = tp_asset_list_model(self->list);
    unsigned count = g_list_model_get_n_items(files);
    gtk_label_set_text(self->note, problem ? problem
                                   : *gtk_editable_get_text(self->search)
                                       ? "No file has such a name"
                                       : "Drop files here, or an entity to make a prefab of it");
    gtk_widget_set_visible(GTK_WIDGET(self->note), count == 0);
    for (unsigned i = 0; self->wanted && i < count; i++) {
        g_autoptr(TpProjectFile) file = g_list_model_get_item(files, i);
        if (!g_str_equal(file->path, self->wanted))
            continue;
        g_clear_pointer(&self->wanted, g_free);
        gtk_single_selection_set_selected(self->selection, i);
        gtk_widget_activate_action(GTK_WIDGET(self->grid), "list.scroll-to-item", "u", i);
    }
}

static void on_file_changed(TpAssetsPanel *self, const char *path)
{
    g_free(self->wanted);
    self->wanted = g_strdup(path);
    if (path)
        go_to(self, folder_of(path));
    else
        tp_asset_list_reload(self->list);
}

/* Actions */

static void on_activated(TpAssetsPanel *self, unsigned position)
{
    g_autoptr(TpProjectFile) file = g_list_model_get_item(G_LIST_MODEL(self->selection), position);
    if (file && file->kind == TP_FILE_FOLDER)
        go_to(self, g_strdup(file->path));
    else if (file)
        gtk_widget_activate_action(GTK_WIDGET(self), "editor.open-asset", "s", file->path);
}

static void act(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpAssetsPanel *self = TP_ASSETS_PANEL(widget);
    const char *verb = strchr(action, '.') + 1;
    const char *path = selected(self) ? selected(self)->path : "";
    const char *entity = tp_selection_primary(tp_context_selection(self->context));
    if (!tp_connection_game(connection_of(self)))
        return;
    if (g_str_equal(verb, "up"))
        go_to(self, folder_of(self->folder));
    else if (g_str_equal(verb, "open"))
        on_activated(self, gtk_single_selection_get_selected(self->selection));
    else if (g_str_equal(verb, "open-text"))
        tp_open_in_text_editor(connection_of(self), path, 0);
    else if (g_str_equal(verb, "open-outside"))
        tp_open_with_desktop(connection_of(self), path);
    else if (g_str_equal(verb, "rename"))
        tp_asset_edits_rename(self->edits, path);
    else if (g_str_equal(verb, "trash"))
        tp_asset_edits_trash(self->edits, path);
    else if (g_str_equal(verb, "show-in-files"))
        tp_open_with_desktop(connection_of(self), self->folder);
    else if (g_str_equal(verb, "new-folder"))
        tp_asset_edits_create(self->edits, TP_FILE_FOLDER, self->folder);
    else if (g_str_equal(verb, "new-scene"))
        tp_asset_edits_create(self->edits, TP_FILE_SCENE, self->folder);
    else if (g_str_equal(verb, "new-script"))
        tp_asset_edits_create(self->edits, TP_FILE_SCRIPT, self->folder);
    else if (g_str_equal(verb, "new-image"))
        gtk_widget_activate_action(widget, "editor.new-image", "s", self->folder);
    else if (g_str_equal(verb, "new-clip"))
        tp_asset_edits_create(self->edits, TP_FILE_CLIP, self->folder);
    else if (g_str_equal(verb, "new-animator"))
        tp_asset_edits_create(self->edits, TP_FILE_ANIMATOR, self->folder);
    else if (entity)
        tp_asset_edits_make_prefab(self->edits, entity, self->folder);
    else
        tp_connection_report(connection_of(self), "Select the entity to make a prefab of");
}

static const TpActionInfo rows[] = {
    {"assets.new-scene", "New Scene…", NULL, "File/new"},
    {"assets.new-script", "New Script…", NULL, "File/new"},
    {"assets.new-image", "New Image…", NULL, "File/new"},
    {"assets.new-clip", "New Clip…", NULL, "File/new"},
    {"assets.new-animator", "New Animator…", NULL, "File/new"},
    {"assets.new-prefab", "New Prefab From the Selection", NULL, "File/new"},
    {"assets.new-folder", "New Folder…"},
    {"assets.open", "Open the File", "Return", .unbound = true},
    {"assets.open-text", "Open the File as Text"},
    {"assets.open-outside", "Open the File in Another Program"},
    {"assets.rename", "Rename or Move the File…", "F2"},
    {"assets.trash", "Move the File to the Trash…", "Delete"},
    {"assets.up", "Go to the Folder Above", "BackSpace|<Alt>Up"},
    {"assets.show-in-files", "Show the Folder in the File Manager"},
};

static TpProjectFile *file_at(TpAssetsPanel *self, double x, double y)
{
    GtkWidget *picked = gtk_widget_pick(GTK_WIDGET(self), x, y, GTK_PICK_DEFAULT);
    GtkWidget *cell = picked ? gtk_widget_get_ancestor(picked, TP_TYPE_ASSET_CELL) : NULL;
    return cell ? tp_asset_cell_file(TP_ASSET_CELL(cell)) : NULL;
}

static void on_right_click(TpAssetsPanel *self, int presses, double x, double y)
{
    unsigned position = GTK_INVALID_LIST_POSITION;
    if (file_at(self, x, y))
        g_list_store_find(G_LIST_STORE(tp_asset_list_model(self->list)), file_at(self, x, y),
                          &position);
    gtk_single_selection_set_selected(self->selection, position);
    gtk_popover_set_pointing_to(self->menu, &(GdkRectangle){(int)x, (int)y, 1, 1});
    gtk_popover_popup(self->menu);
}

/* Dragging and dropping */

static GdkContentProvider *on_drag_prepare(TpAssetCell *cell)
{
    TpProjectFile *file = tp_asset_cell_file(cell);
    return file ? gdk_content_provider_new_typed(TP_TYPE_DRAGGED_ASSET, file->path) : NULL;
}

/* The icon stays beside the pointer, which marks where the drop lands. */
static void on_drag_begin(TpAssetCell *cell, GdkDrag *drag)
{
    GtkWidget *label = gtk_label_new(tp_asset_cell_file(cell)->name);
    gtk_widget_add_css_class(label, "drag-label");
    gtk_drag_icon_set_child(GTK_DRAG_ICON(gtk_drag_icon_get_for_drag(drag)), label);
    gdk_drag_set_hotspot(drag, -10, -10);
}

static gboolean drop_into(TpAssetsPanel *self, const GValue *value, const char *folder)
{
    if (G_VALUE_HOLDS(value, TP_TYPE_DRAGGED_ASSET)) {
        tp_asset_edits_move(self->edits, g_value_get_boxed(value), folder);
    } else if (G_VALUE_HOLDS(value, TP_TYPE_DRAGGED_ENTITIES)) {
        for (char **id = g_value_get_boxed(value); *id; id++)
            tp_asset_edits_make_prefab(self->edits, *id, folder);
    } else {
        for (GSList *each = g_value_get_boxed(value); each; each = each->next)
            tp_asset_edits_copy_in(self->edits, each->data, folder);
    }
    return TRUE;
}

static gboolean on_drop(TpAssetsPanel *self, const GValue *value, double x, double y,
                        GtkEventController *target)
{
    GtkWidget *widget = gtk_event_controller_get_widget(target);
    g_autofree char *above = folder_of(self->folder);
    if (TP_IS_ASSET_CELL(widget))
        return drop_into(self, value, tp_asset_cell_file(TP_ASSET_CELL(widget))->path);
    return drop_into(self, value, widget == self->up ? above : self->folder);
}

static GtkDropTarget *add_drop_target(TpAssetsPanel *self, GtkWidget *widget, bool takes_assets)
{
    GType types[] = {TP_TYPE_DRAGGED_ENTITIES, GDK_TYPE_FILE_LIST, TP_TYPE_DRAGGED_ASSET};
    GtkDropTarget *target = gtk_drop_target_new(G_TYPE_INVALID, GDK_ACTION_COPY);
    gtk_drop_target_set_gtypes(target, types, G_N_ELEMENTS(types) - !takes_assets);
    g_signal_connect_object(target, "drop", G_CALLBACK(on_drop), self, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(target));
    return target;
}

/* Cells */

static void on_setup(TpAssetsPanel *self, GtkListItem *item)
{
    TpAssetCell *cell = tp_asset_cell_new(connection_of(self));
    GtkDragSource *source = gtk_drag_source_new();
    g_signal_connect_swapped(source, "prepare", G_CALLBACK(on_drag_prepare), cell);
    g_signal_connect_swapped(source, "drag-begin", G_CALLBACK(on_drag_begin), cell);
    gtk_widget_add_controller(GTK_WIDGET(cell), GTK_EVENT_CONTROLLER(source));
    g_object_set_data(G_OBJECT(item), "target", add_drop_target(self, GTK_WIDGET(cell), true));
    gtk_list_item_set_child(item, GTK_WIDGET(cell));
}

static void on_bind(TpAssetsPanel *self, GtkListItem *item)
{
    TpProjectFile *file = gtk_list_item_get_item(item);
    GtkWidget *cell = gtk_list_item_get_child(item);
    tp_asset_cell_set_file(TP_ASSET_CELL(cell), file);
    tp_set_accessible_name(gtk_widget_get_parent(cell), file->name);
    gtk_event_controller_set_propagation_phase(g_object_get_data(G_OBJECT(item), "target"),
                                               file->kind == TP_FILE_FOLDER ? GTK_PHASE_BUBBLE
                                                                            : GTK_PHASE_NONE);
}

/* The widget */

static void dispose(GObject *object)
{
    TpAssetsPanel *self = TP_ASSETS_PANEL(object);
    g_clear_object(&self->edits);
    g_clear_object(&self->list);
    G_OBJECT_CLASS(tp_assets_panel_parent_class)->dispose(object);
    g_clear_object(&self->context);
    g_clear_pointer(&self->folder, g_free);
    g_clear_pointer(&self->wanted, g_free);
}

static void tp_assets_panel_class_init(TpAssetsPanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    for (unsigned i = 0; i < G_N_ELEMENTS(rows); i++)
        gtk_widget_class_install_action(widget_class, rows[i].action, NULL, act);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/assets.ui");
    gtk_widget_class_bind_template_child(widget_class, TpAssetsPanel, up);
    gtk_widget_class_bind_template_child(widget_class, TpAssetsPanel, place);
    gtk_widget_class_bind_template_child(widget_class, TpAssetsPanel, search);
    gtk_widget_class_bind_template_child(widget_class, TpAssetsPanel, grid);
    gtk_widget_class_bind_template_child(widget_class, TpAssetsPanel, selection);
    gtk_widget_class_bind_template_child(widget_class, TpAssetsPanel, note);
    gtk_widget_class_bind_template_child(widget_class, TpAssetsPanel, menu);
    gtk_widget_class_bind_template_callback(widget_class, refresh);
    gtk_widget_class_bind_template_callback(widget_class, on_setup);
    gtk_widget_class_bind_template_callback(widget_class, on_bind);
    gtk_widget_class_bind_template_callback(widget_class, on_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_right_click);
}

static void tp_assets_panel_init(TpAssetsPanel *self)
{
    self->folder = g_strdup("");
    self->list = g_object_new(TP_TYPE_ASSET_LIST, NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
    tp_actions_offer(GTK_WIDGET(self), rows, G_N_ELEMENTS(rows));
    gtk_single_selection_set_model(self->selection, tp_asset_list_model(self->list));
    tp_menu_return_focus(self->menu, GTK_WIDGET(self->grid));
    add_drop_target(self, self->up, true);
    add_drop_target(self, GTK_WIDGET(self), false);
    g_signal_connect_object(self->list, "loaded", G_CALLBACK(on_loaded), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->selection, "notify::selected-item", G_CALLBACK(update_actions),
                            self, G_CONNECT_SWAPPED);
}

GtkWidget *tp_assets_panel_new(TpContext *context)
{
    TpAssetsPanel *self = g_object_new(tp_assets_panel_get_type(), NULL);
    self->context = g_object_ref(context);
    self->edits = tp_asset_edits_new(connection_of(self), GTK_WIDGET(self));
    g_signal_connect_object(self->edits, "changed", G_CALLBACK(on_file_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection_of(self), "state-changed", G_CALLBACK(on_state_changed),
                            self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
