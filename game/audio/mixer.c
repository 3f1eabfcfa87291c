#include "audio/mixer.h"

#include <SDL.h>
#include <SDL_mixer.h>
#include <dlfcn.h>
#include <math.h>
#include <tephra/files.h>
#include <tephra/log.h>

/* 11 ms: short enough for a shot to sound at once. */
#define BUFFER_FRAMES 512
#define FINISH_MILLISECONDS 1000 /* more than any device is behind the game */
#define SILENT_DRIVER "dummy"

typedef struct {
    GBytes *samples;
    Mix_Chunk chunk;
    TpLevels levels;
    bool loop;
    double position;     /* in frames; the device's thread has it while the channel plays */
    _Atomic float pitch; /* read by that thread */
} Channel;

struct TpMixer {
    bool audible;
    bool open;
    bool has_device;
    Channel channels[TP_MIXER_CHANNELS];
    GBytes *music_file;
    Mix_Music *music;
    TpLevels music_levels;
};

/* The device */

typedef void AlsaHandler(const char *file, int line, const char *function, int code,
                         const char *format, ...);

static void drop_alsa_message(const char *file, int line, const char *function, int code,
                              const char *format, ...)
{
}

/* With no sound card, ALSA would fill standard error with what look like faults of the game. */
static void hush_alsa(void)
{
    int (*set_handler)(AlsaHandler *) = dlsym(RTLD_DEFAULT, "snd_lib_error_set_handler");
    if (set_handler)
        set_handler(drop_alsa_message);
}

/* NULL is SDL's choice. */
static bool open_driver(const char *driver)
{
    hush_alsa();
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (driver)
        SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, driver, SDL_HINT_OVERRIDE);
    bool started = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    SDL_ResetHint(SDL_HINT_AUDIODRIVER);
    if (started && Mix_OpenAudioDevice(TP_MIXER_RATE, AUDIO_S16SYS, 2, BUFFER_FRAMES, NULL, 0) == 0)
        return true;
    if (started)
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    return false;
}

static bool open_mixer(TpMixer *mixer, GError **error)
{
    if (mixer->open)
        return true;
    mixer->has_device = mixer->audible && open_driver(NULL);
    if (mixer->audible && !mixer->has_device)
        tp_log_info("there is no sound device, so the game is silent: %s", SDL_GetError());
    mixer->open = mixer->has_device || open_driver(SILENT_DRIVER);
    if (mixer->open)
        Mix_AllocateChannels(TP_MIXER_CHANNELS);
    return mixer->open ||
           tp_fail(error, TP_ERROR_UNAVAILABLE, "cannot start the mixer: %s", SDL_GetError());
}

static void close_mixer(TpMixer *mixer)
{
    if (!mixer->open)
        return;
    for (int i = 0; i < TP_MIXER_CHANNELS; i++)
        tp_mixer_stop(mixer, i);
    tp_mixer_play_music(mixer, NULL, false, 0, (TpLevels){0});
    Mix_CloseAudio();
    Mix_Quit();
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    mixer->open = mixer->has_device = false;
}

bool tp_mixer_set_audible(TpMixer *mixer, bool audible)
{
    bool reopens = mixer->open && audible != mixer->audible;
    mixer->audible = audible;
    if (reopens)
        close_mixer(mixer);
    return reopens;
}

const char *tp_mixer_driver(const TpMixer *mixer)
{
    return mixer->has_device ? SDL_GetCurrentAudioDriver() : NULL;
}

/* Decoding */

static SDL_RWops *stream_of(GBytes *file)
{
    size_t size;
    const void *bytes = g_bytes_get_data(file, &size);
    return SDL_RWFromConstMem(bytes, (int)size);
}

