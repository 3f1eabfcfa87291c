/* Selecting, and the three gizmos. Only the game knows what is drawn under the pointer, and it is
 * not waited for: a gesture is remembered until its answer comes, and goes on from there, even if
 * the button is up by then. */
#include "entity-edits.h"
#include "ink.h"
#include "overlay.h"
#include "tool.h"

#include <string.h>

#define ARROW 13
#define KNOB 5

typedef struct {
    TpPointer press;
    TpPointer last;
    TpGrip grip; /* under the press */
    bool down;
    bool over; /* nothing more comes of it */
    bool answered;
    char *picked; /* may be NULL */
    bool boxing;

    /* While it drags entities. */
    TpDragEdit *edit;
    GArray *tops; /* TpOutline, as they were */
    TpGizmoDrag drag;
} Gesture;

G_DECLARE_FINAL_TYPE(TpGizmoTool, tp_gizmo_tool, TP, GIZMO_TOOL, TpTool)

struct _TpGizmoTool {
    TpTool parent_instance;
    bool has_gizmo;
    TpGizmoKind kind;
    TpGrip hovered;
    GQueue gestures; /* oldest first; all but the last await their answer */
    GQueue boxes;    /* the TpSelectMode of each `entity.within` that is on its way */
};

G_DEFINE_FINAL_TYPE(TpGizmoTool, tp_gizmo_tool, TP_TYPE_TOOL)

static TpWorkbench *workbench_of(TpGizmoTool *self)
{
    return tp_tool_workbench(TP_TOOL(self));
}

static void gesture_free(void *data)
{
    Gesture *gesture = data;
    g_clear_object(&gesture->edit);
    g_clear_pointer(&gesture->tops, g_array_unref);
    g_free(gesture->picked);
    g_free(gesture);
}

/* The gizmo */

static bool gizmo_of(TpWorkbench *workbench, TpGizmoKind kind, GArray *outlines, TpGizmo *gizmo)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(TpPlace));
    for (unsigned i = 0; outlines && i < outlines->len; i++) {
        if (g_array_index(outlines, TpOutline, i).is_top)
            g_array_append_val(places, g_array_index(outlines, TpOutline, i).place);
    }
    if (places->len > 0)
        *gizmo =
            tp_gizmo_for(kind, (const TpPlace *)places->data, places->len, workbench->local_axes);
    return places->len > 0;
}

static bool shown_gizmo(TpGizmoTool *self, TpGizmo *gizmo)
{
    TpWorkbench *workbench = workbench_of(self);
    return self->has_gizmo &&
           gizmo_of(workbench, self->kind, tp_survey_get(workbench->survey)->outlines, gizmo);
}

static TpGrip grip_at(TpGizmoTool *self, const TpPointer *pointer)
{
    TpGizmo gizmo;
    return shown_gizmo(self, &gizmo) ? tp_gizmo_hit(&gizmo, &pointer->camera, pointer->at)
                                     : TP_GRIP_NONE;
}

/* Only what the kind of gizmo changes, so that in play the rest stays the game's. */
static TpBatch *batch_for(const TpGizmoDrag *drag, GArray *tops)
{
    TpBatch *batch = json_array_new();
    TpGizmoKind kind = drag->gizmo.kind;
    for (unsigned i = 0; i < tops->len; i++) {
        const TpOutline *top = &g_array_index(tops, TpOutline, i);
        Transform local = tp_gizmo_apply(drag, &top->place);
        bool moves = kind == TP_GIZMO_MOVE || tops->len > 1;
        tp_batch_set(
            batch, top->id, "Transform",
            tp_object("position", moves ? tp_node_vector(local.position) : NULL, "rotation",
                      kind == TP_GIZMO_ROTATE ? tp_node_number(local.rotation) : NULL, "scale",
                      kind == TP_GIZMO_SCALE ? tp_node_vector(local.scale) : NULL, NULL));
    }
    return batch;
}

