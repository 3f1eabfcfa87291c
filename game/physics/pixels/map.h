/* A body's pixels in its own frame, and their way to and from a PixelBody component. Materials are
 * known by name, so that one which the project lacks is not lost. */
#pragma once

#include "physics/pixels/outline.h"
#include "render/image.h"

#include <tephra/materials.h>
#include <tephra/pixel-body.h>

/* A pixel is 0 for none, else a place in `names`. This one is the component's own `material`. */
#define TP_OWN_MATERIAL 1
#define TP_MAP_NAMES (TP_PIXEL_BODY_MAX_MATERIALS + 2)

typedef struct {
    TpIVec2 size;
    uint8_t *pixels;                 /* from the bottom row up */
    const char *names[TP_MAP_NAMES]; /* interned by GLib; NULL where there is none */
} TpPixelMap;

/* With no pixels. A side past TP_PIXEL_BODY_MAX_SIDE is refused. */
bool tp_map_init(TpPixelMap *map, TpIVec2 size, const char *own_material, GError **error);
void tp_map_clear(TpPixelMap *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpPixelMap, tp_map_clear)

static inline uint32_t tp_map_area(const TpPixelMap *map)
{
    return map->size.x * map->size.y;
}

static inline TpBitmap tp_map_bitmap(const TpPixelMap *map)
{
    return (TpBitmap){map->size, map->pixels};
}

/* The pixel that stands for a material, which is added if need be; 0 if there is no room. */
uint8_t tp_map_admit(TpPixelMap *map, const char *material);

/* `image` is the component's, or NULL for a built-in shape. */
bool tp_map_read(TpPixelMap *map, const PixelBody *component, const TpStore *store,
                 const TpImage *image, const TpMaterialTables *tables, GError **error);

/* Sets `pixels` and `materials`. The same pixels give the same text. False if the arena is full. */
bool tp_map_write(const TpPixelMap *map, PixelBody *component, TpStore *store);

/* Checks what would be the `pixels` of a component. */
bool tp_map_check_text(const char *text, GError **error);

typedef struct {
    uint32_t count;
    TpCellBox bounds;
} TpIsland;

/* The connected pieces, as TpIsland; `labels` gets each pixel's index among them. Pixels that meet
 * only at a corner hold together unless `lost` marks one beside that corner: a diagonal line that
 * was drawn is a stick, and one that was cut is a cut. */
GArray *tp_map_islands(const TpPixelMap *map, const uint8_t *lost, uint32_t *labels);
