/* The types that a store has adopted. Each is copied twice: into the process, so that it outlives
 * the module that declared it, and into the arena, for tools. */
#include "ecs/storage.h"

unsigned tp_store_type_count(const TpStore *store)
{
    return atomic_load_explicit(&store->shared->type_count, memory_order_relaxed);
}

const TpType *tp_store_type(const TpStore *store, TpTypeId id)
{
    g_assert(id > 0 && id <= tp_store_type_count(store));
    return &store->types[id]->type;
}

static const TpType *find_by_name(const TpStore *store, const char *name)
{
    for (unsigned id = 1; id <= tp_store_type_count(store); id++) {
        if (tp_names_equal(store->types[id]->type.name, name))
            return &store->types[id]->type;
    }
    return NULL;
}

const TpType *tp_store_find_type(const TpStore *store, const char *name)
{
    const TpType *type = find_by_name(store, name);
    for (unsigned id = 1; !type && id <= tp_store_type_count(store); id++) {
        if (tp_names_find(store->types[id]->type.former, name) >= 0)
            type = &store->types[id]->type;
    }
    return type && !(type->flags & TP_TYPE_HIDDEN) ? type : NULL;
}

static bool same_layout(const TpType *a, const TpType *b)
{
    if (a->size != b->size || a->field_count != b->field_count)
        return false;
    for (uint32_t i = 0; i < a->field_count; i++) {
        const TpField *x = &a->fields[i];
        const TpField *y = &b->fields[i];
        if (strcmp(x->name, y->name) != 0 || x->kind != y->kind || x->shape != y->shape ||
            x->offset != y->offset || x->count != y->count)
            return false;
    }
    return true;
}

static bool check_field(const TpType *type, const TpField *field, GError **error)
{
    if (field->kind == TP_KIND_STRING)
        return tp_fail(error, TP_ERROR_INVALID,
                       "%s.%s is a pointer, which tools cannot follow; make it a TpText",
                       type->name, field->name);
    if (field->offset + tp_field_size(field) > type->size)
        return tp_fail(error, TP_ERROR_INVALID, "%s.%s lies outside its struct", type->name,
                       field->name);
    if (tp_type_find_field(type, field->name) != field)
        return tp_fail(error, TP_ERROR_EXISTS, "%s declares the field %s twice", type->name,
                       field->name);
    for (unsigned part = 0; field->shape != TP_SHAPE_LIST && part < tp_kind_parts(field->kind);
         part++) {
        double min, max;
        tp_field_range(field, &min, &max);
        if (!(field->initial[part] >= min && field->initial[part] <= max))
            return tp_fail(error, TP_ERROR_INVALID, "%s.%s starts outside its own range",
                           type->name, field->name);
    }
    return true;
}

static bool check_type(const TpStore *store, const TpType *list, const TpType *type, GError **error)
{
    if (type->size > TP_MAX_COMPONENT_SIZE)
        return tp_fail(error, TP_ERROR_LIMIT, "component %s has %u bytes; the limit is %d",
                       type->name, type->size, TP_MAX_COMPONENT_SIZE);
    for (const TpType *earlier = list; earlier != type; earlier = earlier->next) {
        if (g_ascii_strcasecmp(earlier->name, type->name) == 0)
            return tp_fail(error, TP_ERROR_EXISTS, "component %s is declared twice", type->name);
    }
    const TpType *known = find_by_name(store, type->name);
    if (known && !same_layout(known, type))
        return tp_fail(error, TP_ERROR_EXISTS, "component %s exists already, with other fields",
                       type->name);
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (!check_field(type, &type->fields[i], error))
            return false;
    }
    return true;
}

/* Writes descriptions into the arena, and remembers if any did not fit. */
typedef struct {
    TpStore *store;
    bool full;
} Sharing;

static TpList share_bytes(Sharing *sharing, const void *bytes, size_t size)
{
    TpList list = tp_list(sharing->store, bytes, size);
    sharing->full |= size > 0 && !list.handle;
    return list;
}

static TpText share_text(Sharing *sharing, const char *string)
{
    return (TpText){share_bytes(sharing, string, string ? strlen(string) : 0).handle};
}

