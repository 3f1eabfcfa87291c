/* Temperature in a byte, for C and GLSL. A step is 2 degrees up to 148 °C, 8 up to 660 °C and 32
 * beyond: the least of three lines, each of which is its base + (°C - 20) >> its shift. */
#ifndef TP_HEAT_SCALE_H
#define TP_HEAT_SCALE_H

#define HEAT_MILD_BASE 48u
#define HEAT_MILD_SHIFT 1u
#define HEAT_HOT_BASE 96u
#define HEAT_HOT_SHIFT 3u
#define HEAT_FIERCE_BASE 156u
#define HEAT_FIERCE_SHIFT 5u

/* The heat view's colours, as a level and then red, green and blue: blue below room temperature,
 * and brighter with every degree above it. */
#define HEAT_STOP_COUNT 8
#define HEAT_STOPS                                                                   \
    {                                                                                \
        {0, 150, 235, 255}, {36, 30, 100, 220}, {48, 22, 22, 44}, {72, 96, 30, 140}, \
            {112, 196, 44, 112}, {160, 250, 110, 36}, {196, 255, 212, 64},           \
        {                                                                            \
            236, 255, 255, 255                                                       \
        }                                                                            \
    }

#endif
