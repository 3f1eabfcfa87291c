/* Selecting, folding and renaming in the hierarchy, as file managers do them. */
#include "hierarchy-private.h"

#include "entity-actions.h"
#include "entity-edits.h"
#include "kit/actions.h"

static unsigned find_row(TpHierarchyPanel *self, const TpEntityRow *row)
{
    return tp_entity_rows_find_again(self->rows, row);
}

/* The rows from `first` to `last`, in that direction, so that the last becomes the primary one. */
static void select_rows(TpHierarchyPanel *self, TpSelectMode mode, unsigned first, unsigned last)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (unsigned i = first;; i += first < last ? 1 : -1) {
        const TpKnownEntity *known = tp_hierarchy_entity(self, i);
        if (known)
            g_ptr_array_add(ids, known->id);
        if (i == last)
            break;
    }
    g_ptr_array_add(ids, NULL);
    self->selecting = true;
    tp_selection_change(tp_context_selection(self->context), mode, (const char *const *)ids->pdata);
    self->selecting = false;
}

static void go_to(TpHierarchyPanel *self, unsigned position, GdkModifierType keys)
{
    unsigned anchor = keys & GDK_SHIFT_MASK ? find_row(self, &self->anchor) : TP_NO_ROW;
    bool adds = keys & GDK_CONTROL_MASK;
    self->cursor = *tp_entity_rows_at(self->rows, position);
    if (anchor == TP_NO_ROW) {
        self->anchor = self->cursor;
        select_rows(self, adds ? TP_SELECT_TOGGLE : TP_SELECT_ONLY, position, position);
    } else {
        select_rows(self, adds ? TP_SELECT_ADD : TP_SELECT_ONLY, anchor, position);
    }
    tp_row_list_reveal(self->list, position);
    tp_hierarchy_refill(self);
}

static void expand(TpHierarchyPanel *self, unsigned position, bool expanded)
{
    tp_entity_rows_expand(self->rows, position, expanded);
    tp_hierarchy_lay_out(self);
}

/* The pointer */

static void show_menu(TpHierarchyPanel *self, double x, double y)
{
    if (!self->menu) {
        g_autoptr(GMenuModel) model = tp_entity_menu();
        self->menu = GTK_POPOVER(gtk_popover_menu_new_from_model(model));
        g_object_set(self->menu, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
        gtk_widget_set_parent(GTK_WIDGET(self->menu), GTK_WIDGET(self->list));
        tp_menu_return_focus(self->menu, GTK_WIDGET(self->list));
    }
    gtk_popover_set_pointing_to(self->menu, &(GdkRectangle){(int)x, (int)y, 1, 1});
    gtk_popover_popup(self->menu);
}

static void on_pressed(TpHierarchyPanel *self, int presses, double x, double y, GtkGesture *click)
{
    GdkModifierType keys =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(click)) &
        (GDK_SHIFT_MASK | GDK_CONTROL_MASK);
    bool for_menu =
        gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(click)) == GDK_BUTTON_SECONDARY;
    unsigned position = (unsigned)tp_row_list_position_at(self->list, y);
    const TpEntityRow *row = tp_entity_rows_at(self->rows, position);
    const TpKnownEntity *known = tp_hierarchy_entity(self, position);
    TpSelection *selection = tp_context_selection(self->context);
    gtk_widget_grab_focus(GTK_WIDGET(self->list));
    self->pressed = row ? *row : (TpEntityRow){0};
    self->select_on_release = false;

    if (!row) {
        tp_selection_change(selection, keys ? TP_SELECT_ADD : TP_SELECT_ONLY, NULL);
    } else if (!for_menu && row->expandable &&
               (!row->entity || tp_entity_row_arrow_at(row->depth, x))) {
        expand(self, position, !row->expanded);
    } else if (!keys && !for_menu) {
        /* Not yet: this may start a drag of all that is selected, or to a field of the inspector.
         */
        self->select_on_release = true;
        if (presses == 2)
            g_signal_emit_by_name(self->context, "framing-wanted");
    } else if (!for_menu || !known || !tp_selection_has(selection, known->id)) {
        go_to(self, position, keys);
    }
    if (for_menu)
        show_menu(self, x, y);
}

static void on_released(TpHierarchyPanel *self)
{
    unsigned position = self->select_on_release ? find_row(self, &self->pressed) : TP_NO_ROW;
    if (position != TP_NO_ROW)
        go_to(self, position, 0);
    self->select_on_release = false;
}

/* Keys */

