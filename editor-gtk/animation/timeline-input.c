/* Working a timeline with the pointer and the keys. What a drag does is settled where it begins. */
#include "timeline-private.h"

#define DRAG_THRESHOLD 3
#define REACH 7
#define END_REACH 4
#define ZOOM_STEP 1.25
#define SCROLL_STEP 30
#define LEAST_SCALE 1e-4
#define MOST_SCALE 2e4

typedef struct {
    TpTimelineDrag drag; /* that would begin there */
    int row;             /* -1 for none */
    void *item;
    unsigned part;
} Hit;

static int row_at(TpTimeline *self, double y)
{
    for (unsigned row = 0; y >= TP_RULER_HEIGHT && row < tp_sheet_rows(self->sheet); row++) {
        if (y < tp_timeline_row_top(self, row + 1))
            return (int)row;
    }
    return -1;
}

static void hit_frame(TpTimeline *self, double x, Hit *hit)
{
    const GPtrArray *frames = self->sheet->clip->frames;
    double end = 0;
    for (guint i = 0; !hit->item && x >= tp_timeline_x(self, 0) && i < frames->len; i++) {
        const TpClipFrame *frame = frames->pdata[i];
        end += frame->seconds;
        double past = x - tp_timeline_x(self, end);
        double reach = fmin(END_REACH, frame->seconds * self->scale / 4);
        if (past < reach)
            *hit = (Hit){past > -reach ? TP_TIMELINE_FRAME_END : TP_TIMELINE_FRAME, hit->row,
                         frames->pdata[i]};
    }
}

static double value_y(TpTimeline *self, const TpClipKey *key, unsigned part)
{
    double parts[4];
    tp_value_parts(&self->curves.field, key->value, parts);
    return tp_timeline_curve_y(self, parts[part]);
}

/* Of several as near, one that is selected. */
static void hit_key(TpTimeline *self, TpVec2 at, Hit *hit)
{
    const GPtrArray *items = tp_sheet_items(self->sheet, hit->row);
    double least = REACH;
    for (guint i = 0; i < items->len; i++) {
        double across = fabs(tp_timeline_x(self, *tp_item_time(items->pdata[i])) - at.x);
        unsigned parts = self->shows_curves ? self->curves.parts : 1;
        for (unsigned part = 0; across < REACH && part < parts; part++) {
            double down = self->shows_curves ? value_y(self, items->pdata[i], part) - at.y : 0;
            double distance =
                hypot(across, down) - tp_sheet_is_selected(self->sheet, items->pdata[i]);
            if (distance < least) {
                least = distance;
                *hit = (Hit){TP_TIMELINE_KEYS, hit->row, items->pdata[i], part};
            }
        }
    }
}

static Hit hit_at(TpTimeline *self, TpVec2 at)
{
    if (at.x < TP_NAMES_WIDTH)
        return (Hit){TP_TIMELINE_IDLE, row_at(self, at.y)};
    if (at.y < TP_RULER_HEIGHT)
        return (Hit){TP_TIMELINE_SCRUB, -1};
    Hit hit = {TP_TIMELINE_BOX, self->shows_curves ? (int)self->sheet->row : row_at(self, at.y)};
    if (hit.row == TP_ROW_FRAMES && !self->shows_curves)
        hit_frame(self, at.x, &hit);
    else if (hit.row > TP_ROW_FRAMES)
        hit_key(self, at, &hit);
    return hit;
}

/* Dividing by a whole number gives the double that its decimal would. */
static double round_to(double number, double step)
{
    return step < 1 ? round(number / step) / round(1 / step) : round(number / step) * step;
}

static double snap(TpTimeline *self, double time, bool is_free)
{
    time = round_to(time, is_free ? TP_MIN_CLIP_SECONDS : tp_timeline_tick(self));
    return CLAMP(time, 0, TP_MAX_CLIP_SECONDS);
}

static GdkModifierType modifiers_of(void *controller)
{
    return gtk_event_controller_get_current_event_state(controller);
}

/* Drags */

static void scrub(TpTimeline *self, bool is_free)
{
    g_signal_emit_by_name(self, "scrubbed",
                          snap(self, tp_timeline_time(self, self->pointer.x), is_free));
}

