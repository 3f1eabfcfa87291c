/* Dragging entities out of the hierarchy and within it. The middle of a row takes them as children,
 * and its edges as siblings. */
#include "hierarchy-private.h"

#include "dragged.h"
#include "entity-edits.h"

#include <tephra/world.h>

#define EDGE 0.25        /* of a row */
#define SCROLL_ZONE 24   /* pixels from the list's ends */
#define SCROLL_SPEED 0.5 /* pixels a frame, for each pixel into that zone */

static GdkContentProvider *on_prepare(TpHierarchyPanel *self)
{
    TpSelection *selection = tp_context_selection(self->context);
    const TpKnownEntity *known =
        tp_entity_model_get(tp_context_entities(self->context), self->pressed.entity);
    self->select_on_release = false;
    if (!known)
        return NULL;
    g_auto(GStrv) ids = tp_selection_has(selection, known->id)
                            ? tp_context_selected(self->context, true)
                            : g_strdupv((char *[]){known->id, NULL});
    return gdk_content_provider_new_typed(TP_TYPE_DRAGGED_ENTITIES, ids);
}

static void on_drag_begin(TpHierarchyPanel *self, GdkDrag *drag)
{
    g_auto(GValue) value = G_VALUE_INIT;
    g_value_init(&value, TP_TYPE_DRAGGED_ENTITIES);
    gdk_content_provider_get_value(gdk_drag_get_content(drag), &value, NULL);
    char **ids = g_value_get_boxed(&value);
    const TpKnownEntity *first = tp_entity_model_find(tp_context_entities(self->context), ids[0]);
    g_autofree char *text = first && !ids[1] ? g_strdup(tp_known_entity_label(first))
                                             : g_strdup_printf("%u entities", g_strv_length(ids));
    GtkWidget *label = gtk_label_new(text);
    gtk_widget_add_css_class(label, "drag-label");
    gtk_drag_icon_set_child(GTK_DRAG_ICON(gtk_drag_icon_get_for_drag(drag)), label);
    gdk_drag_set_hotspot(drag, -14, -10);
}

/* Where a drop goes */

static bool is_dragged(TpHierarchyPanel *self, const TpKnownEntity *known, const char *const *ids)
{
    for (unsigned depth = 0; known && depth < TP_MAX_TREE_DEPTH; depth++) {
        if (g_strv_contains(ids, known->id))
            return true;
        known = tp_entity_model_get(tp_context_entities(self->context), known->parent);
    }
    return false;
}

static void mark_drop(TpHierarchyPanel *self, const char *const *ids)
{
    double position = tp_row_list_position_at(self->list, self->drop_y);
    unsigned count = tp_entity_rows_count(self->rows);
    double part = position - floor(position);
    self->drop_row = (unsigned)position;
    self->drop = part < EDGE ? TP_DROP_BEFORE : part > 1 - EDGE ? TP_DROP_AFTER : TP_DROP_INTO;

    const TpKnownEntity *known = tp_hierarchy_entity(self, self->drop_row);
    if (self->drop_row >= count) {
        self->drop_row = count;
        self->drop = TP_DROP_BEFORE;
    } else if (!known || (ids && is_dragged(self, known, ids))) {
        self->drop = TP_DROP_NOWHERE;
    }
    tp_hierarchy_refill(self);
}

/* The entity that follows among its siblings, shown or not; NULL for the last. With no `entity`,
 * the first child of `parent`. */
static const char *next_sibling(TpHierarchyPanel *self, TpEntity parent, TpEntity entity)
{
    TpEntityModel *model = tp_context_entities(self->context);
    uint32_t slots;
    const TpKnownEntity *all = tp_entity_model_slots(model, &slots);
    const uint32_t *sorted = tp_entity_model_sorted(model);
    bool passed = !entity;
    for (unsigned i = 0; i < tp_entity_model_count(model); i++) {
        if (passed && all[sorted[i]].parent == parent)
            return all[sorted[i]].id;
        passed |= all[sorted[i]].entity == entity;
    }
    return NULL;
}

