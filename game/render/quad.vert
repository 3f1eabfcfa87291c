#version 450

#include "quad-place.glsl"
