/* The one way in to json-glib, and the one way out.
 *
 * Reading takes JSON as people save it: UTF-8 or UTF-16, with a byte order mark, comments and
 * trailing commas. It refuses what is ambiguous or past a limit, with the file, line and cause.
 * An integer too large for 64 signed bits arrives as a string of its digits.
 *
 * Writing appends to a GString, gives the same bytes in every locale, and is always valid JSON. */
#pragma once

#include <json-glib/json-glib.h>
#include <stdint.h>
#include <tephra/diagnostics.h>

#define TP_JSON_MAX_BYTES ((size_t)512 << 20)
#define TP_JSON_MAX_DEPTH 128

/* The most that is parsed at once of a file: all of it, or one item of the array that it is split
 * at. */
#define TP_JSON_MAX_VALUES 1000000

/* A command or reply. The caller owns the node. `length` may be -1. */
JsonNode *tp_json_from_text(const char *text, gssize length, GError **error);

/* A file, which knows the line of each of its nodes. */
typedef struct TpJson TpJson;

/* `name` is what messages call the file. If `split` is not NULL, the array of that name in the
 * top object looks empty, and tp_json_item() parses its items one at a time. These return NULL
 * after adding an error to `diagnostics`. */
TpJson *tp_json_parse(const char *name, GBytes *bytes, const char *split,
                      TpDiagnostics *diagnostics);
TpJson *tp_json_load(const char *path, const char *name, const char *split,
                     TpDiagnostics *diagnostics);

/* For JSON that was made from another format. `lines` holds an unsigned for each of its lines: the
 * line of the original that messages should give. */
TpJson *tp_json_parse_converted(const char *name, GBytes *bytes, GArray *lines,
                                TpDiagnostics *diagnostics);

void tp_json_free(TpJson *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpJson, tp_json_free)

const char *tp_json_name(const TpJson *json);
JsonNode *tp_json_root(const TpJson *json);
bool tp_json_has_comments(const TpJson *json);

unsigned tp_json_item_count(const TpJson *json);

/* Valid until the next item is asked for. NULL after adding an error to `diagnostics`. */
JsonNode *tp_json_item(TpJson *json, unsigned index, TpDiagnostics *diagnostics);

unsigned tp_json_item_line(TpJson *json, unsigned index);

/* The line of a node under the root or the present item, or 0. */
unsigned tp_json_line(TpJson *json, JsonNode *node);

/* Appends such a node on one line, with numbers and strings spelt as in the file. */
void tp_json_write_original(TpJson *json, JsonNode *node, GString *out);

/* Values. Each takes NULL for a node, and its error reads on from a name and a colon:
 * "expected a number, not 'abc'". */

/* The member with that name in any letter case; NULL if there is none or this is no object. */
JsonNode *tp_json_member(JsonNode *object, const char *name);

/* NULL unless the node is a string. */
const char *tp_json_string(JsonNode *node);

/* A finite number, also in quotes. */
bool tp_json_number(JsonNode *node, double *number, GError **error);

/* A whole number within the bounds, also as 1.0 or in quotes. */
bool tp_json_integer(JsonNode *node, int64_t min, int64_t max, int64_t *number, GError **error);

/* The same from 0 to the greatest of 64 bits. */
bool tp_json_unsigned(JsonNode *node, uint64_t *number, GError **error);

/* true or false, also in quotes or as 1 or 0. */
bool tp_json_bool(JsonNode *node, bool *value, GError **error);

/* Fails with "expected WHAT, not ...", describing the node. */
bool tp_json_expected(JsonNode *node, const char *what, GError **error);

/* Writing */

/* In quotes. Bytes that are not UTF-8 become U+FFFD, and NULL becomes "". */
void tp_json_write_string(GString *out, const char *string);

/* The shortest text that reads back as the same value. NaN becomes 0, and an infinity the nearest
 * finite value. */
void tp_json_write_float(GString *out, float number);
void tp_json_write_double(GString *out, double number);

/* On one line. */
void tp_json_write(GString *out, JsonNode *node);

/* Appends `"name": `, after a comma unless `out` is empty or ends in an opening brace. */
void tp_json_write_key(GString *out, const char *name);
