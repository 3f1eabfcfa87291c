#include "audio/voices.h"

#include <string.h>
#include <tephra/log.h>

/* Buses */

TpBus *tp_audio_bus(TpAudio *audio, const char *name)
{
    if (!name || !*name)
        return &audio->buses[TP_BUS_EFFECTS];
    for (unsigned i = 0; i < audio->bus_count; i++) {
        if (strcmp(audio->buses[i].name, name) == 0)
            return &audio->buses[i];
    }
    if (audio->bus_count < TP_MAX_BUSES) {
        audio->buses[audio->bus_count] = (TpBus){g_strdup(name), 1, TP_MAX_VOICES};
        return &audio->buses[audio->bus_count++];
    }
    if (!audio->warned_of_buses)
        tp_log_warning("there can be at most %d buses; '%s' means 'effects'", TP_MAX_BUSES, name);
    audio->warned_of_buses = true;
    return &audio->buses[TP_BUS_EFFECTS];
}

TpLevels tp_audio_levels(const TpAudio *audio, const TpBus *bus, float volume, float pan)
{
    const TpBus *master = &audio->buses[TP_BUS_MASTER];
    volume = tp_audio_clamp(volume, 0) * tp_audio_clamp(master->volume, 0);
    return (TpLevels){bus == master ? volume : volume * tp_audio_clamp(bus->volume, 0),
                      tp_audio_clamp(pan, -1), audio->paused || master->paused || bus->paused};
}

/* Voices */

static void release(TpVoiceState *voice)
{
    g_clear_pointer(&voice->samples, g_bytes_unref);
    *voice = (TpVoiceState){0};
}

void tp_voices_end(TpAudio *audio, TpVoiceState *voice)
{
    /* The device is a little behind the game, so one that is over is left to finish by itself. */
    if (voice->id && (!tp_voice_is_over(voice) || audio->paused))
        tp_mixer_stop(audio->mixer, voice->channel);
    else if (voice->id)
        tp_mixer_let_finish(audio->mixer, voice->channel);
    release(voice);
}

bool tp_voice_is_over(const TpVoiceState *voice)
{
    size_t frames = g_bytes_get_size(voice->samples) / TP_MIXER_FRAME_BYTES;
    return !voice->loop && voice->played * TP_MIXER_RATE >= (double)frames;
}

static void mix_voice(TpAudio *audio, TpVoiceState *voice)
{
    TpLevels levels = tp_audio_levels(audio, voice->bus, voice->volume, voice->pan);
    levels.paused |= voice->is_frozen;
    levels.pitch = voice->pitch;
    if (voice->is_mixed)
        tp_mixer_adjust(audio->mixer, voice->channel, levels);
    else
        tp_mixer_play(audio->mixer, voice->channel, voice->samples, voice->loop, voice->played,
                      levels);
    voice->is_mixed |= !levels.paused;
}

/* In turn, so that a channel is not used again while it finishes. */
static int next_channel(TpAudio *audio)
{
    for (bool taken = true; taken;) {
        audio->last_channel = (audio->last_channel + 1) % TP_MIXER_CHANNELS;
        taken = false;
        for (TpVoiceState *voice = audio->voices; voice < audio->voices + TP_MAX_VOICES; voice++)
            taken |= voice->id && voice->channel == audio->last_channel;
    }
    return audio->last_channel;
}

/* A shot that is cut off is missed less than a hum that stops. */
static bool gives_way_first(const TpVoiceState *voice, const TpVoiceState *other)
{
    if (voice->priority != other->priority)
        return voice->priority < other->priority;
    return voice->loop != other->loop ? other->loop : voice->id < other->id;
}

/* Of the voices with that name and bus, each unless NULL: the one to give way, if they have reached
 * `limit`. */
static TpVoiceState *weakest(TpAudio *audio, const char *name, const TpBus *bus, unsigned limit)
{
    TpVoiceState *found = NULL;
    unsigned count = 0;
    for (TpVoiceState *voice = audio->voices; voice < audio->voices + TP_MAX_VOICES; voice++) {
        if (!voice->id || (name && voice->name != name) || (bus && voice->bus != bus))
            continue;
        count++;
        if (!found || gives_way_first(voice, found))
            found = voice;
    }
    return count >= limit ? found : NULL;
}

