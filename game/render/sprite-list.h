/* The sprites in view, as the device wants them: instances in drawing order, cut into batches that
 * are one draw each. The arrays keep their memory from frame to frame. */
#pragma once

#include "render/textures.h"

#include <tephra/sprite.h>

/* What sprite.vert reads. */
typedef struct {
    TpVec2 position;
    TpVec2 size;    /* negative to mirror */
    float rotation; /* degrees */
    TpColor color;
    uint16_t source[4]; /* x, y, width and height in texels; with no width, the last is the shape */
} TpSpriteInstance;

typedef struct {
    TpDescriptorSet *set; /* NULL if it has only shapes */
    uint32_t first;
    uint32_t count;
    bool behind_sand;
} TpSpriteBatch;

typedef struct {
    GArray *instances; /* TpSpriteInstance */
    GArray *batches;   /* TpSpriteBatch */

    /* Private. */
    GArray *unsorted;
    GArray *sets;
    GArray *keys;
    GArray *spare_keys;
} TpSpriteList;

void tp_sprite_list_init(TpSpriteList *list);
void tp_sprite_list_clear(TpSpriteList *list);

void tp_sprite_list_build(TpSpriteList *list, TpWorld *world, TpRect visible, TpTextures *textures);

/* Adds instances with no texture, above the sand and below the sprites that are in front of it. */
void tp_sprite_list_add_over_sand(TpSpriteList *list, const GArray *shapes);

/* What drawing and picking must agree on. */

/* The greater is on top. It has 48 bits. */
static inline uint64_t tp_sprite_depth(const Sprite *sprite, TpEntity entity)
{
    return (uint64_t)(sprite->layer - INT16_MIN) << 32 | (uint32_t)entity;
}

/* Where the rows are in the world; NULL if they have no Transform. */
static inline const Transform *tp_sprite_places(const TpRows *rows)
{
    return tp_column(rows, WorldTransform) ?: tp_column(rows, Transform);
}
