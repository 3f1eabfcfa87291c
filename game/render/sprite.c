#include "render/gather.h"
#include "render/pick.h"

#include <float.h>

/* Of one sprite, however small it is in the view. */
#define MAX_REPEATS (1 << 20)

TP_COMPONENT(Sprite,
             TP_FIELD(texture_name, .initial_text = "Square", .asset = "texture", .former = "file",
                      .help = "Square, Circle, a path, or a file's name under assets/"),
             TP_FIELD(size, .initial = {32, 32}, .unit = "px", .short_names = "w|h"),
             TP_FIELD(texture_rect, .unit = "px",
                      .help = "The part of the texture, from its top left; empty for all of it"),
             TP_FIELD(color, .initial = {255, 255, 255, 255}), TP_DEPTH_FIELDS,
             TP_FIELD(pivot, .help = "In sizes from the centre: 0, -0.5 is the middle of its foot"),
             TP_FIELD(flip_x), TP_FIELD(flip_y), TP_BLEND_FIELD,
             TP_FIELD(smooth, .help = "Blends the texture's pixels when it is scaled or turned"));

static TpVec2 centre_of(const Sprite *sprite, const Transform *place)
{
    TpVec2 offset = {sprite->pivot.x * sprite->size.x, sprite->pivot.y * sprite->size.y};
    return tp_transform_point(place, (TpVec2){sprite->flip_x ? offset.x : -offset.x,
                                              sprite->flip_y ? offset.y : -offset.y});
}

TpQuad tp_sprite_frame(const Sprite *sprite, const Transform *place)
{
    TpVec2 size = {sprite->size.x * place->scale.x, sprite->size.y * place->scale.y};
    return (TpQuad){
        .position = sprite->pivot.x || sprite->pivot.y ? centre_of(sprite, place) : place->position,
        .size = {sprite->flip_x ? -size.x : size.x, sprite->flip_y ? -size.y : size.y},
        .rotation = place->rotation,
        .color = sprite->color,
    };
}

static inline void show(TpQuad *quad, const Sprite *sprite, const TpSpriteTexture *texture)
{
    quad->origin = texture->origin;
    quad->extent = texture->extent;
    if (sprite->texture_rect.width > 0 && texture->region.sheet) {
        TpQuad part;
        tp_quad_show(&part, &texture->region, sprite->texture_rect);
        quad->origin = part.origin;
        quad->extent = part.extent;
    }
    if (sprite->smooth && texture->region.sheet)
        quad->extent |= QUAD_SMOOTH;
    quad->extent |= tp_quad_blending(sprite->blend);
}

/* The copies along one of a sprite's own axes that are in view. */
typedef struct {
    float first; /* the offset of that one */
    float step;
    int count;
} Copies;

static Copies repeat(bool repeats, float size, float view_centre, float view_reach, int most)
{
    if (!repeats)
        return (Copies){.count = 1};
    float step = fabsf(size);
    float first = floorf((view_centre - view_reach) / step + 0.5f);
    float count = floorf((view_centre + view_reach) / step + 0.5f) - first + 1;
    return (Copies){first * step, step, count > 0 ? (int)fminf(count, most) : 0};
}

static void gather_one(const TpGatherer *gatherer, TpEntity entity, const Sprite *sprite)
{
    Transform place;
    if (!tp_place(&gatherer->placing, entity, &place))
        return;
    TpQuads *list = gatherer->quads;
    TpQuad quad = tp_sprite_frame(sprite, &place);
    const Parallax *parallax = tp_get(gatherer->world, entity, Parallax);
    Transform frame = {quad.position, {1, 1}, quad.rotation};
    TpVec2 centre = parallax ? tp_transform_point_back(&frame, list->centre) : (TpVec2){0};
    TpVec2 reach = list->reach;
    if (parallax && quad.rotation != 0)
        reach.x = reach.y = hypotf(reach.x, reach.y);
    Copies across =
        repeat(parallax && parallax->repeat_x, quad.size.x, centre.x, reach.x, MAX_REPEATS);
    Copies up = repeat(parallax && parallax->repeat_y, quad.size.y, centre.y, reach.y,
                       MAX_REPEATS / MAX(across.count, 1));

    const TpSpriteTexture *texture =
        tp_textures_get(gatherer->textures, sprite->texture_name, entity);
    show(&quad, sprite, texture);
    for (int y = 0; y < up.count; y++) {
        for (int x = 0; x < across.count; x++) {
            TpVec2 offset = {across.first + x * across.step, up.first + y * up.step};
            quad.position = parallax ? tp_transform_point(&frame, offset) : frame.position;
            tp_quads_add(list, &quad, texture->region.sheet,
                         tp_depth(sprite->layer, sprite->order, entity));
        }
    }
}

