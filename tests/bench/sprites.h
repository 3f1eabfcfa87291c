/* The scene that each contender of the sprite benchmark draws: small, translucent, turning squares
 * all over a frame. */
#pragma once

#include <stdint.h>

enum {
    FRAME_WIDTH = 1280,
    FRAME_HEIGHT = 720,
    SPRITE_SIDE = 4,
};

#define DEGREES_A_FRAME 0.6f

typedef struct {
    float x, y, degrees;
} Start;

typedef struct {
    /* NULL, after saying why, if it cannot run. */
    void *(*open)(const Start *starts, uint32_t count);
    void (*frame)(void *subject); /* turns every sprite, and submits them all */
} Peer;

extern const Peer sfml_peer;
extern const Peer sfml_corners_peer;
