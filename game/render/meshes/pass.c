/* A picture is written into one of a ring of mapped buffers, which holds its TpMeshFrame, its
 * instances, and their order. If the instances do not fit, the buffer grows and they are gathered
 * again. The shadow map's cascades lie side by side, so that they too are one pass. */
#include "render/meshes/pass.h"

#include "render/canvas.h"
#include "render/meshes/instances.h"
#include "render/meshes/survey.h"
#include "rhi/zones.h"
#include <tephra/log.h>
#include <tephra/profile.h>

#define LEAST_CAPACITY 256
#define FRAME_BYTES 4096 /* a multiple of any device's alignment */

G_STATIC_ASSERT(sizeof(TpMeshFrame) <= FRAME_BYTES && sizeof(TpMeshInstance) == 64);

TP_EXTERN_SHADER(mesh_vert);
TP_EXTERN_SHADER(mesh_skin_vert);
TP_EXTERN_SHADER(mesh_frag);
TP_EXTERN_SHADER(mesh_textured_frag);
TP_EXTERN_SHADER(caster_vert);
TP_EXTERN_SHADER(caster_skin_vert);
TP_EXTERN_SHADER(caster_frag);
TP_EXTERN_SHADER(caster_textured_frag);
TP_EXTERN_SHADER(horizon_vert);
TP_EXTERN_SHADER(horizon_sky_frag);
TP_EXTERN_SHADER(horizon_ground_frag);

/* What tells pipelines apart. */
enum {
    SKINNED = 1 << 0,
    TEXTURED = 1 << 1,
    CASTER = 1 << 2,
    TWO_SIDED = 1 << 3,
    BLENDED = 1 << 4,
    MULTISAMPLED = 1 << 5,
    HORIZON = 1 << 6, /* the sky, or if it is BLENDED the ground's lines */
    VARIANTS = 1 << 7,
};

typedef struct {
    TpBuffer *buffer;
    uint32_t capacity;
    TpDescriptorSet *set; /* for what has no texture */
} Frame;

struct TpMeshPass {
    TpDevice *device;
    TpAssets *assets;
    TpMeshLibrary *library;
    TpPosing posing;
    TpOutlook outlook;
    TpMeshInstances instances;
    TpPipeline *pipelines[VARIANTS]; /* NULL until it is needed, as are the samplers */
    TpSampler *samplers[2][2];       /* by `pixelated` and `clamped` */
    TpSampler *comparer;
    TpTexture *shadow_map;
    Frame ring[TP_MESH_RING];
    unsigned turn;
    bool warned;
};

bool tp_mesh_pass_wanted(const TpPicture *picture)
{
    const TpWorld *world = picture->world;
    return picture->camera3d || tp_find_type(world, TP_ID(Mesh)) ||
           tp_find_type(world, TP_ID(Camera3D)) || tp_find_type(world, TP_ID(Sky));
}

TpMeshPass *tp_mesh_pass_new(TpDevice *device, TpAssets *assets)
{
    TpMeshPass *pass = g_new0(TpMeshPass, 1);
    pass->device = device;
    pass->assets = assets;
    pass->library = tp_mesh_library_new(device, assets);
    tp_posing_init(&pass->posing);
    tp_mesh_instances_init(&pass->instances);
    return pass;
}

void tp_mesh_pass_free(TpMeshPass *pass)
{
    if (!pass)
        return;
    for (int i = 0; i < TP_MESH_RING; i++) {
        tp_descriptor_set_free(pass->ring[i].set);
        tp_buffer_free(pass->ring[i].buffer);
    }
    for (int i = 0; i < VARIANTS; i++)
        tp_pipeline_free(pass->pipelines[i]);
    for (int i = 0; i < 4; i++)
        tp_sampler_free(pass->samplers[i / 2][i % 2]);
    tp_sampler_free(pass->comparer);
    tp_texture_free(pass->shadow_map);
    tp_mesh_instances_clear(&pass->instances);
    tp_posing_clear(&pass->posing);
    tp_mesh_library_free(pass->library);
    g_free(pass);
}

/* Resources */

static void drop_sets(TpMeshPass *pass, unsigned turn)
{
    g_clear_pointer(&pass->ring[turn].set, tp_descriptor_set_free);
    tp_mesh_library_drop_sets(pass->library, turn);
}

