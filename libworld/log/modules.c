/* The table of what the game has loaded. With each module's path and build id, the daemon can read
 * its debug information after the game has died, and can tell if the file has been rebuilt. */
#include "ring.h"

#include <link.h>
#include <unistd.h>

static size_t align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static void find_build_id(const char *notes, size_t size, size_t alignment, TpLogModule *module)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t name = at + sizeof *note;
        size_t value = align_up(name + note->n_namesz, alignment);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(notes + name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0) {
            module->build_id_size = MIN(note->n_descsz, sizeof module->build_id);
            memcpy(module->build_id, notes + value, module->build_id_size);
        }
        at = align_up(value + note->n_descsz, alignment);
    }
}

static TpLogModule describe(const struct dl_phdr_info *info)
{
    TpLogModule module = {.start = UINT64_MAX, .bias = info->dlpi_addr};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            module.start = MIN(module.start, start);
            module.end = MAX(module.end, start + segment->p_memsz);
        } else if (segment->p_type == PT_NOTE) {
            find_build_id((const char *)start, segment->p_memsz, MAX(segment->p_align, 4), &module);
        }
    }
    return module;
}

/* Writes the absolute path of the module that the loader calls `name`. Returns its length, which is
 * `room` or more if it did not fit. */
static size_t write_path(const char *name, char *path, size_t room)
{
    if (!*name) {
        ssize_t length = readlink("/proc/self/exe", path, room);
        return length < 0 ? room : (size_t)length;
    }
    path[0] = '\0';
    if (name[0] != '/' && getcwd(path, room))
        g_strlcat(path, "/", room);
    return g_strlcat(path, name, room);
}

/* The loader's lock keeps two threads from being here at once. */
static int add_module(struct dl_phdr_info *info, size_t size, void *data)
{
    TpLogRing *ring = data;
    TpLogModule module = describe(info);
    const TpLogModule *known = tp_log_ring_find_module(ring, module.start);
    if (known && known->start == module.start && known->end == module.end &&
        memcmp(known->build_id, module.build_id, sizeof module.build_id) == 0)
        return 0;

    uint32_t count = atomic_load(&ring->module_count);
    if (count >= TP_LOG_MAX_MODULES || ring->path_bytes >= TP_LOG_PATH_BYTES)
        return 1;
    module.path = ring->path_bytes;
    size_t room = TP_LOG_PATH_BYTES - module.path;
    size_t length = write_path(info->dlpi_name, ring->paths + module.path, room);
    if (length >= room)
        return 0;
    ring->paths[module.path + length] = '\0';
    ring->path_bytes += length + 1;
    ring->modules[count] = module;
    atomic_store(&ring->module_count, count + 1);
    return 0;
}

void tp_log_ring_add_modules(TpLogRing *ring)
{
    dl_iterate_phdr(add_module, ring);
}

const TpLogModule *tp_log_ring_find_module(TpLogRing *ring, uint64_t address)
{
    uint32_t count = atomic_load(&ring->module_count);
    for (uint32_t i = MIN(count, TP_LOG_MAX_MODULES); i-- > 0;) {
        const TpLogModule *module = &ring->modules[i];
        if (address >= module->start && address < module->end)
            return module;
    }
    return NULL;
}

char *tp_log_ring_module_path(const TpLogRing *ring, const TpLogModule *module)
{
    uint32_t offset = module->path % TP_LOG_PATH_BYTES;
    return g_strndup(ring->paths + offset,
                     strnlen(ring->paths + offset, TP_LOG_PATH_BYTES - offset));
}

/* Copies */

/* RUN and a dot, with the folder. */
static char *stem_of(const char *ring_path)
{
    return g_strndup(ring_path, strrchr(ring_path, '.') + 1 - ring_path);
}

char *tp_log_module_copy_path(const char *ring_path, const TpLogModule *module)
{
    g_autofree char *stem = stem_of(ring_path);
    GString *path = g_string_new(stem);
    for (size_t i = 0; i < MIN(module->build_id_size, sizeof module->build_id); i++)
        g_string_append_printf(path, "%02x", module->build_id[i]);
    return g_string_free(g_string_append(path, TP_LOG_MODULE_SUFFIX), false);
}

typedef struct {
    const char *path;
    TpLogModule module;
} Search;

static int find_loaded(struct dl_phdr_info *info, size_t size, void *data)
{
    Search *search = data;
    if (strcmp(info->dlpi_name, search->path) != 0)
        return 0;
    search->module = describe(info);
    return 1;
}

bool tp_log_keep_copy(const char *ring_path, const char *path, GError **error)
{
    Search search = {path};
    if (!dl_iterate_phdr(find_loaded, &search))
        return tp_fail(error, TP_ERROR_NOT_FOUND, "it is not loaded");
    if (search.module.build_id_size == 0)
        return tp_fail(error, TP_ERROR_INVALID, "it has no build id; link it with -Wl,--build-id");
    g_autofree char *copy = tp_log_module_copy_path(ring_path, &search.module);
    if (access(copy, F_OK) == 0)
        return true;
    g_autofree char *bytes = NULL;
    gsize size;
    return g_file_get_contents(path, &bytes, &size, error) &&
           g_file_set_contents_full(copy, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error);
}

void tp_log_ring_remove(const char *ring_path)
{
    g_autofree char *stem = stem_of(ring_path);
    g_autofree char *folder = g_path_get_dirname(ring_path);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        if (g_str_has_prefix(path, stem) && g_str_has_suffix(path, TP_LOG_MODULE_SUFFIX))
            unlink(path);
    }
    unlink(ring_path);
}
