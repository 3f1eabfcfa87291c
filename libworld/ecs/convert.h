/* Carries a component's value from one declaration of its type to the next, field by field. */
#pragma once

#include <tephra/store.h>

typedef struct {
    TpStore *store;
    const TpType *from, *to; /* both with their defaults */
    const TpField **sources; /* for each field of `to`: its field in `from`, or NULL */
    bool same_layout;        /* members that are no fields are then kept too */
    TpConversions *counts;
} TpConverter;

TpConverter tp_converter_new(TpStore *store, const TpType *from, const TpType *to,
                             TpConversions *counts);
void tp_converter_clear(TpConverter *converter);

/* Returns false if the arena has no room for a text or list. */
bool tp_convert(const TpConverter *converter, const void *from, void *to);

/* The same for one field, with no need of the converter's types. `old` and `new` are the members.
 */
bool tp_convert_field(const TpConverter *converter, const TpField *from, const char *old,
                      const TpField *to, char *new);

bool tp_types_have_same_layout(const TpType *first, const TpType *second);
