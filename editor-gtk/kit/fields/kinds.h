/* The kinds of field editor. tp_field_editor_new() chooses among them. */
#pragma once

#include "field-editor.h"
#include "pick-source.h"

G_DECLARE_FINAL_TYPE(TpBitsEditor, tp_bits_editor, TP, BITS_EDITOR, TpFieldEditor)
G_DECLARE_FINAL_TYPE(TpChoiceEditor, tp_choice_editor, TP, CHOICE_EDITOR, TpFieldEditor)
G_DECLARE_FINAL_TYPE(TpColorEditor, tp_color_editor, TP, COLOR_EDITOR, TpFieldEditor)
G_DECLARE_FINAL_TYPE(TpFlagsEditor, tp_flags_editor, TP, FLAGS_EDITOR, TpFieldEditor)
G_DECLARE_FINAL_TYPE(TpGridEditor, tp_grid_editor, TP, GRID_EDITOR, TpFieldEditor)
G_DECLARE_FINAL_TYPE(TpLinesEditor, tp_lines_editor, TP, LINES_EDITOR, TpFieldEditor)
G_DECLARE_FINAL_TYPE(TpListEditor, tp_list_editor, TP, LIST_EDITOR, TpFieldEditor)
G_DECLARE_FINAL_TYPE(TpNumberEditor, tp_number_editor, TP, NUMBER_EDITOR, TpFieldEditor)
G_DECLARE_FINAL_TYPE(TpPickEditor, tp_pick_editor, TP, PICK_EDITOR, TpFieldEditor)
G_DECLARE_FINAL_TYPE(TpRotationEditor, tp_rotation_editor, TP, ROTATION_EDITOR, TpFieldEditor)
G_DECLARE_FINAL_TYPE(TpTextEditor, tp_text_editor, TP, TEXT_EDITOR, TpFieldEditor)
G_DECLARE_FINAL_TYPE(TpToggleEditor, tp_toggle_editor, TP, TOGGLE_EDITOR, TpFieldEditor)

/* A menu button that is filled by `child`, which GTK would keep to its middle. */
static inline GtkMenuButton *tp_filled_menu_button_new(void *child, bool has_arrow)
{
    GtkMenuButton *button =
        g_object_new(GTK_TYPE_MENU_BUTTON, "child", child, "always-show-arrow", has_arrow, NULL);
    gtk_widget_set_halign(gtk_widget_get_parent(child), GTK_ALIGN_FILL);
    return button;
}

/* NULL if the field is to be typed. */
TpPickSource *tp_pick_source_for(const TpField *field, GHashTable *offers);
