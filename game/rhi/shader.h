/* A shader as the build embeds it: one Vulkan-flavoured GLSL source, translated for the back ends,
 * with what reflection found in it. In a meson.build,
 *
 *     game_sources += shader.process('sand-step.comp')
 *
 * defines `const TpShader tp_shader_sand_step_comp`; declare it with TP_EXTERN_SHADER. The source
 * starts with `#version 450`, and may #include files beside it or under game/ and
 * libworld/include/. `extra_args: ['-DNAME=1']` defines macros.
 *
 * Its resources are in set 0, at distinct bindings. Its push constants must lie the same under
 * std140 as under std430: scalars and vectors do, arrays of scalars do not. A vertex shader writes
 * two gl_ClipDistance, or none. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define TP_MAX_BINDINGS 16
#define TP_MAX_PUSH_SIZE 128

typedef enum {
    TP_STAGE_VERTEX,
    TP_STAGE_FRAGMENT,
    TP_STAGE_COMPUTE,
} TpShaderStage;

typedef enum {
    TP_SLOT_NONE,
    TP_SLOT_UNIFORM,
    TP_SLOT_STORAGE,
    TP_SLOT_TEXTURE, /* sampler2D */
    TP_SLOT_IMAGE,   /* image2D */
} TpSlotKind;

/* What a shader expects at one binding. */
typedef struct {
    TpSlotKind kind;
    bool written;
    uint32_t size; /* the least bytes in a buffer */
} TpSlot;

typedef struct {
    const char *name; /* of its source file */
    TpShaderStage stage;
    const char *glsl; /* version 430, with the push constants in the uniform block `TpPush` */
    const uint32_t *spirv;
    uint32_t spirv_size; /* bytes */
    TpSlot slots[TP_MAX_BINDINGS];
    uint32_t push_size;
    uint32_t inputs;        /* a bit for each location that it reads */
    uint32_t group_size[3]; /* of a compute shader */
} TpShader;

#define TP_EXTERN_SHADER(name) extern const TpShader tp_shader_##name
#define TP_SHADER(name) (&tp_shader_##name)
