/* One pass over the ECS columns culls sprites and writes their instances; a radix sort of their
 * depths puts them in order, and is skipped when the columns are in order already. */
#include "render/sprite-list.h"

#define RECENT_TEXTURES 256

typedef struct {
    uint64_t depth;
    uint32_t index; /* into `unsorted` and `sets` */
} Key;

/* Spares each sprite the hashing of its texture's name. It lasts one frame, as text handles do. */
typedef struct {
    uint32_t handle;
    const TpSpriteTexture *texture;
} Recent;

typedef struct {
    TpTextures *textures;
    TpStore *store;
    TpVec2 centre; /* of the view */
    TpVec2 reach;  /* half of its size */
    Recent recent[RECENT_TEXTURES];
} Gatherer;

void tp_sprite_list_init(TpSpriteList *list)
{
    *list = (TpSpriteList){
        .instances = g_array_new(false, false, sizeof(TpSpriteInstance)),
        .batches = g_array_new(false, false, sizeof(TpSpriteBatch)),
        .unsorted = g_array_new(false, false, sizeof(TpSpriteInstance)),
        .sets = g_array_new(false, false, sizeof(TpDescriptorSet *)),
        .keys = g_array_new(false, false, sizeof(Key)),
        .spare_keys = g_array_new(false, false, sizeof(Key)),
    };
}

void tp_sprite_list_clear(TpSpriteList *list)
{
    g_array_unref(list->instances);
    g_array_unref(list->batches);
    g_array_unref(list->unsorted);
    g_array_unref(list->sets);
    g_array_unref(list->keys);
    g_array_unref(list->spare_keys);
}

static const TpSpriteTexture *find_texture(Gatherer *gatherer, TpText name, TpEntity user)
{
    Recent *recent = &gatherer->recent[(name.handle * 2654435761u >> 16) % RECENT_TEXTURES];
    if (G_UNLIKELY(!recent->texture || recent->handle != name.handle)) {
        recent->handle = name.handle;
        recent->texture =
            tp_textures_get(gatherer->textures, tp_text_string(gatherer->store, name), user);
    }
    return recent->texture;
}

/* The nearest whole number in a range; the lowest for a NaN. */
static int round_within(float value, int lowest, int highest)
{
    return value >= highest ? highest : value > lowest ? (int)(value + 0.5f) : lowest;
}

static void set_source(TpSpriteInstance *instance, const TpSpriteTexture *texture, TpRect rect)
{
    uint16_t *source = instance->source;
    TpIVec2 size = texture->size;
    if (!texture->set) {
        source[3] = texture->shape;
    } else if (rect.width > 0 && rect.height > 0) {
        source[0] = round_within(rect.x, 0, size.x - 1);
        source[1] = round_within(rect.y, 0, size.y - 1);
        source[2] = round_within(rect.x + rect.width - source[0], 1, size.x - source[0]);
        source[3] = round_within(rect.y + rect.height - source[1], 1, size.y - source[1]);
    } else {
        source[2] = size.x;
        source[3] = size.y;
    }
}

/* False for anything with a NaN or an infinity in it. */
static bool in_view(const Gatherer *gatherer, const Transform *place, TpVec2 size)
{
    TpVec2 reach = {fabsf(size.x) / 2, fabsf(size.y) / 2};
    if (place->rotation != 0)
        reach.x = reach.y = reach.x + reach.y;
    return fabsf(place->position.x - gatherer->centre.x) <= gatherer->reach.x + reach.x &&
           fabsf(place->position.y - gatherer->centre.y) <= gatherer->reach.y + reach.y &&
           isfinite(reach.x + reach.y + place->rotation);
}

static void resize(TpSpriteList *list, uint32_t count)
{
    g_array_set_size(list->unsorted, count);
    g_array_set_size(list->sets, count);
    g_array_set_size(list->keys, count);
}

