#include <tephra/character.h>
#include <tephra/physics.h>

TP_COMPONENT(Velocity, TP_FIELD(linear, .unit = "px/s", .short_names = "vx|vy"),
             TP_FIELD(angular, .unit = "°/s", .help = "Anticlockwise"));

TP_COMPONENT(Collider,
             TP_FIELD(shape, .choices = "box|circle|capsule|polygon|chain",
                      .help = "Arcade physics has boxes and circles"),
             TP_FIELD(size, .initial = {32, 32}, .unit = "px", .short_names = "w|h",
                      .help = "A circle's diameter is its width"),
             TP_FIELD(offset, .unit = "px"),
             TP_FIELD(is_trigger, .help = "Notices overlaps, and neither pushes nor is pushed"),
             TP_FIELD(layer, .initial = 1, .control = TP_CONTROL_BITS,
                      .help = "The layers that it is on"),
             TP_FIELD(mask, .initial = UINT32_MAX, .control = TP_CONTROL_BITS,
                      .help = "The layers that it meets"),
             TP_FIELD(friction, .initial = 0.4, .min = 0, .help = "0 is ice, and 1 is rubber"),
             TP_FIELD(is_one_way, .help = "Stops only what lands on it from above"),
             TP_FIELD(points, .element = TP_KIND_VEC2, .unit = "px",
                      .help = "Of a polygon, or of a chain, which is solid on its left"));

TP_COMPONENT(RigidBody, TP_FIELD(velocity, .unit = "px/s", .short_names = "vx|vy"),
             TP_FIELD(acceleration, .unit = "px/s²", .help = "Besides gravity"),
             TP_FIELD(mass, .initial = 1, .min = 0, .unit = "kg"),
             TP_FIELD(bounciness, .min = 0, .max = 1,
                      .help = "The share of its speed that a collision gives back"),
             TP_FIELD(is_static, .help = "Neither falls nor is pushed"),
             TP_FIELD(is_kinematic, .help = "Keeps its velocities, whatever it meets"),
             TP_FIELD(gravity_scale, .initial = 1),
             TP_FIELD(drag, .min = 0, .unit = "/s", .help = "How fast its speed and spin fade"),
             TP_FIELD(angular_velocity, .unit = "°/s", .help = "Anticlockwise; rigid physics only"),
             TP_FIELD(fixed_rotation, .help = "Collisions do not turn it"),
             TP_FIELD(is_bullet, .help = "Never passes through a moving body, at some cost"),
             TP_FIELD(never_sleeps));

TP_COMPONENT(Joint, TP_FIELD(kind, .choices = "hinge|distance|slider|weld"),
             TP_FIELD(other, .help = "The body that it is tied to; with none, the world"),
             TP_FIELD(anchor, .unit = "px"),
             TP_FIELD(other_anchor, .unit = "px", .help = "Distance: in the other's space"),
             TP_FIELD(axis, .initial = {1, 0}, .help = "Slider: the way that it moves"),
             TP_FIELD(length, .min = 0, .unit = "px", .help = "Distance: 0 keeps the first one"),
             TP_FIELD(limits, .control = TP_CONTROL_RANGE,
                      .help = "In degrees or pixels; none if equal"),
             TP_FIELD(motor_speed, .help = "Degrees or pixels a second"),
             TP_FIELD(motor_force, .min = 0, .help = "The most force or torque; 0 for no motor"),
             TP_FIELD(frequency, .min = 0, .unit = "Hz", .help = "Distance and weld: a spring"),
             TP_FIELD(damping, .initial = 0.5, .min = 0, .help = "Of the spring; 1 is critical"),
             TP_FIELD(collide, .help = "The two bodies still meet"));

TP_COMPONENT(CharacterController, TP_FIELD(speed, .initial = 80, .min = 0, .unit = "px/s"),
             TP_FIELD(acceleration, .initial = 900, .min = 0, .unit = "px/s²"),
             TP_FIELD(air_control, .initial = 0.6, .min = 0, .max = 1,
                      .help = "The share of its acceleration that it has off the ground"),
             TP_FIELD(jump_height, .initial = 36, .min = 0, .unit = "px"),
             TP_FIELD(step_height, .initial = 4, .min = 0, .unit = "px",
                      .help = "The highest ledge that it walks up"),
             TP_FIELD(max_slope, .initial = 55, .min = 0, .max = 89, .unit = "°"),
             TP_FIELD(swim_speed, .initial = 50, .min = 0, .unit = "px/s"),
             TP_FIELD(plough_speed, .initial = 45, .min = 0, .unit = "px/s"),
             TP_FIELD(escape_speed, .initial = 40, .min = 0, .unit = "px/s",
                      .help = "How fast it gets out when it is buried"),
             TP_FIELD(push_force, .initial = 1500, .min = 0, .unit = "kg px/s²"),
             TP_FIELD(mass, .initial = 0.1, .min = 0, .unit = "kg",
                      .help = "What it weighs on the body that it stands on"),
             TP_FIELD(move, .min = -1, .max = 1,
                      .help = "Where it wants to go; up swims, and down drops through a platform"),
             TP_FIELD(jump, .help = "Jumps once, if it can"),
             TP_FIELD(plough, .help = "Throws aside the powder that it walks into"),
             TP_FIELD(velocity, .unit = "px/s"), TP_FIELD(on_ground), TP_FIELD(is_swimming),
             TP_FIELD(is_buried), TP_FIELD(is_ploughing));

TP_COMPONENT(KeyboardPlayer);
