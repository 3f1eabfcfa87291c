/* The licence notices of what an exported game carries. Those of libraries are the copyright files
 * of their Debian packages, with the licence texts that these refer to. The font holds its own. */
#include "export/job.h"

#include "export/places.h"
#include <stdlib.h>
#include <tephra/files.h>

#define COMMON_LICENSES "/usr/share/common-licenses/"
#define FONT_NOTICE "built-in-font.txt"
#define MAX_NOTICE_BYTES ((size_t)16 << 20)

static const char introduction[] =
    "This game is made with Tephra " TP_VERSION ", and carries the work of others.\n"
    "\n"
    "In ../lib, " TP_ENGINE_LIBRARY " is the engine, and any libfluidsynth is an empty stand-in.\n"
    "The other libraries are unchanged copies, and may be replaced by compatible ones.\n"
    "Each is listed below under the file that holds its notice, and the distribution's source\n"
    "package that it was built from. Debian keeps every version of those at\n"
    "https://snapshot.debian.org/package/NAME/. Where a notice refers to\n" COMMON_LICENSES
    ", that text is in the folder common-licenses.\n"
    "\n" FONT_NOTICE "\n    the font inside " TP_ENGINE_LIBRARY "\n";

/* The font. Its table "name" has records of six numbers: platform, encoding, language, what the
 * text is, its length and its offset. */

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Font;

/* Big-endian; 0 past the end. */
static size_t number_at(const Font *font, size_t offset, size_t width)
{
    size_t number = 0;
    for (size_t i = 0; i < width && offset + width <= font->size; i++)
        number = number << 8 | font->bytes[offset + i];
    return number;
}

static size_t find_name_table(const Font *font)
{
    for (size_t i = 0, at = 12; i < number_at(font, 4, 2) && at + 16 <= font->size; i++, at += 16) {
        if (memcmp(font->bytes + at, "name", 4) == 0)
            return number_at(font, at + 8, 4);
    }
    return font->size;
}

static char *font_text(const Font *font, size_t id)
{
    const size_t windows = 3;
    size_t table = find_name_table(font);
    for (size_t i = 0, at = table + 6; i < number_at(font, table + 2, 2); i++, at += 12) {
        size_t start = table + number_at(font, table + 4, 2) + number_at(font, at + 10, 2);
        size_t length = number_at(font, at + 8, 2);
        if (number_at(font, at, 2) == windows && number_at(font, at + 6, 2) == id &&
            start + length <= font->size)
            return g_convert((const char *)font->bytes + start, (gssize)length, "UTF-8", "UTF-16BE",
                             NULL, NULL, NULL);
    }
    return NULL;
}

static bool write_font_notice(TpExportJob *job)
{
    enum {
        COPYRIGHT = 0,
        FULL_NAME = 4,
        LICENCE = 13,
    };
    g_autoptr(GBytes) file = g_resources_lookup_data("/tephra/fonts/default.ttf", 0, NULL);
    Font font = {g_bytes_get_data(file, NULL), g_bytes_get_size(file)};
    g_autofree char *name = font_text(&font, FULL_NAME);
    g_autofree char *copyright = font_text(&font, COPYRIGHT);
    g_autofree char *licence = font_text(&font, LICENCE);
    if (!licence)
        tp_diagnostics_warn(job->diagnostics, NULL, 0,
                            "the built-in font states no licence; add it to " TP_EXPORT_NOTICES
                            "/" FONT_NOTICE);
    g_autofree char *text = g_strjoin("\n\n", name ?: "", copyright ?: "", licence ?: "", "", NULL);
    return tp_export_write(job, TP_EXPORT_NOTICES "/" FONT_NOTICE, text);
}

/* Packages */

/* The lines that dpkg-query prints; none if there is no such program. */
static GStrv query(TpExportJob *job, const char *const *options, const char *const *subjects)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "dpkg-query");
    g_strv_builder_addv(builder, (const char **)options);
    g_strv_builder_addv(builder, (const char **)subjects);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *output =
        *subjects ? tp_export_run(job, (const char *const *)arguments, NULL, NULL) : NULL;
    return g_strsplit(output ?: "", "\n", -1);
}

/* /lib is a link to /usr/lib, and a package knows its file by one of the two names. */
static const char *without_usr(const char *path)
{
    return g_str_has_prefix(path, "/usr/") ? path + strlen("/usr") : path;
}

/* From without_usr() of each file that a package owns, to that package. */
static GHashTable *find_owners(TpExportJob *job, const GPtrArray *files)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, true);
    for (guint i = 0; i < files->len; i++) {
        g_ptr_array_add(paths, g_strdup(without_usr(files->pdata[i])));
        g_ptr_array_add(paths, g_strconcat("/usr", without_usr(files->pdata[i]), NULL));
    }
    GHashTable *owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines =
        query(job, (const char *[]){"--search", NULL}, (const char *const *)paths->pdata);
    for (char **line = lines; *line; line++) {
        /* "PACKAGE[:ARCHITECTURE]: PATH" */
        const char *gap = strchr(*line, ' ');
        if (gap && gap[1] == '/')
            g_hash_table_insert(owners, g_strdup(without_usr(gap + 1)),
                                g_strndup(*line, strcspn(*line, ":")));
    }
    return owners;
}