/* The fast path: what gather_one() does, for rows that need no look at their ancestors. It builds
 * each half of a quad in one vector, and keeps the list's state in registers. */

/* How many rows take the slower loop once one has needed it. */
#define MIXED_RUN 128

typedef float Floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef uint32_t Words __attribute__((vector_size(16), aligned(4), may_alias));
typedef uint64_t Halves __attribute__((vector_size(16), aligned(4), may_alias));

G_STATIC_ASSERT(offsetof(Transform, scale) == sizeof(TpVec2));
G_STATIC_ASSERT(offsetof(TpSpriteTexture, extent) == offsetof(TpSpriteTexture, origin) + 4);
G_STATIC_ASSERT(offsetof(Sprite, pivot) + sizeof(Halves) == sizeof(Sprite));

/* Whether it has more than a size, a colour and a texture. A yes may be mistaken. */
static inline bool has_extras(const Sprite *sprite)
{
    Halves extras = *(const Halves *)&sprite->pivot;
    uint32_t width;
    memcpy(&width, &sprite->texture_rect.width, sizeof width);
    return extras[0] | extras[1] | width;
}

static inline bool all_of(Words mask)
{
#ifdef __SSE__
    return __builtin_ia32_movmskps((Floats)mask) == 0xf;
#else
    return (((Halves)mask)[0] & ((Halves)mask)[1]) == UINT64_MAX;
#endif
}

/* `placement` is a position and a size. `view` is its centre, and `limits` its reach. */
static inline bool in_view(Floats placement, Floats view, Floats limits)
{
    Floats away = (Floats)((Words)(placement - view) & 0x7fffffff);
    if (G_LIKELY(all_of((Words)(away <= limits))))
        return true;
    Floats radius = __builtin_shufflevector(away, away, 2, 2, 2, 2) +
                    __builtin_shufflevector(away, away, 3, 3, 3, 3);
    return all_of((Words)(away - radius * (Floats){0.5f, 0.5f, 0, 0} <= limits));
}

__attribute__((noinline)) static Floats with_extras(const Sprite *sprite, Floats placement,
                                                    float rotation, const TpSpriteTexture *texture,
                                                    TpSpriteTexture *shown)
{
    Transform place = {{placement[0], placement[1]}, {placement[2], placement[3]}, rotation};
    TpQuad quad = tp_sprite_frame(sprite, &place);
    show(&quad, sprite, texture);
    shown->origin = quad.origin;
    shown->extent = quad.extent;
    return (Floats){quad.position.x, quad.position.y, quad.size.x, quad.size.y};
}

/* The second half of a quad. */
static inline Words look_of(float rotation, TpColor color, const TpSpriteTexture *texture)
{
    uint32_t tint;
    uint64_t shown;
    memcpy(&tint, &color, sizeof tint);
    memcpy(&shown, &texture->origin, sizeof shown);
    Halves look =
        (Halves)__builtin_shufflevector((Words)(Floats){rotation}, (Words){tint}, 0, 4, 1, 5);
    look[1] = shown;
    return (Words)look;
}

/* Gathers the rows from `i` up to `end`, and returns where it stopped. With `only_bare` it stops at
 * any that would take a call, since a loop with a call in it has too few registers. */
