/* The Canvas panel. It paints the image that was opened in it, and without one, the selected pixel
 * body. An image is a document of its own; a body is part of the scene. */
#include "panels.h"

#include "entity-edits.h"
#include "file-bar.h"
#include "kit/actions.h"
#include "kit/fields/form.h"
#include "kit/questions.h"
#include "kit/wiring.h"
#include "paint/frame-strip.h"
#include "paint/pixel-view.h"
#include "paint/swatches.h"
#include "viewport/tool-button.h"

#include <string.h>

#define NEW_SIZE ((TpVec2){32, 32})
#define USUAL_RATE 8

typedef struct {
    TpIVec2 size;
    int32_t frames;
    int32_t rate;
} CanvasSettings;

TP_SETTINGS(CanvasSettings,
            TP_FIELD(size, .min = 1, .max = 16384, .help = "Of a frame; its bottom left stays"),
            TP_FIELD(frames, .min = 1, .max = 256, .help = "Splits the image into this many"),
            TP_FIELD(rate, .min = 1, .max = 60, .unit = "fps",
                     .help = "For playing the frames here"));

G_DECLARE_FINAL_TYPE(TpCanvasPanel, tp_canvas_panel, TP, CANVAS_PANEL, GtkBox)

struct _TpCanvasPanel {
    GtkBox parent_instance;
    GtkStack *pages;
    GtkLabel *note;
    GtkBox *tool_buttons;
    GtkBox *width_place;
    GtkBox *file_place;
    GtkLabel *body_name;
    GtkMenuButton *size;
    GtkBox *settings_place;
    GtkOverlay *overlay;
    GtkLabel *place;
    GtkLabel *zoom;
    GtkScrolledWindow *swatches;
    GtkBox *frames;
    GtkToggleButton *grid;
    GtkToggleButton *onion_skin;
    GtkToggleButton *play;

    TpContext *context;
    TpFileBar *file;
    TpArtwork *artwork;
    TpPixelTools *tools;
    TpPixelView *view;
    TpFieldEditor *width;
    TpForm *forms[2]; /* for an image, and for a body */
    int rate;
    guint playing; /* a timer */
};

G_DEFINE_FINAL_TYPE(TpCanvasPanel, tp_canvas_panel, GTK_TYPE_BOX)

static const struct {
    const char *icon;
    TpActionInfo info;
} tools[] = {
    {"document-edit-symbolic", {"canvas.tool(0)", "Pencil", "p"}},
    {"tp-eraser-symbolic", {"canvas.tool(1)", "Pixel Eraser", "x"}},
    {"tp-fill-symbolic", {"canvas.tool(2)", "Fill Pixels", "g"}},
    {"tp-line-symbolic", {"canvas.tool(3)", "Line of Pixels", "l"}},
    {"tp-rectangle-symbolic", {"canvas.tool(4)", "Hollow Rectangle", "u"}},
    {"media-playback-stop-symbolic", {"canvas.tool(5)", "Filled Rectangle", "y"}},
    {"color-select-symbolic", {"canvas.tool(6)", "Pixel Picker", "i"}},
    {"edit-select-all-symbolic", {"canvas.tool(7)", "Select Pixels", "s"}},
};

static const TpActionInfo rows[] = {
    {"canvas.grow(1)", "Wider Pencil", "bracketright"},
    {"canvas.grow(-1)", "Narrower Pencil", "bracketleft"},
    {"canvas.zoom(1)", "Enlarge the Pixels", "plus|equal|KP_Add"},
    {"canvas.zoom(-1)", "Shrink the Pixels", "minus|KP_Subtract"},
    {"canvas.zoom(0)", "Fit the Frame", "f"},
    {"canvas.step(1)", "Next Frame", "period"},
    {"canvas.step(-1)", "Previous Frame", "comma"},
    {"canvas.selection::all", "Select All Pixels", "<Control>a"},
    {"canvas.selection::none", "Select No Pixels", "Escape"},
    {"canvas.selection::cut", "Cut the Pixels", "<Control>x"},
    {"canvas.selection::copy", "Copy the Pixels", "<Control>c"},
    {"canvas.selection::paste", "Paste Pixels", "<Control>v"},
    {"canvas.selection::delete", "Delete the Pixels", "Delete"},
};

