/* From a sheet to prefabs/NAME.json, animators/NAME.json and clips/NAME/TAG.json. */
#include "import/aseprite.h"

#include "import/states.h"
#include <string.h>
#include <tephra/sprite.h>

typedef struct {
    TpImport *import;
    TpReading reading;
    const TpSpriteSheet *sheet;
    bool frames_differ; /* in size or pivot; else the Sprite keeps its own */
    int64_t clip_frames;
    TpImportStates *states;
} Maker;

static const TpSheetFrame *frame_at(const Maker *maker, int index)
{
    return &g_array_index(maker->sheet->frames, TpSheetFrame, index);
}

static TpVec2 size_of(const TpSheetFrame *frame)
{
    bool is_empty = frame->rect.width == 0 || frame->rect.height == 0;
    return is_empty ? (TpVec2){0} : (TpVec2){frame->rect.width, frame->rect.height};
}

/* An empty frame has one too, or its size of 0 would count as not given. */
static TpVec2 pivot_of(const TpSheetFrame *frame)
{
    TpVec2 size = size_of(frame);
    if (size.x == 0)
        return (TpVec2){0.5f, 0.5f};
    return (TpVec2){(frame->origin.x - frame->corner.x - size.x / 2) / size.x,
                    (frame->corner.y + size.y / 2 - frame->origin.y) / size.y};
}

static bool are_equal(TpVec2 first, TpVec2 second)
{
    return first.x == second.x && first.y == second.y;
}

/* Clips */

static void add_frame(const Maker *maker, TpClip *clip, const TpSheetFrame *source)
{
    TpClipFrame *frame = tp_item_new(&tp_clip_frame_schema);
    frame->rect = size_of(source).x > 0 ? source->rect : (TpRect){0};
    frame->seconds = source->seconds;
    if (maker->frames_differ) {
        frame->size = size_of(source);
        frame->pivot = pivot_of(source);
    }
    g_ptr_array_add(clip->frames, frame);
}

/* Aseprite shows the frame at which a ping-pong turns only once, where a clip that runs back would
 * show it twice as long. So the way back is written out, and so are repeats. */
static TpClip *make_clip(Maker *maker, const TpSheetTag *tag)
{
    int64_t span = tag->to - tag->from + 1;
    bool turns = tag->turns && span > 1;
    int64_t cycle = turns ? 2 * (span - 1) : span;
    int64_t count = !tag->passes ? cycle
                    : turns      ? (span - 1) * tag->passes + 1
                                 : span * tag->passes;
    maker->clip_frames += count;
    if (count > TP_MAX_CLIP_ITEMS || maker->clip_frames > TP_SHEET_MAX_CLIP_FRAMES) {
        tp_reading_fail(&maker->reading, tag->node,
                        "the tag '%s' is past the limit of %d frames in a clip, or %d in all",
                        tag->name, TP_MAX_CLIP_ITEMS, TP_SHEET_MAX_CLIP_FRAMES);
        return NULL;
    }
    TpClip *clip = tp_item_new(&tp_clip_schema);
    clip->mode = tag->passes ? TP_CLIP_ONCE : TP_CLIP_LOOP;
    clip->texture = g_strdup(maker->sheet->image->path);
    for (int64_t i = 0; i < count; i++) {
        int along = (int)(i % cycle < span ? i % cycle : cycle - i % cycle);
        add_frame(maker, clip,
                  frame_at(maker, tag->reversed ? tag->to - along : tag->from + along));
    }
    return clip;
}

static bool add_state(Maker *maker, const TpSheetTag *tag)
{
    TpClip *clip = make_clip(maker, tag);
    if (!clip)
        return false;
    const TpMachineState *state = tp_import_add_state(maker->states, tag->name);
    if (tag->node && strcmp(state->name, tag->name) != 0)
        tp_reading_warn(&maker->reading, tag->node,
                        "the tag '%s' cannot keep its name, and is the state '%s'", tag->name,
                        state->name);
    bool is_put = tp_import_put_item(maker->import, state->clip, clip);
    tp_item_free(clip);
    return is_put;
}

/* No frame is dropped: if some have no tag, a further clip has them all. */
static bool add_states(Maker *maker)
{
    guint count = maker->sheet->frames->len;
    g_autofree bool *is_tagged = g_new0(bool, count);
    for (guint i = 0; i < maker->sheet->tags->len; i++) {
        const TpSheetTag *tag = &g_array_index(maker->sheet->tags, TpSheetTag, i);
        if (!add_state(maker, tag))
            return false;
        memset(is_tagged + tag->from, true, tag->to - tag->from + 1);
    }
    return !memchr(is_tagged, false, count) ||
           add_state(maker, &(TpSheetTag){"all", .to = (int)count - 1});
}

/* The prefab */

static const char *image_path(void *sheet, TpText text)
{
    return ((const TpSpriteSheet *)sheet)->image->path;
}

/* It shows the first frame of the first state, so that it looks right in the editor. */
static bool put_prefab(const Maker *maker, const char *animator)
{
    const TpSheetTag *tag =
        maker->sheet->tags->len ? &g_array_index(maker->sheet->tags, TpSheetTag, 0) : NULL;
    const TpSheetFrame *frame = frame_at(maker, !tag ? 0 : tag->reversed ? tag->to : tag->from);
    const TpType *type = tp_store_type(maker->import->store, TP_ID(Sprite));
    Sprite defaults = *(const Sprite *)type->defaults, sprite = defaults;
    defaults.texture_name = (TpText){0};
    sprite.size = size_of(frame);
    sprite.texture_rect = frame->rect;
    sprite.pivot = pivot_of(frame);

    g_autoptr(GString) out = g_string_new("{\n  \"version\": 1,\n  \"name\": ");
    tp_json_write_string(out, maker->import->name);
    g_string_append(out, ",\n  \"Transform\": {},\n  \"Sprite\": {");
    tp_fields_write(&(TpWriting){image_path, .context = (void *)maker->sheet}, type, &sprite,
                    &defaults, out);
    tp_json_write_string(g_string_append(out, "},\n  \"Animator\": {\"animator\": "), animator);
    g_string_append(out, "}\n}\n");
    return tp_import_put(maker->import, maker->import->made, out->str, out->len);
}

bool tp_import_aseprite(TpImport *import, TpJson *json)
{
    tp_import_choose_name(import, "prefabs");
    g_auto(TpSpriteSheet) sheet = {0};
    if (!tp_sprite_sheet_read(import, json, &sheet))
        return false;
    g_auto(TpImportStates) states;
    tp_import_states_init(&states, import, "tag");
    Maker maker = {import, {import->diagnostics, json}, &sheet, .states = &states};
    const TpSheetFrame *first = frame_at(&maker, 0);
    for (const TpSheetFrame *each = first; each < first + sheet.frames->len; each++)
        maker.frames_differ |= !are_equal(size_of(each), size_of(first)) ||
                               !are_equal(pivot_of(each), pivot_of(first));
    g_autofree char *animator = add_states(&maker) ? tp_import_put_animator(&states) : NULL;
    return animator && put_prefab(&maker, animator);
}
