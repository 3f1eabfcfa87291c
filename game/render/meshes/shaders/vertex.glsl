/* Places a vertex, as a SKIN or not, for the picture or as a CASTER of a shadow. */
#include "frame.glsl"

layout(binding = MESH_BINDING_INSTANCES) readonly buffer Instances { TpMeshInstance instances[]; };
layout(binding = MESH_BINDING_ORDER) readonly buffer Order { uint order[]; };
layout(push_constant) uniform Push { TpMeshPush draw; };

layout(location = 0) in vec3 position;
layout(location = 2) in vec2 own_uv;
layout(location = 0) out vec2 uv;

mat3x4 rows_of(uint number)
{
    return mat3x4(instances[number].rows[0], instances[number].rows[1], instances[number].rows[2]);
}

#ifdef SKIN
layout(location = 4) in vec4 weights;
layout(location = 5) in uint first_joints;
layout(location = 6) in uint last_joints;

mat3x4 place_of(uint number)
{
    vec4 shares = weights / dot(weights, vec4(1));
    return rows_of(number + 1 + (first_joints & 0xffff)) * shares.x +
           rows_of(number + 1 + (first_joints >> 16)) * shares.y +
           rows_of(number + 1 + (last_joints & 0xffff)) * shares.z +
           rows_of(number + 1 + (last_joints >> 16)) * shares.w;
}
#else
#define place_of rows_of
#endif

#ifdef CASTER
out float gl_ClipDistance[2];

void main()
{
    uint entry = order[draw.first + gl_InstanceIndex];
    uint cascade = entry >> MESH_CASCADE_SHIFT, number = entry - (cascade << MESH_CASCADE_SHIFT);
    vec3 lit = to_sun(vec4(position, 1) * place_of(number));
    vec4 square = frame.cascades[cascade];
    vec2 within = (lit.xy - square.xy) / square.z;
    uv = own_uv * instances[number].tiling;
    gl_ClipDistance[0] = 1 + within.x;
    gl_ClipDistance[1] = 1 - within.x;
    /* What is nearer to the sun than the map reaches is flattened onto it. */
    gl_Position = vec4((within.x + 1 + 2 * cascade) / MESH_CASCADES - 1, within.y,
                       max((lit.z - frame.shadow.x) * frame.shadow.y, 0), 1);
}
#else
layout(location = 1) in vec3 own_normal;
layout(location = 3) in vec4 own_color;
layout(location = 1) centroid out vec3 point;
layout(location = 2) centroid out vec3 smooth_normal;
layout(location = 3) centroid out vec4 tint;
layout(location = 4) flat out vec2 finish;
layout(location = 5) out vec3 middle;

void main()
{
    uint number = order[draw.first + gl_InstanceIndex];
    mat3x4 rows = place_of(number);
    point = middle = vec4(position, 1) * rows;
    /* By the cofactors, so that it stays upright on the triangle, on the side of its winding. */
    vec3 normal = own_normal * mat3(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz),
                                    cross(rows[0].xyz, rows[1].xyz));
    smooth_normal = normal * inversesqrt(max(dot(normal, normal), 1e-36));
    uv = own_uv * instances[number].tiling;
    tint = own_color * unpackUnorm4x8(instances[number].color) * unpackUnorm4x8(draw.color);
    uint bits = instances[number].finish;
    finish = vec2((bits & 255) / 255.0, (bits >> 8) / 256.0);
    gl_Position = to_clip(point);
}
#endif
