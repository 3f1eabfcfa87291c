#include "interface.h"

layout(binding = MESH_BINDING_FRAME) uniform Frame { TpMeshFrame frame; };

vec4 to_clip(vec3 point)
{
    return mat4(frame.clip[0], frame.clip[1], frame.clip[2], frame.clip[3]) * vec4(point, 1);
}

vec3 to_sun(vec3 point)
{
    return vec3(dot(frame.sunward[0].xyz, point), dot(frame.sunward[1].xyz, point),
                dot(frame.sunward[2].xyz, point));
}

vec3 sky_towards(float height)
{
    float away = 1 - abs(height);
    away *= away;
    away *= away;
    return height > 0 ? mix(frame.top.rgb, frame.horizon.rgb, away)
                      : mix(frame.ground.rgb, frame.horizon.rgb, away * away * away);
}
