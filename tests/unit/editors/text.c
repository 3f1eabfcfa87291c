/* What the editors make of typed text, and how they put values in words. */
#include "kit/fields/value-text.h"

#include <tephra/json.h>

static void test_numbers(void)
{
    static const struct {
        TpKind kind;
        const char *typed;
        const char *shown;   /* NULL if it is refused */
        const char *refusal; /* part of the message */
    } cases[] = {
        {TP_KIND_FLOAT, " 0.5 ", "0.5"},
        {TP_KIND_FLOAT, "-1e3", "-1000"},
        {TP_KIND_FLOAT, "-0", "0"},
        {TP_KIND_FLOAT, "-6.18e-5", "-0.0000618"},
        {TP_KIND_FLOAT, "1e-7", "0.0000001"},
        {TP_KIND_FLOAT, "1234567", "1234567"},
        {TP_KIND_FLOAT, "0,5", NULL, "point"},
        {TP_KIND_FLOAT, "", NULL, "not a number"},
        {TP_KIND_FLOAT, "5px", NULL, "not a number"},
        {TP_KIND_FLOAT, "1.2.3", NULL, "not a number"},
        {TP_KIND_FLOAT, "nan", NULL, "not a number"},
        {TP_KIND_FLOAT, "0x10", NULL, "not a number"},
        {TP_KIND_FLOAT, "1e39", NULL, "most allowed"},
        {TP_KIND_DOUBLE, "1e999", NULL, "most allowed"},
        {TP_KIND_UINT8, "255.0", "255"},
        {TP_KIND_UINT8, "256", NULL, "most allowed is 255"},
        {TP_KIND_UINT8, "-1", NULL, "least allowed is 0"},
        {TP_KIND_IVEC2, "1.5", NULL, "whole"},
        {TP_KIND_INT64, "-9007199254740993", "-9007199254740993"},
        {TP_KIND_UINT64, "18446744073709551615", "18446744073709551615"},
        {TP_KIND_UINT64, "18446744073709551616", NULL, "most allowed"},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        TpField field = {.kind = cases[i].kind, .min = -INFINITY, .max = INFINITY};
        g_autoptr(GError) error = NULL;
        g_autoptr(JsonNode) number = tp_number_parse(&field, cases[i].typed, &error);
        g_autofree char *shown = number ? tp_number_text(&field, number) : NULL;
        g_assert_cmpstr(shown, ==, cases[i].shown);
        if (!shown)
            g_assert_nonnull(g_strrstr(error->message, cases[i].refusal));
    }
}

static void assert_takes(char *text, const char *expected)
{
    g_assert_cmpstr(text, ==, expected);
    g_free(text);
}

static void test_colors(void)
{
    TpColor color;
    g_assert_true(tp_color_parse("FF6010", &color, NULL));
    assert_takes(tp_color_text(color), "#ff6010");
    g_assert_true(tp_color_parse("#01020304", &color, NULL));
    g_autoptr(JsonNode) json = tp_color_to_json(color);
    assert_takes(tp_color_text(tp_color_from_json(json)), "#01020304");
    g_assert_false(tp_color_parse("#12345", &color, NULL));
    g_assert_false(tp_color_parse("0x1234", &color, NULL));
}

static void test_bits_and_angles(void)
{
    assert_takes(tp_bits_text(0x8000001d), "1, 3–5, 32");
    assert_takes(tp_bits_text(0), "None");

    /* The last two are where only the sum or the difference of the outer angles is decided. */
    static const TpVec3 cases[] = {
        {0, 0, 0}, {10, -20, 170}, {45, -135, 0}, {90, 30, 0}, {-90, 30, 0}};
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        TpVec3 back = tp_shown_angles(tp_quat_from_angles(cases[i]));
        g_assert_cmpfloat_with_epsilon(back.x, cases[i].x, 0.002);
        g_assert_cmpfloat_with_epsilon(back.y, cases[i].y, 0.002);
        g_assert_cmpfloat_with_epsilon(back.z, cases[i].z, 0.002);
    }
    g_assert_cmpfloat_with_epsilon(tp_quat_from_angles((TpVec3){0, 0, 90}).z, G_SQRT2 / 2, 1e-6);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/editor-text/numbers", test_numbers);
    g_test_add_func("/editor-text/bits-and-angles", test_bits_and_angles);
    g_test_add_func("/editor-text/colors", test_colors);
    return g_test_run();
}
