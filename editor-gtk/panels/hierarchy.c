/* The tree of entities. What the user asks for is laid out at once. What the game does is, too, if
 * that is cheap, and else only so often that it takes a small share of the time. */
#include "hierarchy-private.h"

#include "entity-actions.h"
#include "entity-icons.h"
#include "kit/actions.h"
#include "panels.h"

#include <string.h>
#include <tephra/reader-views.h>

#define COMPONENT_PREFIX "t:"

/* The rest after a layout, in multiples of the time that it took. */
#define REST_FACTOR 20
#define LONGEST_REST_US 500000
#define BUSY_REST_US 4000

G_DEFINE_FINAL_TYPE(TpHierarchyPanel, tp_hierarchy_panel, GTK_TYPE_BOX)

const TpKnownEntity *tp_hierarchy_entity(TpHierarchyPanel *self, unsigned position)
{
    const TpEntityRow *row = tp_entity_rows_at(self->rows, position);
    return row ? tp_entity_model_get(tp_context_entities(self->context), row->entity) : NULL;
}

void tp_hierarchy_handle(TpHierarchyPanel *self, void *controller, const char *signal,
                         GCallback handler)
{
    if (!gtk_event_controller_get_widget(controller))
        gtk_widget_add_controller(GTK_WIDGET(self->list), controller);
    g_signal_connect_object(controller, signal, handler, self, G_CONNECT_SWAPPED);
}

/* Rows */

static GtkWidget *create_row(void *owner)
{
    return g_object_new(TP_TYPE_ENTITY_ROW_WIDGET, NULL);
}

static void fill_row(void *owner, GtkWidget *widget, unsigned position)
{
    TpHierarchyPanel *self = owner;
    const TpKnownEntity *known = tp_hierarchy_entity(self, position);
    TpRowLook look = {*tp_entity_rows_at(self->rows, position), .label = "", .faint = true};
    look.has_cursor =
        look.row.entity == self->cursor.entity && look.row.group == self->cursor.group;
    look.drop = position == self->drop_row ? self->drop : TP_DROP_NOWHERE;
    g_autofree char *heading = NULL;
    if (known) {
        look.label = tp_known_entity_label(known);
        look.icon = tp_entity_icon_and_origin(self->context, known, &look.from_prefab);
        look.faint = !known->name || !look.row.matches;
        look.selected = tp_selection_has(tp_context_selection(self->context), known->id);
    } else if (!look.row.entity) {
        unsigned count;
        const char *name = tp_entity_rows_heading(self->rows, position, &count);
        look.label = heading = g_strdup_printf("%s (%u)", name, count);
        look.icon = "tp-tag-symbolic";
        look.faint = false;
    }
    tp_entity_row_widget_show(TP_ENTITY_ROW_WIDGET(widget), &look);
}

void tp_hierarchy_refill(TpHierarchyPanel *self)
{
    tp_row_list_update(self->list, tp_entity_rows_count(self->rows), 0);
}

/* Filters */

static char *search_text(TpHierarchyPanel *self)
{
    return g_strstrip(g_strdup(gtk_editable_get_text(self->search)));
}

/* The ring of changes does not tell of components, so these filters are read afresh each time. */
static bool depends_on_components(TpHierarchyPanel *self)
{
    g_autofree char *search = search_text(self);
    return gtk_toggle_button_get_active(self->by_tag) || g_str_has_prefix(search, COMPONENT_PREFIX);
}

static int compare_groups(const void *a, const void *b)
{
    return g_ascii_strcasecmp((*(TpEntityGroup *const *)a)->name,
                              (*(TpEntityGroup *const *)b)->name);
}

/* A group for each tag, or for each component whose name starts with `prefix`. NULL while the game
 * is writing. */
static GPtrArray *read_groups(TpHierarchyPanel *self, const char *prefix)
{
    TpReader *reader = tp_connection_reader(tp_context_connection(self->context));
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(tp_entity_group_free);
    for (unsigned id = 1; reader && id <= tp_reader_type_count(reader); id++) {
        const TpType *type = tp_reader_type(reader, id);
        if (type->flags & (TP_TYPE_HIDDEN | TP_TYPE_RETIRED) ||
            (prefix ? g_ascii_strncasecmp(type->name, prefix, strlen(prefix)) != 0
                    : type->size > 0))
            continue;
        TpEntityGroup *group = tp_entity_group_new(type->name);
        g_ptr_array_add(groups, group);
        if (tp_reader_having(reader, tp_context_world(self->context), id, group->slots) ==
            TP_READ_BUSY)
            return NULL;
    }
    g_ptr_array_sort(groups, compare_groups);
    return g_steal_pointer(&groups);
}

