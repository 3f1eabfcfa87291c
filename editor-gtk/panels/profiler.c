/* The profiler. It copies frames from the game's shared memory while it is in sight, and sends the
 * game nothing after `profile.open`. Choosing a frame holds the copy still; the game runs on. */
#include "panels.h"

#include "figure-table.h"
#include "flame-chart.h"
#include "frame-graph.h"
#include "kit/actions.h"
#include "kit/open-file.h"
#include "trace-export.h"

#include <inttypes.h>
#include <math.h>

#define POLL_MS 100

/* Numbers that changed faster could not be read. */
#define DETAIL_US 500000

/* Those that the table is about while no frame is chosen. */
#define RECENT_FRAMES 60

/* The device has reported on a frame this old. */
#define SETTLED_FRAMES 4

G_DECLARE_FINAL_TYPE(TpProfilerPanel, tp_profiler_panel, TP, PROFILER_PANEL, GtkBox)

struct _TpProfilerPanel {
    GtkBox parent_instance;
    GtkStack *pages;
    GtkLabel *notice;
    GtkWidget *frames;
    GtkToggleButton *hold;
    GtkLabel *which;
    GtkLabel *times;
    GtkDropDown *kinds;
    TpFrameGraph *graph;
    TpFlameChart *flames;
    TpFigureTable *table;
    GtkBox *counters; /* a toggle button for each */

    TpConnection *connection;
    TpProfileReader *reader;
    bool asked; /* this game for its profile */
    guint timer;
    bool details_stale;
    int64_t details_at;

    bool held;
    unsigned first, count; /* the frames in the flame chart */
    uint64_t shown_number; /* of the first of them */
    TpZoneId plotted;
};

G_DEFINE_FINAL_TYPE(TpProfilerPanel, tp_profiler_panel, GTK_TYPE_BOX)

static const TpFigureColumn columns[] = {
    {"Zone", .width = 110},
    {"Self ms", TP_FIGURE_MILLISECONDS, 62},
    {"Total", TP_FIGURE_MILLISECONDS, 52},
    {"Worst", TP_FIGURE_MILLISECONDS, 54},
    {"Calls", TP_FIGURE_COUNT, 56},
};

/* The kinds of zone for each row of the drop-down. */
static const unsigned kind_sets[] = {
    ~0u,
    1 << TP_ZONE_SYSTEM | 1 << TP_ZONE_SCRIPT,
    1 << TP_ZONE_FUNCTION,
    1 << TP_ZONE_STAGE | 1 << TP_ZONE_COMMAND,
    1 << TP_ZONE_GPU,
};

/* NULL unless there is a frame. */
static const TpProfile *profile_of(const TpProfilerPanel *self)
{
    const TpProfile *profile = self->reader ? tp_profile_reader_profile(self->reader) : NULL;
    return profile && profile->frames->len > 0 ? profile : NULL;
}

/* Showing */

static void set_text(GtkLabel *label, const char *text)
{
    if (!g_str_equal(text, gtk_label_get_text(label)))
        gtk_label_set_text(label, text);
}

static void show_times(TpProfilerPanel *self, unsigned first, unsigned count)
{
    const TpProfile *profile = profile_of(self);
    const TpProfileFrame *start = tp_profile_frame(profile, first);
    const TpProfileFrame *end = tp_profile_frame(profile, first + count - 1);
    g_autofree char *which =
        !self->held  ? g_strdup_printf("Last %u %s", count, count == 1 ? "frame" : "frames")
        : count == 1 ? g_strdup_printf("Frame %" PRIu64, start->step)
                     : g_strdup_printf("Frames %" PRIu64 "–%" PRIu64, start->step, end->step);
    set_text(self->which, which);

    TpProfileTimes times = tp_profile_times(profile, first, count);
    g_autofree char *cpu = tp_figure_text(TP_FIGURE_TIME, times.cpu);
    g_autofree char *gpu = tp_figure_text(TP_FIGURE_TIME, times.gpu);
    g_autofree char *worst = tp_figure_text(TP_FIGURE_TIME, times.worst);
    g_autoptr(GString) text = g_string_new("CPU ");
    g_string_append(text, cpu);
    if (times.gpu > 0)
        g_string_append_printf(text, "  ·  GPU %s", gpu);
    if (count > 1)
        g_string_append_printf(text, "  ·  worst %s", worst);
    set_text(self->times, text->str);
}

