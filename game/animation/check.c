#include "animation/check.h"

#include "animation/pose.h"
#include "assets/asset-path.h"
#include <tephra/files.h>

static void check_name(const TpReading *reading, unsigned line, const char *sort, const char *name)
{
    const TpProject *project = reading->context;
    const char *file = tp_json_name(reading->json);
    g_autoptr(GError) error = NULL;
    TpSeverity severity;
    if (!name || !*name ||
        project->check_asset(project->check_asset_context, sort, name, &severity, &error))
        return;
    if (severity == TP_SEVERITY_ERROR)
        tp_diagnostics_add_error(reading->diagnostics, file, line, error);
    else
        tp_diagnostics_warn(reading->diagnostics, file, line, "%s", error->message);
}

static const char *vet_asset(const TpReading *reading, JsonNode *node, const char *sort,
                             const char *name)
{
    check_name(reading, tp_json_line(reading->json, node), sort, name);
    return name;
}

static void check_animator(const TpReading *reading)
{
    TpMachine *machine = tp_machine_read(reading->json, reading->diagnostics);
    for (guint i = 0; machine && i < machine->states->len; i++) {
        const TpMachineState *state = machine->states->pdata[i];
        check_name(reading, state->item.line, "clip", state->clip);
    }
    tp_item_free(machine);
}

static void check_clip(const TpReading *reading)
{
    TpClip *clip = tp_clip_read(reading->json, reading->diagnostics);
    if (!clip)
        return;
    if (clip->texture)
        vet_asset(reading, tp_json_member(tp_json_root(reading->json), "texture"), "texture",
                  clip->texture);
    tp_bound_clip_free(tp_clip_bind(clip, reading));
    tp_item_free(clip);
}

void tp_check_animations(TpStore *store, const TpProject *project, GHashTable *named,
                         TpDiagnostics *diagnostics)
{
    /* Animators first, since they name clips. */
    static const struct {
        TpAssetSort sort;
        const char *folder;
        void (*check)(const TpReading *reading);
    } sorts[] = {{TP_ASSET_ANIMATOR, "animators", check_animator},
                 {TP_ASSET_CLIP, "clips", check_clip}};
    for (size_t i = 0; i < G_N_ELEMENTS(sorts); i++) {
        g_autoptr(GPtrArray) paths =
            tp_files_under(project->folder, sorts[i].folder, "json", diagnostics);
        GHashTableIter each;
        g_hash_table_iter_init(&each, named);
        for (void *path, *sort; g_hash_table_iter_next(&each, &path, &sort);) {
            if (GPOINTER_TO_UINT(sort) == sorts[i].sort)
                g_ptr_array_add(paths, g_strdup(path));
        }
        tp_sort_texts(paths);
        for (guint k = 0; k < paths->len; k++) {
            if (k > 0 && g_str_equal(paths->pdata[k], paths->pdata[k - 1]))
                continue;
            g_autofree char *file = g_build_filename(project->folder, paths->pdata[k], NULL);
            g_autoptr(TpJson) json = tp_json_load(file, paths->pdata[k], NULL, diagnostics);
            if (json)
                sorts[i].check(&(TpReading){diagnostics, json, .store = store,
                                            .vet_asset = vet_asset, .context = (void *)project});
        }
    }
}
