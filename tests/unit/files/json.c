/* The front door to JSON, numbers and strings on the way out, and fields of every kind. */
#include "fixture.h"

#include <float.h>
#include <locale.h>
#include <string.h>

static void test_tidying(Fixture *f)
{
    static const char *const cases[][2] = {
        {"/* a */ [1, // b\n 2,]", "[1, 2]"},
        {"{'a': {'b': null,},}", "{'a': {'b': null}}"},
        {"[+1, .5, 5., -0, 1E+2, -.25e1]", "[1, 0.5, 5, -0, 100, -2.5]"},
        {"'// not /* a comment'", "'// not /* a comment'"},
        {"'a\tb \\ud83d\\ude00 \\u001b \\u009b \\/'", "'a\\tb 😀 \\u001b \\u009b /'"},
        {"[9223372036854775807, 18446744073709551615]",
         "[9223372036854775807, '18446744073709551615']"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = requote(cases[i][0]);
        g_autofree char *wanted = requote(cases[i][1]);
        g_autoptr(JsonNode) node = tp_json_from_text(text, -1, NULL);
        g_autoptr(GString) out = g_string_new(NULL);
        tp_json_write(out, node);
        g_assert_cmpstr(out->str, ==, wanted);
    }
}

static void append_random_value(GString *out, GRand *random)
{
    static const char *const leaves[] = {
        "0",
        "-0",
        "-7",
        "-0.0",
        "5.",
        ".5",
        "+1",
        "1e3",
        "0.1",
        "999999999999999999",
        "9223372036854775808",
        "0.30000000000000004",
        "123456789012345.6",
        "true",
        "false",
        "null",
        "\"\"",
        "\"砂: 0\"",
        "\"a\\\"b\"",
        "\"\t\"",
        "[]",
        "{}",
        "[1, \"x\",\n]",
        "{\"k\" : 1}",
        "{\"\\u006b\": null,}",
        "/* ] */ 2",
    };
    int choice = g_rand_int_range(random, 0, 2 * G_N_ELEMENTS(leaves));
    if (choice < (int)G_N_ELEMENTS(leaves))
        g_string_append(out, leaves[choice]);
    else
        g_string_append_printf(out, "%d.%0*d", g_rand_int_range(random, -99999, 99999),
                               g_rand_int_range(random, 1, 14), g_rand_int_range(random, 0, 9999));
}

/* Items of one shape share a tree. There are more shapes here than are kept. */
static void test_items_read_as_they_would_alone(Fixture *f)
{
    enum {
        COUNT = 6000
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GPtrArray) items = g_ptr_array_new_null_terminated(COUNT, g_free, true);
    for (int i = 0; i < COUNT; i++) {
        GString *item = g_string_new(NULL);
        int key_length = i % 2 ? 1 : i % 100 ? 300 : 4000 + i / 50;
        g_string_printf(item, "{\"%0*d\": ", key_length, i % 2 ? 0 : i);
        append_random_value(item, random);
        g_string_append(item, ", \"b\": [");
        append_random_value(item, random);
        g_string_append(item, "],\n\"last\": 1}");
        g_ptr_array_add(items, g_string_free(item, false));
    }
    g_autofree char *list = g_strjoinv(",", (char **)items->pdata);
    char *text = g_strconcat("{\"items\": [", list, "]}", NULL);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpJson) json = tp_json_parse("s.json", bytes, "items", diagnostics);

    unsigned line = 1;
    for (int i = 0; i < COUNT; i++) {
        g_autoptr(JsonNode) alone = tp_json_from_text(items->pdata[i], -1, NULL);
        JsonNode *item = tp_json_item(json, i, diagnostics);
        g_autoptr(GString) wanted = g_string_new(NULL);
        g_autoptr(GString) found = g_string_new(NULL);
        tp_json_write(wanted, alone);
        tp_json_write(found, item);
        g_assert_cmpstr(found->str, ==, wanted->str);
        for (const char *at = items->pdata[i]; *at; at++)
            line += *at == '\n';
        g_assert_cmpuint(tp_json_line(json, tp_json_member(item, "last")), ==, line);
    }
}

