#include "sheet.h"

TpSheet *tp_sheet_new(void)
{
    TpSheet *sheet = g_new(TpSheet, 1);
    *sheet = (TpSheet){tp_item_new(&tp_clip_schema), .selected = g_hash_table_new(NULL, NULL),
                       .changed = g_hash_table_new(NULL, NULL)};
    return sheet;
}

void tp_sheet_free(TpSheet *sheet)
{
    tp_item_free(sheet->clip);
    g_hash_table_unref(sheet->selected);
    g_hash_table_unref(sheet->changed);
    g_free(sheet);
}

unsigned tp_sheet_rows(const TpSheet *sheet)
{
    return TP_ROW_TRACKS + sheet->clip->tracks->len;
}

TpClipTrack *tp_sheet_track(const TpSheet *sheet, unsigned row)
{
    return row >= TP_ROW_TRACKS ? sheet->clip->tracks->pdata[row - TP_ROW_TRACKS] : NULL;
}

GPtrArray *tp_sheet_items(const TpSheet *sheet, unsigned row)
{
    return row == TP_ROW_FRAMES   ? sheet->clip->frames
           : row == TP_ROW_EVENTS ? sheet->clip->events
                                  : tp_sheet_track(sheet, row)->keys;
}

double *tp_item_time(const void *item)
{
    return ((const TpItem *)item)->schema == &tp_clip_key_schema ? &((TpClipKey *)item)->time
                                                                 : &((TpClipEvent *)item)->time;
}

double tp_sheet_frame_start(const TpSheet *sheet, unsigned index)
{
    double start = 0;
    for (unsigned i = 0; i < index; i++)
        start += ((const TpClipFrame *)sheet->clip->frames->pdata[i])->seconds;
    return start;
}

void tp_sheet_load(TpSheet *sheet, const TpClip *clip)
{
    TpSheet old = *sheet;
    sheet->clip = clip ? tp_item_copy(clip) : tp_item_new(&tp_clip_schema);
    sheet->selected = g_hash_table_new(NULL, NULL);
    bool same_rows = tp_sheet_rows(sheet) == tp_sheet_rows(&old);
    for (unsigned row = 0; same_rows && row < tp_sheet_rows(sheet); row++) {
        const GPtrArray *was = tp_sheet_items(&old, row), *is = tp_sheet_items(sheet, row);
        for (guint i = 0; was->len == is->len && i < is->len; i++)
            tp_sheet_select(sheet, is->pdata[i], tp_sheet_is_selected(&old, was->pdata[i]));
    }
    tp_item_free(old.clip);
    g_hash_table_unref(old.selected);
    g_hash_table_remove_all(sheet->changed);
    sheet->row = MIN(sheet->row, tp_sheet_rows(sheet) - 1);
    sheet->sent_tracks = sheet->clip->tracks->len;
}

/* The selection */

bool tp_sheet_is_selected(const TpSheet *sheet, const void *item)
{
    return g_hash_table_contains(sheet->selected, item);
}

unsigned tp_sheet_count_selected(const TpSheet *sheet)
{
    return g_hash_table_size(sheet->selected);
}

void tp_sheet_select(TpSheet *sheet, const void *item, bool selected)
{
    if (selected && item)
        g_hash_table_add(sheet->selected, (void *)item);
    else
        g_hash_table_remove(sheet->selected, item);
}

void tp_sheet_select_only(TpSheet *sheet, const void *item)
{
    g_hash_table_remove_all(sheet->selected);
    tp_sheet_select(sheet, item, true);
}

void tp_sheet_select_span(TpSheet *sheet, unsigned row, double from, double to)
{
    const GPtrArray *items = tp_sheet_items(sheet, row);
    double end = 0;
    for (guint i = 0; i < items->len; i++) {
        double start = row == TP_ROW_FRAMES ? end : *tp_item_time(items->pdata[i]);
        end = start + (row == TP_ROW_FRAMES ? ((TpClipFrame *)items->pdata[i])->seconds : 0);
        if (start <= to && end >= from)
            tp_sheet_select(sheet, items->pdata[i], true);
    }
}

