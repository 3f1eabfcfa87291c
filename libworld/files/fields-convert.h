/* The values of a saved game, which may be older than their fields. */
#pragma once

#include <tephra/fields.h>

/* For a value that its field has refused. What cannot be converted has its default, and a warning.
 */
void tp_field_convert(const TpReading *reading, const TpType *type, const TpField *field,
                      JsonNode *node, void *value);
