/* Cells may glow by the million, so their light is a blur that walls stop, and costs the same
 * however many there are. Lamps are few and deserve sharp shadows: each sends rays through the
 * cells once, into a shadow map, in which every texel of the light map then looks itself up. */
#include "render/effects/light-map.h"

#include <tephra/log.h>

TP_EXTERN_SHADER(glow_gather_frag);
TP_EXTERN_SHADER(glow_spread_frag);
TP_EXTERN_SHADER(light_base_frag);
TP_EXTERN_SHADER(light_trace_comp);
TP_EXTERN_SHADER(light_trace_tinted_comp);
TP_EXTERN_SHADER(light_finish_frag);
TP_EXTERN_SHADER(light_lamp_vert);
TP_EXTERN_SHADER(light_lamp_frag);

/* How far glow spreads, in cells: in a short round and a long one, or in two cheap ones. */
#define NEAR_GLOW_REACH 24
#define FAR_GLOW_REACH 80
#define PLAIN_GLOW_REACH 40

/* Cells into a wall, over which its glow falls to a third. */
#define FACE_DEPTH 5

/* Along a side of a glow texel. Each reads two by two cells; a far view skips some. */
#define MAX_GLOW_TAPS 4

/* That share a shadow map. */
#define LAMPS_IN_A_BATCH 16u

/* The share of a cone's half angle over which its edge fades, to either side. */
#define CONE_FEATHER 0.2f

static const TpEffect gather_glow = {TP_SHADER(glow_gather_frag), TP_LIGHT_FORMAT};
static const TpEffect spread_glow = {TP_SHADER(glow_spread_frag), TP_LIGHT_FORMAT};
static const TpEffect start_map = {TP_SHADER(light_base_frag), TP_LIGHT_FORMAT};
static const TpEffect add_lamps = {TP_SHADER(light_lamp_frag), TP_LIGHT_FORMAT, TP_BLEND_ADD,
                                   TP_SHADER(light_lamp_vert), .repeat = true};

/* Without shading, and with it. Bytes band a little, but a software device reads them faster. */
static const TpEffect trace_rays[2] = {{TP_SHADER(light_trace_comp)},
                                       {TP_SHADER(light_trace_tinted_comp)}};
static const TpEffect finish_map[2] = {{TP_SHADER(light_finish_frag), TP_FORMAT_BGRA8},
                                       {TP_SHADER(light_finish_frag), TP_LIGHT_FORMAT}};

static float radians_of(float degrees)
{
    return degrees * (float)G_PI / 180;
}

static float power_of(const Light *light, uint8_t channel)
{
    float value = channel / 255.0f;
    return value * value * MIN(light->intensity, 100) * light->color.a / 255;
}

static TpLamp lamp_of(const Light *light, const Transform *place)
{
    /* A mirrored entity shines the other way. */
    float heading = radians_of(place->rotation + (place->scale.x < 0 ? 180 : 0));
    float half = radians_of(light->cone) / 2;
    float feather = MAX(CONE_FEATHER * MIN(half, (float)G_PI - half), 0.01f);
    bool round = light->cone >= 360;
    return (TpLamp){
        .power = {power_of(light, light->color.r), power_of(light, light->color.g),
                  power_of(light, light->color.b)},
        .position = place->position,
        .heading = {cosf(heading), sinf(heading)},
        .radius = MIN(light->radius, TP_MAX_LIGHT_RADIUS),
        .cone_inside = round ? -2 : cosf(MAX(half - feather, 0)),
        .cone_outside = round ? -3 : cosf(MIN(half + feather, (float)G_PI)),
    };
}

/* False for anything with a NaN in it. */
static bool shines_into(const Light *light, const Transform *place, TpRect view)
{
    TpVec2 at = place->position;
    float away = hypotf(at.x - CLAMP(at.x, view.x, view.x + view.width),
                        at.y - CLAMP(at.y, view.y, view.y + view.height));
    return away < light->radius && away < TP_MAX_LIGHT_RADIUS && light->intensity > 0 &&
           light->cone > 0 && isfinite(place->rotation);
}

static void add_lamp(TpLamps *lamps, const Light *light, const Transform *place)
{
    if (lamps->count == TP_MAX_LIGHTS) {
        if (!lamps->warned)
            tp_log_warning("more than %d lights reach into a view; the rest are dark",
                           TP_MAX_LIGHTS);
        lamps->warned = true;
        return;
    }
    TpLamp *lamp = &lamps->lamps[lamps->count++];
    if (light->shadows) {
        *lamp = lamps->lamps[lamps->with_shadows];
        lamp = &lamps->lamps[lamps->with_shadows++];
    }
    *lamp = lamp_of(light, place);
}

void tp_lamps_gather(TpLamps *lamps, TpWorld *world, const TpPlacing *placing, TpRect view)
{
    lamps->count = 0;
    lamps->with_shadows = 0;
    TpRows rows = tp_query(world, .with = {TP_ID(Light)});
    while (tp_rows_next(&rows)) {
        const Light *lights = tp_column(&rows, Light);
        for (uint32_t i = 0; i < rows.count; i++) {
            Transform place;
            if (tp_place(placing, tp_rows_entity(&rows, i), &place) &&
                shines_into(&lights[i], &place, view))
                add_lamp(lamps, &lights[i], &place);
        }
    }
}

