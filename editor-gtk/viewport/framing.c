#include "framing.h"

#define PREFAB_ROOT "."

/* What is shown of a prefab whose root draws nothing. */
#define AROUND_ORIGIN ((TpRect){-100, -100, 200, 200})

typedef struct {
    const TpWorkbench *workbench;
    char *scene;
    char *prefab;
    TpCamera in_scene; /* when the prefab was opened */
    bool awaits_root;
} Framing;

static Framing *framing_of(TpSurface *surface)
{
    return g_object_get_data(G_OBJECT(surface), "framing");
}

/* Returns whether it differed. */
static bool take(char **known, const char *now)
{
    bool differs = g_strcmp0(*known ?: "", now) != 0;
    g_free(*known);
    *known = g_strdup(now);
    return differs;
}

static void on_about_changed(TpSurface *surface, TpConnection *connection)
{
    Framing *framing = framing_of(surface);
    TpGameView *view = framing->workbench->view;
    JsonNode *about = tp_connection_about(connection);
    bool had_scene = framing->scene != NULL;
    bool was_in_prefab = framing->prefab && *framing->prefab;
    bool scene_differs = take(&framing->scene, tp_answer_text(about, "scene"));
    bool prefab_differs = take(&framing->prefab, tp_answer_text(about, "prefab"));
    const TpCamera *back = &framing->in_scene;

    if (prefab_differs && *framing->prefab) {
        if (!was_in_prefab)
            framing->in_scene = had_scene ? tp_game_view_camera(view) : (TpCamera){0};
        framing->awaits_root = true;
        tp_game_view_frame(view, AROUND_ORIGIN, 1, TP_MAX_ZOOM);
        tp_selection_set(tp_context_selection(framing->workbench->context), PREFAB_ROOT);
    } else if ((scene_differs && had_scene) || (prefab_differs && back->zoom == 0)) {
        tp_game_view_follow_camera(view);
    } else if (prefab_differs) {
        tp_game_view_frame(view, (TpRect){(float)back->center_x, (float)back->center_y}, 1,
                           back->zoom);
    }
}

static void on_surveyed(TpSurface *surface, TpSurvey *survey)
{
    Framing *framing = framing_of(surface);
    const GArray *outlines = tp_survey_get(survey)->outlines;
    if (!framing->awaits_root || outlines->len == 0)
        return;
    const TpOutline *outline = &g_array_index(outlines, TpOutline, 0);
    bool is_root = g_str_equal(outline->id, PREFAB_ROOT);
    framing->awaits_root = is_root && !outline->has_bounds;
    if (is_root && outline->has_bounds)
        tp_surface_frame_selection(surface);
}

static void framing_free(void *data)
{
    g_free(((Framing *)data)->scene);
    g_free(((Framing *)data)->prefab);
    g_free(data);
}

void tp_framing_watch(TpSurface *surface, const TpWorkbench *workbench)
{
    Framing *framing = g_new(Framing, 1);
    *framing = (Framing){workbench};
    g_object_set_data_full(G_OBJECT(surface), "framing", framing, framing_free);
    g_signal_connect_object(tp_context_connection(workbench->context), "about-changed",
                            G_CALLBACK(on_about_changed), surface, G_CONNECT_SWAPPED);
    g_signal_connect_object(workbench->survey, "changed", G_CALLBACK(on_surveyed), surface,
                            G_CONNECT_SWAPPED);
}
