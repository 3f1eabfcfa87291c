#include "scene.h"

#include "render/pick.h"

#include <ftw.h>
#include <stdio.h>

TpColor color_of(uint32_t value)
{
    return (TpColor){value >> 24, value >> 16, value >> 8, value};
}

void set_up(Scene *scene, const void *data)
{
    scene->project = g_dir_make_tmp("tephra-test-XXXXXX", NULL);
    scene->assets = tp_assets_new(scene->project);
    scene->store = tp_store_new(0, NULL);
    scene->world = tp_world_new(scene->store, NULL);
    scene->camera = tp_create(scene->world, TP_TYPES(TP_ID(Transform), TP_ID(Camera)));
    tp_get(scene->world, scene->camera, Camera)->background = color_of(BLACK);
    scene->renderer = tp_renderer_new(current_device(), scene->assets, NULL);
    scene->canvas = tp_canvas_new(current_device());
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return remove(path);
}

void tear_down(Scene *scene, const void *data)
{
    tp_canvas_free(scene->canvas);
    tp_renderer_free(scene->renderer);
    tp_assets_free(scene->assets);
    tp_world_free(scene->world);
    tp_store_free(scene->store);
    nftw(scene->project, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_free(scene->project);
}

TpEntity add(Scene *scene, const char *texture, uint32_t color, TpRect place)
{
    TpEntity entity = tp_create(scene->world, TP_TYPES(TP_ID(Transform), TP_ID(Sprite)));
    tp_get(scene->world, entity, Transform)->position = (TpVec2){place.x, place.y};
    *tp_get(scene->world, entity, Sprite) = (Sprite){
        tp_text(scene->store, texture), {place.width, place.height}, .color = color_of(color)};
    return entity;
}

void draw(Scene *scene, const TpDrawHook *hook)
{
    g_autoptr(GError) error = NULL;
    tp_update_transforms(scene->world);
    TpPicture *picture = &scene->picture;
    TpCamera camera =
        tp_view_through(scene->world, &(TpViewing){{SIDE, SIDE}, .moment = picture->moment});
    picture->world = scene->world;
    picture->camera = &camera;
    picture->eye = (TpVec2){camera.center_x, camera.center_y};
    picture->hook = hook;
    tp_renderer_draw(scene->renderer, scene->canvas, picture, &error);
    g_assert_no_error(error);
    g_assert_true(tp_canvas_read(scene->canvas, &scene->pixels[0][0][0], NULL));
}

uint32_t at(const Scene *scene, int x, int y)
{
    const uint8_t *pixel = scene->pixels[SIDE / 2 - 1 - y][SIDE / 2 + x];
    return (uint32_t)pixel[2] << 24 | pixel[1] << 16 | pixel[0] << 8 | pixel[3];
}

TpEntity pick(const Scene *scene, float x, float y)
{
    return tp_pick(scene->world, (TpVec2){x, y}, scene->picture.eye, scene->assets);
}

TpEntity add_at(Scene *scene, TpTypeId type, float x, float y)
{
    TpEntity entity = tp_create(scene->world, TP_TYPES(TP_ID(Transform), type));
    tp_get(scene->world, entity, Transform)->position = (TpVec2){x, y};
    return entity;
}

TpRect inked(const Scene *scene)
{
    TpIVec2 low = {SIDE, SIDE};
    TpIVec2 high = {-SIDE, -SIDE};
    for (int y = -SIDE / 2; y < SIDE / 2; y++) {
        for (int x = -SIDE / 2; x < SIDE / 2; x++) {
            if (at(scene, x, y) == BLACK)
                continue;
            low = (TpIVec2){MIN(low.x, x), MIN(low.y, y)};
            high = (TpIVec2){MAX(high.x, x + 1), y + 1};
        }
    }
    return (TpRect){low.x, low.y, high.x - low.x, high.y - low.y};
}

void write_picture(const Scene *scene, const char *name, TpIVec2 size, uint32_t color,
                   const uint32_t *colors)
{
    g_autofree TpImage *image = tp_image_new(size, NULL);
    for (int i = 0; i < size.x * size.y; i++)
        image->pixels[i] = color_of(colors ? colors[i] : color);
    g_autofree char *path = g_build_filename(scene->project, name, NULL);
    g_assert_true(tp_image_save_png(image, path, NULL));
}

void write_quarters(const Scene *scene, const char *name)
{
    write_picture(scene, name, (TpIVec2){2, 2}, 0, (uint32_t[]){RED, GREEN, BLUE, 0xffffff80});
}
