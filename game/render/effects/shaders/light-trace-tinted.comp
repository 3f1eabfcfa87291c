#version 450

#define TINTED
#include "trace.glsl"
