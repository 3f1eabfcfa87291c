/* An entity is written as its difference from a base: the part of the prefab that it was copied
 * from, or else the defaults. Nothing records which fields were overridden, so an edit that is
 * taken back by hand leaves no trace in the file. */
#include "writer.h"
#include "kept.h"
#include "references.h"

#include <string.h>
#include <tephra/files.h>

static const char *look_up_text(void *context, TpText text)
{
    return tp_text_string(tp_world_store(((TpWriter *)context)->world), text);
}

static const void *look_up_list(void *context, TpList list, size_t *size)
{
    return tp_list_items(tp_world_store(((TpWriter *)context)->world), list, size);
}

static bool is_there(const TpWriter *writer, TpEntity entity)
{
    return writer->tree ? tp_tree_contains(writer->world, writer->tree, entity)
                        : tp_alive(writer->world, entity);
}

/* What a prefab of the tree calls `id`. If the root is an instance, its children keep the ids that
 * they have in its prefab, which the new one builds on. */
static const char *relative_id(TpWriter *writer, const char *id)
{
    if (!writer->tree)
        return id;
    TpIdBuffer buffer;
    const char *root = tp_id(writer->world, writer->tree, buffer);
    size_t length = strlen(root);
    if (strcmp(id, root) == 0)
        return ".";
    if (strncmp(id, root, length) == 0 && id[length] == '/')
        id += length + 1;
    g_string_assign(writer->relative_id, id);
    if (id[0] == '@')
        writer->relative_id->str[0] = '_';
    return writer->relative_id->str;
}

static const char *look_up_id(void *context, TpEntity entity)
{
    TpWriter *writer = context;
    if (!is_there(writer, entity))
        return NULL;
    return relative_id(writer, tp_id(writer->world, entity, writer->id));
}

static void prepare(TpWriter *writer)
{
    if (!writer->head) {
        writer->head = g_string_new(NULL);
        writer->text = g_string_new(NULL);
        writer->relative_id = g_string_new(NULL);
        writer->components = g_ptr_array_new_with_free_func(g_free);
        bool clamps = !writer->every_field && !writer->without_clamping;
        writer->writing = (TpWriting){look_up_text, look_up_list, look_up_id, writer, clamps};
    }
    g_string_truncate(writer->head, 0);
    g_ptr_array_set_size(writer->components, 0);
}

const TpWriting *tp_writer_writing(TpWriter *writer)
{
    prepare(writer);
    return &writer->writing;
}

void tp_writer_clear(TpWriter *writer)
{
    if (!writer->head)
        return;
    g_string_free(g_steal_pointer(&writer->head), true);
    g_string_free(writer->text, true);
    g_string_free(writer->relative_id, true);
    g_ptr_array_unref(writer->components);
}

static bool has_template(const TpWriter *writer)
{
    return writer->is_instance || writer->is_part;
}

static void append_item(GString *out, const char *item)
{
    if (out->len > 0 && !strchr("{[", out->str[out->len - 1]))
        g_string_append(out, ", ");
    g_string_append(out, item);
}

static void describe_place(TpWriter *writer, TpEntity entity)
{
    const TpWorld *templates = writer->is_part ? writer->origin.prefab->world : NULL;
    bool only_changes = writer->is_part && !writer->every_field;
    TpEntity parent = tp_parent(writer->world, entity);
    double order = tp_order(writer->world, entity);

    bool needs_parent = parent && !writer->tree; /* a prefab shows parents by nesting */
    if (only_changes) {
        TpEntity original = tp_parent(templates, writer->origin.part);
        needs_parent = !parent || parent != tp_origin_copy(original, &writer->origin);
    }
    if (needs_parent) {
        tp_json_write_key(writer->head, "parent");
        if (parent)
            tp_json_write_string(writer->head, look_up_id(writer, parent));
        else
            g_string_append(writer->head, "null");
    }
    if (!only_changes || order != tp_order(templates, writer->origin.part)) {
        tp_json_write_key(writer->head, "order");
        tp_json_write_double(writer->head, order);
    }
}

static void describe_removed(TpWriter *writer, TpEntity entity, const char *kept)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    const TpTypeId *id = tp_types_of(writer->origin.prefab->world, writer->origin.part);
    for (; *id; id++) {
        const TpType *type = tp_store_type(writer->prefabs->store, *id);
        if (!(type->flags & TP_TYPE_HIDDEN) && !tp_get_id(writer->world, entity, *id, type->size))
            g_ptr_array_add(names, g_strconcat("\"", type->name, "\"", NULL));
    }
    g_auto(TpKeptWalk) walk = {.rest = kept};
    while (tp_kept_next(&walk, TP_KEPT_REMOVED))
        g_ptr_array_add(names, g_strdup(walk.json));
    if (names->len == 0)
        return;

    tp_sort_texts(names);
    tp_json_write_key(writer->head, "removed");
    g_string_append_c(writer->head, '[');
    for (unsigned i = 0; i < names->len; i++)
        append_item(writer->head, names->pdata[i]);
    g_string_append_c(writer->head, ']');
}

