#include <tephra/wires.h>

#define CIRCLE_SIDES 32
#define PLANE_REACH 4 /* metres of a plane that are shown, each way */

TP_SETTINGS(TpWire, TP_FIELD(shape, .choices = "box|sphere|capsule|plane|frustum|rays"),
            TP_FIELD(role, .choices = "bounds|static|kinematic|dynamic|trigger|reach"),
            TP_FIELD(size), TP_FIELD(offset));

static void line(GArray *ends, TpVec3 from, TpVec3 to)
{
    g_array_append_vals(ends, (TpVec3[]){from, to}, 2);
}

/* From `first` towards `second`, which are radii at a right angle. */
static void arc(GArray *ends, TpVec3 centre, TpVec3 first, TpVec3 second, int sides)
{
    TpVec3 last = tp_vec3_add(centre, first);
    for (int i = 1; i <= sides; i++) {
        float angle = (float)(2 * G_PI * i / CIRCLE_SIDES);
        TpVec3 next = tp_vec3_add(centre, tp_vec3_add(tp_vec3_scale(first, cosf(angle)),
                                                      tp_vec3_scale(second, sinf(angle))));
        line(ends, last, next);
        last = next;
    }
}

/* A bit of `number` for each axis. */
static TpVec3 corner(TpVec3 half, unsigned number)
{
    return (TpVec3){number & 1 ? half.x : -half.x, number & 2 ? half.y : -half.y,
                    number & 4 ? half.z : -half.z};
}

static void box(GArray *ends, TpVec3 half)
{
    for (unsigned from = 0; from < 8; from++) {
        for (unsigned axis = 1; axis < 8; axis *= 2) {
            if (!(from & axis))
                line(ends, corner(half, from), corner(half, from | axis));
        }
    }
}

/* `straight` is half the distance between the centres of its caps. */
static void capsule(GArray *ends, float radius, float straight)
{
    TpVec3 across[] = {{radius, 0, 0}, {0, 0, radius}};
    for (int side = -1; side <= 1; side += 2) {
        TpVec3 centre = {0, side * straight, 0};
        if (straight > 0 || side > 0)
            arc(ends, centre, across[0], across[1], CIRCLE_SIDES);
        for (int i = 0; i < 2; i++) {
            arc(ends, centre, across[i], (TpVec3){0, side * radius, 0}, CIRCLE_SIDES / 2);
            TpVec3 out = tp_vec3_scale(across[i], side);
            if (straight > 0)
                line(ends, tp_vec3_add(out, centre), tp_vec3_subtract(out, centre));
        }
    }
}

static void plane(GArray *ends)
{
    for (int i = 2 - PLANE_REACH; i < PLANE_REACH; i += 2) {
        line(ends, (TpVec3){i, 0, -PLANE_REACH}, (TpVec3){i, 0, PLANE_REACH});
        line(ends, (TpVec3){-PLANE_REACH, 0, i}, (TpVec3){PLANE_REACH, 0, i});
    }
    line(ends, (TpVec3){0}, TP_UP);
}

static void frustum(GArray *ends, TpVec3 size)
{
    static const unsigned around[] = {0, 1, 3, 2, 0};
    TpVec3 half = {size.x / 2, size.y / 2, size.z};
    for (int i = 0; i < 4; i++) {
        line(ends, (TpVec3){0}, corner(half, around[i]));
        line(ends, corner(half, around[i]), corner(half, around[i + 1]));
    }
    /* A roof, to show which way is up. */
    TpVec3 ridge = {0, half.y * 1.4f, -size.z};
    line(ends, (TpVec3){-half.y / 2, half.y, -size.z}, ridge);
    line(ends, (TpVec3){half.y / 2, half.y, -size.z}, ridge);
}

static void rays(GArray *ends, TpVec3 size)
{
    float radius = size.x / 2;
    arc(ends, (TpVec3){0}, (TpVec3){radius, 0, 0}, (TpVec3){0, radius, 0}, CIRCLE_SIDES);
    for (int i = 0; i < 6; i++) {
        TpVec3 start = {radius * cosf(i * (float)G_PI / 3), radius * sinf(i * (float)G_PI / 3), 0};
        line(ends, start, (TpVec3){start.x, start.y, -size.z});
    }
}

void tp_wire_lines(const TpWire *wire, const Transform3D *place, GArray *ends)
{
    TpVec3 scale = wire->role == TP_WIRE_REACH ? (TpVec3){1, 1, 1} : place->scale;
    TpVec3 size = tp_vec3_multiply(wire->size, scale);
    float radius = fabsf(size.x) / 2;
    guint first = ends->len;
    if (wire->shape == TP_WIRE_SPHERE)
        capsule(ends, radius, 0);
    else if (wire->shape == TP_WIRE_CAPSULE)
        capsule(ends, radius, fmaxf(fabsf(size.y) / 2 - radius, 0));
    else if (wire->shape == TP_WIRE_PLANE)
        plane(ends);
    else if (wire->shape == TP_WIRE_FRUSTUM)
        frustum(ends, size);
    else if (wire->shape == TP_WIRE_RAYS)
        rays(ends, size);
    else
        box(ends, tp_vec3_scale(size, 0.5f));

    TpVec3 offset = tp_vec3_multiply(wire->offset, scale);
    TpQuat rotation = tp_quat_normalize(place->rotation);
    for (guint i = first; i < ends->len; i++) {
        TpVec3 *end = &g_array_index(ends, TpVec3, i);
        *end = tp_vec3_add(place->position, tp_quat_rotate(rotation, tp_vec3_add(*end, offset)));
    }
}

TpColor tp_wire_color(TpWireRole role)
{
    static const TpColor colors[] = {
        [TP_WIRE_BOUNDS] = {255, 163, 72, 255},     [TP_WIRE_STATIC] = {70, 170, 255, 255},
        [TP_WIRE_KINEMATIC] = {255, 130, 255, 255}, [TP_WIRE_DYNAMIC] = {60, 255, 110, 255},
        [TP_WIRE_TRIGGER] = {255, 165, 50, 255},    [TP_WIRE_REACH] = {255, 255, 255, 255},
    };
    return colors[MIN(role, TP_WIRE_REACH)];
}
