/* In-game UI: entities with these components are drawn over the world, and work by mouse, keyboard
 * and gamepad whatever the time scale. See docs/ui.md.
 *
 * Lengths are pixels of the project's window size, and scale with the real one. A widget's parent
 * entity is its container. `Hidden` hides a widget and all in it.
 *
 * Widgets send events to their own scripts and to those of their ancestors. The event's `text` is
 * the widget's name, and its `source` is the widget's subject.
 *
 *     "clicked"   a button
 *     "changed"   a slider, tabs or an entry; `number` is the value, the index or the length
 *     "submitted" an entry, by Enter or A
 *     "focused"   any that got the focus of the keyboard and gamepads
 *     "back"      Escape or B, at the focus or else at the modal panel */
#pragma once

#include <tephra/text.h>

typedef struct TpGame TpGame;

/* clang-format off */
typedef enum {
    TP_UI_TOP_LEFT, TP_UI_TOP, TP_UI_TOP_RIGHT,
    TP_UI_LEFT, TP_UI_CENTER, TP_UI_RIGHT,
    TP_UI_BOTTOM_LEFT, TP_UI_BOTTOM, TP_UI_BOTTOM_RIGHT,
} TpUiAnchor;
/* clang-format on */

/* Where a widget is. One that lacks this has its defaults. */
typedef struct {
    uint32_t anchor; /* TpUiAnchor: this point of the widget is at the same point of its place */
    TpVec2 offset;   /* from there, Y up; on an axis that it fills, a margin at both ends */
    TpVec2 size;     /* 0 fits the contents */
    bool fill_x;     /* in a row, it shares the spare width with the others that fill */
    bool fill_y;
    int16_t layer;    /* of a widget with no container; higher is in front */
    bool disabled;    /* with all in it */
    bool focus;       /* it takes the focus whenever nothing has it */
    TpEntity subject; /* what it, and all in it, is about */
} UiWidget;

typedef enum {
    TP_UI_FREE,
    TP_UI_ROW,
    TP_UI_COLUMN,
} TpUiLayout;

typedef struct {
    TpColor color;   /* unless it is clear, clicks do not pass through */
    uint32_t layout; /* TpUiLayout, of the children */
    TpVec2 padding;
    float spacing;
    float radius; /* of the corners */
    bool modal;   /* nothing outside it can be used, and the focus goes into it */
} UiPanel;

/* The text of a label, or the caption of the button or tabs that the entity also has. */
typedef struct {
    TpText text;
    TpText font;
    float size;
    TpColor color;
    uint32_t align; /* TpAlign; lines wrap at a width that is given to it or to its column */
} UiLabel;

typedef struct {
    TpText texture; /* as a Sprite's */
    TpRect texture_rect;
    TpColor color;
    bool smooth;
    bool stretch; /* else it keeps its proportions */
} UiImage;

typedef struct {
    TpColor color;
    TpVec2 padding;
    float radius;
} UiButton;

typedef struct {
    float value;
    float min;
    float max;
    float step; /* 0 for any value; the keys then move it by a twentieth */
    TpColor color;
} UiSlider;

/* One line of text that the player edits. A UiLabel beside it gives its font, size and colour. */
typedef struct {
    TpText text;
    TpText hint;         /* shown faintly while it is empty */
    uint32_t max_length; /* characters */
    TpColor color;
} UiEntry;

/* A bar of tabs over one of the children: that of the selected tab, or the last if there are fewer.
 */
typedef struct {
    TpList titles; /* TpText; with none, the children's names */
    uint32_t selected;
    TpColor color;
} UiTabs;

/* A column of the children that scrolls. With a `row`, the game keeps an instance of that prefab in
 * it for each entity that has the component `with`, as the instance's subject. */
typedef struct {
    float scroll; /* from the top */
    float spacing;
    TpText row;
    TpText with; /* "" for every entity with a Transform */

    bool has_warned;
} UiList;

/* Marks such a row, which goes when its subject does. */
typedef struct {
} UiRow;

TP_EXTERN_TYPE(UiWidget);
TP_EXTERN_TYPE(UiPanel);
TP_EXTERN_TYPE(UiLabel);
TP_EXTERN_TYPE(UiImage);
TP_EXTERN_TYPE(UiButton);
TP_EXTERN_TYPE(UiSlider);
TP_EXTERN_TYPE(UiEntry);
TP_EXTERN_TYPE(UiTabs);
TP_EXTERN_TYPE(UiList);
TP_EXTERN_TYPE(UiRow);

/* The first entity of that name in the tree under `root`, or anywhere if that is 0. */
TpEntity tp_ui_find(TpGame *game, TpEntity root, const char *name);

/* Does nothing to an entity without a UiLabel. */
void tp_ui_set_text(TpGame *game, TpEntity label, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* These two are structural changes. The first takes `Hidden` off, or puts it on. The second puts an
 * instance of a prefab last in a container, and returns it or 0. */
void tp_ui_show(TpGame *game, TpEntity widget, bool shown);
TpEntity tp_ui_add(TpGame *game, TpEntity container, const char *prefab);

/* That of the widget or of its nearest ancestor that has one; 0 if that entity is gone. */
TpEntity tp_ui_subject(TpGame *game, TpEntity widget);

/* While a widget has the focus, the UI takes the controls of the "ui-" actions from the game. */
TpEntity tp_ui_focused(TpGame *game);
void tp_ui_focus(TpGame *game, TpEntity widget);

/* What the pointer is over, of the widgets that take clicks; else 0. */
TpEntity tp_ui_hovered(TpGame *game);
