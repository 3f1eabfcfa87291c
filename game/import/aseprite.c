/* From a sheet to prefabs/NAME.json, animators/NAME.json and clips/NAME/TAG.json. */
#include "import/aseprite.h"

#include <string.h>
#include <tephra/animation-files.h>
#include <tephra/sprite.h>

#define MAX_NAME_CHARACTERS 48 /* of four bytes each, a file's name still fits */

typedef struct {
    TpImport *import;
    TpReading reading;
    const TpSpriteSheet *sheet;
    bool frames_differ; /* in size or pivot; else the Sprite keeps its own */
    int64_t clip_frames;
    GHashTable *file_names; /* of the clips, case folded */
    TpMachine *machine;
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

static bool put_item(TpImport *import, const char *path, const void *item)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tp_item_write(item, text);
    return tp_import_put(import, path, text->str, text->len);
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

/* One that any file system takes, and that no other clip of the sheet has. */
static char *name_file(Maker *maker, const char *state)
{
    g_autofree char *composed = g_utf8_normalize(state, -1, G_NORMALIZE_NFC);
    state = composed ?: "tag";
    g_autoptr(GString) stem = g_string_new(NULL);
    for (int i = 0; *state && i < MAX_NAME_CHARACTERS; i++, state = g_utf8_next_char(state)) {
        gunichar character = g_utf8_get_char(state);
        bool is_safe = g_unichar_isalnum(character) || character == '_';
        g_string_append_unichar(stem, is_safe ? character : '-');
    }
    size_t length = stem->len;
    for (int number = 2; !g_hash_table_add(maker->file_names, g_utf8_casefold(stem->str, -1));)
        g_string_append_printf(g_string_truncate(stem, length), "-%d", number++);
    return g_strdup_printf("clips/%s/%s.json", maker->import->name, stem->str);
}

static char *name_state(Maker *maker, const TpSheetTag *tag)
{
    const char *wanted = *tag->name && strcmp(tag->name, TP_ANY_STATE) != 0 ? tag->name : "tag";
    char *name = g_strdup(wanted);
    for (guint number = maker->machine->states->len + 1;
         tp_machine_find(maker->machine->states, name) >= 0; number++) {
        g_free(name);
        name = g_strdup_printf("%s-%u", wanted, number);
    }
    if (tag->node && strcmp(name, tag->name) != 0)
        tp_reading_warn(&maker->reading, tag->node,
                        "the tag '%s' cannot keep its name, and is the state '%s'", tag->name,
                        name);
    return name;
}

static bool add_state(Maker *maker, const TpSheetTag *tag)
{
    TpClip *clip = make_clip(maker, tag);
    if (!clip)
        return false;
    TpMachineState *state = tp_item_new(&tp_machine_state_schema);
    state->name = name_state(maker, tag);
    state->clip = name_file(maker, state->name);
    g_ptr_array_add(maker->machine->states, state);
    bool is_put = put_item(maker->import, state->clip, clip);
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

/* The animator */

/* The project's, if somebody has given it parameters or transitions. */
static TpMachine *load_wired(const TpImport *import, const char *path)
{
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    g_autofree char *file = g_build_filename(import->project->folder, path, NULL);
    g_autoptr(TpJson) json = tp_json_load(file, path, NULL, ignored);
    TpMachine *machine = json ? tp_machine_read(json, ignored) : NULL;
    if (machine && machine->parameters->len + machine->transitions->len == 0)
        g_clear_pointer(&machine, tp_item_free);
    return machine;
}

static bool put_animator(Maker *maker, const char *path)
{
    TpImport *import = maker->import;
    TpMachine *wired = load_wired(import, path);
    if (!wired)
        return put_item(import, path, maker->machine);

    g_autofree char *folder = g_strdup_printf("clips/%s/", import->name);
    for (guint i = 0; i < wired->states->len; i++) {
        const TpMachineState *state = wired->states->pdata[i];
        if (state->clip && g_str_has_prefix(state->clip, folder) &&
            !g_hash_table_contains(import->staged, state->clip))
            tp_diagnostics_warn(import->diagnostics, path, state->item.line,
                                "the state '%s' plays %s, for which the sheet has no tag",
                                state->name, state->clip);
    }
    GPtrArray *fresh = maker->machine->states;
    for (guint i = 0; i < fresh->len; i++) {
        const TpMachineState *state = fresh->pdata[i];
        if (tp_machine_find(wired->states, state->name) < 0)
            g_ptr_array_add(wired->states, g_steal_pointer(&fresh->pdata[i]));
    }
    bool is_put = wired->states->len <= TP_MAX_STATES
                      ? put_item(import, path, wired)
                      : tp_diagnostics_fail(import->diagnostics, path, 0,
                                            "with the new tags it is past the limit of %d states",
                                            TP_MAX_STATES);
    tp_item_free(wired);
    return is_put;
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
    g_autoptr(GHashTable) file_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Maker maker = {import,
                   {import->diagnostics, json},
                   &sheet,
                   .file_names = file_names,
                   .machine = tp_item_new(&tp_machine_schema)};
    const TpSheetFrame *first = frame_at(&maker, 0);
    for (const TpSheetFrame *each = first; each < first + sheet.frames->len; each++)
        maker.frames_differ |= !are_equal(size_of(each), size_of(first)) ||
                               !are_equal(pivot_of(each), pivot_of(first));
    g_autofree char *animator = g_strdup_printf("animators/%s.json", import->name);
    bool is_made =
        add_states(&maker) && put_animator(&maker, animator) && put_prefab(&maker, animator);
    tp_item_free(maker.machine);
    return is_made;
}
