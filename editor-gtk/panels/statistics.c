/* How the world is stored: its archetypes and chunks, and the arena's use. It asks the game only
 * while it is in sight, and only after the world has been written. */
#include "panels.h"

#include "chart.h"
#include "figure-table.h"
#include "kit/fields/value-text.h"

#define REFRESH_MS 400

G_DECLARE_FINAL_TYPE(TpStatisticsPanel, tp_statistics_panel, TP, STATISTICS_PANEL, GtkBox)

struct _TpStatisticsPanel {
    GtkBox parent_instance;
    GtkLabel *entities;
    GtkLabel *archetypes;
    GtkLabel *chunks;
    GtkLabel *arena;
    GtkLevelBar *share;
    GtkLabel *details;
    TpFigureTable *table;

    TpConnection *connection;
    uint32_t world, sequence; /* when it last asked */
    bool asking;
    guint resting; /* a timer, after each answer */
    char *shown;   /* the last answer */
};

G_DEFINE_FINAL_TYPE(TpStatisticsPanel, tp_statistics_panel, GTK_TYPE_BOX)

static const TpFigureColumn columns[] = {
    {"Archetype", .width = 120},       {"Entities", TP_FIGURE_COUNT, 74},
    {"Chunks", TP_FIGURE_COUNT, 66},   {"Full", TP_FIGURE_SHARE, 50},
    {"Reserved", TP_FIGURE_BYTES, 78},
};

static double number_of(JsonNode *object, const char *name)
{
    double number = 0;
    tp_json_number(tp_json_member(object, name), &number, NULL);
    return number;
}

static char *joined(JsonNode *names)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < tp_array_length(names); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "",
                               tp_json_string(tp_array_item(names, i)) ?: "");
    return g_string_free(text, FALSE);
}

static TpFigureRow row_of(JsonNode *archetype, double most)
{
    g_autofree char *components = joined(tp_json_member(archetype, "components"));
    g_autofree char *hidden = joined(tp_json_member(archetype, "hidden"));
    const char *name = *components ? components : "(no components)";
    double entities = number_of(archetype, "entities");
    double chunks = number_of(archetype, "chunks");
    double capacity = number_of(archetype, "capacity");
    g_autofree char *room = tp_figure_text(TP_FIGURE_COUNT, capacity);
    char *tooltip = g_strdup_printf("%s\n%s entities to a chunk%s%s", name, room,
                                    *hidden ? "\nThe engine’s own: " : "", hidden);
    /* A place in the tree is part of the archetype too, and rows would otherwise look the same. */
    bool has_parent = strstr(hidden, "TpParent") != NULL;
    bool has_children = strstr(hidden, "TpChildren") != NULL;
    return (TpFigureRow){
        .key = g_str_hash(tooltip) ?: 1,
        .name =
            g_strconcat(name, has_parent ? " · child" : "", has_children ? " · parent" : "", NULL),
        .tooltip = tooltip,
        .colour = tp_kind_colour(TP_ZONE_STAGE),
        .share = entities / MAX(most, 1),
        .figures = {entities, chunks, entities / MAX(chunks * capacity, 1),
                    number_of(archetype, "bytes")},
    };
}

static void show_count(GtkLabel *label, double count)
{
    g_autofree char *text = tp_figure_text(TP_FIGURE_COUNT, count);
    gtk_label_set_text(label, text);
}

static void show_arena(TpStatisticsPanel *self, JsonNode *arena, double own_bytes)
{
    double committed = number_of(arena, "committed");
    g_autofree char *in_memory = tp_figure_text(TP_FIGURE_BYTES, committed);
    g_autofree char *own = tp_figure_text(TP_FIGURE_BYTES, own_bytes);
    g_autofree char *size = tp_figure_text(TP_FIGURE_BYTES, number_of(arena, "size"));
    g_autofree char *capacity = tp_figure_text(TP_FIGURE_BYTES, number_of(arena, "capacity"));
    g_autofree char *texts = tp_figure_text(TP_FIGURE_COUNT, number_of(arena, "texts"));
    g_autofree char *title = g_strdup_printf("Arena: %s in memory", in_memory);
    int worlds = (int)number_of(arena, "worlds");
    g_autofree char *details = g_strdup_printf(
        "%s reserved, of up to %s\n%s for this world’s chunks\n%d %s, %d component types, %s texts",
        size, capacity, own, worlds, worlds == 1 ? "world" : "worlds",
        (int)number_of(arena, "types"), texts);
    gtk_label_set_text(self->arena, title);
    gtk_label_set_text(self->details, details);
    gtk_level_bar_set_value(self->share, MIN(own_bytes / MAX(number_of(arena, "size"), 1), 1));
}

