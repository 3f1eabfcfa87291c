#include "render/gather.h"

#include <tephra/profile.h>

TP_COMPONENT(ParticleEmitter, TP_FIELD(texture_name, .initial_text = "Circle", .asset = "texture"),
             TP_FIELD(emitting, .initial = 1),
             TP_FIELD(rate, .initial = 30, .min = 0, .max = 1e6, .unit = "/s"),
             TP_FIELD(burst, .max = TP_MAX_EMITTED, .help = "At once, whenever it starts emitting"),
             TP_FIELD(burst_interval, .min = 0, .unit = "s", .help = "0: the burst comes once"),
             TP_FIELD(lifetime, .initial = {1, 1}, .min = 0, .unit = "s",
                      .control = TP_CONTROL_RANGE),
             TP_FIELD(area, .min = 0, .unit = "px", .help = "They are born in a box of this size"),
             TP_FIELD(direction, .initial = 90, .unit = "°"),
             TP_FIELD(spread, .initial = 40, .min = 0, .max = 360, .unit = "°"),
             TP_FIELD(speed, .initial = {40, 80}, .unit = "px/s", .control = TP_CONTROL_RANGE),
             TP_FIELD(spin, .unit = "°/s", .control = TP_CONTROL_RANGE),
             TP_FIELD(gravity, .unit = "px/s²"),
             TP_FIELD(drag, .min = 0, .unit = "/s", .help = "How fast speed fades"),
             TP_FIELD(colors, .element = TP_KIND_COLOR,
                      .help = "From birth to death; with none, white that fades"),
             TP_FIELD(sizes, .element = TP_KIND_FLOAT, .min = 0, .unit = "px",
                      .help = "From birth to death; with none, 4"),
             TP_BLEND_FIELD, TP_DEPTH_FIELDS);

typedef struct {
    TpVec2 position;
    TpVec2 velocity;
    float rotation;
    float spin;
    float age;    /* from 0 to 1 */
    float ageing; /* a second */
} Particle;

/* All that it needs of its emitter is copied, since texts and lists go with that. */
typedef struct {
    TpEntity emitter;
    ParticleEmitter settings; /* but for its handles */
    char *texture_name;
    TpColor colors[TP_MAX_STOPS];
    float sizes[TP_MAX_STOPS];
    unsigned color_count;
    unsigned size_count;

    GArray *particles; /* the oldest first */
    uint64_t random;
    float owed; /* particles, by the rate */
    float until_burst;
} Swarm;

struct TpSwarms {
    uint64_t seed;
    GPtrArray *all;
    GHashTable *by_emitter;
};

static void free_swarm(void *data)
{
    Swarm *swarm = data;
    g_array_unref(swarm->particles);
    g_free(swarm->texture_name);
    g_free(swarm);
}

TpSwarms *tp_swarms_new(uint64_t seed)
{
    TpSwarms *swarms = g_new(TpSwarms, 1);
    *swarms = (TpSwarms){seed, g_ptr_array_new_with_free_func(free_swarm),
                         g_hash_table_new(g_int64_hash, g_int64_equal)};
    return swarms;
}

void tp_swarms_free(TpSwarms *swarms)
{
    if (!swarms)
        return;
    g_hash_table_unref(swarms->by_emitter);
    g_ptr_array_unref(swarms->all);
    g_free(swarms);
}

uint32_t tp_swarms_count(const TpSwarms *swarms)
{
    uint32_t count = 0;
    for (unsigned i = 0; i < swarms->all->len; i++)
        count += ((const Swarm *)swarms->all->pdata[i])->particles->len;
    return count;
}

/* Birth */

/* SplitMix64. */
static float between(Swarm *swarm, float least, float most)
{
    uint64_t bits = swarm->random += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return least + (most - least) * (float)(bits >> 40) * 0x1p-24f;
}

/* Those that the rate makes are born at moments all through the step, or they would fly in rings.
 */
