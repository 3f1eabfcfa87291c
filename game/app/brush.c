#include "app/brush.h"

#include <string.h>
#include <tephra/log.h>
#include <tephra/sprite.h>

#define MAX_RADIUS 64
#define PALETTE_KEYS 10
#define CURSOR_ALPHA 110

TP_COMPONENT(Brush, TP_FIELD(material, .asset = "material", .initial_text = "sand"),
             TP_FIELD(radius, .initial = 4, .min = 0, .max = MAX_RADIUS, .unit = "cells"),
             TP_FIELD(palette, .element = TP_KIND_TEXT, .asset = "material",
                      .help = "What the keys 1 to 9 and 0 choose"));

static TpEntity find_brush(const TpStage *stage)
{
    return stage->sand ? tp_find_type(stage->world, TP_ID(Brush)) : 0;
}

static const TpText *palette_of(const TpStage *stage, const Brush *brush, size_t *count)
{
    const TpText *palette = tp_list_items(tp_world_store(stage->world), brush->palette, count);
    *count = MIN(*count / sizeof *palette, PALETTE_KEYS);
    return palette;
}

static const char *material_of(const TpStage *stage, const Brush *brush)
{
    return tp_text_string(tp_world_store(stage->world), brush->material);
}

static void show_cursor(TpStage *stage, TpEntity entity, const Brush *brush)
{
    Transform *transform = tp_get(stage->world, entity, Transform);
    Sprite *sprite = tp_get(stage->world, entity, Sprite);
    if (!transform || !sprite)
        return;
    transform->position = brush->previous;
    sprite->size = (TpVec2){brush->radius * 2 + 1, brush->radius * 2 + 1};
    const TpMaterialTables *tables = tp_sand_tables(stage->sand);
    int material = tp_material_tables_find(tables, material_of(stage, brush), NULL);
    if (material >= 0)
        sprite->color = tp_material_tables_color(tables, material);
    sprite->color.a = CURSOR_ALPHA;
}

/* From `from` to where the brush is now, so that a quick movement leaves no gaps. */
static bool paint(TpStage *stage, const Brush *brush, TpVec2 from, TpSwitch button,
                  const char *material)
{
    if (!button.down && !button.pressed)
        return false;
    TpSandStroke stroke = {button.pressed ? brush->previous : from, brush->previous, brush->radius};
    g_autoptr(GError) error = NULL;
    if (!tp_sand_paint(stage->sand, material, &stroke, NULL, &error) && button.pressed)
        tp_log_warning("the brush cannot paint: %s", error->message);
    return true;
}

bool tp_brush_update(TpStage *stage, const TpInput *input, const TpCamera *camera)
{
    TpEntity entity = find_brush(stage);
    Brush *stored = tp_get(stage->world, entity, Brush);
    if (!stored)
        return false;

    Brush brush = *stored;
    TpVec2 from = brush.previous;
    brush.previous = tp_camera_to_world(camera, input->pointer);
    brush.radius = CLAMP(brush.radius + input->wheel.y, 0, MAX_RADIUS);
    size_t count;
    const TpText *palette = palette_of(stage, &brush, &count);
    for (size_t i = 0; i < count; i++) {
        if (input->keys[TP_KEY_1 + i].pressed)
            brush.material = palette[i];
    }

    bool changed = brush.previous.x != from.x || brush.previous.y != from.y ||
                   brush.radius != stored->radius ||
                   brush.material.handle != stored->material.handle;
    if (changed) {
        tp_world_begin_write(stage->world);
        *stored = brush;
        show_cursor(stage, entity, &brush);
        tp_world_end_write(stage->world);
    }
    changed |=
        paint(stage, &brush, from, input->buttons[TP_BUTTON_LEFT], material_of(stage, &brush));
    changed |= paint(stage, &brush, from, input->buttons[TP_BUTTON_RIGHT], TP_EMPTY_MATERIAL);
    return changed;
}

char *tp_brush_hint(const TpStage *stage)
{
    const Brush *brush = tp_get(stage->world, find_brush(stage), Brush);
    if (!brush)
        return NULL;
    GString *hint = g_string_new(NULL);
    g_string_printf(hint, "left button paints %s, right erases, wheel sizes",
                    material_of(stage, brush));
    size_t count;
    const TpText *palette = palette_of(stage, brush, &count);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(hint, "%s%zu %s", i ? "  " : " — ", (i + 1) % PALETTE_KEYS,
                               tp_text_string(tp_world_store(stage->world), palette[i]));
    return g_string_free(hint, FALSE);
}