void tp_nudge_selection(TpWorkbench *workbench, TpVec2 shift, const char *merge)
{
    g_autoptr(GArray) tops = tp_survey_read_tops(workbench->survey);
    TpGizmo gizmo;
    if (!gizmo_of(workbench, TP_GIZMO_MOVE, tops, &gizmo))
        return;
    TpGizmoDrag drag = tp_gizmo_begin(&gizmo, TP_GRIP_CENTRE, gizmo.pivot);
    drag.shift = shift;
    g_autoptr(TpBatch) batch = batch_for(&drag, tops);
    tp_batch_send(batch, workbench->context, "Move", merge);
}

static void start_dragging(TpGizmoTool *self, Gesture *gesture, TpGizmoKind kind, TpGrip grip)
{
    static const char *const labels[] = {"Move", "Rotate", "Scale"};
    TpWorkbench *workbench = workbench_of(self);
    g_autoptr(GArray) tops = tp_survey_read_tops(workbench->survey);
    TpGizmo gizmo;
    if (!gizmo_of(workbench, kind, tops, &gizmo))
        return;
    /* The gizmo that shows knows only of those that are outlined. */
    TpGizmo shown;
    if (tops->len > TP_MAX_OUTLINES && shown_gizmo(self, &shown))
        gizmo.pivot = shown.pivot;
    /* A view that followed a camera which is being dragged would run away under the pointer. */
    tp_game_view_pan(workbench->view, (TpVec2){0});
    gesture->tops = g_steal_pointer(&tops);
    gesture->drag = tp_gizmo_begin(&gizmo, grip, gesture->press.world);
    gesture->edit = tp_drag_edit_new(workbench->context, labels[kind]);
}

static void send_drag(Gesture *gesture)
{
    g_autoptr(TpBatch) batch = batch_for(&gesture->drag, gesture->tops);
    tp_drag_edit_send(gesture->edit, batch);
}

/* Selecting */

static TpSelectMode mode_of(const TpPointer *pointer)
{
    return pointer->control || pointer->shift ? TP_SELECT_TOGGLE : TP_SELECT_ONLY;
}

char *tp_whole_of(TpContext *context, const char *id)
{
    g_autofree char *head = g_strndup(id, strcspn(id, "/"));
    return g_strdup(tp_entity_model_find(tp_context_entities(context), head) ? head : id);
}

void tp_select_picked(TpContext *context, const char *id, TpSelectMode mode)
{
    TpSelection *selection = tp_context_selection(context);
    g_autofree char *whole = id ? tp_whole_of(context, id) : NULL;
    bool goes_in = mode == TP_SELECT_ONLY && tp_selection_count(selection) == 1 &&
                   tp_selection_has(selection, whole);
    tp_selection_change(selection, mode, (const char *[]){goes_in ? id : whole, NULL});
}

static void on_boxed(void *owner, JsonNode *result, TpReply *reply)
{
    TpGizmoTool *self = owner;
    TpContext *context = workbench_of(self)->context;
    TpSelectMode mode = GPOINTER_TO_INT(g_queue_pop_head(&self->boxes));
    g_auto(GStrv) ids = tp_texts_from_json(tp_json_member(result, "ids"));
    for (char **id = ids; *id; id++) {
        g_autofree char *part = *id;
        *id = tp_whole_of(context, part);
    }
    if (result)
        tp_selection_change(tp_context_selection(context), mode, (const char *const *)ids);
}

static void select_box(TpGizmoTool *self, const Gesture *gesture)
{
    TpVec2 a = gesture->press.world;
    TpVec2 b = gesture->last.world;
    TpRect area = {fminf(a.x, b.x), fminf(a.y, b.y), fabsf(a.x - b.x), fabsf(a.y - b.y)};
    bool adds = mode_of(&gesture->press) != TP_SELECT_ONLY;
    g_queue_push_tail(&self->boxes, GINT_TO_POINTER(adds ? TP_SELECT_ADD : TP_SELECT_ONLY));
    g_autoptr(JsonObject) arguments = tp_object("area", tp_node_rect(area), NULL);
    tp_connection_ask(tp_context_connection(workbench_of(self)->context), "entity.within",
                      arguments, self, on_boxed);
}

