/* What every pass is given. A `mapping` takes the world to a texture: see TpPatch. */
#include "interface.h"
#include "light.glsl"

layout(push_constant) uniform Push {
    vec4 world; /* what the target covers: the corner at its first texel, then the opposite one */
    vec4 first_mapping;
    vec4 second_mapping;
    vec4 values; /* each shader says what they mean to it */
} push;

layout(std140, binding = EFFECTS_BINDING_FRAME) uniform Frame { TpEffectsFrame frame; };

vec2 mapped(vec4 mapping, vec2 point)
{
    return (point - mapping.xy) * mapping.zw;
}

#define first_at(point) textureLod(first, mapped(push.first_mapping, point), 0.0)
#define second_at(point) textureLod(second, mapped(push.second_mapping, point), 0.0)