static float glow_texel(const TpPainter *painter, const TpQuality *quality)
{
    return MAX(quality->glow_cells, tp_painter_texel(painter, quality->glow_cells));
}

/* Light from further away than this is too faint to be missed. */
static TpRect glow_area(const TpPainter *painter, const TpQuality *quality)
{
    return tp_painter_area(painter, glow_texel(painter, quality),
                           quality->shading ? FAR_GLOW_REACH : 1.5f * PLAIN_GLOW_REACH);
}

TpRect tp_light_map_reach(const TpPainter *painter, const TpQuality *quality, const TpLamps *lamps)
{
    TpRect area = glow_area(painter, quality);
    TpVec2 low = {area.x, area.y};
    TpVec2 high = {area.x + area.width, area.y + area.height};

    /* A ray that ends in the view stays in the box around that and its lamp. */
    for (uint32_t i = 0; i < lamps->with_shadows; i++) {
        TpVec2 at = lamps->lamps[i].position;
        low = (TpVec2){MIN(low.x, at.x - 1), MIN(low.y, at.y - 1)};
        high = (TpVec2){MAX(high.x, at.x + 1), MAX(high.y, at.y + 1)};
    }
    return (TpRect){low.x, low.y, high.x - low.x, high.y - low.y};
}

static TpPatch spread(TpPainter *painter, TpPatch glow, float texel, float reach, bool rows_first)
{
    for (unsigned round = 0; round < 2; round++) {
        bool along_rows = (round == 0) == rows_first;
        TpEffectInputs inputs = {
            glow, .values = {along_rows, !along_rows, reach / texel, expf(-texel / FACE_DEPTH)}};
        glow = tp_painter_make(painter, &spread_glow, glow.area, texel, &inputs);
    }
    return glow;
}

/* As light-base.frag wants it. */
static TpEffectInputs make_glow(TpPainter *painter, const TpQuality *quality, float strength)
{
    float texel = glow_texel(painter, quality);
    TpEffectInputs square = {.values = {texel, MIN(texel / 2, MAX_GLOW_TAPS)}};
    TpPatch given =
        tp_painter_make(painter, &gather_glow, glow_area(painter, quality), texel, &square);
    if (!quality->shading) {
        TpPatch near = spread(painter, given, texel, PLAIN_GLOW_REACH, true);
        TpPatch far = spread(painter, near, texel, PLAIN_GLOW_REACH, false);
        return (TpEffectInputs){near, far, {2 * strength, 7 * strength}};
    }
    TpPatch near = spread(painter, given, texel, NEAR_GLOW_REACH, true);
    TpPatch far = spread(painter, near, texel, FAR_GLOW_REACH, false);

    /* The long round leaves shadows along the axes, which a short one blurs away. */
    far = spread(painter, far, texel, NEAR_GLOW_REACH, false);
    return (TpEffectInputs){near, far, {2.5f * strength, 10 * strength}};
}

static void add_shadowed_lamps(TpPainter *painter, const TpQuality *quality, const TpPatch *map,
                               uint32_t count)
{
    uint32_t bands = MIN(1u << g_bit_storage(count - 1), LAMPS_IN_A_BATCH);
    TpTextureDesc desc = {
        "shadows", {quality->rays, bands * quality->ray_rows}, TP_FORMAT_RGBA8, TP_TEXTURE_STORAGE};
    TpTexture *shadows = tp_painter_texture(painter, &desc);
    for (uint32_t first = 0; first < count; first += bands) {
        uint32_t batch = MIN(count - first, bands);
        TpVec4 values = {first, quality->ray_rows, quality->ray_blur};
        tp_painter_dispatch(painter, &trace_rays[quality->shading], (TpIVec2){quality->rays, batch},
                            &(TpEffectInputs){.values = values, .image = shadows});
        tp_painter_add(painter, &add_lamps, map, &(TpEffectInputs){{shadows}, .values = values},
                       6 * batch);
    }
}

TpPatch tp_light_map_make(TpPainter *painter, const TpQuality *quality, const TpLamps *lamps,
                          float glow)
{
    tp_commands_upload(painter->commands, painter->lamps, 0, lamps->lamps,
                       lamps->count * sizeof(TpLamp));
    tp_commands_barrier(painter->commands, TP_ACCESS_TRANSFER,
                        TP_ACCESS_COMPUTE | TP_ACCESS_GRAPHICS);

    /* The margin is for a cell that is only partly in view, and is lit as its centre is. */
    bool has_cells = painter->cells.color;
    float texel = tp_painter_texel(painter, quality->light_pixels);
    if (has_cells)
        texel = MAX(texel, 0.5f);
    TpEffectInputs base =
        has_cells && glow > 0 ? make_glow(painter, quality, glow) : (TpEffectInputs){0};
    TpPatch map =
        tp_painter_make(painter, &start_map, tp_painter_area(painter, texel, texel), texel, &base);

    uint32_t shadowed = has_cells ? lamps->with_shadows : 0;
    if (shadowed > 0)
        add_shadowed_lamps(painter, quality, &map, shadowed);
    if (lamps->count > shadowed)
        tp_painter_add(painter, &add_lamps, &map, &(TpEffectInputs){.values = {shadowed}},
                       6 * (lamps->count - shadowed));
    return tp_painter_make(painter, &finish_map[quality->shading], map.area, texel,
                           &(TpEffectInputs){map});
}
