/* Small widgets that several pages build their rows of. `styles` are CSS classes, with spaces
 * between them, or NULL. No text is markup. */
#pragma once

#include "catalogue.h"
#include "kit/questions.h"

GtkWidget *tp_styled(void *widget, const char *styles);
void tp_set_style(void *widget, const char *style, bool on);

/* Both keep to the left. The first is cut short if need be, and the second wraps. */
GtkWidget *tp_line(const char *text, const char *styles);
GtkWidget *tp_paragraph(const char *text, const char *styles);

/* The children end in NULL. */
GtkWidget *tp_row_of(int spacing, ...) G_GNUC_NULL_TERMINATED;
GtkWidget *tp_column_of(int spacing, ...) G_GNUC_NULL_TERMINATED;

/* Takes all the width that is left. */
GtkWidget *tp_wide(void *widget);

GtkWidget *tp_icon_button(const char *icon, const char *name);

/* Scrolls up and down, and to the focus. */
GtkWidget *tp_scrolled(GtkWidget *child);

/* Of a GtkBox, a GtkListBox or a GtkFlowBox. */
void tp_remove_children(void *container);

/* Runs `update` with the widget now and whenever the catalogue emits the signal, but puts that off
 * while the widget does not show. */
void tp_update_while_shown(void *widget, TpCatalogue *catalogue, const char *signal, void *update);

/* "Built in", "Overrides the built-in one" or "The project's" */
const char *tp_layers_text(unsigned layers);

/* Shows the message, in the colour of its severity; NULL hides the label. */
void tp_show_problem(void *label, const TpProblem *problem);

/* Makes a row or button lead to a definition, or one of its rules. */
void tp_lead_to(void *actionable, TpSort sort, const char *name, int rule);

typedef struct {
    const char *owner; /* the material, if that needs saying */
    const char *when;
    const char *then;
    const char *aside; /* at the right, such as its chance */
    const char *note;  /* below, or NULL */
    const char *note_style;
    bool faint;

    /* Where it leads: to a written rule, or else to the properties of the giver. */
    const char *giver;
    int place;
} TpRuleWords;

/* A GtkListBoxRow. */
GtkWidget *tp_rule_row_new(const TpRuleWords *words);
