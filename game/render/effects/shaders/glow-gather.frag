#version 450
/* The light that a square of cells gives off, and in alpha the share of light that gets through it.
 * Values: the square's side, and the taps along it. */
#include "pass.glsl"
#include "cells.glsl"

/* The optical depth of a wall one cell thick. */
const float WALL = 2.0;

void main()
{
    float side = push.values.x;
    float taps = push.values.y;
    bool touches_grid = all(greaterThan(world, vec2(-0.5 * side))) &&
                        all(lessThan(world, frame.grid + 0.5 * side));
    vec4 sum = vec4(0.0);
    for (float y = 0.5; y < taps && touches_grid; y++) {
        for (float x = 0.5; x < taps; x++) {
            vec2 point = world + (vec2(x, y) / taps - 0.5) * side;
            vec4 traits = in_grid(point) ? traits_around(point) : vec4(0.0);
            vec3 hue = color_around(point).rgb;
            hue /= max(brightest(hue), 1e-3);
            sum += vec4(hue * mix(hue, vec3(1.0), 0.35) * glow_of(traits), blocking_of(traits) - glow_of(traits));
        }
    }
    sum /= taps * taps;

    /* A spark should be seen beside a lake of lava, so faint light is favoured. */
    result = vec4(sum.rgb * inversesqrt(brightest(sum.rgb) + 0.03),
                  exp(-WALL * side * max(sum.a, 0.0)));
}
