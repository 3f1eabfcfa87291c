/* Any bytes as a file of cells. A mutation almost never survives zlib's checksum, so the input is
 * also tried as what the file holds before it is compressed. */
#include "sand/sand.h"
#include "fuzz.h"

#include <gio/gio.h>

static TpMaterialTables *built_in_tables(void)
{
    static TpMaterialTables *tables;
    if (!tables) {
        g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
        g_autoptr(TpMaterials) materials = tp_materials_load(NULL, diagnostics);
        tables = tp_materials_compile(materials);
    }
    return tables;
}

static GBytes *as_file(const uint8_t *data, size_t size, char version)
{
    char preamble[12] = "TEPHSAND";
    preamble[8] = version;
    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    g_autoptr(GZlibCompressor) compressor = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 0);
    g_autoptr(GOutputStream) stream =
        g_converter_output_stream_new(memory, G_CONVERTER(compressor));
    g_assert_true(g_output_stream_write_all(memory, preamble, sizeof preamble, NULL, NULL, NULL));
    g_assert_true(g_output_stream_write_all(stream, data, size, NULL, NULL, NULL));
    g_assert_true(g_output_stream_close(stream, NULL, NULL));
    return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(memory));
}

/* A file that is refused changes nothing; one that is taken can be run, saved and loaded again. */
static void check_cells(GBytes *file)
{
    TpSandDesc desc = {.size = {24, 16}, .backend = TP_SAND_CPU, .tables = built_in_tables()};
    g_autoptr(TpSand) sand = tp_sand_new(&desc, NULL);
    uint64_t before, after;
    g_assert_true(tp_sand_hash(sand, &before, NULL));
    if (!tp_sand_restore(sand, file, NULL)) {
        g_assert_true(tp_sand_hash(sand, &after, NULL));
        g_assert_cmpuint(before, ==, after);
        return;
    }

    g_assert_true(tp_sand_step(sand, NULL));
    g_autoptr(GBytes) saved = tp_sand_snapshot(sand, NULL, NULL);
    g_autoptr(GError) error = NULL;
    tp_sand_restore(sand, saved, &error);
    g_assert_no_error(error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) given = g_bytes_new_static(data, size);
    check_cells(given);
    for (char version = 1; version <= 2; version++) {
        g_autoptr(GBytes) compressed = as_file(data, size, version);
        check_cells(compressed);
    }
    return 0;
}
