layout(push_constant) uniform Push {
    vec4 clip;   /* from tp_camera_clip() */
    vec4 light;  /* pixels to the light map: (pixel - xy) * zw */
    vec4 bounds; /* a rectangle that quads of the screen are clipped to */
    float pixel; /* in world units */
    uint first;
    uint reordered;
} push;