static void show_table(TpProfilerPanel *self)
{
    const TpProfile *profile = profile_of(self);
    if (!profile)
        return;
    unsigned count = self->held ? self->count : MIN(profile->frames->len, RECENT_FRAMES);
    unsigned first = self->held ? self->first : profile->frames->len - count;
    show_times(self, first, count);
    g_autoptr(GArray) zones = tp_profile_table(profile, first, count);
    GArray *rows = tp_figure_rows_new();
    double most = 0;
    for (guint i = 0; i < zones->len; i++) {
        const TpProfileRow *zone = &g_array_index(zones, TpProfileRow, i);
        const TpZoneName *name = tp_profile_name(profile, zone->id);
        if (!(kind_sets[gtk_drop_down_get_selected(self->kinds)] & 1u << name->kind))
            continue;
        most = MAX(most, zone->self);
        TpFigureRow row = {
            .key = zone->id,
            .name = g_strconcat(name->kind == TP_ZONE_GPU ? "GPU " : "", name->name, NULL),
            .tooltip = g_strdup_printf(name->line ? "%s (%s)\n%s:%u" : "%s (%s)", name->name,
                                       tp_zone_kind_name(name->kind), name->file, name->line),
            .colour = tp_zone_colour(name),
            .share = most > 0 ? zone->self / most : 0,
            .figures = {zone->self, zone->total, zone->worst, zone->calls},
        };
        g_array_append_val(rows, row);
    }
    tp_figure_table_set_rows(self->table, rows);
}

static TpZoneId counter_of(GtkWidget *button)
{
    return GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), "counter"));
}

static void on_counter_clicked(GtkWidget *clicked, TpProfilerPanel *self)
{
    self->plotted = self->plotted == counter_of(clicked) ? 0 : counter_of(clicked);
    for (GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(self->counters)); button;
         button = gtk_widget_get_next_sibling(button))
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button),
                                     counter_of(button) == self->plotted);
    tp_frame_graph_plot(self->graph, self->plotted);
}

static GtkWidget *add_counter(TpProfilerPanel *self, TpZoneId id, const char *name)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 5);
    g_autofree char *title = g_str_has_suffix(name, " bytes")
                                 ? g_strndup(name, strlen(name) - strlen(" bytes"))
                                 : g_strdup(name);
    gtk_box_append(GTK_BOX(box), gtk_label_new(title));
    gtk_box_append(GTK_BOX(box), gtk_label_new(NULL));
    GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", box, "has-frame", FALSE,
                                     "tooltip-text", "Plot This Counter", NULL);
    g_autofree char *label = g_strconcat("Plot ", name, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                   -1);
    g_object_set_data(G_OBJECT(button), "counter", GUINT_TO_POINTER(id)); /* NOLINT */
    g_signal_connect(button, "clicked", G_CALLBACK(on_counter_clicked), self);
    gtk_box_append(self->counters, button);
    return button;
}

/* Names are only ever added, so the buttons stay in the order of the ids. */
static void show_counters(TpProfilerPanel *self, const TpProfile *profile)
{
    const TpProfileFrame *frame = tp_profile_frame(profile, self->first + self->count - 1);
    GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(self->counters));
    for (guint id = 1; id < profile->names->len; id++) {
        const TpZoneName *name = tp_profile_name(profile, id);
        if (name->kind != TP_ZONE_COUNTER)
            continue;
        button = button ?: add_counter(self, id, name->name);
        double value = tp_profile_counter(frame, id);
        TpFigure figure =
            g_str_has_suffix(name->name, " bytes") ? TP_FIGURE_BYTES : TP_FIGURE_COUNT;
        g_autofree char *text = isnan(value) ? g_strdup("–") : tp_figure_text(figure, value);
        set_text(GTK_LABEL(gtk_widget_get_last_child(gtk_button_get_child(GTK_BUTTON(button)))),
                 text);
        button = gtk_widget_get_next_sibling(button);
    }
}

