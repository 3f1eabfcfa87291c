/* Encodings and line ends. Everything after this file sees UTF-8 only. */
#include <tephra/source.h>

#include <string.h>
#include <tephra/files.h>
#include <tephra/json.h>

GBytes *tp_source_read(const char *path, const char *name, TpDiagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    GBytes *bytes = tp_file_read(path, TP_JSON_MAX_BYTES, &error);
    if (!bytes)
        tp_diagnostics_add_error(diagnostics, name, 0, error);
    return bytes;
}

unsigned tp_source_line_breaks(const char *text, size_t length, size_t start, size_t end)
{
    unsigned count = 0;
    for (size_t i = start; i < end; i++)
        count += text[i] == '\n' || (text[i] == '\r' && (i + 1 == length || text[i + 1] != '\n'));
    return count;
}

/* Without a mark, the zero half of the first character gives UTF-16 away: both formats start with
 * ASCII. */
static const char *utf16_encoding(const unsigned char *data, size_t size)
{
    if (size < 2)
        return NULL;
    if ((data[0] == 0xff && data[1] == 0xfe) || (data[0] && !data[1]))
        return "UTF-16LE";
    if ((data[0] == 0xfe && data[1] == 0xff) || (!data[0] && data[1]))
        return "UTF-16BE";
    return NULL;
}

GBytes *tp_source_decode(GBytes *bytes, const char *name, TpDiagnostics *diagnostics)
{
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    if (size > TP_JSON_MAX_BYTES) {
        g_autoptr(GError) error = NULL;
        tp_fail(&error, TP_ERROR_LIMIT, "larger than the limit of %zu MiB",
                TP_JSON_MAX_BYTES >> 20);
        tp_diagnostics_add_error(diagnostics, name, 0, error);
        return NULL;
    }
    if (size == 0)
        return g_bytes_new_static("", 0);

    g_autoptr(GBytes) utf8 = NULL;
    const char *encoding = utf16_encoding((const unsigned char *)text, size);
    if (encoding) {
        char *converted = g_convert(text, (gssize)size, "UTF-8", encoding, NULL, &size, NULL);
        if (!converted) {
            tp_diagnostics_fail(diagnostics, name, 1, "neither UTF-8 nor valid UTF-16 text");
            return NULL;
        }
        utf8 = g_bytes_new_take(converted, size);
        text = converted;
    } else {
        utf8 = g_bytes_ref(bytes);
    }

    const char *bad;
    if (!g_utf8_validate_len(text, size, &bad)) {
        unsigned line = 1 + tp_source_line_breaks(text, size, 0, bad - text);
        tp_diagnostics_fail(diagnostics, name, line,
                            "byte 0x%02x is not UTF-8 text; save the file as UTF-8",
                            (unsigned char)*bad);
        return NULL;
    }
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return g_bytes_new_from_bytes(utf8, mark, size - mark);
}
