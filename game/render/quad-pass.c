/* A picture's quads are written into one of a ring of mapped buffers, which holds the quads and
 * then their order. How many there will be is not known beforehand: if they do not fit, the buffer
 * grows and they are gathered again. */
#include "render/quad-pass.h"

#include "render/canvas.h"
#include "render/gather.h"

#include <tephra/log.h>
#include <tephra/profile.h>

#define RING 3
#define LEAST_CAPACITY 1024

/* Zooming makes glyphs of ever more sizes. Past this many pixels of them, the atlas starts afresh.
 */
#define MAX_GLYPH_PIXELS (8 << 20)

TP_EXTERN_SHADER(quad_vert);
TP_EXTERN_SHADER(quad_screen_vert);
TP_EXTERN_SHADER(quad_frag);
TP_EXTERN_SHADER(quad_screen_frag);
TP_EXTERN_SHADER(quad_plain_frag);
TP_EXTERN_SHADER(quad_solid_frag);
TP_EXTERN_SHADER(quad_lit_frag);
TP_EXTERN_SHADER(quad_plain_lit_frag);

/* Plain, and for every kind of quad; then the same lit; then for the screen; then for
 * nothing but unlit squares. */
static const TpShader *const fragment_shaders[] = {
    TP_SHADER(quad_plain_frag), TP_SHADER(quad_frag),        TP_SHADER(quad_plain_lit_frag),
    TP_SHADER(quad_lit_frag),   TP_SHADER(quad_screen_frag), TP_SHADER(quad_solid_frag)};
#define SCREEN_PIPELINE 4
#define SOLID_PIPELINE 5

/* As quad-push.glsl has it. */
typedef struct {
    TpVec4 clip;
    TpVec4 light;
    TpRect bounds;
    float pixel;
    uint32_t first;
    uint32_t reordered;
} Push;

typedef struct {
    TpBuffer *buffer;
    uint32_t capacity;
    GPtrArray *sets;        /* TpDescriptorSet, by sheet; NULL until it is needed */
    const TpTexture *atlas; /* that its set has, and keeps alive */
    TpTexture *light_map;   /* that all its sets have, or NULL */
} Frame;

struct TpQuadPass {
    TpDevice *device;
    TpAssets *assets;
    uint32_t assets_revision;                              /* of what is in the atlas */
    TpPipeline *pipelines[G_N_ELEMENTS(fragment_shaders)]; /* NULL until it is needed */
    TpSampler *sampler;
    TpAtlas *atlas;
    TpFonts *fonts;
    TpTextures textures;
    TpQuads quads;
    Frame ring[RING];
    Frame *frame;
    Push push;
    TpCamera screen; /* what the picture shows of the screen */
    bool warned;
};

static uint32_t assets_revision(const TpQuadPass *pass)
{
    return tp_assets_revision(pass->assets, TP_ASSET_TEXTURE) +
           tp_assets_revision(pass->assets, TP_ASSET_FONT);
}

static void open_assets(TpQuadPass *pass)
{
    pass->assets_revision = assets_revision(pass);
    pass->atlas = tp_atlas_new(pass->device);
    pass->fonts = tp_fonts_new(pass->atlas, pass->assets);
    tp_textures_init(&pass->textures, pass->atlas, pass->assets);
}

static void close_assets(TpQuadPass *pass)
{
    tp_textures_clear(&pass->textures);
    tp_fonts_free(pass->fonts);
    tp_atlas_free(pass->atlas);
}

/* The atlas never moves or frees a picture, so it starts afresh. */
static void empty_atlas(TpQuadPass *pass)
{
    for (int i = 0; i < RING; i++)
        g_ptr_array_set_size(pass->ring[i].sets, 0);
    close_assets(pass);
    open_assets(pass);
}

