#include <errno.h>
#include <tephra/error.h>

G_DEFINE_QUARK(tp_error, tp_error)

bool tp_fail(GError **error, TpErrorCode code, const char *format, ...)
{
    if (!error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(TP_ERROR, code, format, arguments));
    va_end(arguments);
    return false;
}

bool tp_fail_errno(GError **error, const char *format, ...)
{
    int cause = errno;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return tp_fail(error, cause == ENOENT ? TP_ERROR_NOT_FOUND : TP_ERROR_SYSTEM, "%s: %s", what,
                   g_strerror(cause));
}
