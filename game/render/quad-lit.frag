#version 450

#define LIT
#include "quad-color.glsl"
