/* Runs a fuzz target on each file of its corpus as an ordinary test, with no need of clang. */
#include "fuzz.h"

#include <glib.h>

static void replay(const void *file)
{
    g_autofree char *text = NULL;
    size_t size;
    g_assert_true(g_file_get_contents(file, &text, &size, NULL));
    /* With no zero after it, as libFuzzer gives it, so that a sanitizer sees a read too far. */
    g_autofree uint8_t *data = g_memdup2(text, size);
    LLVMFuzzerTestOneInput(data, size);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autoptr(GDir) entries = g_dir_open(CORPUS, 0, NULL);
    g_assert_nonnull(entries);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_strconcat("/corpus/", name, NULL);
        g_test_add_data_func_full(path, g_build_filename(CORPUS, name, NULL), replay, g_free);
    }
    return g_test_run();
}
