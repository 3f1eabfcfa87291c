#include "timeline-private.h"

#include "kit/questions.h"
#include "pictures.h"

#define CURVE_MARGIN 12

G_DEFINE_FINAL_TYPE(TpTimeline, tp_timeline, GTK_TYPE_WIDGET)

TpSheet *tp_timeline_sheet(TpTimeline *self)
{
    return self->sheet;
}

TpItemFile *tp_timeline_file(TpTimeline *self)
{
    return self->file;
}

/* The view */

double tp_timeline_x(TpTimeline *self, double time)
{
    return TP_NAMES_WIDTH + TP_LANE_MARGIN + (time - self->start) * self->scale;
}

double tp_timeline_time(TpTimeline *self, double x)
{
    return self->start + (x - TP_NAMES_WIDTH - TP_LANE_MARGIN) / self->scale;
}

double tp_timeline_row_top(TpTimeline *self, unsigned row)
{
    return TP_RULER_HEIGHT - self->scroll + row * TP_ROW_HEIGHT +
           (row > TP_ROW_FRAMES ? TP_FRAMES_HEIGHT - TP_ROW_HEIGHT : 0);
}

double tp_timeline_curve_y(TpTimeline *self, double value)
{
    double bottom = gtk_widget_get_height(GTK_WIDGET(self)) - CURVE_MARGIN;
    double room = fmax(bottom - TP_RULER_HEIGHT - CURVE_MARGIN, 1);
    return bottom - (value - self->curves.low) / (self->curves.high - self->curves.low) * room;
}

double tp_decimal_step(double least)
{
    double power = pow(10, ceil(log10(least)));
    return power / 2 >= least ? power / 2 : power;
}

double tp_timeline_tick(TpTimeline *self)
{
    return fmax(tp_decimal_step(6 / self->scale), TP_MIN_CLIP_SECONDS);
}

static void find_curves(TpTimeline *self)
{
    TpCurves *curves = &self->curves;
    const TpClipTrack *track = tp_sheet_track(self->sheet, self->sheet->row);
    TpReader *reader = tp_connection_reader(tp_item_file_connection(self->file));
    bool has_field = self->shows_curves && tp_track_field(reader, track, &curves->field);
    curves->parts = has_field && track->keys->len ? tp_blended_parts(&curves->field) : 0;
    if (self->drag == TP_TIMELINE_KEYS || curves->parts == 0)
        return;
    double low = INFINITY, high = -INFINITY;
    for (guint i = 0; i < track->keys->len; i++) {
        double parts[4];
        tp_value_parts(&curves->field, ((TpClipKey *)track->keys->pdata[i])->value, parts);
        for (unsigned part = 0; part < curves->parts; part++) {
            low = fmin(low, parts[part]);
            high = fmax(high, parts[part]);
        }
    }
    /* Room for the eases that overshoot. */
    double margin = high > low ? (high - low) / 8 : fmax(fabs(low) / 2, 1);
    curves->low = low - margin;
    curves->high = high + margin;
}

/* Long enough for what lies past the clip's end, and with room to add more. */
static double span_to_fit(const TpSheet *sheet)
{
    TpClip whole = *sheet->clip;
    whole.length = 0;
    double length = fmax(tp_clip_length(&whole), sheet->clip->length);
    return length > TP_MIN_CLIP_SECONDS ? fmax(length * 1.2, 0.5) : 1.2;
}

void tp_timeline_update(TpTimeline *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    if (self->fitted && self->drag == TP_TIMELINE_IDLE) {
        double room = gtk_widget_get_width(widget) - TP_NAMES_WIDTH - TP_LANE_MARGIN;
        self->start = 0;
        self->scale = fmax(room, 20) / span_to_fit(self->sheet);
    }
    double beyond = tp_timeline_row_top(self, tp_sheet_rows(self->sheet)) + self->scroll -
                    gtk_widget_get_height(widget);
    self->scroll = CLAMP(self->scroll, 0, fmax(beyond, 0));
    find_curves(self);
    gtk_widget_queue_draw(widget);
}

void tp_timeline_fit(TpTimeline *self)
{
    self->fitted = true;
    tp_timeline_update(self);
}

void tp_timeline_show_curves(TpTimeline *self, bool shown)
{
    self->shows_curves = shown;
    if (shown && self->sheet->row < TP_ROW_TRACKS && tp_sheet_rows(self->sheet) > TP_ROW_TRACKS)
        self->sheet->row = TP_ROW_TRACKS;
    tp_timeline_commit(self, NULL, NULL);
}

