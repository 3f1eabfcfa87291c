#version 450
#define CASTER
#include "vertex.glsl"
