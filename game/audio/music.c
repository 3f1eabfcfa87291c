/* The one stream of music. Fades are made here, frame by frame, because the library's own block the
 * caller that starts other music meanwhile. */
#include "audio/voices.h"

#include <string.h>

/* Seconds by which the device may be behind the game. */
#define DEVICE_LAG 0.25

TP_COMPONENT(SceneMusic,
             TP_FIELD(music, .asset = "music",
                      .help = "A path, or a file's name under assets/; empty for silence"),
             TP_FIELD(volume, .initial = 1, .min = 0, .max = 1),
             TP_FIELD(fade, .min = 0, .unit = "s"), TP_FIELD(once, .help = "Else it loops"));

static TpTrack track_of(const TpMusic *music)
{
    return (TpTrack){music->name && *music->name ? g_intern_string(music->name) : NULL,
                     music->volume, music->fade > 0 ? music->fade : 0, music->once};
}

static TpLevels levels_of(const TpAudio *audio)
{
    const TpMusicState *music = &audio->music;
    return tp_audio_levels(audio, &audio->buses[TP_BUS_MUSIC], music->present.volume * music->level,
                           0);
}

void tp_music_mix(TpAudio *audio)
{
    TpMusicState *music = &audio->music;
    TpLevels levels = levels_of(audio);
    if (music->is_mixed) {
        tp_mixer_adjust_music(audio->mixer, levels);
    } else if (music->file && !(levels.paused && music->length > 0)) {
        music->length = tp_mixer_play_music(audio->mixer, music->file, !music->present.once,
                                            music->played, levels);
        music->is_mixed = !levels.paused;
    }
}

static void take_file(TpAudio *audio, GBytes *file)
{
    TpMusicState *music = &audio->music;
    tp_mixer_play_music(audio->mixer, NULL, false, 0, (TpLevels){0});
    g_clear_pointer(&music->file, g_bytes_unref);
    music->file = file ? g_bytes_ref(file) : NULL;
    music->played = music->length = 0;
    music->is_mixed = false;
}

static void begin(TpAudio *audio, TpTrack track)
{
    take_file(audio, NULL);
    audio->music.present = track;
    audio->music.is_leaving = false;
    audio->music.level = track.fade > 0 ? 0 : 1;
}

static void play(TpAudio *audio, TpTrack track)
{
    TpMusicState *music = &audio->music;
    if (track.name == music->present.name && track.once == music->present.once) {
        music->present = track;
        music->is_leaving = false;
    } else if (music->file && track.fade > 0) {
        music->next = track;
        music->is_leaving = true;
    } else {
        begin(audio, track);
    }
}

void tp_audio_play_music(TpAudio *audio, const TpMusic *music)
{
    play(audio, track_of(music));
}

static const char *wanted_name(const TpMusicState *music)
{
    return music->is_leaving ? music->next.name : music->present.name;
}

static void follow_scene(TpAudio *audio, const TpWorld *world)
{
    TpMusicState *music = &audio->music;
    const SceneMusic *component = tp_get(world, tp_find_type(world, TP_ID(SceneMusic)), SceneMusic);
    if (!component) {
        /* Only then does its scene start it again, so a pause leaves alone what code has chosen. */
        if (wanted_name(music) != music->left_on && !music->of_scene.once)
            music->scene = 0;
        return;
    }
    TpTrack track = track_of(&(TpMusic){tp_text_string(tp_world_store(world), component->music),
                                        component->volume, component->fade, component->once});
    const TpTrack *last = &music->of_scene;
    if (music->scene != tp_world_id(world) || track.name != last->name ||
        track.volume != last->volume || track.once != last->once)
        play(audio, track);
    music->scene = tp_world_id(world);
    music->of_scene = track;
    music->left_on = wanted_name(music);
}

void tp_music_update(TpAudio *audio, const TpWorld *world, float seconds)
{
    TpMusicState *music = &audio->music;
    follow_scene(audio, world);
    if (music->is_leaving)
        music->level -= seconds / music->next.fade;
    else
        music->level =
            music->present.fade > 0 ? fminf(music->level + seconds / music->present.fade, 1) : 1;
    if (music->is_leaving && music->level <= 0)
        begin(audio, music->next);
    else if (music->present.once && music->length > 0 && music->played > music->length + DEVICE_LAG)
        begin(audio, music->is_leaving ? music->next : (TpTrack){0});
    if (!music->present.name)
        return;

    GBytes *file = tp_assets_get(audio->assets, TP_ASSET_MUSIC, music->present.name, 0)->contents;
    if (file != music->file)
        take_file(audio, file);
    else if (file && !audio->buses[TP_BUS_MUSIC].paused && !audio->buses[TP_BUS_MASTER].paused)
        music->played += seconds;
}

void tp_music_reset(TpAudio *audio)
{
    take_file(audio, NULL);
    audio->music = (TpMusicState){0};
}
