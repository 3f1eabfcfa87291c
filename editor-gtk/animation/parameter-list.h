/* An animator's parameters, with their first values or, in play, those of an entity. */
#pragma once

#include "item-file.h"

#define TP_TYPE_PARAMETER_LIST (tp_parameter_list_get_type())
G_DECLARE_FINAL_TYPE(TpParameterList, tp_parameter_list, TP, PARAMETER_LIST, GtkBox)

/* It follows the file. */
TpParameterList *tp_parameter_list_new(TpItemFile *file);

/* The entity, as the context has it, that is running this animator; or NULL. */
void tp_parameter_list_set_running(TpParameterList *self, JsonNode *entity);
