/* Lights a surface, TEXTURED or not. The square stands in for sRGB's curve, both ways. */
#include "frame.glsl"

layout(binding = MESH_BINDING_SHADOWS) uniform sampler2DShadow shadow_map;
#ifdef TEXTURED
layout(binding = MESH_BINDING_TEXTURE) uniform sampler2D picture;
layout(push_constant) uniform Push { TpMeshPush draw; };
#endif

layout(location = 0) in vec2 uv;
layout(location = 1) centroid in vec3 point;
layout(location = 2) centroid in vec3 smooth_normal;
layout(location = 3) centroid in vec4 tint;
layout(location = 4) flat in vec2 finish;
layout(location = 5) in vec3 middle; /* `point` at the pixel's centre, even if that is off the edge */
layout(location = 0) out vec4 result;

/* The shares of the light on a surface that faces the sun under an open sky. */
const float SUN_SHARE = 0.8, SKY_SHARE = 0.6;

/* The point is lifted off its surface by a texel or two, or that would shade itself in stripes. */
float sunshine(vec3 normal, float facing)
{
    float depth = dot(frame.forward, vec4(point, 1));
    vec4 square = frame.cascades[0];
    float cascade = 0;
    for (int i = 1; i < MESH_CASCADES; i++) {
        bool is_beyond = depth > frame.cascades[i - 1].w;
        square = is_beyond ? frame.cascades[i] : square;
        cascade += float(is_beyond);
    }
    float texel = 2 * square.z * frame.shadow.z;
    vec3 lit = to_sun(point + normal * texel * (0.4 + 1.7 * sqrt(max(1 - facing * facing, 0))));
    vec2 within = (lit.xy - square.xy) / square.z * 0.5 + 0.5;
    vec3 at = vec3((within.x + cascade) / MESH_CASCADES, within.y,
                   (lit.z - 0.5 * texel - frame.shadow.x) * frame.shadow.y);
    vec2 step = frame.shadow.z * vec2(0.5 / MESH_CASCADES, 0.5);
    float sum = 0;
    for (int i = 0; i < 4; i++)
        sum += textureLod(shadow_map, at + vec3(step * vec2(i % 2 * 2 - 1, i / 2 * 2 - 1), 0), 0);
    float fading = clamp(8 - 8 * depth / frame.cascades[MESH_CASCADES - 1].w, 0, 1);
    return mix(1, sum / 4, fading * frame.shadow.w);
}

/* GGX, with Kelemen's visibility, for what is no metal. */
float highlight(vec3 normal, vec3 to_eye, vec3 to_light)
{
    vec3 halfway = normalize(to_eye + to_light);
    float rough = mix(1, 0.2, finish.x);
    rough *= rough;
    rough *= rough;
    float near = max(dot(normal, halfway), 0), steep = max(dot(to_light, halfway), 0.3);
    float spread = near * near * (rough - 1) + 1;
    return finish.x * 0.03 * rough / (spread * spread * steep * steep);
}

/* Leaves all but the brightest as it is, and lets that fade to white instead of being cut off. */
vec3 exposed(vec3 light)
{
    const float KNEE = 0.8;
    float peak = max(max(light.r, light.g), max(light.b, KNEE));
    float kept = 1 - (1 - KNEE) * (1 - KNEE) / (peak + 1 - 2 * KNEE);
    return mix(vec3(kept), light * kept / peak, 1 / (1 + 0.25 * (peak - kept)));
}

void main()
{
    vec3 to_eye = frame.eye.w > 0 ? -frame.forward.xyz : normalize(frame.eye.xyz - point);
    vec3 flat_normal = cross(dFdy(middle), dFdx(middle));
    vec3 normal = normalize(dot(smooth_normal, smooth_normal) == 0 ? flat_normal
                            : gl_FrontFacing                       ? smooth_normal
                                                                   : -smooth_normal);
    vec4 color = tint;
#ifdef TEXTURED
    vec4 texel = texture(picture, uv, -0.5);
    color *= vec4(texel.rgb, mix(1, texel.a, draw.blends));
#endif
    vec3 albedo = color.rgb * color.rgb;

    /* The sky's own blue would tint every shadow. */
    vec3 above = mix(frame.horizon.rgb, frame.top.rgb, 0.35);
    vec3 around = mix(mix(frame.ground.rgb, frame.horizon.rgb, 0.1), above, normal.y * 0.5 + 0.5);
    around = mix(around, vec3(dot(around, vec3(0.3, 0.5, 0.2))), 0.35);
    /* A sky is not the same all round, and this tells apart the faces that are in the shade. */
    around *= 1 + dot(normal, 0.2 * frame.sunward[0].xyz - 0.1 * frame.sunward[2].xyz);
    vec3 light = albedo * around * (SKY_SHARE * frame.ambient);
    float grazing = 1 - max(dot(normal, to_eye), 0);
    grazing *= grazing;
    light += sky_towards(reflect(-to_eye, normal).y) * frame.ambient * finish.x * finish.x *
             (0.06 + 0.5 * grazing * grazing);

    float facing = max(-dot(normal, frame.sunward[2].xyz), 0);
    light += frame.sun.rgb * (albedo + highlight(normal, to_eye, -frame.sunward[2].xyz)) *
             (SUN_SHARE * facing * sunshine(normal, facing));

    for (uint i = 0; i < frame.lamp_count; i++) {
        vec3 to_lamp = frame.lamp_places[i].xyz - point;
        float away = max(length(to_lamp), 1e-6);
        float left = max(1 - away * frame.lamp_places[i].w, 0);
        to_lamp /= away;
        light += frame.lamp_powers[i].rgb * (albedo + highlight(normal, to_eye, to_lamp)) *
                 (left * left * max(dot(normal, to_lamp), 0));
    }

    light = mix(exposed(light), albedo, min(finish.y, 1)) * max(finish.y, 1);
    float fog = min(length(point - frame.eye.xyz) * frame.fog, 1);
    light = mix(light, sky_towards(-to_eye.y), fog * fog * (3 - 2 * fog));
    result = vec4(sqrt(min(light, 1)), 1) * color.a;
#ifdef TEXTURED
    if (texel.a < draw.cutoff)
        discard;
#endif
}