static void emit(Swarm *swarm, const Transform *place, float count, float period)
{
    const ParticleEmitter *settings = &swarm->settings;
    for (unsigned i = 0; i < count && swarm->particles->len < TP_MAX_EMITTED; i++) {
        TpVec2 offset = {settings->area.x * between(swarm, -0.5f, 0.5f),
                         settings->area.y * between(swarm, -0.5f, 0.5f)};
        float degrees = settings->direction + settings->spread * between(swarm, -0.5f, 0.5f);
        float speed = between(swarm, settings->speed.x, settings->speed.y);
        float angle = degrees * (float)(G_PI / 180);
        Transform turn = {
            .scale = {copysignf(1, place->scale.x), copysignf(1, place->scale.y)},
            .rotation = place->rotation,
        };
        Particle particle = {
            .position = tp_transform_point(place, offset),
            .velocity =
                tp_transform_point(&turn, (TpVec2){speed * cosf(angle), speed * sinf(angle)}),
            .rotation = place->rotation,
            .spin = between(swarm, settings->spin.x, settings->spin.y),
        };
        float lifetime = between(swarm, settings->lifetime.x, settings->lifetime.y);
        float lived = between(swarm, 0, period);
        particle.position.x += particle.velocity.x * lived;
        particle.position.y += particle.velocity.y * lived;
        particle.ageing = 1 / lifetime;
        particle.age = lived / lifetime;
        if (lived < lifetime)
            g_array_append_val(swarm->particles, particle);
    }
}

static unsigned copy_stops(const TpStore *store, TpList list, void *stops, size_t size)
{
    size_t bytes;
    const void *items = tp_list_items(store, list, &bytes);
    unsigned count = MIN(bytes / size, TP_MAX_STOPS);
    if (count > 0)
        memcpy(stops, items, count * size);
    return count;
}

static void copy_settings(Swarm *swarm, const TpStore *store, const ParticleEmitter *emitter)
{
    swarm->settings = *emitter;
    const char *name = tp_text_string(store, emitter->texture_name);
    if (g_strcmp0(name, swarm->texture_name) != 0) {
        g_free(swarm->texture_name);
        swarm->texture_name = g_strdup(name);
    }
    swarm->colors[0] = (TpColor){255, 255, 255, 255};
    swarm->colors[1] = (TpColor){255, 255, 255, 0};
    swarm->sizes[0] = 4;
    swarm->color_count = copy_stops(store, emitter->colors, swarm->colors, sizeof(TpColor)) ?: 2;
    swarm->size_count = copy_stops(store, emitter->sizes, swarm->sizes, sizeof(float)) ?: 1;
}

static Swarm *swarm_of(TpSwarms *swarms, TpEntity entity)
{
    Swarm *swarm = g_hash_table_lookup(swarms->by_emitter, &entity);
    if (swarm)
        return swarm;
    swarm = g_new0(Swarm, 1);
    swarm->emitter = entity;
    swarm->particles = g_array_new(false, false, sizeof(Particle));
    swarm->random = (swarms->seed ^ entity) * 0xd1342543de82ef95;
    g_hash_table_insert(swarms->by_emitter, &swarm->emitter, swarm);
    g_ptr_array_add(swarms->all, swarm);
    return swarm;
}

static void run_emitter(Swarm *swarm, const TpWorld *world, ParticleEmitter *emitter)
{
    float burst = emitter->pending;
    emitter->pending = 0;
    if (emitter->emitting) {
        bool starts = !swarm->settings.emitting;
        swarm->until_burst -= emitter->burst_interval > 0 ? TP_STEP : 0;
        if (starts || (emitter->burst_interval > 0 && swarm->until_burst < TP_STEP / 2)) {
            burst += emitter->burst;
            swarm->until_burst =
                emitter->burst_interval + (starts ? 0 : fmaxf(swarm->until_burst, -TP_STEP));
        }
        swarm->owed += fminf(fmaxf(emitter->rate * TP_STEP, 0), TP_MAX_EMITTED);
    }
    copy_settings(swarm, tp_world_store(world), emitter);
    Transform place = tp_world_transform(world, swarm->emitter);
    float due = floorf(swarm->owed);
    swarm->owed -= due;
    emit(swarm, &place, fminf(burst, TP_MAX_EMITTED), 0);
    emit(swarm, &place, due, TP_STEP);
}

/* Flight */

