/* The handles of the primary entity's collider. A press that meets none selects as usual. */
#include "collider-handles.h"
#include "entity-edits.h"
#include "ink.h"
#include "tool.h"

#define KNOB 4

G_DECLARE_FINAL_TYPE(TpColliderTool, tp_collider_tool, TP, COLLIDER_TOOL, TpTool)

struct _TpColliderTool {
    TpTool parent_instance;
    TpTool *selecting;
    TpPointer pointer;
    bool inside; /* the pointer is in the view */

    /* While a handle is held. */
    char *id;
    TpDragEdit *edit;
    TpHandle handle;
    TpColliderForm before;
    TpColliderForm now;
};

G_DEFINE_FINAL_TYPE(TpColliderTool, tp_collider_tool, TP_TYPE_TOOL)

static TpToolClass *selecting(TpColliderTool *self)
{
    return TP_TOOL_GET_CLASS(self->selecting);
}

/* Returns the entity's id, or NULL if it has no collider. */
static const char *read_form(TpTool *tool, TpColliderForm *form)
{
    TpWorkbench *workbench = tp_tool_workbench(tool);
    const TpSurveyed *surveyed = tp_survey_get(workbench->survey);
    GPtrArray *inspected = tp_context_inspected(workbench->context);
    if (inspected->len == 0 || surveyed->outlines->len == 0)
        return NULL;
    const TpOutline *outline =
        &g_array_index(surveyed->outlines, TpOutline, surveyed->outlines->len - 1);
    JsonNode *entity = inspected->pdata[0];
    JsonNode *collider = tp_json_member(tp_json_member(entity, "components"), "Collider");
    if (!collider || g_strcmp0(tp_json_string(tp_json_member(entity, "id")), outline->id) != 0)
        return NULL;
    *form = tp_collider_form_read(collider, tp_place_in_world(&outline->place), surveyed->rigid);
    return outline->id;
}

static void send_form(TpColliderTool *self, const TpColliderForm *form)
{
    g_autoptr(TpBatch) batch = json_array_new();
    tp_batch_set(batch, self->id, "Collider", tp_collider_form_fields(form));
    tp_drag_edit_send(self->edit, batch);
}

static void let_go(TpColliderTool *self)
{
    g_clear_object(&self->edit);
    g_clear_pointer(&self->id, g_free);
    tp_collider_form_clear(&self->before);
    tp_collider_form_clear(&self->now);
}

static const char *hover(TpTool *tool, const TpPointer *pointer)
{
    TpColliderTool *self = TP_COLLIDER_TOOL(tool);
    self->inside = pointer != NULL;
    if (pointer)
        self->pointer = *pointer;
    tp_tool_redraw(tool);
    return NULL;
}

static void press(TpTool *tool, const TpPointer *pointer)
{
    TpColliderTool *self = TP_COLLIDER_TOOL(tool);
    g_auto(TpColliderForm) form = {0};
    const char *id = read_form(tool, &form);
    g_autoptr(GArray) handles = id ? tp_collider_handles(&form) : NULL;
    const TpHandle *handle = id ? tp_handle_at(handles, &pointer->camera, pointer->at) : NULL;
    if (!handle) {
        selecting(self)->press(self->selecting, pointer);
        return;
    }
    self->id = g_strdup(id);
    self->edit = tp_drag_edit_new(tp_tool_workbench(tool)->context, "Reshape the collider");
    self->handle = *handle;
    self->before = tp_collider_form_copy(&form);
    self->now = tp_collider_form_copy(&form);
    if (pointer->twice && handle->kind == TP_HANDLE_POINT &&
        tp_collider_remove_point(&form, handle->index)) {
        send_form(self, &form);
        let_go(self);
    }
}

static void drag(TpTool *tool, const TpPointer *pointer)
{
    TpColliderTool *self = TP_COLLIDER_TOOL(tool);
    self->pointer = *pointer;
    if (!self->edit) {
        selecting(self)->drag(self->selecting, pointer);
        return;
    }
    tp_collider_form_clear(&self->now);
    self->now = tp_collider_drag(&self->before, &self->handle, pointer->world,
                                 tp_aiming_step(&pointer->camera, pointer->grid), pointer->shift);
    send_form(self, &self->now);
    tp_tool_redraw(tool);
}

