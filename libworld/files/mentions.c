/* Files are scanned, not parsed and written again, so that a move changes the names in them and
 * leaves their layout and comments alone. */
#include "kept.h"
#include "prefabs.h"
#include <tephra/source.h>

#include <string.h>
#include <tephra/field-path.h>
#include <tephra/mentions.h>

static bool may_mention(const TpField *field)
{
    return field->kind == TP_KIND_ASSET ||
           (field->kind == TP_KIND_TEXT && field->control != TP_CONTROL_LINES);
}

/* Of the members of scenes, prefabs, clips and animators that are no component's fields. */
static const char *sort_of_key(const char *owner, const char *key)
{
    return tp_names_equal(key, "prefab")                                             ? "prefab"
           : tp_names_equal(key, "cells")                                            ? "cells"
           : !owner && tp_names_equal(key, "texture")                                ? "texture"
           : owner && tp_names_equal(owner, "states") && tp_names_equal(key, "clip") ? "clip"
                                                                                     : NULL;
}

/* `value` belongs to the member `key` of something that is called `owner`. Both may be NULL. */
static char *rename_value(const TpStore *store, const TpRenaming *renaming, const char *owner,
                          const char *key, const char *value)
{
    const TpType *type = owner ? tp_store_find_type(store, owner) : NULL;
    const TpField *field = type && key ? tp_type_find_field(type, key) : NULL;
    if (field)
        return may_mention(field) ? renaming->rename(renaming->context, field->asset, value) : NULL;
    if (!key || tp_names_find("id|name|type|parent|part", key) >= 0)
        return NULL;
    if (strcmp(key, "kept") == 0)
        return tp_mentions_rename_in_json(store, value, renaming);
    return renaming->rename(renaming->context, sort_of_key(owner, key), value);
}

/* Texts */

/* A copy of a text that is made only once something in it is replaced. */
typedef struct {
    const char *copied; /* up to here */
    GString *out;
} Splice;

static GString *cut(Splice *splice, const char *start, const char *end)
{
    if (!splice->out)
        splice->out = g_string_new(NULL);
    g_string_append_len(splice->out, splice->copied, start - splice->copied);
    splice->copied = end;
    return splice->out;
}

static char *finish(Splice *splice)
{
    return splice->out ? g_string_free(g_string_append(splice->out, splice->copied), false) : NULL;
}

static const char *past(const char *at, const char *ending)
{
    const char *found = strstr(at, ending);
    return found ? found + strlen(ending) : at + strlen(at);
}

static const char *past_json_string(const char *quote)
{
    const char *at = quote + 1;
    while (*at && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
}

static char *decode_json_string(const char *start, const char *end)
{
    if (end - start >= 2 && !memchr(start, '\\', end - start))
        return g_strndup(start + 1, end - start - 2);
    g_autoptr(JsonNode) node = tp_json_from_text(start, end - start, NULL);
    return g_strdup(tp_json_string(node) ?: "");
}

static bool is_member(char **key, const char *owner, const char *name)
{
    return key[-1] && *key && tp_names_equal(key[-1], owner) && tp_names_equal(*key, name);
}

char *tp_mentions_rename_in_json(const TpStore *store, const char *text, const TpRenaming *renaming)
{
    /* The present member of each object that is open, after two for what lies outside them. */
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(keys, 2);
    Splice splice = {text};
    TpFieldPath keyed = {0}; /* by the track of a clip that is open */
    for (const char *at = text; *(at += strcspn(at, "\"{}/"));) {
        const char *start = at++;
        if (*start == '{') {
            g_ptr_array_add(keys, NULL);
        } else if (*start == '}') {
            g_ptr_array_set_size(keys, MAX((int)keys->len - 1, 2));
            keyed.field = keys->len > 3 ? keyed.field : NULL;
        } else if (*start == '/') {
            at = *at == '/' ? past(at, "\n") : *at == '*' ? past(at + 1, "*/") : at;
        } else {
            at = past_json_string(start);
            g_autofree char *string = decode_json_string(start, at);
            char **key = (char **)&keys->pdata[keys->len - 1];
            if (at[strspn(at, " \t\r\n")] == ':') {
                g_free(*key);
                *key = g_steal_pointer(&string);
                continue;
            }
            if (is_member(key, "tracks", "field"))
                tp_field_path_parse_any(store, string, &keyed, NULL);
            g_autofree char *renamed =
                keyed.field && is_member(key, "keys", "value")
                    ? rename_value(store, renaming, keyed.type->name, keyed.field->name, string)
                    : rename_value(store, renaming, key[-1], *key, string);
            if (renamed)
                tp_json_write_string(cut(&splice, start, at), renamed);
        }
    }
    return finish(&splice);
}

static void take_attribute(GMarkupParseContext *context, const char *element, const char **names,
                           const char **values, void *value, GError **error)
{
    *(char **)value = g_strdup(values[0]);
}

static char *decode_xml_value(const char *start, const char *end)
{
    char *value = NULL;
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&(GMarkupParser){take_attribute}, 0, &value, NULL);
    g_autofree char *element = g_strdup_printf("<a b=%.*s/>", (int)(end - start), start);
    g_markup_parse_context_parse(context, element, -1, NULL);
    return value;
}