/* Gestures */

static void decide_drag(TpGizmoTool *self, Gesture *gesture)
{
    TpContext *context = workbench_of(self)->context;
    const TpKnownEntity *known =
        tp_entity_model_find(tp_context_entities(context), gesture->picked);
    bool moves = self->has_gizmo && self->kind == TP_GIZMO_MOVE && !gesture->press.shift;
    if (gesture->grip != TP_GRIP_NONE) {
        start_dragging(self, gesture, self->kind, gesture->grip);
    } else if (moves && known) {
        if (!tp_selection_has(tp_context_selection(context), known->id) &&
            tp_context_is_top(context, known))
            tp_select_picked(context, gesture->picked, TP_SELECT_ONLY);
        start_dragging(self, gesture, TP_GIZMO_MOVE, TP_GRIP_CENTRE);
    } else {
        gesture->boxing = !moves || gesture->answered;
    }
}

static void carry_on(TpGizmoTool *self, Gesture *gesture)
{
    if (gesture->last.dragged && !gesture->edit && !gesture->boxing)
        decide_drag(self, gesture);
    if (gesture->edit) {
        tp_gizmo_drag(&gesture->drag, &gesture->last.camera, gesture->last.at, gesture->last.grid);
        send_drag(gesture);
    }
    gesture->over = !gesture->down && (gesture->edit || gesture->boxing || gesture->answered);
    if (!gesture->over)
        return;
    g_clear_object(&gesture->edit);
    if (gesture->boxing)
        select_box(self, gesture);
    else if (!gesture->last.dragged)
        tp_select_picked(workbench_of(self)->context, gesture->picked, mode_of(&gesture->press));
}

static void advance(TpGizmoTool *self, Gesture *gesture)
{
    if (!gesture->over)
        carry_on(self, gesture);
    if (gesture->over && gesture->answered) {
        g_queue_remove(&self->gestures, gesture);
        gesture_free(gesture);
    }
    tp_tool_redraw(TP_TOOL(self));
}

static void on_picked(void *owner, JsonNode *result, TpReply *reply)
{
    TpGizmoTool *self = owner;
    GList *link = self->gestures.head;
    while (((Gesture *)link->data)->answered)
        link = link->next;
    Gesture *gesture = link->data;
    gesture->answered = true;
    if (!gesture->picked)
        gesture->picked = g_strdup(tp_json_string(tp_json_member(result, "id")));
    advance(self, gesture);
}

/* The one whose button is down, or NULL. */
static Gesture *present(TpTool *tool)
{
    Gesture *gesture = g_queue_peek_tail(&TP_GIZMO_TOOL(tool)->gestures);
    return gesture && gesture->down ? gesture : NULL;
}

static void press(TpTool *tool, const TpPointer *pointer)
{
    TpGizmoTool *self = TP_GIZMO_TOOL(tool);
    TpWorkbench *workbench = workbench_of(self);
    Gesture *gesture = g_new(Gesture, 1);
    *gesture = (Gesture){*pointer, *pointer, grip_at(self, pointer), .down = true};
    gesture->picked =
        g_strdup(tp_marker_at(tp_survey_get(workbench->survey), &pointer->camera, pointer->at));
    g_queue_push_tail(&self->gestures, gesture);
    g_autoptr(JsonObject) arguments = tp_object("position", tp_node_vector(pointer->world), NULL);
    tp_connection_ask(tp_context_connection(workbench->context), "entity.pick", arguments, self,
                      on_picked);
}

static void follow(TpTool *tool, const TpPointer *pointer, bool down)
{
    Gesture *gesture = present(tool);
    if (!gesture)
        return;
    gesture->last = *pointer;
    gesture->down = down;
    advance(TP_GIZMO_TOOL(tool), gesture);
}

static void drag(TpTool *tool, const TpPointer *pointer)
{
    follow(tool, pointer, true);
}

static void release(TpTool *tool, const TpPointer *pointer)
{
    follow(tool, pointer, false);
}

