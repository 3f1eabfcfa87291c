/* Enter, stay and exit, from the contacts of two steps. A step only lists its contacts, so a game
 * pays for sorting and comparing them only when it asks. */
#include "physics/sort.h"
#include "physics/space.h"

/* The terrain sorts last. */
static uint32_t slot_of(TpEntity entity)
{
    return entity ? (uint32_t)entity : UINT32_MAX;
}

/* `index` runs through `last_contacts` and on into `contacts`. */
static TpTouch touch_of(const TpSpace *space, uint32_t index)
{
    uint32_t earlier = space->last_contacts->len;
    TpContact contact = index < earlier
                            ? g_array_index(space->last_contacts, TpContact, index)
                            : g_array_index(space->contacts, TpContact, index - earlier);
    const TpPart *first = tp_part_at(&space->bodies, contact.first);
    const TpPart *second = tp_part_at(&space->bodies, contact.second);
    bool in_order = slot_of(first->entity) < slot_of(second->entity);
    return (TpTouch){
        .first = (in_order ? first : second)->entity,
        .second = (in_order ? second : first)->entity,
        .normal = in_order ? contact.normal : tp_vec2_subtract((TpVec2){0}, contact.normal),
        .point = contact.point,
        .phase = index < earlier ? TP_TOUCH_EXIT : TP_TOUCH_ENTER,
        .is_trigger = first->is_trigger || second->is_trigger,
    };
}

void tp_space_list_touches(const TpSpace *space, GArray *touches)
{
    uint32_t count = space->last_contacts->len + space->contacts->len;
    g_autofree TpSortKey *memory = g_new(TpSortKey, 2 * (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        TpTouch touch = touch_of(space, i);
        memory[i] = (TpSortKey){(uint64_t)slot_of(touch.first) << 32 | slot_of(touch.second), i};
    }
    const TpSortKey *keys = tp_sort_keys(memory, memory + count, count);

    /* In each run of the same two slots, the earlier step's contacts come first. A slot may have
     * another entity by now. */
    g_autofree TpTouch *events = g_new(TpTouch, count + 1);
    uint32_t length = 0;
    uint32_t totals[3] = {0};
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        while (end < count && keys[end].key == keys[start].key)
            end++;
        TpTouch before = touch_of(space, keys[start].index);
        TpTouch now = touch_of(space, keys[end - 1].index);
        if (before.phase != now.phase && before.first == now.first && before.second == now.second) {
            now.phase = TP_TOUCH_STAY;
        } else if (before.phase != now.phase) {
            events[length++] = before;
            totals[before.phase]++;
        }
        events[length++] = now;
        totals[now.phase]++;
    }

    uint32_t next[] = {
        [TP_TOUCH_EXIT] = 0,
        [TP_TOUCH_ENTER] = totals[TP_TOUCH_EXIT],
        [TP_TOUCH_STAY] = totals[TP_TOUCH_EXIT] + totals[TP_TOUCH_ENTER],
    };
    TpTouch *ordered = tp_array_resize(touches, length);
    for (uint32_t i = 0; i < length; i++)
        ordered[next[events[i].phase]++] = events[i];
}