static void describe_component(TpWriter *writer, TpEntity entity, const TpType *type,
                               const char *kept)
{
    TpAnyComponent original;
    const void *in_template =
        has_template(writer)
            ? tp_get_id(writer->origin.prefab->world, writer->origin.part, type->id, type->size)
            : NULL;
    const void *base = type->defaults;
    if (in_template) {
        tp_component_copy(&original, type, in_template);
        tp_references_redirect(writer->prefabs->store, type, &original, tp_origin_copy,
                               &writer->origin);
        base = &original;
    }

    GString *text = g_string_truncate(writer->text, 0);
    tp_json_write_key(text, type->name);
    g_string_append_c(text, '{');
    size_t empty = text->len;
    tp_fields_write(&writer->writing, type, tp_get_id(writer->world, entity, type->id, type->size),
                    writer->every_field ? NULL : base, text);
    g_auto(TpKeptWalk) walk = {.rest = kept};
    while (tp_kept_next(&walk, TP_KEPT_FIELDS)) {
        if (strcmp(walk.key, type->name) == 0)
            append_item(text, walk.json);
    }
    if (text->len > empty || !in_template || writer->every_field)
        g_ptr_array_add(writer->components, g_strconcat(text->str, "}", NULL));
}

/* By name, known or not: type ids differ from build to build, and so do the types. */
static void describe_components(TpWriter *writer, TpEntity entity, const char *kept)
{
    const TpStore *store = tp_world_store(writer->world);
    for (const TpTypeId *id = tp_types_of(writer->world, entity); *id; id++) {
        const TpType *type = tp_store_type(store, *id);
        if (!(type->flags & TP_TYPE_HIDDEN))
            describe_component(writer, entity, type, kept);
    }

    g_auto(TpKeptWalk) walk = {.rest = kept};
    while (tp_kept_next(&walk, TP_KEPT_COMPONENT)) {
        /* The store may have adopted the type since, and the entity been given one. */
        const TpType *type = tp_store_find_type(store, walk.key);
        if (!type || !tp_get_id(writer->world, entity, type->id, type->size))
            g_ptr_array_add(writer->components, g_strdup(walk.json));
    }
    tp_sort_texts(writer->components);
}

void tp_writer_describe(TpWriter *writer, TpEntity entity)
{
    prepare(writer);
    GString *head = writer->head;
    TpOrigin *origin = &writer->origin;
    bool is_linked = writer->prefabs &&
                     tp_origin_find(writer->prefabs, writer->world, entity, origin) &&
                     is_there(writer, origin->instance);
    writer->is_instance = is_linked && origin->instance == entity;
    writer->is_part = is_linked && origin->instance != entity;

    if (entity != writer->tree) {
        tp_json_write_key(head, "id");
        tp_json_write_string(head, look_up_id(writer, entity));
    }
    size_t only_id = head->len;
    const char *name = tp_name(writer->world, entity);
    const char *base_name = is_linked ? tp_name(origin->prefab->world, origin->part) : "";
    if (writer->every_field || strcmp(name, base_name) != 0) {
        tp_json_write_key(head, "name");
        tp_json_write_string(head, name);
    }
    if (entity != writer->tree)
        describe_place(writer, entity);
    if (writer->is_instance) {
        tp_json_write_key(head, "prefab");
        tp_json_write_string(head, origin->prefab->path);
    }

    const char *kept = writer->without_kept ? "" : tp_kept_get(writer->world, entity);
    if (is_linked)
        describe_removed(writer, entity, kept);
    /* In a prefab, an unknown member would be taken for a component. */
    g_auto(TpKeptWalk) walk = {.rest = writer->tree ? "" : kept};
    while (tp_kept_next(&walk, TP_KEPT_MEMBER))
        append_item(head, walk.json);

    describe_components(writer, entity, kept);
    writer->is_implied = writer->is_part && head->len == only_id && writer->components->len == 0;
}

void tp_writer_write_open_line(const TpWriter *writer, GString *out)
{
    g_string_append_printf(out, "{%s, \"components\": {", writer->head->str);
    for (unsigned i = 0; i < writer->components->len; i++)
        append_item(out, writer->components->pdata[i]);
    g_string_append_c(out, '}');
}

GPtrArray *tp_writer_removed_parts(TpWriter *writer)
{
    GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);
    const TpPrefab *prefab = writer->origin.prefab;
    for (unsigned i = 1; writer->is_instance && i < prefab->parts->len; i++) {
        TpEntity part = g_array_index(prefab->parts, TpEntity, i);
        if (is_there(writer, tp_origin_copy(part, &writer->origin)) ||
            !is_there(writer, tp_origin_copy(tp_parent(prefab->world, part), &writer->origin)))
            continue;
        g_autofree char *id = tp_origin_id(&writer->origin, part);
        g_ptr_array_add(ids, g_strdup(relative_id(writer, id)));
    }
    return ids;
}
