#version 450
/* Each cell in its own colour, lit. */
#include "layer.glsl"

void main()
{
    float inside = in_grid(world) ? 1.0 : 0.0;
    result = layer_with(color_at(world) * inside, glow_of(traits_at(world)) * inside);
}
