/* Six vertices make a quad, which they fetch themselves: devices draw instances as small as this
 * poorly. Quads lie as they were gathered, and `order` lists them from back to front. */
#include "quad-bits.h"
#include "quad-push.glsl"

struct Quad {
    vec4 placement; /* position, then size */
    uvec4 look;     /* rotation, colour, origin, extent */
};

layout(binding = 0, std430) readonly buffer Quads { Quad quads[]; };
layout(binding = 1, std430) readonly buffer Order { uint order[]; };

layout(location = 0) out vec2 across; /* 0 to 1 from the quad's top left */
layout(location = 1) flat out uvec4 look;
#ifdef SCREEN
layout(location = 2) flat out vec2 box;
#endif

void main()
{
    uint place = push.first + uint(gl_VertexIndex) / 6u;
    Quad quad = quads[push.reordered != 0u ? order[place] : place];
    uint corner = 0x321210u >> uint(gl_VertexIndex) % 6u * 4u;
    vec2 size = quad.placement.zw;
    across = vec2(corner & 1u, corner >> 1 & 1u);
    look = uvec4(floatBitsToUint(abs(size.x / size.y)), quad.look.yzw);

    /* Room for the half of a smooth edge that lies outside. */
    if ((look.w & QUAD_KIND) == QUAD_SHAPE && (look.w & QUAD_FORM) != QUAD_CHECKS)
        across += (across - 0.5) * 2.0 * push.pixel / abs(size);

    float degrees = uintBitsToFloat(quad.look.x);
    float angle = radians(degrees - 360.0 * round(degrees / 360.0));
    vec2 right = degrees == 0.0 ? vec2(1.0, 0.0) : vec2(cos(angle), sin(angle));
    vec2 offset = vec2(across.x - 0.5, 0.5 - across.y) * size;

    /* The corner comes before the camera, so that neighbours agree on it to the last bit. */
    precise vec2 world = quad.placement.xy + (offset.x * right + offset.y * vec2(-right.y, right.x));
#ifdef SCREEN
    /* These are upright, so moving the corners in cuts them off exactly. */
    world = clamp(world, push.bounds.xy, push.bounds.xy + push.bounds.zw);
    across = 0.5 + (world - quad.placement.xy) / size * vec2(1.0, -1.0);
    box = size;
#endif
    precise vec2 clip = (world - push.clip.xy) * push.clip.zw;
    gl_Position = vec4(clip, 0.0, 1.0);
}
