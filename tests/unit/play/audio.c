/* Checks the samples that the mixer hands to the device, which is SDL's silent one. The sounds are
 * steady levels, so that each buffer says exactly what was mixed into it. */
#include "audio/audio.h"
#include "audio/mixer.h"

#include <SDL_mixer.h>
#include <glib/gstdio.h>
#include <tephra/transform.h>

typedef struct {
    char *folder;
    TpAssets *assets;
    TpAudio *audio;
    TpStore *store;
    TpWorld *world;

    GMutex lock;
    GCond mixed;
    GArray *samples; /* int16_t, left and right */
} Rig;

static const TpCamera camera = {.zoom = 1, .size = {200, 100}};

/* One channel, at the mixer's rate. */
static void write_level(const Rig *rig, const char *name, int16_t level, uint32_t frames)
{
    const uint32_t header[] = {0x46464952, 36 + 2 * frames, 0x45564157,    0x20746d66,
                               16,         0x10001,         TP_MIXER_RATE, 2 * TP_MIXER_RATE,
                               0x100002,   0x61746164,      2 * frames};
    g_autoptr(GString) file = g_string_new_len((const char *)header, sizeof header);
    for (uint32_t i = 0; i < frames; i++)
        g_string_append_len(file, (const char *)&level, sizeof level);
    g_autofree char *path = g_build_filename(rig->folder, name, NULL);
    g_assert_true(g_file_set_contents_full(path, file->str, (gssize)file->len, 0, 0600, NULL));
}

static void keep_samples(void *context, Uint8 *bytes, int size)
{
    Rig *rig = context;
    g_mutex_lock(&rig->lock);
    g_array_append_vals(rig->samples, bytes, size / sizeof(int16_t));
    g_cond_signal(&rig->mixed);
    g_mutex_unlock(&rig->lock);
}

static void set_up(Rig *rig, const void *data)
{
    rig->folder = g_dir_make_tmp("tephra-test-XXXXXX", NULL);
    write_level(rig, "one.wav", 1000, 4800);
    write_level(rig, "ten.wav", 10000, 4800);
    rig->assets = tp_assets_new(rig->folder);
    rig->audio = tp_audio_new(rig->assets);
    rig->store = tp_store_new(0, NULL);
    rig->world = tp_world_new(rig->store, NULL);
    rig->samples = g_array_new(false, false, sizeof(int16_t));
    tp_audio_follow(rig->audio, true, false);
    g_assert_nonnull(tp_assets_get(rig->assets, TP_ASSET_SOUND, "one.wav", 0)->contents);
    Mix_SetPostMix(keep_samples, rig);
}