static GArray *read_having(TpHierarchyPanel *self, const char *prefix)
{
    g_autoptr(GPtrArray) groups = read_groups(self, prefix);
    GArray *slots = groups ? g_array_new(FALSE, FALSE, sizeof(uint32_t)) : NULL;
    for (unsigned i = 0; groups && i < groups->len; i++) {
        const TpEntityGroup *group = groups->pdata[i];
        g_array_append_vals(slots, group->slots->data, group->slots->len);
    }
    return slots;
}

static bool update_rows(TpHierarchyPanel *self)
{
    g_autofree char *search = search_text(self);
    bool by_tag = gtk_toggle_button_get_active(self->by_tag);
    bool by_component = g_str_has_prefix(search, COMPONENT_PREFIX);
    g_autoptr(GPtrArray) groups = by_tag ? read_groups(self, NULL) : NULL;
    g_autoptr(GArray) only =
        by_component ? read_having(self, g_strchug(search + strlen(COMPONENT_PREFIX))) : NULL;
    if ((by_tag && !groups) || (by_component && !only))
        return false;
    tp_entity_rows_update(self->rows, &(TpRowFilter){by_component ? NULL : search, only, groups});

    gtk_widget_set_visible(GTK_WIDGET(self->empty), tp_entity_rows_count(self->rows) == 0);
    const char *empty = *search
                            ? "No entity matches."
                            : "Add an entity with +, or drag a prefab or an image into the scene.";
    if (!g_str_equal(gtk_label_get_text(self->empty), empty))
        gtk_label_set_text(self->empty, empty);
    return true;
}

/* Laying out */

static void on_layout_due(void *data)
{
    TP_HIERARCHY_PANEL(data)->layout_timer = 0;
    tp_hierarchy_lay_out(data);
}

static void lay_out_later(TpHierarchyPanel *self, gint64 wait_us)
{
    if (!self->layout_timer)
        self->layout_timer = g_timeout_add_once((guint)(wait_us / 1000), on_layout_due, self);
}

static const TpKnownEntity *primary_entity(TpHierarchyPanel *self)
{
    return tp_entity_model_find(tp_context_entities(self->context),
                                tp_selection_primary(tp_context_selection(self->context)));
}

static bool reveal_primary(TpHierarchyPanel *self)
{
    const TpKnownEntity *primary = primary_entity(self);
    unsigned position = primary ? tp_entity_rows_find(self->rows, primary->entity) : TP_NO_ROW;
    if (position == TP_NO_ROW)
        return false;
    self->revealing = false;
    self->cursor = self->anchor = *tp_entity_rows_at(self->rows, position);
    tp_row_list_reveal(self->list, position);
    return true;
}

void tp_hierarchy_lay_out(TpHierarchyPanel *self)
{
    g_clear_handle_id(&self->layout_timer, g_source_remove);
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    gint64 start = g_get_monotonic_time();
    unsigned top = (unsigned)tp_row_list_position_at(self->list, 0);
    bool scrolled = top > 0 && top < tp_entity_rows_count(self->rows);
    TpEntityRow at_top = scrolled ? *tp_entity_rows_at(self->rows, top) : (TpEntityRow){0};
    const TpKnownEntity *primary = self->revealing ? primary_entity(self) : NULL;
    if (primary)
        tp_entity_rows_expand_above(self->rows, primary->entity);
    if (!update_rows(self)) {
        lay_out_later(self, BUSY_REST_US);
        return;
    }
    self->revision = tp_entity_model_revision(tp_context_entities(self->context));

    unsigned moved_to = scrolled ? tp_entity_rows_find_again(self->rows, &at_top) : TP_NO_ROW;
    tp_row_list_update(self->list, tp_entity_rows_count(self->rows),
                       moved_to == TP_NO_ROW ? 0 : (int)(moved_to - top));
    if (primary && reveal_primary(self))
        tp_hierarchy_refill(self);
    self->revealing = self->revealing && !primary;
    gint64 end = g_get_monotonic_time();
    self->next_layout = end + MIN((end - start) * REST_FACTOR, LONGEST_REST_US);
}