static bool make_room(TpAudio *audio, const TpVoiceState *wanted, unsigned limit, bool displaces)
{
    unsigned overall = MIN(audio->buses[TP_BUS_MASTER].limit, TP_MAX_VOICES);
    if (overall == 0 || wanted->bus->limit == 0)
        return false;
    for (;;) {
        TpVoiceState *loser = weakest(audio, wanted->name, NULL, limit)
                                  ?: weakest(audio, NULL, wanted->bus, wanted->bus->limit)
                                  ?: weakest(audio, NULL, NULL, overall);
        if (!loser)
            return true;
        if (loser->priority > wanted->priority ||
            (loser->priority == wanted->priority && !displaces))
            return false;
        tp_sound_source_ended(audio, loser);
        tp_voices_end(audio, loser);
    }
}

TpVoiceState *tp_voices_start(TpAudio *audio, const TpWorld *world, const TpSound *sound,
                              bool displaces)
{
    const char *name = sound->name ?: "";
    const TpAsset *asset = tp_assets_get(audio->assets, TP_ASSET_SOUND, name, 0);
    TpVoiceState wanted = {
        .name = g_intern_string(name),
        .bus = tp_audio_bus(audio, sound->bus),
        .volume = sound->volume,
        .pan = sound->pan,
        .pitch = tp_audio_pitch(sound->pitch),
        .priority = sound->priority,
        .loop = sound->loop,
        .world = tp_world_id(world),
    };
    if (!asset->contents ||
        !make_room(audio, &wanted, sound->limit ?: TP_DEFAULT_SOUND_LIMIT, displaces))
        return NULL;
    wanted.id = ++audio->last_id;
    wanted.samples = g_bytes_ref(asset->contents);
    wanted.channel = next_channel(audio);
    TpVoiceState *voice = audio->voices;
    while (voice->id)
        voice++;
    *voice = wanted;
    return voice;
}

TpVoice tp_audio_play(TpAudio *audio, const TpWorld *world, const TpSound *sound)
{
    const TpVoiceState *voice = tp_voices_start(audio, world, sound, true);
    return voice ? voice->id : 0;
}

static TpVoiceState *find_voice(TpAudio *audio, TpVoice id)
{
    for (TpVoiceState *voice = audio->voices; voice < audio->voices + TP_MAX_VOICES; voice++) {
        if (id && voice->id == id)
            return voice;
    }
    return NULL;
}

bool tp_audio_is_playing(TpAudio *audio, TpVoice voice)
{
    return find_voice(audio, voice) != NULL;
}

void tp_audio_adjust(TpAudio *audio, TpVoice voice, float volume, float pan)
{
    TpVoiceState *found = find_voice(audio, voice);
    if (found) {
        found->volume = volume;
        found->pan = pan;
    }
}

void tp_audio_set_pitch(TpAudio *audio, TpVoice voice, float pitch)
{
    TpVoiceState *found = find_voice(audio, voice);
    if (found)
        found->pitch = tp_audio_pitch(pitch);
}

void tp_audio_stop(TpAudio *audio, TpVoice voice)
{
    TpVoiceState *found = find_voice(audio, voice);
    if (found)
        tp_voices_end(audio, found);
}

/* The whole */

static void mix(TpAudio *audio)
{
    for (TpVoiceState *voice = audio->voices; voice < audio->voices + TP_MAX_VOICES; voice++) {
        if (voice->id)
            mix_voice(audio, voice);
    }
    tp_music_mix(audio);
}

void tp_audio_follow(TpAudio *audio, bool audible, bool paused)
{
    if (tp_mixer_set_audible(audio->mixer, audible)) {
        for (TpVoiceState *voice = audio->voices; voice < audio->voices + TP_MAX_VOICES; voice++)
            voice->is_mixed = false;
        audio->music.is_mixed = false;
    } else if (paused == audio->paused) {
        return;
    }
    audio->paused = paused;
    mix(audio);
}

