/* This tool's copy of the game's materials, which all its pages read, and the way to change them.
 *
 * Signals, none with a result:
 *   changed    the set or its problems. Whatever came from tp_catalogue_set() before is gone
 *   chosen     another material is the one that the pages show
 *   summoned   another tool has asked for that one to be shown */
#pragma once

#include "kit/connection.h"

#include <tephra/material-editing.h>
#include <tephra/material-rules.h>

#define TP_TYPE_CATALOGUE (tp_catalogue_get_type())
G_DECLARE_FINAL_TYPE(TpCatalogue, tp_catalogue, TP, CATALOGUE, GObject)

/* Also makes the connection offer the names of categories and tags to field editors. */
TpCatalogue *tp_catalogue_new(TpConnection *connection);

TpConnection *tp_catalogue_connection(TpCatalogue *self);
const TpMaterials *tp_catalogue_set(TpCatalogue *self);

/* Of materials, categories or tags. */
GtkStringList *tp_catalogue_names(TpCatalogue *self, TpSort sort);

bool tp_catalogue_is_unsaved(TpCatalogue *self, TpSort sort, const char *name);

/* The material is always one of the set's. One that is not there yet is chosen when it comes. */
const char *tp_catalogue_chosen(TpCatalogue *self);
void tp_catalogue_choose(TpCatalogue *self, const char *name);

/* Problems */

/* A place in a definition. */
typedef struct {
    TpSort sort;
    const char *name;
    const char *field; /* or NULL */
    int rule;          /* or TP_NO_RULE */
} TpSpot;

/* TpProblem. The last edit is first, as an error, if the game refused it. */
const GArray *tp_catalogue_problems(TpCatalogue *self);

/* The worst in the spot's rule, else at its field, else anywhere in its definition; or NULL. */
const TpProblem *tp_catalogue_problem_at(TpCatalogue *self, TpSpot spot);

/* Lists the problems that the set would have after a plan, which it takes and may be NULL, until
 * the next change. This is for what is still being typed. */
void tp_catalogue_foresee(TpCatalogue *self, TpPlan *plan);

/* Editing */

/* Takes the arguments. If the game refuses, that is marked at `spot`, or with none shown as a
 * message. */
void tp_catalogue_edit(TpCatalogue *self, const char *command, JsonObject *arguments,
                       const TpSpot *spot);

/* Of a material or category. `merge` may be NULL. */
void tp_catalogue_set_field(TpCatalogue *self, TpSpot spot, JsonNode *value, const char *merge);

/* Takes the rule. It is added if `place` is TP_NO_RULE. */
void tp_catalogue_set_rule(TpCatalogue *self, const char *material, int place, JsonNode *rule,
                           const char *merge);
void tp_catalogue_remove_rule(TpCatalogue *self, const char *material, int place);

/* Names and texts in turn, ending in NULL. A text of NULL is left out. */
JsonObject *tp_text_arguments(const char *first_name, ...) G_GNUC_NULL_TERMINATED;
