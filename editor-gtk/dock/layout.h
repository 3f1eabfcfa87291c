/* Where the panels are: for each window, a tree whose leaves are rows of tabs. It knows no widgets.
 * No leaf is empty, and a panel is in one leaf or, when closed, in none. */
#pragma once

#include <json-glib/json-glib.h>
#include <stdbool.h>

/* Where a panel is at first, and where it goes when it is opened again. */
typedef enum {
    TP_HOME_CENTRE,
    TP_HOME_BOTTOM,
    TP_HOME_RIGHT,
    TP_HOME_LEFT,
    TP_HOME_LOWER_LEFT,
    TP_HOME_COUNT,
} TpHome;

typedef struct {
    const char *id; /* in the saved layout */
    const char *title;
    TpHome home;
    bool closed; /* at first */
} TpDockable;

typedef enum {
    TP_SIDE_TABS, /* among the tabs */
    TP_SIDE_LEFT,
    TP_SIDE_RIGHT,
    TP_SIDE_TOP,
    TP_SIDE_BOTTOM,
} TpSide;

typedef struct TpLayoutNode TpLayoutNode;
struct TpLayoutNode {
    TpLayoutNode *parent;

    TpLayoutNode *halves[2]; /* NULL in a leaf */
    bool vertical;           /* the first half is above the second */
    double share;            /* of the first half */

    GPtrArray *tabs; /* TpDockable; NULL in a split */
    const TpDockable *front;
};

typedef struct {
    TpLayoutNode *root; /* NULL only in the main window */
    int width, height;  /* of a floating window */
    unsigned serial;    /* never used again in this layout */
} TpLayoutWindow;

typedef struct {
    GPtrArray *panels;  /* TpDockable */
    GPtrArray *windows; /* TpLayoutWindow; the first is the main one, and the rest float */
    unsigned serials;
} TpLayout;

/* `panels` holds TpDockable, which outlive the layout. Of `saved`, which may be NULL, it takes what
 * makes sense; panels that are not named there are as at first. */
TpLayout *tp_layout_new(GPtrArray *panels, JsonNode *saved);
void tp_layout_free(TpLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpLayout, tp_layout_free)

char *tp_layout_to_json(const TpLayout *layout);
void tp_layout_reset(TpLayout *layout);

/* NULL if there is none. */
const TpDockable *tp_layout_panel(const TpLayout *layout, const char *id);
TpLayoutNode *tp_layout_leaf(const TpLayout *layout, const TpDockable *panel);
bool tp_layout_floats(const TpLayout *layout, const TpDockable *panel);

/* Puts `panel` on a side of the leaf that holds `other`; among its tabs, before the tab `index`. */
void tp_layout_move(TpLayout *layout, const TpDockable *panel, const TpDockable *other, TpSide side,
                    unsigned index);

void tp_layout_float(TpLayout *layout, const TpDockable *panel, int width, int height);
void tp_layout_close(TpLayout *layout, const TpDockable *panel);

/* Puts it in the main window, at its home. */
void tp_layout_dock(TpLayout *layout, const TpDockable *panel);
