/* A batch of lamps, and its shadow map. That has a band of rows for each lamp, with a column for
 * each direction, and holds how much of the lamp's light is left at each distance.
 * Values: the first lamp, the rows in a band (0 for no shadows), and the taps of blur less one. */

layout(std430, binding = EFFECTS_BINDING_LAMPS) readonly buffer Lamps { TpLamp lamps[]; };

#define FIRST_LAMP uint(push.values.x)
#define BAND_ROWS push.values.y

const float TURN = radians(360.0);