static void move_to_drop(TpHierarchyPanel *self, const char *const *ids)
{
    const TpKnownEntity *known = tp_hierarchy_entity(self, self->drop_row);
    if (!known) {
        tp_move_entities(self->context, ids, NULL, NULL);
        return;
    }
    const TpKnownEntity *parent =
        tp_entity_model_get(tp_context_entities(self->context), known->parent);
    if (self->drop == TP_DROP_BEFORE) {
        tp_move_entities(self->context, ids, NULL, known->id);
    } else if (self->drop == TP_DROP_INTO) {
        tp_entity_rows_expand(self->rows, self->drop_row, true);
        tp_move_entities(self->context, ids, known->id, NULL);
    } else if (tp_entity_rows_at(self->rows, self->drop_row)->expanded) {
        /* The line is drawn above its first child. */
        tp_move_entities(self->context, ids, known->id, next_sibling(self, known->entity, 0));
    } else {
        tp_move_entities(self->context, ids, parent ? parent->id : NULL,
                         next_sibling(self, known->parent, known->entity));
    }
}

/* The drop target */

static const char *const *dragged_ids(GtkDropTarget *target)
{
    const GValue *value = gtk_drop_target_get_value(target);
    return value ? g_value_get_boxed(value) : NULL;
}

static gboolean scroll_near_ends(GtkWidget *list, GdkFrameClock *clock, void *target)
{
    TpHierarchyPanel *self =
        TP_HIERARCHY_PANEL(gtk_widget_get_ancestor(list, tp_hierarchy_panel_get_type()));
    double beyond = MAX(self->drop_y - (gtk_widget_get_height(list) - SCROLL_ZONE), 0) +
                    MIN(self->drop_y - SCROLL_ZONE, 0);
    if (beyond != 0) {
        tp_row_list_scroll_by(self->list, beyond * SCROLL_SPEED);
        mark_drop(self, dragged_ids(target));
    }
    return G_SOURCE_CONTINUE;
}

static GdkDragAction on_motion(TpHierarchyPanel *self, double x, double y, GtkDropTarget *target)
{
    self->drop_y = y;
    mark_drop(self, dragged_ids(target));
    if (!self->drag_scrolling)
        self->drag_scrolling =
            gtk_widget_add_tick_callback(GTK_WIDGET(self->list), scroll_near_ends, target, NULL);
    return self->drop == TP_DROP_NOWHERE ? 0 : GDK_ACTION_MOVE;
}

static void on_leave(TpHierarchyPanel *self)
{
    if (self->drag_scrolling)
        gtk_widget_remove_tick_callback(GTK_WIDGET(self->list), self->drag_scrolling);
    self->drag_scrolling = 0;
    self->drop = TP_DROP_NOWHERE;
    tp_hierarchy_refill(self);
}

static gboolean on_drop(TpHierarchyPanel *self, const GValue *value, double x, double y)
{
    self->drop_y = y;
    mark_drop(self, g_value_get_boxed(value));
    bool taken = self->drop != TP_DROP_NOWHERE;
    if (taken)
        move_to_drop(self, g_value_get_boxed(value));
    on_leave(self);
    return taken;
}

static gboolean on_asset_dropped(TpHierarchyPanel *self, const GValue *value)
{
    bool taken = tp_asset_can_be_placed(g_value_get_boxed(value));
    if (taken)
        tp_place_asset(self->context, g_value_get_boxed(value), tp_context_centre(self->context));
    return taken;
}

void tp_hierarchy_take_drags(TpHierarchyPanel *self)
{
    GtkDragSource *source = gtk_drag_source_new();
    gtk_drag_source_set_actions(source, GDK_ACTION_COPY | GDK_ACTION_MOVE);
    tp_hierarchy_handle(self, source, "prepare", G_CALLBACK(on_prepare));
    tp_hierarchy_handle(self, source, "drag-begin", G_CALLBACK(on_drag_begin));

    GtkDropTarget *target = gtk_drop_target_new(TP_TYPE_DRAGGED_ENTITIES, GDK_ACTION_MOVE);
    gtk_drop_target_set_preload(target, TRUE);
    tp_hierarchy_handle(self, target, "motion", G_CALLBACK(on_motion));
    tp_hierarchy_handle(self, target, "leave", G_CALLBACK(on_leave));
    tp_hierarchy_handle(self, target, "drop", G_CALLBACK(on_drop));
    tp_hierarchy_handle(self, gtk_drop_target_new(TP_TYPE_DRAGGED_ASSET, GDK_ACTION_COPY), "drop",
                        G_CALLBACK(on_asset_dropped));
}
