/* Reads debug information with libdw from the files that the ring's module table names, so the game
 * need not be alive. An address costs tens of microseconds and a game logs from few places, so
 * every answer is kept. */
#include "resolver.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <tephra/json.h>
#include <unistd.h>

/* Each holds a descriptor and its debug information, and every reload of the scripts adds one. */
#define MAX_OPEN_MODULES 64

typedef struct {
    char *name; /* the file's, without its folder */
    Dwfl *session;
    Dwfl_Module *symbols; /* NULL if the file is gone or has been rebuilt */
    GHashTable *frames;   /* JSON text by address */
} Module;

struct TpResolver {
    TpLogRing *ring;
    char *ring_path;
    GHashTable *modules; /* Module by the ring's TpLogModule */
    char *stray;         /* the last answer for an address in no module */
};

static void module_free(void *data)
{
    Module *module = data;
    g_free(module->name);
    dwfl_end(module->session);
    g_hash_table_unref(module->frames);
    g_free(module);
}

TpResolver *tp_resolver_new(TpLogRing *ring, const char *ring_path)
{
    TpResolver *resolver = g_new0(TpResolver, 1);
    resolver->ring = ring;
    resolver->ring_path = g_strdup(ring_path);
    resolver->modules = g_hash_table_new_full(NULL, NULL, NULL, module_free);
    return resolver;
}

void tp_resolver_free(TpResolver *resolver)
{
    g_hash_table_unref(resolver->modules);
    g_free(resolver->stray);
    g_free(resolver->ring_path);
    g_free(resolver);
}

/* Another build's lines would look right and be wrong. */
static bool is_same_build(Dwfl_Module *symbols, const TpLogModule *loaded)
{
    const unsigned char *id = NULL;
    GElf_Addr address;
    int length = dwfl_module_build_id(symbols, &id, &address);
    size_t size = MIN((size_t)MAX(length, 0), sizeof loaded->build_id);
    return size == loaded->build_id_size && (size == 0 || memcmp(id, loaded->build_id, size) == 0);
}

static Module *module_new(const TpResolver *resolver, const TpLogModule *loaded)
{
    /* The second finds the files of Debian's -dbgsym packages by build id. */
    static const Dwfl_Callbacks callbacks = {
        .find_elf = dwfl_build_id_find_elf,
        .find_debuginfo = dwfl_standard_find_debuginfo,
    };
    g_autofree char *path = tp_log_ring_module_path(resolver->ring, loaded);
    g_autofree char *copy = tp_log_module_copy_path(resolver->ring_path, loaded);
    Module *module = g_new0(Module, 1);
    module->name = g_path_get_basename(path);
    module->frames = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    module->session = dwfl_begin(&callbacks);
    Dwfl_Module *symbols =
        dwfl_report_elf(module->session, module->name, access(copy, F_OK) == 0 ? copy : path, -1,
                        loaded->bias, true);
    dwfl_report_end(module->session, NULL, NULL);
    if (symbols && is_same_build(symbols, loaded))
        module->symbols = symbols;
    return module;
}

static void write_frame(GString *out, const char *function, const char *file, const char *folder,
                        int line)
{
    /* The compiler's paths are relative to the folder it ran in. */
    g_autofree char *path = file && folder && g_path_is_absolute(folder)
                                ? g_canonicalize_filename(file, folder)
                                : g_strdup(file);
    g_string_append(out, out->len ? ", {" : "{");
    tp_json_write_key(out, "function");
    tp_json_write_string(out, function);
    tp_json_write_key(out, "file");
    tp_json_write_string(out, path);
    tp_json_write_key(out, "line");
    g_string_append_printf(out, "%d}", line);
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : 0;
}

static const char *calling_file(Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Files *files;
    if (dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return NULL;
    return dwarf_filesrc(files, number_of(inlined, DW_AT_call_file), NULL, NULL);
}

/* The scopes around `address`, innermost first, to free(). Past an inlined call, dwarf_getscopes()
 * goes on with the scopes of its definition, so the callers need a second look. */
static int scopes_at(Dwarf_Die *unit, Dwarf_Addr address, Dwarf_Die **scopes)
{
    g_autofree Dwarf_Die *lexical = NULL;
    if (!unit || dwarf_getscopes(unit, address, &lexical) <= 0)
        return 0;
    return dwarf_getscopes_die(&lexical[0], scopes);
}

/* libdw looks only in the table of ranges, which clang leaves out unless it is asked for it. */
static Dwarf_Die *unit_at(Dwfl_Module *symbols, Dwarf_Addr address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dwfl_module_addrdie(symbols, address, bias);
    if (unit && dwarf_haspc(unit, address - *bias) > 0)
        return unit;
    for (unit = NULL; (unit = dwfl_module_nextcu(symbols, unit, bias));) {
        if (dwarf_haspc(unit, address - *bias) > 0)
            break;
    }
    return unit;
}

static void resolve(GString *out, Dwfl_Module *symbols, Dwarf_Addr address, const char *fallback)
{
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = unit_at(symbols, address, &bias);
    Dwarf_Line *source = unit ? dwarf_getsrc_die(unit, address - bias) : NULL;
    int line = 0;
    dwarf_lineno(source, &line);
    const char *file = dwarf_linesrc(source, NULL, NULL);
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    const char *function = NULL;

    g_autofree Dwarf_Die *scopes = NULL;
    int count = scopes_at(unit, address - bias, &scopes);
    for (int i = 0; i < count && !function; i++) {
        Dwarf_Die *scope = &scopes[i];
        if (dwarf_tag(scope) == DW_TAG_subprogram) {
            function = dwarf_diename(scope);
        } else if (dwarf_tag(scope) == DW_TAG_inlined_subroutine) {
            write_frame(out, dwarf_diename(scope), file, folder, line);
            file = calling_file(unit, scope);
            line = (int)number_of(scope, DW_AT_call_line);
        }
    }
    if (!function)
        function = dwfl_module_addrname(symbols, address);
    write_frame(out, function ? function : fallback, file, folder, line);
}

static char *describe(const Module *module, uint64_t address, uint64_t bias)
{
    GString *out = g_string_new(NULL);
    g_autofree char *place = module ? g_strdup_printf("%s+0x%" PRIx64, module->name, address - bias)
                                    : g_strdup_printf("0x%" PRIx64, address);
    if (module && module->symbols)
        resolve(out, module->symbols, address, place);
    else
        write_frame(out, place, NULL, NULL, 0);
    return g_string_free(out, false);
}

const char *tp_resolver_frames(TpResolver *resolver, uint64_t address)
{
    /* A return address may belong to the next line, or the next function. */
    address--;
    const TpLogModule *loaded = tp_log_ring_find_module(resolver->ring, address);
    if (!loaded) {
        g_free(resolver->stray);
        resolver->stray = describe(NULL, address, 0);
        return resolver->stray;
    }
    Module *module = g_hash_table_lookup(resolver->modules, loaded);
    if (!module) {
        if (g_hash_table_size(resolver->modules) == MAX_OPEN_MODULES)
            g_hash_table_remove_all(resolver->modules);
        module = module_new(resolver, loaded);
        g_hash_table_insert(resolver->modules, (void *)loaded, module);
    }
    char *frames = g_hash_table_lookup(module->frames, GSIZE_TO_POINTER(address));
    if (!frames) {
        frames = describe(module, address, loaded->bias);
        g_hash_table_insert(module->frames, GSIZE_TO_POINTER(address), frames);
    }
    return frames;
}