static void tear_down(Rig *rig, const void *data)
{
    Mix_SetPostMix(NULL, NULL);
    tp_audio_free(rig->audio);
    tp_assets_free(rig->assets);
    tp_world_free(rig->world);
    tp_store_free(rig->store);
    g_array_unref(rig->samples);
    g_autoptr(GDir) folder = g_dir_open(rig->folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(rig->folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(rig->folder);
    g_free(rig->folder);
}

/* All that was mixed since the last call, once there are `frames` more than now. */
static GArray *hear(Rig *rig, guint frames)
{
    g_mutex_lock(&rig->lock);
    for (guint wanted = rig->samples->len + 2 * frames; rig->samples->len < wanted;)
        g_cond_wait(&rig->mixed, &rig->lock);
    GArray *heard = rig->samples;
    rig->samples = g_array_new(false, false, sizeof(int16_t));
    g_mutex_unlock(&rig->lock);
    return heard;
}

static void run(Rig *rig, float seconds)
{
    tp_audio_update(rig->audio, rig->world, &camera, seconds);
}

static TpVec2 level_heard(Rig *rig)
{
    g_autoptr(GArray) heard = hear(rig, 1024);
    return (TpVec2){g_array_index(heard, int16_t, heard->len - 2),
                    g_array_index(heard, int16_t, heard->len - 1)};
}

/* Volumes have 128 steps. */
#define assert_hears(rig, left, right)                                         \
    do {                                                                       \
        TpVec2 level = level_heard(rig);                                       \
        g_assert_cmpfloat_with_epsilon(level.x, left, 0.5 + 0.015 * (left));   \
        g_assert_cmpfloat_with_epsilon(level.y, right, 0.5 + 0.015 * (right)); \
    } while (0)

static TpVoice loop(Rig *rig, TpSound sound)
{
    sound.loop = true;
    TpVoice voice = tp_audio_play(rig->audio, rig->world, &sound);
    run(rig, 0);
    return voice;
}

static void test_one_shot(Rig *rig, const void *data)
{
    TpVoice voice = tp_audio_play(rig->audio, rig->world, &(TpSound){"ten.wav", 0.5f, .pan = -1});
    run(rig, 0.09f);
    g_assert_true(tp_audio_is_playing(rig->audio, voice));
    /* The game is ahead of the device, which still plays every sample, each at its level. */
    run(rig, 0.02f);
    g_assert_false(tp_audio_is_playing(rig->audio, voice));
    g_autoptr(GArray) heard = hear(rig, 6000);
    guint count = 0;
    for (guint i = 0; i < heard->len; i += 2) {
        int16_t left = g_array_index(heard, int16_t, i);
        g_assert_true(left == 0 || left == 5000);
        g_assert_cmpint(g_array_index(heard, int16_t, i + 1), ==, 0);
        count += left != 0;
    }
    g_assert_cmpuint(count, ==, 4800);
}

static guint count_sounding(Rig *rig, guint frames)
{
    g_autoptr(GArray) heard = hear(rig, frames);
    guint count = 0;
    for (guint i = 0; i < heard->len; i += 2)
        count += g_array_index(heard, int16_t, i) != 0;
    return count;
}

static void test_pitch(Rig *rig, const void *data)
{
    TpVoice voice = tp_audio_play(rig->audio, rig->world, &(TpSound){"ten.wav", 1, .pitch = 2});
    run(rig, 0.045f);
    g_assert_true(tp_audio_is_playing(rig->audio, voice));
    run(rig, 0.01f);
    g_assert_false(tp_audio_is_playing(rig->audio, voice));
    g_assert_cmpuint(count_sounding(rig, 4000), ==, 2400);

    voice = tp_audio_play(rig->audio, rig->world, &(TpSound){"ten.wav", 1});
    tp_audio_set_pitch(rig->audio, voice, 0.75f);
    run(rig, 0.12f);
    g_assert_true(tp_audio_is_playing(rig->audio, voice));
    g_assert_cmpuint(count_sounding(rig, 8000), ==, 6400);

    /* A loop has no gap, whatever it is bent to while it plays. */
    voice = loop(rig, (TpSound){"one.wav", 1, .pitch = NAN});
    tp_audio_set_pitch(rig->audio, voice, 1e9f);
    run(rig, 0);
    assert_hears(rig, 1000, 1000);
    g_assert_cmpuint(count_sounding(rig, 2048), >=, 2048);
}

static void test_buses_and_pan(Rig *rig, const void *data)
{
    TpVoice voice = loop(rig, (TpSound){"ten.wav", 1});
    loop(rig, (TpSound){"one.wav", 1, .bus = "speech"});
    assert_hears(rig, 11000, 11000);
    tp_audio_adjust(rig->audio, voice, 1, 0.5f);
    tp_audio_bus(rig->audio, "effects")->volume = 0.5f;
    run(rig, 0);
    assert_hears(rig, 3500, 6000);
    tp_audio_bus(rig->audio, "master")->volume = 0.5f;
    tp_audio_bus(rig->audio, "effects")->paused = true;
    run(rig, 0);
    assert_hears(rig, 500, 500);
    tp_audio_adjust(rig->audio, voice, NAN, NAN);
    tp_audio_bus(rig->audio, "effects")->paused = false;
    run(rig, 0);
    assert_hears(rig, 500, 500);
}

static void test_limits(Rig *rig, const void *data)
{
    TpVoice oldest = loop(rig, (TpSound){"one.wav", 1, .limit = 3});
    for (int i = 0; i < 9; i++)
        g_assert_true(loop(rig, (TpSound){"one.wav", 1, .limit = 3}));
    g_assert_false(tp_audio_is_playing(rig->audio, oldest));
    assert_hears(rig, 3000, 3000);

    tp_audio_bus(rig->audio, "effects")->limit = 3;
    g_assert_false(loop(rig, (TpSound){"ten.wav", 1, .priority = -1}));
    TpVoice important = loop(rig, (TpSound){"ten.wav", 1, .priority = 1});
    for (int i = 0; i < 5; i++)
        loop(rig, (TpSound){"one.wav", 1});
    assert_hears(rig, 12000, 12000);

    for (int i = 0; i < 300; i++)
        loop(rig, (TpSound){"one.wav", 0.25f, .bus = "many", .limit = 1000});
    g_assert_true(tp_audio_is_playing(rig->audio, important));
    assert_hears(rig, 10000 + 250 * (TP_MAX_VOICES - 1), 10000 + 250 * (TP_MAX_VOICES - 1));
}

static void test_pause_and_stop(Rig *rig, const void *data)
{
    loop(rig, (TpSound){"one.wav", 1});
    tp_audio_play_music(rig->audio, &(TpMusic){"ten.wav", 1});
    run(rig, 0);
    assert_hears(rig, 11000, 11000);
    tp_audio_follow(rig->audio, true, true);
    loop(rig, (TpSound){"one.wav", 1});
    assert_hears(rig, 0, 0);
    tp_audio_follow(rig->audio, true, false);
    assert_hears(rig, 12000, 12000);
    tp_audio_reset(rig->audio);
    assert_hears(rig, 0, 0);
}

static void test_music(Rig *rig, const void *data)
{
    tp_audio_play_music(rig->audio, &(TpMusic){"ten.wav", 1});
    run(rig, 0);
    g_array_unref(hear(rig, 1024));
    g_autoptr(GArray) heard = hear(rig, 2 * 4800);
    for (guint i = 0; i < heard->len; i++)
        g_assert_cmpint(g_array_index(heard, int16_t, i), ==, 10000);

    tp_audio_play_music(rig->audio, &(TpMusic){"one.wav", 1, .fade = 1});
    run(rig, 0.75f);
    assert_hears(rig, 2500, 2500);
    run(rig, 0.25f);
    run(rig, 0.5f);
    assert_hears(rig, 500, 500);
    tp_audio_play_music(rig->audio, &(TpMusic){0});
    assert_hears(rig, 0, 0);
}

/* A tenth of a second at 22,050 Hz: 440 Hz on the left, at half of full scale, and silence on the
 * right. */
static void assert_hears_tone(Rig *rig)
{
    g_array_unref(hear(rig, 1024));
    g_autoptr(GArray) heard = hear(rig, 2 * 4800);
    const int16_t *samples = (int16_t *)(void *)heard->data;
    double power[2] = {0};
    double frames = heard->len / 2.0;
    int rises = 0;
    bool is_high = false;
    for (guint i = 0; i < heard->len; i++) {
        power[i % 2] += (double)samples[i] * samples[i] / frames;
        if (i % 2 == 0 && (is_high ? samples[i] < -4000 : samples[i] > 4000))
            rises += is_high = !is_high;
    }
    g_assert_cmpfloat_with_epsilon(sqrt(power[0]), 16384 / G_SQRT2, 600);
    g_assert_cmpfloat(sqrt(power[1]), <, 200);
    g_assert_cmpfloat_with_epsilon(rises * TP_MIXER_RATE / frames, 440, 10);
}

static void test_ogg(Rig *rig, const void *data)
{
    g_autofree char *source =
        g_build_filename(g_getenv("TEPHRA_SOURCE"), "tests/unit/play/tone.ogg", NULL);
    g_autofree char *copy = g_build_filename(rig->folder, "tone.ogg", NULL);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    g_assert_true(g_file_get_contents(source, &bytes, &size, NULL));
    g_file_set_contents(copy, bytes, (gssize)size - 10, NULL);
    g_autoptr(GError) error = NULL;
    tp_assets_check(rig->assets, TP_ASSET_SOUND, "tone.ogg", &error);
    g_assert_cmpstr(error->message, ==, "tone.ogg: it is cut short");

    g_file_set_contents(copy, bytes, (gssize)size, NULL);
    TpVoice voice = loop(rig, (TpSound){"tone.ogg", 1});
    assert_hears_tone(rig);
    tp_audio_stop(rig->audio, voice);
    tp_audio_play_music(rig->audio, &(TpMusic){"tone.ogg", 1});
    run(rig, 0);
    assert_hears_tone(rig);
}

static TpEntity add_source(Rig *rig, const char *sound, bool loops)
{
    TpEntity entity = tp_create(rig->world, TP_TYPES(TP_ID(Transform), TP_ID(SoundSource)));
    tp_get(rig->world, entity, SoundSource)->sound = tp_text(rig->store, sound);
    tp_get(rig->world, entity, SoundSource)->loop = loops;
    return entity;
}

static void test_sources(Rig *rig, const void *data)
{
    TpEntity shot = add_source(rig, "one.wav", false);
    TpEntity hum = add_source(rig, "ten.wav", true);
    run(rig, 0.09f);
    g_assert_true(tp_get(rig->world, shot, SoundSource)->playing);
    run(rig, 0.02f);
    g_assert_false(tp_get(rig->world, shot, SoundSource)->playing);
    g_array_unref(hear(rig, 4800));

    static const float places[][3] = {
        {100, 2000, 10000}, {-300, 2500, 500}, {501, 0, 0}, {0, 10000, 10000}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        tp_get(rig->world, hum, Transform)->position.x = places[i][0];
        run(rig, 0);
        assert_hears(rig, places[i][1], places[i][2]);
    }

    /* A loop is frozen with its scene, and ends with its entity. */
    g_autoptr(TpWorld) menu = tp_world_new(rig->store, NULL);
    tp_audio_update(rig->audio, menu, &camera, 0);
    assert_hears(rig, 0, 0);
    run(rig, 0);
    assert_hears(rig, 10000, 10000);
    tp_destroy(rig->world, hum);
    run(rig, 0);
    assert_hears(rig, 0, 0);
}

static void refresh(Rig *rig)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, "one.wav");
    g_ptr_array_unref(tp_assets_refresh(rig->assets, paths));
    run(rig, 0);
}