void tp_timeline_set_playhead(TpTimeline *self, double time, bool recording)
{
    self->playhead = time;
    self->recording = recording;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* The frames' picture */

static TpPictures *pictures_of(TpTimeline *self)
{
    return tp_pictures_of(tp_item_file_connection(self->file));
}

cairo_surface_t *tp_timeline_picture(TpTimeline *self)
{
    return self->picture ? tp_pictures_get(pictures_of(self), self->picture) : NULL;
}

/* A texture may also go by its name alone. */
static void follow_picture(TpTimeline *self)
{
    static const char *const forms[][2] = {{"", ""}, {"assets/", ""}, {"assets/", ".png"}};
    const char *project = tp_connection_project(tp_item_file_connection(self->file));
    const char *own = self->sheet->clip->texture;
    const char *name = own && *own ? own : self->texture;
    g_clear_pointer(&self->picture, g_free);
    for (size_t i = 0; project && name && *name && !self->picture && i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *path = g_strconcat(forms[i][0], name, forms[i][1], NULL);
        g_autofree char *file = g_build_filename(project, path, NULL);
        if (g_file_test(file, G_FILE_TEST_IS_REGULAR))
            self->picture = g_steal_pointer(&path);
    }
    tp_pictures_check(pictures_of(self));
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void tp_timeline_set_texture(TpTimeline *self, const char *name)
{
    if (g_strcmp0(name, self->texture) == 0)
        return;
    g_free(self->texture);
    self->texture = g_strdup(name);
    follow_picture(self);
}

TpIVec2 tp_timeline_texture_size(TpTimeline *self)
{
    cairo_surface_t *picture = tp_timeline_picture(self);
    return picture ? (TpIVec2){cairo_image_surface_get_width(picture),
                               cairo_image_surface_get_height(picture)}
                   : (TpIVec2){0};
}

/* The sheet */

static void reveal_row(TpTimeline *self)
{
    double above = TP_RULER_HEIGHT - tp_timeline_row_top(self, self->sheet->row);
    double below =
        tp_timeline_row_top(self, self->sheet->row + 1) - gtk_widget_get_height(GTK_WIDGET(self));
    self->scroll += above > 0 ? -above : fmax(below, 0);
}

void tp_timeline_commit(TpTimeline *self, const char *label, const char *merge)
{
    tp_item_file_edit(self->file, tp_sheet_take_edits(self->sheet), label, merge);
    if (self->drag == TP_TIMELINE_IDLE)
        reveal_row(self);
    tp_timeline_update(self);
    g_signal_emit_by_name(self, "changed");
}

static void on_loaded(TpTimeline *self)
{
    if (self->drag >= TP_TIMELINE_KEYS)
        self->drag = TP_TIMELINE_IDLE;
    if (g_strcmp0(self->path, tp_item_file_path(self->file)) != 0) {
        g_free(self->path);
        self->path = g_strdup(tp_item_file_path(self->file));
        tp_sheet_load(self->sheet, NULL);
        self->sheet->row = TP_ROW_FRAMES;
        self->fitted = true;
        self->scroll = 0;
    }
    tp_sheet_load(self->sheet, tp_item_file_item(self->file));
    follow_picture(self);
    tp_timeline_update(self);
    g_signal_emit_by_name(self, "changed");
}

/* The widget */

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    /* The types may have been reloaded. */
    find_curves(TP_TIMELINE(widget));
    /* A clip with no frames draws none of it, but its first frame will need the size. */
    tp_timeline_picture(TP_TIMELINE(widget));
    cairo_t *cairo =
        gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget),
                                                                gtk_widget_get_height(widget)));
    tp_timeline_draw(TP_TIMELINE(widget), cairo);
    cairo_destroy(cairo);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    tp_timeline_update(TP_TIMELINE(widget));
}

static void finalize(GObject *object)
{
    TpTimeline *self = TP_TIMELINE(object);
    g_object_unref(self->file);
    tp_sheet_free(self->sheet);
    g_free(self->picture);
    g_free(self->texture);
    g_free(self->path);
    g_free(self->merge);
    G_OBJECT_CLASS(tp_timeline_parent_class)->finalize(object);
}

static void add_signal(const char *name, unsigned doubles)
{
    g_signal_newv(name, TP_TYPE_TIMELINE, G_SIGNAL_RUN_LAST, NULL, NULL, NULL, NULL, G_TYPE_NONE,
                  doubles, (GType[]){G_TYPE_DOUBLE, G_TYPE_DOUBLE});
}

static void tp_timeline_class_init(TpTimelineClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->snapshot = snapshot;
    widget_class->size_allocate = size_allocate;
    gtk_widget_class_set_css_name(widget_class, "timeline");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    add_signal("changed", 0);
    add_signal("scrubbed", 1);
    add_signal("add-wanted", 1);
    add_signal("menu", 2);
}

static void tp_timeline_init(TpTimeline *self)
{
    self->sheet = tp_sheet_new();
    self->fitted = true;
    self->scale = 100;
    g_object_set(self, "focusable", TRUE, "hexpand", TRUE, "vexpand", TRUE, "overflow",
                 GTK_OVERFLOW_HIDDEN, "width-request", TP_NAMES_WIDTH + 60, NULL);
    tp_set_accessible_name(self, "Timeline");
    tp_timeline_add_input(self);
}

TpTimeline *tp_timeline_new(TpItemFile *file)
{
    TpTimeline *self = g_object_new(TP_TYPE_TIMELINE, NULL);
    self->file = g_object_ref(file);
    g_signal_connect_object(file, "loaded", G_CALLBACK(on_loaded), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(pictures_of(self), "changed", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
    return self;
}
