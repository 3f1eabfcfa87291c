/* SDL2_mixer: decoding, the device, and channels that play what they are told. A process has one
 * mixer at a time. It starts when it is first needed, and without a device it mixes into nothing.
 */
#pragma once

#include "assets/database.h"

/* Samples are always pairs of 16-bit integers at this rate, whatever the device. */
#define TP_MIXER_RATE 48000
#define TP_MIXER_FRAME_BYTES 4
#define TP_MIXER_CHANNELS 128

/* Of a file, and of a sound once decoded, which is 23 minutes. */
#define TP_MAX_SOUND_BYTES (256u << 20)

typedef struct TpMixer TpMixer;

/* Becomes the decoder of sounds and music in `assets`. */
TpMixer *tp_mixer_new(TpAssets *assets);
void tp_mixer_free(TpMixer *mixer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpMixer, tp_mixer_free)

/* Whether to use a sound device; at first it does not. Returns true if that stopped all playing. */
bool tp_mixer_set_audible(TpMixer *mixer, bool audible);

/* SDL's name for the driver in use, or NULL if nothing can be heard. */
const char *tp_mixer_driver(const TpMixer *mixer);

/* How a channel or the music sounds. */
typedef struct {
    float volume;
    float pan;
    bool paused;
    float pitch; /* of a channel */
} TpLevels;

/* Replaces what the channel played. A sound that does not loop starts `seconds` in. */
void tp_mixer_play(TpMixer *mixer, int channel, GBytes *samples, bool loop, double seconds,
                   TpLevels levels);
void tp_mixer_adjust(TpMixer *mixer, int channel, TpLevels levels);
void tp_mixer_stop(TpMixer *mixer, int channel);

/* For a sound that is about to end: a channel plays silence until it is told. */
void tp_mixer_let_finish(TpMixer *mixer, int channel);

/* A NULL file stops it. Returns the music's length in seconds. */
double tp_mixer_play_music(TpMixer *mixer, GBytes *file, bool loop, double seconds,
                           TpLevels levels);
void tp_mixer_adjust_music(TpMixer *mixer, TpLevels levels);
