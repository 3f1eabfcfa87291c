/* From a model's animations to ordinary clips, whose tracks move the prefab's children.
 *
 * Every clip has a track for whatever any of them moves, so that no limb stays where the last clip
 * left it. What none of them moves has no track, and is free for code to set. */
#include "import/model.h"

#include "import/states.h"

/* Of a value's size: exporters write what does not change with a little noise. */
#define NOISE 1e-6f

/* A key is an object, a time, an array and four numbers at most. */
#define MAX_KEYS (TP_JSON_MAX_VALUES / 8)

static const char *const fields[TP_CHANNEL_KINDS] = {"position", "rotation", "scale"};

static TpModelKey rest_key(const TpModelNode *node, TpChannelKind kind)
{
    TpModelKey key = {0};
    if (kind == TP_CHANNEL_ROTATION)
        memcpy(key.value, &node->place.rotation, sizeof(TpQuat));
    else
        memcpy(key.value, kind == TP_CHANNEL_POSITION ? &node->place.position : &node->place.scale,
               sizeof(TpVec3));
    return key;
}

static bool are_alike(const TpModelKey *first, const TpModelKey *second)
{
    float size = 0, difference = 0;
    for (int i = 0; i < 4; i++) {
        size = fmaxf(size, fabsf(first->value[i]));
        difference = fmaxf(difference, fabsf(first->value[i] - second->value[i]));
    }
    return difference <= size * NOISE;
}

/* A flag for each kind of channel of each node. */
static bool *find_moved(const TpModel *model)
{
    const TpModelNode *nodes = tp_model_table(model, TP_MODEL_NODES);
    const TpModelChannel *channels = tp_model_table(model, TP_MODEL_CHANNELS);
    const TpModelKey *keys = tp_model_table(model, TP_MODEL_KEYS);
    bool *moved = g_new0(bool, (size_t)TP_CHANNEL_KINDS *tp_model_count(model, TP_MODEL_NODES));
    for (uint32_t i = 0; i < tp_model_count(model, TP_MODEL_CHANNELS); i++) {
        TpModelChannel channel = channels[i];
        TpModelKey rest = rest_key(&nodes[channel.node], channel.kind);
        for (uint32_t j = 0; j < channel.keys.count; j++)
            moved[channel.node * TP_CHANNEL_KINDS + channel.kind] |=
                !are_alike(&rest, &keys[channel.keys.first + j]);
    }
    return moved;
}

static void append_target(const TpModel *model, uint32_t number, GString *target)
{
    const TpModelNode *node = (const TpModelNode *)tp_model_table(model, TP_MODEL_NODES) + number;
    if (node->parent != TP_MODEL_NONE) {
        append_target(model, node->parent, target);
        g_string_append_c(target, '/');
    }
    g_string_append(target, tp_model_text(model, node->name));
}

static void write_floats(GString *out, const float *numbers, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        tp_json_write_float(g_string_append(out, i ? ", " : "["), numbers[i] + 0.0f);
    g_string_append_c(out, ']');
}

/* Leaves out the keys in the middle of a standstill. Returns how many it wrote. */
static uint32_t write_keys(const TpModelKey *keys, uint32_t count, TpChannelKind kind, bool steps,
                           GString *out)
{
    uint32_t written = 0;
    const TpModelKey *last = NULL;
    for (uint32_t i = 0; i < count && written <= TP_MAX_CLIP_ITEMS; i++) {
        if (last && are_alike(last, &keys[i]) && (i + 1 == count || are_alike(last, &keys[i + 1])))
            continue;
        g_string_append(out, written++ ? ",\n      {\"time\": " : "\n      {\"time\": ");
        tp_json_write_float(out, keys[i].time);
        write_floats(g_string_append(out, ", \"value\": "), keys[i].value,
                     kind == TP_CHANNEL_ROTATION ? 4 : 3);
        g_string_append(out, steps ? ", \"ease\": \"step\"}" : "}");
        last = &keys[i];
    }
    return written;
}