static void grab(TpTimeline *self, const Hit *hit)
{
    self->grabbed = hit->item;
    self->grabbed_part = hit->part;
    self->grabbed_time =
        hit->row == TP_ROW_FRAMES ? ((TpClipFrame *)hit->item)->seconds : *tp_item_time(hit->item);
    if (self->curves.parts > 0) {
        double parts[4];
        tp_value_parts(&self->curves.field, ((TpClipKey *)hit->item)->value, parts);
        self->grabbed_value = parts[hit->part];
    }
    g_free(self->merge);
    self->merge = g_uuid_string_random();
    tp_item_file_hold(self->file, true);
}

static void on_drag_begin(TpTimeline *self, double x, double y, GtkGestureSingle *gesture)
{
    gtk_widget_grab_focus(GTK_WIDGET(self));
    self->origin = self->pointer = (TpVec2){x, y};
    self->dragged = false;
    self->extending = modifiers_of(gesture) & (GDK_SHIFT_MASK | GDK_CONTROL_MASK);
    unsigned button = gtk_gesture_single_get_current_button(gesture);
    Hit hit = hit_at(self, self->origin);
    self->drag = button == GDK_BUTTON_PRIMARY ? hit.drag : TP_TIMELINE_PAN;
    if (self->drag == TP_TIMELINE_SCRUB)
        scrub(self, modifiers_of(gesture) & GDK_ALT_MASK);
    if (button == GDK_BUTTON_MIDDLE || hit.drag == TP_TIMELINE_SCRUB)
        return;

    TpSheet *sheet = self->sheet;
    sheet->row = hit.row >= 0 ? (unsigned)hit.row : sheet->row;
    bool is_selected = tp_sheet_is_selected(sheet, hit.item);
    if (self->extending)
        tp_sheet_select(sheet, hit.item, !is_selected);
    else if (!is_selected)
        tp_sheet_select_only(sheet, hit.item);
    if (self->drag >= TP_TIMELINE_KEYS && self->extending && is_selected)
        self->drag = TP_TIMELINE_IDLE;
    if (self->drag >= TP_TIMELINE_KEYS)
        grab(self, &hit);
    tp_timeline_commit(self, NULL, NULL);
}

/* A rotation's parts mean nothing one by one. */
static void drag_value(TpTimeline *self, double dy)
{
    const TpCurves *curves = &self->curves;
    if (curves->parts == 0 || curves->field.kind == TP_KIND_QUAT)
        return;
    TpClipKey *key = self->grabbed;
    double range = curves->high - curves->low;
    double unit =
        range / (tp_timeline_curve_y(self, curves->low) - tp_timeline_curve_y(self, curves->high));
    double parts[4];
    tp_value_parts(&curves->field, key->value, parts);
    parts[self->grabbed_part] =
        fabs(dy) < DRAG_THRESHOLD
            ? self->grabbed_value
            : round_to(self->grabbed_value - dy * unit, tp_decimal_step(unit / 2));
    json_node_unref(key->value);
    key->value = tp_value_from_parts(&curves->field, parts);
    tp_sheet_touch_selection(self->sheet);
}

static void drag_keys(TpTimeline *self, double dx, double dy, bool is_free)
{
    double time = fabs(dx) < DRAG_THRESHOLD
                      ? self->grabbed_time
                      : snap(self, self->grabbed_time + dx / self->scale, is_free);
    tp_sheet_shift(self->sheet, time - *tp_item_time(self->grabbed));
    drag_value(self, dy);
    tp_timeline_commit(self, "Move keys", self->merge);
}

/* All selected frames get the length. */
static void drag_frame_end(TpTimeline *self, double dx, bool is_free)
{
    double seconds = snap(self, self->grabbed_time + dx / self->scale, is_free);
    const GPtrArray *frames = self->sheet->clip->frames;
    for (guint i = 0; i < frames->len; i++) {
        if (tp_sheet_is_selected(self->sheet, frames->pdata[i]))
            ((TpClipFrame *)frames->pdata[i])->seconds =
                fmax(seconds, is_free ? TP_MIN_CLIP_SECONDS : tp_timeline_tick(self));
    }
    tp_sheet_touch_selection(self->sheet);
    tp_timeline_commit(self, "Change the length of frames", self->merge);
}

