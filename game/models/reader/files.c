/* Assimp opens files through these, so that each is a regular file of a limited size, a path from
 * another machine is forgiven, and the game learns what the model is made of. */
#include "models/reader/reader.h"

#include <tephra/files.h>
#include <tephra/source.h>

typedef struct {
    struct aiFile file;
    GBytes *contents;
    size_t position;
} OpenFile;

static bool is_there(const TpModelReader *reader, const char *relative)
{
    g_autofree char *file = g_build_filename(reader->folder, relative, NULL);
    return g_file_test(file, G_FILE_TEST_IS_REGULAR);
}

/* What lies outside the model's folder is looked for beside the model first, since that is where
 * an import puts it. */
static char *locate(const TpModelReader *reader, const char *path)
{
    bool is_absolute = *path == '/' || (g_ascii_isalpha(*path) && path[1] == ':');
    g_autofree char *base = g_path_get_basename(path);
    const char *tries[] = {is_absolute ? base : path, base};
    for (size_t i = 0; i < G_N_ELEMENTS(tries); i++) {
        g_autofree char *inside = tp_path_resolve(reader->folder, tries[i], NULL, NULL);
        if (inside && is_there(reader, inside))
            return g_steal_pointer(&inside);
    }
    return !is_absolute && is_there(reader, path) ? g_strdup(path) : NULL;
}

char *tp_models_locate(const TpModelReader *reader, const char *written)
{
    g_autofree char *valid = g_utf8_make_valid(written, -1);
    g_autofree char *slashed = g_strdelimit(g_strdup(valid), "\\", '/');
    g_autofree char *unescaped = g_uri_unescape_string(slashed, NULL);
    char *found = locate(reader, slashed);
    if (!found && unescaped && g_utf8_validate(unescaped, -1, NULL))
        found = locate(reader, unescaped);
    return found ?: g_steal_pointer(&slashed);
}

static size_t size_of(struct aiFile *file)
{
    return g_bytes_get_size(((OpenFile *)file)->contents);
}

static size_t tell(struct aiFile *file)
{
    return ((OpenFile *)file)->position;
}

static size_t read_items(struct aiFile *file, char *to, size_t size, size_t count)
{
    OpenFile *open = (OpenFile *)file;
    count = size ? MIN(count, (size_of(file) - open->position) / size) : 0;
    if (count > 0)
        memcpy(to, (const char *)g_bytes_get_data(open->contents, NULL) + open->position,
               size * count);
    open->position += size * count;
    return count;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    size_t from = origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? tell(file) : size_of(file);
    if (from + offset > size_of(file))
        return aiReturn_FAILURE;
    ((OpenFile *)file)->position = from + offset;
    return aiReturn_SUCCESS;
}

/* Assimp skips a line that is indented, and a vertex with a number such as ".5", and takes a
 * comment after a face for a corner. */
static void append_tidy_line(GString *out, const char *at, const char *end)
{
    while (at < end && g_ascii_isspace(*at))
        at++;
    bool has_numbers = at < end && (*at == 'v' || *at == 'f');
    const char *start = at;
    for (; has_numbers && at < end && *at != '#'; at++) {
        if (*at == '.' && !g_ascii_isdigit(at[-1])) {
            g_string_append_c(g_string_append_len(out, start, at - start), '0');
            start = at;
        }
    }
    g_string_append_c(g_string_append_len(out, start, (has_numbers ? at : end) - start), '\n');
}

static GBytes *tidy(GBytes *obj)
{
    size_t size;
    const char *text = g_bytes_get_data(obj, &size);
    GString *out = g_string_sized_new(size + 1);
    for (size_t start = 0, end; start < size; start = end + 1) {
        for (end = start; end < size && text[end] != '\n' && text[end] != '\r';)
            end++;
        append_tidy_line(out, text + start, text + end);
        end += end + 1 < size && text[end] == '\r' && text[end + 1] == '\n';
    }
    return g_string_free_to_bytes(out);
}

/* Assimp knows neither UTF-16 nor a byte order mark. What is not Unicode at all, it gets as it is.
 */
static GBytes *read_text(const TpModelReader *reader, const char *file, GError **error)
{
    g_autoptr(GBytes) contents = tp_file_read(file, TP_MODEL_MAX_FILE_BYTES, error);
    if (!contents)
        return NULL;
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    g_autoptr(GBytes) text = tp_source_decode(contents, file, ignored) ?: g_bytes_ref(contents);
    return reader->is_obj ? tidy(text) : g_steal_pointer(&text);
}

GBytes *tp_models_read_file(TpModelReader *reader, const char *name)
{
    GError **error = reader->file_error ? NULL : &reader->file_error;
    if (strcmp(name, reader->file) == 0)
        return read_text(reader, name, error);

    /* Assimp has put the model's folder in front. */
    size_t length = strlen(reader->folder);
    if (g_str_has_prefix(name, reader->folder) && name[length] == '/')
        name += length + 1;
    g_autofree char *path = tp_models_locate(reader, name);
    g_autofree char *file = g_build_filename(reader->folder, path, NULL);
    GBytes *contents = reader->is_obj ? read_text(reader, file, error)
                                      : tp_file_read(file, TP_MODEL_MAX_FILE_BYTES, error);
    if (contents)
        tp_models_note_file(reader, path);
    else
        g_prefix_error(error, "its file '%s': ", path);
    return contents;
}

static struct aiFile *open_file(struct aiFileIO *files, const char *name, const char *mode)
{
    GBytes *contents = tp_models_read_file((TpModelReader *)files->UserData, name);
    if (!contents)
        return NULL;
    OpenFile *open = g_new(OpenFile, 1);
    *open = (OpenFile){
        {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
        contents};
    return &open->file;
}

static void close_file(struct aiFileIO *files, struct aiFile *file)
{
    if (file)
        g_bytes_unref(((OpenFile *)file)->contents);
    g_free(file);
}

struct aiFileIO tp_models_file_system(TpModelReader *reader)
{
    return (struct aiFileIO){open_file, close_file, (char *)reader};
}
