#version 450

#define PLAIN
#define LIT
#include "quad-color.glsl"
