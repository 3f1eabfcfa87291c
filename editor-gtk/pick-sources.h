/* Gives the fields of this editor their pickers: for the world's entities, and the project's files.
 */
#pragma once

#include "context.h"

void tp_offer_pickers(TpContext *context);
