/* Sounds and music, from WAV and Ogg Vorbis files. See docs/audio.md.
 *
 *     tp_play_sound(game, "boom", 0.8f, .pan = -0.5f);
 *     tp_play_music(game, "theme", 1, .fade = 2);
 *
 * A name is a path, or a file's name under assets/. Volumes run from 0 to 1. What these functions
 * return follows the game's frames and never the sound device, so a game plays alike without one.
 */
#pragma once

#include <tephra/reflect.h>

typedef struct TpGame TpGame;

#define TP_MAX_VOICES 64
#define TP_MAX_BUSES 32

/* Of one sound at once, unless it is given a limit. */
#define TP_DEFAULT_SOUND_LIMIT 8

#define TP_MIN_PITCH 0.125f
#define TP_MAX_PITCH 8.0f

/* One playing of a sound; 0 is none. One that has ended is never a mistake. */
typedef uint32_t TpVoice;

typedef struct {
    const char *name;
    float volume;
    float pan;       /* -1 is left and 1 is right */
    const char *bus; /* "effects" if left out */
    bool loop;       /* until it is stopped, or its scene ends */
    int priority;    /* at a limit, the oldest of the lowest gives way, but never to a lower */
    unsigned limit;  /* voices of this sound at once */
    float pitch;     /* 2 is an octave up, and twice as fast; 1 if left out */
} TpSound;

/* Returns 0 if the sound cannot be loaded, which is logged once, or no voice gives way. */
TpVoice tp_start_sound(TpGame *game, const TpSound *sound);
#define tp_play_sound(game, name, ...) tp_start_sound(game, &(TpSound){name, __VA_ARGS__})

/* The same, panned and faded by where `position` is in the game's view. */
TpVoice tp_start_sound_at(TpGame *game, TpVec2 position, const TpSound *sound);
#define tp_play_sound_at(game, position, name, ...) \
    tp_start_sound_at(game, position, &(TpSound){name, __VA_ARGS__})

bool tp_voice_playing(TpGame *game, TpVoice voice);
void tp_set_voice(TpGame *game, TpVoice voice, float volume, float pan);
void tp_set_voice_pitch(TpGame *game, TpVoice voice, float pitch);
void tp_stop_voice(TpGame *game, TpVoice voice);

/* Music is one stream on the bus "music", and goes on across scenes. */
typedef struct {
    const char *name;
    float volume;
    float fade; /* seconds for the old music to fade out, and again for this to fade in */
    bool once;  /* else it loops */
} TpMusic;

/* Music that is playing already goes on, at the new volume. */
void tp_start_music(TpGame *game, const TpMusic *music);
#define tp_play_music(game, name, ...) tp_start_music(game, &(TpMusic){name, __VA_ARGS__})
void tp_stop_music(TpGame *game, float fade);

/* A bus is made by naming it. All go through "master". */
void tp_set_bus_volume(TpGame *game, const char *bus, float volume);
float tp_bus_volume(TpGame *game, const char *bus);
void tp_set_bus_limit(TpGame *game, const char *bus, unsigned voices);

/* Holds the bus's sounds where they are, for a pause menu. */
void tp_set_bus_paused(TpGame *game, const char *bus, bool paused);

/* A sound on an entity. */
typedef struct {
    TpText sound;
    float volume;
    float pitch;
    TpText bus;
    bool playing; /* set it to start or stop; it is cleared when the sound has ended */
    bool loop;
    bool spatial; /* panned and faded by where the entity is in the game's view */
    float range;  /* how far outside the view it is heard */
    int32_t priority;
    uint32_t limit;
} SoundSource;

TP_EXTERN_TYPE(SoundSource);

/* Starts its music when its scene starts or resumes, and when a field changes. */
typedef struct {
    TpText music; /* "" stops the music */
    float volume;
    float fade;
    bool once;
} SceneMusic;

TP_EXTERN_TYPE(SceneMusic);