/* One that both stepped and drew, if there is any: a busy game skips pictures, and after a pause
 * the newest frames are nothing else. */
static unsigned typical_frame(TpProfilerPanel *self, const TpProfile *profile)
{
    unsigned newest = profile->frames->len - 1;
    if (tp_connection_status(self->connection)->mode == TP_MODE_PLAYING)
        newest -= MIN(newest, SETTLED_FRAMES);
    unsigned stepped = 0;
    for (unsigned i = newest; i > 0 && newest - i < RECENT_FRAMES; i--) {
        const TpProfileFrame *frame = tp_profile_frame(profile, i);
        if (frame->step <= tp_profile_frame(profile, i - 1)->step)
            continue;
        if (frame->gpu > 0)
            return i;
        stepped = stepped ?: i;
    }
    return stepped ?: newest;
}

static void show_details(TpProfilerPanel *self)
{
    static const char *const needing_frames[] = {"profiler.hold", "profiler.previous",
                                                 "profiler.next", "profiler.slowest",
                                                 "profiler.export"};
    const TpProfile *profile = profile_of(self);
    self->details_stale = false;
    self->details_at = g_get_monotonic_time();
    for (size_t i = 0; i < G_N_ELEMENTS(needing_frames); i++)
        gtk_widget_action_set_enabled(GTK_WIDGET(self), needing_frames[i], profile != NULL);
    gtk_stack_set_visible_child(self->pages, profile ? self->frames : GTK_WIDGET(self->notice));
    if (!self->held) {
        self->first = profile ? typical_frame(self, profile) : 0;
        self->count = profile != NULL;
    }
    tp_frame_graph_show(self->graph, profile, self->first, self->held ? self->count : 0);
    tp_flame_chart_show(self->flames, profile, self->first, self->count);
    show_table(self);
    if (!profile)
        return;
    self->shown_number = tp_profile_frame(profile, self->first)->number;
    show_counters(self, profile);
}

/* Following the game */

static gboolean poll_frames(void *data)
{
    TpProfilerPanel *self = data;
    bool had_frames = profile_of(self) != NULL;
    if (self->held || !self->reader)
        return G_SOURCE_CONTINUE;
    if (tp_profile_reader_update(self->reader)) {
        self->details_stale = true;
        tp_frame_graph_show(self->graph, profile_of(self), 0, 0);
    }
    if (self->details_stale &&
        (!had_frames || g_get_monotonic_time() - self->details_at >= DETAIL_US))
        show_details(self);
    return G_SOURCE_CONTINUE;
}

static void set_held(TpProfilerPanel *self, bool held)
{
    self->held = held;
    gtk_toggle_button_set_active(self->hold, held);
}

static void take_reader(TpProfilerPanel *self, TpProfileReader *reader)
{
    g_autoptr(TpProfileReader) old = self->reader;
    self->reader = reader;
    self->plotted = 0;
    set_held(self, false);
    for (GtkWidget *button; (button = gtk_widget_get_first_child(GTK_WIDGET(self->counters)));)
        gtk_box_remove(self->counters, button);
    tp_frame_graph_plot(self->graph, 0);
    tp_flame_chart_highlight(self->flames, 0);
    tp_figure_table_select(self->table, 0);
    set_text(self->which, "");
    set_text(self->times, "");
    if (reader)
        tp_profile_reader_update(reader);
    show_details(self);
}