/* It goes after each other frame whose middle its own would be past. */
static void drag_frame(TpTimeline *self)
{
    GPtrArray *frames = self->sheet->clip->frames;
    double time = tp_timeline_time(self, self->pointer.x) - self->grabbed_time / 2;
    guint from = 0, to = 0;
    g_ptr_array_find(frames, self->grabbed, &from);
    double start = 0;
    for (guint i = 0; i < frames->len; i++) {
        double seconds = i == from ? 0 : ((TpClipFrame *)frames->pdata[i])->seconds;
        to += i != from && time > start + seconds / 2;
        start += seconds;
    }
    tp_sheet_move_frame(self->sheet, from, to);
    tp_timeline_commit(self, "Move a frame", self->merge);
}

static void pan(TpTimeline *self, double dx, double dy)
{
    self->fitted &= dx == 0;
    self->start = fmax(self->start + dx / self->scale, 0);
    self->scroll += dy;
    tp_timeline_update(self);
}

static void on_drag_update(TpTimeline *self, double dx, double dy, GtkGestureSingle *gesture)
{
    if (!self->dragged && hypot(dx, dy) < DRAG_THRESHOLD)
        return;
    self->dragged = true;
    TpVec2 before = self->pointer;
    self->pointer = (TpVec2){self->origin.x + dx, self->origin.y + dy};
    bool is_free = modifiers_of(gesture) & GDK_ALT_MASK;
    if (self->drag == TP_TIMELINE_SCRUB)
        scrub(self, is_free);
    else if (self->drag == TP_TIMELINE_PAN)
        pan(self, before.x - self->pointer.x, before.y - self->pointer.y);
    else if (self->drag == TP_TIMELINE_KEYS)
        drag_keys(self, dx, dy, is_free);
    else if (self->drag == TP_TIMELINE_FRAME_END)
        drag_frame_end(self, dx, is_free);
    else if (self->drag == TP_TIMELINE_FRAME)
        drag_frame(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void select_in_box(TpTimeline *self)
{
    TpVec2 a = self->origin, b = self->pointer;
    for (unsigned row = 0; row < tp_sheet_rows(self->sheet); row++) {
        bool is_in = self->shows_curves ? row == self->sheet->row && self->curves.parts > 0
                                        : tp_timeline_row_top(self, row) < MAX(a.y, b.y) &&
                                              tp_timeline_row_top(self, row + 1) > MIN(a.y, b.y);
        if (is_in)
            tp_sheet_select_span(self->sheet, row, tp_timeline_time(self, MIN(a.x, b.x)),
                                 tp_timeline_time(self, MAX(a.x, b.x)));
    }
}

static void on_drag_end(TpTimeline *self, double dx, double dy, GtkGestureSingle *gesture)
{
    TpTimelineDrag drag = self->drag;
    self->drag = TP_TIMELINE_IDLE;
    if (drag == TP_TIMELINE_BOX && self->dragged)
        select_in_box(self);
    else if (drag >= TP_TIMELINE_KEYS && !self->dragged && !self->extending)
        tp_sheet_select_only(self->sheet, self->grabbed);
    if (drag == TP_TIMELINE_PAN || drag == TP_TIMELINE_SCRUB)
        tp_timeline_update(self);
    else
        tp_timeline_commit(self, NULL, NULL);
    tp_item_file_hold(self->file, false);
    if (!self->dragged && gtk_gesture_single_get_current_button(gesture) == GDK_BUTTON_SECONDARY)
        g_signal_emit_by_name(self, "menu", (double)self->origin.x, (double)self->origin.y);
}

/* A double click on a name selects its row; on a key, goes to it; elsewhere, adds one. */
static void on_pressed(TpTimeline *self, int count, double x, double y)
{
    Hit hit = hit_at(self, (TpVec2){x, y});
    if (count != 2 || hit.row < 0)
        return;
    if (hit.drag == TP_TIMELINE_IDLE)
        tp_sheet_select_span(self->sheet, hit.row, 0, INFINITY);
    else if (hit.drag == TP_TIMELINE_KEYS)
        g_signal_emit_by_name(self, "scrubbed", *tp_item_time(hit.item));
    else if (hit.drag == TP_TIMELINE_BOX)
        g_signal_emit_by_name(self, "add-wanted", snap(self, tp_timeline_time(self, x), false));
}

static void on_motion(TpTimeline *self, double x, double y)
{
    if (self->drag != TP_TIMELINE_IDLE)
        return;
    self->pointer = (TpVec2){x, y};
    TpTimelineDrag drag = hit_at(self, self->pointer).drag;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), drag == TP_TIMELINE_FRAME_END ? "col-resize"
                                                      : drag == TP_TIMELINE_KEYS    ? "pointer"
                                                                                    : NULL);
}

