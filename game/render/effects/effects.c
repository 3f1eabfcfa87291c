#include "render/effects/effects.h"

#include "render/canvas.h"
#include "render/effects/bloom.h"
#include "render/effects/light-map.h"
#include <tephra/profile.h>

TP_EXTERN_SHADER(backdrop_frag);
TP_EXTERN_SHADER(effects_copy_frag);
TP_EXTERN_SHADER(cells_flat_frag);
TP_EXTERN_SHADER(cells_gas_frag);
TP_EXTERN_SHADER(cells_heat_frag);
TP_EXTERN_SHADER(cells_shaded_frag);

/* From this zoom on, it is cheaper to work out each cell once and stretch the result. */
#define LEAST_STRETCH 1.25

/* How far cells-shaded.frag looks for gas. */
#define GAS_MARGIN 8

/* The shimmer starts again after an hour, while a float still tells one tick from the next. */
#define SHIMMER_TICKS (60 * 60 * 60)

static const TpQuality qualities[] = {
    [TP_EFFECTS_LOW] = {.light_pixels = 6, .rays = 128, .ray_rows = 48, .glow_cells = 8},
    [TP_EFFECTS_MEDIUM] = {.light_pixels = 3,
                           .rays = 512,
                           .ray_rows = 128,
                           .ray_blur = 1,
                           .glow_cells = 4,
                           .shading = true,
                           .bloom_pixels = 4},
    [TP_EFFECTS_HIGH] = {.light_pixels = 1.5f,
                         .rays = 1024,
                         .ray_rows = 256,
                         .ray_blur = 4,
                         .glow_cells = 2,
                         .shading = true,
                         .bloom_pixels = 2},
};

/* The sand's layer either is the whole picture so far, or lies over a backdrop. */
#define LAYER(shader, ...)                                                       \
    {TP_SHADER(shader), TP_CANVAS_FORMAT, __VA_ARGS__},                          \
    {                                                                            \
        TP_SHADER(shader), TP_CANVAS_FORMAT, TP_BLEND_PREMULTIPLIED, __VA_ARGS__ \
    }

static const TpEffect flat_layer[] = {LAYER(cells_flat_frag)};
static const TpEffect shaded_layer[] = {LAYER(cells_shaded_frag)};
static const TpEffect heat_layer[] = {LAYER(cells_heat_frag)};
static const TpEffect stretched_layer[] = {LAYER(effects_copy_frag, .nearest = true)};
static const TpEffect gather_gas = {TP_SHADER(cells_gas_frag), TP_LIGHT_FORMAT};
static const TpEffect backdrop = {TP_SHADER(backdrop_frag), TP_CANVAS_FORMAT};

struct TpEffects {
    TpPainter painter;
    TpLamps lamps;

    /* Of the picture in hand. */
    const TpEffectsScene *scene;
    const TpQuality *quality;
    Lighting lighting;
    TpPatch picture;
    TpPatch light_map; /* none in the heat view */
    const TpEffect *layer;
    TpEffectInputs layer_inputs;
};

TpEffectsLevel tp_effects_level_on(TpDevice *device, TpEffectsLevel level)
{
    if (level != TP_EFFECTS_AUTO)
        return level;
    return tp_device_info(device)->software ? TP_EFFECTS_LOW : TP_EFFECTS_HIGH;
}

TpEffects *tp_effects_new(TpDevice *device, GError **error)
{
    TpEffects *effects = g_new0(TpEffects, 1);
    if (!tp_painter_init(&effects->painter, device, error))
        g_clear_pointer(&effects, tp_effects_free);
    return effects;
}

void tp_effects_free(TpEffects *effects)
{
    if (!effects)
        return;
    tp_painter_clear(&effects->painter);
    g_free(effects);
}

static TpEffectsLevel level_of(const TpEffects *effects, const TpEffectsScene *scene)
{
    return tp_effects_level_on(effects->painter.device, scene->look.level);
}

static Lighting lighting_of(const TpWorld *world)
{
    const Lighting *lighting = tp_get(world, tp_find_type(world, TP_ID(Lighting)), Lighting);
    if (lighting)
        return *lighting;
    Lighting initial;
    tp_settings_init(TP_TYPE(Lighting), &initial);
    return initial;
}

bool tp_effects_wanted(const TpEffects *effects, const TpEffectsScene *scene)
{
    TpEffectsLevel level = level_of(effects, scene);
    if (scene->look.heat)
        return scene->cells;
    if (level < TP_EFFECTS_LOW + lighting_of(scene->world).least_effects)
        return false;
    return (scene->cells && qualities[level].shading) || tp_find_type(scene->world, TP_ID(Light)) ||
           tp_find_type(scene->world, TP_ID(Lighting));
}

