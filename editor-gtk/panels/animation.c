/* A clip on a timeline. It follows the selection to the clips of the nearest animated entity, and
 * previews on that one. */
#include "panels.h"

#include "animation/animated.h"
#include "animation/clip-details.h"
#include "animation/playhead.h"
#include "animation/sheet-additions.h"
#include "animation/track-picker.h"
#include "kit/actions.h"
#include "kit/fields/field-editor.h"
#include "kit/questions.h"

#include <string.h>

G_DECLARE_FINAL_TYPE(TpAnimationPanel, tp_animation_panel, TP, ANIMATION_PANEL, GtkBox)

struct _TpAnimationPanel {
    GtkBox parent_instance;
    GtkBox *head, *time_place, *tools;
    GtkMenuButton *clips_button, *track_button;
    GtkButton *play;
    GtkToggleButton *record, *preview, *curves;
    GtkStack *pages;
    GtkPaned *split;
    GtkScrolledWindow *side;
    GtkLabel *note, *problem;
    GtkPopover *menu;
    GMenu *clips;

    TpContext *context;
    TpItemFile *file;
    TpTimeline *timeline;
    TpPlayhead *playhead;
    TpTrackPicker *picker;
    TpFieldEditor *time;

    JsonNode *entity; /* that is animated; may be NULL */
    char *offered;    /* stands for it and its files, as they were when `clips` was filled */
    bool is_chosen; /* the user has opened the clip, and an answer on its way must not undo that */
    double wanted_time; /* of a key to select once it is loaded; negative for none */
    unsigned wanted_row;
};

G_DEFINE_FINAL_TYPE(TpAnimationPanel, tp_animation_panel, GTK_TYPE_BOX)

static TpConnection *connection_of(TpAnimationPanel *self)
{
    return tp_context_connection(self->context);
}

static const char *entity_id(TpAnimationPanel *self)
{
    return tp_json_string(tp_json_member(self->entity, "id"));
}

/* What is shown */

static void enable(TpAnimationPanel *self, const char *verbs, bool enabled)
{
    g_auto(GStrv) list = g_strsplit(verbs, "|", -1);
    for (char **verb = list; *verb; verb++) {
        g_autofree char *action = g_strconcat("animation.", *verb, NULL);
        gtk_widget_action_set_enabled(GTK_WIDGET(self), action, enabled);
    }
}

static void update_actions(TpAnimationPanel *self)
{
    const TpSheet *sheet = tp_timeline_sheet(self->timeline);
    bool has_clip = tp_item_file_item(self->file) != NULL;
    enable(self, "play|rewind|curves|fit|add|add-frame|add-event|paste|select-all", has_clip);
    enable(self, "cut|copy|delete", tp_sheet_count_selected(sheet) > 0);
    enable(self, "remove-track", sheet->row >= TP_ROW_TRACKS);
    enable(self, "record|preview|pick-track", tp_playhead_can_show(self->playhead));
    gtk_widget_set_sensitive(GTK_WIDGET(self->track_button), tp_playhead_can_show(self->playhead));
}

static void on_playhead_changed(TpAnimationPanel *self)
{
    TpPlayheadState state = tp_playhead_state(self->playhead);
    tp_timeline_set_playhead(self->timeline, state.time, state.records);
    g_autoptr(JsonNode) time = tp_node_number(round(state.time * 1000) / 1000);
    tp_field_editor_set_value(self->time, time);
    gtk_toggle_button_set_active(self->record, state.records);
    gtk_toggle_button_set_active(self->preview, state.shows);
    const char *icon =
        state.plays ? "media-playback-pause-symbolic" : "media-playback-start-symbolic";
    if (g_strcmp0(gtk_button_get_icon_name(self->play), icon) != 0)
        gtk_button_set_icon_name(self->play, icon);
    update_actions(self);
}

