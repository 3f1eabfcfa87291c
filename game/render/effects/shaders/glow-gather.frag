#version 450
/* The light that a square of cells gives off, and in alpha the share of light that gets through it.
 * Values: the square's side, and the taps along it. */
#include "pass.glsl"
#include "cells.glsl"

/* The optical depth of a wall one cell thick. */
const float WALL = 2.0;

vec2 tap(float number)
{
    float taps = push.values.y;
    float row = floor((number + 0.5) / taps);
    return world + ((vec2(number - row * taps, row) + 0.5) / taps - 0.5) * push.values.x;
}

void main()
{
    float side = push.values.x;
    float count = push.values.y * push.values.y;
    bool touches_grid = all(greaterThan(world, vec2(-0.5 * side))) &&
                        all(lessThan(world, frame.grid + 0.5 * side));

    /* The colour is that of the brightest tap, which saves reading it for all the others. */
    vec2 sum = vec2(0.0);
    vec3 best = vec3(world, 0.0);
    for (float i = 0.0; i < count && touches_grid; i++) {
        vec2 point = tap(i);
        vec4 traits = in_grid(point) ? traits_around(point) : vec4(0.0);
        sum += vec2(glow_of(traits), blocking_of(traits) - glow_of(traits)) / count;
        best = glow_of(traits) > best.z ? vec3(point, glow_of(traits)) : best;
    }
    vec3 hue = color_around(best.xy).rgb;
    hue /= max(brightest(hue), 1e-3);

    /* A spark should be seen beside a lake of lava, so faint light is favoured. */
    result = vec4(hue * mix(hue, vec3(1.0), 0.35) * sum.x * inversesqrt(sum.x + 0.03),
                  exp(-WALL * side * max(sum.y, 0.0)));
}
