#include "physics/3d/physics3d.h"

TP_COMPONENT(Collider3D,
             TP_FIELD(shape, .choices = "box|sphere|capsule|plane|mesh",
                      .help = "A plane has no end; a mesh is that of the entity's Mesh"),
             TP_FIELD(size, .initial = {1, 1, 1}, .unit = "m", .short_names = "w|h|d",
                      .help = "The diameter of a sphere or a capsule is its width"),
             TP_FIELD(offset, .unit = "m"),
             TP_FIELD(is_trigger, .help = "Notices overlaps, and neither pushes nor is pushed"),
             TP_FIELD(layer, .initial = 1, .control = TP_CONTROL_BITS,
                      .help = "The layers that it is on"),
             TP_FIELD(mask, .initial = UINT32_MAX, .control = TP_CONTROL_BITS,
                      .help = "The layers that it meets"),
             TP_FIELD(friction, .initial = 0.6, .min = 0, .help = "0 is ice, and 1 is rubber"));

TP_COMPONENT(RigidBody3D, TP_FIELD(velocity, .unit = "m/s", .short_names = "vx|vy|vz"),
             TP_FIELD(angular_velocity, .unit = "°/s", .help = "About each axis of the world"),
             TP_FIELD(acceleration, .unit = "m/s²", .help = "Besides gravity"),
             TP_FIELD(mass, .initial = 1, .min = 0, .unit = "kg"),
             TP_FIELD(bounciness, .min = 0, .max = 1,
                      .help = "The share of its speed that a collision gives back"),
             TP_FIELD(is_static, .help = "Neither falls nor is pushed"),
             TP_FIELD(is_kinematic, .help = "Keeps its velocities, whatever it meets"),
             TP_FIELD(gravity_scale, .initial = 1),
             TP_FIELD(drag, .min = 0, .unit = "/s", .help = "How fast its speed and spin fade"),
             TP_FIELD(fixed_rotation, .help = "Collisions do not turn it"),
             TP_FIELD(is_bullet, .help = "Never passes through a dynamic body, at some cost"),
             TP_FIELD(never_sleeps));

TpEntity tp_mover3d_of(const TpWorld *world, TpEntity entity)
{
    TpEntity kinematic = 0;
    for (TpEntity each = entity; each; each = tp_parent(world, each)) {
        const RigidBody3D *rigid = tp_get(world, each, RigidBody3D);
        if (!rigid || rigid->is_static || !tp_has(world, each, Transform3D))
            continue;
        if (!rigid->is_kinematic)
            return each;
        kinematic = kinematic ?: each;
    }
    return kinematic;
}