static void show(TpStatisticsPanel *self, JsonNode *stats)
{
    JsonNode *archetypes = tp_json_member(stats, "archetypes");
    show_count(self->entities, number_of(stats, "entities"));
    show_count(self->archetypes, tp_array_length(archetypes));
    show_count(self->chunks, number_of(stats, "chunks"));
    show_arena(self, tp_json_member(stats, "arena"), number_of(stats, "bytes"));
    GArray *rows = tp_figure_rows_new();
    for (unsigned i = 0; i < tp_array_length(archetypes); i++) {
        TpFigureRow row = row_of(tp_array_item(archetypes, i),
                                 number_of(tp_array_item(archetypes, 0), "entities"));
        g_array_append_val(rows, row);
    }
    tp_figure_table_set_rows(self->table, rows);
}

static void refresh_soon(TpStatisticsPanel *self);

static void on_rested(void *data)
{
    TpStatisticsPanel *self = data;
    self->resting = 0;
    refresh_soon(self);
}

static void on_answer(void *data, JsonNode *result, TpReply *reply)
{
    TpStatisticsPanel *self = data;
    self->asking = false;
    self->resting = g_timeout_add_once(REFRESH_MS, on_rested, self);
    if (!result || g_strcmp0(reply->json, self->shown) == 0)
        return;
    g_free(self->shown);
    self->shown = g_strdup(reply->json);
    show(self, result);
}

static void refresh_soon(TpStatisticsPanel *self)
{
    TpReader *reader = tp_connection_reader(self->connection);
    if (!reader || self->asking || self->resting || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    uint32_t world = tp_connection_status(self->connection)->world;
    uint32_t sequence = tp_reader_sequence(reader, world);
    if (world == self->world && sequence == self->sequence)
        return;
    self->world = world;
    self->sequence = sequence;
    self->asking = true;
    tp_connection_ask(self->connection, "world.stats", NULL, self, on_answer);
}

static void on_state_changed(TpStatisticsPanel *self)
{
    self->world = 0;
    self->sequence = 0;
    if (tp_connection_game(self->connection))
        refresh_soon(self);
}

static void dispose(GObject *object)
{
    TpStatisticsPanel *self = TP_STATISTICS_PANEL(object);
    g_clear_handle_id(&self->resting, g_source_remove);
    g_clear_pointer(&self->shown, g_free);
    G_OBJECT_CLASS(tp_statistics_panel_parent_class)->dispose(object);
}

static void tp_statistics_panel_class_init(TpStatisticsPanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    g_type_ensure(TP_TYPE_FIGURE_TABLE);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/editor/panels/statistics.ui");
    gtk_widget_class_bind_template_child(widget_class, TpStatisticsPanel, entities);
    gtk_widget_class_bind_template_child(widget_class, TpStatisticsPanel, archetypes);
    gtk_widget_class_bind_template_child(widget_class, TpStatisticsPanel, chunks);
    gtk_widget_class_bind_template_child(widget_class, TpStatisticsPanel, arena);
    gtk_widget_class_bind_template_child(widget_class, TpStatisticsPanel, share);
    gtk_widget_class_bind_template_child(widget_class, TpStatisticsPanel, details);
    gtk_widget_class_bind_template_child(widget_class, TpStatisticsPanel, table);
    gtk_widget_class_bind_template_callback(widget_class, refresh_soon);
}

static void tp_statistics_panel_init(TpStatisticsPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tp_figure_table_set_columns(self->table, columns, G_N_ELEMENTS(columns));
}

GtkWidget *tp_statistics_panel_new(TpContext *context)
{
    TpStatisticsPanel *self = g_object_new(tp_statistics_panel_get_type(), NULL);
    self->connection = tp_context_connection(context);
    g_signal_connect_object(self->connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->connection, "world-changed", G_CALLBACK(refresh_soon), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
