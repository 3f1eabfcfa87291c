#version 450

#include "quad-color.glsl"
