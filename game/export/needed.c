#include "export/needed.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *bytes;
    size_t size;
} File;

/* NULL unless all of it is inside the file, and aligned as tables are. */
static const void *table_at(const File *file, size_t offset, size_t size)
{
    bool fits = offset <= file->size && size <= file->size - offset;
    return fits && offset % sizeof(ElfW(Addr)) == 0 ? file->bytes + offset : NULL;
}

static const char *text_at(const File *file, size_t offset)
{
    bool ends = offset < file->size && memchr(file->bytes + offset, 0, file->size - offset);
    return ends ? file->bytes + offset : NULL;
}

static size_t offset_of_address(const ElfW(Phdr) * segments, size_t count, ElfW(Addr) address)
{
    for (size_t i = 0; i < count; i++) {
        if (segments[i].p_type == PT_LOAD && address - segments[i].p_vaddr < segments[i].p_filesz)
            return address - segments[i].p_vaddr + segments[i].p_offset;
    }
    return 0;
}

static bool malformed(void)
{
    errno = ENOEXEC;
    return false;
}

static bool read_needed(const File *file, bool (*visit)(const char *, void *), void *context)
{
    const ElfW(Ehdr) *header = table_at(file, 0, sizeof *header);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_phentsize != sizeof(ElfW(Phdr)))
        return malformed();
    const ElfW(Phdr) *segments =
        table_at(file, header->e_phoff, header->e_phnum * sizeof *segments);
    const ElfW(Dyn) *entries = NULL;
    size_t count = 0;
    for (size_t i = 0; segments && i < header->e_phnum; i++) {
        if (segments[i].p_type == PT_DYNAMIC) {
            entries = table_at(file, segments[i].p_offset, segments[i].p_filesz);
            count = segments[i].p_filesz / sizeof *entries;
        }
    }
    size_t strings = 0;
    for (size_t i = 0; entries && i < count && entries[i].d_tag != DT_NULL; i++) {
        if (entries[i].d_tag == DT_STRTAB)
            strings = offset_of_address(segments, header->e_phnum, entries[i].d_un.d_ptr);
    }
    if (!strings)
        return malformed();

    for (size_t i = 0; i < count && entries[i].d_tag != DT_NULL; i++) {
        if (entries[i].d_tag != DT_NEEDED)
            continue;
        const char *name = text_at(file, strings + entries[i].d_un.d_val);
        if (!name)
            return malformed();
        if (!visit(name, context))
            return false;
    }
    return true;
}

bool tp_each_needed(const char *path, bool (*visit)(const char *name, void *context), void *context)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat status;
    void *bytes = fstat(fd, &status) == 0
                      ? mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0)
                      : MAP_FAILED;
    close(fd);
    if (bytes == MAP_FAILED)
        return malformed();
    bool done = read_needed(&(File){bytes, status.st_size}, visit, context);
    munmap(bytes, status.st_size);
    return done;
}
