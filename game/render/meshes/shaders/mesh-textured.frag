#version 450
#define TEXTURED
#include "surface.glsl"