__attribute__((always_inline)) static inline size_t gather_run(const TpGatherer *gatherer,
                                                               const TpRows *rows,
                                                               const Transform *places, size_t i,
                                                               size_t end, bool only_bare)
{
    TpQuads *list = gatherer->quads;
    TpTextures *textures = gatherer->textures;
    const Sprite *sprite = tp_column(rows, Sprite) + i;
    const uint32_t *slots = tp_rows_slots(rows);
    const Floats view = {list->centre.x, list->centre.y, 0, 0};
    const Floats limits = {list->reach.x, list->reach.y, FLT_MAX, FLT_MAX};
    Words *quads = (Words *)list->quads;
    TpDepth *depths = list->depths;
    TpSheet *sheets = list->sheets;
    size_t count = list->count;
    Words looks = {0};
    uint32_t all_sheets = 0;
    TpDepth last_depth = list->last_depth;
    uint32_t descents = 0;
    bool rewinds = gatherer->placing.moment.lag != 0;

    for (; i < end; i++, sprite++) {
        Floats placement = *(const Floats *)&places[i];
        float rotation = places[i].rotation;
        if (!only_bare && rewinds) {
            Transform place = places[i];
            tp_moment_rewind(gatherer->placing.moment, tp_rows_entity(rows, i), &place);
            placement = (Floats){place.position.x, place.position.y, placement[2], placement[3]};
            rotation = place.rotation;
        }
        const TpSpriteTexture *texture = tp_textures_recent(textures, sprite->texture_name);
        if (only_bare && G_UNLIKELY(!texture || has_extras(sprite)))
            break;
        if (G_UNLIKELY(!texture))
            texture = tp_textures_get(textures, sprite->texture_name, tp_rows_entity(rows, i));
        TpSheet sheet = texture->region.sheet;
        TpSpriteTexture shown;
        if (G_LIKELY(!has_extras(sprite))) {
            Floats size = *(const Floats *)&sprite->size;
            placement *= __builtin_shufflevector((Floats){1, 1, 1, 1}, size, 0, 1, 4, 5);
        } else {
            placement = with_extras(sprite, placement, rotation, texture, &shown);
            texture = &shown;
        }
        if (!in_view(placement, view, limits))
            continue;

        Words look = look_of(rotation, sprite->color, texture);
        TpDepth depth = tp_depth(sprite->layer, sprite->order, slots[i]);
        quads[2 * count + 1] = look;
        quads[2 * count] = (Words)placement;
        depths[count] = depth;
        sheets[count++] = sheet;
        looks |= look;
        all_sheets |= sheet;
        descents += depth < last_depth;
        last_depth = depth;
    }
    list->count = count;
    list->extents |= looks[3];
    list->all_sheets |= all_sheets;
    list->last_depth = last_depth;
    list->reordered |= descents > 0;
    return i;
}

__attribute__((noinline)) static size_t gather_bare(const TpGatherer *gatherer, const TpRows *rows,
                                                    const Transform *places, size_t first)
{
    return gather_run(gatherer, rows, places, first, rows->count, true);
}

static void gather_plain(const TpGatherer *gatherer, const TpRows *rows, const Transform *places)
{
    for (size_t i = 0; i < rows->count;) {
        if (gatherer->placing.moment.lag == 0)
            i = gather_bare(gatherer, rows, places, i);
        i = gather_run(gatherer, rows, places, i, MIN(i + MIXED_RUN, rows->count), false);
    }
}

void tp_gather_sprites(const TpGatherer *gatherer)
{
    const TpQuads *list = gatherer->quads;
    TpRows rows = tp_query(gatherer->world, .with = {TP_ID(Sprite)}, .without = {TP_ID(Hidden)});
    while (tp_rows_next(&rows)) {
        const Transform *places = tp_plain_places(&gatherer->placing, &rows);
        if (places && list->count + rows.count <= list->capacity) {
            gather_plain(gatherer, &rows, places);
            continue;
        }
        for (uint32_t i = 0; i < rows.count; i++)
            gather_one(gatherer, tp_rows_entity(&rows, i), &tp_column(&rows, Sprite)[i]);
    }
}