static void cancel(TpTool *tool)
{
    Gesture *gesture = present(tool);
    if (!gesture)
        return;
    if (gesture->edit) {
        gesture->drag = tp_gizmo_begin(&gesture->drag.gizmo, gesture->drag.grip, (TpVec2){0});
        send_drag(gesture);
    }
    g_clear_object(&gesture->edit);
    gesture->down = false;
    gesture->over = true;
    advance(TP_GIZMO_TOOL(tool), gesture);
}

static const char *hover(TpTool *tool, const TpPointer *pointer)
{
    TpGizmoTool *self = TP_GIZMO_TOOL(tool);
    TpGrip grip = pointer ? grip_at(self, pointer) : TP_GRIP_NONE;
    if (grip != self->hovered)
        tp_tool_redraw(tool);
    self->hovered = grip;
    return NULL;
}

/* Drawing */

static void draw_axis(cairo_t *cairo, const TpGizmo *gizmo, const TpCamera *camera, TpGrip axis,
                      TpInk ink)
{
    TpVec2 pivot = tp_camera_to_frame(camera, gizmo->pivot);
    TpVec2 tip = tp_gizmo_tip(gizmo, camera, axis);
    cairo_save(cairo);
    cairo_translate(cairo, roundf(pivot.x), roundf(pivot.y));
    cairo_rotate(cairo, atan2f(tip.y - pivot.y, tip.x - pivot.x));
    cairo_move_to(cairo, TP_GIZMO_CENTRE, 0);
    cairo_line_to(cairo, TP_GIZMO_ARM - KNOB, 0);
    tp_ink_stroke(cairo, ink, 2);
    if (gizmo->kind == TP_GIZMO_SCALE) {
        cairo_rectangle(cairo, TP_GIZMO_ARM - 2 * KNOB, -KNOB, 2 * KNOB, 2 * KNOB);
    } else {
        cairo_move_to(cairo, TP_GIZMO_ARM + 2, 0);
        cairo_line_to(cairo, TP_GIZMO_ARM - ARROW, -KNOB - 1);
        cairo_line_to(cairo, TP_GIZMO_ARM - ARROW, KNOB + 1);
        cairo_close_path(cairo);
    }
    tp_ink_fill(cairo, ink);
    cairo_restore(cairo);
}

static void draw_ring(cairo_t *cairo, const TpGizmo *gizmo, float turn, TpInk ink)
{
    double now = -gizmo->rotation * G_PI / 180;
    double before = now + fmod(turn, 360) * G_PI / 180;
    cairo_move_to(cairo, 0, 0);
    cairo_arc(cairo, 0, 0, TP_GIZMO_RING, MIN(now, before), MAX(now, before));
    tp_ink_use(cairo, ink, 0.25);
    cairo_fill(cairo);
    cairo_arc(cairo, 0, 0, TP_GIZMO_RING, now, now + 2 * G_PI);
    cairo_line_to(cairo, 0, 0);
    tp_ink_stroke(cairo, ink, 2);
    cairo_arc(cairo, TP_GIZMO_RING * cos(now), TP_GIZMO_RING * sin(now), KNOB, 0, 2 * G_PI);
    tp_ink_fill(cairo, ink);
}

