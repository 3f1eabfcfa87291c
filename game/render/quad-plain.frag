#version 450

#define PLAIN
#include "quad-color.glsl"
