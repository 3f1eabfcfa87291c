/* Filling, and all that follows a stroke. A shape is worked out here, as one span for each row, so
 * that a back end needs no geometry and both get exactly the same cells. */
#include "sand/grid.h"
#include "sand/rule/write.h"

TP_SAND_OPERATION(writing, write_run, sand_write_comp);

/* Strokes lie within this of the origin, where a float still tells cells apart. */
#define FARTHEST 4e6

/* So that the thinnest stroke has no gaps: no point is further than this from a cell's centre. */
#define LEAST_RADIUS 0.7072

TpSandWrite tp_sand_plain_write(const TpSand *sand, uint32_t material, TpSandArea area)
{
    return (TpSandWrite){
        .area = area,
        .action = ACTION_PUT,
        .material = material,
        .heat = new_heat(sand->palette->words, material),
        .over = OVER_ANYTHING,
        .chance = TP_CERTAIN,
        /* At tick 0 a cell's shade then depends on its place alone, which snapshots make use of. */
        .key = scramble(sand->tick),
    };
}

static bool record_write(TpSand *sand, const TpSandWrite *write, const uint32_t *spans,
                         GError **error)
{
    TpSandArea area = write->area;
    if (area.width == 0 || area.height == 0)
        return true;
    if (spans && !tp_sand_give_input(sand, spans, area.height, error))
        return false;
    TpSandWork work = {
        .items = runs_in_row(area.x, area.width) * area.height,
        .arguments = {[WRITE_X] = area.x,
                      [WRITE_Y] = area.y,
                      [WRITE_WIDTH] = area.width,
                      [WRITE_HAS_SPANS] = spans != NULL,
                      [WRITE_ACTION] = write->action,
                      [WRITE_MATERIAL] = write->material,
                      [WRITE_HEAT] = write->heat,
                      [WRITE_OVER] = write->over,
                      [WRITE_CHANCE] = write->chance,
                      [WRITE_KEY] = write->key},
        .buffers = {spans ? sand->input : NULL},
    };
    sand->methods->run(sand, &writing, &work);
    sand->revision++;
    return true;
}

bool tp_sand_write(TpSand *sand, const TpSandWrite *write, const uint32_t *spans, GError **error)
{
    return record_write(sand, write, spans, error) && sand->methods->submit(sand, error);
}

bool tp_sand_heat_word(const TpSand *sand, uint32_t material, const double *temperature,
                       uint32_t *heat, GError **error)
{
    Tables tables = sand->palette->words;
    *heat = new_heat(tables, material);
    if (!temperature)
        return true;
    if (!(*temperature >= TP_MIN_TEMPERATURE && *temperature <= TP_MAX_TEMPERATURE)) {
        return tp_fail(error, TP_ERROR_INVALID, "the temperature must be from %d to %d °C",
                       TP_MIN_TEMPERATURE, TP_MAX_TEMPERATURE);
    }
    *heat = heat_for(tables, material,
                     lround((*temperature - TP_ROOM_TEMPERATURE) * TP_WARMTH_PER_DEGREE));
    return true;
}

bool tp_sand_velocity_word(TpVec2 velocity, uint32_t *word, GError **error)
{
    if (!(fabsf(velocity.x) <= TP_SAND_MAX_SPEED && fabsf(velocity.y) <= TP_SAND_MAX_SPEED)) {
        return tp_fail(error, TP_ERROR_INVALID,
                       "a velocity's parts must be within %d cells a second", TP_SAND_MAX_SPEED);
    }
    *word = velocity_of(lroundf(velocity.x * TP_STEP * 256), lroundf(velocity.y * TP_STEP * 256));
    return true;
}

static bool prepare_write(const TpSand *sand, const char *material, const TpSandRect *rect,
                          const double *temperature, TpSandWrite *write, GError **error)
{
    int id = tp_sand_find_material(sand, material, error);
    if (id < 0)
        return false;
    *write = tp_sand_plain_write(sand, id, tp_sand_clip(sand, rect));
    return tp_sand_heat_word(sand, id, temperature, &write->heat, error);
}

bool tp_sand_fill(TpSand *sand, const char *material, const TpSandRect *rect,
                  const double *temperature, GError **error)
{
    if (rect && (rect->width < 0 || rect->height < 0))
        return tp_fail(error, TP_ERROR_INVALID, "a rect's width and height cannot be negative");
    TpSandWrite write;
    return prepare_write(sand, material, rect, temperature, &write, error) &&
           tp_sand_write(sand, &write, NULL, error);
}

static bool check_stroke(const TpSandStroke *stroke, GError **error)
{
    if (!(stroke->radius >= 0 && stroke->radius <= TP_SAND_MAX_RADIUS))
        return tp_fail(error, TP_ERROR_INVALID, "the radius must be from 0 to %d",
                       TP_SAND_MAX_RADIUS);
    const float parts[] = {stroke->from.x, stroke->from.y, stroke->to.x, stroke->to.y};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (!(fabsf(parts[i]) <= FARTHEST))
            return tp_fail(error, TP_ERROR_INVALID, "a stroke must lie within %.0f of the origin",
                           FARTHEST);
    }
    return true;
}

/* A stroke whose ends are the centres of the cells that they lie in. */
typedef struct {
    double x, y;             /* the cell that it starts in */
    double along_x, along_y; /* from there to the cell that it ends in */
    double radius;
} Capsule;

