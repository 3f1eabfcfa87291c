#include "tool.h"

typedef struct {
    TpWorkbench *workbench;
} TpToolPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TpTool, tp_tool, G_TYPE_OBJECT)

TpWorkbench *tp_tool_workbench(TpTool *self)
{
    return ((TpToolPrivate *)tp_tool_get_instance_private(self))->workbench;
}

void tp_tool_redraw(TpTool *self)
{
    gtk_widget_queue_draw(GTK_WIDGET(tp_tool_workbench(self)->view));
}

void *tp_tool_new(GType type, TpWorkbench *workbench)
{
    TpTool *self = g_object_new(type, NULL);
    ((TpToolPrivate *)tp_tool_get_instance_private(self))->workbench = workbench;
    return self;
}

static void tp_tool_class_init(TpToolClass *class)
{
}

static void tp_tool_init(TpTool *self)
{
}
