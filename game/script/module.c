#include "script/module.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <tephra/files.h>
#include <tephra/log.h>
#include <tephra/version.h>

#define MAX_MODULE_BYTES ((size_t)1 << 30)

/* The program's own, and for a moment those of a library that is being opened. */
static TpDeclaration *declarations;

void tp_declare(TpDeclaration *declaration)
{
    declaration->next = declarations;
    declarations = declaration;
}

/* By the file's bytes, since opening it would run its constructors. */
static bool check_version(GBytes *bytes, GError **error)
{
    size_t size;
    const char *at = g_bytes_get_data(bytes, &size);
    const char *end = at + size;
    size_t length = strlen(TP_API_STAMP_PREFIX);
    while ((at = memmem(at, end - at, TP_API_STAMP_PREFIX, length))) {
        at += length;
        long version = strtol(at, NULL, 10);
        if (version != TP_API_VERSION)
            return tp_fail(error, TP_ERROR_VERSION,
                           "it was compiled against version %ld of the script API, and this engine "
                           "has version %d",
                           version, TP_API_VERSION);
    }
    return true;
}

typedef struct {
    uintptr_t base;
    uintptr_t start, end;
} Variables;

/* What is writable, less the part that the loader has made read-only. */
static int find_variables(struct dl_phdr_info *info, size_t size, void *context)
{
    Variables *found = context;
    uintptr_t protected_end = 0;
    for (int i = 0; info->dlpi_addr == found->base && i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t start = found->base + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
            *found = (Variables){found->base, start, start + segment->p_memsz};
        else if (segment->p_type == PT_GNU_RELRO)
            protected_end = start + segment->p_memsz;
    }
    found->start = MIN(MAX(found->start, protected_end), found->end);
    return info->dlpi_addr == found->base;
}

/* A library that has been opened before would not run its constructors again, so a copy is. */
static char *unopened_path(const char *path, GBytes *bytes, GError **error)
{
    if (!dlopen(path, RTLD_NOW | RTLD_NOLOAD))
        return g_strdup(path);
    g_autofree char *copy = g_strdup_printf("%s.%08x.so", path, g_random_int());
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_file_set_contents_full(copy, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0777, error)
               ? g_steal_pointer(&copy)
               : NULL;
}

static bool open_library(TpModule *module, TpDeclaration **own, GError **error)
{
    g_autoptr(GBytes) bytes = tp_file_read(module->path, MAX_MODULE_BYTES, error);
    module->library =
        bytes && check_version(bytes, error) ? unopened_path(module->path, bytes, error) : NULL;
    if (!module->library)
        return false;
    TpType *last = tp_registered_types();
    while (last && last->next)
        last = last->next;
    TpDeclaration *before = g_steal_pointer(&declarations);
    void *library = dlopen(module->library, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    module->types = tp_take_registered_types(last);
    *own = declarations;
    declarations = before;
    struct link_map *map;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) != 0)
        return tp_fail(error, TP_ERROR_INVALID, "%s", dlerror());
    tp_log_keep_module(module->library);

    Variables variables = {.base = map->l_addr};
    dl_iterate_phdr(find_variables, &variables);
    module->variables = (void *)variables.start; /* NOLINT(performance-no-int-to-ptr) */
    module->first_values = g_bytes_new(module->variables, variables.end - variables.start);
    return true;
}

void tp_module_reset(TpModule *module)
{
    size_t size = 0;
    const void *values =
        module->first_values ? g_bytes_get_data(module->first_values, &size) : NULL;
    if (size > 0)
        memcpy(module->variables, values, size);
}

void tp_module_remember(TpModule *module)
{
    g_autoptr(GBytes) old = module->first_values;
    if (old)
        module->first_values = g_bytes_new(module->variables, g_bytes_get_size(old));
}

static int order_of(const TpDeclaration *declared)
{
    return declared->script ? declared->script->order : declared->system->order;
}

static int compare_behaviours(const void *first, const void *second)
{
    const TpDeclaration *a = ((const TpBehaviour *)first)->declared;
    const TpDeclaration *b = ((const TpBehaviour *)second)->declared;
    if (order_of(a) != order_of(b))
        return order_of(a) < order_of(b) ? -1 : 1;
    return strcmp(a->name, b->name) ?: strcmp(a->file, b->file) ?: (int)(a->line - b->line);
}

