#include "actions.h"

#include <string.h>

#define OFFERED "tephra-actions"

static void bind_keys(GtkWidget *widget, const TpActionInfo *const *rows, unsigned count,
                      bool eager)
{
    GtkEventController *controller = gtk_shortcut_controller_new();
    gtk_event_controller_set_propagation_phase(controller,
                                               eager ? GTK_PHASE_CAPTURE : GTK_PHASE_BUBBLE);
    for (unsigned i = 0; i < count; i++) {
        const TpActionInfo *row = rows[i];
        g_autofree char *name = NULL;
        g_autoptr(GVariant) target = NULL;
        if (!row->action || !row->keys || row->unbound || row->eager != eager ||
            !g_action_parse_detailed_name(row->action, &name, &target, NULL))
            continue;
        GtkShortcut *shortcut = gtk_shortcut_new(gtk_shortcut_trigger_parse_string(row->keys),
                                                 gtk_named_action_new(name));
        gtk_shortcut_set_arguments(shortcut, target);
        gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(controller), shortcut);
    }
    gtk_widget_add_controller(widget, controller);
}

static void bind_from(GtkWidget *widget, GPtrArray *rows, unsigned first)
{
    for (int eager = 0; eager < 2; eager++)
        bind_keys(widget, (const TpActionInfo *const *)rows->pdata + first, rows->len - first,
                  eager);
}

GPtrArray *tp_actions_offered(GtkWidget *owner)
{
    return g_object_get_data(G_OBJECT(owner), OFFERED);
}

void tp_actions_offer(GtkWidget *owner, const TpActionInfo *rows, unsigned count)
{
    if (!tp_actions_offered(owner))
        g_object_set_data_full(G_OBJECT(owner), OFFERED, g_ptr_array_new(),
                               (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *offered = tp_actions_offered(owner);
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(offered, (void *)&rows[i]);
    bind_from(owner, offered, offered->len - count);
}

void tp_actions_share_keys(GtkWidget *owner, GtkWidget *widget)
{
    bind_from(widget, tp_actions_offered(owner), 0);
}

void tp_action_activate(GtkWidget *owner, const TpActionInfo *row)
{
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;
    if (g_action_parse_detailed_name(row->action, &name, &target, NULL))
        gtk_widget_activate_action_variant(owner, name, target);
}

char *tp_action_accelerator(const TpActionInfo *row)
{
    return row->keys ? g_strndup(row->keys, strcspn(row->keys, "|")) : NULL;
}

void tp_menu_return_focus(GtkPopover *menu, GtkWidget *widget)
{
    g_signal_connect_object(menu, "closed", G_CALLBACK(gtk_widget_grab_focus), widget,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}