static void show_note(TpAnimationPanel *self)
{
    const char *name = tp_label_of(self->entity);
    const char *problem = tp_item_file_problem(self->file);
    g_autofree char *note =
        name ? g_strdup_printf("%s has no clip open.", name)
             : g_strdup("Select an entity to animate, or open a clip in Assets.");
    bool has_clip = tp_item_file_item(self->file) != NULL;
    gtk_label_set_text(self->note, problem ?: note);
    gtk_label_set_text(self->problem, problem ?: "");
    gtk_widget_set_visible(GTK_WIDGET(self->problem), has_clip && problem);
    gtk_widget_set_visible(GTK_WIDGET(self->tools), has_clip);
    gtk_stack_set_visible_child_name(self->pages, has_clip ? "clip" : "none");
}

/* After the timeline has the clip. */
static void on_loaded(TpAnimationPanel *self)
{
    TpSheet *sheet = tp_timeline_sheet(self->timeline);
    if (self->wanted_time >= 0 && self->wanted_row < tp_sheet_rows(sheet)) {
        sheet->row = self->wanted_row;
        tp_sheet_select_only(sheet, NULL);
        tp_sheet_select_span(sheet, sheet->row, self->wanted_time, self->wanted_time);
        tp_timeline_commit(self->timeline, NULL, NULL);
    }
    self->wanted_time = -1;
    show_note(self);
}

/* Following the selection */

static void offer_clips(TpAnimationPanel *self, const TpMachine *machine)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    const char *own = tp_answer_text(tp_component_of(self->entity, "Animation"), "clip");
    if (*own)
        g_ptr_array_add(paths, (char *)own);
    for (guint i = 0; machine && i < machine->states->len; i++) {
        char *clip = ((const TpMachineState *)machine->states->pdata[i])->clip;
        if (clip && *clip && !g_ptr_array_find_with_equal_func(paths, clip, g_str_equal, NULL))
            g_ptr_array_add(paths, clip);
    }
    g_menu_remove_all(self->clips);
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GString) label = g_string_new(paths->pdata[i]);
        g_string_replace(label, "_", "__", 0);
        g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
        g_menu_item_set_action_and_target(item, "animation.open", "s", paths->pdata[i]);
        g_menu_append_item(self->clips, item);
    }
    const char *shown = tp_item_file_path(self->file) ?: "";
    if (!self->is_chosen && !g_ptr_array_find_with_equal_func(paths, shown, g_str_equal, NULL))
        tp_file_bar_set_path(tp_item_file_bar(self->file), paths->len ? paths->pdata[0] : NULL);
}

static void on_animator_read(void *self, JsonNode *result, TpReply *reply)
{
    g_autoptr(TpItem) machine = tp_item_from_answer(result, &tp_machine_schema);
    offer_clips(self, (TpMachine *)machine);
}

static void find_clips(TpAnimationPanel *self)
{
    const char *animator = tp_answer_text(tp_component_of(self->entity, "Animator"), "animator");
    g_autoptr(JsonObject) arguments = tp_object("path", tp_node_text(animator), NULL);
    if (*animator)
        tp_connection_ask(connection_of(self), "animator.get", arguments, self, on_animator_read);
    else
        offer_clips(self, NULL);
}

/* The animator may have other states by now. */
static void on_clips_opened(TpAnimationPanel *self)
{
    self->is_chosen = true;
    find_clips(self);
}

/* With nothing selected, the entity stays: a click beside it in the viewport loses no work. */
static void follow_selection(TpAnimationPanel *self)
{
    g_autoptr(JsonNode) entity = NULL;
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)) || !tp_find_animated(self->context, &entity))
        return;
    if (!entity && tp_entity_model_find(tp_context_entities(self->context), entity_id(self)))
        return;
    g_clear_pointer(&self->entity, json_node_unref);
    self->entity = g_steal_pointer(&entity);
    tp_timeline_set_texture(self->timeline,
                            tp_answer_text(tp_component_of(self->entity, "Sprite"), "textureName"));
    const char *clip = tp_answer_text(tp_component_of(self->entity, "Animation"), "clip");
    const char *animator = tp_answer_text(tp_component_of(self->entity, "Animator"), "animator");
    g_autofree char *offered = g_strjoin("\n", clip, animator, entity_id(self), NULL);
    if (g_strcmp0(offered, self->offered) == 0)
        return;
    g_free(self->offered);
    self->offered = g_steal_pointer(&offered);

    /* A clip that the user has opened stays, to be tried on entities that have none. */
    self->is_chosen &= !*clip && !*animator;
    tp_playhead_set_entity(self->playhead, entity_id(self));
    tp_track_picker_set_entity(self->picker, entity_id(self));
    find_clips(self);
    show_note(self);
}

