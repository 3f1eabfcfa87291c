#include "parts.h"

GtkWidget *tp_styled(void *widget, const char *styles)
{
    g_auto(GStrv) each = g_strsplit(styles ?: "", " ", -1);
    for (char **style = each; *style; style++)
        gtk_widget_add_css_class(widget, *style);
    return widget;
}

void tp_set_style(void *widget, const char *style, bool on)
{
    (on ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, style);
}

GtkWidget *tp_line(const char *text, const char *styles)
{
    return tp_styled(g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                  PANGO_ELLIPSIZE_END, NULL),
                     styles);
}

GtkWidget *tp_paragraph(const char *text, const char *styles)
{
    return tp_styled(g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                  "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 20, NULL),
                     styles);
}

static GtkWidget *box_of(GtkOrientation orientation, int spacing, va_list children)
{
    GtkWidget *box = gtk_box_new(orientation, spacing);
    for (GtkWidget *child; (child = va_arg(children, GtkWidget *));)
        gtk_box_append(GTK_BOX(box), child);
    return box;
}

GtkWidget *tp_row_of(int spacing, ...)
{
    va_list children;
    va_start(children, spacing);
    GtkWidget *box = box_of(GTK_ORIENTATION_HORIZONTAL, spacing, children);
    va_end(children);
    return box;
}

GtkWidget *tp_column_of(int spacing, ...)
{
    va_list children;
    va_start(children, spacing);
    GtkWidget *box = box_of(GTK_ORIENTATION_VERTICAL, spacing, children);
    va_end(children);
    return box;
}

GtkWidget *tp_wide(void *widget)
{
    gtk_widget_set_hexpand(widget, true);
    return widget;
}

GtkWidget *tp_icon_button(const char *icon, const char *name)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", name,
                                     "valign", GTK_ALIGN_CENTER, NULL);
    tp_set_accessible_name(button, name);
    return tp_styled(button, "flat");
}

GtkWidget *tp_scrolled(GtkWidget *child)
{
    GtkWidget *viewport =
        g_object_new(GTK_TYPE_VIEWPORT, "child", child, "scroll-to-focus", TRUE, NULL);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "vexpand", TRUE, NULL);
}

void tp_remove_children(void *container)
{
    GtkWidget *next;
    for (GtkWidget *child = gtk_widget_get_first_child(container); child; child = next) {
        next = gtk_widget_get_next_sibling(child);
        if (GTK_IS_BOX(container))
            gtk_box_remove(container, child);
        else if (GTK_IS_FLOW_BOX(container))
            gtk_flow_box_remove(container, child);
        else if (GTK_IS_LIST_BOX_ROW(child))
            gtk_list_box_remove(container, child);
    }
}

/* Updates that are put off */

typedef struct {
    GtkWidget *widget;
    void (*update)(void *widget);
    bool due;
} Updater;

static void on_mapped(Updater *updater)
{
    if (updater->due && gtk_widget_get_mapped(updater->widget)) {
        updater->due = false;
        updater->update(updater->widget);
    }
}

static void on_due(Updater *updater)
{
    updater->due = true;
    on_mapped(updater);
}

void tp_update_while_shown(void *widget, TpCatalogue *catalogue, const char *signal, void *update)
{
    Updater *updater = g_memdup2(&(Updater){widget, update, true}, sizeof *updater);
    g_object_set_data_full(widget, signal, updater, g_free);
    g_signal_connect_data(widget, "map", G_CALLBACK(on_mapped), updater, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    GClosure *closure = g_cclosure_new_swap(G_CALLBACK(on_due), updater, NULL);
    g_object_watch_closure(widget, closure);
    g_signal_connect_closure(catalogue, signal, closure, false);
}

/* Materials in words */

const char *tp_layers_text(unsigned layers)
{
    return layers == TP_LAYER_BUILT_IN  ? "Built in"
           : layers == TP_LAYER_PROJECT ? "The project’s"
                                        : "Overrides the built-in one";
}

void tp_show_problem(void *label, const TpProblem *problem)
{
    gtk_widget_set_visible(label, problem != NULL);
    gtk_label_set_text(label, problem ? problem->message : "");
    tp_set_style(label, "error", problem && problem->severity == TP_SEVERITY_ERROR);
    tp_set_style(label, "warning", problem && problem->severity == TP_SEVERITY_WARNING);
}

void tp_lead_to(void *actionable, TpSort sort, const char *name, int rule)
{
    gtk_actionable_set_action_target(actionable, "(isi)", sort, name, rule);
    gtk_actionable_set_action_name(actionable, "materials.reveal");
}

GtkWidget *tp_rule_row_new(const TpRuleWords *words)
{
    g_autofree char *heading = words->owner
                                   ? g_strdup_printf("%s: %c%s", words->owner,
                                                     g_ascii_tolower(*words->when), words->when + 1)
                                   : g_strdup(words->when);
    GtkWidget *aside = tp_styled(gtk_label_new(words->aside), "dim-label numeric");
    gtk_widget_set_valign(aside, GTK_ALIGN_START);
    GtkWidget *lines =
        tp_column_of(1, tp_row_of(8, tp_wide(tp_paragraph(heading, "rule-when")), aside, NULL),
                     tp_paragraph(words->then, "rule-then"), NULL);
    if (words->note)
        gtk_box_append(GTK_BOX(lines),
                       tp_styled(tp_paragraph(words->note, "caption"), words->note_style));
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", lines, NULL);
    tp_set_style(row, "faint", words->faint);
    tp_set_accessible_name(row, heading);
    if (words->giver)
        tp_lead_to(row, TP_SORT_MATERIAL, words->giver, words->place);
    return row;
}
