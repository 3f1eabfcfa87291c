/* A mask whose bits have no names: a button that says which are set, and opens a switch for each.
 * They are numbered from 1. */
#include "kinds.h"

#include <tephra/json.h>

#define BITS 32
#define COLUMNS 8

struct _TpBitsEditor {
    TpFieldEditor parent_instance;
    GtkLabel *summary;
    GtkToggleButton *switches[BITS]; /* made when first opened */
};

G_DEFINE_FINAL_TYPE(TpBitsEditor, tp_bits_editor, TP_TYPE_FIELD_EDITOR)

static uint32_t bits_of(JsonNode *value)
{
    int64_t number;
    return tp_json_integer(value, 0, UINT32_MAX, &number, NULL) ? (uint32_t)number : 0;
}

static void edit(TpFieldEditor *editor, uint32_t bits)
{
    tp_field_editor_edit(editor, json_node_init_int(json_node_alloc(), bits), NULL);
}

static void on_switched(TpBitsEditor *self)
{
    uint32_t bits = 0;
    for (unsigned i = 0; i < BITS; i++)
        bits |= (uint32_t)gtk_toggle_button_get_active(self->switches[i]) << i;
    edit(TP_FIELD_EDITOR(self), bits);
}

static void set_all(TpFieldEditor *editor)
{
    edit(editor, UINT32_MAX);
}

static void set_none(TpFieldEditor *editor)
{
    edit(editor, 0);
}

static void *new_button(TpBitsEditor *self, GType type, const char *label, GCallback clicked)
{
    GtkWidget *button = g_object_new(type, "child", gtk_label_new(label), NULL);
    tp_field_editor_name_control(TP_FIELD_EDITOR(self), button, label);
    g_signal_connect_swapped(button, "clicked", clicked, self);
    return button;
}

static void open_switches(GtkMenuButton *button, void *data)
{
    TpBitsEditor *self = data;
    if (self->switches[0])
        return;
    GtkGrid *grid =
        g_object_new(GTK_TYPE_GRID, "row-spacing", 3, "column-spacing", 3, "column-homogeneous",
                     TRUE, "css-classes", (const char *[]){"bits", NULL}, NULL);
    for (int i = 0; i < BITS; i++) {
        g_autofree char *number = g_strdup_printf("%d", i + 1);
        self->switches[i] =
            new_button(self, GTK_TYPE_TOGGLE_BUTTON, number, G_CALLBACK(on_switched));
        gtk_grid_attach(grid, GTK_WIDGET(self->switches[i]), i % COLUMNS, i / COLUMNS, 1, 1);
    }
    gtk_grid_attach(grid, new_button(self, GTK_TYPE_BUTTON, "All", G_CALLBACK(set_all)), 0,
                    BITS / COLUMNS, COLUMNS / 2, 1);
    gtk_grid_attach(grid, new_button(self, GTK_TYPE_BUTTON, "None", G_CALLBACK(set_none)),
                    COLUMNS / 2, BITS / COLUMNS, COLUMNS / 2, 1);
    gtk_menu_button_set_popover(button, g_object_new(GTK_TYPE_POPOVER, "child", grid, NULL));
    tp_field_editor_refresh(data);
}

static GtkWidget *build(TpFieldEditor *editor)
{
    TpBitsEditor *self = TP_BITS_EDITOR(editor);
    self->summary = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                 PANGO_ELLIPSIZE_END, "max-width-chars", 4, NULL);
    GtkWidget *button = GTK_WIDGET(tp_filled_menu_button_new(self->summary, true));
    tp_field_editor_name_control(editor, button, NULL);
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(button), open_switches, self, NULL);
    return button;
}

static void show(TpFieldEditor *editor, JsonNode *value)
{
    TpBitsEditor *self = TP_BITS_EDITOR(editor);
    uint32_t bits = bits_of(value);
    g_autofree char *text = tp_bits_text(bits);
    gtk_label_set_text(self->summary, tp_field_editor_is_mixed(editor, 0) ? TP_MIXED_TEXT : text);
    for (unsigned i = 0; i < BITS && self->switches[i]; i++)
        gtk_toggle_button_set_active(self->switches[i], (bits >> i & 1) != 0);
}

static void tp_bits_editor_class_init(TpBitsEditorClass *class)
{
    TP_FIELD_EDITOR_CLASS(class)->build = build;
    TP_FIELD_EDITOR_CLASS(class)->show = show;
}

static void tp_bits_editor_init(TpBitsEditor *self)
{
}
