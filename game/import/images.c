/* The files that an imported file names. */
#include "import/import.h"

#include "render/png.h"
#include <string.h>
#include <tephra/files.h>

char *tp_import_locate(const char *from, const char *written)
{
    g_autofree char *own = g_canonicalize_filename(from, NULL);
    g_autofree char *folder = g_path_get_dirname(own);
    g_autofree char *slashed = g_strdelimit(g_strdup(written), "\\", '/');
    g_autofree char *file = g_canonicalize_filename(slashed, folder);
    if (g_file_test(file, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&file);

    /* An absolute path is often that of the author's machine, with the file sent along. */
    bool is_absolute = *slashed == '/' || (g_ascii_isalpha(*slashed) && slashed[1] == ':');
    g_autofree char *base = g_path_get_basename(slashed);
    g_autofree char *beside = g_build_filename(folder, base, NULL);
    if (is_absolute && g_file_test(beside, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&beside);
    g_autofree char *recased = tp_path_resolve("/", file + strspn(file, "/"), NULL, NULL);
    return recased ? g_strconcat("/", recased, NULL) : g_steal_pointer(&file);
}

static GBytes *encode_keyed(TpImage *image, TpColor key, GError **error)
{
    for (size_t i = 0; i < (size_t)image->size.x * image->size.y; i++) {
        TpColor *pixel = &image->pixels[i];
        if (pixel->r == key.r && pixel->g == key.g && pixel->b == key.b)
            *pixel = (TpColor){0};
    }
    return tp_png_write(image, NULL, NULL, error);
}

/* Images from different folders may have one name. */
static char *free_path(const TpImport *import, const char *file, bool as_png)
{
    g_autofree char *base = g_filename_display_basename(file);
    char *dot = strrchr(base, '.');
    const char *extension = dot && !as_png ? dot + 1 : "png";
    if (dot)
        *dot = '\0';
    char *path = g_strdup_printf("assets/%s/%s.%s", import->name, base, extension);
    for (unsigned number = 2; g_hash_table_contains(import->staged, path); number++) {
        g_free(path);
        path = g_strdup_printf("assets/%s/%s-%u.%s", import->name, base, number, extension);
    }
    return path;
}

static char *bring(TpImport *import, const char *file, TpImage *image, const TpColor *key,
                   GError **error)
{
    g_autofree char *inside = g_strconcat(import->project->folder, "/assets/", NULL);
    if (!key && g_str_has_prefix(file, inside))
        return g_strdup(file + strlen(import->project->folder) + 1);
    g_autoptr(GBytes) bytes =
        key ? encode_keyed(image, *key, error) : tp_file_read(file, TP_MAX_IMAGE_BYTES, error);
    g_autofree char *path = free_path(import, file, key != NULL);
    if (!bytes ||
        !tp_import_put(import, path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)))
        return NULL;
    return g_steal_pointer(&path);
}

const TpImportedImage *tp_import_image(TpImport *import, const char *from, unsigned line,
                                       const char *written, const TpColor *key)
{
    g_autofree char *file = tp_import_locate(from, written);
    g_autofree char *identity =
        g_strdup_printf("%d %s", key ? key->r << 16 | key->g << 8 | key->b : -1, file);
    TpImportedImage *imported = g_hash_table_lookup(import->images, identity);
    if (imported)
        return imported;
    if (g_hash_table_size(import->images) == TP_IMPORT_MAX_IMAGES) {
        tp_diagnostics_fail(import->diagnostics, from, line, "past the limit of %d images",
                            TP_IMPORT_MAX_IMAGES);
        return NULL;
    }

    g_autoptr(GError) error = NULL;
    g_autofree TpImage *image = tp_image_load(file, &error);
    char *path = image ? bring(import, file, image, key, &error) : NULL;
    if (error)
        tp_diagnostics_fail(import->diagnostics, from, line, "the image '%s': %s", written,
                            error->message);
    if (!path)
        return NULL;
    imported = g_new(TpImportedImage, 1);
    *imported = (TpImportedImage){path, image->size};
    g_hash_table_insert(import->images, g_steal_pointer(&identity), imported);
    return imported;
}
