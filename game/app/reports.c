#include "app/reports.h"

#include <tephra/log.h>

void tp_log_diagnostics(const TpDiagnostics *diagnostics)
{
    for (guint i = 0; i < diagnostics->items->len; i++) {
        const TpDiagnostic *item = diagnostics->items->pdata[i];
        bool is_error = item->severity == TP_SEVERITY_ERROR;
        tp_log(is_error ? TP_LOG_ERROR : TP_LOG_WARNING, 0, "%s:%u: %s%s",
               item->file ? item->file : "project.json", MAX(item->line, 1),
               is_error ? "" : "warning: ", item->message);
    }
}

void tp_pass_on(const TpDiagnostics *more, TpDiagnostics *diagnostics)
{
    for (guint i = 0; i < more->items->len; i++) {
        const TpDiagnostic *item = more->items->pdata[i];
        if (item->severity == TP_SEVERITY_ERROR)
            tp_diagnostics_fail(diagnostics, item->file, item->line, "%s", item->message);
        else
            tp_diagnostics_warn(diagnostics, item->file, item->line, "%s", item->message);
    }
}

bool tp_report(const TpDiagnostics *diagnostics, GError **error)
{
    g_autoptr(GError) first = NULL;
    if (!tp_diagnostics_check(diagnostics, &first)) {
        return tp_fail(error, first->code, "%s%s", first->message,
                       diagnostics->errors > 1 ? " (`tephra check` lists all that follows)" : "");
    }
    tp_log_diagnostics(diagnostics);
    return true;
}
