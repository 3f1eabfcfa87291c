/* The types that a store has adopted. Each is copied twice: into the process, so that it outlives
 * the module that declared it, and into the arena, for tools. */
#include "ecs/convert.h"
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

const TpType *tp_store_find_predecessor(const TpStore *store, const TpType *type)
{
    const TpType *known = find_by_name(store, type->name);
    for (unsigned id = store->fixed_type_count + 1; !known && id <= tp_store_type_count(store);
         id++) {
        const TpType *each = &store->types[id]->type;
        if (tp_names_find(type->former, each->name) >= 0 ||
            tp_names_find(each->former, type->name) >= 0)
            known = each;
    }
    return known;
}

static bool check_field(const TpType *type, const TpField *field, GError **error)
{
    if (field->kind == TP_KIND_NONE)
        return tp_fail(error, TP_ERROR_INVALID, "%s.%s is a TpList, and needs an .element kind",
                       type->name, field->name);
    if ((field->choices || field->bits) && field->kind != TP_KIND_ENUM &&
        field->kind != TP_KIND_FLAGS)
        return tp_fail(error, TP_ERROR_INVALID, "%s.%s: .choices and .bits need a 32-bit integer",
                       type->name, field->name);
    if (field->kind == TP_KIND_STRING)
        return tp_fail(error, TP_ERROR_INVALID,
                       "%s.%s is a C string, which a field cannot be; make it a TpText", type->name,
                       field->name);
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

bool tp_type_check(const TpType *type, GError **error)
{
    if (type->size > TP_MAX_COMPONENT_SIZE)
        return tp_fail(error, TP_ERROR_LIMIT, "component %s has %u bytes; the limit is %d",
                       type->name, type->size, TP_MAX_COMPONENT_SIZE);
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (!check_field(type, &type->fields[i], error))
            return false;
    }
    return true;
}

static bool check_type(const TpStore *store, const TpType *list, const TpType *type, GError **error)
{
    for (const TpType *earlier = list; earlier != type; earlier = earlier->next) {
        if (g_ascii_strcasecmp(earlier->name, type->name) == 0)
            return tp_fail(error, TP_ERROR_EXISTS, "component %s is declared twice", type->name);
    }
    const TpType *known = find_by_name(store, type->name);
    if (known && known->id <= store->fixed_type_count && !tp_types_have_same_layout(known, type))
        return tp_fail(error, TP_ERROR_EXISTS, "component %s exists already, with other fields",
                       type->name);
    return tp_type_check(type, error);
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
static void take_up(TpStore *store, TpTypeId id)
{
    const TpSharedType *shared = &store->shared->types[id];
    size_t size;
    const TpSharedField *fields = tp_list_items(store, shared->fields, &size);
    if (!store->types[id])
        store->types[id] = g_new0(TpAdoptedType, 1);
    TpType *type = &store->types[id]->type;
    *type = tp_type_unshare(shared, fields, size / sizeof *fields, shared_string, store);
    type->defaults = tp_list_items(store, shared->defaults, &size);
    type->id = id;
    store->sizes[id] = shared->size;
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

static void open_types(TpStore *store)
{
    for (unsigned i = 0; i < TP_MAX_WORLDS; i++) {
        if (store->worlds[i])
            tp_world_begin_write(store->worlds[i]);
    }
    tp_sequence_open(&store->shared->type_sequence);
}

static void close_types(TpStore *store)
{
    tp_sequence_close(&store->shared->type_sequence);
    for (unsigned i = 0; i < TP_MAX_WORLDS; i++) {
        if (store->worlds[i])
            tp_world_end_write(store->worlds[i]);
    }
}

/* What an adoption will do, by id. */
typedef struct {
    TpType *declared[TP_MAX_TYPES];
    TpSharedType shared[TP_MAX_TYPES]; /* the new description; afterwards, the old */
    TpAdoptedType *former[TP_MAX_TYPES];
    unsigned count;
} Plan;

/* A name goes to its own type before it goes to one that had it formerly. */
static bool assign_ids(const TpStore *store, TpType *types, Plan *plan, GError **error)
{
    for (TpType *type = types; type; type = type->next) {
        if (!check_type(store, types, type, error))
            return false;
        const TpType *known = find_by_name(store, type->name);
        if (known)
            plan->declared[known->id] = type;
    }
    for (TpType *type = types; type; type = type->next) {
        const TpType *known = tp_store_find_predecessor(store, type);
        if (known && (!plan->declared[known->id] || plan->declared[known->id] == type))
            plan->declared[known->id] = type;
        else if (++plan->count < TP_MAX_TYPES)
            plan->declared[plan->count] = type;
        else
            return tp_fail(error, TP_ERROR_LIMIT, "component %s is one more than the limit of %d",
                           type->name, TP_MAX_TYPES - 1);
    }
    return true;
}

/* Texts are interned, so equal descriptions have equal handles. */
static void swap_in(TpStore *store, Plan *plan, TpTypeId id)
{
    TpSharedType *shared = &store->shared->types[id];
    TpSharedType new = plan->shared[id];
    bool is_known = id <= tp_store_type_count(store);
    if (is_known && memcmp(shared, &new, offsetof(TpSharedType, revision)) == 0)
        return;
    if (is_known)
        plan->former[id] = g_memdup2(store->types[id], sizeof(TpAdoptedType));
    plan->shared[id] = *shared;
    new.revision = store->shared->type_sequence;
    *shared = new;
    if (is_known)
        take_up(store, id);
}

static void finish_swap(TpStore *store, Plan *plan, TpTypeId id, bool stands)
{
    g_autofree TpAdoptedType *former = plan->former[id];
    if (!former)
        return;
    g_free((void *)(stands ? former : store->types[id])->type.fields);
    if (stands)
        return;
    *store->types[id] = *former;
    store->sizes[id] = former->type.size;
    store->shared->types[id] = plan->shared[id];
}

bool tp_store_adopt(TpStore *store, TpType *types, TpConversions *counts, GError **error)
{
    g_autofree Plan *plan = g_new0(Plan, 1);
    unsigned known = plan->count = tp_store_type_count(store);
    if (!assign_ids(store, types, plan, error))
        return false;
    Sharing sharing = {store};
    unsigned first = store->fixed_type_count + 1;
    for (unsigned id = first; id <= plan->count; id++) {
        if (plan->declared[id])
            plan->shared[id] = share_type(&sharing, plan->declared[id]);
    }
    if (sharing.full)
        return tp_fail(error, TP_ERROR_LIMIT, "the arena has no room for more component types");

    open_types(store);
    for (unsigned id = first; id <= plan->count; id++) {
        if (plan->declared[id])
            swap_in(store, plan, id);
    }
    bool fits = tp_worlds_migrate(store, plan->former, counts ? counts : &(TpConversions){0});
    for (unsigned id = 1; id <= plan->count; id++) {
        finish_swap(store, plan, id, fits);
        if (fits && id > known)
            take_up(store, id);
        if (fits && plan->declared[id])
            plan->declared[id]->id = id;
    }
    store->shared->type_count = fits ? plan->count : known;
    close_types(store);
    return fits || tp_fail(error, TP_ERROR_LIMIT,
                           "the arena has no room for the components in their new form");
}

void tp_store_retire(TpStore *store, TpTypeId type)
{
    g_assert(type > store->fixed_type_count && type <= tp_store_type_count(store));
    open_types(store);
    TpSharedType *shared = &store->shared->types[type];
    shared->flags = store->types[type]->type.flags |= TP_TYPE_RETIRED;
    shared->revision = store->shared->type_sequence;
    close_types(store);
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
