/* Sends what is wrong with files to the log, or on to a caller. */
#pragma once

#include <tephra/diagnostics.h>

/* Errors as errors, and warnings as warnings. */
void tp_log_diagnostics(const TpDiagnostics *diagnostics);

/* Adds each of `more` to `diagnostics`. */
void tp_pass_on(const TpDiagnostics *more, TpDiagnostics *diagnostics);

/* Fails with the first error, or else logs the warnings. */
bool tp_report(const TpDiagnostics *diagnostics, GError **error);
