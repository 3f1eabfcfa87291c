/* The icon of the game's window. */
#pragma once

typedef struct SDL_Window SDL_Window;

/* From the image `file`, or the engine's own if that is NULL, missing or broken. */
void tp_window_set_icon(SDL_Window *window, const char *file);
