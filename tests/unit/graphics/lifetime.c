/* The part of the conformance suite that needs devices of its own: what outlasts one, and its loss.
 */
#include "kit.h"

#include <glib/gstdio.h>

static TpDevice *new_device(const char *cache_folder)
{
    g_autoptr(GError) error = NULL;
    TpSurface surface = {.debug = true, .cache_folder = cache_folder};
    TpDevice *device = tp_device_new(current_backend(), &surface, &error);
    g_assert_no_error(error);
    return device;
}

/* Uses both of a kit's pipelines on a new device, and returns how many came from the folder. */
static unsigned use_pipelines(const char *folder)
{
    g_autoptr(TpDevice) device = new_device(folder);
    Kit kit;
    set_up_on(&kit, device);
    bind_sum(&kit, 0, 3);
    tp_commands_dispatch(kit.commands, 1, 1, 1);
    expect_numbers(&kit, kit.numbers[1], (uint32_t[8]){13, 23, 33, 43});
    begin_copy(&kit, (TpPassDesc){0});
    tp_commands_draw(kit.commands, 4, 1);
    tp_commands_end_pass(kit.commands);
    expect_pixels(&kit, kit.target, (TpColor[4]){{255, 0, 0, 255}, {0, 128, 0, 128}});
    free_kit(&kit);
    return device->cached_pipelines;
}

static GPtrArray *list_files(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));)
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    return paths;
}

static void test_pipeline_cache(void)
{
    g_autofree char *folder = g_dir_make_tmp("tephra-pipelines-XXXXXX", NULL);
    g_assert_cmpuint(use_pipelines(folder), ==, 0);
    g_assert_cmpuint(use_pipelines(folder), ==, 2);

    g_autoptr(GPtrArray) files = list_files(folder);
    g_assert_cmpuint(files->len, ==, 2);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        g_assert_true(g_file_get_contents(files->pdata[i], &bytes, &size, NULL));
        bytes[size - 1] ^= 1;
        g_assert_true(g_file_set_contents(files->pdata[i], bytes, i == 0 ? (gssize)size : 9, NULL));
    }
    g_assert_cmpuint(use_pipelines(folder), ==, 0);
    g_assert_cmpuint(use_pipelines(folder), ==, 2);

    g_autofree char *impossible = g_build_filename(files->pdata[0], "inside", NULL);
    g_assert_cmpuint(use_pipelines(impossible), ==, 0);
    for (guint i = 0; i < files->len; i++)
        g_unlink(files->pdata[i]);
    g_assert_cmpint(g_rmdir(folder), ==, 0);
}

static void test_changed_shader_misses(void)
{
    g_autofree char *folder = g_dir_make_tmp("tephra-pipelines-XXXXXX", NULL);
    TpShader edited = *TP_SHADER(paint_comp);
    edited.name = TP_SHADER(add_comp)->name;
    const TpShader *shaders[] = {TP_SHADER(add_comp), &edited};
    g_autoptr(TpDevice) device = new_device(folder);
    for (size_t i = 0; i < G_N_ELEMENTS(shaders); i++)
        tp_pipeline_free(tp_compute_pipeline_new(device, shaders[i], NULL));
    g_assert_cmpuint(device->cached_pipelines, ==, 0);
    g_autoptr(GPtrArray) files = list_files(folder);
    g_assert_cmpuint(files->len, ==, 1);
    g_unlink(files->pdata[0]);
    g_rmdir(folder);
}

static void test_loss(void)
{
    g_autoptr(TpDevice) device = new_device(NULL);
    Kit whole;
    Kit *kit = &whole;
    set_up_on(kit, device);
    g_autoptr(TpSemaphore) gate = tp_semaphore_new(device, NULL, NULL);
    tp_commands_fill(kit->commands, kit->numbers[0], 0, 4, 1);
    TpFence fence = submit(kit);
    tp_commands_wait_semaphore(kit->commands, gate, 1);
    submit(kit);

    g_assert_null(tp_device_lost(device));
    tp_device_lose(device, "unplugged");
    tp_device_lose(device, "and more");
    g_assert_cmpstr(tp_device_lost(device)->message, ==,
                    "the graphics device was lost: unplugged [rhi-lost]");
    MISTAKE(LOST);
    REFUSED(LOST, tp_device_wait(device, fence, &error));
    REFUSED(LOST, tp_buffer_read(kit->readback, 0, 4, &(int){0}, &error));
    REFUSED(LOST, tp_buffer_new(device, &(TpBufferDesc){.size = 4}, &error));
    REFUSED(LOST, tp_texture_new(device, &(TpTextureDesc){.size = {1, 1}}, &error));
    REFUSED(LOST, tp_compute_pipeline_new(device, TP_SHADER(add_comp), &error));
    REFUSED(LOST, tp_semaphore_signal(gate, 1, &error));
    free_kit(kit);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    /* Mesa hands out OpenGL programs only while its own cache is on. */
    g_unsetenv("MESA_SHADER_CACHE_DISABLE");
    add_on_both("/rhi/pipeline-cache", test_pipeline_cache);
    add_on_both("/rhi/changed-shader-misses", test_changed_shader_misses);
    add_on_both("/rhi/loss", test_loss);
    return run_device_tests();
}