static Capsule capsule_of(const TpSandStroke *stroke)
{
    double x = floorf(stroke->from.x);
    double y = floorf(stroke->from.y);
    return (Capsule){x, y, floorf(stroke->to.x) - x, floorf(stroke->to.y) - y,
                     MAX(stroke->radius, LEAST_RADIUS)};
}

TpSandRect tp_sand_stroke_bounds(const TpSandStroke *stroke)
{
    if (!check_stroke(stroke, NULL))
        return (TpSandRect){0};
    Capsule capsule = capsule_of(stroke);
    int32_t reach = capsule.radius;
    return (TpSandRect){
        capsule.x + MIN(capsule.along_x, 0) - reach,
        capsule.y + MIN(capsule.along_y, 0) - reach,
        fabs(capsule.along_x) + 2 * reach + 1,
        fabs(capsule.along_y) + 2 * reach + 1,
    };
}

/* The farthest that the capsule reaches along row `y`, to the left (-1) or the right (1). The disc
 * that reaches farthest is the one whose rim runs along the stroke there, or else an end's. */
static double capsule_reach(const Capsule *capsule, double y, double side)
{
    double part = side * capsule->along_x > 0;
    if (capsule->along_y != 0) {
        double length = hypot(capsule->along_x, capsule->along_y);
        double rise =
            side * capsule->radius * capsule->along_x / copysign(length, capsule->along_y);
        part = CLAMP((y + rise - capsule->y) / capsule->along_y, 0, 1);
    }
    double height = capsule->y + part * capsule->along_y - y;
    double half_chord = sqrt(MAX(0, capsule->radius * capsule->radius - height * height));
    return capsule->x + part * capsule->along_x + side * half_chord;
}

/* Records the write, for the cells of the stroke. */
static bool follow_stroke(TpSand *sand, TpSandWrite write, const TpSandStroke *stroke,
                          GError **error)
{
    if (!check_stroke(stroke, error))
        return false;
    TpSandRect bounds = tp_sand_stroke_bounds(stroke);
    TpSandArea area = write.area = tp_sand_clip(sand, &bounds);
    Capsule capsule = capsule_of(stroke);
    g_autofree uint32_t *spans = g_new(uint32_t, area.height);
    for (uint32_t row = 0; row < area.height; row++) {
        double y = area.y + row - BORDER;
        double first = ceil(capsule_reach(&capsule, y, -1)) + BORDER;
        double end = floor(capsule_reach(&capsule, y, 1)) + BORDER + 1;
        spans[row] = (uint32_t)CLAMP(first, area.x, area.x + area.width) |
                     (uint32_t)CLAMP(end, area.x, area.x + area.width) << 16;
    }
    return record_write(sand, &write, spans, error);
}

bool tp_sand_paint(TpSand *sand, const char *material, const TpSandStroke *stroke,
                   const double *temperature, GError **error)
{
    TpSandWrite write;
    return prepare_write(sand, material, NULL, temperature, &write, error) &&
           follow_stroke(sand, write, stroke, error) && sand->methods->submit(sand, error);
}

bool tp_sand_dig(TpSand *sand, const TpSandStroke *stroke, float strength, GError **error)
{
    return tp_sand_dig_sparing(sand, stroke, strength, 0, error);
}

bool tp_sand_dig_sparing(TpSand *sand, const TpSandStroke *stroke, float strength, unsigned spared,
                         GError **error)
{
    if (!(strength >= 0 && strength <= TP_MAX_HARDNESS))
        return tp_fail(error, TP_ERROR_INVALID, "the strength must be from 0 to %d",
                       TP_MAX_HARDNESS);
    TpSandWrite write = tp_sand_plain_write(sand, AIR, (TpSandArea){0});
    write.over = OVER_SOFTER + lroundf(strength * TP_HARDNESS_STEPS);
    write.over |= (spared & TP_NATURE_KIND) << OVER_SPARED_SHIFT;
    return follow_stroke(sand, write, stroke, error) && sand->methods->submit(sand, error);
}

bool tp_sand_heat(TpSand *sand, const TpSandStroke *stroke, float degrees, GError **error)
{
    if (!(fabsf(degrees) <= TP_MAX_TEMPERATURE)) {
        return tp_fail(error, TP_ERROR_INVALID, "the degrees must be from -%d to %d",
                       TP_MAX_TEMPERATURE, TP_MAX_TEMPERATURE);
    }
    TpSandWrite write = {.action = ACTION_HEAT,
                         .heat = lroundf(degrees * TP_WARMTH_PER_DEGREE),
                         .over = OVER_ANYTHING,
                         .chance = TP_CERTAIN};
    return follow_stroke(sand, write, stroke, error) && sand->methods->submit(sand, error);
}

bool tp_sand_throw(TpSand *sand, const TpSandStroke *stroke, TpVec2 velocity, GError **error)
{
    TpSandWrite write = {.action = ACTION_THROW,
                         .over = OVER_KINDS | KIND_LIQUID | KIND_POWDER,
                         .chance = TP_CERTAIN};
    uint32_t word = 0;
    if (!tp_sand_velocity_word(velocity, &word, error) ||
        !follow_stroke(sand, write, stroke, error))
        return false;
    tp_sand_launch(sand, word);
    return sand->methods->submit(sand, error);
}
