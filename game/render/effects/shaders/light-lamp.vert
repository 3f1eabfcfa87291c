#version 450
/* Six vertices for each lamp of a batch: the square around it, within the light map. */
#include "common.glsl"
#include "lamps.glsl"

layout(location = 0) out vec2 offset; /* from the lamp, in radii */
layout(location = 1) flat out vec4 power; /* then its place in the batch */
layout(location = 2) flat out vec4 cone;

void main()
{
    uint place = uint(gl_VertexIndex) / 6u;
    uint corner = 0x321210u >> uint(gl_VertexIndex) % 6u * 4u;
    TpLamp lamp = lamps[FIRST_LAMP + place];
    vec2 point = lamp.position + (vec2(corner & 1u, corner >> 1 & 1u) * 2.0 - 1.0) * lamp.radius;
    point = clamp(point, push.world.xy, push.world.zw);

    offset = (point - lamp.position) / lamp.radius;
    power = vec4(lamp.power.rgb, place);
    cone = vec4(lamp.heading, lamp.cone_outside, lamp.cone_inside);
    gl_Position = vec4((point - push.world.xy) / (push.world.zw - push.world.xy) * 2.0 - 1.0, 0, 1);
}
