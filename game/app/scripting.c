#include "app/scripting.h"

#include "animation/animations.h"
#include "app/reports.h"
#include "edit/clip-preview.h"
#include "script/runner.h"
#include "script/scripts.h"
#include <tephra/files.h>
#include <tephra/log.h>

/* A hook is given only its context, so each type has one of these. */
typedef struct {
    TpGame *game;
    TpTypeId type;
} Hooked;

struct TpScripting {
    Hooked hooked[TP_MAX_TYPES]; /* by id; `game` is NULL for those with no hook */
    const TpModule *module;
    GQueue awaiting; /* TpRequest */
};

/* Hooks */

static TpRunner *runner_of(const Hooked *hooked, const TpWorld *world)
{
    for (const TpStage *stage = hooked->game->play.stage; stage; stage = stage->beneath) {
        if (stage->world == world)
            return stage->runner;
    }
    return NULL;
}

static void on_added(TpWorld *world, TpEntity entity, void *component, void *context)
{
    const Hooked *hooked = context;
    TpRunner *runner = runner_of(hooked, world);
    if (runner)
        tp_runner_note_added(runner, entity, hooked->type);
}

static void on_removed(TpWorld *world, TpEntity entity, void *component, void *context)
{
    const Hooked *hooked = context;
    TpRunner *runner = runner_of(hooked, world);
    if (runner)
        tp_runner_note_removed(runner, entity, hooked->type, component);
}

/* Only where a script listens, since a hook slows creating and destroying. */
static void set_hooks(TpGame *game, const TpModule *module)
{
    bool starts[TP_MAX_TYPES] = {0};
    bool ends[TP_MAX_TYPES] = {0};
    starts[TP_ID(Coroutine)] = true;
    for (guint i = 0; i < module->behaviours->len; i++) {
        const TpDeclaration *declared = g_array_index(module->behaviours, TpBehaviour, i).declared;
        if (declared->script) {
            starts[declared->type->id] |= declared->script->start != NULL;
            ends[declared->type->id] |= declared->script->removed != NULL;
        }
    }
    for (unsigned id = 1; id <= tp_store_type_count(game->store); id++) {
        Hooked *hooked = &game->scripting->hooked[id];
        if (hooked->game || starts[id] || ends[id])
            tp_store_set_hooks(game->store, id, starts[id] ? on_added : NULL,
                               ends[id] ? on_removed : NULL, hooked);
        *hooked = (Hooked){starts[id] || ends[id] ? game : NULL, id};
    }
}

/* Swapping */

static void for_stages(TpGame *game, TpStage *stage, const TpModule *module,
                       void (*visit)(TpRunner *runner, const TpModule *module))
{
    if (!stage)
        return;
    for_stages(game, stage->beneath, module, visit);
    tp_game_enter(game, stage);
    visit(stage->runner, module);
    tp_game_leave(game, stage);
}

static void revive(TpGame *game, TpDiagnostics *diagnostics)
{
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    for (TpStage *stage = game->play.stage; stage; stage = stage->beneath) {
        if (stage->owns_scene)
            tp_scene_revive(stage->scene, NULL, diagnostics);
        else
            g_ptr_array_add(copies, stage->world);
    }
    if (game->scene)
        tp_scene_revive(game->scene->scene, copies, diagnostics);
    if (game->outer_scene)
        tp_scene_revive(game->outer_scene->scene, NULL, diagnostics);
}

static void retire_missing(TpStore *store, const TpModule *old, const TpModule *new)
{
    for (const TpType *type = old ? old->types : NULL; type; type = type->next) {
        const TpType *successor = new->types;
        while (successor && successor->id != type->id)
            successor = successor->next;
        if (!successor)
            tp_store_retire(store, type->id);
    }
}