static void on_unmap(TpAnimationPanel *self)
{
    if (self->playhead)
        tp_playhead_set(self->playhead, (TpPlayheadState){tp_playhead_state(self->playhead).time});
}

/* Actions */

static void seek(TpAnimationPanel *self, double time)
{
    tp_playhead_set(self->playhead,
                    (TpPlayheadState){time, true, tp_playhead_state(self->playhead).records});
}

static void on_time_edited(TpAnimationPanel *self, JsonNode *value)
{
    double time = 0;
    tp_json_number(value, &time, NULL);
    seek(self, time);
}

static void add_key(TpAnimationPanel *self, const char *target, const char *field, double time)
{
    const TpSheet *sheet = tp_timeline_sheet(self->timeline);
    self->wanted_time = time;
    for (self->wanted_row = TP_ROW_TRACKS; self->wanted_row < tp_sheet_rows(sheet);
         self->wanted_row++) {
        const TpClipTrack *track = tp_sheet_track(sheet, self->wanted_row);
        if (tp_names_equal(track->field, field) && g_str_equal(track->target ?: "", target ?: ""))
            break;
    }
    tp_add_key_from_entity(self->timeline, entity_id(self), target, field, time);
}

static void add_to_row(TpAnimationPanel *self, double time)
{
    const TpSheet *sheet = tp_timeline_sheet(self->timeline);
    const TpClipTrack *track = tp_sheet_track(sheet, sheet->row);
    if (sheet->row == TP_ROW_FRAMES)
        tp_add_frame(self->timeline, tp_component_of(self->entity, "Sprite"));
    else if (sheet->row == TP_ROW_EVENTS)
        tp_add_event(self->timeline, time);
    else if (tp_playhead_can_show(self->playhead))
        add_key(self, track->target, track->field, time);
    else if (!tp_add_key_like_neighbour(self->timeline, time))
        tp_connection_report(connection_of(self), "Select the entity to take a first value from");
}

static double present_time(TpAnimationPanel *self)
{
    return round(tp_playhead_state(self->playhead).time * 1000) / 1000;
}

static void on_clipboard_read(GObject *clipboard, GAsyncResult *result, void *data)
{
    g_autoptr(TpAnimationPanel) self = data;
    g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    if (!self->context || !tp_item_file_item(self->file))
        return;
    if (text && tp_sheet_paste(tp_timeline_sheet(self->timeline), text, present_time(self)))
        tp_timeline_commit(self->timeline, "Paste", NULL);
    else
        tp_connection_report(connection_of(self), "The clipboard holds no keys, frames or events");
}

static void remove_track(TpAnimationPanel *self)
{
    JsonArray *edits = json_array_new();
    tp_edits_add(edits, "remove", NULL, NULL, "tracks/%u",
                 tp_timeline_sheet(self->timeline)->row - TP_ROW_TRACKS);
    tp_item_file_edit(self->file, edits, "Remove a track", NULL);
}

static void act_on_sheet(TpAnimationPanel *self, const char *verb)
{
    TpSheet *sheet = tp_timeline_sheet(self->timeline);
    GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(self));
    if (tp_names_find("cut|copy", verb) >= 0) {
        g_autofree char *text = tp_sheet_copy(sheet);
        gdk_clipboard_set_text(clipboard, text);
    }
    if (tp_names_find("cut|delete", verb) >= 0)
        tp_sheet_delete(sheet);
    else if (g_str_equal(verb, "paste"))
        gdk_clipboard_read_text_async(clipboard, NULL, on_clipboard_read, g_object_ref(self));
    else if (g_str_equal(verb, "add"))
        add_to_row(self, present_time(self));
    else if (g_str_equal(verb, "add-frame"))
        tp_add_frame(self->timeline, tp_component_of(self->entity, "Sprite"));
    else if (g_str_equal(verb, "add-event"))
        tp_add_event(self->timeline, present_time(self));
    else if (g_str_equal(verb, "remove-track"))
        remove_track(self);
    for (unsigned row = 0; g_str_equal(verb, "select-all") && row < tp_sheet_rows(sheet); row++)
        tp_sheet_select_span(sheet, row, 0, INFINITY);
    tp_timeline_commit(self->timeline, "Delete", NULL);
}

