#include "sheet-additions.h"

#include "kit/fields/value-text.h"

/* Along the row, then on the next; past the last, it stays. */
static TpRect next_cell(TpRect rect, TpIVec2 size)
{
    if (size.x == 0 || rect.x + 2 * rect.width <= (float)size.x)
        return (TpRect){rect.x + rect.width, rect.y, rect.width, rect.height};
    if (rect.y + 2 * rect.height <= (float)size.y)
        return (TpRect){0, rect.y + rect.height, rect.width, rect.height};
    return rect;
}

void tp_add_frame(TpTimeline *timeline, JsonNode *sprite)
{
    TpSheet *sheet = tp_timeline_sheet(timeline);
    const GPtrArray *frames = sheet->clip->frames;
    TpIVec2 size = tp_timeline_texture_size(timeline);
    guint index = frames->len;
    for (guint i = 0; i < frames->len; i++)
        index = tp_sheet_is_selected(sheet, frames->pdata[i]) ? i + 1 : index;
    TpClipFrame *frame =
        index ? tp_item_copy(frames->pdata[index - 1]) : tp_item_new(&tp_clip_frame_schema);
    frame->rect = index ? next_cell(frame->rect, size)
                        : tp_rect_from_json(tp_json_member(sprite, "textureRect"));

    /* A strip is most often one of squares. */
    float side = (float)MIN(size.x, size.y);
    if (frame->rect.width == 0)
        frame->rect = (TpRect){0, 0, side, side};
    sheet->row = TP_ROW_FRAMES;
    tp_sheet_insert(sheet, TP_ROW_FRAMES, index, frame);
    tp_timeline_commit(timeline, "Add a frame", NULL);
}

void tp_add_event(TpTimeline *timeline, double time)
{
    TpSheet *sheet = tp_timeline_sheet(timeline);
    TpClipEvent *event = tp_item_new(&tp_clip_event_schema);
    g_free(event->name);
    event->name = g_strdup("event");
    event->time = time;
    sheet->row = TP_ROW_EVENTS;
    tp_sheet_insert(sheet, TP_ROW_EVENTS, 0, event);
    tp_timeline_commit(timeline, "Add an event", NULL);
}

void tp_add_key_from_entity(TpTimeline *timeline, const char *id, const char *target,
                            const char *field, double time)
{
    tp_item_file_send(tp_timeline_file(timeline), "clip.key",
                      tp_object("id", tp_node_text(id), "target", tp_node_text(target), "field",
                                tp_node_text(field), "time", tp_node_number(time), NULL),
                      NULL);
}

bool tp_add_key_like_neighbour(TpTimeline *timeline, double time)
{
    TpSheet *sheet = tp_timeline_sheet(timeline);
    const GPtrArray *keys = tp_sheet_items(sheet, sheet->row);
    const TpClipKey *neighbour = NULL;
    for (guint i = 0; i < keys->len && (i == 0 || *tp_item_time(keys->pdata[i]) <= time); i++)
        neighbour = keys->pdata[i];
    if (!neighbour || neighbour->time == time)
        return neighbour != NULL;
    TpClipKey *key = tp_item_copy(neighbour);
    key->time = time;
    tp_sheet_insert(sheet, sheet->row, 0, key);
    tp_timeline_commit(timeline, "Add a key", NULL);
    return true;
}