static TpConnection *connection_of(TpCanvasPanel *self)
{
    return tp_context_connection(self->context);
}

/* What is painted */

static void follow(TpCanvasPanel *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    GPtrArray *inspected = tp_context_inspected(self->context);
    JsonNode *entity = inspected->len > 0 ? inspected->pdata[0] : NULL;
    const char *path = tp_file_bar_path(self->file);
    bool is_body = !path && tp_json_member(tp_json_member(entity, "components"), "PixelBody");
    const char *id = is_body ? tp_answer_text(entity, "id") : NULL;
    gtk_label_set_text(self->body_name,
                       id && *tp_answer_text(entity, "name") ? tp_answer_text(entity, "name") : id);
    gtk_widget_set_visible(GTK_WIDGET(self->body_name), is_body);
    tp_artwork_follow(self->artwork, path, id);
}

static void on_scene_changed(TpCanvasPanel *self)
{
    if (!tp_file_bar_path(self->file))
        follow(self);
}

static void show_settings(TpCanvasPanel *self)
{
    TpIVec2 size = tp_artwork_painted(self->artwork).size;
    g_autofree char *text = g_strdup_printf("%d × %d", size.x, size.y);
    gtk_menu_button_set_label(self->size, text);
    tp_set_accessible_name(self->size, "Canvas size");
    g_autoptr(JsonNode) values =
        tp_node_object(tp_object("size", tp_node_vector((TpVec2){(float)size.x, (float)size.y}),
                                 "frames", tp_node_number(tp_artwork_frame_count(self->artwork)),
                                 "rate", tp_node_number(self->rate), NULL));
    for (int i = 0; i < 2; i++) {
        gtk_widget_set_visible(GTK_WIDGET(self->forms[i]),
                               (tp_artwork_materials(self->artwork) != NULL) == i);
        tp_form_set_values(self->forms[i], values);
    }
}

static void on_replaced(TpCanvasPanel *self)
{
    int frames = tp_artwork_frame_count(self->artwork);
    bool had_focus = gtk_widget_get_focus_child(GTK_WIDGET(self)) != NULL;
    bool was_empty = !gtk_widget_get_mapped(GTK_WIDGET(self->view));
    gtk_label_set_text(self->note,
                       tp_artwork_problem(self->artwork)
                           ?: "Open an image from the Assets panel to paint its colours, "
                              "or select a pixel body to paint its materials.");
    gtk_stack_set_visible_child_name(self->pages, frames ? "artwork" : "nothing");
    if (frames && was_empty && (had_focus || tp_file_bar_path(self->file)))
        gtk_widget_grab_focus(GTK_WIDGET(self->view));
    gtk_widget_set_visible(GTK_WIDGET(self->frames), !tp_artwork_materials(self->artwork));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "canvas.remove-frame", frames > 1);
    gtk_widget_set_sensitive(GTK_WIDGET(self->play), frames > 1);
    if (frames < 2)
        gtk_toggle_button_set_active(self->play, FALSE);
    show_settings(self);
}

