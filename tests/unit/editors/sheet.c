/* The timeline's copy of a clip. */
#include "animation/sheet.h"

static const char clip_text[] =
    "{\"frames\": [{\"rect\": [0, 0, 8, 8]}, {\"rect\": [8, 0, 8, 8]}],"
    " \"events\": [{\"time\": 0.2, \"name\": \"step\"}],"
    " \"tracks\": [{\"field\": \"A.a\", \"keys\": [{\"time\": 0.1, \"value\": 1},"
    " {\"time\": 0.25, \"value\": 2}]}, {\"field\": \"A.b\", \"keys\": [{\"time\": 1, \"value\": "
    "3}]}]}";

static TpSheet *new_sheet(void)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(JsonNode) json = tp_json_from_text(clip_text, -1, NULL);
    g_autoptr(TpItem) clip = tp_item_read(&(TpReading){diagnostics}, &tp_clip_schema, json);
    g_assert_nonnull(clip);
    TpSheet *sheet = tp_sheet_new();
    tp_sheet_load(sheet, (TpClip *)clip);
    return sheet;
}

/* `wanted` has ' for ". */
static void assert_edits(TpSheet *sheet, const char *wanted)
{
    g_autoptr(JsonNode) edits = json_node_new(JSON_NODE_ARRAY);
    json_node_take_array(edits, tp_sheet_take_edits(sheet));
    g_autoptr(GString) text = g_string_new(NULL);
    tp_json_write(text, edits);
    g_assert_cmpstr(g_strdelimit(text->str, "\"", '\''), ==, wanted);
}

static void test_shift(void)
{
    g_autoptr(TpSheet) sheet = new_sheet();
    tp_sheet_select_span(sheet, TP_ROW_TRACKS, 0, 0.1);
    assert_edits(sheet, "[]");
    tp_sheet_shift(sheet, 0.2);
    assert_edits(sheet, "[{'set': 'tracks/0', 'to': {'keys': [{'time': 0.25, 'value': 2}, "
                        "{'time': 0.3, 'value': 1}]}}]");

    /* The selection outlasts the game's answer, and its earliest item stops at the start. */
    g_autoptr(TpItem) answer = tp_item_copy(sheet->clip);
    tp_sheet_load(sheet, (TpClip *)answer);
    tp_sheet_select_span(sheet, TP_ROW_EVENTS, 0, 1);
    tp_sheet_shift(sheet, -5);
    assert_edits(sheet, "[{'set': '', 'to': {'events': [{'time': 0, 'name': 'step'}]}}, "
                        "{'set': 'tracks/0', 'to': {'keys': [{'time': 0.1, 'value': 1}, "
                        "{'time': 0.25, 'value': 2}]}}]");
}

static void test_copies(void)
{
    g_autoptr(TpSheet) sheet = new_sheet();
    tp_sheet_select_span(sheet, TP_ROW_TRACKS, 0, 1);
    g_autofree char *copy = tp_sheet_copy(sheet);
    g_assert_false(tp_sheet_paste(sheet, "{\"entities\": []}", 0));
    g_assert_true(tp_sheet_paste(sheet, copy, 0.25));
    assert_edits(sheet, "[{'set': 'tracks/0', 'to': {'keys': [{'time': 0.1, 'value': 1}, "
                        "{'time': 0.25, 'value': 1}, {'time': 0.4, 'value': 2}]}}]");
    tp_sheet_select_span(sheet, TP_ROW_FRAMES, 0.05, 0.05);
    tp_sheet_delete(sheet);
    assert_edits(sheet, "[{'set': '', 'to': {'frames': [{'rect': [8, 0, 8, 8]}]}}, "
                        "{'set': 'tracks/0', 'to': {'keys': [{'time': 0.1, 'value': 1}]}}]");

    g_autoptr(TpSheet) other = tp_sheet_new();
    g_assert_true(tp_sheet_paste(other, copy, 0));
    assert_edits(other, "[{'add': 'tracks', 'item': {'field': 'A.a', 'keys': [{'time': 0, "
                        "'value': 1}, {'time': 0.15, 'value': 2}]}}]");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sheet/shift", test_shift);
    g_test_add_func("/sheet/copies", test_copies);
    return g_test_run();
}
