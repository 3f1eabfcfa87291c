/* How light acts on a colour, for sprites and sand alike. Lights add up in a linear light map,
 * while colours are sRGB, which squaring and the square root stand in for well enough. */

float brightest(vec3 color)
{
    return max(color.r, max(color.g, color.b));
}

vec3 light_from(vec4 light_map_texel)
{
    return sqrt(light_map_texel.rgb);
}

/* Leaves a colour within `white` alone. One past it keeps its hue, and only slowly pales. */
vec3 exposed(vec3 color, float white)
{
    float over = max(brightest(color) / max(white, 1e-4) - 1.0, 0.0);
    return mix(color / (1.0 + over), vec3(white), over / (over + 2.0));
}
