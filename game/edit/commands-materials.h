/* What the commands about materials share. */
#pragma once

#include "edit/handlers.h"

static inline const TpMaterials *tp_call_materials(const TpCall *call)
{
    return call->game->materials->materials;
}

/* What the first word of the command's name says that it is about. */
TpSort tp_call_sort(const TpCall *call);

static inline void tp_write_names(GString *out, char **names)
{
    g_string_append_c(out, '[');
    for (char **name = names; *name; name++)
        tp_json_write_string(g_string_append(out, name == names ? "" : ", "), *name);
    g_string_append_c(out, ']');
}