static bool make_shadow_map(TpMeshPass *pass, int side, GError **error)
{
    if (pass->shadow_map && tp_texture_size(pass->shadow_map).y == side)
        return true;
    for (unsigned turn = 0; turn < TP_MESH_RING; turn++)
        drop_sets(pass, turn);
    tp_texture_free(pass->shadow_map);
    TpTextureDesc desc = {
        "shadow map", {MESH_CASCADES * side, side}, TP_FORMAT_DEPTH, TP_TEXTURE_TARGET};
    pass->shadow_map = tp_texture_new(pass->device, &desc, error);
    return pass->shadow_map != NULL;
}

static bool make_room(TpMeshPass *pass, uint32_t count, GError **error)
{
    Frame *frame = &pass->ring[pass->turn];
    uint32_t capacity =
        1u << g_bit_storage(CLAMP(count, LEAST_CAPACITY, TP_MAX_MESH_INSTANCES) - 1);
    if (frame->capacity >= capacity)
        return true;
    size_t each = sizeof(TpMeshInstance) + TP_ORDERS_AN_INSTANCE * sizeof(uint32_t);
    TpBufferDesc desc = {"meshes", FRAME_BYTES + capacity * each,
                         TP_BUFFER_UNIFORM | TP_BUFFER_STORAGE | TP_BUFFER_MAPPED};
    TpBuffer *buffer = tp_buffer_new(pass->device, &desc, error);
    if (!buffer)
        return false;
    drop_sets(pass, pass->turn);
    tp_buffer_free(frame->buffer);
    *frame = (Frame){buffer, capacity};
    return true;
}

static bool fill_frame(TpMeshPass *pass, TpWorld *world, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "gather meshes");
    const Frame *frame = &pass->ring[pass->turn];
    TpMeshInstances *instances = &pass->instances;
    char *memory;
    do {
        if (!make_room(pass, instances->count, error) ||
            !(memory = tp_buffer_map(frame->buffer, error)) ||
            !tp_mesh_instances_gather(instances, memory + FRAME_BYTES, frame->capacity, world,
                                      pass->library, &pass->posing, &pass->outlook, error))
            return false;
    } while (instances->count > frame->capacity && frame->capacity < TP_MAX_MESH_INSTANCES);
    memcpy(memory, &pass->outlook.frame, sizeof pass->outlook.frame);

    if (instances->count > TP_MAX_MESH_INSTANCES && !pass->warned) {
        tp_log_warning("%u meshes and joints are in or near the view; only %u are drawn",
                       instances->count, TP_MAX_MESH_INSTANCES);
        pass->warned = true;
    }
    return true;
}

static TpSampler *keep_sampler(TpMeshPass *pass, TpSampler **kept, TpSamplerDesc desc,
                               GError **error)
{
    *kept = *kept ?: tp_sampler_new(pass->device, &desc, error);
    return *kept;
}

/* `batch` may be NULL. */
static TpDescriptorSet *set_for(TpMeshPass *pass, TpMeshBatch *batch, GError **error)
{
    Frame *frame = &pass->ring[pass->turn];
    const struct TpMeshBatchKey *key = batch && batch->key.texture ? &batch->key : NULL;
    TpDescriptorSet **set = key ? &batch->sets[pass->turn] : &frame->set;
    if (*set)
        return *set;
    if (!keep_sampler(pass, &pass->comparer, (TpSamplerDesc){true, .compare = true}, error))
        return NULL;
    size_t instances_size = frame->capacity * sizeof(TpMeshInstance);
    TpDescriptorSetDesc desc = {
        .label = "meshes",
        .bindings = {
            [MESH_BINDING_FRAME] = {frame->buffer, 0, FRAME_BYTES},
            [MESH_BINDING_INSTANCES] = {frame->buffer, FRAME_BYTES, instances_size},
            [MESH_BINDING_ORDER] = {frame->buffer, FRAME_BYTES + instances_size},
            [MESH_BINDING_SHADOWS] = {.texture = pass->shadow_map, .sampler = pass->comparer},
        }};
    if (key) {
        TpSampler *sampler =
            keep_sampler(pass, &pass->samplers[key->pixelated][key->clamped],
                         (TpSamplerDesc){!key->pixelated, !key->clamped, true}, error);
        if (!sampler)
            return NULL;
        desc.bindings[MESH_BINDING_TEXTURE] =
            (TpBinding){.texture = key->texture, .sampler = sampler};
    }
    *set = tp_descriptor_set_new(pass->device, &desc, error);
    return *set;
}

