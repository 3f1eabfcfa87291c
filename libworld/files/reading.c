/* Reporting a problem at the line of a node, and the checks that every kind of file shares. */
#include <tephra/fields.h>

static const char *file_of(const TpReading *reading)
{
    return reading->json ? tp_json_name(reading->json) : NULL;
}

static unsigned line_of(const TpReading *reading, JsonNode *node)
{
    return reading->json ? tp_json_line(reading->json, node) : 0;
}

void tp_reading_warn(const TpReading *reading, JsonNode *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    tp_diagnostics_warn(reading->diagnostics, file_of(reading), line_of(reading, node), "%s",
                        message);
}

bool tp_reading_fail(const TpReading *reading, JsonNode *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return tp_diagnostics_fail(reading->diagnostics, file_of(reading), line_of(reading, node), "%s",
                               message);
}

bool tp_reading_add_error(const TpReading *reading, JsonNode *node, const GError *error)
{
    return tp_diagnostics_add_error(reading->diagnostics, file_of(reading), line_of(reading, node),
                                    error);
}

bool tp_reading_expected(const TpReading *reading, JsonNode *node, const char *name,
                         const char *what)
{
    g_autoptr(GError) error = NULL;
    tp_json_expected(node, what, &error);
    return tp_reading_fail(reading, node, "%s: %s", name, error->message);
}

bool tp_reading_unknown(const TpReading *reading, JsonNode *node, const char *what,
                        const char *name, const char *known)
{
    g_autofree char *suggestion = tp_did_you_mean(name, known);
    if (reading->strict)
        return tp_reading_fail(reading, node, "unknown %s '%s'%s", what, name, suggestion);
    tp_reading_warn(reading, node, "unknown %s '%s'%s", what, name, suggestion);
    return true;
}

void tp_reading_keep(const TpReading *reading, const char *name, JsonNode *node, GString *out)
{
    tp_json_write_key(out, name);
    if (reading->json)
        tp_json_write_original(reading->json, node, out);
    else
        tp_json_write(out, node);
}

bool tp_reading_version(const TpReading *reading, JsonNode *root, int newest)
{
    if (!JSON_NODE_HOLDS_OBJECT(root))
        return tp_reading_expected(reading, root, "the file", "an object");

    JsonNode *node = tp_json_member(root, "version");
    int64_t version = 1;
    g_autoptr(GError) error = NULL;
    if (node && !tp_json_integer(node, 1, INT64_MAX, &version, NULL))
        return tp_reading_expected(reading, node, "version", "a whole number from 1 up");
    if (version <= newest)
        return true;
    tp_fail(&error, TP_ERROR_VERSION,
            "the file has version %" G_GINT64_FORMAT ", which needs a newer Tephra; "
            "this one (" TP_VERSION ") reads up to version %d",
            version, newest);
    return tp_reading_add_error(reading, node, error);
}