/* A list's items stand between commas or spaces, and are renamed one by one. */
static char *rename_attribute(const TpStore *store, const TpRenaming *renaming, const char *element,
                              const char *name, const char *value)
{
    const TpType *type = tp_store_find_type(store, element);
    const TpField *field = type ? tp_type_find_field(type, name) : NULL;
    if (!field || field->shape == TP_SHAPE_SINGLE)
        return rename_value(store, renaming, element, name, value);

    const char *marks = value[0] == '[' ? "\"" : strpbrk(value, ",|") ? ",|" : " \t\r\n";
    Splice splice = {value};
    for (const char *at = value; *(at += strspn(at, marks));) {
        const char *start = at;
        at += strcspn(at, marks);
        g_autofree char *item = g_strstrip(g_strndup(start, at - start));
        g_autofree char *renamed = rename_value(store, renaming, element, name, item);
        if (renamed)
            g_string_append(cut(&splice, start, at), renamed);
    }
    return finish(&splice);
}

/* `at` is just inside a tag. Returns where its attributes end. */
static const char *rename_in_tag(const TpStore *store, const TpRenaming *renaming, const char *at,
                                 Splice *splice)
{
    g_autofree char *element = g_strndup(at, strcspn(at, " \t\r\n/>"));
    at += strlen(element);
    for (const char *quote; *(quote = at + strcspn(at, "\"'>")) && *quote != '>';) {
        g_autofree char *name = g_strstrip(g_strndup(at, strcspn(at, "=\"'")));
        at = past(quote + 1, (char[]){*quote, '\0'});
        g_autofree char *value = decode_xml_value(quote, at);
        g_autofree char *renamed =
            value ? rename_attribute(store, renaming, element, name, value) : NULL;
        g_autofree char *escaped = renamed ? g_markup_escape_text(renamed, -1) : NULL;
        if (escaped)
            g_string_append(cut(splice, quote + 1, at - 1), escaped);
    }
    return at;
}

static char *rename_in_xml(const TpStore *store, const char *text, const TpRenaming *renaming)
{
    Splice splice = {text};
    for (const char *at = text; (at = strchr(at, '<'));) {
        at = g_str_has_prefix(at, "<!--") ? past(at, "-->")
                                          : rename_in_tag(store, renaming, at + 1, &splice);
    }
    return finish(&splice);
}

char *tp_mentions_rename(const TpStore *store, const char *path, const char *text,
                         const TpRenaming *renaming)
{
    const char *extension = strrchr(path, '.');
    return extension && g_ascii_strcasecmp(extension, ".xml") == 0
               ? rename_in_xml(store, text, renaming)
               : tp_mentions_rename_in_json(store, text, renaming);
}

char *tp_mentions_decode(GBytes *contents)
{
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    g_autoptr(GBytes) text = tp_source_decode(contents, "", ignored);
    return text ? g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text)) : NULL;
}

/* Worlds */

typedef struct {
    TpStore *store;
    const TpRenaming *renaming;
    const TpType *type;
    const TpField *field;
    bool fits;
} Visit;

