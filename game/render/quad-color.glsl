/* Every kind of quad, so that any mix of them is one draw. With PLAIN it leaves out shapes and
 * smoothing, and with SOLID textures too, for a software device runs each branch whether a quad
 * takes it or not. */
#include "quad-bits.h"

layout(binding = 2) uniform sampler2D sheet;

#ifdef LIT
#include "quad-push.glsl"
#include "render/effects/shaders/light.glsl"
layout(binding = 3) uniform sampler2D light_map;
#endif

#ifdef SCREEN
#include "quad-push.glsl"
layout(location = 2) flat in vec2 box; /* the quad's size */
#endif

layout(location = 0) in vec2 across;
layout(location = 1) flat in uvec4 look; /* width over height, colour, origin, extent */

layout(location = 0) out vec4 result;

vec4 premultiplied(uint bytes)
{
    vec4 color = unpackUnorm4x8(bytes);
    return vec4(color.rgb * color.a, color.a);
}

vec2 pair(uint word)
{
    return vec2(word & QUAD_SIDE_MASK, word >> QUAD_SIDE_BITS & QUAD_SIDE_MASK);
}

/* Clamped, so that a neighbour in the sheet never bleeds in at an edge. */
vec2 texel()
{
    vec2 size = pair(look.w) + 1.0;
    vec2 within = (look.z & QUAD_TRANSPOSED) != 0u ? across.yx : across;
    return pair(look.z) + clamp(within * size, vec2(0.5), size - 0.5);
}

/* `point` runs from -1 to 1, and changes by `along_x` and `along_y` from pixel to pixel. */
vec4 shape(vec4 fill, vec2 point, vec2 along_x, vec2 along_y)
{
    uint form = look.w & QUAD_FORM;
    if (form == QUAD_CHECKS)
        return (point.x < 0.0) == (point.y < 0.0) ? vec4(1, 0, 1, 1) : vec4(0, 0, 0, 1);

    vec2 stretch = vec2(form == QUAD_CAPSULE ? uintBitsToFloat(look.x) : 1.0, 1.0);
    point = sign(point) * max(abs(point) * stretch - (stretch - 1.0), 0.0);
    vec2 outwards = length(point) > 1e-6 ? normalize(point) : vec2(0.0, 1.0);
    float reach = 1.0;
    if (form > QUAD_CHECKS) {
        float sector = radians(360.0) / float(form);
        float angle = (floor(atan(outwards.x, -outwards.y) / sector) + 0.5) * sector;
        outwards = vec2(sin(angle), -cos(angle));
        reach = cos(sector / 2.0);
    }

    float depth = reach - dot(point, outwards);
    float pixel = length(vec2(dot(along_x * stretch, outwards), dot(along_y * stretch, outwards)));
    float outline = float(look.w >> QUAD_OUTLINE_SHIFT & QUAD_OUTLINE_WHOLE) / QUAD_OUTLINE_WHOLE;
    vec2 covered = clamp(vec2(depth, depth - outline) / max(pixel, 1e-9) + 0.5, 0.0, 1.0);
    return fill * covered.y + premultiplied(look.z) * (covered.x - covered.y);
}

#ifdef SCREEN
vec4 rounded_box(vec4 fill)
{
    uint lengths = look.w >> QUAD_OUTLINE_SHIFT;
    float radius = min(float(lengths >> QUAD_BOX_BITS & QUAD_BOX_MASK), min(box.x, box.y) / 2.0);
    vec2 past = abs(across - 0.5) * box - box / 2.0 + radius;
    float depth = radius - length(max(past, 0.0)) - min(max(past.x, past.y), 0.0);
    vec2 depths = vec2(depth, depth - float(lengths & QUAD_BOX_MASK));
    vec2 covered = clamp(depths / push.pixel + 0.5, 0.0, 1.0);
    return fill * covered.y + premultiplied(look.z) * (covered.x - covered.y);
}
#endif

void main()
{
    uint kind = look.w & QUAD_KIND;
    result = premultiplied(look.y);
#ifdef PLAIN
    if (kind == QUAD_NEAREST)
        result *= texelFetch(sheet, ivec2(texel()), 0);
#elif !defined(SOLID)
    vec2 point = across * 2.0 - 1.0;
    vec2 along_x = dFdx(point);
    vec2 along_y = dFdy(point);
    if (kind == QUAD_NEAREST)
        result *= texelFetch(sheet, ivec2(texel()), 0);
    else if (kind == QUAD_SMOOTH)
        result *= textureLod(sheet, texel() / vec2(textureSize(sheet, 0)), 0.0);
#ifdef SCREEN
    else if (kind == QUAD_SHAPE && (look.w & QUAD_FORM) == QUAD_BOX)
        result = rounded_box(result);
#endif
    else if (kind == QUAD_SHAPE)
        result = shape(result, point, along_x, along_y);
#endif
    /* Premultiplied, light that covers nothing is added. */
    if ((look.w & QUAD_ADDS) != 0u)
        result.a = 0.0;
#ifdef LIT
    vec3 light = light_from(texture(light_map, (gl_FragCoord.xy - push.light.xy) * push.light.zw));
    if ((look.w & QUAD_UNLIT) == 0u)
        result.rgb = exposed(result.rgb * light, result.a);
#endif
}
