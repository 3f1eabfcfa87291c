/* The assets that scripts name by string literals. It reads the preprocessor's output, so it sees
 * through macros, and sees neither comments nor code that is switched off. */
#pragma once

/* `sort` is a field's `.asset` hint, or "file" for a path whose use is unknown. */
typedef void TpLiteralFound(void *context, const char *sort, const char *name, const char *file,
                            unsigned line);

/* Looks only at files that have relative paths, as a project's do. */
void tp_find_asset_literals(const char *preprocessed, TpLiteralFound *found, void *context);
