/* The program of an exported game. It needs only libc, and loads the engine's libraries itself.
 *
 * A search path cannot say "the system's if it has one, else ours", and the graphics driver needs
 * exactly that: a process has one libstdc++ and one libxcb, and a new driver does not work with old
 * ones. The loader takes a library that is loaded already for any later one of the same name, so
 * opening each before those that need it decides them all, and changes no environment. */
#include "export/layout.h"
#include "export/needed.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Noreturn void fail(const char *what, const char *cause)
{
    fprintf(stderr, "%s: cannot load %s: %s\n", program_invocation_short_name, what, cause);
    exit(EXIT_FAILURE);
}

static bool find(char path[PATH_MAX], const char *folder, const char *place, const char *name)
{
    return snprintf(path, PATH_MAX, "%s/%s/%s", folder, place, name) < PATH_MAX &&
           access(path, F_OK) == 0;
}

/* Before any of ours, so that each gets the system's versions of what it needs in turn. */
static void load_what_the_system_has(const char *folder)
{
    char path[PATH_MAX];
    DIR *spares = find(path, folder, TP_EXPORT_SPARES, ".") ? opendir(path) : NULL;
    for (const struct dirent *entry; spares && (entry = readdir(spares));) {
        if (entry->d_name[0] != '.')
            dlopen(entry->d_name, RTLD_NOW);
    }
    if (spares)
        closedir(spares);
}

/* What is not carried, such as libc, is left to the loader. */
static bool load(const char *name, void *folder)
{
    char path[PATH_MAX];
    bool is_carried =
        find(path, folder, TP_EXPORT_LIBRARIES, name) || find(path, folder, TP_EXPORT_SPARES, name);
    if (!is_carried || dlopen(name, RTLD_NOW | RTLD_NOLOAD))
        return true;
    if (!tp_each_needed(path, load, folder))
        fail(path, strerror(errno));
    if (!dlopen(path, RTLD_NOW))
        fail(name, dlerror());
    return true;
}

int main(int argc, char **argv)
{
    char folder[PATH_MAX];
    if (!realpath("/proc/self/exe", folder))
        fail("/proc/self/exe", strerror(errno));
    *strrchr(folder, '/') = '\0';

    char engine[PATH_MAX];
    if (!find(engine, folder, TP_EXPORT_LIBRARIES, TP_ENGINE_LIBRARY))
        fail(engine, "the program needs its folder " TP_EXPORT_DATA " beside it");
    load_what_the_system_has(folder);
    load(TP_ENGINE_LIBRARY, folder);

    void *library = dlopen(TP_ENGINE_LIBRARY, RTLD_NOW | RTLD_NOLOAD);
    TpExportedMain *run = library ? dlsym(library, "tp_exported_main") : NULL;
    if (!run)
        fail(engine, "it is not this game's engine");
    return run(folder, argc, argv);
}
