#include "app/game.h"
#include "app/recording.h"

#include "platform/input.h"
#include <inttypes.h>

/* A run of four-byte values in a TpInput. A recording knows it by name, so the struct can grow. */
typedef struct {
    const char *name;
    enum {
        FLOATS,
        INTEGERS,
        SWITCHES
    } sort;
    size_t offset;
    size_t count;
} Run;

#define RUN(name, sort, member)                                                   \
    {                                                                             \
        name, sort, offsetof(TpInput, member), sizeof(((TpInput *)0)->member) / 4 \
    }
#define PAD(number)                                             \
    RUN("sticks" #number, FLOATS, pads[number].sticks),         \
        RUN("triggers" #number, FLOATS, pads[number].triggers), \
        RUN("pad" #number, SWITCHES, pads[number].buttons),     \
        RUN("plugged" #number, SWITCHES, pads[number].plugged)

static const Run runs[] = {
    RUN("pointer", FLOATS, pointer),
    RUN("size", INTEGERS, size),
    RUN("scale", FLOATS, scale),
    RUN("wheel", FLOATS, wheel),
    RUN("buttons", SWITCHES, buttons),
    RUN("keys", SWITCHES, keys),
    PAD(0),
    PAD(1),
    PAD(2),
    PAD(3),
};

_Static_assert(TP_MAX_PADS == 4 && sizeof(TpSwitch) == 4 &&
                   sizeof(TpInput) == 7 * 4 + (TP_BUTTON_COUNT + TP_KEY_COUNT) * sizeof(TpSwitch) +
                                          TP_MAX_PADS * sizeof(TpPad) + TP_TYPED_BYTES + 4,
               "a recording has to hold all of a TpInput");

static void write_value(const Run *run, const void *value, GString *out)
{
    const TpSwitch *state = value;
    if (run->sort == FLOATS)
        tp_json_write_float(out, *(const float *)value);
    else if (run->sort == INTEGERS)
        g_string_append_printf(out, "%d", *(const int32_t *)value);
    else
        g_string_append_printf(out, "%d",
                               state->down | state->pressed << 1 | state->released << 2 |
                                   state->again << 3);
}

void tp_input_write_changes(const TpInput *before, const TpInput *now, GString *out)
{
    for (const Run *run = runs; run < runs + G_N_ELEMENTS(runs); run++) {
        bool has_begun = false;
        for (size_t i = 0; i < run->count; i++) {
            const char *value = (const char *)now + run->offset + i * 4;
            if (memcmp(value, (const char *)before + run->offset + i * 4, 4) == 0)
                continue;
            if (!has_begun)
                tp_json_write_key(out, run->name);
            g_string_append_printf(out, "%s%zu, ", has_begun ? ", " : "[", i);
            write_value(run, value, out);
            has_begun = true;
        }
        g_string_append(out, has_begun ? "]" : "");
    }
    if (now->typed[0]) {
        tp_json_write_key(out, "typed");
        tp_json_write_string(out, now->typed);
    }
    if (now->moved) {
        tp_json_write_key(out, "moved");
        g_string_append(out, "true");
    }
}

static bool read_value(const Run *run, JsonNode *node, void *value, GError **error)
{
    double number;
    int64_t whole;
    if (run->sort == FLOATS) {
        if (!tp_json_number(node, &number, error))
            return false;
        *(float *)value = (float)CLAMP(number, -1e9, 1e9);
    } else if (!tp_json_integer(node, 0, run->sort == INTEGERS ? 1 << 20 : 2047, &whole, error)) {
        return false;
    } else if (run->sort == INTEGERS) {
        *(int32_t *)value = (int32_t)whole;
    } else {
        *(TpSwitch *)value = (TpSwitch){whole & 1, whole & 2, whole & 4, whole >> 3};
    }
    return true;
}

static bool read_run(const Run *run, JsonNode *node, TpInput *input, GError **error)
{
    JsonArray *pairs = JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    if (!pairs || json_array_get_length(pairs) % 2)
        return tp_json_expected(node, "a list of places and values", error);
    for (guint i = 0; i < json_array_get_length(pairs); i += 2) {
        int64_t place;
        if (!tp_json_integer(json_array_get_element(pairs, i), 0, (int64_t)run->count - 1, &place,
                             error) ||
            !read_value(run, json_array_get_element(pairs, i + 1),
                        (char *)input + run->offset + place * 4, error))
            return false;
    }
    return true;
}

bool tp_input_read_changes(JsonNode *changes, TpInput *input, GError **error)
{
    for (const Run *run = runs; run < runs + G_N_ELEMENTS(runs); run++) {
        JsonNode *node = tp_json_member(changes, run->name);
        if (node && !read_run(run, node, input, error)) {
            g_prefix_error(error, "%s: ", run->name);
            return false;
        }
    }
    input->moved = tp_json_member(changes, "moved") != NULL;
    JsonNode *typed = tp_json_member(changes, "typed");
    memset(input->typed, 0, sizeof input->typed);
    return !typed || (tp_json_string(typed) && tp_input_type(input, tp_json_string(typed))) ||
           tp_json_expected(typed, "a short text", error);
}

void tp_game_hash_state(TpGame *game, TpHashText text)
{
    uint64_t hash = tp_world_hash(tp_game_stage(game)->world) + game->play.random * 31;
    g_snprintf(text, sizeof(TpHashText), "%016" PRIx64, hash + tp_game_depth(game));
}

bool tp_game_hash_sand(TpGame *game, TpHashText text, GError **error)
{
    TpSand *sand = tp_game_stage(game)->sand;
    uint64_t hash;
    text[0] = '\0';
    if (sand && !tp_sand_hash(sand, &hash, error))
        return false;
    if (sand)
        g_snprintf(text, sizeof(TpHashText), "%016" PRIx64, hash);
    return true;
}