GPtrArray *tp_sheet_selection(const TpSheet *sheet, unsigned *first_row)
{
    GPtrArray *found = g_ptr_array_new();
    for (unsigned row = 0; row < tp_sheet_rows(sheet); row++) {
        const GPtrArray *items = tp_sheet_items(sheet, row);
        for (guint i = 0; i < items->len; i++) {
            if (!tp_sheet_is_selected(sheet, items->pdata[i]))
                continue;
            if (found->len == 0 && first_row)
                *first_row = row;
            g_ptr_array_add(found, items->pdata[i]);
        }
    }
    return found;
}

/* Changes */

void tp_sheet_touch_selection(TpSheet *sheet)
{
    for (unsigned row = 0; row < tp_sheet_rows(sheet); row++) {
        GPtrArray *items = tp_sheet_items(sheet, row);
        for (guint i = 0; i < items->len; i++) {
            if (tp_sheet_is_selected(sheet, items->pdata[i]))
                g_hash_table_add(sheet->changed, items);
        }
    }
    tp_clip_sort(sheet->clip);
}

/* Sums of times would leave a file full of such as 0.30000000000000004. */
static double tidy(double seconds)
{
    return CLAMP(round(seconds * 1e6) / 1e6, 0, TP_MAX_CLIP_SECONDS);
}

static bool has_time(const TpItem *item)
{
    return item->schema != &tp_clip_frame_schema;
}

void tp_sheet_shift(TpSheet *sheet, double seconds)
{
    g_autoptr(GPtrArray) items = tp_sheet_selection(sheet, NULL);
    for (guint i = 0; i < items->len; i++)
        seconds =
            has_time(items->pdata[i]) ? fmax(seconds, -*tp_item_time(items->pdata[i])) : seconds;
    for (guint i = 0; seconds != 0 && i < items->len; i++) {
        if (has_time(items->pdata[i]))
            *tp_item_time(items->pdata[i]) = tidy(*tp_item_time(items->pdata[i]) + seconds);
    }
    if (seconds != 0)
        tp_sheet_touch_selection(sheet);
}

void tp_sheet_insert(TpSheet *sheet, unsigned row, unsigned index, void *item)
{
    g_ptr_array_insert(tp_sheet_items(sheet, row), row == TP_ROW_FRAMES ? (int)index : -1, item);
    tp_sheet_select_only(sheet, item);
    tp_sheet_touch_selection(sheet);
}

void tp_sheet_move_frame(TpSheet *sheet, unsigned from, unsigned to)
{
    GPtrArray *frames = sheet->clip->frames;
    if (from == to)
        return;
    g_ptr_array_insert(frames, (int)to, g_ptr_array_steal_index(frames, from));
    g_hash_table_add(sheet->changed, frames);
}

void tp_sheet_delete(TpSheet *sheet)
{
    tp_sheet_touch_selection(sheet);
    for (unsigned row = 0; row < tp_sheet_rows(sheet); row++) {
        GPtrArray *items = tp_sheet_items(sheet, row);
        for (guint i = items->len; i-- > 0;) {
            if (g_hash_table_remove(sheet->selected, items->pdata[i]))
                g_ptr_array_remove_index(items, i);
        }
    }
}

/* Copies */

char *tp_sheet_copy(const TpSheet *sheet)
{
    g_autoptr(TpSheet) part = tp_sheet_new();
    tp_sheet_load(part, sheet->clip);
    for (unsigned row = tp_sheet_rows(sheet); row-- > 0;) {
        const GPtrArray *originals = tp_sheet_items(sheet, row);
        GPtrArray *copies = tp_sheet_items(part, row);
        for (guint i = originals->len; i-- > 0;) {
            if (!tp_sheet_is_selected(sheet, originals->pdata[i]))
                g_ptr_array_remove_index(copies, i);
        }
        if (row >= TP_ROW_TRACKS && copies->len == 0)
            g_ptr_array_remove_index(part->clip->tracks, row - TP_ROW_TRACKS);
    }
    GString *text = g_string_new(NULL);
    tp_item_write(part->clip, text);
    return g_string_free(text, FALSE);
}

/* A new one if need be. */
static unsigned row_like(TpSheet *sheet, const TpClipTrack *track)
{
    unsigned row = TP_ROW_TRACKS;
    for (; row < tp_sheet_rows(sheet); row++) {
        const TpClipTrack *own = tp_sheet_track(sheet, row);
        if (tp_names_equal(own->field, track->field) &&
            g_str_equal(own->target ?: "", track->target ?: ""))
            return row;
    }
    TpClipTrack *added = tp_item_copy(track);
    g_ptr_array_set_size(added->keys, 0);
    g_ptr_array_add(sheet->clip->tracks, added);
    return row;
}

