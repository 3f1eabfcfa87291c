/* The components that the tests and fuzzers of files use. */
#include "fixture.h"

TP_COMPONENT(Everything, TP_FIELD(flag), TP_FIELD(i8), TP_FIELD(u8), TP_FIELD(i16), TP_FIELD(u16),
             TP_FIELD(i32), TP_FIELD(u32), TP_FIELD(i64), TP_FIELD(u64), TP_FIELD(real),
             TP_FIELD(wide), TP_FIELD(v2), TP_FIELD(v3), TP_FIELD(v4), TP_FIELD(cell),
             TP_FIELD(turn), TP_FIELD(tint), TP_FIELD(box),
             TP_FIELD(mode, .choices = "walk|swim|fly"), TP_FIELD(powers, .bits = "fire|ice|wind"),
             TP_FIELD(note), TP_FIELD(picture, .asset = "texture"), TP_FIELD(target),
             TP_FIELD(weights), TP_FIELD(titles), TP_FIELD(pair),
             TP_FIELD(path, .element = TP_KIND_VEC2), TP_FIELD(words, .element = TP_KIND_TEXT),
             TP_FIELD(friends, .element = TP_KIND_ENTITY));

TP_RENAMED_COMPONENT(Look, "Appearance",
                     TP_FIELD(texture_name, .initial_text = "Square", .asset = "texture",
                              .former = "file"),
                     TP_FIELD(size, .initial = {32, 32}, .short_names = "w|h"),
                     TP_FIELD(color, .initial = {255, 255, 255, 255}),
                     TP_FIELD(layer, .min = -8, .max = 8),
                     TP_FIELD(opacity, .initial = 0.1, .min = 0, .max = 0.9));

TP_COMPONENT(Aim, TP_FIELD(target), TP_FIELD(others, .element = TP_KIND_ENTITY));

TP_COMPONENT(Frozen);
