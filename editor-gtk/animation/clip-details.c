#include "clip-details.h"

#include "kit/fields/form.h"
#include "track-field.h"

G_DECLARE_FINAL_TYPE(TpClipDetails, tp_clip_details, TP, CLIP_DETAILS, GtkBox)

struct _TpClipDetails {
    GtkBox parent_instance;
    TpTimeline *timeline;
    TpConnection *connection;
    GtkLabel *title;

    char *shape; /* says what the forms are for; they are made again when it changes */
    TpForm *form, *value_form;
    TpField value_field;
    TpType value_type;
    uint32_t types_revision;
};

G_DEFINE_FINAL_TYPE(TpClipDetails, tp_clip_details, GTK_TYPE_BOX)

/* The selected items, if they are of one sort. */
static GPtrArray *shown_items(TpClipDetails *self, unsigned *row)
{
    GPtrArray *items = tp_sheet_selection(tp_timeline_sheet(self->timeline), row);
    if (items->len &&
        ((TpItem *)items->pdata[0])->schema != ((TpItem *)items->pdata[items->len - 1])->schema)
        g_ptr_array_set_size(items, 0);
    return items;
}

static void on_edited(TpForm *form, const char *name, JsonNode *value, const char *merge,
                      TpClipDetails *self)
{
    TpSheet *sheet = tp_timeline_sheet(self->timeline);
    g_autoptr(GPtrArray) items = shown_items(self, NULL);
    g_autofree char *label = g_strconcat("Change the ", name, NULL);
    if (items->len == 0) {
        JsonArray *edits = json_array_new();
        tp_edits_add(edits, "set", "to", tp_node_member(name, json_node_copy(value)), "%s", "");
        tp_item_file_edit(tp_timeline_file(self->timeline), edits, label, merge);
        return;
    }
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    for (guint i = 0; i < items->len; i++) {
        const TpType *type = ((TpItem *)items->pdata[i])->schema->type;
        TpClipKey *key = items->pdata[i];
        if (form == self->value_form) {
            json_node_unref(key->value);
            key->value = json_node_copy(value);
        } else {
            tp_field_read(&(TpReading){ignored}, type, tp_type_find_field(type, name),
                          tp_form_change(form), items->pdata[i]);
        }
    }
    tp_sheet_touch_selection(sheet);
    tp_timeline_commit(self->timeline, label, merge);
}

static TpForm *add_form(TpClipDetails *self, const TpType *type, const char *subject,
                        const char *omit)
{
    TpForm *form =
        tp_form_new(&(TpFormOptions){type, subject, tp_connection_offers(self->connection), omit});
    g_signal_connect_object(form, "edited", G_CALLBACK(on_edited), self, 0);
    gtk_box_insert_child_after(GTK_BOX(self), GTK_WIDGET(form), GTK_WIDGET(self->title));
    return form;
}

static void remove_forms(TpClipDetails *self)
{
    tp_value_entries_drop_drafts(GTK_WIDGET(self));
    TpForm **forms[] = {&self->form, &self->value_form};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        if (*forms[i])
            gtk_box_remove(GTK_BOX(self), GTK_WIDGET(g_steal_pointer(forms[i])));
    }
    g_clear_pointer(&self->shape, g_free);
}

static const char *noun_of(const TpItem *item)
{
    return item->schema == &tp_clip_key_schema     ? "Key"
           : item->schema == &tp_clip_frame_schema ? "Frame"
           : item->schema == &tp_clip_event_schema ? "Event"
                                                   : "Clip";
}

/* `track` is NULL unless the item is its one selected key. */
static void fit_forms(TpClipDetails *self, const TpItem *item, const TpClipTrack *track,
                      bool several)
{
    g_autofree char *shape =
        g_strdup_printf("%s %d %s", noun_of(item), several, track ? track->field : "");
    if (g_strcmp0(shape, self->shape) == 0)
        return;
    remove_forms(self);
    self->shape = g_steal_pointer(&shape);
    self->form = add_form(self, item->schema->type, noun_of(item), several ? "time" : NULL);
    if (!tp_track_field(tp_connection_reader(self->connection), track, &self->value_field))
        return;
    self->value_field.name = "value";
    self->value_type = (TpType){.field_count = 1, .fields = &self->value_field};
    self->value_form = add_form(self, &self->value_type, "Key", NULL);
}

/* A file may spell numbers in ways that the editors do not know, such as "#ff8000". */
static void show_value(TpClipDetails *self, const TpClipKey *key)
{
    const TpField *field = &self->value_field;
    double parts[4];
    if (tp_blended_parts(field))
        tp_value_parts(field, key->value, parts);
    g_autoptr(JsonNode) values =
        tp_node_member("value", tp_blended_parts(field) ? tp_value_from_parts(field, parts)
                                                        : json_node_copy(key->value));
    tp_form_set_values(self->value_form, values);
}

static void update(TpClipDetails *self)
{
    TpSheet *sheet = tp_timeline_sheet(self->timeline);
    unsigned row = 0;
    g_autoptr(GPtrArray) items = shown_items(self, &row);
    const TpClipTrack *track = items->len == 1 ? tp_sheet_track(sheet, row) : NULL;
    if (items->len == 0)
        g_ptr_array_add(items, sheet->clip);
    const TpItem *first = items->pdata[0];
    fit_forms(self, first, track, items->len > 1);

    g_autofree char *noun = g_ascii_strdown(noun_of(first), -1);
    g_autofree char *title = items->len > 1 ? g_strdup_printf("%u %ss", items->len, noun)
                                            : g_strdup(track ? track->field : noun_of(first));
    gtk_label_set_text(self->title, title);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func((GDestroyNotify)json_node_unref);
    for (guint i = 0; i < MIN(items->len, TP_MAX_INSPECTED); i++)
        g_ptr_array_add(values, tp_item_values(items->pdata[i]));
    tp_form_set_several(self->form, (JsonNode *const *)values->pdata, values->len);
    if (self->value_form)
        show_value(self, items->pdata[0]);
}

/* The value's editor points into the reader's types. */
static void follow_types(TpClipDetails *self)
{
    TpReader *reader = tp_connection_reader(self->connection);
    uint32_t revision = reader ? tp_reader_types_revision(reader) + 1 : 0;
    if (revision == self->types_revision)
        return;
    self->types_revision = revision;
    if (self->form) {
        remove_forms(self);
        update(self);
    }
}

static void finalize(GObject *object)
{
    g_object_unref(TP_CLIP_DETAILS(object)->timeline);
    g_free(TP_CLIP_DETAILS(object)->shape);
    G_OBJECT_CLASS(tp_clip_details_parent_class)->finalize(object);
}

static void tp_clip_details_class_init(TpClipDetailsClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_clip_details_init(TpClipDetails *self)
{
    self->title = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0f, "ellipsize", PANGO_ELLIPSIZE_START,
                               "max-width-chars", 1, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->title), "title");
    gtk_widget_add_css_class(GTK_WIDGET(self), "side-forms");
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->title));
}

GtkWidget *tp_clip_details_new(TpTimeline *timeline)
{
    TpClipDetails *self =
        g_object_new(tp_clip_details_get_type(), "orientation", GTK_ORIENTATION_VERTICAL, NULL);
    self->timeline = g_object_ref(timeline);
    self->connection = tp_item_file_connection(tp_timeline_file(timeline));
    g_signal_connect_object(timeline, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->connection, "world-changed", G_CALLBACK(follow_types), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->connection, "state-changed", G_CALLBACK(follow_types), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
