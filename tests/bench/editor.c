/* bench-editor: the editor's window on a playing world of 100,000 entities, 1,000 of which die and
 * are born in each step, against the same on a world of 100 with one. A figure is the time from the
 * moment an input is due until the frame that shows its result has been painted, so it includes
 * whatever the main loop was busy with. */
#include "editor-rig.h"

#include "panels/hierarchy-private.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define ROUNDS 21
#define PULSE_MS 5

typedef struct Bench Bench;

typedef struct {
    const char *name;
    void (*start)(Bench *bench);
    bool (*shows)(Bench *bench);
} Input;

struct Bench {
    GtkWidget *window;
    TpHierarchyPanel *hierarchy;
    TpContext *context;
    GtkEditable *inspected_name;
    unsigned count; /* of the swarm */
    unsigned round;
    char wanted[32]; /* the name of an entity that does not die */

    const Input *input; /* under way */
    gint64 painted;     /* when the first frame that showed it was */
    unsigned frames;
    gint64 last_pulse;
    gint64 longest_stall;
};

/* Inputs */

static const char *wanted_id(Bench *bench)
{
    uint32_t slots;
    const TpKnownEntity *all = tp_entity_model_slots(tp_context_entities(bench->context), &slots);
    for (uint32_t i = 0; i < slots; i++) {
        if (g_strcmp0(all[i].name, bench->wanted) == 0)
            return all[i].id;
    }
    return NULL;
}

static bool wanted_is_in_sight(Bench *bench)
{
    TpRowList *list = bench->hierarchy->list;
    for (unsigned i = (unsigned)tp_row_list_position_at(list, 0); tp_row_list_row(list, i); i++) {
        GtkWidget *label = rig_find(tp_row_list_row(list, i), "GtkLabel");
        if (g_str_equal(gtk_label_get_text(GTK_LABEL(label)), bench->wanted))
            return true;
    }
    return false;
}

static void start_selecting(Bench *bench)
{
    tp_selection_set(tp_context_selection(bench->context), wanted_id(bench));
}

static bool shows_selected(Bench *bench)
{
    return g_str_equal(gtk_editable_get_text(bench->inspected_name), bench->wanted) &&
           wanted_is_in_sight(bench);
}

static unsigned scroll_target(Bench *bench)
{
    return bench->count / 100 * (bench->round * 37 % 60);
}

static void start_scrolling(Bench *bench)
{
    GtkScrollable *list = GTK_SCROLLABLE(bench->hierarchy->list);
    gtk_adjustment_set_value(gtk_scrollable_get_vadjustment(list),
                             (double)scroll_target(bench) * TP_ROW_HEIGHT);
}

static bool shows_scrolled(Bench *bench)
{
    return tp_row_list_row(bench->hierarchy->list, scroll_target(bench) + 10) != NULL;
}

static void start_searching(Bench *bench)
{
    gtk_editable_set_text(bench->hierarchy->search, bench->wanted);
}

static const Input inputs[] = {
    {"select", start_selecting, shows_selected},
    {"scroll", start_scrolling, shows_scrolled},
    {"search", start_searching, wanted_is_in_sight},
};

/* Measuring */

static void on_painted(Bench *bench)
{
    bench->frames++;
    if (bench->input && !bench->painted && bench->input->shows(bench))
        bench->painted = g_get_monotonic_time();
}

static gboolean on_pulse(void *data)
{
    Bench *bench = data;
    gint64 now = g_get_monotonic_time();
    if (bench->last_pulse)
        bench->longest_stall = MAX(bench->longest_stall, now - bench->last_pulse);
    bench->last_pulse = now;
    return G_SOURCE_CONTINUE;
}