static void open_image(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpCanvasPanel *self = TP_CANVAS_PANEL(widget);
    const char *path = g_variant_get_string(parameter, NULL);
    tp_file_bar_set_path(self->file, *path ? path : NULL);
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

static void on_made(void *self, JsonNode *result, TpReply *reply)
{
    if (result)
        gtk_widget_activate_action(self, "canvas.open", "s", tp_answer_text(result, "path"));
}

static void on_path_typed(void *self, const char *typed, const char *subject)
{
    g_autofree char *path = g_strconcat(typed, g_str_has_suffix(typed, ".png") ? "" : ".png", NULL);
    g_autoptr(JsonObject) arguments =
        tp_object("path", tp_node_text(path), "size", tp_node_vector(NEW_SIZE), NULL);
    tp_connection_send(connection_of(self), "image.new", arguments, self, on_made);
}

static void new_image(GtkWidget *widget, const char *action, GVariant *parameter)
{
    const char *project = tp_connection_project(connection_of(TP_CANVAS_PANEL(widget)));
    const char *folder = g_variant_get_string(parameter, NULL);
    for (unsigned count = 1; project; count++) {
        g_autofree char *path = g_strdup_printf(
            "%s/image-%u.png", g_str_has_prefix(folder, "assets/") ? folder : "assets", count);
        g_autofree char *file = g_build_filename(project, path, NULL);
        if (g_file_test(file, G_FILE_TEST_EXISTS))
            continue;
        TpQuestion question = {"New Image", "It starts clear, at 32 × 32 pixels.",
                               .answers = {{"create", "C_reate", ADW_RESPONSE_SUGGESTED}}};
        tp_ask_for_text(widget, &question, path, widget, on_path_typed);
        return;
    }
}

static void new_body(TpCanvasPanel *self)
{
    tp_file_bar_set_path(self->file, NULL);
    tp_add_entity(self->context, "Pixel Body",
                  tp_object("PixelBody", tp_node_object(json_object_new()), "RigidBody",
                            tp_node_object(json_object_new()), NULL),
                  tp_context_centre(self->context));
}

/* Frames */

static gboolean play_next(void *data)
{
    TpCanvasPanel *self = data;
    tp_artwork_choose(self->artwork, tp_artwork_chosen(self->artwork) + 1);
    return G_SOURCE_CONTINUE;
}

static void apply_switches(TpCanvasPanel *self)
{
    bool plays = gtk_toggle_button_get_active(self->play);
    g_clear_handle_id(&self->playing, g_source_remove);
    if (plays)
        self->playing = g_timeout_add(1000 / self->rate, play_next, self);
    tp_pixel_view_show(self->view, gtk_toggle_button_get_active(self->grid),
                       gtk_toggle_button_get_active(self->onion_skin) && !plays);
}

static void on_unmap(TpCanvasPanel *self)
{
    gtk_toggle_button_set_active(self->play, FALSE);
}

static void edit_frames(GtkWidget *widget, const char *action, GVariant *parameter)
{
    JsonObject *arguments = json_object_new();
    if (g_str_equal(action, "canvas.copy-frame"))
        json_object_set_boolean_member(arguments, "copy", TRUE);
    tp_artwork_send_to_frame(TP_CANVAS_PANEL(widget)->artwork,
                             g_str_equal(action, "canvas.remove-frame") ? "image.frame.remove"
                                                                        : "image.frame.add",
                             arguments);
}

static void on_setting_edited(TpCanvasPanel *self, const char *field, JsonNode *value,
                              const char *merge)
{
    int64_t rate = USUAL_RATE;
    if (!g_str_equal(field, "rate")) {
        tp_artwork_send(
            self->artwork, g_str_equal(field, "size") ? "image.resize" : "image.split",
            tp_object(field, json_node_copy(value), "merge", tp_node_text(merge), NULL));
        return;
    }
    tp_json_integer(value, 1, 1000, &rate, NULL);
    self->rate = (int)rate;
    apply_switches(self);
}

/* Tools and the view */

static void adjust(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpCanvasPanel *self = TP_CANVAS_PANEL(widget);
    int number = g_variant_get_int32(parameter);
    if (g_str_equal(action, "canvas.tool"))
        tp_pixel_tools_set_tool(self->tools, number);
    else if (g_str_equal(action, "canvas.grow"))
        tp_pixel_tools_set_width(self->tools, tp_pixel_tools_width(self->tools) + number);
    else if (g_str_equal(action, "canvas.zoom"))
        tp_pixel_view_zoom(self->view, number);
    else
        tp_artwork_choose(self->artwork, tp_artwork_chosen(self->artwork) + number);
}

static void use_selection(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpCanvasPanel *self = TP_CANVAS_PANEL(widget);
    const char *verb = g_variant_get_string(parameter, NULL);
    if (g_str_equal(verb, "all"))
        tp_pixel_tools_select_all(self->tools);
    if (g_str_equal(verb, "none"))
        tp_pixel_tools_cancel(self->tools);
    if (tp_names_find("cut|copy", verb) >= 0)
        tp_pixel_tools_copy(self->tools);
    if (tp_names_find("cut|delete", verb) >= 0)
        tp_pixel_tools_delete(self->tools);
    if (g_str_equal(verb, "paste") && !tp_pixel_tools_paste(self->tools))
        tp_connection_report(connection_of(self), tp_artwork_materials(self->artwork)
                                                      ? "Copy pixels of a body first"
                                                      : "Copy pixels of an image first");
}

static void show_tools(TpCanvasPanel *self)
{
    GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(self->tool_buttons));
    for (TpPixelTool tool = 0; button; tool++, button = gtk_widget_get_next_sibling(button))
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button),
                                     tool == tp_pixel_tools_tool(self->tools));
    g_autoptr(JsonNode) width =
        json_node_init_int(json_node_alloc(), tp_pixel_tools_width(self->tools));
    tp_field_editor_set_value(self->width, width);
}