static void paste_timed(TpSheet *sheet, unsigned row, const GPtrArray *items, double offset)
{
    GPtrArray *own = tp_sheet_items(sheet, row);
    for (guint i = 0; i < items->len; i++) {
        void *copy = tp_item_copy(items->pdata[i]);
        *tp_item_time(copy) = tidy(*tp_item_time(copy) + offset);
        for (guint k = own->len; row != TP_ROW_EVENTS && k-- > 0;) {
            if (*tp_item_time(own->pdata[k]) == *tp_item_time(copy) &&
                !tp_sheet_is_selected(sheet, own->pdata[k]))
                g_ptr_array_remove_index(own, k);
        }
        g_ptr_array_add(own, copy);
        tp_sheet_select(sheet, copy, true);
    }
}

bool tp_sheet_paste(TpSheet *sheet, const char *text, double time)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(JsonNode) json = tp_json_from_text(text, -1, NULL);
    g_autoptr(TpItem) read =
        json ? tp_item_read(&(TpReading){diagnostics}, &tp_clip_schema, json) : NULL;
    g_autoptr(TpSheet) part = tp_sheet_new();
    tp_sheet_load(part, (TpClip *)read);
    tp_clip_sort(part->clip);
    double first = INFINITY;
    for (unsigned row = TP_ROW_EVENTS; row < tp_sheet_rows(part); row++) {
        const GPtrArray *items = tp_sheet_items(part, row);
        first = items->len ? fmin(first, *tp_item_time(items->pdata[0])) : first;
    }
    const GPtrArray *frames = part->clip->frames;
    if (isinf(first) && frames->len == 0)
        return false;

    tp_sheet_select_only(sheet, NULL);
    guint index = 0;
    for (double start = 0; index < sheet->clip->frames->len && tidy(start) < time; index++)
        start += ((const TpClipFrame *)sheet->clip->frames->pdata[index])->seconds;
    for (guint i = 0; i < frames->len; i++) {
        g_ptr_array_insert(sheet->clip->frames, (int)(index + i), tp_item_copy(frames->pdata[i]));
        tp_sheet_select(sheet, sheet->clip->frames->pdata[index + i], true);
    }
    for (unsigned row = TP_ROW_EVENTS; row < tp_sheet_rows(part); row++)
        paste_timed(sheet, row == TP_ROW_EVENTS ? row : row_like(sheet, tp_sheet_track(part, row)),
                    tp_sheet_items(part, row), time - first);
    tp_sheet_touch_selection(sheet);
    return true;
}

/* Edits */

static void add_edit(JsonArray *edits, const char *verb, const char *place, const char *member,
                     JsonNode *node)
{
    JsonObject *edit = json_object_new();
    json_object_set_string_member(edit, verb, place);
    json_object_set_member(edit, member, node);
    json_array_add_object_element(edits, edit);
}

static JsonNode *list_member(const char *name, const GPtrArray *items)
{
    JsonArray *list = json_array_sized_new(items->len);
    for (guint i = 0; i < items->len; i++)
        json_array_add_element(list, tp_item_to_json(items->pdata[i]));
    g_autoptr(JsonObject) object = json_object_new();
    json_object_set_array_member(object, name, list);
    return json_node_init_object(json_node_alloc(), object);
}

JsonArray *tp_sheet_take_edits(TpSheet *sheet)
{
    static const char *const lists[] = {"frames", "events", "keys"};
    JsonArray *edits = json_array_new();
    for (unsigned row = 0; row < tp_sheet_rows(sheet); row++) {
        const GPtrArray *items = tp_sheet_items(sheet, row);
        g_autofree char *place =
            row < TP_ROW_TRACKS ? g_strdup("") : g_strdup_printf("tracks/%u", row - TP_ROW_TRACKS);
        if (row >= TP_ROW_TRACKS + sheet->sent_tracks)
            add_edit(edits, "add", "tracks", "item", tp_item_to_json(tp_sheet_track(sheet, row)));
        else if (g_hash_table_contains(sheet->changed, items))
            add_edit(edits, "set", place, "to", list_member(lists[MIN(row, TP_ROW_TRACKS)], items));
    }
    g_hash_table_remove_all(sheet->changed);
    sheet->sent_tracks = sheet->clip->tracks->len;
    return edits;
}
