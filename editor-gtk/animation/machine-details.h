/* The fields of one state of an animator, or of one transition with its conditions.
 *
 * Signal:
 *   void moved(const char *id)    an edit gives it another id in "state-graph.h" */
#pragma once

#include "item-file.h"

#define TP_TYPE_MACHINE_DETAILS (tp_machine_details_get_type())
G_DECLARE_FINAL_TYPE(TpMachineDetails, tp_machine_details, TP, MACHINE_DETAILS, GtkBox)

TpMachineDetails *tp_machine_details_new(TpItemFile *file);

/* `item` is a state or transition of the file's, or NULL. Call it after each load too. */
void tp_machine_details_show(TpMachineDetails *self, const void *item);