static void test_broken_text(Fixture *f)
{
    static const char *const cases[][2] = {
        {"", "s.json:1: empty"},
        {" // nothing\n", "s.json:1: empty"},
        {"{}\n{}", "s.json:2: expected the end"},
        {"{\n'a': 1\n'b': 2}", "s.json:3: expected `,` or `}`"},
        {"{\r'a': 1,\r\n'a': 2}", "s.json:3: duplicate key `a`"},
        {"{'a': 1,\n'\\u0061': 2}", "s.json:2: duplicate key `a`"},
        {"{'a': 010}", "leading zero"},
        {"{'a': 0,5}", "write decimals with a point"},
        {"{'a': NaN}", "expected a value, not `NaN`"},
        {"{'a': 1e}", "exponent"},
        {"{'a': -}", "expected a digit"},
        {"{'a': [1,,]}", "expected a value"},
        {"{'a': 'assets\\ship'}", "backslash"},
        {"{'a': '\\ud83d'}", "half of a character"},
        {"{'a': '\\u0000'}", "cannot hold"},
        {"{'a': 'open\n}", "s.json:1: text lacks its closing quote"},
        {"{\n/* open\n}", "s.json:2: this comment is never closed"},
        {"{\n'a': [\n\n", "s.json:2: expected a value, but the text ends"},
        {"{\n'a': 'caf\xe9'}", "s.json:2: byte 0xe9 is not UTF-8"},
        {"{\n<<<<<<< HEAD\n}", "s.json:2: a merge conflict"},
        {"{`a`: 1}", "double quotes"},
        {"[]", "expected an object"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(f, cases[i][0], cases[i][1]);
}

static void test_limits(Fixture *f)
{
    g_autofree char *deep = g_strnfill(200000, '[');
    assert_refused(f, deep, "the limit on depth is 128");
    g_assert_null(tp_json_from_text(deep, -1, NULL));

    g_autoptr(GString) wide = g_string_new("{'a': [");
    for (int i = 0; i < TP_JSON_MAX_VALUES; i++)
        g_string_append(wide, "0,");
    assert_refused(f, g_string_append(wide, "]}")->str, "limit of 1000000 values");

    g_assert_cmpint(truncate(full_path(f, "s.json"), TP_JSON_MAX_BYTES + 1), ==, 0);
    g_assert_false(open_scene(f, "s.json"));
    assert_contains(f->messages, "s.json: is too large: the limit is 512");
}

static void test_shortest_numbers(Fixture *f)
{
    static const struct {
        float number;
        const char *text;
    } cases[] = {
        {0.1f, "0.1"},
        {-0.0f, "-0"},
        {1e-10f, "1e-10"},
        {16777216, "16777216"},
        {1e-45f, "1e-45"},
        {FLT_MAX, "3.4028235e+38"},
        {NAN, "0"},
        {1.0f / 3, "0.33333334"},
        {-INFINITY, "-3.4028235e+38"},
    };
    /* Where one is installed, a locale with a decimal comma must make no difference. */
    setlocale(LC_NUMERIC, "de_DE.UTF-8");
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        tp_json_write_float(g_string_truncate(out, 0), cases[i].number);
        g_assert_cmpstr(out->str, ==, cases[i].text);
    }
    setlocale(LC_NUMERIC, "C");
}

static void test_suggestions(Fixture *f)
{
    static const char *const cases[][2] = {
        {"postion", "position"}, {"Sacle", "scale"}, {"rot", "rotation"},
        {"colour", "color"},     {"mass", NULL},     {"z", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = tp_did_you_mean(cases[i][0], "position|scale|rotation|color|x");
        if (cases[i][1])
            assert_contains(text, cases[i][1]);
        else
            g_assert_cmpstr(text, ==, "");
    }
}

static void test_messages_stay_text(Fixture *f)
{
    g_assert_true(try_text(f, "{'\\u001b[2J\\n': 1}"));
    g_assert_cmpstr(f->messages, ==, "s.json:1: warning: unknown field '\\u001b[2J\\u000a'\n");
}

#define EVERY_FIELD                                                                               \
    "{'flag': true, 'i8': -128, 'u8': 255, 'i16': -32768, 'u16': 65535, 'i32': -2147483648, "     \
    "'u32': 4294967295, 'i64': -9223372036854775808, 'u64': 18446744073709551615, 'real': 0.1, "  \
    "'wide': 0.30000000000000004, 'v2': [1, -2.5], 'v3': [1, 2, 3], 'v4': [1, 2, 3, 4e-20], "     \
    "'cell': [-3, 4], 'turn': [0, 1, 0, 0], 'tint': [1, 2, 3, 4], 'box': [1, 2, 3, 4], "          \
    "'mode': 'fly', 'powers': ['fire', 'wind'], 'note': 'Mój \\'砂\\'\\n', 'picture': 'ship', " \
    "'target': 'b', 'weights': [1, 2, 3], 'titles': ['', 'Sir'], 'pair': [null, 'a'], "           \
    "'path': [[1, 2], [3, 4]], 'words': ['x', ''], 'friends': ['b', 'a', null]}"

static void test_every_kind(Fixture *f)
{
    load_text(f, "{'entities': [{'id': 'a', 'components': {'Everything': " EVERY_FIELD "}},"
                 "{'id': 'b'}]}");
    const Everything *all = tp_get(f->world, entity(f, "a"), Everything);
    g_assert_cmpint(all->i64, ==, INT64_MIN);
    g_assert_cmpuint(all->u64, ==, UINT64_MAX);
    g_assert_cmpfloat(all->wide, ==, 0.1 + 0.2);
    g_assert_cmpfloat(all->v2.y, ==, -2.5);
    g_assert_cmpuint(all->tint.b, ==, 3);
    g_assert_cmpuint(all->mode, ==, 2);
    g_assert_cmpuint(all->powers, ==, 5);
    g_assert_cmpstr(tp_text_string(f->store, all->note), ==, "Mój \"砂\"\n");
    g_assert_cmpuint(all->target, ==, entity(f, "b"));
    size_t size;
    const TpEntity *friends = tp_list_items(f->store, all->friends, &size);
    g_assert_cmpuint(size, ==, 3 * sizeof *friends);
    g_assert_cmpuint(friends[1], ==, entity(f, "a"));

    assert_contains(scene_text(f), EVERY_FIELD);
    assert_round_trip(f);
}

/* Any bytes are written as something that loads, and finite numbers come back bit for bit. */
static void test_random_bytes(Fixture *f)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    load_text(f, "{}");
    Everything values[300] = {0};
    size_t numbers = offsetof(Everything, note);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        for (size_t k = 0; k < numbers; k++)
            ((unsigned char *)&values[i])[k] = g_rand_int(random);
        values[i].note = tp_text(f->store, "bad \xff bytes");
        values[i].target = g_rand_int(random);
        g_autofree char *json = g_strdup_printf("{'id': '%zu'}", i);
        tp_set_id(f->world, create(f, json, NULL), TP_ID(Everything), &values[i]);
    }
    assert_round_trip(f);

    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        g_autofree char *id = g_strdup_printf("%zu", i);
        const Everything *back = tp_get(f->world, entity(f, id), Everything);
        g_assert_true(back->real == values[i].real || !isfinite(values[i].real));
        g_assert_true(back->wide == values[i].wide || !isfinite(values[i].wide));
        g_assert_cmpint(back->i64, ==, values[i].i64);
        g_assert_cmpuint(back->u64, ==, values[i].u64);
        g_assert_cmpuint(back->powers, ==, values[i].powers);
    }
}

