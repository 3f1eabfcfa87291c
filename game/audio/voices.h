/* The inside of a TpAudio. */
#pragma once

#include "audio/audio.h"
#include "audio/mixer.h"

enum {
    TP_BUS_MASTER,
    TP_BUS_MUSIC,
    TP_BUS_EFFECTS,
    TP_FIRST_BUSES
};

typedef struct {
    TpVoice id;       /* 0 in a free place */
    const char *name; /* interned */
    GBytes *samples;
    TpBus *bus;
    float volume;
    float pan;
    float pitch;
    int priority;
    bool loop;
    double played; /* seconds of the samples */

    uint32_t world;
    TpEntity source; /* the SoundSource's, or 0 */
    bool is_claimed; /* by that, in this update */
    bool is_frozen;  /* with its scene */

    int channel;
    bool is_mixed; /* the channel has been given the sound */
} TpVoiceState;

typedef struct {
    const char *name; /* interned; NULL for none */
    float volume;
    float fade;
    bool once;
} TpTrack;

typedef struct {
    TpTrack present;
    TpTrack next;
    bool is_leaving; /* the present one fades out, to make way for the next */
    GBytes *file;
    float level; /* of the fade */
    double played;
    double length;
    bool is_mixed;

    uint32_t scene; /* the world whose SceneMusic was obeyed last */
    TpTrack of_scene;
    const char *left_on; /* the name of what was to play when that scene last ran */
} TpMusicState;

struct TpAudio {
    TpAssets *assets;
    TpMixer *mixer;
    const TpStore *store; /* of the last update */
    bool paused;
    TpVoiceState voices[TP_MAX_VOICES];
    TpVoice last_id;
    int last_channel;
    TpBus buses[TP_MAX_BUSES];
    unsigned bus_count;
    bool warned_of_buses;
    TpMusicState music;
};

/* 0 for a NaN. */
static inline float tp_audio_clamp(float value, float least)
{
    return value > least ? fminf(value, 1) : value <= least ? least : 0;
}

/* 1 for what is no pitch. */
static inline float tp_audio_pitch(float pitch)
{
    return pitch > 0 ? fminf(fmaxf(pitch, TP_MIN_PITCH), TP_MAX_PITCH) : 1;
}

TpLevels tp_audio_levels(const TpAudio *audio, const TpBus *bus, float volume, float pan);

/* Returns NULL if it does not start. Unless it `displaces`, only a lower priority gives way. */
TpVoiceState *tp_voices_start(TpAudio *audio, const TpWorld *world, const TpSound *sound,
                              bool displaces);
void tp_voices_end(TpAudio *audio, TpVoiceState *voice);
bool tp_voice_is_over(const TpVoiceState *voice);

/* sources.c */
void tp_sound_sources_update(TpAudio *audio, TpWorld *world, const TpCamera *camera);

/* Clears `playing` in the source of a voice that ends, which would else start it again. */
void tp_sound_source_ended(TpAudio *audio, const TpVoiceState *voice);

/* music.c. Mixing has the mixer do what the state says. */
void tp_music_update(TpAudio *audio, const TpWorld *world, float seconds);
void tp_music_mix(TpAudio *audio);
void tp_music_reset(TpAudio *audio);
