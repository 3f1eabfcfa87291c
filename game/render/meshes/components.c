#include <tephra/mesh.h>

TP_COMPONENT(Mesh, TP_FIELD(shape, .choices = "cube|sphere|plane|cylinder|capsule"),
             TP_FIELD(color, .initial = {255, 255, 255, 255},
                      .help = "Multiplies the texture, and a model's own colours"),
             TP_FIELD(texture, .asset = "texture"),
             TP_FIELD(model, .asset = "model",
                      .help = "A glTF, GLB or OBJ file, in place of the shape"),
             TP_FIELD(node, .help = "Only this node of the model; else all of it, at rest"),
             TP_FIELD(tiling, .initial = {1, 1}, .help = "How often the texture repeats"),
             TP_FIELD(gloss, .initial = 0.3, .min = 0, .max = 1,
                      .help = "0 is matt, and 1 is polished"),
             TP_FIELD(glow, .min = 0, .max = 10,
                      .help = "At 1 it shows in its own colours, whatever the light"),
             TP_FIELD(pixelated, .help = "The texture's nearest pixel, instead of a blend"),
             TP_FIELD(shadowless, .help = "It casts no shadow"));

TP_COMPONENT(
    Camera3D,
    TP_FIELD(fov, .initial = 60, .min = 1, .max = 179, .unit = "°", .help = "From top to bottom"),
    TP_FIELD(height, .min = 0, .unit = "m",
             .help = "If not 0, the view is parallel, and this high"),
    TP_FIELD(near, .initial = 0.1, .min = 0, .unit = "m", .help = "Nothing nearer is drawn"),
    TP_FIELD(far, .initial = 1000, .min = 0, .unit = "m", .help = "Nothing farther is drawn"),
    TP_FIELD(priority, .help = "Of several cameras that are not Hidden, the highest is used"));

TP_COMPONENT(Sun, TP_FIELD(color, .initial = {255, 244, 226, 255}),
             TP_FIELD(intensity, .initial = 1, .min = 0, .max = 100,
                      .help = "At 1, what faces it shows in about its own colours"),
             TP_FIELD(shadow_distance, .initial = 60, .min = 0, .max = 100000, .unit = "m",
                      .help = "From the camera, within which there are shadows; 0 for none"));

TP_COMPONENT(PointLight, TP_FIELD(color, .initial = {255, 236, 204, 255}),
             TP_FIELD(intensity, .initial = 1, .min = 0, .max = 100,
                      .help = "At 1, what is next to it shows in its own colours"),
             TP_FIELD(range, .initial = 8, .min = 0, .max = 100000, .unit = "m",
                      .help = "Where it has faded to nothing"));

TP_COMPONENT(Sky, TP_FIELD(top, .initial = {86, 138, 208, 255}),
             TP_FIELD(horizon, .initial = {200, 216, 232, 255}),
             TP_FIELD(ground, .initial = {112, 108, 106, 255}),
             TP_FIELD(ambient, .initial = 1, .min = 0, .max = 10,
                      .help = "How strongly it lights everything"),
             TP_FIELD(fog, .min = 0, .unit = "m",
                      .help = "Where things have faded into it; 0 for no fog"));
