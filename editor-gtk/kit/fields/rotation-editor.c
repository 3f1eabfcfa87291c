/* A quaternion, as three angles. One rotation has many sets of angles, so those that were typed
 * stay for as long as they give the value. */
#include "kinds.h"

#include "kit/nodes.h"

#define SAME_ROTATION 1e-7

struct _TpRotationEditor {
    TpFieldEditor parent_instance;
    TpFieldEditor *angles;
};

G_DEFINE_FINAL_TYPE(TpRotationEditor, tp_rotation_editor, TP_TYPE_FIELD_EDITOR)

static TpQuat rotation_of(JsonNode *angles)
{
    TpRect parts = tp_rect_from_json(angles);
    return tp_quat_from_angles((TpVec3){parts.x, parts.y, parts.width});
}

static void on_edited(TpFieldEditor *editor, JsonNode *angles, const char *merge)
{
    TpQuat turn = rotation_of(angles);
    tp_field_editor_edit(editor, tp_node_rect((TpRect){turn.x, turn.y, turn.z, turn.w}), merge);
}

static GtkWidget *build(TpFieldEditor *editor)
{
    static const TpField field = {"angles",         TP_KIND_VEC3,    .count = 1,
                                  .min = -INFINITY, .max = INFINITY, .unit = "°"};
    TpRotationEditor *self = TP_ROTATION_EDITOR(editor);
    self->angles =
        tp_field_editor_new(&field, tp_field_editor_name(editor), tp_field_editor_offers(editor));
    g_signal_connect_swapped(self->angles, "edited", G_CALLBACK(on_edited), self);
    return GTK_WIDGET(self->angles);
}

static void show(TpFieldEditor *editor, JsonNode *value)
{
    TpFieldEditor *shown = TP_ROTATION_EDITOR(editor)->angles;
    TpRect parts = tp_rect_from_json(value);
    TpQuat turn = {parts.x, parts.y, parts.width, parts.height};
    TpQuat typed = rotation_of(tp_field_editor_value(shown));
    double dot = (double)turn.x * typed.x + (double)turn.y * typed.y + (double)turn.z * typed.z +
                 (double)turn.w * typed.w;
    if (tp_field_editor_value(shown) && fabs(fabs(dot) - 1) < SAME_ROTATION)
        return;
    TpVec3 angles = tp_shown_angles(turn);
    g_autoptr(JsonNode) four = tp_node_rect((TpRect){angles.x, angles.y, angles.z, 0});
    g_autoptr(JsonNode) three = tp_array_with(four, 3, NULL);
    tp_field_editor_set_value(shown, three);
}

static void tp_rotation_editor_class_init(TpRotationEditorClass *class)
{
    TP_FIELD_EDITOR_CLASS(class)->build = build;
    TP_FIELD_EDITOR_CLASS(class)->show = show;
}

static void tp_rotation_editor_init(TpRotationEditor *self)
{
}
