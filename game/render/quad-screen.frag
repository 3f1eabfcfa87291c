#version 450

#define SCREEN
#include "quad-color.glsl"
