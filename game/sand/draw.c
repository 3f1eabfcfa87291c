/* Drawing. Each sand keeps a picture with one texel a cell, of which its back end brings the part
 * in view up to date; the pass then only stretches that over the frame. So the cost of colouring
 * follows the cells that change, not the pixels of the window or the number of views. */
#include "sand/draw.h"

#include "sand/grid.h"

TP_EXTERN_SHADER(sand_draw_vert);
TP_EXTERN_SHADER(sand_draw_frag);

struct TpSandDrawer {
    TpDevice *device;
    TpPipeline *pipeline;
    TpSampler *sampler;
    TpSand *sand; /* of the last hook */
};

TpSandDrawer *tp_sand_drawer_new(TpDevice *device, GError **error)
{
    g_autoptr(TpSandDrawer) drawer = g_new0(TpSandDrawer, 1);
    drawer->device = device;
    TpGraphicsPipelineDesc desc = {
        .label = "sand",
        .vertex = TP_SHADER(sand_draw_vert),
        .fragment = TP_SHADER(sand_draw_frag),
        .format = TP_CANVAS_FORMAT,
        .blend = TP_BLEND_PREMULTIPLIED,
        .topology = TP_TOPOLOGY_TRIANGLE_STRIP,
    };
    drawer->pipeline = tp_graphics_pipeline_new(device, &desc, error);
    if (!drawer->pipeline)
        return NULL;
    drawer->sampler = tp_sampler_new(device, &(TpSamplerDesc){0}, error);
    return drawer->sampler ? g_steal_pointer(&drawer) : NULL;
}

void tp_sand_drawer_free(TpSandDrawer *drawer)
{
    if (!drawer)
        return;
    tp_pipeline_free(drawer->pipeline);
    tp_sampler_free(drawer->sampler);
    g_free(drawer);
}

static TpSandArea cells_in(const TpSand *sand, TpRect view)
{
    int32_t left = CLAMP(floorf(view.x), 0, TP_SAND_MAX_SIDE);
    int32_t bottom = CLAMP(floorf(view.y), 0, TP_SAND_MAX_SIDE);
    int32_t right = CLAMP(ceilf(view.x + view.width), 0, TP_SAND_MAX_SIDE);
    int32_t top = CLAMP(ceilf(view.y + view.height), 0, TP_SAND_MAX_SIDE);
    return tp_sand_clip(sand, &(TpSandRect){left, bottom, right - left, top - bottom});
}

static bool make_picture(const TpSandDrawer *drawer, TpTexture **picture, GError **error)
{
    TpSand *sand = drawer->sand;
    TpTextureDesc desc = {
        .label = "the sand's picture",
        .size = {sand->shape.pitch, sand->shape.chunk_rows * CHUNK_SIDE},
        .format = TP_FORMAT_RGBA8,
        .usage = TP_TEXTURE_STORAGE,
    };
    sand->picture_is_new |= !*picture;
    if (!*picture)
        *picture = tp_texture_new(drawer->device, &desc, error);
    return *picture;
}

/* The shaders that colour cells always write the traits as well. */
static bool update(const TpSandDrawer *drawer, TpCommands *commands, TpRect area, bool with_traits,
                   GError **error)
{
    TpSand *sand = drawer->sand;
    with_traits |= sand->desc.backend == TP_SAND_GPU;
    if (!make_picture(drawer, &sand->picture, error) ||
        (with_traits && !make_picture(drawer, &sand->picture_traits, error)))
        return false;
    TpSandArea cells = cells_in(sand, area);
    return cells.width == 0 ||
           sand->methods->color(sand, commands, tp_sand_chunks_of(cells), error);
}

static bool describe(void *context, TpCommands *commands, TpRect area, TpCells *cells,
                     GError **error)
{
    const TpSandDrawer *drawer = context;
    const TpSand *sand = drawer->sand;
    if (!update(drawer, commands, area, true, error))
        return false;
    *cells = (TpCells){sand->picture, sand->picture_traits, sand->desc.size, BORDER, sand->tick};
    return true;
}

static bool prepare(void *context, TpCommands *commands, const TpCamera *camera, GError **error)
{
    const TpSandDrawer *drawer = context;
    TpSand *sand = drawer->sand;
    if (!update(drawer, commands, tp_camera_visible(camera), false, error))
        return false;
    TpDescriptorSetDesc desc = {
        .label = "the sand's picture",
        .bindings = {{.texture = sand->picture, .sampler = drawer->sampler}},
    };
    if (!sand->picture_set)
        sand->picture_set = tp_descriptor_set_new(drawer->device, &desc, error);
    return sand->picture_set;
}

static void draw(void *context, TpCommands *commands, const TpCamera *camera)
{
    const TpSandDrawer *drawer = context;
    const TpSand *sand = drawer->sand;
    TpSandArea cells = cells_in(sand, tp_camera_visible(camera));
    if (cells.width == 0)
        return;

    TpVec4 clip = tp_camera_clip(camera);
    TpIVec2 size = tp_texture_size(sand->picture);
    TpVec2 corners[4];
    for (unsigned far_side = 0; far_side < 2; far_side++) {
        float x = cells.x + far_side * cells.width;
        float y = cells.y + far_side * cells.height;
        corners[far_side] =
            (TpVec2){(x - BORDER - clip.x) * clip.z, (y - BORDER - clip.y) * clip.w};
        corners[2 + far_side] = (TpVec2){x / size.x, y / size.y};
    }
    tp_commands_bind_pipeline(commands, drawer->pipeline);
    tp_commands_bind_set(commands, sand->picture_set);
    tp_commands_push(commands, corners, sizeof corners);
    tp_commands_draw(commands, 4, 1);
}

TpDrawHook tp_sand_drawer_hook(TpSandDrawer *drawer, TpSand *sand)
{
    drawer->sand = sand;
    return (TpDrawHook){prepare, draw, drawer, .cells = describe};
}

void tp_sand_drop_picture(TpSand *sand)
{
    g_clear_pointer(&sand->picture_set, tp_descriptor_set_free);
    g_clear_pointer(&sand->picture, tp_texture_free);
    g_clear_pointer(&sand->picture_traits, tp_texture_free);
}
