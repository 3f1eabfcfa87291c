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
    return tp_quat_from_angles(tp_vector3_from_json(angles));
}

static void on_edited(TpFieldEditor *editor, JsonNode *angles, const char *merge)
{
    tp_field_editor_edit(editor, tp_node_rotation(rotation_of(angles)), merge);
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
    TpQuat turn = tp_quat_normalize(tp_rotation_from_json(value));
    TpQuat typed = rotation_of(tp_field_editor_value(shown));
    double dot = (double)turn.x * typed.x + (double)turn.y * typed.y + (double)turn.z * typed.z +
                 (double)turn.w * typed.w;
    if (tp_field_editor_value(shown) && fabs(fabs(dot) - 1) < SAME_ROTATION)
        return;
    g_autoptr(JsonNode) angles = tp_node_vector3(tp_shown_angles(turn));
    tp_field_editor_set_value(shown, angles);
}

static void tp_rotation_editor_class_init(TpRotationEditorClass *class)
{
    TP_FIELD_EDITOR_CLASS(class)->build = build;
    TP_FIELD_EDITOR_CLASS(class)->show = show;
}

static void tp_rotation_editor_init(TpRotationEditor *self)
{
}
