#version 450

#include "trace.glsl"
