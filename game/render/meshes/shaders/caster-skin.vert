#version 450
#define CASTER
#define SKIN
#include "vertex.glsl"
