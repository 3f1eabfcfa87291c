#include <string.h>
#include <tephra/field-path.h>

const char *tp_kind_part_names(TpKind kind)
{
    return kind == TP_KIND_COLOR  ? "r|g|b|a"
           : kind == TP_KIND_RECT ? "x|y|width|height"
                                  : "x|y|z|w";
}

/* Code knows `maxSpeed` as `max_speed`. Letter case does not count in names. */
static void respell_member(char *name)
{
    char *out = name;
    for (const char *in = name; *in; in++) {
        if (*in != '_' || in == name || !g_ascii_isalpha(in[1]))
            *out++ = *in;
    }
    *out = '\0';
}

bool tp_field_path_parse_any(const TpStore *store, const char *text, TpFieldPath *path,
                             GError **error)
{
    char type_name[256];
    g_strlcpy(type_name, text, sizeof type_name);
    char *field_name = strchr(type_name, '.');
    if (!field_name)
        return tp_fail(error, TP_ERROR_INVALID, "expected COMPONENT.FIELD");
    *field_name++ = '\0';
    char *part_name = strchr(field_name, '.');
    if (part_name)
        *part_name++ = '\0';

    const TpType *type = tp_store_find_type(store, type_name);
    if (!type)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "there is no component '%s'", type_name);
    int written_length = (int)strlen(field_name);
    respell_member(field_name);
    const TpField *field = tp_type_find_field(type, field_name);
    if (!field)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "%s has no field '%.*s'", type->name,
                       written_length, text + (field_name - type_name));
    unsigned parts = field->shape == TP_SHAPE_SINGLE ? tp_kind_parts(field->kind) : 0;
    int part = part_name ? tp_names_find(tp_kind_part_names(field->kind), part_name) : 0;
    if (part_name && (part < 0 || (unsigned)part >= parts))
        return tp_fail(error, TP_ERROR_NOT_FOUND, "%s.%s has no part '%s'", type->name, field->name,
                       part_name);
    *path = (TpFieldPath){type, field, part, part_name ? 1 : parts};
    return true;
}

bool tp_field_path_parse(const TpStore *store, const char *text, TpFieldPath *path, GError **error)
{
    return tp_field_path_parse_any(store, text, path, error) &&
           (path->part_count > 0 ||
            tp_fail(error, TP_ERROR_INVALID, "%s.%s is no number, vector or colour",
                    path->type->name, path->field->name));
}

double tp_field_path_get(const TpFieldPath *path, const void *component, unsigned part)
{
    return tp_value_get_part(path->field->kind, (const char *)component + path->field->offset,
                             path->first_part + part);
}

void tp_field_path_set(const TpFieldPath *path, void *component, unsigned part, double number)
{
    const TpField *field = path->field;
    double min, max;
    tp_field_range(field, &min, &max);
    number = fmin(fmax(tp_kind_is_whole(field->kind) ? round(number) : number, min), max);
    tp_value_set_part(field->kind, (char *)component + field->offset, path->first_part + part,
                      number);
}
