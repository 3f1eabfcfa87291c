/* Bodies as seen from outside the simulation: drawn, picked and counted. */
#include "physics/pixels/body.h"

#include "render/quads.h"
#include "sand/sand.h"
#include "sand/stamp.h"

static bool has_own_colours(const TpPixelBody *body)
{
    return body->image && body->map.names[TP_OWN_MATERIAL];
}

static bool contains(TpSandRect rect, int x, int y)
{
    return x >= rect.x && y >= rect.y && x - rect.x < rect.width && y - rect.y < rect.height;
}

/* Clear where the sand shows the pixel well enough. */
static TpColor color_of(const TpPixels *pixels, const TpPixelBody *body, uint32_t pixel,
                        bool is_in_sand)
{
    uint8_t name = body->map.pixels[pixel];
    const TpImage *image = body->image;
    if (image && name == TP_OWN_MATERIAL) {
        int64_t x = (int64_t)body->component.image_offset.x + pixel % body->map.size.x;
        int64_t y = (int64_t)body->component.image_offset.y + pixel / body->map.size.x;
        if (x >= 0 && y >= 0 && x < image->size.x && y < image->size.y)
            return image->pixels[(image->size.y - 1 - y) * image->size.x + x];
    }
    return is_in_sand || !name ? (TpColor){0}
                               : tp_material_tables_color(pixels->tables, body->materials[name]);
}

/* `sand` is where the body's pixels are cells. */
static void draw_body(const TpPixels *pixels, const TpPixelBody *body, const TpFootprint *footprint,
                      TpSandRect sand, GArray *instances)
{
    for (int row = 0; row < footprint->bounds.height; row++) {
        int y = footprint->bounds.y + row;
        TpQuad *run = NULL;
        for (uint32_t i = footprint->row_starts[row]; i < footprint->row_starts[row + 1]; i++) {
            int x = footprint->bounds.x + footprint->covers[i].column;
            TpColor color =
                color_of(pixels, body, footprint->covers[i].pixel, contains(sand, x, y));
            if (color.a == 0)
                continue;
            if (run && run->position.x + run->size.x / 2 == x &&
                memcmp(&run->color, &color, sizeof color) == 0) {
                run->position.x += 0.5f;
                run->size.x++;
            } else {
                g_array_append_vals(instances, &(TpQuad){{x + 0.5f, y + 0.5f}, {1, 1}, 0, color},
                                    1);
                run = &g_array_index(instances, TpQuad, instances->len - 1);
            }
        }
    }
}

void tp_pixels_draw(TpPixels *pixels, TpRect visible, GArray *instances)
{
    /* In play, drawing must not decide when a change is noticed. */
    if (!pixels->stamper)
        tp_pixels_refresh(pixels);
    g_auto(TpFootprint) own = {0};
    for (guint i = 0; i < pixels->bodies->len; i++) {
        const TpPixelBody *body = pixels->bodies->pdata[i];
        TpPose pose;
        if (!tp_pixels_pose(pixels, body, &pose))
            continue;
        TpSandRect bounds =
            body->is_stamped ? body->footprint.bounds : tp_footprint_bounds(&body->map, &pose);
        if (bounds.x > visible.x + visible.width || bounds.x + bounds.width < visible.x ||
            bounds.y > visible.y + visible.height || bounds.y + bounds.height < visible.y)
            continue;
        if (!body->is_stamped) {
            tp_footprint_find(&own, &body->map, &pose);
            draw_body(pixels, body, &own, (TpSandRect){0}, instances);
            continue;
        }
        TpSandRect inside = tp_stamp_clip(pixels->desc.sand, &bounds);
        if (has_own_colours(body) || memcmp(&inside, &bounds, sizeof bounds) != 0)
            draw_body(pixels, body, &body->footprint, inside, instances);
    }
}

TpEntity tp_pixels_at(TpPixels *pixels, TpVec2 point)
{
    tp_pixels_refresh(pixels);
    for (guint i = pixels->bodies->len; i-- > 0;) {
        const TpPixelBody *body = pixels->bodies->pdata[i];
        TpPose pose;
        if (!tp_pixels_pose(pixels, body, &pose))
            continue;
        TpVec2 local = tp_pose_point_back(&pose, point);
        TpBitmap bitmap = tp_map_bitmap(&body->map);
        if (tp_vec2_within(local, TP_PIXEL_BODY_MAX_SIDE) &&
            tp_bitmap_solid(&bitmap, floorf(local.x + bitmap.size.x / 2.0f),
                            floorf(local.y + bitmap.size.y / 2.0f)))
            return body->entity;
    }
    return 0;
}

/* As in play, a body hides what is loose and is hidden by what is solid. `changes` are by id. */
static bool count_body(TpPixels *pixels, const TpPixelBody *body, TpSandRect counted,
                       GHashTable *held, int64_t *changes, GError **error)
{
    TpPose pose;
    if (!tp_pixels_pose(pixels, body, &pose))
        return true;
    g_auto(TpFootprint) footprint = {0};
    tp_footprint_find(&footprint, &body->map, &pose);
    TpSandRect read = tp_stamp_clip(pixels->desc.sand, &footprint.bounds);
    g_autofree TpSandCell *cells = g_new(TpSandCell, (size_t)read.width * read.height);
    if (!tp_stamp_read(pixels->desc.sand, read, cells, error))
        return false;
    for (int row = 0, y = footprint.bounds.y; row < footprint.bounds.height; row++, y++) {
        for (uint32_t i = footprint.row_starts[row]; i < footprint.row_starts[row + 1]; i++) {
            int x = footprint.bounds.x + footprint.covers[i].column;
            if (!contains(counted, x, y))
                continue;
            TpSandCell cell = cells[(y - read.y) * read.width + x - read.x];
            if (cell.flags & TP_CELL_SOLID || cell.material >= pixels->tables->count ||
                !g_hash_table_add(held, GUINT_TO_POINTER(tp_stamp_cell(x, y))))
                continue;
            changes[cell.material]--;
            changes[body->materials[body->map.pixels[footprint.covers[i].pixel]]]++;
        }
    }
    return true;
}

static void change_count(GArray *counts, const char *material, int64_t change)
{
    guint place = 0;
    while (place < counts->len &&
           strcmp(g_array_index(counts, TpSandCount, place).material, material) < 0)
        place++;
    if (place == counts->len ||
        strcmp(g_array_index(counts, TpSandCount, place).material, material) != 0) {
        TpSandCount none = {0};
        g_strlcpy(none.material, material, sizeof none.material);
        g_array_insert_val(counts, place, none);
    }
    TpSandCount *count = &g_array_index(counts, TpSandCount, place);
    count->cells += change;
    if (count->cells == 0)
        g_array_remove_index(counts, place);
}

bool tp_pixels_correct_counts(TpPixels *pixels, const TpSandRect *rect, GArray *counts,
                              GError **error)
{
    if (pixels->stamper)
        return true;
    tp_pixels_refresh(pixels);
    TpSandRect counted = tp_stamp_clip(pixels->desc.sand, rect);
    g_autoptr(GHashTable) held = g_hash_table_new(NULL, NULL);
    g_autofree int64_t *changes = g_new0(int64_t, pixels->tables->count);
    for (guint i = 0; i < pixels->bodies->len; i++) {
        if (!count_body(pixels, pixels->bodies->pdata[i], counted, held, changes, error))
            return false;
    }
    for (uint32_t id = 0; id < pixels->tables->count; id++) {
        if (changes[id] != 0)
            change_count(counts, pixels->tables->names[id], changes[id]);
    }
    return true;
}
