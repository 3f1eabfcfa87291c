/* Emitters. Each is one write a tick, in which every cell of its box has the same small chance, so
 * an emitter needs no state and never has to read the grid. */
#include "sand/emitter.h"

#include "sand/grid.h"
#include "sand/rule/write.h"

#include <tephra/log.h>
#include <tephra/profile.h>
#include <tephra/transform.h>

TP_COMPONENT(Emitter,
             TP_FIELD(material, .initial_text = "sand", .asset = "material",
                      .help = "What it pours or drains; a drain with none takes all that moves"),
             TP_FIELD(mode, .choices = "pour|drain", .help = "Whether it adds cells or takes them"),
             TP_FIELD(rate, .initial = 120, .min = 0, .max = 1e9, .unit = "cells/s",
                      .help = "On average, while the whole box is there to change"),
             TP_FIELD(size, .initial = {4, 4}, .min = 1, .max = TP_SAND_MAX_SIDE, .unit = "cells",
                      .help = "Of the box, which is centred on the entity"));

/* Returns false for a box that is nowhere near any grid, or that is not a number. */
static bool find_box(const Emitter *emitter, Transform place, TpSandRect *box)
{
    float width = fminf(fmaxf(roundf(fabsf(emitter->size.x * place.scale.x)), 1), TP_SAND_MAX_SIDE);
    float height =
        fminf(fmaxf(roundf(fabsf(emitter->size.y * place.scale.y)), 1), TP_SAND_MAX_SIDE);
    float x = floorf(place.position.x - (width - 1) / 2);
    float y = floorf(place.position.y - (height - 1) / 2);
    if (!(fabsf(x) <= TP_SAND_MAX_SIDE && fabsf(y) <= TP_SAND_MAX_SIDE))
        return false;
    *box = (TpSandRect){x, y, width, height};
    return true;
}

static int find_material(TpSand *sand, TpEntity entity, const char *name)
{
    int id = tp_material_tables_find(sand->desc.tables, name, NULL);
    if (id < 0 && !g_hash_table_contains(sand->warned, name)) {
        g_hash_table_add(sand->warned, g_strdup(name));
        g_autoptr(GError) error = NULL;
        tp_material_tables_find(sand->desc.tables, name, &error);
        tp_log(TP_LOG_WARNING, entity, "An emitter does nothing: %s", error->message);
    }
    return id;
}

static bool run_emitter(TpWorld *world, TpSand *sand, TpEntity entity, const Emitter *emitter,
                        GError **error)
{
    const char *name = tp_text_string(tp_world_store(world), emitter->material);
    bool drains = emitter->mode == TP_EMITTER_DRAIN;
    int material = drains && !*name ? (int)OVER_LOOSE : find_material(sand, entity, name);
    TpSandRect box;
    if (material < 0 || !(emitter->rate > 0) ||
        !find_box(emitter, tp_world_transform(world, entity), &box))
        return true;

    TpSandWrite write =
        tp_sand_plain_write(sand, drains ? AIR : (uint32_t)material, tp_sand_clip(sand, &box));
    write.over = drains ? (uint32_t)material : OVER_GAS;
    write.chance = ceil(fmin(emitter->rate / 60.0 / box.width / box.height, 1) * TP_CERTAIN);
    write.key = tp_sand_key(sand, ++sand->chance_writes);
    return tp_sand_write(sand, &write, NULL, error);
}

bool tp_sand_run_emitters(TpWorld *world, TpSand *sand, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "sand emitters");
    TpRows rows = tp_query(world, .with = {TP_ID(Emitter)});
    while (tp_rows_next(&rows)) {
        const Emitter *emitters = tp_column(&rows, Emitter);
        for (uint32_t i = 0; i < rows.count; i++) {
            if (!run_emitter(world, sand, tp_rows_entity(&rows, i), &emitters[i], error))
                return false;
        }
    }
    return true;
}
