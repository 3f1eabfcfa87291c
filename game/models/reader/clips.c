/* Animations of nodes, with their times in seconds. */
#include "models/reader/reader.h"

/* For a file that does not say. */
#define TICKS_A_SECOND 25

#define STRAY 1e-3f   /* of how far a spline goes */
#define MAX_PIECES 64 /* between two of its keys */

static TpModelKey key_of(const struct aiNodeAnim *source, TpChannelKind kind, unsigned index,
                         double rate)
{
    if (kind == TP_CHANNEL_ROTATION) {
        struct aiQuatKey key = source->mRotationKeys[index];
        return (TpModelKey){(float)(key.mTime / rate),
                            {key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w}};
    }
    struct aiVectorKey key =
        (kind == TP_CHANNEL_POSITION ? source->mPositionKeys : source->mScalingKeys)[index];
    return (TpModelKey){(float)(key.mTime / rate), {key.mValue.x, key.mValue.y, key.mValue.z}};
}

/* Of a whole spline: how far the straight lines that stand in for it may stray. */
static float tolerance_of(const float *spline, unsigned keys, int width)
{
    float extent = width == 4;
    for (size_t key = 0; key < keys; key++) {
        for (int i = 0; i < width; i++)
            extent = fmaxf(extent, fabsf(spline[(3 * key + 1) * width + i] - spline[width + i]));
    }
    return extent * STRAY;
}

/* Adds keys along the Hermite curve between two. `tangents` is the first's out and the second's in.
 * A line strays from a curve by at most an eighth of its second derivative, which is greatest at an
 * end. Clips move in fixed steps, so keys that lay closer than those would not show. */
static void add_curve(TpModelReader *reader, TpModelKey from, TpModelKey to, const float *tangents,
                      int width, float tolerance)
{
    float seconds = to.time - from.time, bend = 0;
    float cubic[4][3]; /* the factors of s, s² and s³ */
    for (int i = 0; i < width; i++) {
        float out = tangents[i] * seconds, in = tangents[width + i] * seconds;
        float rise = to.value[i] - from.value[i];
        cubic[i][0] = out;
        cubic[i][1] = 3 * rise - 2 * out - in;
        cubic[i][2] = out + in - 2 * rise;
        bend = fmaxf(bend, 2 * fmaxf(fabsf(cubic[i][1]), fabsf(cubic[i][1] + 3 * cubic[i][2])));
        if (width == 4)
            bend = fmaxf(bend, rise * rise);
    }
    float most = fminf(roundf(seconds / TP_STEP), MAX_PIECES);
    int pieces = bend > 0 ? (int)fminf(ceilf(sqrtf(bend / (8 * tolerance))), most) : 1;
    for (int piece = 1; piece < pieces; piece++) {
        float s = (float)piece / (float)pieces;
        TpModelKey key = {from.time + s * seconds};
        for (int i = 0; i < width; i++)
            key.value[i] = from.value[i] + s * (cubic[i][0] + s * (cubic[i][1] + s * cubic[i][2]));
        if (width == 4) {
            TpQuat turn =
                tp_quat_normalize((TpQuat){key.value[0], key.value[1], key.value[2], key.value[3]});
            memcpy(key.value, &turn, sizeof turn);
        }
        tp_model_add(&reader->builder, TP_MODEL_KEYS, &key, 1);
    }
}

/* Returns the time of its last key. */
static float add_channel(TpModelReader *reader, unsigned animation, const struct aiNodeAnim *source,
                         uint32_t node, TpChannelKind kind, double rate)
{
    unsigned count = (unsigned[]){source->mNumPositionKeys, source->mNumRotationKeys,
                                  source->mNumScalingKeys}[kind];
    if (count == 0)
        return 0;
    TpSampler sampler =
        tp_samplers_find(reader->samplers, animation, source->mNodeName.data, kind, count);
    g_autofree float *spline = sampler.spline;
    int width = kind == TP_CHANNEL_ROTATION ? 4 : 3;
    float tolerance = spline ? tolerance_of(spline, count, width) : 0;
    const GArray *keys = reader->builder.tables[TP_MODEL_KEYS];
    TpModelChannel channel = {node, kind, {keys->len}, sampler.steps};
    TpModelKey last = {0};
    for (size_t i = 0; i < count; i++) {
        TpModelKey key = key_of(source, kind, i, rate);
        if (key.time < last.time)
            tp_models_refuse("the times of an animation of '%s' run backwards",
                             source->mNodeName.data);
        if (spline && i > 0)
            add_curve(reader, last, key, &spline[(3 * i - 1) * width], width, tolerance);
        tp_model_add(&reader->builder, TP_MODEL_KEYS, &key, 1);
        last = key;
    }
    channel.keys.count = keys->len - channel.keys.first;
    tp_model_add(&reader->builder, TP_MODEL_CHANNELS, &channel, 1);
    return last.time;
}

static void add_clip(TpModelReader *reader, unsigned animation)
{
    const struct aiAnimation *source = reader->scene->mAnimations[animation];
    GArray *channels = reader->builder.tables[TP_MODEL_CHANNELS];
    TpModelClip clip = {tp_model_add_text(&reader->builder, source->mName.data),
                        .channels.first = channels->len};
    double rate = source->mTicksPerSecond > 0 ? source->mTicksPerSecond : TICKS_A_SECOND;
    for (unsigned i = 0; i < source->mNumChannels; i++) {
        const struct aiNodeAnim *each = source->mChannels[i];
        const GArray *namesakes = g_hash_table_lookup(reader->named, each->mNodeName.data);
        if (namesakes && namesakes->len > 1)
            tp_models_warn(reader, "several nodes are called '%s', and animations move the first",
                           each->mNodeName.data);
        for (TpChannelKind kind = 0; namesakes && kind < TP_CHANNEL_KINDS; kind++)
            clip.seconds =
                fmaxf(clip.seconds, add_channel(reader, animation, each,
                                                g_array_index(namesakes, uint32_t, 0), kind, rate));
    }
    clip.channels.count = channels->len - clip.channels.first;
    if (clip.channels.count > 0)
        tp_model_add(&reader->builder, TP_MODEL_CLIPS, &clip, 1);
}

void tp_models_add_clips(TpModelReader *reader)
{
    if (reader->scene->mNumAnimations > 0)
        reader->samplers = tp_samplers_read(reader);
    for (unsigned i = 0; i < reader->scene->mNumAnimations; i++)
        add_clip(reader, i);
}
