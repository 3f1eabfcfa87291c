/* The engine's side of <tephra/saves.h>. */
#pragma once

#include "app/storage.h"
#include <tephra/saves.h>

/* Slots (slots.c) */

/* As tp_save(), but now. */
bool tp_game_save_slot(TpGame *game, const char *slot, GError **error);

/* As tp_load(). */
bool tp_game_load_slot(TpGame *game, const char *slot, GError **error);

/* Takes a list of the names that tp_save() has asked for, or NULL, and writes those. */
void tp_game_write_slots(TpGame *game, GPtrArray **asked);

/* The sorted names of the slots in `storage`. */
GPtrArray *tp_slot_names(TpStorage *storage);

/* Small values (values.c) */

typedef struct TpValues TpValues;

/* They are read when first asked for. `storage` outlives them. */
TpValues *tp_values_new(TpStorage *storage);
void tp_values_free(TpValues *values);

/* Writes them if they have changed, and unless `at_once`, were not written in the last second. */
void tp_values_flush(TpValues *values, bool at_once);

/* Sealed files (sealed.c): a line with the sort of file, its version and the SHA-256 of the rest.
 */

GBytes *tp_seal(const char *sort, int version, const GString *contents);

/* The contents. Fails with TP_ERROR_VERSION for a version past `newest`, and with TP_ERROR_INVALID
 * for a file that is damaged. */
GBytes *tp_unseal(const char *sort, int newest, GBytes *file, GError **error);

/* Renames a file that cannot be read to a name that is free, and logs that. */
bool tp_set_aside(TpStorage *storage, const char *name, GError **error);