/* One field gone and one new is most often a rename that lacks its `.former`. */
static void hint_at_renames(const TpStore *store, const TpModule *module)
{
    for (const TpType *new = module->types; new; new = new->next) {
        const TpType *old = tp_store_find_predecessor(store, new);
        const TpField *gone = NULL, *added = NULL;
        for (uint32_t i = 0; old && i < old->field_count; i++)
            gone = tp_type_find_successor(new, &old->fields[i]) ? gone : &old->fields[i];
        for (uint32_t i = 0; gone && i < new->field_count; i++) {
            const TpField *field = &new->fields[i];
            bool is_new = !field->former && !tp_type_find_field(old, field->name);
            added = is_new && field->kind == gone->kind ? field : added;
        }
        if (added)
            tp_log_warning("%s:%u: warning: %s.%s is gone and %s is new; if it was renamed, "
                           ".former = \"%s\" keeps its values",
                           new->file, new->line, new->name, gone->name, added->name, gone->name);
    }
}

/* A system whose scene is misspelt, or has been moved, would never run and never say so. */
static void check_scenes(const char *folder, const TpModule *module, TpDiagnostics *diagnostics)
{
    for (guint i = 0; i < module->behaviours->len; i++) {
        const TpDeclaration *declared = g_array_index(module->behaviours, TpBehaviour, i).declared;
        g_auto(GStrv) paths =
            g_strsplit(declared->system ? declared->system->scenes ?: "" : "", "|", -1);
        for (char **path = paths; *path; path++) {
            g_autofree char *clean = tp_path_resolve(folder, *path, NULL, NULL);
            g_autofree char *file = g_build_filename(folder, *path, NULL);
            if (!clean || !tp_names_equal(clean, *path) ||
                !g_file_test(file, G_FILE_TEST_IS_REGULAR))
                tp_diagnostics_warn(diagnostics, declared->file, declared->line,
                                    "the system %s is for '%s', which is no scene's path",
                                    declared->name, *path);
        }
    }
}

static bool adopt(TpGame *game, TpModule *module, TpDiagnostics *diagnostics)
{
    TpSceneDocument *open[] = {game->scene, game->outer_scene};
    for (size_t i = 0; i < G_N_ELEMENTS(open) && open[i]; i++)
        tp_scene_set_aside(open[i]->scene, module->types);
    for (TpStage *stage = game->play.stage; stage; stage = stage->beneath) {
        if (stage->owns_scene)
            tp_scene_set_aside(stage->scene, module->types);
    }
    hint_at_renames(game->store, module);
    g_autoptr(GError) error = NULL;
    TpConversions conversions = {0};
    if (!tp_store_adopt(game->store, module->types, &conversions, &error))
        return tp_diagnostics_add_error(diagnostics, "scripts", 0, error);
    retire_missing(game->store, game->scripting->module, module);
    tp_animations_forget(game->animations);
    tp_module_remember(module);

    /* Its file may hold values that the new fields would refuse. */
    for (size_t i = 0; i < G_N_ELEMENTS(open) && open[i]; i++) {
        for (unsigned k = 0; k < conversions.world_count; k++) {
            if (conversions.worlds[k] == open[i]->stage.world)
                tp_document_touch(open[i]->base);
        }
    }
    if (conversions.lost > 0)
        tp_diagnostics_warn(diagnostics, "scripts", 0,
                            "%zu values did not fit the new type of their field, and were reset",
                            conversions.lost);
    return true;
}

/* If the types are refused, the old module is entered again. */
static bool install(void *context, TpModule *module, TpDiagnostics *diagnostics)
{
    TpGame *game = context;
    for_stages(game, game->play.stage, module, tp_runner_leave_module);
    tp_clip_preview_lift(game, false);
    bool adopted = adopt(game, module, diagnostics);
    revive(game, diagnostics);
    tp_clip_preview_lay(game);
    if (adopted) {
        game->scripting->module = module;
        set_hooks(game, module);
        check_scenes(game->project->folder, module, diagnostics);
    }
    for_stages(game, game->play.stage, game->scripting->module, tp_runner_enter_module);
    return adopted;
}

