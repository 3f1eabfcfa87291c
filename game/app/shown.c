#include "app/shown.h"

#define CHUNK 32

const char *const tp_shown_names[] = {"heat", "colliders", "contacts", "chunks",
                                      "grid", "pairs",     NULL};

static const size_t offsets[TP_SHOWN_COUNT] = {
    offsetof(TpShown, heat),
    offsetof(TpShown, physics.colliders),
    offsetof(TpShown, physics.contacts),
    offsetof(TpShown, chunks),
    offsetof(TpShown, physics.grid),
    offsetof(TpShown, physics.pairs),
};

bool tp_shown_get(const TpShown *shown, int index)
{
    return *(const bool *)((const char *)shown + offsets[index]);
}

void tp_shown_set(TpShown *shown, int index, bool on)
{
    bool *state = (bool *)((char *)shown + offsets[index]);
    if (on && (state == &shown->physics.grid || state == &shown->physics.pairs))
        shown->physics.grid = shown->physics.pairs = false;
    *state = on;
}

bool tp_shown_parse(TpShown *shown, const char *names, GError **error)
{
    g_autofree char *known = g_strjoinv("|", (char **)tp_shown_names);
    g_auto(GStrv) wanted = g_strsplit(names, ",", -1);
    for (char **name = wanted; *name; name++) {
        int index = tp_names_find(known, *name);
        if (index < 0)
            return tp_fail(error, TP_ERROR_INVALID, "--show takes some of %s, not '%s'",
                           g_strdelimit(known, "|", ','), *name);
        tp_shown_set(shown, index, true);
    }
    return true;
}

static void draw_chunks(const TpStage *stage, TpRect view, TpDrawList *marks)
{
    TpIVec2 size = tp_sand_size(stage->sand);
    int32_t left = (int32_t)CLAMP(view.x, 0, size.x) / CHUNK * CHUNK;
    int32_t bottom = (int32_t)CLAMP(view.y, 0, size.y) / CHUNK * CHUNK;
    for (int32_t y = bottom; y < size.y && y < view.y + view.height; y += CHUNK) {
        for (int32_t x = left; x < size.x && x < view.x + view.width; x += CHUNK) {
            if (tp_sand_mirror_revision(stage->sand, &(TpSandRect){x, y, 1, 1}) >
                stage->sand_revision)
                tp_draw_rect(marks, (TpRect){x, y, MIN(CHUNK, size.x - x), MIN(CHUNK, size.y - y)},
                             (TpColor){0, 255, 220, 30}, (TpColor){0, 255, 220, 255});
        }
    }
}

/* A stage that has not been stepped has no solver that knows it, so one is made for the picture. */
static void draw_unstepped(const TpStage *stage, const TpPhysicsOverlays *overlays, TpRect view,
                           TpDrawList *marks)
{
    g_autoptr(TpPhysics) physics = tp_physics_new(stage->world, stage->solver);
    tp_physics_silence(physics);
    TpTileShapes *tiles = tp_tile_shapes_new();
    tp_tile_shapes_update(tiles, stage->world, physics);
    tp_physics_sync(physics);
    tp_physics_draw(physics, overlays, view, marks);
    tp_tile_shapes_free(tiles);
}

void tp_draw_overlays(const TpStage *stage, const TpShown *shown, const TpCamera *camera,
                      TpDrawList *marks)
{
    TpRect view = tp_camera_visible(camera);
    if (shown->chunks && stage->sand && stage->has_stepped)
        draw_chunks(stage, view, marks);
    const TpPhysicsOverlays *overlays = &shown->physics;
    if (stage->has_stepped)
        tp_physics_draw(stage->physics, overlays, view, marks);
    else if (overlays->colliders || overlays->grid || overlays->pairs)
        draw_unstepped(stage, overlays, view, marks);
}