static unsigned parent_row(TpHierarchyPanel *self, unsigned position)
{
    unsigned depth = tp_entity_rows_at(self->rows, position)->depth;
    while (depth > 0 && tp_entity_rows_at(self->rows, position)->depth >= depth)
        position--;
    return position;
}

static gboolean on_key_pressed(TpHierarchyPanel *self, guint key, guint code, GdkModifierType keys)
{
    int count = (int)tp_entity_rows_count(self->rows);
    if (count == 0 || keys & GDK_ALT_MASK || !gtk_widget_is_focus(GTK_WIDGET(self->list)))
        return FALSE;
    unsigned found = find_row(self, &self->cursor);
    int at = found == TP_NO_ROW ? -1 : (int)found;
    const TpEntityRow *row = tp_entity_rows_at(self->rows, found);
    int page = MAX(gtk_widget_get_height(GTK_WIDGET(self->list)) / TP_ROW_HEIGHT - 1, 1);
    bool right = key == GDK_KEY_Right;
    if (row && (right || key == GDK_KEY_Left) && row->expandable && row->expanded != right) {
        expand(self, found, right);
        return TRUE;
    }

    if (key == GDK_KEY_Up || key == GDK_KEY_Down)
        at += key == GDK_KEY_Up ? -1 : 1;
    else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
        at += key == GDK_KEY_Page_Up ? -page : page;
    else if (key == GDK_KEY_Home || key == GDK_KEY_End)
        at = key == GDK_KEY_Home ? 0 : count;
    else if (row && (right || key == GDK_KEY_Left))
        at = right ? at + row->expanded : (int)parent_row(self, found);
    else if (key == GDK_KEY_Menu)
        show_menu(self, 0, 0);
    else
        return FALSE;
    if (key != GDK_KEY_Menu)
        go_to(self, CLAMP(at, 0, count - 1), keys & GDK_SHIFT_MASK);
    return TRUE;
}

/* Renaming */

static void on_renamed(TpHierarchyPanel *self, GtkEditable *entry)
{
    tp_rename_entity(self->context, self->renamed, gtk_editable_get_text(entry));
    gtk_popover_popdown(self->renamer);
    gtk_widget_grab_focus(GTK_WIDGET(self->list));
}

static void build_renamer(TpHierarchyPanel *self)
{
    GtkWidget *entry = gtk_entry_new();
    gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL, "New name",
                                   -1);
    g_signal_connect_object(entry, "activate", G_CALLBACK(on_renamed), self, G_CONNECT_SWAPPED);
    self->renamer = g_object_new(GTK_TYPE_POPOVER, "child", entry, NULL);
    gtk_widget_set_parent(GTK_WIDGET(self->renamer), GTK_WIDGET(self->list));
}

static void start_renaming(TpHierarchyPanel *self)
{
    const TpKnownEntity *known =
        tp_entity_model_find(tp_context_entities(self->context),
                             tp_selection_primary(tp_context_selection(self->context)));
    if (!known || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    if (!self->renamer)
        build_renamer(self);
    g_free(self->renamed);
    self->renamed = g_strdup(known->id);

    unsigned position = tp_entity_rows_find(self->rows, known->entity);
    tp_row_list_reveal(self->list, position);
    double rows_down =
        position == TP_NO_ROW ? 0 : position - tp_row_list_position_at(self->list, 0);
    gtk_popover_set_pointing_to(
        self->renamer, &(GdkRectangle){0, (int)(rows_down * TP_ROW_HEIGHT),
                                       gtk_widget_get_width(GTK_WIDGET(self)), TP_ROW_HEIGHT});
    GtkWidget *entry = gtk_popover_get_child(self->renamer);
    gtk_editable_set_text(GTK_EDITABLE(entry), known->name ? known->name : "");
    gtk_popover_popup(self->renamer);
    gtk_widget_grab_focus(entry);
}

void tp_hierarchy_take_input(TpHierarchyPanel *self)
{
    GtkGesture *click = gtk_gesture_click_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), 0);
    tp_hierarchy_handle(self, click, "pressed", G_CALLBACK(on_pressed));
    tp_hierarchy_handle(self, click, "released", G_CALLBACK(on_released));
    tp_hierarchy_handle(self, gtk_event_controller_key_new(), "key-pressed",
                        G_CALLBACK(on_key_pressed));
    g_signal_connect_object(self->context, "rename-wanted", G_CALLBACK(start_renaming), self,
                            G_CONNECT_SWAPPED);
}
