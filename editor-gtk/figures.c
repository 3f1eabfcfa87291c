#include "figures.h"

#include <glib.h>
#include <math.h>
#include <string.h>

static char *with_format(const char *format, double number, const char *unit)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strconcat(g_ascii_formatd(digits, sizeof digits, format, number), unit, NULL);
}

static char *count_text(double number)
{
    if (fabs(number) >= 1e15 || (fabs(number) < 100 && number != round(number)))
        return with_format(fabs(number) < 1 ? "%.2g" : "%.3g", number, "");
    g_autofree char *digits = with_format("%.0f", number, "");
    GString *text = g_string_new(digits);
    for (gssize at = (gssize)text->len - 3; at > (number < 0); at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

/* Three digits, in the largest of the units that leaves at least 1. */
static char *scaled(double number, double step, const char *const *units)
{
    for (; fabs(number) >= 999.5 && units[1]; units++)
        number /= step;
    return with_format(fabs(number) < 999.5 ? "%.3g" : "%.0f", number, *units);
}

char *tp_figure_text(TpFigure figure, double number)
{
    switch (figure) {
    case TP_FIGURE_MILLISECONDS:
        return with_format(number < 10 ? "%.3f" : number < 100 ? "%.2f" : "%.1f", number, "");
    case TP_FIGURE_TIME:
        return scaled(round(number * 1e6), 1000, (const char *[]){" ns", " µs", " ms", " s", NULL});
    case TP_FIGURE_BYTES:
        return scaled(number, 1024, (const char *[]){" B", " KiB", " MiB", " GiB", NULL});
    case TP_FIGURE_SHARE:
        return number > 0 && number < 0.01 ? g_strdup("<1%")
                                           : with_format("%.0f", number * 100, "%");
    default:
        return count_text(number);
    }
}

double tp_round_step(double number)
{
    double power = pow(10, floor(log10(number)));
    double factor = number / power;
    return power * (factor <= 1 ? 1 : factor <= 2 ? 2 : factor <= 5 ? 5 : 10);
}
