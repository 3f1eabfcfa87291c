/* The start of a fragment shader that follows effects-area.vert. */
#include "common.glsl"

layout(binding = EFFECTS_BINDING_FIRST) uniform sampler2D first;
layout(binding = EFFECTS_BINDING_SECOND) uniform sampler2D second;

layout(location = 0) in vec2 world;
layout(location = 0) out vec4 result;