static void on_tool_clicked(GtkWidget *button, void *info)
{
    tp_action_activate(button, info);
}

static void on_width_edited(TpCanvasPanel *self, JsonNode *value)
{
    int64_t width = 1;
    tp_json_integer(value, 1, INT16_MAX, &width, NULL);
    tp_pixel_tools_set_width(self->tools, (int)width);
}

static void show_view(TpCanvasPanel *self)
{
    TpIVec2 at;
    gtk_widget_set_opacity(GTK_WIDGET(self->place), tp_pixel_view_pointed(self->view, &at));
    g_autofree char *place = g_strdup_printf("%d, %d", at.x, at.y);
    g_autofree char *zoom = g_strdup_printf("%.0f%%", tp_pixel_view_scale(self->view) * 100);
    gtk_label_set_text(self->place, place);
    gtk_label_set_text(self->zoom, zoom);
}

/* The widget */

static void dispose(GObject *object)
{
    TpCanvasPanel *self = TP_CANVAS_PANEL(object);
    g_clear_handle_id(&self->playing, g_source_remove);
    G_OBJECT_CLASS(tp_canvas_panel_parent_class)->dispose(object);
    g_clear_object(&self->tools);
    g_clear_object(&self->artwork);
    g_clear_object(&self->context);
}

static void tp_canvas_panel_class_init(TpCanvasPanelClass *class)
{
    static const char *const adjusting[] = {"canvas.tool", "canvas.grow", "canvas.zoom",
                                            "canvas.step"};
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    for (unsigned i = 0; i < G_N_ELEMENTS(adjusting); i++)
        gtk_widget_class_install_action(widget_class, adjusting[i], "i", adjust);
    gtk_widget_class_install_action(widget_class, "canvas.open", "s", open_image);
    gtk_widget_class_install_action(widget_class, "canvas.new", "s", new_image);
    gtk_widget_class_install_action(widget_class, "canvas.selection", "s", use_selection);
    gtk_widget_class_install_action(widget_class, "canvas.add-frame", NULL, edit_frames);
    gtk_widget_class_install_action(widget_class, "canvas.copy-frame", NULL, edit_frames);
    gtk_widget_class_install_action(widget_class, "canvas.remove-frame", NULL, edit_frames);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/canvas.ui");
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, pages);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, note);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, tool_buttons);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, width_place);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, file_place);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, body_name);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, size);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, settings_place);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, overlay);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, place);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, zoom);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, swatches);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, frames);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, grid);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, onion_skin);
    gtk_widget_class_bind_template_child(widget_class, TpCanvasPanel, play);
    gtk_widget_class_bind_template_callback(widget_class, apply_switches);
    gtk_widget_class_bind_template_callback(widget_class, new_body);
}