static void act(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpAnimationPanel *self = TP_ANIMATION_PANEL(widget);
    const char *verb = strchr(action, '.') + 1;
    TpPlayheadState now = tp_playhead_state(self->playhead);
    if (g_str_equal(verb, "play"))
        tp_playhead_set(self->playhead, (TpPlayheadState){now.time, true, .plays = !now.plays});
    else if (g_str_equal(verb, "record"))
        tp_playhead_set(self->playhead, (TpPlayheadState){now.time, true, !now.records});
    else if (g_str_equal(verb, "preview"))
        tp_playhead_set(self->playhead, (TpPlayheadState){now.time, !now.shows});
    else if (g_str_equal(verb, "rewind"))
        seek(self, 0);
    else if (g_str_equal(verb, "curves"))
        gtk_toggle_button_set_active(self->curves, !gtk_toggle_button_get_active(self->curves));
    else if (g_str_equal(verb, "fit"))
        tp_timeline_fit(self->timeline);
    else if (g_str_equal(verb, "pick-track"))
        gtk_menu_button_popup(self->track_button);
    else if (g_str_equal(verb, "new"))
        tp_item_file_create(self->file, tp_label_of(self->entity), entity_id(self));
    else
        act_on_sheet(self, verb);
}

static void open_clip(GtkWidget *widget, const char *action, GVariant *path)
{
    TpAnimationPanel *self = TP_ANIMATION_PANEL(widget);
    self->is_chosen = true;
    tp_file_bar_set_path(tp_item_file_bar(self->file), g_variant_get_string(path, NULL));
}

static void add_track(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpAnimationPanel *self = TP_ANIMATION_PANEL(widget);
    const char *target, *field;
    g_variant_get(parameter, "(&s&s)", &target, &field);
    if (tp_playhead_can_show(self->playhead))
        add_key(self, target, field, present_time(self));
}

static void on_curves_toggled(TpAnimationPanel *self)
{
    tp_timeline_show_curves(self->timeline, gtk_toggle_button_get_active(self->curves));
}

static void on_menu(TpAnimationPanel *self, double x, double y)
{
    gtk_widget_translate_coordinates(GTK_WIDGET(self->timeline), GTK_WIDGET(self), x, y, &x, &y);
    gtk_popover_set_pointing_to(self->menu, &(GdkRectangle){(int)x, (int)y, 1, 1});
    gtk_popover_popup(self->menu);
}

static const TpActionInfo rows[] = {
    {"animation.new", "New Clip for the Selection…"},
    {"animation.play", "Play or Pause the Clip", "space"},
    {"animation.rewind", "Go to the Start of the Clip"},
    {"animation.record", "Record Keys", "r"},
    {"animation.preview", "Show the Clip in the Scene"},
    {"animation.pick-track", "Add a Track…", "t"},
    {"animation.remove-track", "Remove the Track"},
    {"animation.add", "Add a Key at the Playhead", "k"},
    {"animation.add-frame", "Add a Frame"},
    {"animation.add-event", "Add an Event at the Playhead"},
    {"animation.cut", "Cut Keys", "<Control>x"},
    {"animation.copy", "Copy Keys", "<Control>c"},
    {"animation.paste", "Paste Keys at the Playhead", "<Control>v"},
    {"animation.delete", "Delete Keys", "Delete|BackSpace"},
    {"animation.select-all", "Select All Keys", "<Control>a"},
    {"animation.curves", "Show Curves", "c"},
    {"animation.fit", "Show the Whole Clip", "Home"},
    {NULL, "Go to the Next Key", "<Control>Right"},
    {NULL, "Move the Selected Keys", "<Shift>Right"},
};

