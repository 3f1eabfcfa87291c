#include <tephra/light.h>

TP_COMPONENT(Light, TP_FIELD(color, .initial = {255, 236, 204, 255}),
             TP_FIELD(radius, .initial = 160, .min = 0, .max = TP_MAX_LIGHT_RADIUS, .unit = "px",
                      .help = "Where it has faded to nothing"),
             TP_FIELD(intensity, .initial = 1, .min = 0, .max = 100,
                      .help = "At 1, what is next to it shows in its own colours"),
             TP_FIELD(cone, .initial = 360, .min = 0, .max = 360, .unit = "°",
                      .help = "How wide it shines, around the Transform's x axis"),
             TP_FIELD(shadows, .initial = true, .help = "Whether the sand blocks it"));

TP_COMPONENT(
    Lighting,
    TP_FIELD(ambient, .initial = {255, 255, 255, 255}, .help = "The light where no other reaches"),
    TP_FIELD(haze, .initial = 0.25, .min = 0, .max = 1, .help = "How much light shows in the air"),
    TP_FIELD(glow, .initial = 1, .min = 0, .max = 10,
             .help = "How strongly glowing cells light what is near"),
    TP_FIELD(bloom, .initial = 1, .min = 0, .max = 10,
             .help = "The strength of the halo around what glows"),
    TP_FIELD(bloom_threshold, .initial = 1, .min = 0, .max = 1,
             .help = "The brightness past which anything blooms; at 1 only cells do"),
    TP_FIELD(least_effects, .choices = "low|medium|high",
             .help = "Below this level of effects the world is not lit, and costs nothing extra"));