static TpVec4 fractions_of(TpColor color)
{
    return (TpVec4){color.r / 255.0f, color.g / 255.0f, color.b / 255.0f, color.a / 255.0f};
}

static void upload_frame(TpEffects *effects)
{
    TpPainter *painter = &effects->painter;
    const TpCells *cells = &painter->cells;
    TpIVec2 texels = tp_texture_size(cells->color ?: painter->blank);
    TpEffectsFrame frame = {
        .ambient = fractions_of(effects->lighting.ambient),
        .background = fractions_of(effects->scene->background),
        .grid = {cells->size.x, cells->size.y},
        .cell_uv = {1.0f / texels.x, 1.0f / texels.y},
        .border = cells->border,
        .seconds = cells->tick % SHIMMER_TICKS / 60.0f,
        .haze = effects->lighting.haze,
    };
    tp_commands_upload(painter->commands, painter->frame, 0, &frame, sizeof frame);
    tp_commands_barrier(painter->commands, TP_ACCESS_ALL, TP_ACCESS_COMPUTE | TP_ACCESS_GRAPHICS);
}

static void prepare_layer(TpEffects *effects)
{
    TpPainter *painter = &effects->painter;
    const TpEffectsScene *scene = effects->scene;
    const TpEffect *layer = scene->look.heat ? heat_layer : flat_layer;
    TpEffectInputs inputs = {effects->light_map, .values = {!scene->has_backdrop}};

    if (!scene->look.heat && scene->cells && effects->quality->shading) {
        float texel = MAX(tp_painter_texel(painter, 1), 2);
        inputs.second =
            tp_painter_make(painter, &gather_gas, tp_painter_area(painter, texel, GAS_MARGIN),
                            texel, &(TpEffectInputs){0});
        layer = shaded_layer;
    }
    if (scene->cells && scene->camera->zoom >= LEAST_STRETCH) {
        TpPatch cells = tp_painter_make(painter, layer, tp_painter_area(painter, 1, 0), 1, &inputs);
        inputs = (TpEffectInputs){cells};
        layer = stretched_layer;
    }
    effects->layer = &layer[scene->has_backdrop];
    effects->layer_inputs = inputs;
}

bool tp_effects_begin(TpEffects *effects, const TpEffectsScene *scene, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "prepare effects");
    TpPainter *painter = &effects->painter;
    TpRect view = tp_camera_visible(scene->camera);
    effects->scene = scene;
    effects->quality = &qualities[level_of(effects, scene)];
    effects->lighting = lighting_of(scene->world);
    effects->light_map = (TpPatch){0};
    effects->picture =
        (TpPatch){scene->target, {view.x, view.y + view.height, view.width, -view.height}};
    painter->commands = scene->commands;
    painter->scratch = scene->scratch;
    painter->camera = scene->camera;
    painter->cells = (TpCells){0};
    g_clear_error(&painter->error);

    TpRect reach = tp_painter_area(painter, 1, 1);
    if (!scene->look.heat) {
        tp_lamps_gather(&effects->lamps, scene->world, &scene->placing, view);
        reach = tp_light_map_reach(painter, effects->quality, &effects->lamps);
    }
    if (scene->cells &&
        !scene->cells(scene->cells_context, scene->commands, reach, &painter->cells, error))
        return false;

    upload_frame(effects);
    if (!scene->look.heat) {
        effects->light_map =
            tp_light_map_make(painter, effects->quality, &effects->lamps, effects->lighting.glow);
    }
    prepare_layer(effects);
    return true;
}

const TpPatch *tp_effects_light_map(const TpEffects *effects)
{
    return effects->light_map.texture ? &effects->light_map : NULL;
}

void tp_effects_draw_background(TpEffects *effects)
{
    if (effects->scene->has_backdrop && effects->light_map.texture) {
        tp_painter_draw(&effects->painter, &backdrop, &effects->picture,
                        &(TpEffectInputs){effects->light_map}, 0);
    }
}

void tp_effects_draw_cells(TpEffects *effects)
{
    tp_painter_draw(&effects->painter, effects->layer, &effects->picture, &effects->layer_inputs,
                    0);
}

bool tp_effects_end(TpEffects *effects, GError **error)
{
    TpPainter *painter = &effects->painter;
    const Lighting *lighting = &effects->lighting;
    bool has_source = effects->scene->cells || lighting->bloom_threshold < 1;
    tp_commands_barrier(painter->commands, TP_ACCESS_GRAPHICS, TP_ACCESS_GRAPHICS);
    if (effects->light_map.texture && effects->quality->bloom_pixels > 0 && lighting->bloom > 0 &&
        has_source)
        tp_bloom(painter, &effects->picture, lighting, effects->quality->bloom_pixels);
    if (!painter->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&painter->error));
    return false;
}
