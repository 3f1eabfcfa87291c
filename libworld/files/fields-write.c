/* Structs to JSON. A tool may hand this bytes that the game was in the middle of writing, so no
 * value is trusted: each is copied out first, and whatever it holds becomes valid JSON. */
#include <string.h>
#include <tephra/fields.h>
#include <tephra/packed.h>

/* Room for one value of any kind, aligned. */
typedef union {
    uint32_t bits;
    int64_t integer;
    uint64_t unsigned_integer;
    double real;
    TpVec4 vector;
    TpText text;
    TpEntity entity;
    char *string;
} Value;

static const TpWriting for_settings = {0};

/* Returns false if the '|' list is shorter than that. */
static bool write_name(const char *names, uint32_t position, GString *out)
{
    for (; names && position > 0; position--) {
        names = strchr(names, '|');
        names = names ? names + 1 : NULL;
    }
    if (!names)
        return false;
    g_autofree char *name = g_strndup(names, strcspn(names, "|"));
    tp_json_write_string(out, name);
    return true;
}

static void write_enum(const TpField *field, uint32_t position, GString *out)
{
    if (!write_name(field->choices, position, out) && !write_name(field->choices, 0, out))
        g_string_append(out, "\"\"");
}

/* Names, unless some bit has none: then the number, which loses nothing. */
static void write_flags(const TpField *field, uint32_t bits, GString *out)
{
    size_t start = out->len;
    g_string_append_c(out, '[');
    for (uint32_t rest = bits; rest; rest &= rest - 1) {
        if (rest != bits)
            g_string_append(out, ", ");
        if (!write_name(field->bits, __builtin_ctz(rest), out)) {
            g_string_truncate(out, start);
            tp_json_write_double(out, bits);
            return;
        }
    }
    g_string_append_c(out, ']');
}

static double part_of(const TpWriting *writing, const TpField *field, const Value *value,
                      unsigned part)
{
    double number = tp_value_get_part(field->kind, value, part);
    if (isnan(number))
        number = 0;
    if (!writing->clamp)
        return number;
    if (tp_kind_is_whole(field->kind))
        return CLAMP(number, ceil(field->min), floor(field->max));
    return CLAMP(number, field->min, field->max);
}

static void write_wide(const TpWriting *writing, const TpField *field, const Value *value,
                       GString *out)
{
    double clamped = part_of(writing, field, value, 0);
    if (clamped != tp_value_get_part(field->kind, value, 0))
        tp_json_write_double(out, clamped);
    else if (field->kind == TP_KIND_INT64)
        g_string_append_printf(out, "%" G_GINT64_FORMAT, value->integer);
    else
        g_string_append_printf(out, "%" G_GUINT64_FORMAT, value->unsigned_integer);
}

static void write_numbers(const TpWriting *writing, const TpField *field, const Value *value,
                          GString *out)
{
    unsigned parts = tp_kind_parts(field->kind);
    bool is_float = !tp_kind_is_whole(field->kind) && field->kind != TP_KIND_DOUBLE;
    if (parts != 1)
        g_string_append_c(out, '[');
    for (unsigned part = 0; part < parts; part++) {
        if (part > 0)
            g_string_append(out, ", ");
        double number = part_of(writing, field, value, part);
        if (is_float)
            tp_json_write_float(out, (float)number);
        else
            tp_json_write_double(out, number);
    }
    if (parts != 1)
        g_string_append_c(out, ']');
}

static void write_string_or_null(const char *string, GString *out)
{
    if (string)
        tp_json_write_string(out, string);
    else
        g_string_append(out, "null");
}

static void write_value(const TpWriting *writing, const TpField *field, const void *bytes,
                        GString *out)
{
    Value value = {.vector = {0}};
    memcpy(&value, bytes, tp_kind_size(field->kind));
    switch (field->kind) {
    case TP_KIND_BOOL:
        g_string_append(out, tp_value_get_part(field->kind, &value, 0) != 0 ? "true" : "false");
        break;
    case TP_KIND_INT64:
    case TP_KIND_UINT64:
        write_wide(writing, field, &value, out);
        break;
    case TP_KIND_ENUM:
        write_enum(field, value.bits, out);
        break;
    case TP_KIND_FLAGS:
        write_flags(field, value.bits, out);
        break;
    case TP_KIND_TEXT:
    case TP_KIND_ASSET:
        tp_json_write_string(out,
                             value.text.handle ? writing->text(writing->context, value.text) : "");
        break;
    case TP_KIND_ENTITY:
        write_string_or_null(value.entity ? writing->id(writing->context, value.entity) : NULL,
                             out);
        break;
    case TP_KIND_STRING:
        /* Only settings hold pointers, and nothing that looks up texts is writing settings. */
        write_string_or_null(writing->text ? NULL : value.string, out);
        break;
    default:
        write_numbers(writing, field, &value, out);
    }
}

/* A map has millions of these, so they do not take the way round through a double. */
static void write_count(GString *out, size_t number)
{
    char digits[20];
    int count = 0;
    do {
        digits[count++] = (char)('0' + number % 10);
    } while ((number /= 10) > 0);
    while (count-- > 0)
        g_string_append_c(out, digits[count]);
}

void tp_write_packed(GString *out, const uint32_t *values, size_t count)
{
    g_string_append_c(out, '"');
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && values[end] == values[start])
            end++;
        if (start > 0)
            g_string_append_c(out, ' ');
        if (end - start > 1) {
            write_count(out, end - start);
            g_string_append_c(out, '*');
        }
        write_count(out, values[start]);
    }
    g_string_append_c(out, '"');
}

void tp_field_write(const TpWriting *writing, const TpField *field, const void *value, GString *out)
{
    if (!writing)
        writing = &for_settings;
    const char *values = (const char *)value + field->offset;
    if (field->shape == TP_SHAPE_SINGLE) {
        write_value(writing, field, values, out);
        return;
    }

    size_t size = tp_kind_size(field->kind);
    size_t count = field->count;
    if (field->shape == TP_SHAPE_LIST) {
        TpList list;
        size_t bytes = 0;
        memcpy(&list, values, sizeof list);
        values = list.handle ? writing->list(writing->context, list, &bytes) : NULL;
        count = values && size ? bytes / size : 0;
        if (tp_field_packs(field) && count > TP_MAX_UNPACKED_VALUES) {
            tp_write_packed(out, (const uint32_t *)values, count);
            return;
        }
    }
    g_string_append_c(out, '[');
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            g_string_append(out, ", ");
        write_value(writing, field, values + i * size, out);
    }
    g_string_append_c(out, ']');
}

/* Different bytes may still be the same in a file: two copies of a string, NaN and 0, a reference
 * to nothing and one to an entity that is gone. */
static bool is_written_alike(const TpWriting *writing, const TpField *field, const void *base,
                             GString *out, size_t start)
{
    size_t end = out->len;
    tp_field_write(writing, field, base, out);
    bool alike =
        out->len - end == end - start && memcmp(out->str + start, out->str + end, end - start) == 0;
    g_string_truncate(out, end);
    return alike;
}

unsigned tp_fields_write(const TpWriting *writing, const TpType *type, const void *value,
                         const void *base, GString *out)
{
    unsigned written = 0;
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (base && memcmp((const char *)value + field->offset, (const char *)base + field->offset,
                           tp_field_size(field)) == 0)
            continue;
        size_t before_key = out->len;
        tp_json_write_key(out, field->name);
        size_t before_value = out->len;
        tp_field_write(writing, field, value, out);
        if (base && is_written_alike(writing, field, base, out, before_value))
            g_string_truncate(out, before_key);
        else
            written++;
    }
    return written;
}