static TpPipeline *pipeline_for(TpMeshPass *pass, unsigned variant, GError **error)
{
    static const TpShader *const vertex_shaders[2][2] = {
        {TP_SHADER(mesh_vert), TP_SHADER(mesh_skin_vert)},
        {TP_SHADER(caster_vert), TP_SHADER(caster_skin_vert)}};
    static const TpShader *const fragment_shaders[2][2] = {
        {TP_SHADER(mesh_frag), TP_SHADER(mesh_textured_frag)},
        {TP_SHADER(caster_frag), TP_SHADER(caster_textured_frag)}};
    if (pass->pipelines[variant])
        return pass->pipelines[variant];
    bool casts = variant & CASTER, blends = variant & BLENDED;
    TpGraphicsPipelineDesc desc = {
        .label = "meshes",
        .vertex = vertex_shaders[casts][(variant & SKINNED) != 0],
        .fragment = fragment_shaders[casts][(variant & TEXTURED) != 0],
        .format = casts ? TP_FORMAT_DEPTH : TP_CANVAS_FORMAT,
        .blend = blends ? TP_BLEND_PREMULTIPLIED : TP_BLEND_NONE,
        .attributes = {{TP_ATTRIBUTE_VEC3, offsetof(TpVertex, position)},
                       {TP_ATTRIBUTE_VEC3, offsetof(TpVertex, normal)},
                       {TP_ATTRIBUTE_VEC2, offsetof(TpVertex, uv)},
                       {TP_ATTRIBUTE_COLOR, offsetof(TpVertex, color)},
                       {TP_ATTRIBUTE_COLOR, offsetof(TpVertex, weights)},
                       {TP_ATTRIBUTE_UINT, offsetof(TpVertex, joints[0])},
                       {TP_ATTRIBUTE_UINT, offsetof(TpVertex, joints[2])}},
        .stride = sizeof(TpVertex),
        .depth = blends ? TP_DEPTH_TEST : TP_DEPTH_WRITE,
        .culls = !(variant & TWO_SIDED),
        .multisampled = variant & MULTISAMPLED,
    };
    if (variant & HORIZON)
        desc = (TpGraphicsPipelineDesc){
            "horizon",
            TP_SHADER(horizon_vert),
            blends ? TP_SHADER(horizon_ground_frag) : TP_SHADER(horizon_sky_frag),
            desc.format,
            desc.blend,
            .depth = TP_DEPTH_TEST,
            .multisampled = desc.multisampled,
        };
    pass->pipelines[variant] = tp_graphics_pipeline_new(pass->device, &desc, error);
    return pass->pipelines[variant];
}

/* Recording */

static bool bind(TpMeshPass *pass, TpCommands *commands, unsigned variant, TpMeshBatch *batch,
                 GError **error)
{
    TpPipeline *pipeline = pipeline_for(pass, variant, error);
    TpDescriptorSet *set = pipeline ? set_for(pass, batch, error) : NULL;
    if (set) {
        tp_commands_bind_pipeline(commands, pipeline);
        tp_commands_bind_set(commands, set);
    }
    return set != NULL;
}

static bool draw_stage(TpMeshPass *pass, TpCommands *commands, TpMeshStage stage, unsigned variant,
                       GError **error)
{
    const GArray *draws = pass->instances.draws;
    for (guint i = 0; i < draws->len; i++) {
        const TpMeshDraw *draw = &g_array_index(draws, TpMeshDraw, i);
        TpMeshBatch *batch = draw->batch;
        if (draw->stage != stage)
            continue;
        const TpModelPart *part = batch->part;
        bool is_textured = batch->key.texture && (stage != TP_MESH_CASTING || batch->cutoff > 0);
        unsigned own = (part->joints.count > 0 ? SKINNED : 0) | (is_textured ? TEXTURED : 0) |
                       (batch->key.two_sided ? TWO_SIDED : 0);
        if (!bind(pass, commands, variant | own, batch, error))
            return false;
        TpMeshPush push = {part->color, draw->first, batch->cutoff,
                           (part->flags & TP_PART_BLENDED) != 0};
        tp_commands_push(commands, &push, sizeof push);
        tp_commands_bind_vertices(commands, batch->key.vertices,
                                  part->vertices.first * sizeof(TpVertex));
        tp_commands_draw_indexed(commands, batch->key.indices, part->indices.first,
                                 part->indices.count, draw->count);
    }
    return true;
}

