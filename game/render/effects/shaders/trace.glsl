/* Follows one ray from a lamp through the cells, and fills its column of the shadow map. With
 * TINTED, what is translucent colours the light. */
#include "common.glsl"
#include "cells.glsl"
#include "lamps.glsl"

layout(local_size_x = 64) in;
layout(rgba8, binding = EFFECTS_BINDING_IMAGE) writeonly uniform image2D shadows;

/* Optical depths of one cell. A wall casts a full shadow however thin it is, yet its face is lit a
 * few cells deep, as if it were seen at a slant. */
const float WALL = 7.0;
const float FACE = 0.22;
const float CLEAR = 0.045;

/* Cells around a lamp that cast no shadow, so that one may hang on a wall. */
const float CLEARANCE = 1.5;

/* Of a cosine: the rays beside a cone, which blurring still reads. */
const float CONE_MARGIN = 0.05;

vec3 murk_at(vec2 point, vec4 traits)
{
#ifndef TINTED
    return vec3(0.4 * CLEAR * liquidity_of(traits));
#else
    vec4 color = color_around(point);
    float cover = max(color.a - solidity_of(traits) - glow_of(traits), 0.0);
    vec3 hue = color.rgb / max(brightest(color.rgb), 0.5 * color.a + 1e-3);
    return CLEAR * cover * (1.0 - 0.85 * hue);
#endif
}

/* The distances between which a ray is in the grid. Outside the lamp's cone there are none. */
vec2 stretch_of(TpLamp lamp, vec2 direction)
{
    vec2 slope = 1.0 / direction; /* no ray is along an axis */
    vec2 low = -lamp.position * slope;
    vec2 high = (frame.grid - lamp.position) * slope;
    vec2 entry = min(low, high);
    vec2 leave = max(low, high);
    bool in_cone = dot(direction, lamp.heading) > lamp.cone_outside - CONE_MARGIN;
    return vec2(max(max(entry.x, entry.y), CLEARANCE), in_cone ? min(leave.x, leave.y) : 0.0);
}

void main()
{
    TpLamp lamp = lamps[FIRST_LAMP + gl_GlobalInvocationID.y];
    float angle = (float(gl_GlobalInvocationID.x) + 0.5) / float(imageSize(shadows).x) * TURN;
    vec2 direction = vec2(cos(angle), sin(angle));
    float strides = ceil(lamp.radius / BAND_ROWS);
    float stride = lamp.radius / BAND_ROWS / strides;
    vec2 stretch = stretch_of(lamp, direction);

    vec3 beyond = vec3(0.0); /* optical depth for what lies behind all that the ray has met */
    vec3 seen = vec3(0.0);   /* for the cell that it is in */
    float away = 0.0;
    for (float row = 0.0; row < BAND_ROWS; row++) {
        for (float i = 0.0; i < strides && away < stretch.y && seen.g < 9.0; i++) {
            away += stride;
            vec2 point = lamp.position + direction * away;
            float depth = away > stretch.x && away < stretch.y ? stride : 0.0;
            vec4 traits = traits_around(point);
            float blocking = blocking_of(traits);
            vec3 murk = murk_at(point, traits);
            beyond += depth * (WALL * blocking * blocking + murk);
            seen = depth * blocking > 0.1 * stride ? min(seen + depth * FACE, beyond) : beyond;
        }
        seen = away < stretch.y ? seen : beyond;
        ivec2 texel = ivec2(gl_GlobalInvocationID.x, gl_GlobalInvocationID.y * BAND_ROWS + row);
        imageStore(shadows, texel, vec4(exp(-0.5 * seen), 1.0));
    }
}