static bool is_painted(void *bench)
{
    return ((Bench *)bench)->painted != 0;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

typedef struct {
    double median, worst; /* ms */
} Times;

static Times measure(Bench *bench, const Input *input)
{
    double times[ROUNDS];
    for (bench->round = 1; bench->round <= ROUNDS; bench->round++) {
        g_snprintf(bench->wanted, sizeof bench->wanted, "Elder %u",
                   bench->count / 10 * (bench->round * 3 % 10));
        /* Out of step with the frames, and with the editor's own timers. */
        unsigned pause = 20 + bench->round * 7 % 30;
        gint64 due = g_get_monotonic_time() + pause * 1000;
        rig_run_for(pause);
        bench->input = input;
        bench->painted = 0;
        input->start(bench);
        rig_run_until(is_painted, bench, input->name);
        bench->input = NULL;
        times[bench->round - 1] = (double)(bench->painted - due) / 1000;
    }
    gtk_editable_set_text(bench->hierarchy->search, "");
    qsort(times, ROUNDS, sizeof *times, compare);
    return (Times){times[ROUNDS / 2], times[ROUNDS - 1]};
}

static const TpStatus *status_of(Bench *bench)
{
    return tp_connection_status(tp_context_connection(bench->context));
}

static bool is_listed(void *data)
{
    Bench *bench = data;
    return status_of(bench)->frame > 0 &&
           tp_entity_rows_count(bench->hierarchy->rows) >= bench->count;
}

static void play(Bench *bench, unsigned count)
{
    g_autofree char *swarm = g_strdup_printf(
        "{\"id\": \"swarm\", \"components\": {\"Swarm\": {\"count\": %u, \"turnover\": %u}}}",
        count, count / 100);
    bench->count = count;
    rig_command("entity.set", swarm);
    rig_command("play", "{}");
    rig_run_until(is_listed, bench, "the list of entities");
    gtk_widget_activate_action(bench->window, "editor.show-panel", "s", "viewport");
    rig_run_for(500);
}

static void stop(Bench *bench)
{
    tp_selection_set(tp_context_selection(bench->context), NULL);
    rig_command("stop", "{}");
    rig_run_for(300);
}

/* Returns the steps a second that the game made meanwhile. */
static double measure_inputs(Bench *bench, Times *times)
{
    gint64 start = g_get_monotonic_time();
    uint32_t first_step = status_of(bench)->frame;
    for (unsigned i = 0; i < G_N_ELEMENTS(inputs); i++)
        times[i] = measure(bench, &inputs[i]);
    return (status_of(bench)->frame - first_step) * 1e6 / (double)(g_get_monotonic_time() - start);
}

static bool selection_holds(Bench *bench)
{
    g_strlcpy(bench->wanted, "Elder 50000", sizeof bench->wanted);
    start_selecting(bench);
    rig_run_for(2000);
    return shows_selected(bench);
}

/* In ms, while each input is made on a game that is stopped as in a debugger. */
static double stall_without_game(Bench *bench)
{
    kill(rig_game_pid(), SIGSTOP);
    guint pulse = g_timeout_add(PULSE_MS, on_pulse, bench);
    for (unsigned i = 0; i < 3 * G_N_ELEMENTS(inputs); i++) {
        bench->round = i;
        g_snprintf(bench->wanted, sizeof bench->wanted, "Elder %u", 1000 * i);
        inputs[i % G_N_ELEMENTS(inputs)].start(bench);
        rig_run_for(100);
    }
    g_source_remove(pulse);
    kill(rig_game_pid(), SIGCONT);
    gtk_editable_set_text(bench->hierarchy->search, "");
    return (double)bench->longest_stall / 1000;
}

static double processor_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void measure_idling(Bench *bench)
{
    tp_selection_set(tp_context_selection(bench->context), "swarm");
    rig_run_for(3000); /* for the scrollbar to fade */
    bench->frames = 0;
    double before = processor_seconds();
    rig_run_for(2000);
    printf("idle for 2 s, with a selection: %u frames drawn (target 0), %.1f%% of a core\n",
           bench->frames, (processor_seconds() - before) * 100 / 2);
}

static bool knows_swarm(void *bench)
{
    TpReader *reader = tp_connection_reader(tp_context_connection(((Bench *)bench)->context));
    return tp_reader_find_type(reader, "Swarm") != NULL;
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    Bench bench = {.window = rig_start(SWARM)};
    bench.hierarchy = TP_HIERARCHY_PANEL(rig_find(bench.window, "TpHierarchyPanel"));
    bench.context = bench.hierarchy->context;
    bench.inspected_name =
        GTK_EDITABLE(rig_find(rig_find(bench.window, "TpInspectorPanel"), "TpValueEntry"));
    g_signal_connect_data(gtk_widget_get_frame_clock(bench.window), "after-paint",
                          G_CALLBACK(on_painted), &bench, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    rig_run_until(knows_swarm, &bench, "the script to be built");

    Times small[G_N_ELEMENTS(inputs)], large[G_N_ELEMENTS(inputs)];
    play(&bench, 100);
    double small_rate = measure_inputs(&bench, small);
    stop(&bench);
    play(&bench, 100000);
    double large_rate = measure_inputs(&bench, large);

    printf("%-8s %20s %20s  ratio (target: at most 3, or under 100 ms)\n", "ms",
           "100: median, worst", "100,000");
    for (unsigned i = 0; i < G_N_ELEMENTS(inputs); i++)
        printf("%-8s %13.1f %6.1f %13.1f %6.1f  %5.2f\n", inputs[i].name, small[i].median,
               small[i].worst, large[i].median, large[i].worst, large[i].median / small[i].median);
    printf("%-8s %13.0f %20.0f\n", "steps/s", small_rate, large_rate);
    bool holds = selection_holds(&bench);
    printf("the selection, and its row's place in sight, after 2 s: %s\n", holds ? "hold" : "LOST");
    printf("longest turn of the main loop with the game stopped: %.0f ms\n",
           stall_without_game(&bench));
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("peak resident memory, shared pages included: %.0f MB (target under 300)\n",
           (double)usage.ru_maxrss * 1024 / 1e6);
    stop(&bench);
    measure_idling(&bench);
    rig_command("quit", "{\"discard\": true}");
    rig_stop();
    /* GTK would notice that its display is gone. */
    _exit(holds ? 0 : 1);
}
