/* A tool is what the main button does in the viewport. The viewport makes the one that is chosen,
 * tells it of the pointer, and has it draw on top of the picture. */
#pragma once

#include "kit/game-view.h"
#include "sand-palette.h"
#include "survey.h"

/* What the tools share. The viewport owns it, and it outlasts them. */
typedef struct {
    TpContext *context;
    TpGameView *view;
    TpSurvey *survey;
    TpSandPalette *palette;
    bool local_axes;
} TpWorkbench;

typedef struct {
    TpCamera camera; /* with the widget's units as its frame */
    TpVec2 at;       /* in those units */
    TpVec2 world;
    float grid; /* to snap to; 0 for none */
    bool shift, control;
    bool dragged; /* it has left the place of the press, by more than a tremble */
    bool twice;   /* the press was the second of a double click */
} TpPointer;

#define TP_TYPE_TOOL (tp_tool_get_type())
G_DECLARE_DERIVABLE_TYPE(TpTool, tp_tool, TP, TOOL, GObject)

struct _TpToolClass {
    GObjectClass parent_class;

    /* With no button down; NULL once it has left. Returns the name of a cursor, or NULL. */
    const char *(*hover)(TpTool *self, const TpPointer *pointer);

    void (*press)(TpTool *self, const TpPointer *pointer);
    void (*drag)(TpTool *self, const TpPointer *pointer);
    void (*release)(TpTool *self, const TpPointer *pointer);

    /* In place of a release: takes back what the drag has done, as far as it can. */
    void (*cancel)(TpTool *self);

    void (*draw)(TpTool *self, cairo_t *cairo, const TpCamera *camera);
};

TpWorkbench *tp_tool_workbench(TpTool *self);
void tp_tool_redraw(TpTool *self);
void *tp_tool_new(GType type, TpWorkbench *workbench);

/* All of them select by a click. This one also by any drag; the others where a drag meets nothing
 * of theirs. */
TpTool *tp_select_tool_new(TpWorkbench *workbench);

TpTool *tp_gizmo_tool_new(TpWorkbench *workbench, TpGizmoKind kind);
TpTool *tp_collider_tool_new(TpWorkbench *workbench);

/* It paints as the workbench's palette says, and does not select. */
TpTool *tp_sand_tool_new(TpWorkbench *workbench);

/* It paints the context's tile brush, and does not select. */
TpTool *tp_tile_tool_new(TpWorkbench *workbench);

/* The id of the root of the instance that the entity is a part of, or else its own. */
char *tp_whole_of(TpContext *context, const char *id);

/* An instance is taken whole, and a part of it by a second click. `id` may be NULL. */
void tp_select_picked(TpContext *context, const char *id, TpSelectMode mode);

/* Moves the selection by some world units, as the arrow keys do. */
void tp_nudge_selection(TpWorkbench *workbench, TpVec2 shift, const char *merge);
