#version 450
#include "surface.glsl"
