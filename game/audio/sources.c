/* Sounds on entities. A voice names its entity, so the component holds nothing but its fields. */
#include "audio/voices.h"

#include <string.h>
#include <tephra/transform.h>

/* At the edge of the view. A sound in one ear only is unpleasant with headphones. */
#define WIDEST_PAN 0.8f

TP_COMPONENT(SoundSource,
             TP_FIELD(sound, .asset = "sound", .help = "A path, or a file's name under assets/"),
             TP_FIELD(volume, .initial = 1, .min = 0, .max = 1),
             TP_FIELD(pitch, .initial = 1, .min = TP_MIN_PITCH, .max = TP_MAX_PITCH,
                      .help = "2 is an octave up, and twice as fast"),
             TP_FIELD(bus, .initial_text = "effects"),
             TP_FIELD(playing, .initial = 1, .help = "Cleared when the sound has ended"),
             TP_FIELD(loop),
             TP_FIELD(spatial, .initial = 1, .help = "Panned and faded by its place in the view"),
             TP_FIELD(range, .initial = TP_DEFAULT_SOUND_RANGE, .min = 0, .unit = "px",
                      .help = "How far outside the view it is heard"),
             TP_FIELD(priority, .help = "At a limit of voices, the lowest gives way"),
             TP_FIELD(limit, .initial = TP_DEFAULT_SOUND_LIMIT, .min = 1, .max = TP_MAX_VOICES,
                      .help = "Voices of this sound at once"));

void tp_audio_place(TpSound *sound, const TpCamera *camera, TpVec2 point, float range)
{
    TpRect view = tp_camera_visible(camera);
    TpVec2 away = {point.x - (view.x + view.width / 2), point.y - (view.y + view.height / 2)};
    TpVec2 beyond = {fmaxf(fabsf(away.x) - view.width / 2, 0),
                     fmaxf(fabsf(away.y) - view.height / 2, 0)};
    float outside = sqrtf(beyond.x * beyond.x + beyond.y * beyond.y);
    float nearness = outside > 0 ? tp_audio_clamp(1 - outside / range, 0) : 1;
    sound->volume *= nearness * nearness;
    sound->pan = WIDEST_PAN * tp_audio_clamp(2 * away.x / view.width, -1);
}

void tp_sound_source_ended(TpAudio *audio, const TpVoiceState *voice)
{
    TpWorld *world = voice->source ? tp_store_world(audio->store, voice->world) : NULL;
    SoundSource *source = world ? tp_get(world, voice->source, SoundSource) : NULL;
    if (!source || voice->loop)
        return;
    tp_world_begin_write(world);
    source->playing = false;
    tp_world_end_write(world);
}

static TpVoiceState *voice_of(TpAudio *audio, uint32_t world, TpEntity entity)
{
    for (int i = 0; i < TP_MAX_VOICES; i++) {
        if (audio->voices[i].source == entity && audio->voices[i].world == world)
            return &audio->voices[i];
    }
    return NULL;
}

static void update_source(TpAudio *audio, TpWorld *world, const TpCamera *camera, TpEntity entity,
                          SoundSource *source)
{
    TpSound sound = {tp_text_string(audio->store, source->sound),
                     source->volume,
                     .bus = tp_text_string(audio->store, source->bus),
                     .loop = source->loop,
                     .priority = source->priority,
                     .limit = source->limit};
    if (source->spatial && source->playing)
        tp_audio_place(&sound, camera, tp_world_transform(world, entity).position, source->range);

    /* What cannot be heard takes no voice from what can. A loop comes back when it can. */
    bool is_heard = source->playing && *sound.name && sound.volume > 0;
    TpVoiceState *voice = voice_of(audio, tp_world_id(world), entity);
    if (voice && (!source->playing || (voice->loop && !is_heard) || voice->loop != sound.loop ||
                  strcmp(voice->name, sound.name) != 0))
        tp_voices_end(audio, g_steal_pointer(&voice));
    if (!voice && is_heard)
        voice = tp_voices_start(audio, world, &sound, !sound.loop);
    if (!voice) {
        source->playing &= sound.loop;
        return;
    }
    voice->source = entity;
    voice->is_claimed = true;
    voice->bus = tp_audio_bus(audio, sound.bus);
    voice->volume = sound.volume;
    voice->pan = sound.pan;
    voice->pitch = tp_audio_pitch(source->pitch);
}

void tp_sound_sources_update(TpAudio *audio, TpWorld *world, const TpCamera *camera)
{
    audio->store = tp_world_store(world);
    TpRows rows = tp_query(world, .with = {TP_ID(SoundSource)});
    while (tp_rows_next(&rows)) {
        tp_world_begin_write(world);
        for (uint32_t i = 0; i < rows.count; i++)
            update_source(audio, world, camera, tp_rows_entity(&rows, i),
                          &tp_column(&rows, SoundSource)[i]);
        tp_world_end_write(world);
    }

    /* When its entity goes, a loop stops and any other sound plays out. */
    for (TpVoiceState *voice = audio->voices; voice < audio->voices + TP_MAX_VOICES; voice++) {
        if (voice->source && voice->world == tp_world_id(world) && !voice->is_claimed) {
            voice->source = 0;
            if (voice->loop)
                tp_voices_end(audio, voice);
        }
        voice->is_claimed = false;
    }
}
