/* The ways from one value to another, for tweens and the keys of clips. */
#pragma once

typedef enum {
    TP_EASE_LINEAR,
    TP_EASE_IN,
    TP_EASE_OUT,
    TP_EASE_IN_OUT,
    TP_EASE_BACK,    /* overshoots, and comes back */
    TP_EASE_BOUNCE,  /* lands, and bounces */
    TP_EASE_ELASTIC, /* swings about the end */
} TpEase;

#define TP_EASE_NAMES "linear|in|out|inOut|back|bounce|elastic"

/* From 0 to 1, as `share` goes from 0 to 1. */
float tp_ease(TpEase ease, float share);
