/* What is wrong with some files: a list of warnings and errors, each with its file and line.
 * Readers add to it and carry on, so that one pass finds every problem. */
#pragma once

#include <tephra/error.h>

typedef enum {
    TP_SEVERITY_WARNING,
    TP_SEVERITY_ERROR,
} TpSeverity;

typedef struct {
    TpSeverity severity;
    TpErrorCode code;
    char *file;       /* NULL for what came from a command */
    unsigned line;    /* from 1; 0 if the message is about the whole file */
    char *message;    /* the cause alone */
    unsigned repeats; /* how often the same message came again for the same file */
} TpDiagnostic;

/* Past this many warnings, or this many errors, further ones are only counted. */
#define TP_MAX_DIAGNOSTICS 1000

typedef struct {
    GPtrArray *items;  /* TpDiagnostic, in the order found */
    unsigned errors;   /* repeats included, so it grows with every error */
    unsigned warnings; /* likewise */

    /* Private. */
    GHashTable *seen;
    unsigned listed[2];
} TpDiagnostics;

TpDiagnostics *tp_diagnostics_new(void);
void tp_diagnostics_free(TpDiagnostics *diagnostics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpDiagnostics, tp_diagnostics_free)

void tp_diagnostics_warn(TpDiagnostics *diagnostics, const char *file, unsigned line,
                         const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Returns false, like tp_fail(). */
bool tp_diagnostics_fail(TpDiagnostics *diagnostics, const char *file, unsigned line,
                         const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Adds `error` with its code. Returns false. */
bool tp_diagnostics_add_error(TpDiagnostics *diagnostics, const char *file, unsigned line,
                              const GError *error);

/* Returns true if there is no error; else sets `error` to the first, with its file and line. */
bool tp_diagnostics_check(const TpDiagnostics *diagnostics, GError **error);

/* "FILE:LINE: cause" or "FILE:LINE: warning: cause", on one line and with no control characters. */
char *tp_diagnostic_text(const TpDiagnostic *diagnostic);

/* All of them, each ending in a newline. */
char *tp_diagnostics_text(const TpDiagnostics *diagnostics);

/* "; did you mean 'NAME'?" for the closest of a '|' list of names, or "" if none is close. */
char *tp_did_you_mean(const char *wrong, const char *names);