/* A sound that is under way plays out across a change of scene, but a loop stays with its own. */
static void follow_scene(TpAudio *audio, TpVoiceState *voice, const TpWorld *running)
{
    voice->is_frozen = voice->loop && voice->world != tp_world_id(running);
    if (voice->is_frozen && !tp_store_world(tp_world_store(running), voice->world)) {
        tp_voices_end(audio, voice);
    } else if (voice->loop) {
        GBytes *samples = tp_assets_get(audio->assets, TP_ASSET_SOUND, voice->name, 0)->contents;
        if (!samples || samples == voice->samples)
            return;
        g_bytes_unref(voice->samples);
        voice->samples = g_bytes_ref(samples);
        voice->is_mixed = false;
    }
}

void tp_audio_update(TpAudio *audio, TpWorld *world, const TpCamera *camera, float seconds)
{
    for (TpVoiceState *voice = audio->voices; voice < audio->voices + TP_MAX_VOICES; voice++) {
        if (voice->id)
            follow_scene(audio, voice, world);
    }
    tp_sound_sources_update(audio, world, camera);
    tp_music_update(audio, world, seconds);
    mix(audio);

    for (TpVoiceState *voice = audio->voices; voice < audio->voices + TP_MAX_VOICES; voice++) {
        if (!voice->id || voice->is_frozen || voice->bus->paused ||
            audio->buses[TP_BUS_MASTER].paused)
            continue;
        voice->played += (double)seconds * voice->pitch;
        if (tp_voice_is_over(voice)) {
            tp_sound_source_ended(audio, voice);
            tp_voices_end(audio, voice);
        }
    }
}

static void drop_all(TpAudio *audio)
{
    for (TpVoiceState *voice = audio->voices; voice < audio->voices + TP_MAX_VOICES; voice++)
        release(voice);
    for (int i = 0; i < TP_MIXER_CHANNELS; i++)
        tp_mixer_stop(audio->mixer, i);
    tp_music_reset(audio);
    for (; audio->bus_count > 0; audio->bus_count--)
        g_free(audio->buses[audio->bus_count - 1].name);
}

void tp_audio_reset(TpAudio *audio)
{
    static const char *const first_buses[TP_FIRST_BUSES] = {"master", "music", "effects"};
    drop_all(audio);
    audio->last_id = 0;
    for (int i = 0; i < TP_FIRST_BUSES; i++)
        tp_audio_bus(audio, first_buses[i]);
}

TpAudio *tp_audio_new(TpAssets *assets)
{
    TpAudio *audio = g_new0(TpAudio, 1);
    audio->assets = assets;
    audio->mixer = tp_mixer_new(assets);
    tp_audio_reset(audio);
    return audio;
}

void tp_audio_free(TpAudio *audio)
{
    if (!audio)
        return;
    drop_all(audio);
    tp_mixer_free(audio->mixer);
    g_free(audio);
}

static void write_text(GString *out, const char *key, const char *text)
{
    tp_json_write_key(out, key);
    if (text)
        tp_json_write_string(out, text);
    else
        g_string_append(out, "null");
}

void tp_audio_write_status(const TpAudio *audio, GString *out)
{
    write_text(g_string_append_c(out, '{'), "device", tp_mixer_driver(audio->mixer));
    write_text(out, "music", audio->music.present.name);
    g_string_append(out, ", \"voices\": [");
    for (int i = 0, listed = 0; i < TP_MAX_VOICES; i++) {
        const TpVoiceState *voice = &audio->voices[i];
        if (!voice->id)
            continue;
        TpLevels levels = tp_audio_levels(audio, voice->bus, voice->volume, voice->pan);
        write_text(g_string_append(out, listed++ ? ", {" : "{"), "sound", voice->name);
        write_text(out, "bus", voice->bus->name);
        tp_json_write_float(g_string_append(out, ", \"volume\": "), levels.volume);
        tp_json_write_float(g_string_append(out, ", \"pan\": "), levels.pan);
        tp_json_write_float(g_string_append(out, ", \"pitch\": "), voice->pitch);
        g_string_append_printf(out, ", \"paused\": %s}",
                               levels.paused || voice->is_frozen ? "true" : "false");
    }
    g_string_append(out, "], \"buses\": {");
    for (unsigned i = 0; i < audio->bus_count; i++) {
        tp_json_write_key(out, audio->buses[i].name);
        tp_json_write_float(out, audio->buses[i].volume);
    }
    g_string_append(out, "}}");
}