TpQuadPass *tp_quad_pass_new(TpDevice *device, TpAssets *assets, GError **error)
{
    TpSampler *sampler = tp_sampler_new(device, &(TpSamplerDesc){.smooth = true}, error);
    if (!sampler)
        return NULL;
    TpQuadPass *pass = g_new0(TpQuadPass, 1);
    pass->device = device;
    pass->assets = assets;
    pass->sampler = sampler;
    open_assets(pass);
    tp_quads_init(&pass->quads);
    for (int i = 0; i < RING; i++)
        pass->ring[i].sets = g_ptr_array_new_with_free_func((GDestroyNotify)tp_descriptor_set_free);
    pass->frame = pass->ring;
    return pass;
}

void tp_quad_pass_free(TpQuadPass *pass)
{
    if (!pass)
        return;
    for (int i = 0; i < RING; i++) {
        g_ptr_array_unref(pass->ring[i].sets);
        tp_buffer_free(pass->ring[i].buffer);
    }
    tp_quads_clear(&pass->quads);
    close_assets(pass);
    tp_sampler_free(pass->sampler);
    for (size_t i = 0; i < G_N_ELEMENTS(pass->pipelines); i++)
        tp_pipeline_free(pass->pipelines[i]);
    g_free(pass);
}

/* Gathering */

void tp_gather_each(const TpGatherer *gatherer, TpTypeId type, TpGatherOne gather)
{
    size_t size = tp_store_type(gatherer->store, type)->size;
    TpRows rows = tp_query(gatherer->world, .with = {type});
    while (tp_rows_next(&rows)) {
        for (uint32_t i = 0; i < rows.count; i++) {
            TpEntity entity = tp_rows_entity(&rows, i);
            Transform place;
            if (tp_place(&gatherer->placing, entity, &place))
                gather(gatherer, entity, (char *)tp_column_id(&rows, type) + i * size, &place);
        }
    }
}

static void gather_bars(TpQuads *quads, const TpCamera *camera)
{
    TpRect inner = tp_camera_picture(camera);
    TpVec2 size = {camera->size.x, camera->size.y};
    const TpVec4 bars[] = {{0, 0, inner.x, size.y},
                           {inner.x + inner.width, 0, size.x, size.y},
                           {0, 0, size.x, inner.y},
                           {0, inner.y + inner.height, size.x, size.y}};
    for (const TpVec4 *bar = bars; bar < bars + G_N_ELEMENTS(bars); bar++) {
        TpQuad quad = {
            tp_camera_to_world(camera, (TpVec2){(bar->x + bar->z) / 2, (bar->y + bar->w) / 2}),
            {(bar->z - bar->x) / camera->zoom, (bar->w - bar->y) / camera->zoom},
            .color = {0, 0, 0, 255},
        };
        if (bar->z > bar->x && bar->w > bar->y)
            tp_quads_add(quads, &quad, TP_NO_SHEET, 0);
    }
}

static TpCamera screen_camera(const TpCamera *view, const TpCamera *game)
{
    double zoom = game->zoom;
    return (TpCamera){(view->center_x - game->center_x) * zoom + game->size.x / 2.0,
                      (view->center_y - game->center_y) * zoom - game->size.y / 2.0,
                      view->zoom / zoom, view->size};
}

static void gather_screen(TpQuadPass *pass, const TpScreenHook *hook, TpGatherer gatherer)
{
    pass->screen = screen_camera(gatherer.camera, hook->camera);
    gatherer.camera = &pass->screen;
    /* It has a pipeline of its own, and must not cost the world its plain one. */
    uint32_t extents = pass->quads.extents;
    hook->gather(hook->context, &gatherer);
    pass->quads.extents = extents;
}

