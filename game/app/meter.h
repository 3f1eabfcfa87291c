/* Closes each frame for the profiler, with the engine's own counters. */
#pragma once

typedef struct TpGame TpGame;

/* Call after each step or turn of the loop. Only one that has stepped or drawn becomes a frame, so
 * a paused game keeps the frames that led up to the pause. */
void tp_meter_frame(TpGame *game);
