#version 450

#define SOLID
#include "quad-color.glsl"
