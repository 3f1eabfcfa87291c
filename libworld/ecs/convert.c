/* A value that changes its kind goes by way of numbers and text, whichever the new kind wants. One
 * that stood at the old default takes the new one, as it would if it were saved and loaded. */
#include "ecs/convert.h"

#include <string.h>

typedef struct {
    double parts[4];
    unsigned part_count;
    const char *text; /* NULL if it has none */
    char buffer[256];
} Meaning;

static bool is_text(const TpField *field)
{
    return field->kind == TP_KIND_TEXT || field->kind == TP_KIND_ASSET;
}

/* Entry `index` of a '|' list, or NULL. */
static const char *name_at(const char *names, uint32_t index, char *buffer, size_t size)
{
    for (; names && index > 0; index--) {
        names = strchr(names, '|');
        names = names ? names + 1 : NULL;
    }
    if (names)
        g_strlcpy(buffer, names, MIN(size, strcspn(names, "|") + 1));
    return names ? buffer : NULL;
}

static void interpret(const TpStore *store, const TpField *field, const void *value,
                      Meaning *meaning)
{
    meaning->part_count = tp_kind_parts(field->kind);
    meaning->text = NULL;
    for (unsigned part = 0; part < meaning->part_count; part++)
        meaning->parts[part] = tp_value_get_part(field->kind, value, part);

    if (is_text(field)) {
        char *end;
        meaning->text = tp_text_string(store, *(const TpText *)value);
        meaning->parts[0] = g_ascii_strtod(meaning->text, &end);
        meaning->part_count = end != meaning->text && !*end;
    } else if (field->kind == TP_KIND_ENUM) {
        meaning->text = name_at(field->choices, *(const uint32_t *)value, meaning->buffer,
                                sizeof meaning->buffer);
    } else if (meaning->part_count == 1) {
        meaning->text =
            g_ascii_formatd(meaning->buffer, sizeof meaning->buffer,
                            field->kind == TP_KIND_FLOAT ? "%.7g" : "%.15g", meaning->parts[0]);
    }
}

/* Where entry `index` of one list of names is in the next, or -1. A name that has given way to a
 * new one in the same place counts as renamed. */
static int follow_name(const char *from, const char *to, uint32_t index)
{
    char buffer[256];
    const char *name = name_at(from, index, buffer, sizeof buffer);
    int found = name ? tp_names_find(to, name) : -1;
    if (found >= 0)
        return found;
    name = name_at(to, index, buffer, sizeof buffer);
    return name && tp_names_find(from, name) < 0 ? (int)index : -1;
}

static uint32_t follow_bits(const TpField *from, const TpField *to, uint32_t bits)
{
    uint32_t result = 0;
    for (uint32_t bit = 0; bit < 32; bit++) {
        int place = bits >> bit & 1 ? follow_name(from->bits, to->bits, bit) : -1;
        result |= place >= 0 && place < 32 ? 1u << place : 0;
    }
    return result;
}

static bool set_numbers(const Meaning *meaning, const TpField *field, void *value)
{
    double min, max;
    tp_field_range(field, &min, &max);
    for (unsigned part = 0; part < tp_kind_parts(field->kind); part++) {
        /* One number fills a vector; a shorter vector leaves the rest at their defaults. */
        if (meaning->part_count != 1 && part >= meaning->part_count)
            break;
        double number = meaning->parts[meaning->part_count == 1 ? 0 : part];
        if (isnan(number))
            return false;
        if (field->kind == TP_KIND_BOOL)
            number = number != 0;
        else if (tp_kind_is_whole(field->kind))
            number = round(number);
        tp_value_set_part(field->kind, value, part, CLAMP(number, min, max));
    }
    return meaning->part_count > 0 && tp_kind_parts(field->kind) > 0;
}