static void on_entities_changed(TpHierarchyPanel *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)) || self->layout_timer)
        return;
    gint64 wait_us = self->next_layout - g_get_monotonic_time();
    if (self->revision == tp_entity_model_revision(tp_context_entities(self->context)) &&
        !depends_on_components(self))
        tp_hierarchy_refill(self);
    else if (wait_us > 0 && !(self->revealing && primary_entity(self)))
        lay_out_later(self, wait_us);
    else
        tp_hierarchy_lay_out(self);
}

static void on_selection_changed(TpHierarchyPanel *self)
{
    self->revealing = !self->selecting && tp_selection_count(tp_context_selection(self->context));
    if (self->revealing && !reveal_primary(self))
        tp_hierarchy_lay_out(self);
    else
        tp_hierarchy_refill(self);
}

static void on_filter_changed(TpHierarchyPanel *self)
{
    g_autofree char *search = search_text(self);
    self->revealing = !*search && primary_entity(self);
    tp_row_list_scroll_by(self->list, -G_MAXINT);
    tp_hierarchy_lay_out(self);
}

static void on_search_stopped(TpHierarchyPanel *self)
{
    gtk_editable_set_text(self->search, "");
    gtk_widget_grab_focus(GTK_WIDGET(self->list));
}

static void on_search_activated(TpHierarchyPanel *self)
{
    for (unsigned i = 0; i < tp_entity_rows_count(self->rows); i++) {
        const TpKnownEntity *known = tp_hierarchy_entity(self, i);
        if (known && tp_entity_rows_at(self->rows, i)->matches) {
            tp_selection_set(tp_context_selection(self->context), known->id);
            gtk_widget_grab_focus(GTK_WIDGET(self->list));
            return;
        }
    }
}

static void start_search(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gtk_widget_grab_focus(GTK_WIDGET(TP_HIERARCHY_PANEL(widget)->search));
}

/* The widget */

static void dispose(GObject *object)
{
    g_clear_handle_id(&TP_HIERARCHY_PANEL(object)->layout_timer, g_source_remove);
    G_OBJECT_CLASS(tp_hierarchy_panel_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    TpHierarchyPanel *self = TP_HIERARCHY_PANEL(object);
    tp_entity_rows_free(self->rows);
    g_object_unref(self->context);
    g_free(self->renamed);
    G_OBJECT_CLASS(tp_hierarchy_panel_parent_class)->finalize(object);
}

static void tp_hierarchy_panel_class_init(TpHierarchyPanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_type_ensure(TP_TYPE_ROW_LIST);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_action(widget_class, "hierarchy.search", NULL, start_search);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/hierarchy.ui");
    gtk_widget_class_bind_template_child(widget_class, TpHierarchyPanel, search);
    gtk_widget_class_bind_template_child(widget_class, TpHierarchyPanel, by_tag);
    gtk_widget_class_bind_template_child(widget_class, TpHierarchyPanel, add);
    gtk_widget_class_bind_template_child(widget_class, TpHierarchyPanel, list);
    gtk_widget_class_bind_template_child(widget_class, TpHierarchyPanel, empty);
    gtk_widget_class_bind_template_callback(widget_class, tp_hierarchy_lay_out);
    gtk_widget_class_bind_template_callback(widget_class, on_filter_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_search_stopped);
    gtk_widget_class_bind_template_callback(widget_class, on_search_activated);
}

static void tp_hierarchy_panel_init(TpHierarchyPanel *self)
{
    static const TpActionInfo search = {"hierarchy.search", "Search Entities", "<Control>f"};
    gtk_widget_init_template(GTK_WIDGET(self));
    tp_row_list_set_source(self->list, (TpRowSource){create_row, fill_row, self});
    tp_actions_offer(GTK_WIDGET(self), &search, 1);
    tp_entity_actions_bind_keys(GTK_WIDGET(self->list));
    g_autoptr(GMenuModel) add = tp_entity_add_menu();
    gtk_menu_button_set_menu_model(self->add, add);
    tp_menu_return_focus(gtk_menu_button_get_popover(self->add), GTK_WIDGET(self->list));
}

GtkWidget *tp_hierarchy_panel_new(TpContext *context)
{
    TpHierarchyPanel *self = g_object_new(tp_hierarchy_panel_get_type(), NULL);
    self->context = g_object_ref(context);
    self->rows = tp_entity_rows_new(tp_context_entities(context));
    tp_hierarchy_take_input(self);
    tp_hierarchy_take_drags(self);
    g_signal_connect_object(context, "entities-changed", G_CALLBACK(on_entities_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(tp_context_selection(context), "changed",
                            G_CALLBACK(on_selection_changed), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