static void draw_gizmo(cairo_t *cairo, const TpGizmo *gizmo, const TpCamera *camera, TpGrip hot,
                       float turn)
{
    TpVec2 pivot = tp_camera_to_frame(camera, gizmo->pivot);
    if (!(fabsf(pivot.x) + fabsf(pivot.y) < 1e6f))
        return;
    TpInk middle = hot == TP_GRIP_CENTRE ? TP_INK_HOT : TP_INK_BLUE;
    if (gizmo->kind != TP_GIZMO_ROTATE) {
        draw_axis(cairo, gizmo, camera, TP_GRIP_X, hot == TP_GRIP_X ? TP_INK_HOT : TP_INK_X);
        draw_axis(cairo, gizmo, camera, TP_GRIP_Y, hot == TP_GRIP_Y ? TP_INK_HOT : TP_INK_Y);
    }
    cairo_save(cairo);
    cairo_translate(cairo, roundf(pivot.x), roundf(pivot.y));
    if (gizmo->kind == TP_GIZMO_ROTATE) {
        draw_ring(cairo, gizmo, turn, middle);
    } else {
        cairo_rotate(cairo, -gizmo->rotation * G_PI / 180);
        cairo_rectangle(cairo, 1 - TP_GIZMO_CENTRE, 1 - TP_GIZMO_CENTRE, 2 * TP_GIZMO_CENTRE - 2,
                        2 * TP_GIZMO_CENTRE - 2);
        tp_ink_use(cairo, middle, 0.3);
        cairo_fill_preserve(cairo);
        tp_ink_stroke(cairo, middle, 2);
    }
    cairo_restore(cairo);
}

static char *describe_drag(const Gesture *gesture)
{
    const TpOutline *primary = &g_array_index(gesture->tops, TpOutline, gesture->tops->len - 1);
    Transform local = tp_gizmo_apply(&gesture->drag, &primary->place);
    char degrees[G_ASCII_DTOSTR_BUF_SIZE];
    if (gesture->drag.gizmo.kind == TP_GIZMO_ROTATE)
        return g_strconcat(g_ascii_formatd(degrees, sizeof degrees, "%.5g", local.rotation), "°",
                           NULL);
    return gesture->drag.gizmo.kind == TP_GIZMO_MOVE ? tp_ink_pair(local.position, ", ")
                                                     : tp_ink_pair(local.scale, " × ");
}

static void draw(TpTool *tool, cairo_t *cairo, const TpCamera *camera)
{
    TpGizmoTool *self = TP_GIZMO_TOOL(tool);
    const Gesture *gesture = present(tool);
    bool drags = gesture && gesture->edit;
    TpGizmo gizmo;
    if (shown_gizmo(self, &gizmo)) {
        if (drags && gizmo.kind != TP_GIZMO_MOVE && gesture->tops->len > 1)
            gizmo.pivot = gesture->drag.gizmo.pivot;
        draw_gizmo(cairo, &gizmo, camera, drags ? gesture->drag.grip : self->hovered,
                   drags ? gesture->drag.turn : 0);
    }
    if (drags) {
        g_autofree char *note = describe_drag(gesture);
        tp_ink_note(cairo, GTK_WIDGET(workbench_of(self)->view), gesture->last.at, note);
    } else if (gesture && gesture->boxing) {
        tp_ink_rectangle(cairo, camera, gesture->press.world, gesture->last.world);
        tp_ink_use(cairo, TP_INK_BLUE, 0.18);
        cairo_fill_preserve(cairo);
        tp_ink_stroke(cairo, TP_INK_BLUE, 1);
    }
}

static void finalize(GObject *object)
{
    g_queue_clear_full(&TP_GIZMO_TOOL(object)->gestures, gesture_free);
    g_queue_clear(&TP_GIZMO_TOOL(object)->boxes);
    G_OBJECT_CLASS(tp_gizmo_tool_parent_class)->finalize(object);
}

static void tp_gizmo_tool_class_init(TpGizmoToolClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    TpToolClass *tool_class = TP_TOOL_CLASS(class);
    tool_class->hover = hover;
    tool_class->press = press;
    tool_class->drag = drag;
    tool_class->release = release;
    tool_class->cancel = cancel;
    tool_class->draw = draw;
}

static void tp_gizmo_tool_init(TpGizmoTool *self)
{
}

TpTool *tp_select_tool_new(TpWorkbench *workbench)
{
    return tp_tool_new(tp_gizmo_tool_get_type(), workbench);
}

TpTool *tp_gizmo_tool_new(TpWorkbench *workbench, TpGizmoKind kind)
{
    TpGizmoTool *self = tp_tool_new(tp_gizmo_tool_get_type(), workbench);
    self->has_gizmo = true;
    self->kind = kind;
    return TP_TOOL(self);
}
