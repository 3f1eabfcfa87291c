#version 450

#define SCREEN
#include "quad-place.glsl"
