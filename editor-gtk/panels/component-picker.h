/* A popover that offers, with a search, the components that a selected entity lacks. It
 * activates "inspector.add". */
#pragma once

#include "context.h"

#define TP_TYPE_COMPONENT_PICKER (tp_component_picker_get_type())
G_DECLARE_FINAL_TYPE(TpComponentPicker, tp_component_picker, TP, COMPONENT_PICKER, GtkPopover)

GtkWidget *tp_component_picker_new(TpContext *context);
