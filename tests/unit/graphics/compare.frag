/* Red, green and blue say whether 0.2, 0.3 and 1 are at most the depth that is there. */
#version 450

layout(binding = 0) uniform sampler2DShadow depths;
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 result;

void main()
{
    vec2 at = gl_FragCoord.xy / 2.0;
    result = vec4(texture(depths, vec3(at, 0.2)), texture(depths, vec3(at, 0.3)),
                  texture(depths, vec3(at, 1)), tint.a);
}
