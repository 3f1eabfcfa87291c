#version 450
/* A strip of two triangles over the part of the sand that is in view. */

layout(push_constant) uniform Corners {
    vec4 clip;    /* left, bottom, right, top */
    vec4 picture; /* the same, from 0 to 1 across the picture */
} corners;

layout(location = 0) out vec2 place;

void main()
{
    bvec2 far_side = bvec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    place = mix(corners.picture.xy, corners.picture.zw, far_side);
    gl_Position = vec4(mix(corners.clip.xy, corners.clip.zw, far_side), 0.0, 1.0);
}
