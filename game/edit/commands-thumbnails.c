/* Small pictures of scenes and prefabs, kept among the project's build products. */
#include "edit/handlers.h"
#include "render/bounds.h"
#include "render/meshes/survey.h"

#include <glib/gstdio.h>
#include <tephra/files.h>

#define THUMBNAILS ".tephra/thumbnails"
#define SIZE ((TpIVec2){128, 96})

/* The game does nothing else meanwhile, so larger ones get no picture. */
#define MAX_FILE_BYTES (1 << 20)
#define MAX_CELLS (1 << 22)

static TpSceneDocument *load(TpGame *game, const char *path, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpSceneDocument) document =
        (g_str_has_prefix(path, "prefabs/") ? tp_prefab_document_load : tp_scene_document_load)(
            game->store, game->project, path, diagnostics);
    const TpScene *scene = document ? document->scene : NULL;
    TpSandDesc sand = game->scene->sand;
    sand.tables = game->materials->tables;
    sand.threads = 1;
    if (scene && scene->has_sand && scene->sand.size.x * scene->sand.size.y > MAX_CELLS)
        tp_diagnostics_fail(diagnostics, path, 0, "too many cells for a thumbnail");
    else if (scene)
        tp_scene_document_load_sand(document, sand, diagnostics);
    if (!tp_diagnostics_check(diagnostics, error))
        return NULL;
    TpPixelsDesc pixels = *tp_pixels_desc(game->scene->stage.pixels);
    pixels.world = document->stage.world;
    pixels.sand = document->stage.sand;
    document->stage.pixels = tp_pixels_new(&pixels);
    return g_steal_pointer(&document);
}

/* Shows the sand, or else all that is drawn. False if that is nothing. */
static bool frame(TpGame *game, const TpStage *stage, TpCamera *camera)
{
    TpIVec2 cells = tp_stage_sand_size(stage);
    TpVec2 low = {0, 0}, high = {(float)cells.x, (float)cells.y};
    bool any = stage->sand != NULL;
    TpMeasuring measuring = {stage->world, tp_fonts_new(NULL, game->database), stage->pixels};
    g_autoptr(GArray) entities = tp_world_entities(stage->world);
    for (guint i = 0; !stage->sand && i < entities->len; i++) {
        TpEntity entity = g_array_index(entities, TpEntity, i);
        Transform place = tp_world_transform(stage->world, entity);
        TpRect box;
        bool draws = tp_drawn_bounds(&measuring, entity, &box);
        for (int corner = 0; draws && corner < 4; corner++) {
            TpVec2 point =
                tp_transform_point(&place, (TpVec2){box.x + (corner & 1 ? box.width : 0),
                                                    box.y + (corner & 2 ? box.height : 0)});
            low = any ? (TpVec2){MIN(low.x, point.x), MIN(low.y, point.y)} : point;
            high = any ? (TpVec2){MAX(high.x, point.x), MAX(high.y, point.y)} : point;
            any = true;
        }
    }
    tp_fonts_free(measuring.fonts);
    *camera = tp_camera_framing((TpRect){low.x, low.y, high.x - low.x, high.y - low.y}, SIZE);
    camera->zoom *= stage->sand ? 1 : 0.8;
    *camera = tp_camera_clamp(*camera);
    return any;
}

/* A scene's own camera stays. Without one, the view is of all the meshes. False if there are none.
 */
static bool frame_meshes(TpGame *game, const TpStage *stage, const TpCamera *camera, TpShown *shown)
{
    TpBounds3D box;
    if (!tp_mesh_bounds(game->database, stage->world, 0, &box))
        return false;
    float radius = tp_vec3_length(tp_vec3_subtract(box.max, box.min)) / 2;
    shown->is_3d = !tp_find_type(stage->world, TP_ID(Camera3D));
    shown->camera3d = tp_graphics_camera3d(game->graphics, stage, camera);
    shown->camera3d.near = radius / 10;
    shown->camera3d.far = radius * 10;
    tp_camera3d_frame_sphere(&shown->camera3d, tp_vec3_mix(box.min, box.max, 0.5f), radius);
    shown->camera3d = tp_camera3d_clamp(shown->camera3d);
    return true;
}

static bool draw(TpGame *game, const char *path, const char *picture, GError **error)
{
    g_autoptr(TpSceneDocument) document = load(game, path, error);
    TpCamera camera;
    if (!document)
        return false;
    TpShown shown = {0};
    bool has_2d = frame(game, &document->stage, &camera);
    if (!frame_meshes(game, &document->stage, &camera, &shown) && !has_2d)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "%s: nothing in it is drawn", path);
    g_autofree char *folder = g_path_get_dirname(picture);
    g_mkdir_with_parents(folder, 0777);
    g_autoptr(TpCanvas) canvas = tp_graphics_new_canvas(game->graphics, error);
    return canvas &&
           tp_graphics_draw(game->graphics, canvas, &document->stage, &camera, &shown, error) &&
           tp_canvas_save_png(canvas, picture, error);
}

static int64_t nanoseconds(struct timespec time)
{
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static bool command_thumbnail(TpCall *call, GError **error)
{
    const char *folder = call->game->project->folder;
    g_autofree char *path = tp_path_resolve(folder, call->arguments.path, NULL, error);
    if (!path)
        return false;
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_MD5, path, -1);
    g_autofree char *picture = g_strconcat(THUMBNAILS "/", key, ".png", NULL);
    g_autofree char *source_file = g_build_filename(folder, path, NULL);
    g_autofree char *picture_file = g_build_filename(folder, picture, NULL);
    GStatBuf source, drawn;
    if (g_stat(source_file, &source) != 0)
        return tp_fail_errno(error, "%s", path);
    if (source.st_size > MAX_FILE_BYTES)
        return tp_fail(error, TP_ERROR_LIMIT, "%s: too large for a thumbnail", path);
    /* By the time of the last change of any sort, which includes a move to this name. */
    bool is_current = g_stat(picture_file, &drawn) == 0 &&
                      nanoseconds(drawn.st_mtim) > nanoseconds(source.st_ctim);
    if (!is_current && !draw(call->game, path, picture_file, error))
        return false;

    g_string_append(call->result, "{\"path\": ");
    tp_json_write_string(call->result, path);
    g_string_append_printf(call->result, ", \"picture\": \"%s\"}", picture);
    return true;
}

static const TpCommand commands[] = {
    {"asset.thumbnail", command_thumbnail, 0, "path", NULL,
     "Draws a small picture of a scene or prefab, as it is in its file"},
};

TP_COMMAND_SET(thumbnails, commands);
