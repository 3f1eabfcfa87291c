/* `tephra run`, as an exported game's launcher calls it. */
#include "app/command-line.h"
#include "app/run.h"
#include "export/layout.h"

#include <locale.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* GdkPixbuf finds its loaders by a file that lists their absolute paths, and the game's folder may
 * be anywhere and read-only. So the list is made in memory, and lasts as long as the process. */
static void list_image_loaders(const char *libraries)
{
    static const struct {
        const char *name, *signature;
    } formats[] = {{"bmp", "BM"}, {"gif", "GIF8"}};
    int fd = memfd_create("loaders.cache", MFD_CLOEXEC);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        const char *name = formats[i].name;
        g_autofree char *path = g_strdup_printf("%s/" TP_PIXBUF_LOADER, libraries, name);
        g_autofree char *escaped = g_strescape(path, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            dprintf(fd,
                    "\"%s\"\n\"%s\" 4 \"gdk-pixbuf\" \"%s\" \"LGPL\"\n\"image/%s\" \"\"\n"
                    "\"%s\" \"\"\n\"%s\" \"\" 100\n\n",
                    escaped, name, name, name, name, formats[i].signature);
    }
    g_autofree char *list = g_strdup_printf("/proc/self/fd/%d", fd);
    g_setenv("GDK_PIXBUF_MODULE_FILE", list, true);
}

/* The system's plug-ins were built for the system's GLib, which may be newer than the game's. */
static void keep_to_own_modules(const char *folder)
{
    g_autofree char *libraries = g_build_filename(folder, TP_EXPORT_LIBRARIES, NULL);
    g_autofree char *modules = g_build_filename(libraries, "gio", NULL);
    g_setenv("GIO_MODULE_DIR", modules, true);
    g_unsetenv("GIO_EXTRA_MODULES");
    list_image_loaders(libraries);
}

int tp_exported_main(const char *folder, int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    keep_to_own_modules(folder);
    g_autofree char *project = g_build_filename(folder, TP_EXPORT_PROJECT, NULL);
    g_auto(TpRun) run = {.options = {.project = project, .closed = true}};
    if (!tp_run_parse(&run, NULL, "Plays the game.", &argc, &argv))
        return TP_EXIT_USAGE;
    if (argc > 1)
        return tp_cli_usage_error("'%s' is no option", argv[1]);
    if (run.flags.version) {
        tp_cli_print(stdout, g_get_prgname());
        puts(", made with Tephra " TP_VERSION);
        return EXIT_SUCCESS;
    }
    g_autoptr(GError) error = NULL;
    return tp_run_to_end(&run, &error) ? EXIT_SUCCESS : tp_cli_fail(error);
}
