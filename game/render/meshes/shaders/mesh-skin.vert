#version 450
#define SKIN
#include "vertex.glsl"
