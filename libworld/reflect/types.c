/* Type declarations: completing what the macros wrote, finding fields, and the list of components
 * that registered themselves. */
#include <string.h>
#include <tephra/reflect.h>

static TpType *registered;
static TpType **registered_end = &registered;

static const char *camel_case(const char *member)
{
    g_autofree char *name = g_strdup(member);
    char *out = name;
    for (const char *in = member; *in; in++) {
        if (*in == '_' && in != member && g_ascii_isalpha(in[1]))
            *out++ = g_ascii_toupper(*++in);
        else
            *out++ = *in;
    }
    *out = '\0';
    return g_intern_string(name);
}

static void complete_field(TpField *field)
{
    if (field->kind == TP_KIND_NONE) {
        field->kind = field->element;
        field->shape = TP_SHAPE_LIST;
        field->count = 1;
    } else {
        field->count /= tp_kind_size(field->kind);
        field->shape = field->count > 1 ? TP_SHAPE_ARRAY : TP_SHAPE_SINGLE;
    }

    /* What is wrong here is left for the store to refuse: a script's mistake must not abort. */
    bool is_word = field->kind == TP_KIND_INT32 || field->kind == TP_KIND_UINT32;
    if (is_word && (field->choices || field->bits))
        field->kind = field->choices ? TP_KIND_ENUM : TP_KIND_FLAGS;
    if (field->asset && field->kind == TP_KIND_TEXT)
        field->kind = TP_KIND_ASSET;

    /* All zeros is no rotation at all, so a quaternion starts as the identity. */
    const double *parts = field->initial;
    if (field->kind == TP_KIND_QUAT && !parts[0] && !parts[1] && !parts[2] && !parts[3])
        field->initial[3] = 1;

    field->name = camel_case(field->name);
    field->former = field->former ? camel_case(field->former) : NULL;
}

void tp_type_complete(TpType *type, TpField *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        complete_field(&fields[i]);
    type->fields = fields;
    type->field_count = count;
}

void tp_type_register(TpType *type)
{
    *registered_end = type;
    registered_end = &type->next;
}

TpType *tp_registered_types(void)
{
    return registered;
}

TpType *tp_take_registered_types(TpType *last)
{
    registered_end = last ? &last->next : &registered;
    return g_steal_pointer(registered_end);
}

static inline char lower(char character)
{
    return (char)(character | ((unsigned char)(character - 'A') < 26) << 5);
}

/* If `text` starts with `name` in any letter case, what follows that; else NULL. */
static inline const char *past_name(const char *text, const char *name)
{
    for (; *name; text++, name++) {
        if (*text != *name ? lower(*text) != lower(*name) : *text == '|')
            return NULL;
    }
    return text;
}

bool tp_names_equal(const char *a, const char *b)
{
    const char *rest = past_name(a, b);
    return rest && !*rest;
}

int tp_names_find(const char *names, const char *name)
{
    for (int position = 0; names; position++) {
        const char *rest = past_name(names, name);
        if (rest && (!*rest || *rest == '|'))
            return position;
        while (*names && *names != '|')
            names++;
        names = *names ? names + 1 : NULL;
    }
    return -1;
}

const TpField *tp_type_find_field(const TpType *type, const char *name)
{
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (tp_names_equal(type->fields[i].name, name))
            return &type->fields[i];
    }
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (tp_names_find(type->fields[i].former, name) >= 0)
            return &type->fields[i];
    }
    return NULL;
}

const TpField *tp_type_find_successor(const TpType *type, const TpField *field)
{
    const TpField *found = tp_type_find_field(type, field->name);
    /* A rename that is taken back. */
    for (uint32_t i = 0; !found && i < type->field_count; i++) {
        if (tp_names_find(field->former, type->fields[i].name) >= 0)
            found = &type->fields[i];
    }
    return found;
}

void tp_settings_init(const TpType *type, void *settings)
{
    memset(settings, 0, type->size);
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->shape == TP_SHAPE_LIST)
            continue;
        for (uint32_t i = 0; i < field->count; i++) {
            void *value = (char *)settings + field->offset + i * tp_kind_size(field->kind);
            if (field->kind == TP_KIND_STRING)
                *(char **)value = g_strdup(field->initial_text);
            for (unsigned part = 0; part < tp_kind_parts(field->kind); part++)
                tp_value_set_part(field->kind, value, part, field->initial[part]);
        }
    }
}

void tp_settings_clear(const TpType *type, void *settings)
{
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        for (uint32_t i = 0; field->kind == TP_KIND_STRING && i < field->count; i++)
            g_clear_pointer((char **)((char *)settings + field->offset) + i, g_free);
    }
}
