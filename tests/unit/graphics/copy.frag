#version 450

layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 result;

void main()
{
    result = tint * texture(picture, gl_FragCoord.xy / 2.0);
}