/* From each package to its source package and version. */
static GHashTable *find_sources(TpExportJob *job, GHashTable *packages)
{
    g_autofree void **names = g_hash_table_get_keys_as_array(packages, NULL);
    const char *options[] = {"--show", "--showformat",
                             "${Package}\\t${source:Package} ${source:Version}\\n", NULL};
    GHashTable *sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = query(job, options, (const char *const *)names);
    for (char **line = lines; *line; line++) {
        const char *tab = strchr(*line, '\t');
        if (tab)
            g_hash_table_insert(sources, g_strndup(*line, tab - *line), g_strdup(tab + 1));
    }
    return sources;
}

static char *copyright_file(const char *package)
{
    return g_build_filename("/usr/share/doc", package, "copyright", NULL);
}

static bool copy_cited_licences(TpExportJob *job, const char *notice, GHashTable *copied)
{
    for (const char *at = notice; (at = strstr(at, COMMON_LICENSES));) {
        at += strlen(COMMON_LICENSES);
        size_t length = 0;
        while (g_ascii_isalnum(at[length]) ||
               (at[length] && strchr(".-", at[length]) && g_ascii_isalnum(at[length + 1])))
            length++;
        g_autofree char *name = g_strndup(at, length);
        g_autofree char *from = g_strconcat(COMMON_LICENSES, name, NULL);
        g_autofree char *to = g_build_filename(TP_EXPORT_NOTICES, "common-licenses", name, NULL);
        if (g_hash_table_add(copied, g_strdup(name)) && g_file_test(from, G_FILE_TEST_IS_REGULAR) &&
            !tp_export_copy(job, from, to, 0666))
            return false;
    }
    return true;
}

/* `packages` maps each to the lines that list its files. */
static bool copy_package_notices(TpExportJob *job, GHashTable *packages, GString *index)
{
    g_autoptr(GHashTable) sources = find_sources(job, packages);
    g_autoptr(GHashTable) cited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(packages), (GCompareFunc)strcmp);
    for (const GList *each = names; each; each = each->next) {
        const char *package = each->data;
        g_autofree char *from = copyright_file(package);
        g_autofree char *to = g_strdup_printf(TP_EXPORT_NOTICES "/%s.txt", package);
        g_autoptr(GBytes) notice = tp_file_read(from, MAX_NOTICE_BYTES, NULL);
        if (!tp_export_copy(job, from, to, 0666) ||
            (notice && !copy_cited_licences(job, g_bytes_get_data(notice, NULL) ?: "", cited)))
            return false;
        g_string_append_printf(index, "%s.txt, from %s\n%s", package,
                               (const char *)g_hash_table_lookup(sources, package) ?: package,
                               (const char *)g_hash_table_lookup(packages, package));
    }
    return true;
}

bool tp_export_notices(TpExportJob *job)
{
    static const char *const compiled_in[] = {TP_COMPILED_IN NULL};
    g_autoptr(GPtrArray) files =
        g_ptr_array_copy(job->libraries, (GCopyFunc)(void *)g_strdup, NULL);
    for (const char *const *header = compiled_in; *header; header++)
        g_ptr_array_add(files, g_strdup(*header));
    tp_sort_texts(files);

    g_autoptr(GHashTable) owners = find_owners(job, files);
    g_autoptr(GHashTable) packages = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GString) unknown = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++) {
        char *package = g_hash_table_lookup(owners, without_usr(files->pdata[i]));
        g_autofree char *notice = package ? copyright_file(package) : NULL;
        g_autofree char *name = g_path_get_basename(files->pdata[i]);
        if (notice && g_file_test(notice, G_FILE_TEST_IS_REGULAR)) {
            const char *others = g_hash_table_lookup(packages, package);
            g_hash_table_insert(packages, package,
                                g_strdup_printf("%s    %s\n", others ?: "", name));
        } else {
            g_string_append_printf(unknown, " %s", name);
        }
    }
    if (!tp_export_progress(job, 0.5, "Copying the licence notices"))
        return false;
    if (unknown->len)
        tp_diagnostics_warn(job->diagnostics, NULL, 0,
                            "no Debian package has a licence notice for these, so add theirs "
                            "to " TP_EXPORT_NOTICES ":%s",
                            unknown->str);
    g_autoptr(GString) index = g_string_new(introduction);
    return write_font_notice(job) && copy_package_notices(job, packages, index) &&
           tp_export_write(job, TP_EXPORT_NOTICES "/README.txt", index->str);
}