static void fly(Swarm *swarm)
{
    TpVec2 pull = {swarm->settings.gravity.x * TP_STEP, swarm->settings.gravity.y * TP_STEP};
    float kept_speed = expf(-swarm->settings.drag * TP_STEP);
    Particle *particles = (Particle *)swarm->particles->data;
    unsigned alive = 0;
    for (unsigned i = 0; i < swarm->particles->len; i++) {
        Particle particle = particles[i];
        particle.velocity.x = particle.velocity.x * kept_speed + pull.x;
        particle.velocity.y = particle.velocity.y * kept_speed + pull.y;
        particle.position.x += particle.velocity.x * TP_STEP;
        particle.position.y += particle.velocity.y * TP_STEP;
        particle.rotation += particle.spin * TP_STEP;
        particle.age += particle.ageing * TP_STEP;
        particles[alive] = particle;
        alive += particle.age < 1;
    }
    g_array_set_size(swarm->particles, alive);
}

void tp_swarms_step(TpSwarms *swarms, TpWorld *world)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "particles");
    for (unsigned i = swarms->all->len; i-- > 0;) {
        Swarm *swarm = swarms->all->pdata[i];
        fly(swarm);
        if (swarm->particles->len == 0 && !tp_has(world, swarm->emitter, ParticleEmitter)) {
            g_hash_table_remove(swarms->by_emitter, &swarm->emitter);
            g_ptr_array_remove_index_fast(swarms->all, i);
        }
    }
    TpRows rows = tp_query(world, .with = {TP_ID(ParticleEmitter)});
    while (tp_rows_next(&rows)) {
        for (uint32_t i = 0; i < rows.count; i++)
            run_emitter(swarm_of(swarms, tp_rows_entity(&rows, i)), world,
                        &tp_column(&rows, ParticleEmitter)[i]);
    }
}

/* Drawing */

typedef struct {
    unsigned from, to;
    float part;
} Between;

static Between stops_round(float age, unsigned count)
{
    float place = age * (count - 1);
    unsigned from = (unsigned)place;
    return (Between){from, MIN(from + 1, count - 1), place - from};
}

static inline float mix(float from, float to, float part)
{
    return from + (to - from) * part;
}

static inline uint8_t mix_bytes(uint8_t from, uint8_t to, float part)
{
    return (uint8_t)(mix(from, to, part) + 0.5f);
}

static void dress(const Swarm *swarm, float age, TpQuad *quad)
{
    Between size = stops_round(age, swarm->size_count);
    quad->size.x = quad->size.y = mix(swarm->sizes[size.from], swarm->sizes[size.to], size.part);
    Between color = stops_round(age, swarm->color_count);
    TpColor from = swarm->colors[color.from];
    TpColor to = swarm->colors[color.to];
    quad->color =
        (TpColor){mix_bytes(from.r, to.r, color.part), mix_bytes(from.g, to.g, color.part),
                  mix_bytes(from.b, to.b, color.part), mix_bytes(from.a, to.a, color.part)};
}

static void gather_swarm(const TpGatherer *gatherer, const Swarm *swarm)
{
    /* What is left of placing once the emitter's own place is taken out is its parallax. */
    const TpPlacing *placing = &gatherer->placing;
    Transform place;
    if (swarm->particles->len == 0 || !tp_place(placing, swarm->emitter, &place))
        return;
    TpVec2 own = tp_moment_transform(placing->moment, placing->world, swarm->emitter).position;
    TpVec2 shift = {place.position.x - own.x, place.position.y - own.y};

    const ParticleEmitter *settings = &swarm->settings;
    const TpSpriteTexture *texture =
        tp_textures_load(gatherer->textures, swarm->texture_name, swarm->emitter);
    TpQuad quad = {.origin = texture->origin,
                   .extent = texture->extent | tp_quad_blending(settings->blend)};
    float back = placing->moment.lag * TP_STEP;
    for (unsigned i = 0; i < swarm->particles->len; i++) {
        const Particle *particle = &g_array_index(swarm->particles, Particle, i);
        float age = particle->age - particle->ageing * back;
        if (!(age >= 0))
            continue;
        quad.position = (TpVec2){particle->position.x - particle->velocity.x * back + shift.x,
                                 particle->position.y - particle->velocity.y * back + shift.y};
        quad.rotation = particle->rotation - particle->spin * back;
        dress(swarm, age, &quad);
        if (quad.size.x > 0)
            tp_quads_add(gatherer->quads, &quad, texture->region.sheet,
                         tp_depth(settings->layer, settings->order, swarm->emitter));
    }
}

void tp_gather_particles(const TpGatherer *gatherer, const TpSwarms *swarms)
{
    for (unsigned i = 0; i < swarms->all->len; i++)
        gather_swarm(gatherer, swarms->all->pdata[i]);
}