static void test_bad_values(Fixture *f)
{
    static const char *const cases[][2] = {
        {"'Everything': {'real': '0,5'}", "Everything.real: the comma in `0,5` is ambiguous"},
        {"'Everything': {'real': '0x10'}", "expected a number"},
        {"'Everything': {'real': 'nan'}", "expected a number"},
        {"'Everything': {'real': 1e39}", "out of range"},
        {"'Everything': {'wide': 1e999}", "out of range"},
        {"'Everything': {'u8': 256}", "256 is out of range (0 to 255)"},
        {"'Everything': {'u32': -1}", "out of range"},
        {"'Everything': {'i32': 1.5}", "expected a whole number"},
        {"'Everything': {'i64': 9223372036854775808}", "out of range"},
        {"'Everything': {'u64': 18446744073709551616}", "out of range"},
        {"'Everything': {'flag': 2}", "expected true or false"},
        {"'Everything': {'v2': [0,5, 1]}", "expected a list of 2 numbers, not a list of 3"},
        {"'Everything': {'v2': {'z': 1}}", "no part `z`"},
        {"'Everything': {'tint': '#12345'}", "expected a colour"},
        {"'Everything': {'tint': [0.5, 0, 0]}", "expected a whole number"},
        {"'Everything': {'mode': 'swin'}", "did you mean `swim`?"},
        {"'Everything': {'powers': ['ise']}", "did you mean `ice`?"},
        {"'Everything': {'note': 5}", "expected text"},
        {"'Everything': {'weights': [1]}", "expected a list of 3"},
        {"'Everything': {'real': 1, 'Real': 2}", "duplicate key `Real`"},
        {"'Look': {'file': 'a', 'textureName': 'b'}", "duplicate key"},
        {"'Look': {'layer': 9}", "out of range (-8 to 8)"},
        {"'Look': {'opacity': 0.91}", "the most is 0.9"},
        {"'Look': 5", "Look: expected an object"},
        {"'Look': {}, 'appearance': {}", "duplicate component `Look`"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strdup_printf("{'entities': [{},\n{'components': {\n%s}}]}", cases[i][0]);
        assert_refused(f, text, cases[i][1]);
        g_assert_true(g_str_has_prefix(f->messages, "s.json:3: "));
    }
}

static void test_values_past_their_range_are_saved_at_it(Fixture *f)
{
    load_text(f, "{'entities': [{'id': 'a', 'components': {'Look': {}}}]}");
    Look *look = tp_get(f->world, entity(f, "a"), Look);
    look->layer = 100;
    look->opacity = 5;
    assert_contains(scene_text(f), "'layer': 8, 'opacity': 0.9");
    assert_round_trip(f);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/json/tidying", test_tidying);
    add_test("/json/items-read-as-they-would-alone", test_items_read_as_they_would_alone);
    add_test("/json/broken-text", test_broken_text);
    add_test("/json/limits", test_limits);
    add_test("/json/shortest-numbers", test_shortest_numbers);
    add_test("/diagnostics/suggestions", test_suggestions);
    add_test("/diagnostics/messages-stay-text", test_messages_stay_text);
    add_test("/fields/every-kind", test_every_kind);
    add_test("/fields/random-bytes", test_random_bytes);
    add_test("/fields/bad-values", test_bad_values);
    add_test("/fields/past-their-range", test_values_past_their_range_are_saved_at_it);
    return g_test_run();
}
