/* Filling and painting. A shape is worked out here, as one span for each row, so that a back end
 * needs no geometry and both get exactly the same cells. */
#include "sand/grid.h"

/* Strokes lie within this of the origin, where a float still tells cells apart. */
#define FARTHEST 4e6

/* So that the thinnest stroke has no gaps: no point is further than this from a cell's centre. */
#define LEAST_RADIUS 0.7072

static bool prepare_write(const TpSand *sand, const char *material, const TpSandRect *rect,
                          const double *temperature, Write *write, GError **error)
{
    int id = tp_material_tables_find(sand->desc.tables, material, error);
    if (id < 0)
        return false;
    if (temperature &&
        !(*temperature >= TP_MIN_TEMPERATURE && *temperature <= TP_MAX_TEMPERATURE)) {
        return tp_fail(error, TP_ERROR_INVALID, "the temperature must be from %d to %d °C",
                       TP_MIN_TEMPERATURE, TP_MAX_TEMPERATURE);
    }
    *write = tp_sand_plain_write(sand, id, tp_sand_clip(sand, rect));
    uint32_t thermal = material_word(sand->palette->words, id, TP_MATERIAL_THERMAL);
    if (temperature && !(thermal & TP_THERMAL_FIXED))
        write->heat =
            heat_for(lround((*temperature - TP_ROOM_TEMPERATURE) * TP_WARMTH_PER_DEGREE), thermal);
    return true;
}

bool tp_sand_fill(TpSand *sand, const char *material, const TpSandRect *rect,
                  const double *temperature, GError **error)
{
    if (rect && (rect->width < 0 || rect->height < 0))
        return tp_fail(error, TP_ERROR_INVALID, "a rect's width and height cannot be negative");
    Write write;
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

bool tp_sand_paint(TpSand *sand, const char *material, const TpSandStroke *stroke,
                   const double *temperature, GError **error)
{
    TpSandRect bounds = tp_sand_stroke_bounds(stroke);
    Write write;
    if (!check_stroke(stroke, error) ||
        !prepare_write(sand, material, &bounds, temperature, &write, error))
        return false;

    Capsule capsule = capsule_of(stroke);
    g_autofree uint32_t *spans = g_new(uint32_t, write.height);
    for (uint32_t row = 0; row < write.height; row++) {
        double y = write.y + row - 1.0;
        double first = ceil(capsule_reach(&capsule, y, -1)) + 1;
        double end = floor(capsule_reach(&capsule, y, 1)) + 2;
        spans[row] = (uint32_t)CLAMP(first, write.x, write.x + write.width) |
                     (uint32_t)CLAMP(end, write.x, write.x + write.width) << 16;
    }
    return tp_sand_write(sand, &write, spans, error);
}
