/* The API of <tephra/audio.h>. */
#include "audio/audio.h"
#include "app/game.h"
#include "app/input.h"

TpVoice tp_start_sound(TpGame *game, const TpSound *sound)
{
    return tp_audio_play(game->audio, tp_game_stage(game)->world, sound);
}

TpVoice tp_start_sound_at(TpGame *game, TpVec2 position, const TpSound *sound)
{
    TpSound placed = *sound;
    TpCamera camera = tp_camera(game);
    tp_audio_place(&placed, &camera, position, TP_DEFAULT_SOUND_RANGE);
    return placed.volume > 0 || placed.loop ? tp_start_sound(game, &placed) : 0;
}

bool tp_voice_playing(TpGame *game, TpVoice voice)
{
    return tp_audio_is_playing(game->audio, voice);
}

void tp_set_voice(TpGame *game, TpVoice voice, float volume, float pan)
{
    tp_audio_adjust(game->audio, voice, volume, pan);
}

void tp_set_voice_pitch(TpGame *game, TpVoice voice, float pitch)
{
    tp_audio_set_pitch(game->audio, voice, pitch);
}

void tp_stop_voice(TpGame *game, TpVoice voice)
{
    tp_audio_stop(game->audio, voice);
}

void tp_start_music(TpGame *game, const TpMusic *music)
{
    tp_audio_play_music(game->audio, music);
}

void tp_stop_music(TpGame *game, float fade)
{
    tp_audio_play_music(game->audio, &(TpMusic){.fade = fade});
}

void tp_set_bus_volume(TpGame *game, const char *bus, float volume)
{
    tp_audio_bus(game->audio, bus)->volume = volume > 0 ? fminf(volume, 1) : 0;
}

float tp_bus_volume(TpGame *game, const char *bus)
{
    return tp_audio_bus(game->audio, bus)->volume;
}

void tp_set_bus_limit(TpGame *game, const char *bus, unsigned voices)
{
    tp_audio_bus(game->audio, bus)->limit = voices;
}

void tp_set_bus_paused(TpGame *game, const char *bus, bool paused)
{
    tp_audio_bus(game->audio, bus)->paused = paused;
}