static TpSharedType share_type(Sharing *sharing, const TpType *type)
{
    g_autofree TpSharedField *fields = g_new0(TpSharedField, type->field_count);
    g_autofree char *defaults = g_malloc(type->size + 1);
    tp_settings_init(type, defaults);

    for (uint32_t i = 0; i < type->field_count; i++) {
        const TpField *field = &type->fields[i];
        fields[i] = (TpSharedField){
            .min = field->min,
            .max = field->max,
            .kind = field->kind,
            .shape = field->shape,
            .offset = field->offset,
            .count = field->count,
            .name = share_text(sharing, field->name),
            .initial_text = share_text(sharing, field->initial_text),
            .unit = share_text(sharing, field->unit),
            .help = share_text(sharing, field->help),
            .choices = share_text(sharing, field->choices),
            .bits = share_text(sharing, field->bits),
            .asset = share_text(sharing, field->asset),
            .former = share_text(sharing, field->former),
            .short_names = share_text(sharing, field->short_names),
            .control = field->control,
        };
        memcpy(fields[i].initial, field->initial, sizeof field->initial);

        bool is_text = field->kind == TP_KIND_TEXT || field->kind == TP_KIND_ASSET;
        for (uint32_t k = 0; is_text && field->shape != TP_SHAPE_LIST && k < field->count; k++)
            ((TpText *)(defaults + field->offset))[k] = fields[i].initial_text;
    }
    return (TpSharedType){
        .name = share_text(sharing, type->name),
        .former = share_text(sharing, type->former),
        .size = type->size,
        .flags = type->flags,
        .fields = share_bytes(sharing, fields, type->field_count * sizeof *fields),
        .defaults = share_bytes(sharing, defaults, type->size),
    };
}

static const char *shared_string(const void *store, TpText text)
{
    return tp_text_string(store, text);
}

/* The process's copy points at the arena's strings, which are never collected. */
static TpAdoptedType *adopt_shared(TpStore *store, TpTypeId id)
{
    const TpSharedType *shared = &store->shared->types[id];
    size_t size;
    const TpSharedField *fields = tp_list_items(store, shared->fields, &size);
    TpAdoptedType *adopted = g_new0(TpAdoptedType, 1);
    adopted->type = tp_type_unshare(shared, fields, size / sizeof *fields, shared_string, store);
    adopted->type.defaults = tp_list_items(store, shared->defaults, &size);
    adopted->type.id = id;
    store->sizes[id] = shared->size;
    return adopted;
}

TpType tp_type_unshare(const TpSharedType *shared, const TpSharedField *shared_fields, size_t count,
                       TpStringLookup lookup, const void *context)
{
#define STRING(text) ((text).handle ? lookup(context, text) : NULL)
    TpField *fields = g_new0(TpField, MAX(count, 1)); /* not NULL for a tag either */
    for (size_t i = 0; i < count; i++) {
        const TpSharedField *field = &shared_fields[i];
        fields[i] = (TpField){
            .name = lookup(context, field->name),
            .kind = field->kind,
            .shape = field->shape,
            .offset = field->offset,
            .count = field->count,
            .initial_text = STRING(field->initial_text),
            .min = field->min,
            .max = field->max,
            .unit = STRING(field->unit),
            .help = STRING(field->help),
            .choices = STRING(field->choices),
            .bits = STRING(field->bits),
            .asset = STRING(field->asset),
            .former = STRING(field->former),
            .short_names = STRING(field->short_names),
            .control = field->control,
        };
        memcpy(fields[i].initial, field->initial, sizeof field->initial);
    }
    return (TpType){
        .name = lookup(context, shared->name),
        .former = STRING(shared->former),
        .size = shared->size,
        .flags = shared->flags,
        .field_count = count,
        .fields = fields,
    };
#undef STRING
}

bool tp_store_adopt(TpStore *store, TpType *types, GError **error)
{
    /* New descriptions go past the published count, where a failure leaves them unseen. */
    unsigned known = tp_store_type_count(store);
    unsigned count = known;
    Sharing sharing = {store};
    for (const TpType *type = types; type; type = type->next) {
        if (!check_type(store, types, type, error))
            return false;
        if (find_by_name(store, type->name))
            continue;
        if (++count == TP_MAX_TYPES)
            return tp_fail(error, TP_ERROR_LIMIT, "component %s is one more than the limit of %d",
                           type->name, TP_MAX_TYPES - 1);
        store->shared->types[count] = share_type(&sharing, type);
    }
    if (sharing.full)
        return tp_fail(error, TP_ERROR_LIMIT, "the arena has no room for more component types");

    for (unsigned id = known + 1; id <= count; id++)
        store->types[id] = adopt_shared(store, id);
    atomic_store_explicit(&store->shared->type_count, count, memory_order_release);
    for (TpType *type = types; type; type = type->next)
        type->id = find_by_name(store, type->name)->id;
    return true;
}

void tp_store_set_hooks(TpStore *store, TpTypeId type, TpHook added, TpHook removed, void *context)
{
    g_assert(type > 0 && type <= tp_store_type_count(store));
    store->types[type]->added = added;
    store->types[type]->removed = removed;
    store->types[type]->hook_context = context;
    for (unsigned i = 0; i < TP_MAX_WORLDS; i++) {
        TpWorld *world = store->worlds[i];
        for (uint32_t k = 0; world && k < world->archetype_count; k++)
            tp_archetype_review(world, world->archetypes[k]);
    }
}

void tp_registry_clear(TpStore *store)
{
    for (unsigned id = 1; id < TP_MAX_TYPES && store->types[id]; id++) {
        g_free((void *)store->types[id]->type.fields);
        g_free(store->types[id]);
    }
}
