/* Measured numbers as people read them, the same in every locale. */
#pragma once

typedef enum {
    TP_FIGURE_COUNT,        /* 12,345; a fraction below 100 keeps two digits */
    TP_FIGURE_MILLISECONDS, /* 1.250, for a column whose heading has the unit */
    TP_FIGURE_TIME,         /* of milliseconds too: 1.25 ms, 80 µs */
    TP_FIGURE_BYTES,        /* 1.5 MiB */
    TP_FIGURE_SHARE,        /* of 0 to 1: 75% */
} TpFigure;

char *tp_figure_text(TpFigure figure, double number);

/* The least of 1, 2, 5, 10, 20 and so on, in both directions, that is no less than `number`. */
double tp_round_step(double number);