static void test_reloading(Rig *rig, const void *data)
{
    tp_audio_play_music(rig->audio, &(TpMusic){"one.wav", 1});
    loop(rig, (TpSound){"one.wav", 1});
    write_level(rig, "one.wav", 3000, 100);
    refresh(rig);
    assert_hears(rig, 6000, 6000);
    write_level(rig, "one.wav", 0, 0);
    refresh(rig);
    assert_hears(rig, 6000, 6000);
    g_autoptr(GString) problems = g_string_new(NULL);
    tp_assets_write_problems(rig->assets, problems);
    g_assert_true(
        g_str_has_prefix(problems->str, "[{\"path\": \"one.wav\", \"error\": \"one.wav: it "));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_setenv("SDL_AUDIODRIVER", "dummy", true);
    g_test_add("/audio/one-shot", Rig, NULL, set_up, test_one_shot, tear_down);
    g_test_add("/audio/pitch", Rig, NULL, set_up, test_pitch, tear_down);
    g_test_add("/audio/buses-and-pan", Rig, NULL, set_up, test_buses_and_pan, tear_down);
    g_test_add("/audio/limits", Rig, NULL, set_up, test_limits, tear_down);
    g_test_add("/audio/pause-and-stop", Rig, NULL, set_up, test_pause_and_stop, tear_down);
    g_test_add("/audio/music", Rig, NULL, set_up, test_music, tear_down);
    g_test_add("/audio/ogg", Rig, NULL, set_up, test_ogg, tear_down);
    g_test_add("/audio/sources", Rig, NULL, set_up, test_sources, tear_down);
    g_test_add("/audio/reloading", Rig, NULL, set_up, test_reloading, tear_down);
    return g_test_run();
}