static uint32_t little_endian(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* A writer that streams leaves the size at 0, or at about its greatest. */
static bool wave_is_whole(const uint8_t *bytes, size_t size)
{
    uint32_t stated = little_endian(bytes + 4);
    return stated <= size || stated > INT32_MAX / 2;
}

/* Some page has to say that it is the last of its stream. */
static bool ogg_is_whole(const uint8_t *bytes, size_t size)
{
    enum {
        HEADER = 27,
        FLAGS = 5,
        LAST_PAGE = 4
    };
    for (size_t at = 0; at + HEADER <= size && memcmp(bytes + at, "OggS", 4) == 0;) {
        const uint8_t *page = bytes + at;
        unsigned segments = page[HEADER - 1];
        at += HEADER + segments;
        for (unsigned i = 0; i < segments && at <= size; i++)
            at += page[HEADER + i];
        if (page[FLAGS] & LAST_PAGE)
            return at <= size;
    }
    return false;
}

/* The library would take other formats that it happens to be built with, and half of a file. */
static GBytes *read_sound_file(const char *path, GError **error)
{
    g_autoptr(GBytes) file = tp_file_read(path, TP_MAX_SOUND_BYTES, error);
    if (!file)
        return NULL;
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    bool is_wave = size >= 12 && memcmp(bytes, "RIFF", 4) == 0 && memcmp(bytes + 8, "WAVE", 4) == 0;
    if (!is_wave && (size < 4 || memcmp(bytes, "OggS", 4) != 0))
        tp_fail(error, TP_ERROR_INVALID, "it is neither WAV nor Ogg");
    else if (!(is_wave ? wave_is_whole : ogg_is_whole)(bytes, size))
        tp_fail(error, TP_ERROR_INVALID, "it is cut short");
    else
        return g_steal_pointer(&file);
    return NULL;
}

static bool unreadable(GError **error)
{
    return tp_fail(error, TP_ERROR_INVALID, "it is not a readable sound (%s)", Mix_GetError());
}

/* Gives the length without decoding. */
static bool measure(GBytes *file, double *seconds, GError **error)
{
    Mix_Music *music = Mix_LoadMUS_RW(stream_of(file), true);
    if (!music)
        return unreadable(error);
    *seconds = Mix_MusicDuration(music);
    Mix_FreeMusic(music);
    return true;
}

static GBytes *decode_music(void *context, const char *path, GError **error)
{
    g_autoptr(GBytes) file = read_sound_file(path, error);
    double seconds = 0;
    if (!file || !open_mixer(context, error) || !measure(file, &seconds, error))
        return NULL;
    if (seconds > 0)
        return g_steal_pointer(&file);
    tp_fail(error, TP_ERROR_INVALID, "it has no samples");
    return NULL;
}

static GBytes *decode_sound(void *context, const char *path, GError **error)
{
    g_autoptr(GBytes) file = read_sound_file(path, error);
    if (!file || !open_mixer(context, error))
        return NULL;
    double seconds = 0;
    double longest = (double)TP_MAX_SOUND_BYTES / TP_MIXER_FRAME_BYTES / TP_MIXER_RATE;
    if (measure(file, &seconds, NULL) && seconds > longest) {
        tp_fail(error, TP_ERROR_LIMIT, "it is longer than %.0f minutes; play it as music",
                longest / 60);
        return NULL;
    }
    Mix_Chunk *chunk = Mix_LoadWAV_RW(stream_of(file), true);
    GBytes *samples = chunk && chunk->alen ? g_bytes_new(chunk->abuf, chunk->alen) : NULL;
    if (!chunk)
        unreadable(error);
    else if (!samples)
        tp_fail(error, TP_ERROR_INVALID, "it has no samples");
    Mix_FreeChunk(chunk);
    return samples;
}

TpMixer *tp_mixer_new(TpAssets *assets)
{
    TpMixer *mixer = g_new0(TpMixer, 1);
    tp_assets_set_decoder(assets, TP_ASSET_SOUND, decode_sound, mixer);
    tp_assets_set_decoder(assets, TP_ASSET_MUSIC, decode_music, mixer);
    return mixer;
}

void tp_mixer_free(TpMixer *mixer)
{
    if (mixer)
        close_mixer(mixer);
    g_free(mixer);
}

/* Playing */

static int steps_of(float share, int most)
{
    return (int)lroundf(fminf(share, 1) * (float)most);
}

/* The nearer side stays at full volume, so a sound in the middle is as loud as its file. */
static void set_pan(int channel, float pan)
{
    Mix_SetPanning(channel, steps_of(1 - pan, UINT8_MAX), steps_of(1 + pan, UINT8_MAX));
}

/* The library has no pitch. So each channel loops for ever, and this replaces what it read. */
static void resample(int channel, void *stream, int bytes, void *context)
{
    Channel *own = context;
    const int16_t(*frames)[2] = (const void *)own->chunk.abuf;
    size_t count = own->chunk.alen / TP_MIXER_FRAME_BYTES;
    int16_t(*out)[2] = stream;
    double pitch = own->pitch;
    memset(stream, 0, bytes);
    for (int i = 0; i < bytes / TP_MIXER_FRAME_BYTES && own->position < (double)count; i++) {
        size_t at = (size_t)own->position;
        size_t next = at + 1 < count ? at + 1 : own->loop ? 0 : at;
        double share = own->position - (double)at;
        for (int side = 0; side < 2; side++)
            out[i][side] =
                (int16_t)(frames[at][side] + (frames[next][side] - frames[at][side]) * share);
        own->position += pitch;
        if (own->loop && own->position >= (double)count)
            own->position = fmod(own->position, (double)count);
    }
}

void tp_mixer_play(TpMixer *mixer, int channel, GBytes *samples, bool loop, double seconds,
                   TpLevels levels)
{
    tp_mixer_stop(mixer, channel);
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(samples, &size);
    size_t skipped = loop ? 0 : (size_t)(seconds * TP_MIXER_RATE) * TP_MIXER_FRAME_BYTES;
    if (skipped >= size || levels.paused || !open_mixer(mixer, NULL) || !mixer->has_device)
        return;
    Channel *own = &mixer->channels[channel];
    *own = (Channel){g_bytes_ref(samples),
                     {0, (uint8_t *)bytes + skipped, size - skipped, MIX_MAX_VOLUME},
                     levels,
                     loop,
                     .pitch = levels.pitch};
    /* Before it starts, or its first buffer would be mixed without them. */
    Mix_RegisterEffect(channel, resample, NULL, own);
    Mix_Volume(channel, steps_of(levels.volume, MIX_MAX_VOLUME));
    set_pan(channel, levels.pan);
    Mix_PlayChannel(channel, &own->chunk, -1);
}

void tp_mixer_adjust(TpMixer *mixer, int channel, TpLevels levels)
{
    Channel *own = &mixer->channels[channel];
    if (!own->samples)
        return;
    if (levels.volume != own->levels.volume)
        Mix_Volume(channel, steps_of(levels.volume, MIX_MAX_VOLUME));
    if (levels.pan != own->levels.pan)
        set_pan(channel, levels.pan);
    if (levels.paused != own->levels.paused)
        (levels.paused ? Mix_Pause : Mix_Resume)(channel);
    own->levels = levels;
    own->pitch = levels.pitch;
}

void tp_mixer_let_finish(TpMixer *mixer, int channel)
{
    if (mixer->channels[channel].samples)
        Mix_ExpireChannel(channel, FINISH_MILLISECONDS);
}

void tp_mixer_stop(TpMixer *mixer, int channel)
{
    Channel *own = &mixer->channels[channel];
    if (own->samples)
        Mix_HaltChannel(channel);
    g_clear_pointer(&own->samples, g_bytes_unref);
}

double tp_mixer_play_music(TpMixer *mixer, GBytes *file, bool loop, double seconds, TpLevels levels)
{
    g_clear_pointer(&mixer->music, Mix_FreeMusic);
    g_clear_pointer(&mixer->music_file, g_bytes_unref);
    if (!file || !open_mixer(mixer, NULL) ||
        !(mixer->music = Mix_LoadMUS_RW(stream_of(file), true)))
        return 0;
    mixer->music_file = g_bytes_ref(file);
    mixer->music_levels = levels;
    double length = Mix_MusicDuration(mixer->music);
    Mix_VolumeMusic(steps_of(levels.volume, MIX_MAX_VOLUME));
    if (mixer->has_device && !levels.paused)
        Mix_FadeInMusicPos(mixer->music, loop ? -1 : 1, 0, fmod(seconds, length));
    return length;
}

void tp_mixer_adjust_music(TpMixer *mixer, TpLevels levels)
{
    if (!mixer->music)
        return;
    if (levels.volume != mixer->music_levels.volume)
        Mix_VolumeMusic(steps_of(levels.volume, MIX_MAX_VOLUME));
    if (levels.paused != mixer->music_levels.paused)
        (levels.paused ? Mix_PauseMusic : Mix_ResumeMusic)();
    mixer->music_levels = levels;
}
