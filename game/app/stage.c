#include "app/stage.h"

#include "physics/3d/physics3d.h"
#include "render/view-camera.h"
#include "sand/emitter.h"
#include "script/runner.h"
#include <tephra/log.h>

/* Takes a stage that has its world and sand, and gives it the rest. */
static TpStage *make_playable(TpStage *stage, uint64_t seed, TpPixelsDesc pixels, GError **error)
{
    stage->time_scale = 1;
    stage->tile_shapes = tp_tile_shapes_new();
    stage->particles = tp_swarms_new(seed);
    stage->marks = tp_draw_list_new();
    stage->frame_marks = tp_draw_list_new();
    stage->physics = tp_physics_new(stage->world, stage->solver);
    stage->physics3d = tp_physics3d_new(stage->world, pixels.assets);
    pixels.world = stage->world;
    pixels.sand = stage->sand;
    pixels.physics = stage->physics;
    stage->pixels = tp_pixels_new(&pixels);
    if (!tp_pixels_stamp(stage->pixels, error))
        g_clear_pointer(&stage, tp_stage_free);
    return stage;
}

TpStage *tp_stage_copy(const TpStage *stage, const TpSandDesc *sand, GError **error)
{
    TpStage *copy = g_new0(TpStage, 1);
    copy->solver = stage->solver;
    copy->gravity = stage->gravity;
    copy->gravity3d = stage->gravity3d;
    copy->world = tp_world_copy(stage->world, error);
    if (copy->world && stage->sand)
        copy->sand = tp_sand_copy_to(stage->sand, sand->backend, sand->device, sand->seed, error);
    if (copy->world && (copy->sand || !stage->sand))
        return make_playable(copy, sand->seed, *tp_pixels_desc(stage->pixels), error);
    tp_stage_free(copy);
    return NULL;
}

TpStage *tp_stage_from_scene(TpScene *scene, GBytes *cells, const TpSandDesc *sand,
                             const TpPixelsDesc *pixels, GError **error)
{
    TpStage *stage = g_new(TpStage, 1);
    *stage = (TpStage){
        .world = scene->world,
        .solver = scene->physics == TP_SCENE_PHYSICS_RIGID ? TP_SOLVER_RIGID : TP_SOLVER_ARCADE,
        .gravity = scene->gravity,
        .gravity3d = scene->gravity3d,
        .scene = scene,
        .owns_scene = true,
    };
    tp_update_transforms(stage->world);
    TpSandDesc desc = *sand;
    desc.size = scene->sand.size;
    desc.edges = scene->sand.edges;
    desc.tables = *pixels->tables;
    stage->sand = scene->has_sand ? tp_sand_new(&desc, error) : NULL;
    bool has_bodies = false;
    if (scene->has_sand &&
        !(stage->sand &&
          (!cells || tp_sand_restore_with_bodies(stage->sand, cells, &has_bodies, error)))) {
        tp_stage_free(stage);
        return NULL;
    }
    stage = make_playable(stage, sand->seed, *pixels, error);
    if (stage && has_bodies && !tp_pixels_adopt_cells(stage->pixels, error))
        g_clear_pointer(&stage, tp_stage_free);
    return stage;
}

void tp_stage_free(TpStage *stage)
{
    if (!stage)
        return;
    tp_runner_free(stage->runner);
    tp_pixels_free(stage->pixels);
    g_clear_pointer(&stage->sand, tp_sand_free);
    tp_draw_list_free(stage->marks);
    tp_draw_list_free(stage->frame_marks);
    g_clear_pointer(&stage->refusals, g_hash_table_unref);
    tp_swarms_free(stage->particles);
    tp_tile_shapes_free(stage->tile_shapes);
    tp_physics_free(stage->physics);
    tp_physics3d_free(stage->physics3d);
    if (stage->owns_scene)
        tp_scene_free(stage->scene);
    else
        tp_world_free(stage->world);
    g_free(stage);
}

void tp_stages_free(TpStage *top)
{
    TpStage *beneath = top ? top->beneath : NULL;
    tp_stage_free(top);
    if (beneath)
        tp_stages_free(beneath);
}

bool tp_stage_step(TpStage *stage, GError **error)
{
    TpWorld *world = stage->world;
    stage->has_stepped = true;
    stage->sand_revision = stage->sand ? tp_sand_revision(stage->sand) : 0;
    if (stage->sand &&
        !(tp_sand_run_emitters(world, stage->sand, error) && tp_sand_step(stage->sand, error)))
        return false;

    tp_world_begin_write(world);
    tp_tile_shapes_update(stage->tile_shapes, world, stage->physics);
    bool prepared = tp_pixels_prepare(stage->pixels, stage->gravity, error);
    tp_physics_step(stage->physics, stage->gravity, TP_STEP);
    tp_physics3d_step(stage->physics3d, stage->gravity3d, TP_STEP);
    bool flushed = tp_world_flush(world);
    tp_step_cameras(world);
    tp_swarms_step(stage->particles, world);
    tp_update_transforms(world);
    tp_world_end_write(world);
    if (!flushed)
        tp_log_error("the arena is full: some deferred changes were dropped");
    return prepared && tp_pixels_stamp(stage->pixels, error);
}

TpIVec2 tp_stage_sand_size(const TpStage *stage)
{
    return stage->sand ? tp_sand_size(stage->sand) : (TpIVec2){0};
}
