/* PNG files in memory, with one text of our own in them (image.c). Errors are the cause alone. */
#pragma once

#include "render/image.h"

/* `text` is set to what the file has under `key`, or to NULL. */
TpImage *tp_png_read(GBytes *file, const char *key, char **text, GError **error);

/* `text` may be NULL. */
GBytes *tp_png_write(const TpImage *image, const char *key, const char *text, GError **error);
