/* The libraries that an exported game carries: all that the engine needs, however indirectly, but
 * for those that must be the system's. launcher.c loads them. */
#include "export/job.h"
#include "export/needed.h"

#include "export/places.h"
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <tephra/files.h>

/* These lists hold names up to ".so". */

/* Never carried: the C library is of a piece with the loader, the graphics interfaces with the
 * drivers, and a sanitizer has to be loaded before all else. */
static const char system_only[] =
    "ld-linux-x86-64|ld-linux-aarch64|libc|libm|libmvec|libdl|libpthread|librt|libresolv|libutil|"
    "libGL|libGLX|libEGL|libOpenGL|libGLESv2|libGLdispatch|libvulkan|libasan|libubsan";

/* Spares, and so is all that they need. The system's own must win, because they talk to its servers
 * and load its plug-ins, or because its graphics drivers need the same. */
static const char system_first[] =
    "libX11|libX11-xcb|libXext|libXcursor|libXi|libXfixes|libXrandr|libXss|libxcb|libxkbcommon|"
    "libwayland-client|libwayland-cursor|libwayland-egl|libdecor-0|libdrm|libgbm|"
    "libasound|libpulse|libpipewire-0.3|libjack|libdbus-1|libudev|libselinux|"
    "libstdc++|libgcc_s|libz|libzstd|liblzma|libffi|libexpat";

/* See no-midi.c. */
#define MIDI_LIBRARY "libfluidsynth.so.3"

typedef struct {
    char *path;
    bool is_spare;
    bool is_ours; /* it was built with the engine */
} Library;

typedef struct {
    TpExportJob *job;
    GHashTable *found; /* name -> Library */
    bool is_spare;     /* the library whose needs are being read */
} Search;

static void free_library(void *data)
{
    Library *library = data;
    g_free(library->path);
    g_free(library);
}

static bool is_among(const char *list, const char *name)
{
    g_autofree char *stem = g_strndup(name, (strstr(name, ".so") ?: strchr(name, 0)) - name);
    return tp_names_find(list, stem) >= 0;
}

/* The very file that this process runs with. */
static char *locate(TpExportJob *job, const char *name)
{
    if (strcmp(name, MIDI_LIBRARY) == 0)
        return tp_export_find_part(job, "no-midi.so");
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NODELETE);
    struct link_map *map;
    if (handle && dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map) == 0)
        return g_canonicalize_filename(map->l_name, NULL);
    tp_diagnostics_fail(job->diagnostics, NULL, 0, "cannot find a library: %s", dlerror());
    return NULL;
}

static bool add_needed(const char *name, void *context);

static bool add(const Search *search, const char *name, Library library)
{
    g_hash_table_insert(search->found, g_strdup(name), g_memdup2(&library, sizeof library));
    g_autofree char *path = g_strdup(library.path);
    if (tp_each_needed(path, add_needed, &(Search){search->job, search->found, library.is_spare}))
        return true;
    if (!search->job->diagnostics->errors)
        tp_diagnostics_fail(search->job->diagnostics, NULL, 0, "cannot read %s: %s", path,
                            g_strerror(errno));
    return false;
}

/* One that turns out to be a spare is gone through again, for the sake of what it needs. */
static bool add_needed(const char *name, void *context)
{
    const Search *search = context;
    bool is_spare = search->is_spare || is_among(system_first, name);
    const Library *known = g_hash_table_lookup(search->found, name);
    if (is_among(system_only, name) || (known && (known->is_spare || !is_spare)))
        return true;
    bool is_ours = strcmp(name, TP_ENGINE_LIBRARY) == 0 || strcmp(name, MIDI_LIBRARY) == 0;
    char *path = locate(search->job, name);
    return path && add(search, name, (Library){path, is_spare, is_ours});
}

static bool add_pixbuf_loader(const Search *search, const char *format)
{
    g_autofree char *name = g_strdup_printf(TP_PIXBUF_LOADER, format);
    g_autofree char *path = g_build_filename(TP_PIXBUF_LOADERS, name, NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           add(search, name, (Library){g_steal_pointer(&path)});
}

bool tp_export_libraries(TpExportJob *job)
{
    g_autoptr(GHashTable) found =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_library);
    Search search = {job, found};
    if (!add_needed(TP_ENGINE_LIBRARY, &search) || !add_pixbuf_loader(&search, "bmp") ||
        !add_pixbuf_loader(&search, "gif"))
        return false;

    GHashTableIter each;
    g_hash_table_iter_init(&each, found);
    double done = 0;
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
        const Library *library = value;
        g_autofree char *to = g_build_filename(
            library->is_spare ? TP_EXPORT_SPARES : TP_EXPORT_LIBRARIES, name, NULL);
        g_autofree char *doing = g_strconcat("Copying ", name, NULL);
        if (!tp_export_progress(job, done++ / g_hash_table_size(found), doing) ||
            !(library->is_ours ? tp_export_copy_stripped(job, library->path, to)
                               : tp_export_copy(job, library->path, to, 0666)))
            return false;
        if (!library->is_ours)
            g_ptr_array_add(job->libraries, g_strdup(library->path));
    }
    return true;
}
