#include <tephra/ui.h>

#define ANCHORS "top-left|top|top-right|left|center|right|bottom-left|bottom|bottom-right"
#define LENGTH .min = 0, .max = 100000, .unit = "px"
#define ACCENT .initial = {255, 140, 60, 255}

TP_COMPONENT(UiWidget, TP_FIELD(anchor, .choices = ANCHORS, .initial = TP_UI_CENTER),
             TP_FIELD(offset, .unit = "px",
                      .help = "From the anchor, Y up; on an axis that it fills, a margin"),
             TP_FIELD(size, LENGTH, .help = "0 fits the contents"),
             TP_FIELD(fill_x, .help = "Takes the spare width"),
             TP_FIELD(fill_y, .help = "Takes the spare height"),
             TP_FIELD(layer, .help = "Of a widget with no container; higher is in front"),
             TP_FIELD(disabled),
             TP_FIELD(focus, .help = "Takes the keyboard and gamepad whenever nothing has them"),
             TP_FIELD(subject, .help = "What it is about: the source of its events"));

TP_COMPONENT(UiPanel, TP_FIELD(color, .initial = {36, 39, 51, 240}),
             TP_FIELD(layout, .choices = "free|row|column", .initial = TP_UI_COLUMN),
             TP_FIELD(padding, .initial = {16, 16}, LENGTH),
             TP_FIELD(spacing, .initial = 8, LENGTH), TP_FIELD(radius, .initial = 10, LENGTH),
             TP_FIELD(modal, .help = "Nothing outside it can be used, and the focus goes into it"));

TP_COMPONENT(UiLabel, TP_FIELD(text, .initial_text = "Label", .control = TP_CONTROL_LINES),
             TP_FIELD(font, .asset = "font",
                      .help = "A path, or a file's name under assets/; empty for the built-in one"),
             TP_FIELD(size, .initial = 20, LENGTH),
             TP_FIELD(color, .initial = {255, 255, 255, 255}),
             TP_FIELD(align, .choices = "left|center|right", .initial = TP_ALIGN_CENTER));

TP_COMPONENT(UiImage,
             TP_FIELD(texture, .initial_text = "Square", .asset = "texture",
                      .help = "Square, Circle, a path, or a file's name under assets/"),
             TP_FIELD(texture_rect, .unit = "px",
                      .help = "The part of the texture, from its top left; empty for all of it"),
             TP_FIELD(color, .initial = {255, 255, 255, 255}),
             TP_FIELD(smooth, .help = "Blends the texture's pixels when it is scaled"),
             TP_FIELD(stretch, .help = "Else it keeps its proportions"));

TP_COMPONENT(UiButton, TP_FIELD(color, .initial = {66, 72, 92, 255}),
             TP_FIELD(padding, .initial = {20, 8}, LENGTH), TP_FIELD(radius, .initial = 6, LENGTH));

TP_COMPONENT(UiSlider, TP_FIELD(value), TP_FIELD(min), TP_FIELD(max, .initial = 1),
             TP_FIELD(step, .min = 0, .help = "0 for any value"), TP_FIELD(color, ACCENT));

TP_COMPONENT(UiEntry, TP_FIELD(text), TP_FIELD(hint, .help = "Shown faintly while it is empty"),
             TP_FIELD(max_length, .initial = 32, .min = 1, .max = 1000, .help = "In characters"),
             TP_FIELD(color, .initial = {18, 20, 28, 255}));

TP_COMPONENT(UiTabs,
             TP_FIELD(titles, .element = TP_KIND_TEXT, .help = "With none, the children's names"),
             TP_FIELD(selected, .help = "From 0"), TP_FIELD(color, ACCENT));

TP_COMPONENT(
    UiList, TP_FIELD(scroll, .min = 0, .unit = "px"), TP_FIELD(spacing, .initial = 4, LENGTH),
    TP_FIELD(row, .asset = "prefab", .help = "In play, the list has one of these for each entity"),
    TP_FIELD(with, .help = "The component or tag that those entities have; empty for Transform"));

TP_COMPONENT(UiRow);
