/* Field values as people read and type them. The text is the same in every locale, as in files. */
#pragma once

#include <json-glib/json-glib.h>
#include <tephra/reflect.h>
#include <tephra/vector3d.h>

/* One part of a numeric field. Anything but a plain number within the field's range is refused with
 * a sentence for the user, never rounded or cut short. */
JsonNode *tp_number_parse(const TpField *field, const char *text, GError **error);
char *tp_number_text(const TpField *field, JsonNode *number);

/* The nearest value to `number` that the field can hold. */
JsonNode *tp_number_nearest(const TpField *field, double number);

/* What one press of an arrow key adds. */
double tp_number_step(const TpField *field);

/* What a drag across the number adds. */
double tp_number_scrub(const TpField *field, double pixels);

/* "All", "None", or such as "1, 3–5". */
char *tp_bits_text(uint32_t bits);

/* tp_quat_to_angles(), to a thousandth of a degree. */
TpVec3 tp_shown_angles(TpQuat rotation);

/* "#rrggbb" or "#rrggbbaa"; the '#' may be left out. */
bool tp_color_parse(const char *text, TpColor *color, GError **error);
char *tp_color_text(TpColor color);

/* What is not a colour reads as opaque white. */
TpColor tp_color_from_json(JsonNode *json);
JsonNode *tp_color_to_json(TpColor color);

/* "textureName" becomes "Texture name". */
char *tp_caption(const char *name);

/* Item `index` of an array; NULL if there is none or this is no array. */
JsonNode *tp_array_item(JsonNode *array, unsigned index);
unsigned tp_array_length(JsonNode *array);

/* A copy of `array` with `item`, which it takes, at `index`. The length as index appends, and a
 * NULL item removes. */
JsonNode *tp_array_with(JsonNode *array, unsigned index, JsonNode *item);
