#version 450
/* The gases alone, averaged over two by two cells, for cells-shaded.frag to blur. */
#include "pass.glsl"
#include "cells.glsl"

void main()
{
    result = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 point = world + vec2(i & 1, i >> 1) - 0.5;
        if (in_grid(point) && is_gas(traits_at(point)))
            result += 0.25 * color_at(point);
    }
}
