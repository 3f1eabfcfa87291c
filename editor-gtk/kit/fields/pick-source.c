#include "pick-source.h"

G_DEFINE_ABSTRACT_TYPE(TpPickSource, tp_pick_source, G_TYPE_OBJECT)

static void clear_option(void *data)
{
    TpOption *option = data;
    g_free(option->value);
    g_free(option->label);
    g_free(option->detail);
    g_free(option->picture);
}

GArray *tp_options_new(void)
{
    GArray *options = g_array_new(FALSE, FALSE, sizeof(TpOption));
    g_array_set_clear_func(options, clear_option);
    return options;
}

bool tp_options_add(GArray *options, TpOption option)
{
    option = (TpOption){g_strdup(option.value), g_strdup(option.label), g_strdup(option.detail),
                        g_strdup(option.picture)};
    g_array_append_val(options, option);
    return options->len < TP_MAX_OPTIONS;
}

static void tp_pick_source_class_init(TpPickSourceClass *class)
{
    g_signal_new("changed", TP_TYPE_PICK_SOURCE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void tp_pick_source_init(TpPickSource *self)
{
}
