/* The plain values that components are made of. World space is Y up; angles are degrees,
 * anticlockwise; colours are sRGB with straight alpha. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    float x, y;
} TpVec2;

typedef struct {
    float x, y, z;
} TpVec3;

typedef struct {
    float x, y, z, w;
} TpVec4;

typedef struct {
    float x, y, z, w;
} TpQuat;

typedef struct {
    int32_t x, y;
} TpIVec2;

typedef struct {
    uint8_t r, g, b, a;
} TpColor;

typedef struct {
    float x, y, width, height;
} TpRect;

/* A generation in the high half and a slot in the low half; zero is none. It is not spelt uint64_t
 * so that TP_FIELD can tell a reference from a number. */
typedef unsigned long long TpEntity;

/* Immutable UTF-8 text that the store owns; zero is "". Equal texts have equal handles, and a
 * handle may be copied freely. See <tephra/store.h>. */
typedef struct {
    uint32_t handle;
} TpText;

/* An immutable array that the store owns, like TpText; zero is the empty list. */
typedef struct {
    uint32_t handle;
} TpList;

/* The fixed step, in seconds. */
#define TP_STEP (1.0f / 60.0f)
