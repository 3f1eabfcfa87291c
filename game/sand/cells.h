/* Reading the mirror and changing cells: what is behind gameplay's <tephra/sand.h>, which describes
 * each. A NULL rect is the whole grid, and a NULL temperature the material's own. A change that is
 * refused changes nothing. */
#pragma once

#include <tephra/error.h>
#include <tephra/sand.h>

typedef struct TpSand TpSand;

TpIVec2 tp_sand_size(const TpSand *sand);

/* Ticks run so far. */
uint64_t tp_sand_tick(const TpSand *sand);

TpSandMaterial tp_sand_material(const TpSand *sand, uint32_t id);

/* The id, or -1 with an error that suggests a name. */
int tp_sand_find_material(const TpSand *sand, const char *name, GError **error);

TpSandCell tp_sand_cell(TpSand *sand, int32_t x, int32_t y);
float tp_sand_temperature(TpSand *sand, int32_t x, int32_t y);
void tp_sand_read(TpSand *sand, TpSandRect rect, TpSandCell *cells);
uint64_t tp_sand_count_in(TpSand *sand, const TpSandRect *rect, TpSandFilter filter);
bool tp_sand_ray_cast(TpSand *sand, TpVec2 from, TpVec2 to, TpSandFilter filter, TpSandHit *hit);
uint64_t tp_sand_mirror_revision(TpSand *sand, const TpSandRect *rect);
void tp_sand_watch(TpSand *sand, const TpSandRect *rect);
const TpSandBlast *tp_sand_blasts(TpSand *sand, size_t *count);

bool tp_sand_fill(TpSand *sand, const char *material, const TpSandRect *rect,
                  const double *temperature, GError **error);
bool tp_sand_paint(TpSand *sand, const char *material, const TpSandStroke *stroke,
                   const double *temperature, GError **error);
bool tp_sand_dig(TpSand *sand, const TpSandStroke *stroke, float strength, GError **error);
bool tp_sand_dig_sparing(TpSand *sand, const TpSandStroke *stroke, float strength, unsigned spared,
                         GError **error);
bool tp_sand_heat(TpSand *sand, const TpSandStroke *stroke, float degrees, GError **error);
bool tp_sand_explode(TpSand *sand, TpSandBlast blast, GError **error);
bool tp_sand_throw(TpSand *sand, const TpSandStroke *stroke, TpVec2 velocity, GError **error);

typedef struct {
    uint32_t material;
    float temperature; /* °C, or NAN for the material's own */
    TpVec2 position;
    TpVec2 velocity; /* cells a second */
} TpSandParticle;

bool tp_sand_spawn(TpSand *sand, const TpSandParticle *particles, size_t count, GError **error);
