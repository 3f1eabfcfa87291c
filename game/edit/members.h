/* Members of the JSON object that a command answers with. Each is appended as tp_json_write_key()
 * appends its name. */
#pragma once

#include <tephra/json.h>
#include <tephra/values.h>

void tp_write_text_member(GString *out, const char *name, const char *text);
void tp_write_floats_member(GString *out, const char *name, const float *numbers, unsigned count);
void tp_write_rect_member(GString *out, const char *name, TpRect rect);