/* The widget */

static void dispose(GObject *object)
{
    TpAnimationPanel *self = TP_ANIMATION_PANEL(object);
    g_clear_object(&self->playhead);
    G_OBJECT_CLASS(tp_animation_panel_parent_class)->dispose(object);
    g_clear_object(&self->file);
    g_clear_object(&self->context);
    g_clear_pointer(&self->entity, json_node_unref);
    g_clear_pointer(&self->offered, g_free);
}

static void tp_animation_panel_class_init(TpAnimationPanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    for (unsigned i = 0; i < G_N_ELEMENTS(rows) && rows[i].action; i++)
        gtk_widget_class_install_action(widget_class, rows[i].action, NULL, act);
    gtk_widget_class_install_action(widget_class, "animation.open", "s", open_clip);
    gtk_widget_class_install_action(widget_class, "animation.add-track", "(ss)", add_track);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/animation.ui");
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, head);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, time_place);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, tools);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, clips_button);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, track_button);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, play);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, record);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, preview);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, curves);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, pages);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, split);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, side);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, note);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, problem);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, menu);
    gtk_widget_class_bind_template_child(widget_class, TpAnimationPanel, clips);
    gtk_widget_class_bind_template_callback(widget_class, follow_selection);
    gtk_widget_class_bind_template_callback(widget_class, on_unmap);
    gtk_widget_class_bind_template_callback(widget_class, on_curves_toggled);
}

static void tp_animation_panel_init(TpAnimationPanel *self)
{
    self->wanted_time = -1;
    gtk_widget_init_template(GTK_WIDGET(self));
    tp_actions_offer(GTK_WIDGET(self), rows, G_N_ELEMENTS(rows));
}

static void hear(TpAnimationPanel *self, void *source, const char *signal, GCallback callback)
{
    g_signal_connect_object(source, signal, callback, self, G_CONNECT_SWAPPED);
}

GtkWidget *tp_animation_panel_new(TpContext *context)
{
    TpAnimationPanel *self = g_object_new(tp_animation_panel_get_type(), NULL);
    TpConnection *connection = tp_context_connection(context);
    self->context = g_object_ref(context);
    self->file = tp_item_file_new(connection, GTK_WIDGET(self), &tp_clip_schema);
    self->timeline = tp_timeline_new(self->file);
    self->playhead = tp_playhead_new(self->file);
    self->picker = tp_track_picker_new(context);
    self->time = tp_field_editor_new(tp_type_find_field(tp_clip_key_schema.type, "time"),
                                     "Playhead", tp_connection_offers(connection));
    gtk_box_append(self->head, GTK_WIDGET(tp_item_file_bar(self->file)));
    gtk_box_append(self->time_place, GTK_WIDGET(self->time));
    gtk_paned_set_start_child(self->split, GTK_WIDGET(self->timeline));
    gtk_scrolled_window_set_child(self->side, tp_clip_details_new(self->timeline));
    gtk_menu_button_set_popover(self->track_button, GTK_WIDGET(self->picker));
    tp_menu_return_focus(self->menu, GTK_WIDGET(self->timeline));
    tp_menu_return_focus(GTK_POPOVER(self->picker), GTK_WIDGET(self->timeline));

    hear(self, context, "inspected-changed", G_CALLBACK(follow_selection));
    hear(self, self->file, "loaded", G_CALLBACK(on_loaded));
    hear(self, self->playhead, "changed", G_CALLBACK(on_playhead_changed));
    hear(self, self->time, "edited", G_CALLBACK(on_time_edited));
    hear(self, self->timeline, "changed", G_CALLBACK(update_actions));
    hear(self, self->timeline, "scrubbed", G_CALLBACK(seek));
    hear(self, self->timeline, "add-wanted", G_CALLBACK(add_to_row));
    hear(self, self->timeline, "menu", G_CALLBACK(on_menu));
    hear(self, gtk_menu_button_get_popover(self->clips_button), "map", G_CALLBACK(on_clips_opened));
    on_playhead_changed(self);
    show_note(self);
    return GTK_WIDGET(self);
}
