/* A large grid is written as one text, "7 3*0 9" for [7, 0, 0, 0, 9]: as a JSON array it would cost
 * a node for each cell, and pass the limit on values. */
#pragma once

#include <tephra/reflect.h>

#define TP_MAX_UNPACKED_VALUES 65536
#define TP_MAX_PACKED_VALUES 16777216

static inline bool tp_field_packs(const TpField *field)
{
    return field->control == TP_CONTROL_GRID && field->kind == TP_KIND_UINT32;
}

/* In quotes. */
void tp_write_packed(GString *out, const uint32_t *values, size_t count);
