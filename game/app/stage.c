#include "app/stage.h"

#include "sand/emitter.h"
#include <tephra/log.h>
#include <tephra/view.h>

TpStage *tp_stage_copy(const TpStage *stage, const TpSandDesc *sand, GError **error)
{
    TpStage *copy = g_new0(TpStage, 1);
    copy->solver = stage->solver;
    copy->gravity = stage->gravity;
    copy->tile_shapes = tp_tile_shapes_new();
    copy->particles = tp_swarms_new(sand->seed);
    copy->marks = tp_draw_list_new();
    copy->world = tp_world_copy(stage->world, error);
    if (copy->world)
        copy->physics = tp_physics_new(copy->world, stage->solver);
    if (copy->world && stage->sand)
        copy->sand = tp_sand_copy_to(stage->sand, sand->backend, sand->device, sand->seed, error);
    if (copy->world && (copy->sand || !stage->sand)) {
        const TpPixelsDesc *edited = tp_pixels_desc(stage->pixels);
        copy->pixels = tp_pixels_new(&(TpPixelsDesc){copy->world, copy->sand, copy->physics,
                                                     edited->tables, edited->assets});
    }
    if (!copy->pixels || !tp_pixels_stamp(copy->pixels, error))
        g_clear_pointer(&copy, tp_stage_free);
    return copy;
}

void tp_stage_free(TpStage *stage)
{
    if (!stage)
        return;
    tp_pixels_free(stage->pixels);
    g_clear_pointer(&stage->sand, tp_sand_free);
    tp_draw_list_free(stage->marks);
    tp_swarms_free(stage->particles);
    tp_tile_shapes_free(stage->tile_shapes);
    tp_physics_free(stage->physics);
    tp_world_free(stage->world);
    g_free(stage);
}

bool tp_stage_step(TpStage *stage, GError **error)
{
    TpWorld *world = stage->world;
    tp_draw_list_clear(stage->marks);
    stage->has_stepped = true;
    stage->sand_revision = stage->sand ? tp_sand_revision(stage->sand) : 0;
    if (stage->sand &&
        !(tp_sand_run_emitters(world, stage->sand, error) && tp_sand_step(stage->sand, error)))
        return false;

    tp_world_begin_write(world);
    tp_tile_shapes_update(stage->tile_shapes, world, stage->physics);
    bool prepared = tp_pixels_prepare(stage->pixels, stage->gravity, error);
    tp_physics_step(stage->physics, stage->gravity, TP_STEP);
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
