#include "import/states.h"

#include <string.h>

#define MAX_NAME_CHARACTERS 48 /* of four bytes each, a file's name still fits */

void tp_import_states_init(TpImportStates *states, TpImport *import, const char *noun)
{
    *states = (TpImportStates){import, noun, tp_item_new(&tp_machine_schema),
                               g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void tp_import_states_clear(TpImportStates *states)
{
    tp_item_free(states->machine);
    g_hash_table_unref(states->file_names);
}

bool tp_import_put_item(TpImport *import, const char *path, const void *item)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tp_item_write(item, text);
    return tp_import_put(import, path, text->str, text->len);
}

/* One that any file system takes, and that no other clip of the import has. */
static char *name_file(TpImportStates *states, const char *state)
{
    g_autofree char *composed = g_utf8_normalize(state, -1, G_NORMALIZE_NFC);
    state = composed ?: states->noun;
    g_autoptr(GString) stem = g_string_new(NULL);
    for (int i = 0; *state && i < MAX_NAME_CHARACTERS; i++, state = g_utf8_next_char(state)) {
        gunichar character = g_utf8_get_char(state);
        bool is_safe = g_unichar_isalnum(character) || character == '_';
        g_string_append_unichar(stem, is_safe ? character : '-');
    }
    size_t length = stem->len;
    for (int number = 2; !g_hash_table_add(states->file_names, g_utf8_casefold(stem->str, -1));)
        g_string_append_printf(g_string_truncate(stem, length), "-%d", number++);
    return g_strdup_printf("clips/%s/%s.json", states->import->name, stem->str);
}

const TpMachineState *tp_import_add_state(TpImportStates *states, const char *wanted)
{
    GPtrArray *all = states->machine->states;
    wanted = *wanted && strcmp(wanted, TP_ANY_STATE) != 0 ? wanted : states->noun;
    TpMachineState *state = tp_item_new(&tp_machine_state_schema);
    state->name = g_strdup(wanted);
    for (guint number = all->len + 1; tp_machine_find(all, state->name) >= 0; number++) {
        g_free(state->name);
        state->name = g_strdup_printf("%s-%u", wanted, number);
    }
    state->clip = name_file(states, state->name);
    g_ptr_array_add(all, state);
    return state;
}

/* The project's, if somebody has given it parameters or transitions. */
static TpMachine *load_wired(const TpImport *import, const char *path)
{
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    g_autofree char *file = g_build_filename(import->project->folder, path, NULL);
    g_autoptr(TpJson) json = tp_json_load(file, path, NULL, ignored);
    TpMachine *machine = json ? tp_machine_read(json, ignored) : NULL;
    if (machine && machine->parameters->len + machine->transitions->len == 0)
        g_clear_pointer(&machine, tp_item_free);
    return machine;
}

static bool put_animator(TpImportStates *states, const char *path)
{
    TpImport *import = states->import;
    TpMachine *wired = load_wired(import, path);
    if (!wired)
        return tp_import_put_item(import, path, states->machine);

    g_autofree char *folder = g_strdup_printf("clips/%s/", import->name);
    for (guint i = 0; i < wired->states->len; i++) {
        const TpMachineState *state = wired->states->pdata[i];
        if (state->clip && g_str_has_prefix(state->clip, folder) &&
            !g_hash_table_contains(import->staged, state->clip))
            tp_diagnostics_warn(import->diagnostics, path, state->item.line,
                                "the state '%s' plays %s, for which there is no %s any more",
                                state->name, state->clip, states->noun);
    }
    GPtrArray *fresh = states->machine->states;
    for (guint i = 0; i < fresh->len; i++) {
        const TpMachineState *state = fresh->pdata[i];
        if (tp_machine_find(wired->states, state->name) < 0)
            g_ptr_array_add(wired->states, g_steal_pointer(&fresh->pdata[i]));
    }
    bool is_put = wired->states->len <= TP_MAX_STATES
                      ? tp_import_put_item(import, path, wired)
                      : tp_diagnostics_fail(import->diagnostics, path, 0,
                                            "with the new states it is past the limit of %d states",
                                            TP_MAX_STATES);
    tp_item_free(wired);
    return is_put;
}

char *tp_import_put_animator(TpImportStates *states)
{
    g_autofree char *path = g_strdup_printf("animators/%s.json", states->import->name);
    return put_animator(states, path) ? g_steal_pointer(&path) : NULL;
}