static void zoom(TpTimeline *self, double x, double factor)
{
    double time = tp_timeline_time(self, x);
    self->scale = CLAMP(self->scale * factor, LEAST_SCALE, MOST_SCALE);
    self->fitted = false;
    pan(self, tp_timeline_x(self, time) - x, 0);
}

static gboolean on_scroll(TpTimeline *self, double dx, double dy, GtkEventControllerScroll *scroll)
{
    double step =
        gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL ? SCROLL_STEP : 1;
    if (modifiers_of(scroll) & GDK_CONTROL_MASK)
        zoom(self, fmax(self->pointer.x, TP_NAMES_WIDTH), pow(ZOOM_STEP, -dy * step / SCROLL_STEP));
    else if (modifiers_of(scroll) & GDK_SHIFT_MASK)
        pan(self, (dx + dy) * step, 0);
    else
        pan(self, dx * step, dy * step);
    return GDK_EVENT_STOP;
}

/* Keys */

/* Selects the nearest of the current row that lies that way from the playhead, and goes there. */
static void go_to_next(TpTimeline *self, int way)
{
    TpSheet *sheet = self->sheet;
    const GPtrArray *items = tp_sheet_items(sheet, sheet->row);
    for (guint step = 0; step < items->len; step++) {
        guint i = way > 0 ? step : items->len - 1 - step;
        double time = sheet->row == TP_ROW_FRAMES ? snap(self, tp_sheet_frame_start(sheet, i), true)
                                                  : *tp_item_time(items->pdata[i]);
        if ((time - self->playhead) * way > 0) {
            tp_sheet_select_only(sheet, items->pdata[i]);
            g_signal_emit_by_name(self, "scrubbed", time);
            return;
        }
    }
}

static void press_arrow(TpTimeline *self, int way, GdkModifierType keys)
{
    double step = way * tp_timeline_tick(self);
    if (keys & GDK_SHIFT_MASK)
        tp_sheet_shift(self->sheet, step);
    else if (keys & GDK_CONTROL_MASK)
        go_to_next(self, way);
    else
        g_signal_emit_by_name(self, "scrubbed", snap(self, self->playhead + step, false));
}

static gboolean on_key(TpTimeline *self, guint key, guint code, GdkModifierType keys)
{
    TpSheet *sheet = self->sheet;
    /* A drag holds on to its items, so nothing may delete them meanwhile. */
    if (self->drag != TP_TIMELINE_IDLE)
        return GDK_EVENT_STOP;
    if (key == GDK_KEY_Left || key == GDK_KEY_Right)
        press_arrow(self, key == GDK_KEY_Left ? -1 : 1, keys);
    else if (key == GDK_KEY_Up)
        sheet->row -= sheet->row > 0;
    else if (key == GDK_KEY_Down)
        sheet->row += sheet->row + 1 < tp_sheet_rows(sheet);
    else if (key == GDK_KEY_Escape)
        tp_sheet_select_only(sheet, NULL);
    else if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_minus)
        zoom(self, tp_timeline_x(self, self->playhead),
             key == GDK_KEY_minus ? 1 / ZOOM_STEP : ZOOM_STEP);
    else
        return GDK_EVENT_PROPAGATE;
    tp_timeline_commit(self, "Move keys", NULL);
    return GDK_EVENT_STOP;
}

void tp_timeline_add_input(TpTimeline *self)
{
    /* The last that is added is the first to hear of an event. */
    void *controllers[] = {
        g_object_connect(gtk_gesture_click_new(), "swapped-signal::pressed", on_pressed, self,
                         NULL),
        g_object_connect(g_object_new(GTK_TYPE_GESTURE_DRAG, "button", 0, NULL),
                         "swapped-signal::drag-begin", on_drag_begin, self,
                         "swapped-signal::drag-update", on_drag_update, self,
                         "swapped-signal::drag-end", on_drag_end, self, NULL),
        g_object_connect(gtk_event_controller_motion_new(), "swapped-signal::motion", on_motion,
                         self, NULL),
        g_object_connect(gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                         "swapped-signal::scroll", on_scroll, self, NULL),
        g_object_connect(gtk_event_controller_key_new(), "swapped-signal::key-pressed", on_key,
                         self, NULL),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(controllers); i++)
        gtk_widget_add_controller(GTK_WIDGET(self), controllers[i]);
}
