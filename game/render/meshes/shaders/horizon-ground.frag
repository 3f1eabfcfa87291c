#version 450
/* Lines on the plane Y = 0, at the powers of ten that suit the distance, and its two axes. */
#include "frame.glsl"

layout(location = 0) in vec3 aside;
layout(location = 0) out vec4 result;

/* How much of the pixel they cover; they fade where they crowd. */
float lines(vec2 at, vec2 pixel, float spacing)
{
    vec2 away = abs(fract(at / spacing + 0.5) - 0.5) * spacing / pixel;
    vec2 covered = max(1 - away, 0) * smoothstep(3, 14, spacing / pixel);
    return max(covered.x, covered.y);
}

void main()
{
    bool is_parallel = frame.eye.w > 0;
    vec3 origin = frame.eye.xyz + (is_parallel ? aside : vec3(0));
    vec3 direction = frame.forward.xyz + (is_parallel ? vec3(0) : aside);
    float depth = -origin.y / direction.y;
    vec3 point = origin + direction * depth;
    vec2 pixel = max(fwidth(point.xz), 1e-9);

    float size = is_parallel ? length(frame.down.xyz) : max(abs(origin.y), 0.5);
    float power = log(size) / log(10) - 0.75;
    float spacing = pow(10, floor(power)), fine = 1 - fract(power);
    float alpha = max(lines(point.xz, pixel, spacing) * 0.22 * fine,
                      max(lines(point.xz, pixel, 10 * spacing) * (0.22 + 0.18 * fine),
                          lines(point.xz, pixel, 100 * spacing) * 0.4));
    vec2 axes = max(1.4 - abs(point.zx) / pixel.yx, 0);
    vec4 color = vec4(0.12, 0.13, 0.15, 1) * alpha;
    color = mix(color, vec4(0.85, 0.25, 0.25, 1), min(axes.x, 0.85));
    color = mix(color, vec4(0.25, 0.45, 0.9, 1), min(axes.y, 0.85));
    result = color * smoothstep(0.01, 0.12, abs(normalize(direction).y));

    /* A little nearer, so that they show on a floor. */
    vec4 clip = to_clip(origin + direction * depth * 0.998);
    gl_FragDepth = clamp(clip.z / clip.w, 0, 1);
    if (!(depth > 0 && depth < 1e12))
        discard;
}