static void gather_rows(TpSpriteList *list, Gatherer *gatherer, const TpRows *rows)
{
    static const Transform identity = {.scale = {1, 1}};
    const Sprite *sprites = tp_column(rows, Sprite);
    const Transform *places = tp_sprite_places(rows);
    uint32_t count = list->keys->len;
    resize(list, count + rows->count);
    TpSpriteInstance *instances = (void *)list->unsorted->data;
    TpDescriptorSet **sets = (void *)list->sets->data;
    Key *keys = (void *)list->keys->data;

    for (uint32_t i = 0; i < rows->count; i++) {
        const Sprite *sprite = &sprites[i];
        const Transform *place = places ? &places[i] : &identity;
        TpVec2 size = {sprite->size.x * place->scale.x, sprite->size.y * place->scale.y};
        if (!in_view(gatherer, place, size))
            continue;
        TpEntity entity = tp_rows_entity(rows, i);
        const TpSpriteTexture *texture = find_texture(gatherer, sprite->texture_name, entity);
        instances[count] =
            (TpSpriteInstance){place->position, size, place->rotation, sprite->color};
        set_source(&instances[count], texture, sprite->texture_rect);
        sets[count] = texture->set;
        keys[count] = (Key){tp_sprite_depth(sprite, entity), count};
        count++;
    }
    resize(list, count);
}

/* Returns the keys in order, in either of the two arrays. */
static const Key *sort_keys(TpSpriteList *list)
{
    uint32_t count = list->keys->len;
    Key *keys = (void *)list->keys->data;
    uint64_t varying = 0;
    bool sorted = true;
    for (uint32_t i = 1; i < count; i++) {
        varying |= keys[i].depth ^ keys[0].depth;
        sorted &= keys[i - 1].depth < keys[i].depth;
    }
    if (sorted)
        return keys;

    g_array_set_size(list->spare_keys, count);
    Key *spare = (void *)list->spare_keys->data;
    for (unsigned shift = 0; shift < 48; shift += 8) {
        if ((uint8_t)(varying >> shift) == 0)
            continue;
        uint32_t starts[257] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(uint8_t)(keys[i].depth >> shift) + 1]++;
        for (unsigned digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (uint32_t i = 0; i < count; i++)
            spare[starts[(uint8_t)(keys[i].depth >> shift)]++] = keys[i];
        Key *done = spare;
        spare = keys;
        keys = done;
    }
    return keys;
}

static void make_batches(TpSpriteList *list, const Key *keys)
{
    const uint64_t sand_depth = tp_sprite_depth(&(Sprite){.layer = 0}, 0);
    uint32_t count = list->keys->len;
    g_array_set_size(list->instances, count);
    g_array_set_size(list->batches, 0);
    TpSpriteInstance *instances = (void *)list->instances->data;
    const TpSpriteInstance *unsorted = (void *)list->unsorted->data;
    TpDescriptorSet *const *sets = (void *)list->sets->data;

    TpSpriteBatch batch = {0};
    for (uint32_t i = 0; i < count; i++) {
        instances[i] = unsorted[keys[i].index];
        TpDescriptorSet *set = sets[keys[i].index];
        bool behind_sand = keys[i].depth < sand_depth;
        if (behind_sand != batch.behind_sand || (set && batch.set && set != batch.set)) {
            if (batch.count > 0)
                g_array_append_val(list->batches, batch);
            batch = (TpSpriteBatch){.first = i, .behind_sand = behind_sand};
        }
        batch.set = batch.set ?: set;
        batch.count++;
    }
    if (batch.count > 0)
        g_array_append_val(list->batches, batch);
}

void tp_sprite_list_build(TpSpriteList *list, TpWorld *world, TpRect visible, TpTextures *textures)
{
    Gatherer gatherer = {
        .textures = textures,
        .store = tp_world_store(world),
        .centre = {visible.x + visible.width / 2, visible.y + visible.height / 2},
        .reach = {visible.width / 2, visible.height / 2},
    };
    resize(list, 0);
    TpRows rows = tp_query(world, .with = {TP_ID(Sprite)});
    while (tp_rows_next(&rows))
        gather_rows(list, &gatherer, &rows);
    make_batches(list, sort_keys(list));
}

void tp_sprite_list_add_over_sand(TpSpriteList *list, const GArray *shapes)
{
    TpSpriteBatch batch = {.first = list->instances->len, .count = shapes->len};
    if (batch.count > 0)
        g_array_prepend_val(list->batches, batch);
    g_array_append_vals(list->instances, shapes->data, shapes->len);
}
