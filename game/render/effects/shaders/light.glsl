/* How light acts on a colour, for sprites and sand alike. Lights add up linearly, while colours
 * and the finished light map are sRGB, which the square root stands in for well enough. */

/* The most that light multiplies a colour by. In a byte, 1 is then exactly 100. */
const float LIGHT_RANGE = 2.55;

float brightest(vec3 color)
{
    return max(color.r, max(color.g, color.b));
}

vec3 light_from(vec4 light_map_texel)
{
    return light_map_texel.rgb * LIGHT_RANGE;
}

/* Leaves a colour within `white` alone. One past it keeps its hue, and only slowly pales. */
vec3 exposed(vec3 color, float white)
{
    float over = max(brightest(color) / max(white, 1e-4) - 1.0, 0.0);
    return mix(color / (1.0 + over), vec3(white), over / (over + 2.0));
}
