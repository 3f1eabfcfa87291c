/* bench-tiles: the time to draw and read back 320 x 180 pixels of a map of 1,000 x 1,000 tiles. The
 * baseline is a map that only just fills the view. Then the time to paint one tile of the large
 * map, journal included; the baseline is an edit that records the whole entity. A figure is the
 * least of its rounds. */
#include "app/game.h"
#include "edit/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <tephra/tilemap.h>

#define ROUNDS 100
#define EDIT_ROUNDS 20

static void check(bool done, GError **error)
{
    if (done)
        return;
    fprintf(stderr, "bench-tiles: %s\n", (*error)->message);
    exit(1);
}

static Tilemap *lay_map(TpGame *game, TpWorld *world, unsigned side)
{
    size_t count = (size_t)side * side;
    g_autofree uint32_t *tiles = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        tiles[i] = 1 + i % 2;
    Tilemap *map = tp_get(world, tp_find_id(world, "tiled-layer-1"), Tilemap);
    map->columns = side;
    map->tiles = tp_list(game->store, tiles, count * sizeof *tiles);
    return map;
}

static double time_map(TpGame *game, unsigned side)
{
    const Tilemap *map = lay_map(game, tp_game_stage(game)->world, side);
    g_autoptr(GError) error = NULL;
    g_autoptr(TpCanvas) canvas = tp_graphics_new_canvas(game->graphics, &error);
    check(canvas, &error);
    TpCamera camera = {side * map->tile_size.x / 2.0, side * map->tile_size.y / 2.0, 1, {320, 180}};
    g_autofree uint8_t *pixels = g_malloc_n((size_t)camera.size.x * camera.size.y, 4);
    double least = INFINITY;
    for (unsigned round = 0; round < ROUNDS; round++) {
        int64_t start = g_get_monotonic_time();
        check(tp_graphics_draw(game->graphics, canvas, tp_game_stage(game), &camera, &(TpShown){0},
                               &error) &&
                  tp_canvas_read(canvas, pixels, &error),
              &error);
        least = fmin(least, (g_get_monotonic_time() - start) / 1e3);
    }
    return least;
}

static double time_edit(TpGame *game, bool paints)
{
    g_autoptr(GError) error = NULL;
    double least = INFINITY;
    for (unsigned round = 0; round < EDIT_ROUNDS; round++) {
        g_autofree char *arguments = g_strdup_printf(
            "{\"id\": \"tiled-layer-1\", \"world\": \"edit\", \"merge\": \"bench\", %s%u%s}",
            paints ? "\"tiles\": 3, \"from\": [" : "\"name\": \"", round, paints ? ", 500]" : "\"");
        int64_t start = g_get_monotonic_time();
        check(tp_commands_run(game, paints ? "tiles.paint" : "entity.set", arguments, NULL, &error),
              &error);
        tp_store_collect(game->store, false);
        least = fmin(least, (g_get_monotonic_time() - start) / 1e3);
    }
    return least;
}

int main(void)
{
    g_autoptr(GError) error = NULL;
    TpGameOptions options = {PROJECT, .mode = TP_MODE_PAUSED, .headless = true};
    g_autoptr(TpGame) game = tp_game_new(&options, &error);
    check(game, &error);
    double small = time_map(game, 82);
    double large = time_map(game, 1000);
    printf("82 x 82: %.2f ms; 1,000 x 1,000: %.2f ms, %.2f times that\n", small, large,
           large / small);

    lay_map(game, game->scene->stage.world, 1000);
    double dab = time_edit(game, true);
    double whole = time_edit(game, false);
    printf("painting a tile of it: %.2f ms; renaming it: %.2f ms, %.1f times that\n", dab, whole,
           whole / dab);
    tp_document_clear(game->scene->base);
    return 0;
}
