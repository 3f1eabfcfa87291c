/* The logic of the console and the profiler. */
#include "figures.h"
#include "flames.h"
#include "log-feed.h"

static void assert_takes(char *text, const char *expected)
{
    g_assert_cmpstr(text, ==, expected);
    g_free(text);
}

static void test_figures(void)
{
    assert_takes(tp_figure_text(TP_FIGURE_COUNT, 1234567), "1,234,567");
    assert_takes(tp_figure_text(TP_FIGURE_COUNT, -123456), "-123,456");
    assert_takes(tp_figure_text(TP_FIGURE_COUNT, 1.0 / 60), "0.017");
    assert_takes(tp_figure_text(TP_FIGURE_TIME, 0.08), "80 µs");
    assert_takes(tp_figure_text(TP_FIGURE_TIME, 0.9999), "1 ms");
    assert_takes(tp_figure_text(TP_FIGURE_BYTES, 3 << 19), "1.5 MiB");
    assert_takes(tp_figure_text(TP_FIGURE_SHARE, 0.001), "<1%");
    g_assert_cmpfloat(tp_round_step(16.7), ==, 20);
    g_assert_cmpfloat_with_epsilon(tp_round_step(0.03), 0.05, 1e-12);
}

static void test_lines(void)
{
    g_autoptr(TpLogLine) entry = tp_log_line_parse(
        "{\"time\": 86399.5, \"level\": \"warning\", \"message\": \"<b>hot</b>\\u001b\\nnext\","
        "\"entityId\": \"p\", \"entityName\": \"Pot\", \"trace\": ["
        "{\"function\": \"\", \"file\": \"./libc/abort.c\", \"line\": 3},"
        "{\"function\": \"heat\", \"file\": \"/game-engine/sand.c\", \"line\": 5},"
        "{\"function\": \"boil\", \"file\": \"/game/pot.c\", \"line\": 7}]}",
        "/game");
    g_assert_cmpstr(entry->file, ==, "/game/pot.c");
    g_assert_cmpuint(entry->line, ==, 7);
    entry->expanded = true;
    GString *text = g_string_new(NULL);
    tp_log_line_write(entry, text);
    assert_takes(g_string_free(text, false),
                 "23:59:59 warning: [Pot] <b>hot</b>\\x1b\nnext\n    at ?\n"
                 "    at heat (/game-engine/sand.c:5)\n    at boil (/game/pot.c:7)\n");

    g_autoptr(TpLogLine) compiled = tp_log_line_parse(
        "{\"level\": \"error\", \"message\": \"scripts/a b.c:12:5: error: expected ';'\","
        " \"trace\": []}",
        NULL);
    g_assert_true(compiled->is_about_file && compiled->line == 12);
    g_assert_cmpstr(compiled->file, ==, "scripts/a b.c");
    g_assert_cmpstr(compiled->message, ==, "expected ';'");

    g_autoptr(TpLogLine) clock = tp_log_line_parse(
        "{\"level\": \"info\", \"message\": \"at 12:30: lunch\", \"trace\": []}", NULL);
    g_assert_true(clock->level == TP_LOG_INFO && !clock->is_about_file);
    g_autoptr(TpLogLine) complaint = tp_log_line_parse("tephra-logd: no room\xff", NULL);
    g_assert_cmpint(complaint->level, ==, TP_LOG_ERROR);
    g_assert_cmpstr(complaint->message, ==, "tephra-logd: no room\\xff");
}

static void add(TpLogFeed *feed, const char *level, unsigned frame, const char *message)
{
    g_autofree char *text =
        g_strdup_printf("{\"time\": %u, \"frame\": %u, \"level\": \"%s\", \"message\": \"%s\", "
                        "\"trace\": []}",
                        frame / 60, frame, level, message);
    tp_log_feed_add(feed, text);
}

/* "a*2 b " */
static char *shown(TpLogFeed *feed)
{
    tp_log_feed_flush(feed);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < g_list_model_get_n_items(tp_log_feed_lines(feed)); i++) {
        g_autoptr(TpLogLine) line = g_list_model_get_item(tp_log_feed_lines(feed), i);
        g_string_append_printf(text, line->count > 1 ? "%s*%u " : "%s ", line->message,
                               line->count);
    }
    return g_string_free(text, false);
}

static void test_folding_and_filters(void)
{
    g_autoptr(TpLogFeed) feed = g_object_new(TP_TYPE_LOG_FEED, NULL);
    add(feed, "info", 0, "Play");
    add(feed, "info", 0, "Play");
    for (unsigned frame = 1; frame <= 300; frame++) {
        add(feed, "debug", frame, "left");
        add(feed, "warning", frame, "right");
    }
    add(feed, "debug", 900, "left");
    add(feed, "info", 0, "Play");
    add(feed, "fatal", 0, "crash");
    assert_takes(shown(feed), "Play*2 left*300 right*300 left Play crash ");

    tp_log_feed_filter(feed, 1 << TP_LOG_INFO | 1 << TP_LOG_ERROR, "");
    assert_takes(shown(feed), "Play*2 Play crash ");
    tp_log_feed_filter(feed, ~0u, "AY p");
    add(feed, "info", 0, "unseen");
    add(feed, "info", 0, "replay");
    assert_takes(shown(feed), "Play*2 Play replay ");
    g_assert_cmpuint(tp_log_feed_count(feed, TP_LOG_DEBUG), ==, 301);
    g_assert_cmpuint(tp_log_feed_count(feed, TP_LOG_ERROR), ==, 1);
    tp_log_feed_clear(feed);
    add(feed, "info", 0, "replay");
    assert_takes(shown(feed), "replay ");
}