static void gather(TpQuadPass *pass, const TpPicture *picture)
{
    TpGatherer gatherer = {
        .world = picture->world,
        .store = tp_world_store(picture->world),
        .camera = picture->camera,
        .placing = tp_placing(picture->world, picture->moment, picture->eye),
        .quads = &pass->quads,
        .textures = &pass->textures,
        .fonts = pass->fonts,
        .milliseconds = picture->milliseconds,
    };
    tp_textures_begin(&pass->textures, gatherer.store);
    const GArray *on_sand = picture->hook ? picture->hook->shapes : NULL;
    for (unsigned i = 0; on_sand && i < on_sand->len; i++)
        tp_quads_add(&pass->quads, &g_array_index(on_sand, TpQuad, i), TP_NO_SHEET,
                     tp_depth(0, INT16_MIN, 0));
    tp_gather_tilemaps(&gatherer);
    tp_gather_sprites(&gatherer);
    tp_gather_shapes(&gatherer);
    tp_gather_lines(&gatherer);
    if (picture->particles)
        tp_gather_particles(&gatherer, picture->particles);
    tp_gather_texts(&gatherer);

    tp_quads_begin_overlay(&pass->quads);
    for (size_t i = 0; i < G_N_ELEMENTS(picture->overlays); i++) {
        if (picture->overlays[i])
            tp_gather_marks(&gatherer, picture->overlays[i]);
    }
    gather_bars(&pass->quads, picture->camera);
    if (picture->screen)
        gather_screen(pass, picture->screen, gatherer);
}

/* The device's side */

static bool make_room(TpQuadPass *pass, uint32_t count, GError **error)
{
    Frame *frame = pass->frame;
    uint32_t capacity = 1u << g_bit_storage(CLAMP(count, LEAST_CAPACITY, TP_MAX_QUADS) - 1);
    if (frame->capacity >= capacity)
        return true;
    TpBufferDesc desc = {"quads", capacity * (sizeof(TpQuad) + sizeof(uint32_t)),
                         TP_BUFFER_STORAGE | TP_BUFFER_MAPPED};
    TpBuffer *buffer = tp_buffer_new(pass->device, &desc, error);
    if (!buffer)
        return false;
    tp_buffer_free(frame->buffer);
    g_ptr_array_set_size(frame->sets, 0);
    *frame = (Frame){buffer, capacity, frame->sets};
    return true;
}

static bool fill_frame(TpQuadPass *pass, const TpPicture *picture, GError **error)
{
    TpQuads *quads = &pass->quads;
    const Frame *frame = pass->frame;
    TpQuad *memory;
    do {
        if (!make_room(pass, quads->count, error) ||
            !(memory = tp_buffer_map(frame->buffer, error)))
            return false;
        tp_quads_begin(quads, memory, frame->capacity, tp_camera_visible(picture->camera));
        gather(pass, picture);
    } while (quads->count > frame->capacity && frame->capacity < TP_MAX_QUADS);

    if (quads->count > TP_MAX_QUADS && !pass->warned) {
        tp_log_warning("%u sprites, tiles and glyphs are in view; only %u are drawn", quads->count,
                       TP_MAX_QUADS);
        pass->warned = true;
    }
    tp_quads_sort(quads, (uint32_t *)(memory + frame->capacity));
    return true;
}

static bool make_set(TpQuadPass *pass, TpSheet sheet, GError **error)
{
    Frame *frame = pass->frame;
    TpTexture *texture = tp_atlas_texture(pass->atlas, sheet);
    if (sheet >= frame->sets->len)
        g_ptr_array_set_size(frame->sets, sheet + 1);
    void **set = &frame->sets->pdata[sheet];
    if (sheet == TP_ATLAS_SHEET && frame->atlas != texture) {
        tp_descriptor_set_free(g_steal_pointer(set));
        frame->atlas = texture;
    }
    size_t quads_size = frame->capacity * sizeof(TpQuad);
    TpDescriptorSetDesc desc = {
        .label = "quads",
        .bindings = {{frame->buffer, 0, quads_size},
                     {frame->buffer, quads_size},
                     {.texture = texture, .sampler = pass->sampler},
                     {.texture = frame->light_map,
                      .sampler = frame->light_map ? pass->sampler : NULL}},
    };
    if (!*set)
        *set = tp_descriptor_set_new(pass->device, &desc, error);
    return *set != NULL;
}

static TpPipeline **pipeline_for(TpQuadPass *pass, TpStratum stratum)
{
    /* Smooth quads have this bit of their kind too. */
    bool is_plain = !(pass->quads.extents & QUAD_SHAPE);
    bool is_lit = pass->frame->light_map && stratum != TP_OVERLAY;
    if (stratum == TP_SCREEN)
        return &pass->pipelines[SCREEN_PIPELINE];
    if (!is_lit && (pass->quads.extents & QUAD_KIND) == QUAD_SOLID)
        return &pass->pipelines[SOLID_PIPELINE];
    return &pass->pipelines[2 * is_lit + !is_plain];
}