static void wake(void *game)
{
    tp_server_wake(((TpGame *)game)->server);
}

void tp_game_load_scripts(TpGame *game)
{
    game->scripting = g_new0(struct TpScripting, 1);
    const char *folder = game->project->is_assumed ? NULL : game->project->folder;
    game->scripts = tp_scripts_new(&(TpScriptsDesc){folder, install, wake, game});
}

void tp_game_watch_scripts(TpGame *game)
{
    const TpModule *module = tp_scripts_module(game->scripts);
    if (module->library)
        tp_log_keep_module(module->library);
    tp_log_diagnostics(tp_scripts_diagnostics(game->scripts));
    tp_scripts_watch(game->scripts, game->watcher);
}

void tp_game_poll_scripts(TpGame *game)
{
    const TpModule *before = game->scripting->module;
    if (!tp_scripts_poll(game->scripts))
        return;
    tp_log_diagnostics(tp_scripts_diagnostics(game->scripts));
    if (game->scripting->module != before) {
        tp_log_info("scripts reloaded: generation %u", tp_scripts_generation(game->scripts));
        if (game->recorder)
            tp_log_warning("the recording will not replay past this change of code");
    }
    tp_game_settle(game);
    tp_game_changed(game);

    g_autoptr(GString) status = g_string_new(NULL);
    tp_game_write_script_status(game, status);
    for (TpRequest *request; (request = g_queue_pop_head(&game->scripting->awaiting));)
        tp_request_reply(request, status->str);
}

void tp_game_await_build(TpGame *game, TpRequest *request)
{
    g_queue_push_tail(&game->scripting->awaiting, request);
    tp_scripts_build(game->scripts);
}

static void write_problems(const TpDiagnostics *diagnostics, TpSeverity severity, GString *out)
{
    g_string_append_c(out, '[');
    for (guint i = 0; i < diagnostics->items->len; i++) {
        const TpDiagnostic *item = diagnostics->items->pdata[i];
        if (item->severity != severity)
            continue;
        g_autofree char *text = tp_diagnostic_text(item);
        g_string_append(out, out->str[out->len - 1] == '[' ? "{" : ", {");
        tp_json_write_key(out, "file");
        tp_json_write_string(out, item->file);
        g_string_append_printf(out, ", \"line\": %u", item->line);
        tp_json_write_key(out, "message");
        tp_json_write_string(out, item->message);
        tp_json_write_key(out, "text");
        tp_json_write_string(out, text);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
}

void tp_game_write_script_status(const TpGame *game, GString *out)
{
    static const char *const states[] = {"none", "building", "loaded", "failed"};
    const TpDiagnostics *diagnostics = tp_scripts_diagnostics(game->scripts);
    g_string_append_printf(out, "{\"state\": \"%s\", \"generation\": %u, \"errors\": ",
                           states[tp_scripts_state(game->scripts)],
                           tp_scripts_generation(game->scripts));
    write_problems(diagnostics, TP_SEVERITY_ERROR, out);
    g_string_append(out, ", \"warnings\": ");
    write_problems(diagnostics, TP_SEVERITY_WARNING, out);
    g_string_append_c(out, '}');
}

void tp_game_free_scripts(TpGame *game)
{
    tp_scripts_free(game->scripts);
    if (game->scripting)
        g_queue_clear(&game->scripting->awaiting);
    g_free(game->scripting);
}

static bool install_types(void *store, TpModule *module, TpDiagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    return tp_store_adopt(store, module->types, NULL, &error) ||
           tp_diagnostics_add_error(diagnostics, "scripts", 0, error);
}

void tp_check_scripts(const char *folder, TpStore *store, TpDiagnostics *diagnostics)
{
    g_autoptr(TpScripts) scripts =
        tp_scripts_new(&(TpScriptsDesc){folder, install_types, .context = store});
    check_scenes(folder, tp_scripts_module(scripts), diagnostics);
    tp_pass_on(tp_scripts_diagnostics(scripts), diagnostics);
}
