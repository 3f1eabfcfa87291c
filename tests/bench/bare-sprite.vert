/* The least that a device can be asked to do for a turning square in a frame of 1280 x 720. */
#version 450

layout(binding = 0, std430) readonly buffer Records { vec4 records[]; };

layout(location = 0) flat out vec4 color;

void main()
{
    const vec2 corners[6] = {{-1, -1}, {1, -1}, {-1, 1}, {1, -1}, {-1, 1}, {1, 1}};
    vec4 record = records[gl_VertexIndex / 6 * 2];
    color = records[gl_VertexIndex / 6 * 2 + 1];
    vec2 right = vec2(cos(radians(record.z)), sin(radians(record.z))) * record.w / 2.0;
    vec2 corner = corners[gl_VertexIndex % 6];
    vec2 point = record.xy + corner.x * right + corner.y * vec2(-right.y, right.x);
    gl_Position = vec4(point / vec2(640, 360) - 1.0, 0.0, 1.0);
}