static void test_mended_errors_stop_counting(void)
{
    g_autoptr(TpLogFeed) feed = g_object_new(TP_TYPE_LOG_FEED, NULL);
    add(feed, "error", 0, "scripts/a.c:3: stays");
    add(feed, "error", 0, "scripts/a.c:4: mended");
    add(feed, "error", 0, "scenes/a.json:4: not the compiler's");
    add(feed, "error", 0, "scripts/a.c:3: stays");
    g_autoptr(JsonNode) status = json_from_string(
        "{\"errors\": [{\"file\": \"scripts/a.c\", \"line\": 3, \"message\": \"stays\"}]}", NULL);
    tp_log_feed_review(feed, status);
    g_assert_cmpuint(tp_log_feed_count(feed, TP_LOG_ERROR), ==, 2);
    g_assert_true(tp_log_feed_has_compiler_lines(feed));
    tp_log_feed_review(feed, NULL);
    g_assert_cmpuint(tp_log_feed_count(feed, TP_LOG_ERROR), ==, 1);
    g_assert_false(tp_log_feed_has_compiler_lines(feed));
}

static void test_a_flood_keeps_the_errors(void)
{
    g_autoptr(TpLogFeed) feed = g_object_new(TP_TYPE_LOG_FEED, NULL);
    for (unsigned i = 0; i < 2 * TP_LOG_FEED_LINES; i++) {
        g_autofree char *message = g_strdup_printf("%u", i);
        add(feed, i == 5 ? "error" : "debug", i, message);
        if (i % 700 == 0)
            tp_log_feed_flush(feed);
    }
    g_autofree char *text = shown(feed);
    g_assert_true(g_str_has_prefix(text, "5 5") && g_str_has_suffix(text, " 9998 9999 "));
    unsigned count = g_list_model_get_n_items(tp_log_feed_lines(feed));
    g_assert_cmpuint(count, <=, TP_LOG_FEED_LINES);
    g_assert_cmpuint(tp_log_feed_count(feed, TP_LOG_DEBUG), ==, count - 1);
}

static void test_flames(void)
{
    const TpZoneRecord records[] = {
        {5000, {2}, .calls = 1, .id = 1},
        {6000, {1000}, .calls = 50, .id = 2, .depth = 1},
        {6010, {2000}, .calls = 50, .id = 3, .depth = 1},
        {6000, {4000}, .calls = 1, .id = 4},
        {7000, {500}, .calls = 1, .id = 5, .thread = 3},
        {9000, {6000}, .calls = 1, .id = 6, .thread = TP_PROFILE_GPU},
        {10000, {.value = 1e300}, .id = 7, .thread = TP_PROFILE_COUNTERS},
    };
    g_autoptr(TpProfile) profile = tp_profile_new();
    TpProfileFrame frame = {.start = 5000, .end = 10000, .cpu = 4002};
    frame.records = g_array_new(false, false, sizeof(TpZoneRecord));
    g_array_append_vals(frame.records, records, G_N_ELEMENTS(records));
    g_ptr_array_add(profile->frames, g_memdup2(&frame, sizeof frame));

    g_autoptr(TpFlames) flames = tp_flames_new(profile, 0, 1);
    g_assert_true(flames->rows == 4 && flames->start == 1000 && flames->span == 9000);
    g_assert_cmpuint(tp_flames_at(flames, 1, 1500, 0)->record.id, ==, 2);
    g_assert_cmpuint(tp_flames_at(flames, 1, 3900, 0)->record.id, ==, 3);
    g_assert_cmpuint(tp_flames_at(flames, 2, 9000, 0)->record.id, ==, 6);
    g_assert_cmpuint(tp_flames_at(flames, 3, 2510, 20)->record.id, ==, 5);
    g_assert_null(tp_flames_at(flames, 3, 2530, 20));

    tp_flames_zoom(flames, 3, 0.25);
    g_assert_cmpfloat(flames->start + flames->span * 0.25, ==, 1000 + 9000 * 0.25);
    g_assert_cmpfloat(flames->span, ==, 3000);
    tp_flames_zoom(flames, 0.01, 1);
    g_assert_true(flames->start == 0 && flames->span == 10000);
}

int main(int argc, char **argv)
{
    g_setenv("TZ", "UTC", TRUE);
    g_test_init(&argc, &argv, NULL);
#define ADD(name) g_test_add_func("/editor-watching/" #name, test_##name)
    ADD(figures);
    ADD(lines);
    ADD(folding_and_filters);
    ADD(mended_errors_stop_counting);
    ADD(a_flood_keeps_the_errors);
    ADD(flames);
    return g_test_run();
}
