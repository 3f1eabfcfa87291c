/* The voices, buses and music of a game. All of that is kept here, by the game's own clock, and the
 * mixer merely follows: so limits and lengths come out the same with any device, or none. */
#pragma once

#include "assets/database.h"
#include <tephra/audio.h>
#include <tephra/camera.h>
#include <tephra/world.h>

typedef struct TpAudio TpAudio;

/* `assets` outlives it. */
TpAudio *tp_audio_new(TpAssets *assets);
void tp_audio_free(TpAudio *audio);

/* Whether to use a sound device, and whether the game stands still. Cheap if nothing changes. */
void tp_audio_follow(TpAudio *audio, bool audible, bool paused);

/* Silences all, and forgets the buses: for the end of play. */
void tp_audio_reset(TpAudio *audio);

/* For the end of each frame, which took `seconds`. It writes to the SoundSources of `world`, which
 * is the running scene's and is seen through `camera`. */
void tp_audio_update(TpAudio *audio, TpWorld *world, const TpCamera *camera, float seconds);

/* As in <tephra/audio.h>. A sound belongs to the scene of `world`. */

TpVoice tp_audio_play(TpAudio *audio, const TpWorld *world, const TpSound *sound);
bool tp_audio_is_playing(TpAudio *audio, TpVoice voice);
void tp_audio_adjust(TpAudio *audio, TpVoice voice, float volume, float pan);
void tp_audio_set_pitch(TpAudio *audio, TpVoice voice, float pitch);
void tp_audio_stop(TpAudio *audio, TpVoice voice);

/* No name stops it. */
void tp_audio_play_music(TpAudio *audio, const TpMusic *music);

/* Pans and fades `sound` for a point. It is silent from `range` outside the view on. */
#define TP_DEFAULT_SOUND_RANGE 400
void tp_audio_place(TpSound *sound, const TpCamera *camera, TpVec2 point, float range);

typedef struct {
    char *name;
    float volume;
    unsigned limit;
    bool paused;
} TpBus;

/* Makes it if need be. Past TP_MAX_BUSES it warns, and gives "effects". */
TpBus *tp_audio_bus(TpAudio *audio, const char *name);

/* Appends {"device", "voices", "music", "buses"}. */
void tp_audio_write_status(const TpAudio *audio, GString *out);
