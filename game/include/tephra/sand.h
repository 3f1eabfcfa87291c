/* The sand, for gameplay: a grid of cells, each of one material, that fall, flow and react.
 *
 * Cell (0, 0) is the bottom left, and covers the world from (0, 0) to (1, 1). Changes take effect
 * in the order of the calls. Reads see the mirror, a copy that is TP_SAND_MIRROR_DELAY ticks old
 * on every back end, so they cost no wait for a GPU and the game is the same with or without one.
 *
 * A call that is refused, for an unknown material or a number out of range, changes nothing, and
 * logs its cause once. In a scene with no sand every cell reads as air, and changes are refused.
 * docs/sand.md has the rest. */
#pragma once

#include <math.h>
#include <tephra/values.h>

#define TP_SAND_MAX_SIDE 16384
#define TP_SAND_MAX_RADIUS 1024 /* of a stroke */
#define TP_SAND_MAX_BLAST_RADIUS 255
#define TP_SAND_MAX_SPEED 3600 /* of a particle along either axis, in cells a second */
#define TP_SAND_MIRROR_DELAY 2 /* ticks */

typedef struct TpGame TpGame;

/* From its bottom left cell. It is clipped to the grid. */
typedef struct {
    int32_t x, y, width, height;
} TpSandRect;

/* The whole grid; zeros if the scene has no sand. */
TpSandRect tp_sand_bounds(TpGame *game);

/* Materials. Ids hold until the tables are reloaded. */

typedef enum {
    TP_CELL_GAS = 1 << 0, /* air too */
    TP_CELL_LIQUID = 1 << 1,
    TP_CELL_POWDER = 1 << 2, /* all else that moves */
    TP_CELL_SOLID = 1 << 3,

    /* A cell has one of the kinds above, and any of these. */
    TP_CELL_BODY = 1 << 4,    /* it belongs to a pixel body */
    TP_CELL_SETTLED = 1 << 5, /* a solid, or a powder that has lain still for some ticks */
    TP_CELL_OUTSIDE = 1 << 6, /* not in the mirror: solid beyond a wall edge, and else air */
} TpCellFlags;

typedef struct {
    const char *name;
    unsigned kind;  /* TpCellFlags */
    float density;  /* kg/m³ */
    float friction; /* 0 to 1 */
    float viscosity;
    float hardness; /* 0 to TP_MAX_HARDNESS */
} TpSandMaterial;

TpSandMaterial tp_material(TpGame *game, uint32_t id);

/* -1 if there is none of that name. Air is 0. */
int tp_material_id(TpGame *game, const char *name);

/* Reading. The first read starts the mirror, which is the one time that it waits for the device. */

typedef struct {
    uint16_t material;
    uint16_t flags; /* TpCellFlags */
} TpSandCell;

TpSandCell tp_cell(TpGame *game, int32_t x, int32_t y);

/* °C */
float tp_cell_temperature(TpGame *game, int32_t x, int32_t y);

/* Fills `cells` with rows from the bottom. This rect is not clipped. */
void tp_read_cells(TpGame *game, TpSandRect rect, TpSandCell *cells);

/* Which cells a count or a ray is after. NULL, like zeros, asks for all but air. */
typedef struct {
    const char *material; /* only this one */
    unsigned with;        /* only those with one of these TpCellFlags */
    unsigned without;     /* none with one of these */
} TpSandFilter;

uint64_t tp_count_cells(TpGame *game, TpSandRect rect, const TpSandFilter *filter);

typedef struct {
    TpIVec2 place;
    TpSandCell cell;
    TpVec2 point;   /* where the ray enters the cell */
    TpVec2 normal;  /* of that side; zero if it starts there */
    float distance; /* cells */
} TpSandHit;

/* Finds the first cell of the grid on the way. It cannot slip between two that meet at a corner.
 * `hit` may be NULL. */
bool tp_cast_cell_ray(TpGame *game, TpVec2 from, TpVec2 to, const TpSandFilter *filter,
                      TpSandHit *hit);

/* Grows whenever the material or flags of a cell in `rect` change in the mirror, and stands still
 * while nothing stirs within a chunk of it. It costs a look-up for each chunk of 32 x 32. */
uint64_t tp_cells_revision(TpGame *game, TpSandRect rect);

/* Keeps only this part in the mirror from now on; at first it holds all. A very large world names
 * the part around its players, so that the rest is never read back. */
void tp_watch_cells(TpGame *game, TpSandRect rect);

typedef struct {
    TpVec2 center;
    float radius; /* cells */
    float force;  /* at the centre, on the scale of hardness; it falls to 0 at the radius */
} TpSandBlast;

/* The explosions of the tick that the last step brought into the mirror, in a fixed order: those
 * of tp_explode(), then those of the materials' rules. Good until the next step. */
const TpSandBlast *tp_blasts(TpGame *game, size_t *count);

/* Changing */

/* In place of a temperature in °C: that of the material. */
#define TP_OWN_TEMPERATURE NAN

bool tp_fill_cells(TpGame *game, TpSandRect rect, const char *material, float temperature);

/* A disc dragged along a line, in world units; a radius of 0 is one cell wide. */
typedef struct {
    TpVec2 from, to;
    float radius;
} TpSandStroke;

bool tp_paint_cells(TpGame *game, TpSandStroke stroke, const char *material, float temperature);

/* Turns to air the cells whose hardness is under `strength`, but for those of the `spared` kinds,
 * such as TP_CELL_LIQUID. */
bool tp_dig_cells(TpGame *game, TpSandStroke stroke, float strength, unsigned spared);

/* Gives each cell the heat that would warm it by `degrees`, some of which may go into melting or
 * boiling. A negative number cools. */
bool tp_heat_cells(TpGame *game, TpSandStroke stroke, float degrees);

/* Knocks the liquids and powders loose, as particles. `velocity` is in cells a second. */
bool tp_throw_cells(TpGame *game, TpSandStroke stroke, TpVec2 velocity);

typedef struct {
    TpVec2 position;
    TpVec2 velocity; /* cells a second */
} TpSandFlight;

/* Adds new matter, in flight. Those outside the grid are left out, and one that finds the pool full
 * becomes a cell where it is, if that is air. */
bool tp_spawn_cells(TpGame *game, const TpSandFlight *flights, size_t count, const char *material,
                    float temperature);

/* Breaks and throws the cells that are softer than its force. A harder one shields those behind. */
bool tp_explode(TpGame *game, TpSandBlast blast);
