/* One instance is one sprite: see TpSpriteInstance. Its four corners are a triangle strip. */
#version 450

layout(push_constant) uniform Push {
    vec4 clip; /* from tp_camera_clip() */
} push;

layout(location = 0) in vec4 placement; /* position, then size */
layout(location = 1) in float rotation;
layout(location = 2) in vec4 color;
layout(location = 3) in uint source_origin;
layout(location = 4) in uint source_size;

layout(location = 0) out vec2 across; /* 0 to 1 from the sprite's top left */
layout(location = 1) flat out vec4 tint;
layout(location = 2) flat out vec4 source;

vec2 halves(uint pair)
{
    return vec2(pair & 0xffffu, pair >> 16);
}

void main()
{
    across = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    tint = vec4(color.rgb * color.a, color.a);
    source = vec4(halves(source_origin), halves(source_size));

    vec2 corner = vec2(across.x - 0.5, 0.5 - across.y) * placement.zw;
    float angle = radians(rotation - 360.0 * round(rotation / 360.0));
    vec2 right = vec2(cos(angle), sin(angle));
    vec2 turned = corner.x * right + corner.y * vec2(-right.y, right.x);
    gl_Position = vec4((placement.xy - push.clip.xy + turned) * push.clip.zw, 0.0, 1.0);
}