/* Returns false if the value means nothing in the new field. */
static bool convert_item(TpStore *store, const TpField *from, const void *old, const TpField *to,
                         void *new)
{
    Meaning meaning;
    interpret(store, from, old, &meaning);
    if (from->kind == TP_KIND_ENTITY || to->kind == TP_KIND_ENTITY) {
        if (from->kind == to->kind)
            memcpy(new, old, sizeof(TpEntity));
        return from->kind == to->kind;
    }
    if (is_text(to)) {
        if (meaning.text)
            *(TpText *)new = tp_text(store, meaning.text);
        return meaning.text && (((TpText *)new)->handle || !*meaning.text);
    }
    if (to->kind == TP_KIND_FLAGS && from->kind == TP_KIND_FLAGS) {
        *(uint32_t *)new = follow_bits(from, to, *(const uint32_t *)old);
        return true;
    }
    if (to->kind == TP_KIND_ENUM && (from->kind == TP_KIND_ENUM || is_text(from))) {
        int index = is_text(from) ? tp_names_find(to->choices, meaning.text)
                                  : follow_name(from->choices, to->choices, *(uint32_t *)old);
        if (index >= 0)
            *(uint32_t *)new = index;
        return index >= 0;
    }
    char name[2];
    if (to->kind == TP_KIND_ENUM &&
        !(meaning.parts[0] >= 0 && meaning.parts[0] < UINT16_MAX &&
          name_at(to->choices, lround(meaning.parts[0]), name, sizeof name)))
        return false;
    return set_numbers(&meaning, to, new);
}

static bool mean_the_same(const TpField *from, const TpField *to)
{
    return (from->kind == to->kind || (is_text(from) && is_text(to))) && from->shape == to->shape &&
           from->count == to->count && from->min >= to->min && from->max <= to->max &&
           g_strcmp0(from->choices, to->choices) == 0 && g_strcmp0(from->bits, to->bits) == 0;
}

bool tp_convert_field(const TpConverter *converter, const TpField *from, const char *old,
                      const TpField *to, char *new)
{
    TpStore *store = converter->store;
    size_t old_size = tp_kind_size(from->kind);
    size_t new_size = tp_kind_size(to->kind);
    size_t count = from->count;
    if (from->shape == TP_SHAPE_LIST) {
        old = tp_list_items(store, *(const TpList *)old, &count);
        count /= old_size;
    }
    bool is_list = to->shape == TP_SHAPE_LIST;
    g_autofree char *items = is_list ? g_malloc0(count * new_size + 1) : NULL;
    bool is_whole = is_list || count <= to->count;
    count = is_list ? count : MIN(count, to->count);
    for (size_t i = 0; i < count; i++)
        is_whole &= convert_item(store, from, old + i * old_size, to,
                                 (is_list ? items : new) + i * new_size);
    converter->counts->converted++;
    converter->counts->lost += !is_whole;
    if (is_list)
        *(TpList *)new = tp_list(store, items, count * new_size);
    return !is_list || count == 0 || ((TpList *)new)->handle;
}

bool tp_convert(const TpConverter *converter, const void *from, void *to)
{
    const TpType *type = converter->to;
    if (type->size > 0)
        memcpy(to, converter->same_layout ? from : type->defaults, type->size);
    bool fits = true;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const TpField *source = converter->sources[i];
        const TpField *field = &type->fields[i];
        char *new = (char *)to + field->offset;
        memcpy(new, (const char *)type->defaults + field->offset, tp_field_size(field));
        const char *old = source ? (const char *)from + source->offset : NULL;
        if (!old || memcmp(old, (const char *)converter->from->defaults + source->offset,
                           tp_field_size(source)) == 0)
            continue;
        if (mean_the_same(source, field))
            memcpy(new, old, tp_field_size(field));
        else
            fits &= tp_convert_field(converter, source, old, field, new);
    }
    return fits;
}

bool tp_types_have_same_layout(const TpType *first, const TpType *second)
{
    if (first->size != second->size || first->field_count != second->field_count)
        return false;
    for (uint32_t i = 0; i < first->field_count; i++) {
        const TpField *x = &first->fields[i];
        const TpField *y = &second->fields[i];
        if (strcmp(x->name, y->name) != 0 || x->kind != y->kind || x->shape != y->shape ||
            x->offset != y->offset || x->count != y->count)
            return false;
    }
    return true;
}

TpConverter tp_converter_new(TpStore *store, const TpType *from, const TpType *to,
                             TpConversions *counts)
{
    const TpField **sources = g_new0(const TpField *, to->field_count);
    for (const TpField *old = from->fields; old < from->fields + from->field_count; old++) {
        const TpField *new = tp_type_find_successor(to, old);
        if (new && (!sources[new - to->fields] || tp_names_equal(new->name, old->name)))
            sources[new - to->fields] = old;
    }
    return (TpConverter){store, from, to, sources, tp_types_have_same_layout(from, to), counts};
}

void tp_converter_clear(TpConverter *converter)
{
    g_clear_pointer(&converter->sources, g_free);
}
