/* A pile of cubes, and a wizard who lifts them. Space lets them go, and casts the spell again. */
#include <tephra/tephra.h>

/* Holds a body at a height, and swirls it round the middle of the world. */
typedef struct {
    float height;
    float stiffness;
    float swirl;
} Levitate;

TP_COMPONENT(Levitate, TP_FIELD(height, .initial = 3, .min = 0, .max = 20, .unit = "m"),
             TP_FIELD(stiffness, .initial = 6, .help = "How hard it is pulled to that height"),
             TP_FIELD(swirl, .initial = 2, .unit = "m/s"));

static void levitate(TpGame *game, float dt)
{
    TpRows rows = tp_query(game, .with = {TP_ID(Levitate), TP_ID(Transform3D), TP_ID(RigidBody3D)});
    while (tp_rows_next(&rows)) {
        const Levitate *spell = tp_column(&rows, Levitate);
        const Transform3D *transform = tp_column(&rows, Transform3D);
        RigidBody3D *body = tp_column(&rows, RigidBody3D);
        for (uint32_t i = 0; i < rows.count; i++) {
            TpVec3 at = transform[i].position;
            TpVec3 around = tp_vec3_normalize(tp_vec3_cross(TP_UP, at));
            TpVec3 wanted = tp_vec3_add(tp_vec3_scale(around, spell[i].swirl),
                                        (TpVec3){-at.x / 5, spell[i].height - at.y, -at.z / 5});
            TpVec3 steered = tp_vec3_mix(body[i].velocity, wanted, spell[i].stiffness * dt);
            body[i].velocity = tp_vec3_add_scaled(steered, tp_gravity3d(game), -dt);
        }
    }
}

TP_SYSTEM(Levitation, .fixed_update = levitate);

static TpEntity add_shape(TpGame *game, TpMeshShape shape, TpVec3 position, TpColor color)
{
    TpEntity entity = tp_create(game, TP_TYPES(TP_ID(Transform3D), TP_ID(Mesh)));
    tp_get(game, entity, Transform3D)->position = position;
    tp_get(game, entity, Mesh)->shape = shape;
    tp_get(game, entity, Mesh)->color = color;
    return entity;
}

static void build_stage(TpGame *game)
{
    TpEntity ground = add_shape(game, TP_MESH_PLANE, (TpVec3){0}, (TpColor){110, 140, 100, 255});
    tp_get(game, ground, Transform3D)->scale = (TpVec3){200, 1, 200};
    tp_add(game, ground, Collider3D)->shape = TP_COLLIDER3D_PLANE;

    TpEntity wizard =
        add_shape(game, TP_MESH_CAPSULE, (TpVec3){-6, 1, 2}, (TpColor){90, 70, 200, 255});
    tp_set_name(game, wizard, "Wizard");
    TpEntity orb =
        add_shape(game, TP_MESH_SPHERE, (TpVec3){0.9f, 1, 0}, (TpColor){170, 230, 255, 255});
    tp_get(game, orb, Transform3D)->scale = (TpVec3){0.4f, 0.4f, 0.4f};
    tp_get(game, orb, Mesh)->glow = 1;
    tp_add(game, orb, PointLight)->color = (TpColor){120, 200, 255, 255};
    tp_set_parent(game, orb, wizard, NULL);

    TpEntity sun = tp_create(game, TP_TYPES(TP_ID(Sun)));
    tp_add(game, sun, Transform3D)->rotation = tp_quat_looking((TpVec3){2, -2.5f, -1});

    Transform3D *eye = tp_add(game, tp_create(game, TP_TYPES(TP_ID(Camera3D))), Transform3D);
    eye->position = (TpVec3){3, 5, 12};
    tp_transform3d_look_at(eye, (TpVec3){-1, 2.5f, 0});
}

enum {
    LAYERS = 4,
    CUBES = 4 * 4 + 3 * 3 + 2 * 2 + 1
};

static void build_pile(TpGame *game, TpEntity *cubes)
{
    for (int side = LAYERS; side > 0; side--) {
        for (int i = 0; i < side * side; i++) {
            int row = i / side;
            float middle = (side - 1) / 2.0f;
            TpVec3 at = {(i % side - middle) * 1.05f, LAYERS - side + 0.5f, (row - middle) * 1.05f};
            TpColor color = {240, tp_random_int(game, 90, 200), 60, 255};
            TpEntity cube = add_shape(game, TP_MESH_CUBE, at, color);
            tp_add(game, cube, Collider3D);
            tp_add(game, cube, RigidBody3D);
            *cubes++ = cube;
        }
    }
}

int main(int argc, char **argv)
{
    TpGame *game = tp_open(.title = "Cubes", .argv = argv);
    TpEntity cubes[CUBES];
    build_stage(game);
    build_pile(game, cubes);

    bool has_cast = false;
    while (tp_running(game)) {
        tp_poll_input(game);
        if (tp_input(game)->keys[TP_KEY_SPACE].pressed || (!has_cast && tp_time(game) >= 2)) {
            has_cast = true;
            for (int i = 0; i < CUBES; i++) {
                if (tp_has(game, cubes[i], Levitate))
                    tp_remove(game, cubes[i], Levitate);
                else if (tp_alive(game, cubes[i]))
                    tp_add(game, cubes[i], Levitate)->height = 2 + 4.0f * i / CUBES;
            }
        }
        tp_update(game);
        tp_render(game);
    }
    return tp_close(game);
}