static void on_opened(void *data, JsonNode *result, TpReply *reply)
{
    TpProfilerPanel *self = data;
    g_autoptr(GError) error = reply->error ? g_error_copy(reply->error) : NULL;
    take_reader(self, reply->memory ? tp_profile_reader_new(*reply->memory, &error) : NULL);
    set_text(self->notice, error ? error->message : "Play the game to see where its time goes");
}

static void open_profile(TpProfilerPanel *self)
{
    if (self->asked || !self->timer || !tp_connection_game(self->connection))
        return;
    self->asked = true;
    tp_connection_ask(self->connection, "profile.open", NULL, self, on_opened);
}

/* The frames of a game that has ended stay until there is another. */
static void on_state_changed(TpProfilerPanel *self)
{
    self->asked = false;
    open_profile(self);
}

static void on_map(TpProfilerPanel *self)
{
    self->timer = g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, POLL_MS, poll_frames, self, NULL);
    open_profile(self);
    poll_frames(self);
}

static void on_unmap(TpProfilerPanel *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
}

/* Choosing */

static void choose(TpProfilerPanel *self, guint first, guint count)
{
    if (self->held && first == self->first && count == self->count)
        return;
    set_held(self, true);
    self->first = first;
    self->count = count;
    show_details(self);
}

/* The graph may have moved on since the flame chart was made: its frame is found by its number. */
static void hold_shown(TpProfilerPanel *self)
{
    const TpProfile *profile = profile_of(self);
    if (self->held || !profile)
        return;
    set_held(self, true);
    self->first = 0;
    while (self->first + 1 < profile->frames->len &&
           tp_profile_frame(profile, self->first)->number < self->shown_number)
        self->first++;
    show_details(self);
}

static void on_zone_chosen(TpProfilerPanel *self, guint id, GtkWidget *source)
{
    tp_flame_chart_highlight(self->flames, id);
    if (source != GTK_WIDGET(self->table))
        tp_figure_table_select(self->table, id);
}

static void on_zone_opened(TpProfilerPanel *self, guint id)
{
    const TpZoneName *name = tp_profile_name(profile_of(self), id);
    bool is_users = name->kind >= TP_ZONE_SYSTEM && name->kind <= TP_ZONE_FUNCTION;
    if (is_users && *name->file)
        tp_open_in_text_editor(self->connection, name->file, name->line);
}

static void on_hold_toggled(TpProfilerPanel *self)
{
    if (gtk_toggle_button_get_active(self->hold) == self->held)
        return;
    if (self->held) {
        self->held = false;
        tp_profile_reader_update(self->reader);
        show_details(self);
    } else {
        hold_shown(self);
        set_held(self, self->held);
    }
}

static void toggle_hold(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpProfilerPanel *self = TP_PROFILER_PANEL(widget);
    gtk_toggle_button_set_active(self->hold, !self->held);
}

static void step_frame(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpProfilerPanel *self = TP_PROFILER_PANEL(widget);
    hold_shown(self);
    if (g_str_equal(action, "profiler.previous"))
        choose(self, MAX(self->first, 1) - 1, 1);
    else
        choose(self, MIN(self->first + self->count, profile_of(self)->frames->len - 1), 1);
}

static void choose_slowest(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpProfilerPanel *self = TP_PROFILER_PANEL(widget);
    const TpProfile *profile = profile_of(self);
    unsigned slowest = 0;
    for (unsigned i = 1; i < profile->frames->len; i++) {
        if (tp_profile_frame(profile, i)->cpu > tp_profile_frame(profile, slowest)->cpu)
            slowest = i;
    }
    choose(self, slowest, 1);
}

static void zoom(GtkWidget *widget, const char *action, GVariant *parameter)
{
    double factor = g_str_has_suffix(action, "in") ? 2 : g_str_has_suffix(action, "out") ? 0.5 : 0;
    tp_flame_chart_zoom(TP_PROFILER_PANEL(widget)->flames, factor);
}