static bool make_pipeline(TpQuadPass *pass, TpStratum stratum, GError **error)
{
    TpPipeline **pipeline = pipeline_for(pass, stratum);
    TpGraphicsPipelineDesc desc = {
        .label = "quads",
        .vertex = stratum == TP_SCREEN ? TP_SHADER(quad_screen_vert) : TP_SHADER(quad_vert),
        .fragment = fragment_shaders[pipeline - pass->pipelines],
        .format = TP_CANVAS_FORMAT,
        .blend = TP_BLEND_PREMULTIPLIED,
    };
    if (!*pipeline)
        *pipeline = tp_graphics_pipeline_new(pass->device, &desc, error);
    return *pipeline != NULL;
}

bool tp_quad_pass_prepare(TpQuadPass *pass, TpCommands *commands, const TpPicture *picture,
                          GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "gather sprites");
    if (tp_fonts_pixels(pass->fonts) > MAX_GLYPH_PIXELS ||
        pass->assets_revision != assets_revision(pass))
        empty_atlas(pass);
    pass->frame = &pass->ring[(pass->frame - pass->ring + 1) % RING];
    pass->push = (Push){tp_camera_clip(picture->camera), .pixel = 1 / picture->camera->zoom};
    return fill_frame(pass, picture, error) &&
           (pass->quads.batches->len == 0 || tp_atlas_upload(pass->atlas, commands, error));
}

bool tp_quad_pass_light(TpQuadPass *pass, const TpCamera *camera, const TpPatch *light_map,
                        GError **error)
{
    Frame *frame = pass->frame;
    TpTexture *texture = light_map ? light_map->texture : NULL;
    if (frame->light_map != texture)
        g_ptr_array_set_size(frame->sets, 0);
    frame->light_map = texture;
    if (light_map) {
        TpRect area = light_map->area;
        TpVec2 corner = tp_camera_to_frame(camera, (TpVec2){area.x, area.y});
        pass->push.light = (TpVec4){corner.x, corner.y, pass->push.pixel / area.width,
                                    -pass->push.pixel / area.height};
    }

    for (unsigned i = 0; i < pass->quads.batches->len; i++) {
        const TpBatch *batch = &g_array_index(pass->quads.batches, TpBatch, i);
        if (!make_set(pass, batch->sheet, error) || !make_pipeline(pass, batch->stratum, error))
            return false;
    }
    return true;
}

void tp_quad_pass_abandon(TpQuadPass *pass)
{
    tp_atlas_upload_again(pass->atlas);
}

bool tp_quad_pass_has(const TpQuadPass *pass, TpStratum stratum)
{
    for (unsigned i = 0; i < pass->quads.batches->len; i++) {
        if (g_array_index(pass->quads.batches, TpBatch, i).stratum == stratum)
            return true;
    }
    return false;
}

void tp_quad_pass_draw(TpQuadPass *pass, TpCommands *commands, TpStratum stratum)
{
    Push push = pass->push;
    if (stratum == TP_SCREEN && tp_quad_pass_has(pass, stratum))
        push = (Push){tp_camera_clip(&pass->screen), .pixel = 1 / pass->screen.zoom};
    for (unsigned i = 0; i < pass->quads.batches->len; i++) {
        const TpBatch *batch = &g_array_index(pass->quads.batches, TpBatch, i);
        if (batch->stratum != stratum)
            continue;
        push.bounds = batch->clip;
        push.first = batch->first;
        push.reordered = pass->quads.reordered && stratum < TP_OVERLAY;
        tp_commands_bind_pipeline(commands, *pipeline_for(pass, stratum));
        tp_commands_bind_set(commands, pass->frame->sets->pdata[batch->sheet]);
        tp_commands_push(commands, &push, sizeof push);
        tp_commands_draw(commands, 6 * batch->count, 1);
    }
}

const TpQuads *tp_quad_pass_quads(const TpQuadPass *pass)
{
    return &pass->quads;
}
