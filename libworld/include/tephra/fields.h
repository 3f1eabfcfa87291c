/* Any struct to and from JSON, by its TpType: components, and structs of settings.
 *
 *     TpReading reading = {.diagnostics = diagnostics, .json = json};
 *     tp_settings_init(TP_TYPE(Material), &material);
 *     tp_fields_read(&reading, TP_TYPE(Material), tp_json_root(json), &material, "rules", NULL); */
#pragma once

#include <tephra/json.h>
#include <tephra/store.h>

/* Where JSON comes from and where its problems go. Only `diagnostics` is required. */
typedef struct TpReading TpReading;
struct TpReading {
    TpDiagnostics *diagnostics;
    TpJson *json;   /* gives messages their file and line; NULL for a command */
    bool strict;    /* an unknown name is an error, not a warning */
    TpStore *store; /* for types with texts or lists */

    /* For types with references: finds the entity, or reports at `node` and returns false. */
    bool (*find_entity)(const TpReading *reading, JsonNode *node, const char *id, TpEntity *entity);

    /* Sees each asset that is named, and may report on it. It returns the spelling to keep, which
     * has to outlast the call. */
    const char *(*vet_asset)(const TpReading *reading, JsonNode *node, const char *sort,
                             const char *name);

    void *context;

    /* A value that a component's field refuses is converted, and a bad asset is only a warning. */
    bool is_saved_game;
};

/* Report at the line of `node`. The second returns false. */
void tp_reading_warn(const TpReading *reading, JsonNode *node, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
bool tp_reading_fail(const TpReading *reading, JsonNode *node, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Report `error` with its code, and "NAME: expected WHAT, not ...". Both return false. */
bool tp_reading_add_error(const TpReading *reading, JsonNode *node, const GError *error);
bool tp_reading_expected(const TpReading *reading, JsonNode *node, const char *name,
                         const char *what);

/* Appends a member to `out` as it was written, to be saved again. */
void tp_reading_keep(const TpReading *reading, const char *name, JsonNode *node, GString *out);

/* Reports "unknown WHAT 'NAME'; did you mean ...?", given a '|' list of the known names. Returns
 * false if reading is strict. */
bool tp_reading_unknown(const TpReading *reading, JsonNode *node, const char *what,
                        const char *name, const char *known);

/* Checks that `root` is an object whose "version", if it has one, is at most `newest`. */
bool tp_reading_version(const TpReading *reading, JsonNode *root, int newest);

/* Reads the members of `object` over `value`, and leaves the other fields as they are; null reads
 * as {}. It reports every problem and returns false if there was an error, and `value` may then be
 * partly changed. `others` is NULL or a '|' list of members that the caller reads itself. Unknown
 * members are appended to `unknown`, unless that is NULL, as `"a": 1, "b": 2`. */
bool tp_fields_read(const TpReading *reading, const TpType *type, JsonNode *object, void *value,
                    const char *others, GString *unknown);

/* The same for one field. `value` is the whole struct. */
bool tp_field_read(const TpReading *reading, const TpType *type, const TpField *field,
                   JsonNode *node, void *value);

/* How to look up the handles in a struct. Each function may return NULL, for a handle that is bad,
 * and what it returns has to last only until its next call. Settings need none of them. */
typedef struct {
    const char *(*text)(void *context, TpText text);
    const void *(*list)(void *context, TpList list, size_t *size);
    const char *(*id)(void *context, TpEntity entity);
    void *context;
    bool clamp; /* bring numbers into their field's range, so that the result loads again */
} TpWriting;

/* Appends `"a": 1, "b": 2`, without braces and after a comma as tp_json_write_key() puts it, and
 * returns the number of fields. With a `base`, fields equal to its own are left out. Whatever bytes
 * a component holds, the result is valid. `writing` may be NULL for settings. */
unsigned tp_fields_write(const TpWriting *writing, const TpType *type, const void *value,
                         const void *base, GString *out);

/* The value of one field. `value` is the whole struct. */
void tp_field_write(const TpWriting *writing, const TpField *field, const void *value,
                    GString *out);
