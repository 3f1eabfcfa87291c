#include "flames.h"

#include <math.h>

#define LEAST_SPAN 200.0

static int compare_flames(const void *a, const void *b)
{
    const TpFlame *one = a;
    const TpFlame *other = b;
    if (one->row != other->row)
        return one->row < other->row ? -1 : 1;
    return (one->record.start > other->record.start) - (one->record.start < other->record.start);
}

static void gather(TpFlames *flames, const TpProfileFrame *frame, int64_t origin)
{
    for (guint i = 0; i < frame->records->len; i++) {
        TpFlame flame = {g_array_index(frame->records, TpZoneRecord, i)};
        flame.record.start -= origin;
        if (flame.record.thread == TP_PROFILE_COUNTERS)
            continue;
        g_array_append_val(flames->flames, flame);
        if (flame.record.thread == 0 && flame.record.duration * 200 >= frame->cpu)
            flames->busy_start = fmin(flames->busy_start, (double)flame.record.start);
    }
}

static void assign_rows(TpFlames *flames)
{
    TpFlame *all = (void *)flames->flames->data;
    unsigned rows[TP_PROFILE_COUNTERS] = {0};
    unsigned first_rows[TP_PROFILE_COUNTERS];
    for (guint i = 0; i < flames->flames->len; i++)
        rows[all[i].record.thread] = MAX(rows[all[i].record.thread], all[i].record.depth + 1u);
    for (unsigned place = 0; place <= TP_PROFILE_GPU; place++) {
        unsigned thread = place == 0 ? 0 : place == 1 ? TP_PROFILE_GPU : place - 1;
        first_rows[thread] = flames->rows;
        if (rows[thread] > 0)
            g_array_append_vals(flames->lanes, &(TpFlameLane){thread, flames->rows, rows[thread]},
                                1);
        flames->rows += rows[thread];
    }
    for (guint i = 0; i < flames->flames->len; i++)
        all[i].row = first_rows[all[i].record.thread] + all[i].record.depth;
}

/* Sums of calls that took turns begin at nearly the same time: they are put one after another. */
static void separate_sums(TpFlames *flames)
{
    TpFlame *all = (void *)flames->flames->data;
    const TpFlame *last = NULL;
    for (TpFlame *flame = all; flame < all + flames->flames->len; flame++) {
        TpZoneRecord *record = &flame->record;
        if (record->calls > 1 && last && last->row == flame->row)
            record->start = MAX(record->start, last->record.start + last->record.duration);
        if (record->calls > 1)
            last = flame;
        flames->length = fmax(flames->length, (double)(record->start + record->duration));
    }
}

TpFlames *tp_flames_new(const TpProfile *profile, unsigned first, unsigned count)
{
    TpFlames *flames = g_new(TpFlames, 1);
    *flames = (TpFlames){g_array_new(false, false, sizeof(TpFlame)),
                         g_array_new(false, false, sizeof(TpFlameLane)), .length = LEAST_SPAN,
                         .busy_start = INFINITY};
    for (unsigned i = first; i < first + count; i++)
        gather(flames, tp_profile_frame(profile, i), tp_profile_frame(profile, first)->start);
    if (flames->flames->len > 0) {
        assign_rows(flames);
        g_array_sort(flames->flames, compare_flames);
        separate_sums(flames);
        g_array_sort(flames->flames, compare_flames);
    }
    flames->busy_start = isinf(flames->busy_start) ? 0 : fmax(flames->busy_start, 0);
    tp_flames_view(flames, flames->busy_start, flames->length - flames->busy_start);
    return flames;
}

void tp_flames_free(TpFlames *flames)
{
    g_array_unref(flames->flames);
    g_array_unref(flames->lanes);
    g_free(flames);
}

void tp_flames_view(TpFlames *flames, double start, double span)
{
    flames->span = CLAMP(span, LEAST_SPAN, flames->length);
    flames->start = CLAMP(start, 0, flames->length - flames->span);
}

void tp_flames_zoom(TpFlames *flames, double factor, double share)
{
    double span = CLAMP(flames->span / factor, LEAST_SPAN, flames->length);
    tp_flames_view(flames, flames->start + (flames->span - span) * share, span);
}

const TpFlame *tp_flames_at(const TpFlames *flames, unsigned row, double time, double reach)
{
    const TpFlame *nearest = NULL;
    for (guint i = 0; i < flames->flames->len; i++) {
        const TpFlame *flame = &g_array_index(flames->flames, TpFlame, i);
        double start = (double)flame->record.start;
        double distance =
            fmax(fmax(start - time, time - start - (double)flame->record.duration), 0);
        if (flame->row == row && distance <= reach) {
            nearest = flame;
            reach = distance;
        }
    }
    return nearest;
}
