/* The parts of the material editor's window. Each follows the catalogue by itself. */
#pragma once

#include "catalogue.h"

GtkWidget *tp_material_list_new(TpCatalogue *catalogue, GtkSearchEntry *search);
GtkWidget *tp_properties_page_new(TpCatalogue *catalogue);
GtkWidget *tp_matrix_page_new(TpCatalogue *catalogue);
GtkWidget *tp_problem_list_new(TpCatalogue *catalogue);
GtkWidget *tp_preview_panel_new(TpCatalogue *catalogue);
GtkWidget *tp_experiment_list_new(TpCatalogue *catalogue);

GtkWidget *tp_categories_page_new(TpCatalogue *catalogue);
void tp_categories_page_show(GtkWidget *page, const char *category);

/* With TP_NO_RULE, it shows the node. */
GtkWidget *tp_graph_page_new(TpCatalogue *catalogue);
void tp_graph_page_show(GtkWidget *page, TpSort sort, const char *name, int rule);
void tp_graph_page_add_rule(GtkWidget *page);

/* Dialogs (dialogs.c, experiment-dialog.c), over the window of `parent`. */

void tp_ask_new(GtkWidget *parent, TpCatalogue *catalogue, TpSort sort);
void tp_ask_duplicate(GtkWidget *parent, TpCatalogue *catalogue, TpSort sort, const char *name);
void tp_ask_rename(GtkWidget *parent, TpCatalogue *catalogue, TpSort sort, const char *name);
void tp_ask_delete(GtkWidget *parent, TpCatalogue *catalogue, TpSort sort, const char *name);
void tp_show_usages(GtkWidget *parent, TpCatalogue *catalogue, TpSort sort, const char *name);
void tp_ask_experiment(GtkWidget *parent, TpCatalogue *catalogue);

/* Duplicate, override, rename, find usages and delete, as far as they apply. */
GMenuModel *tp_definition_menu(TpCatalogue *catalogue, TpSort sort, const char *name);
