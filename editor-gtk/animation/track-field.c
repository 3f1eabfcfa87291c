#include "track-field.h"

#include <tephra/field-path.h>

bool tp_track_field(TpReader *reader, const TpClipTrack *track, TpField *field)
{
    g_auto(GStrv) names = g_strsplit(track ? track->field : "", ".", 3);
    const TpType *type =
        reader && g_strv_length(names) >= 2 ? tp_reader_find_type(reader, names[0]) : NULL;
    if (!type)
        return false;
    g_autoptr(GString) spelt = g_string_new(names[1]);
    g_string_replace(spelt, "_", "", 0);
    const TpField *whole = tp_type_find_field(type, spelt->str);
    if (!whole || (names[2] && tp_names_find(tp_kind_part_names(whole->kind), names[2]) < 0))
        return false;
    *field = *whole;
    field->offset = 0;
    if (names[2] && tp_kind_parts(whole->kind) > 1) {
        field->kind = whole->kind == TP_KIND_COLOR    ? TP_KIND_UINT8
                      : tp_kind_is_whole(whole->kind) ? TP_KIND_INT32
                                                      : TP_KIND_FLOAT;
        field->control = TP_CONTROL_PLAIN;
    }
    return true;
}

unsigned tp_blended_parts(const TpField *field)
{
    bool steps = field->shape != TP_SHAPE_SINGLE || field->kind == TP_KIND_BOOL ||
                 field->kind == TP_KIND_ENUM || field->kind == TP_KIND_FLAGS;
    return steps ? 0 : tp_kind_parts(field->kind);
}

void tp_value_parts(const TpField *field, JsonNode *value, double parts[4])
{
    double bytes[4] = {0};
    for (unsigned i = 0; i < tp_blended_parts(field); i++)
        tp_value_set_part(field->kind, bytes, i, field->initial[i]);
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    const TpType type = {"", sizeof bytes, .field_count = 1, .fields = field};
    tp_field_read(&(TpReading){ignored}, &type, field, value, bytes);
    for (unsigned i = 0; i < 4; i++)
        parts[i] = i < tp_blended_parts(field) ? tp_value_get_part(field->kind, bytes, i) : 0;
}

JsonNode *tp_value_from_parts(const TpField *field, const double parts[4])
{
    double bytes[4] = {0};
    const TpFieldPath path = {.field = field};
    for (unsigned i = 0; i < tp_blended_parts(field); i++)
        tp_field_path_set(&path, bytes, i, parts[i]);
    g_autoptr(GString) text = g_string_new(NULL);
    tp_field_write(NULL, field, bytes, text);
    return tp_json_from_text(text->str, -1, NULL);
}
