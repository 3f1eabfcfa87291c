#include "edit/members.h"

void tp_write_text_member(GString *out, const char *name, const char *text)
{
    tp_json_write_key(out, name);
    tp_json_write_string(out, text);
}

void tp_write_floats_member(GString *out, const char *name, const float *numbers, unsigned count)
{
    tp_json_write_key(out, name);
    for (unsigned i = 0; i < count; i++)
        tp_json_write_float(g_string_append(out, i ? ", " : "["), numbers[i]);
    g_string_append_c(out, ']');
}

void tp_write_rect_member(GString *out, const char *name, TpRect rect)
{
    tp_write_floats_member(out, name, (float[]){rect.x, rect.y, rect.width, rect.height}, 4);
}
