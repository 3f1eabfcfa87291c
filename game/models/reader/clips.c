/* Animations of nodes, with their times in seconds. */
#include "models/reader/reader.h"

/* For a file that does not say. */
#define TICKS_A_SECOND 25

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

/* Returns the time of its last key. */
static float add_channel(TpModelReader *reader, const struct aiNodeAnim *source, uint32_t node,
                         TpChannelKind kind, double rate)
{
    unsigned counts[] = {source->mNumPositionKeys, source->mNumRotationKeys,
                         source->mNumScalingKeys};
    TpModelChannel channel = {
        node, kind, {reader->builder.tables[TP_MODEL_KEYS]->len, counts[kind]}};
    float last = 0;
    for (unsigned i = 0; i < counts[kind]; i++) {
        TpModelKey key = key_of(source, kind, i, rate);
        if (key.time < last)
            tp_models_refuse("the times of an animation of '%s' run backwards",
                             source->mNodeName.data);
        last = key.time;
        tp_model_add(&reader->builder, TP_MODEL_KEYS, &key, 1);
    }
    if (counts[kind] > 0)
        tp_model_add(&reader->builder, TP_MODEL_CHANNELS, &channel, 1);
    return last;
}

static void add_clip(TpModelReader *reader, const struct aiAnimation *source)
{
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
                fmaxf(clip.seconds,
                      add_channel(reader, each, g_array_index(namesakes, uint32_t, 0), kind, rate));
    }
    clip.channels.count = channels->len - clip.channels.first;
    if (clip.channels.count > 0)
        tp_model_add(&reader->builder, TP_MODEL_CLIPS, &clip, 1);
}

void tp_models_add_clips(TpModelReader *reader)
{
    for (unsigned i = 0; i < reader->scene->mNumAnimations; i++)
        add_clip(reader, reader->scene->mAnimations[i]);
}
