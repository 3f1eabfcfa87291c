/* SDL's game controllers, each in the first free place of a TpInput as it is plugged in. */
#pragma once

#include <SDL.h>
#include <tephra/input.h>

typedef struct {
    bool started;
    SDL_GameController *open[TP_MAX_PADS];
} TpGamepads;

/* A system without support for gamepads gets a warning, and none. */
void tp_gamepads_start(TpGamepads *gamepads);
void tp_gamepads_stop(TpGamepads *gamepads, TpInput *input);

/* Ignores events of other kinds. */
void tp_gamepads_take_event(TpGamepads *gamepads, const SDL_Event *event, TpInput *input);