static void add_behaviour(TpModule *module, const TpDeclaration *declared)
{
    static const char *const phases[] = {"fixed_update", "update", "render"};
    TpBehaviour behaviour = {declared};
    for (int phase = 0; phase < TP_PHASE_COUNT; phase++) {
        g_autofree char *name = g_strjoin(".", declared->name, phases[phase], NULL);
        behaviour.zones[phase] = tp_zone_id(declared->script ? TP_ZONE_SCRIPT : TP_ZONE_SYSTEM,
                                            name, declared->file, declared->line);
    }
    g_array_append_val(module->behaviours, behaviour);
    module->wants_touches |=
        declared->script && (declared->script->contact || declared->script->trigger);
}

/* Systems and coroutines are followed by name from one build to the next. */
static void add_declarations(TpModule *module, const TpDeclaration *list,
                             TpDiagnostics *diagnostics)
{
    for (const TpDeclaration *declared = list; declared; declared = declared->next) {
        bool is_repeat =
            declared->coroutine
                ? !g_hash_table_insert(module->coroutines, (char *)declared->name, (void *)declared)
                : declared->system && tp_module_has_system(module, declared->name);
        if (is_repeat)
            tp_diagnostics_fail(diagnostics, declared->file, declared->line,
                                "there is another %s named %s",
                                declared->system ? "system" : "coroutine", declared->name);
        else if (!declared->coroutine)
            add_behaviour(module, declared);
    }
}

static void check_types(const TpModule *module, TpDiagnostics *diagnostics)
{
    for (const TpType *type = module->types; type; type = type->next) {
        g_autoptr(GError) error = NULL;
        if (!tp_type_check(type, &error))
            tp_diagnostics_add_error(diagnostics, type->file, type->line, error);
        for (const TpType *own = tp_registered_types(); own; own = own->next) {
            if (tp_names_equal(type->name, own->name))
                tp_diagnostics_fail(diagnostics, type->file, type->line,
                                    "the engine has a component named %s; choose another name",
                                    own->name);
        }
    }
}

TpModule *tp_module_load(const char *path, TpDiagnostics *diagnostics)
{
    TpModule *module = g_new0(TpModule, 1);
    module->path = g_strdup(path);
    module->behaviours = g_array_new(false, false, sizeof(TpBehaviour));
    module->coroutines = g_hash_table_new(g_str_hash, g_str_equal);

    unsigned errors = diagnostics->errors;
    g_autoptr(GError) error = NULL;
    TpDeclaration *own = NULL;
    if (path && !open_library(module, &own, &error)) {
        g_prefix_error(&error, "the compiled scripts are refused: ");
        tp_diagnostics_add_error(diagnostics, "scripts", 0, error);
    }
    add_declarations(module, declarations, diagnostics);
    add_declarations(module, own, diagnostics);
    g_array_sort(module->behaviours, compare_behaviours);
    check_types(module, diagnostics);
    if (diagnostics->errors > errors)
        g_clear_pointer(&module, tp_module_free);
    return module;
}

void tp_module_free(TpModule *module)
{
    if (!module)
        return;
    g_clear_pointer(&module->first_values, g_bytes_unref);
    g_hash_table_unref(module->coroutines);
    g_array_unref(module->behaviours);
    g_free(module->library);
    g_free(module->path);
    g_free(module);
}

bool tp_module_has_script_for(const TpModule *module, TpTypeId type)
{
    for (guint i = 0; i < module->behaviours->len; i++) {
        const TpDeclaration *declared = g_array_index(module->behaviours, TpBehaviour, i).declared;
        if (declared->script && declared->type->id == type)
            return true;
    }
    return false;
}

bool tp_module_has_system(const TpModule *module, const char *name)
{
    for (guint i = 0; i < module->behaviours->len; i++) {
        const TpDeclaration *declared = g_array_index(module->behaviours, TpBehaviour, i).declared;
        if (declared->system && strcmp(declared->name, name) == 0)
            return true;
    }
    return false;
}
