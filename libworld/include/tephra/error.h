/* The one error domain. Bad input from a file, a tool or a script is reported through it, with a
 * message that names the cause; a mistake of the programmer asserts instead. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TP_ERROR (tp_error_quark())

typedef enum {
    TP_ERROR_INVALID,     /* malformed or contradictory input */
    TP_ERROR_NOT_FOUND,   /* a file, game, entity or name that does not exist */
    TP_ERROR_EXISTS,      /* a name or id that is in use */
    TP_ERROR_LIMIT,       /* input past a stated limit, or no room left */
    TP_ERROR_VERSION,     /* made by a version that this one cannot read */
    TP_ERROR_STATE,       /* not possible in the present mode */
    TP_ERROR_UNAVAILABLE, /* a display, device or peer that is missing or gone */
    TP_ERROR_TIMEOUT,     /* a peer that is there but does not answer */
    TP_ERROR_SYSTEM,      /* a system call failed */
} TpErrorCode;

GQuark tp_error_quark(void);

/* Sets `error` and returns false, so that a check reads `return tp_fail(error, ...)`. */
bool tp_fail(GError **error, TpErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same for a failed system call: appends the text of `errno` to the message. */
bool tp_fail_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