static void export_trace(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpProfilerPanel *self = TP_PROFILER_PANEL(widget);
    const TpProfile *profile = profile_of(self);
    bool has_range = self->held && self->count > 1;
    tp_export_trace(widget, self->connection, profile, has_range ? self->first : 0,
                    has_range ? self->count : profile->frames->len);
}

static const struct {
    GtkWidgetActionActivateFunc activate;
    TpActionInfo info;
} actions[] = {
    {toggle_hold, {"profiler.hold", "Hold or Release the Profiler", "h"}},
    {step_frame, {"profiler.previous", "Profile the Previous Frame", "comma|Left"}},
    {step_frame, {"profiler.next", "Profile the Next Frame", "period|Right"}},
    {choose_slowest, {"profiler.slowest", "Profile the Slowest Frame", "s"}},
    {zoom, {"profiler.zoom-in", "Zoom Into the Flame Chart", "plus|equal"}},
    {zoom, {"profiler.zoom-out", "Zoom Out of the Flame Chart", "minus"}},
    {zoom, {"profiler.fit", "Fit the Flame Chart", "0"}},
    {export_trace, {"profiler.export", "Export a Trace…"}},
};

/* The widget */

static void finalize(GObject *object)
{
    g_clear_pointer(&TP_PROFILER_PANEL(object)->reader, tp_profile_reader_free);
    G_OBJECT_CLASS(tp_profiler_panel_parent_class)->finalize(object);
}

static void tp_profiler_panel_class_init(TpProfilerPanelClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(widget_class, actions[i].info.action, NULL,
                                        actions[i].activate);
    g_type_ensure(TP_TYPE_FRAME_GRAPH);
    g_type_ensure(TP_TYPE_FLAME_CHART);
    g_type_ensure(TP_TYPE_FIGURE_TABLE);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/profiler.ui");
    gtk_widget_class_bind_template_child(widget_class, TpProfilerPanel, pages);
    gtk_widget_class_bind_template_child(widget_class, TpProfilerPanel, notice);
    gtk_widget_class_bind_template_child(widget_class, TpProfilerPanel, frames);
    gtk_widget_class_bind_template_child(widget_class, TpProfilerPanel, hold);
    gtk_widget_class_bind_template_child(widget_class, TpProfilerPanel, which);
    gtk_widget_class_bind_template_child(widget_class, TpProfilerPanel, times);
    gtk_widget_class_bind_template_child(widget_class, TpProfilerPanel, kinds);
    gtk_widget_class_bind_template_child(widget_class, TpProfilerPanel, graph);
    gtk_widget_class_bind_template_child(widget_class, TpProfilerPanel, flames);
    gtk_widget_class_bind_template_child(widget_class, TpProfilerPanel, table);
    gtk_widget_class_bind_template_child(widget_class, TpProfilerPanel, counters);
    gtk_widget_class_bind_template_callback(widget_class, on_map);
    gtk_widget_class_bind_template_callback(widget_class, on_unmap);
    gtk_widget_class_bind_template_callback(widget_class, on_hold_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_zone_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_zone_opened);
    gtk_widget_class_bind_template_callback(widget_class, show_table);
    gtk_widget_class_bind_template_callback(widget_class, choose);
    gtk_widget_class_bind_template_callback(widget_class, hold_shown);
}

static void tp_profiler_panel_init(TpProfilerPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_accessible_update_property(
        GTK_ACCESSIBLE(gtk_widget_get_first_child(GTK_WIDGET(self->kinds))),
        GTK_ACCESSIBLE_PROPERTY_LABEL, "Kinds of zone", -1);
    tp_figure_table_set_columns(self->table, columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
        tp_actions_offer(GTK_WIDGET(self), &actions[i].info, 1);
    show_details(self);
}

GtkWidget *tp_profiler_panel_new(TpContext *context)
{
    TpProfilerPanel *self = g_object_new(tp_profiler_panel_get_type(), NULL);
    self->connection = tp_context_connection(context);
    g_signal_connect_object(self->connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