static void tp_canvas_panel_init(TpCanvasPanel *self)
{
    self->rate = USUAL_RATE;
    gtk_widget_init_template(GTK_WIDGET(self));
    for (unsigned i = 0; i < G_N_ELEMENTS(tools); i++) {
        const TpActionInfo *info = &tools[i].info;
        g_autofree char *tooltip =
            g_strdup_printf("%s (%c)", info->title, g_ascii_toupper(info->keys[0]));
        GtkWidget *button = tp_tool_button_new(tools[i].icon, info->title, tooltip);
        g_signal_connect(button, "clicked", G_CALLBACK(on_tool_clicked), (void *)info);
        gtk_box_append(self->tool_buttons, button);
        tp_actions_offer(GTK_WIDGET(self), info, 1);
    }
    tp_actions_offer(GTK_WIDGET(self), rows, G_N_ELEMENTS(rows));
}

static void add_fields(TpCanvasPanel *self, GHashTable *offers)
{
    static const TpField width = {"width",  TP_KIND_UINT16,  .count = 1,
                                  .min = 1, .max = INFINITY, .unit = "px"};
    self->width = tp_field_editor_new(&width, "Pencil width", offers);
    TP_CONNECT(self->width, "edited", on_width_edited);
    gtk_box_append(self->width_place, GTK_WIDGET(self->width));
    for (int i = 0; i < 2; i++) {
        self->forms[i] = tp_form_new(
            &(TpFormOptions){TP_TYPE(CanvasSettings), "Canvas", offers, i ? "frames|rate" : NULL});
        TP_CONNECT(self->forms[i], "edited", on_setting_edited);
        gtk_box_append(self->settings_place, GTK_WIDGET(self->forms[i]));
    }
    gtk_scrolled_window_set_child(self->swatches, tp_swatches_new(self->tools, offers));
}

GtkWidget *tp_canvas_panel_new(TpContext *context)
{
    TpCanvasPanel *self = g_object_new(tp_canvas_panel_get_type(), NULL);
    TpConnection *connection = tp_context_connection(context);
    self->context = g_object_ref(context);
    self->artwork = tp_artwork_new(connection);
    self->tools = tp_pixel_tools_new(self->artwork);
    self->view = tp_pixel_view_new(self->tools);
    self->file = tp_file_bar_new(connection, GTK_WIDGET(self), "image");
    gtk_box_append(self->file_place, GTK_WIDGET(self->file));
    gtk_overlay_set_child(self->overlay, GTK_WIDGET(self->view));
    gtk_box_append(self->frames, tp_frame_strip_new(self->artwork));
    add_fields(self, tp_connection_offers(connection));
    tp_menu_return_focus(gtk_menu_button_get_popover(self->size), GTK_WIDGET(self->view));

    g_signal_connect_after(self, "map", G_CALLBACK(follow), NULL);
    g_signal_connect(self, "unmap", G_CALLBACK(on_unmap), NULL);
    TP_CONNECT(self->file, "changed", follow);
    TP_CONNECT(context, "inspected-changed", on_scene_changed);
    TP_CONNECT(connection, "materials-changed", on_scene_changed);
    TP_CONNECT(self->artwork, "replaced", on_replaced);
    TP_CONNECT(self->tools, "changed", show_tools);
    TP_CONNECT(self->view, "changed", show_view);
    apply_switches(self);
    on_replaced(self);
    show_tools(self);
    return GTK_WIDGET(self);
}
