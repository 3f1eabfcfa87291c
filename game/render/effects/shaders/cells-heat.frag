#version 450
/* Each cell in the colour of its temperature. Matter is a little paler than gas, and outlined, so
 * that the scene can be made out where all is equally warm. The first value is 1 to include the
 * background. */
#include "pass.glsl"
#include "cells.glsl"
#include "render/effects/heat-scale.h"

vec3 heat_color(float level)
{
    const vec4 STOPS[HEAT_STOP_COUNT] = HEAT_STOPS;
    vec3 color = STOPS[0].yzw;
    for (int i = 1; i < HEAT_STOP_COUNT; i++) {
        float part = (level * 255.0 - STOPS[i - 1].x) / (STOPS[i].x - STOPS[i - 1].x);
        color = mix(color, STOPS[i].yzw, clamp(part, 0.0, 1.0));
    }
    return color / 255.0;
}

void main()
{
    vec4 traits = traits_at(world);
    vec4 around = traits_around(floor(world) + vec2(0.0, 1.0));
    float edge = abs(solidity_of(traits) - solidity_of(around)) +
                 abs(liquidity_of(traits) - liquidity_of(around));
    float pale = is_gas(traits) ? 0.0 : 0.05 + 0.04 * solidity_of(traits) + min(0.3 * edge, 0.15);
    vec4 color = vec4(mix(heat_color(heat_of(traits)), vec3(1.0), pale), 1.0);
    result = in_grid(world) ? color : frame.background * push.values.x;
}