static bool rename_texts(Visit *visit, TpText *texts, size_t count)
{
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        const char *key = visit->type->id == TP_ID(TpKept) ? "kept" : visit->field->name;
        g_autofree char *renamed = rename_value(visit->store, visit->renaming, visit->type->name,
                                                key, tp_text_string(visit->store, texts[i]));
        TpText made = renamed ? tp_text(visit->store, renamed) : (TpText){0};
        visit->fits &= !renamed || made.handle;
        if (made.handle)
            texts[i] = made;
        changed |= made.handle != 0;
    }
    return changed;
}

static void rename_member(Visit *visit, void *member)
{
    if (visit->field->shape != TP_SHAPE_LIST) {
        rename_texts(visit, member, visit->field->count);
        return;
    }
    size_t size;
    const void *items = tp_list_items(visit->store, *(TpList *)member, &size);
    g_autofree TpText *texts = g_memdup2(items, size);
    if (!rename_texts(visit, texts, size / sizeof *texts))
        return;
    TpList made = tp_list(visit->store, texts, size);
    visit->fits &= made.handle != 0;
    if (made.handle)
        *(TpList *)member = made;
}

static bool rename_in_world(TpWorld *world, const TpRenaming *renaming)
{
    Visit visit = {tp_world_store(world), renaming, .fits = true};
    for (unsigned id = 1; id <= tp_store_type_count(visit.store); id++) {
        const TpType *type = visit.type = tp_store_type(visit.store, id);
        if (type->flags & TP_TYPE_HIDDEN && id != TP_ID(TpKept) && id != TP_ID(TpPrefabLink))
            continue;
        for (visit.field = type->fields; visit.field < type->fields + type->field_count;
             visit.field++) {
            if (!may_mention(visit.field))
                continue;
            for (TpRows rows = tp_query(world, .with = {id}); tp_rows_next(&rows);) {
                char *column = tp_column_id(&rows, id);
                for (size_t row = 0; row < rows.count; row++)
                    rename_member(&visit, column + row * type->size + visit.field->offset);
            }
        }
    }
    return visit.fits;
}

static void rename_path(char **path, const char *sort, const TpRenaming *renaming)
{
    char *renamed = *path ? renaming->rename(renaming->context, sort, *path) : NULL;
    if (renamed) {
        g_free(*path);
        *path = renamed;
    }
}

static void rename_in_sources(const TpStore *store, GHashTable *sources, const TpRenaming *renaming)
{
    g_autoptr(GList) paths = g_hash_table_get_keys(sources);
    g_autoptr(GList) contents = g_hash_table_get_values(sources);
    g_hash_table_steal_all(sources);
    for (GList *path = paths, *bytes = contents; path; path = path->next, bytes = bytes->next) {
        g_autofree char *text = tp_mentions_decode(bytes->data);
        char *renamed = text ? tp_mentions_rename(store, path->data, text, renaming) : NULL;
        if (renamed) {
            g_bytes_unref(bytes->data);
            bytes->data = g_bytes_new_take(renamed, strlen(renamed));
        }
        rename_path((char **)&path->data, "prefab", renaming);
        g_hash_table_insert(sources, path->data, bytes->data);
    }
}

/* Editions may share their sources. */
static void rename_in_editions(const TpPrefabs *prefabs, const TpRenaming *renaming)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) all =
        g_list_prepend(g_hash_table_get_values(prefabs->editions), prefabs->sources);
    for (GList *each = all; each; each = each->next) {
        if (g_hash_table_add(seen, each->data))
            rename_in_sources(prefabs->store, each->data, renaming);
    }
}

bool tp_mentions_rename_in_scene(TpScene *scene, const TpRenaming *renaming)
{
    rename_path(&scene->path, "scene", renaming);
    rename_path(&scene->sand.cells, "cells", renaming);

    TpPrefabs *prefabs = scene->prefabs;
    g_autoptr(GList) loaded = g_hash_table_get_values(prefabs->by_path);
    g_hash_table_steal_all(prefabs->by_path);
    g_hash_table_remove_all(prefabs->spellings);
    for (GList *each = loaded; each; each = each->next) {
        TpPrefab *prefab = each->data;
        rename_path(&prefab->path, "prefab", renaming);
        g_hash_table_replace(prefabs->by_path, prefab->path, prefab);
    }
    rename_in_editions(prefabs, renaming);
    bool fits = rename_in_world(scene->world, renaming);
    return (!prefabs->templates || rename_in_world(prefabs->templates, renaming)) && fits;
}