static bool draw_horizon(TpMeshPass *pass, TpCommands *commands, unsigned variant, GError **error)
{
    if (!bind(pass, commands, HORIZON | variant, NULL, error))
        return false;
    tp_commands_draw(commands, 3, 1);
    return true;
}

static bool record_shadows(TpMeshPass *pass, TpCommands *commands, GError **error)
{
    TP_GPU_ZONE(commands, "shadows");
    tp_commands_begin_pass(commands, &(TpPassDesc){.depth = pass->shadow_map});
    bool drawn = draw_stage(pass, commands, TP_MESH_CASTING, CASTER, error);
    tp_commands_end_pass(commands);
    tp_commands_barrier(commands, TP_ACCESS_GRAPHICS, TP_ACCESS_GRAPHICS);
    return drawn;
}

static bool record_view(TpMeshPass *pass, TpCommands *commands, TpTexture *target,
                        TpScratch *scratch, const TpPicture *picture, unsigned variant,
                        GError **error)
{
    TpPassDesc desc = {target, .keep = picture->is_over};
    TpTextureDesc texture = {"picture's depth", tp_texture_size(target), TP_FORMAT_DEPTH,
                             TP_TEXTURE_TARGET | (variant ? TP_TEXTURE_MULTISAMPLED : 0)};
    if (!(desc.depth = tp_scratch_texture(scratch, &texture, error)))
        return false;
    if (variant & MULTISAMPLED) {
        texture.label = "picture's samples";
        texture.format = TP_CANVAS_FORMAT;
        desc.resolve = target;
        if (!(desc.target = tp_scratch_texture(scratch, &texture, error)))
            return false;
    }
    TP_GPU_ZONE(commands, "meshes");
    tp_commands_begin_pass(commands, &desc);
    bool drawn = draw_stage(pass, commands, TP_MESH_OPAQUE, variant, error) &&
                 (picture->is_over || draw_horizon(pass, commands, variant, error)) &&
                 (!picture->ground || draw_horizon(pass, commands, variant | BLENDED, error)) &&
                 draw_stage(pass, commands, TP_MESH_TRANSLUCENT, variant | BLENDED, error);
    tp_commands_end_pass(commands);
    tp_commands_barrier(commands, TP_ACCESS_GRAPHICS, TP_ACCESS_GRAPHICS);
    return drawn;
}

bool tp_mesh_pass_record(TpMeshPass *pass, TpCommands *commands, TpTexture *target,
                         TpScratch *scratch, const TpPicture *picture, GError **error)
{
    TpWorld *world = picture->world;
    TpEffectsLevel level = tp_effects_level_on(pass->device, picture->look.level);
    int side = level == TP_EFFECTS_HIGH ? 2048 : 1024;
    TpCamera3D camera =
        picture->camera3d ? *picture->camera3d
                          : tp_view_camera3d(pass->assets, world, picture->moment, picture->camera);
    pass->turn = (pass->turn + 1) % TP_MESH_RING;
    tp_posing_begin(&pass->posing, world, picture->moment);
    tp_outlook_make(&pass->outlook, pass->assets, world, &pass->posing, &camera, side);
    tp_mesh_library_begin(pass->library, tp_world_store(world));

    /* What lies beneath has one sample in a pixel. */
    unsigned variant = level >= TP_EFFECTS_MEDIUM && !picture->is_over ? MULTISAMPLED : 0;
    bool keeps_map = pass->shadow_map && pass->outlook.cascade_count == 0;
    return (keeps_map || make_shadow_map(pass, pass->outlook.cascade_count ? side : 1, error)) &&
           fill_frame(pass, world, error) && record_shadows(pass, commands, error) &&
           record_view(pass, commands, target, scratch, picture, variant, error);
}

void tp_mesh_pass_count(const TpMeshPass *pass, uint32_t *meshes, uint32_t *draws)
{
    *meshes = pass->instances.seen;
    *draws = pass->instances.draws->len;
}