static uint32_t write_track(const TpModel *model, const TpModelClip *clip, uint32_t node,
                            TpChannelKind kind, GString *out)
{
    const TpModelChannel *channels = tp_model_table(model, TP_MODEL_CHANNELS);
    TpModelKey rest =
        rest_key((const TpModelNode *)tp_model_table(model, TP_MODEL_NODES) + node, kind);
    const TpModelKey *keys = &rest;
    uint32_t count = 1;
    bool steps = false;
    for (uint32_t i = 0; i < clip->channels.count; i++) {
        const TpModelChannel *channel = &channels[clip->channels.first + i];
        if (channel->node == node && channel->kind == kind) {
            keys = (const TpModelKey *)tp_model_table(model, TP_MODEL_KEYS) + channel->keys.first;
            count = channel->keys.count;
            steps = channel->steps;
        }
    }
    g_autoptr(GString) target = g_string_new(NULL);
    append_target(model, node, target);
    g_string_append_printf(out, "\n    {\"field\": \"Transform3D.%s\", \"target\": ", fields[kind]);
    tp_json_write_string(out, target->str);
    uint32_t written = write_keys(keys, count, kind, steps, g_string_append(out, ", \"keys\": ["));
    g_string_append(out, "\n    ]}");
    return written;
}

static bool put_clip(TpImport *import, const TpModel *model, const TpModelClip *clip,
                     const bool *moved, const TpMachineState *state)
{
    g_autoptr(GString) out =
        g_string_new("{\n  \"version\": 1,\n  \"mode\": \"loop\",\n  \"length\": ");
    tp_json_write_float(out, fmaxf(clip->seconds, TP_STEP));
    g_string_append(out, ",\n  \"tracks\": [");
    uint32_t tracks = 0, keys = 0;
    for (uint32_t i = 0; i < TP_CHANNEL_KINDS * tp_model_count(model, TP_MODEL_NODES); i++) {
        if (!moved[i])
            continue;
        uint32_t written = write_track(model, clip, i / TP_CHANNEL_KINDS, i % TP_CHANNEL_KINDS,
                                       g_string_append(out, tracks++ ? "," : ""));
        keys += written;
        if (tracks > TP_MAX_TRACKS || written > TP_MAX_CLIP_ITEMS || keys > MAX_KEYS ||
            clip->seconds > TP_MAX_CLIP_SECONDS)
            return tp_diagnostics_fail(import->diagnostics, import->source, 0,
                                       "the animation '%s' is past the limit of %d tracks, %d keys "
                                       "in one, %d in all, or %.0f seconds",
                                       state->name, TP_MAX_TRACKS, TP_MAX_CLIP_ITEMS, MAX_KEYS,
                                       TP_MAX_CLIP_SECONDS);
    }
    g_string_append(out, "\n  ]\n}\n");
    return tp_import_put(import, state->clip, out->str, out->len);
}

char *tp_import_model_clips(TpImport *import, const TpModel *model)
{
    if (tp_model_count(model, TP_MODEL_CLIPS) > TP_MAX_STATES) {
        tp_diagnostics_fail(import->diagnostics, import->source, 0,
                            "it is past the limit of %d animations", TP_MAX_STATES);
        return NULL;
    }
    g_auto(TpImportStates) states;
    tp_import_states_init(&states, import, "animation");
    g_autofree bool *moved = find_moved(model);
    const TpModelClip *clips = tp_model_table(model, TP_MODEL_CLIPS);
    for (uint32_t i = 0; i < tp_model_count(model, TP_MODEL_CLIPS); i++) {
        const TpMachineState *state =
            tp_import_add_state(&states, tp_model_text(model, clips[i].name));
        if (!put_clip(import, model, &clips[i], moved, state))
            return NULL;
    }
    return tp_import_put_animator(&states);
}
