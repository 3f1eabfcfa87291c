/* The shared sheet is cut into shelves, each as high as the first picture put on it. Growing makes
 * the shelves longer or leaves room for more, and so moves nothing. Its pictures are kept in
 * memory, to be put into the larger texture. */
#include "render/atlas.h"

#define FIRST_SIDE 512

typedef struct {
    int y;
    int height;
    int filled;
} Shelf;

typedef struct {
    TpImage *image;
    TpIVec2 origin;
} Packed;

struct TpAtlas {
    TpDevice *device;
    GPtrArray *sheets; /* TpTexture, by TpSheet */
    TpIVec2 size;      /* that the shared one needs */
    int max_side;
    GArray *shelves; /* Shelf */
    int shelved;     /* their height together */
    GArray *packed;  /* Packed */
    unsigned uploaded;
};

TpAtlas *tp_atlas_new(TpDevice *device)
{
    TpAtlas *atlas = g_new(TpAtlas, 1);
    *atlas = (TpAtlas){
        .device = device,
        .sheets = g_ptr_array_new_with_free_func((GDestroyNotify)tp_texture_free),
        .size = {FIRST_SIDE, FIRST_SIDE},
        .max_side = MIN(tp_device_info(device)->max_texture_size, TP_MAX_ATLAS_SIDE),
        .shelves = g_array_new(false, false, sizeof(Shelf)),
        .packed = g_array_new(false, false, sizeof(Packed)),
    };
    g_ptr_array_set_size(atlas->sheets, TP_ATLAS_SHEET + 1);
    return atlas;
}

void tp_atlas_free(TpAtlas *atlas)
{
    if (!atlas)
        return;
    for (unsigned i = 0; i < atlas->packed->len; i++)
        g_free(g_array_index(atlas->packed, Packed, i).image);
    g_array_unref(atlas->packed);
    g_array_unref(atlas->shelves);
    g_ptr_array_unref(atlas->sheets);
    g_free(atlas);
}

/* The lowest shelf with room, unless a new one would waste less. */
static Shelf *find_shelf(TpAtlas *atlas, TpIVec2 size)
{
    Shelf *best = NULL;
    for (unsigned i = 0; i < atlas->shelves->len; i++) {
        Shelf *shelf = &g_array_index(atlas->shelves, Shelf, i);
        if (shelf->height >= size.y && shelf->filled + size.x <= atlas->size.x &&
            (!best || shelf->height < best->height))
            best = shelf;
    }
    bool room_for_more = size.x <= atlas->size.x && atlas->shelved + size.y <= atlas->size.y;
    if (!room_for_more || (best && best->height <= size.y * 3 / 2))
        return best;
    Shelf shelf = {atlas->shelved, size.y};
    atlas->shelved += size.y;
    g_array_append_val(atlas->shelves, shelf);
    return &g_array_index(atlas->shelves, Shelf, atlas->shelves->len - 1);
}

static bool pack(TpAtlas *atlas, TpImage *image, TpRegion *region)
{
    if (MAX(image->size.x, image->size.y) > TP_MAX_PACKED_SIDE)
        return false;
    Shelf *shelf;
    while (!(shelf = find_shelf(atlas, image->size))) {
        int *side = atlas->size.x <= atlas->size.y ? &atlas->size.x : &atlas->size.y;
        if (*side * 2 > atlas->max_side)
            return false;
        *side *= 2;
    }
    Packed packed = {image, {shelf->filled, shelf->y}};
    shelf->filled += image->size.x;
    g_array_append_val(atlas->packed, packed);
    *region = (TpRegion){TP_ATLAS_SHEET, packed.origin, image->size};
    return true;
}

bool tp_atlas_add(TpAtlas *atlas, TpImage *image, TpRegion *region, GError **error)
{
    for (size_t i = 0; i < (size_t)image->size.x * image->size.y; i++)
        image->pixels[i] = tp_color_premultiply(image->pixels[i]);
    if (pack(atlas, image, region))
        return true;

    g_autofree TpImage *large = image;
    if (atlas->sheets->len > UINT16_MAX)
        return tp_fail(error, TP_ERROR_LIMIT, "there are too many pictures");
    TpTextureDesc desc = {.label = "a picture", .size = large->size, .pixels = large->pixels};
    TpTexture *texture = tp_texture_new(atlas->device, &desc, error);
    if (!texture)
        return false;
    *region = (TpRegion){.sheet = atlas->sheets->len, .size = large->size};
    g_ptr_array_add(atlas->sheets, texture);
    return true;
}

bool tp_atlas_upload(TpAtlas *atlas, TpCommands *commands, GError **error)
{
    TpTexture *texture = atlas->sheets->pdata[TP_ATLAS_SHEET];
    TpIVec2 size = texture ? tp_texture_size(texture) : (TpIVec2){0};
    if (size.x != atlas->size.x || size.y != atlas->size.y) {
        texture = tp_texture_new(atlas->device, &(TpTextureDesc){"the atlas", atlas->size}, error);
        if (!texture)
            return false;
        tp_texture_free(atlas->sheets->pdata[TP_ATLAS_SHEET]);
        atlas->sheets->pdata[TP_ATLAS_SHEET] = texture;
        atlas->uploaded = 0;
    }
    for (; atlas->uploaded < atlas->packed->len; atlas->uploaded++) {
        const Packed *packed = &g_array_index(atlas->packed, Packed, atlas->uploaded);
        tp_commands_upload_texture(commands, texture, packed->origin, packed->image->size,
                                   packed->image->pixels);
    }
    return true;
}

void tp_atlas_upload_again(TpAtlas *atlas)
{
    atlas->uploaded = 0;
}

TpTexture *tp_atlas_texture(const TpAtlas *atlas, TpSheet sheet)
{
    return atlas->sheets->pdata[sheet];
}
