/* Names the numbers of one field of a component, for what animates them: "Transform.position", or
 * one part of it, "Sprite.color.a". */
#pragma once

#include <tephra/store.h>

/* Good until the store adopts types again. */
typedef struct {
    const TpType *type;
    const TpField *field;
    unsigned first_part;
    unsigned part_count;
} TpFieldPath;

/* A '|' list, which may be longer than the kind has parts: "r|g|b|a". */
const char *tp_kind_part_names(TpKind kind);

/* Refuses a field that is a list, an array or no number. */
bool tp_field_path_parse(const TpStore *store, const char *text, TpFieldPath *path, GError **error);

/* Takes those too, and gives them no parts. */
bool tp_field_path_parse_any(const TpStore *store, const char *text, TpFieldPath *path,
                             GError **error);

/* `component` is the whole struct. Setting rounds, and keeps to the field's range. */
double tp_field_path_get(const TpFieldPath *path, const void *component, unsigned part);
void tp_field_path_set(const TpFieldPath *path, void *component, unsigned part, double number);