static void release(TpTool *tool, const TpPointer *pointer)
{
    TpColliderTool *self = TP_COLLIDER_TOOL(tool);
    selecting(self)->release(self->selecting, pointer);
    let_go(self);
    tp_tool_redraw(tool);
}

static void cancel(TpTool *tool)
{
    TpColliderTool *self = TP_COLLIDER_TOOL(tool);
    selecting(self)->cancel(self->selecting);
    if (self->edit)
        send_form(self, &self->before);
    let_go(self);
    tp_tool_redraw(tool);
}

static void draw_handle(cairo_t *cairo, const TpCamera *camera, const TpHandle *handle, TpInk ink)
{
    TpVec2 at = tp_camera_to_frame(camera, handle->position);
    if (handle->kind == TP_HANDLE_SIDE || handle->kind == TP_HANDLE_POINT)
        cairo_rectangle(cairo, roundf(at.x) - KNOB, roundf(at.y) - KNOB, 2 * KNOB, 2 * KNOB);
    else
        cairo_arc(cairo, at.x, at.y, handle->kind == TP_HANDLE_OFFSET ? KNOB : KNOB - 1.5, 0,
                  2 * G_PI);
    tp_ink_fill(cairo, ink);
}

static void draw(TpTool *tool, cairo_t *cairo, const TpCamera *camera)
{
    TpColliderTool *self = TP_COLLIDER_TOOL(tool);
    GtkWidget *view = GTK_WIDGET(tp_tool_workbench(tool)->view);
    selecting(self)->draw(self->selecting, cairo, camera);
    g_auto(TpColliderForm) read = {0};
    if (!self->edit && !read_form(tool, &read)) {
        tp_ink_note(cairo, view, (TpVec2){0}, "Select an entity that has a Collider");
        return;
    }
    const TpColliderForm *form = self->edit ? &self->now : &read;
    g_autoptr(GArray) outline = tp_collider_outline(form);
    tp_ink_path(cairo, camera, (const TpVec2 *)outline->data, outline->len);
    tp_ink_use(cairo, TP_INK_Y, form->kind == TP_FORM_CHAIN ? 0 : 0.15);
    cairo_fill_preserve(cairo);
    tp_ink_stroke(cairo, TP_INK_Y, 1.5);

    g_autoptr(GArray) handles = tp_collider_handles(form);
    const TpHandle *hot = self->inside ? tp_handle_at(handles, camera, self->pointer.at) : NULL;
    for (unsigned i = 0; i < handles->len; i++) {
        const TpHandle *handle = &g_array_index(handles, TpHandle, i);
        draw_handle(cairo, camera, handle, handle == hot ? TP_INK_HOT : TP_INK_Y);
    }
    if (self->edit && self->handle.kind == TP_HANDLE_SIDE) {
        g_autofree char *note = tp_ink_pair(form->size, " × ");
        tp_ink_note(cairo, view, self->pointer.at, note);
    }
}

static void finalize(GObject *object)
{
    let_go(TP_COLLIDER_TOOL(object));
    g_object_unref(TP_COLLIDER_TOOL(object)->selecting);
    G_OBJECT_CLASS(tp_collider_tool_parent_class)->finalize(object);
}

static void tp_collider_tool_class_init(TpColliderToolClass *class)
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

static void tp_collider_tool_init(TpColliderTool *self)
{
}

static void on_inspected_changed(TpTool *tool)
{
    tp_tool_redraw(tool);
}

TpTool *tp_collider_tool_new(TpWorkbench *workbench)
{
    TpColliderTool *self = tp_tool_new(tp_collider_tool_get_type(), workbench);
    self->selecting = tp_select_tool_new(workbench);
    g_signal_connect_object(workbench->context, "inspected-changed",
                            G_CALLBACK(on_inspected_changed), self, G_CONNECT_SWAPPED);
    return TP_TOOL(self);
}
