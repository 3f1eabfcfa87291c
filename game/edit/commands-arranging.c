/* Commands on several trees of entities at once: what a hierarchy does by drag and clipboard. */
#include "edit/handlers.h"

#include <string.h>
#include <tephra/arranging.h>

static GArray *read_tops(const TpCall *call, GError **error)
{
    g_autoptr(GArray) entities = tp_call_entities(call, error);
    return entities ? tp_entities_tops(call->stage->world, entities) : NULL;
}

/* One that is left out, null or "" is 0. */
static bool read_entity(const TpCall *call, const char *argument, TpEntity *entity, GError **error)
{
    JsonNode *node = tp_json_member(call->json, argument);
    const char *id = !node || JSON_NODE_HOLDS_NULL(node) ? "" : tp_json_string(node);
    if (!id)
        return tp_fail(error, TP_ERROR_INVALID, "%s: expected an entity's id or null", argument);
    *entity = *id ? tp_find_id(call->stage->world, id) : 0;
    return *entity || !*id ||
           tp_fail(error, TP_ERROR_NOT_FOUND, "%s: no entity has the id '%s'", argument, id);
}

/* An edit in which each entity is noted once, when it is first touched. */
typedef struct {
    TpCall *call;
    TpEdit *edit;
    GHashTable *noted; /* slots */
    GArray *made;      /* TpEntity: the tops of new trees */
} Arranging;

static Arranging begin(TpCall *call)
{
    return (Arranging){call, tp_call_begin_edit(call), g_hash_table_new(NULL, NULL),
                       g_array_new(false, false, sizeof(TpEntity))};
}

static bool finish(Arranging *arranging, bool made)
{
    g_autoptr(GArray) tops = arranging->made;
    TpCall *call = arranging->call;
    g_hash_table_unref(arranging->noted);
    if (!made)
        tp_destroy_many(call->stage->world, (const TpEntity *)tops->data, tops->len);
    else if (tops->len > 0)
        tp_call_answer_ids(call, tops);
    return tp_call_end_edit(call, arranging->edit, made);
}

static void note_change(TpEntity entity, void *context)
{
    Arranging *arranging = context;
    TpCall *call = arranging->call;
    if (g_hash_table_add(arranging->noted, GUINT_TO_POINTER((uint32_t)entity)))
        tp_scene_note_entity(call->game->scene, call->stage, arranging->edit, entity);
}

static bool read_destination(const TpCall *call, TpDestination *to, GError **error)
{
    *to = (TpDestination){.changing = note_change};
    if (!read_entity(call, "parent", &to->parent, error) ||
        !read_entity(call, "before", &to->next, error))
        return false;
    if (to->next && !tp_call_has(call, "parent"))
        to->parent = tp_parent(call->stage->world, to->next);
    return true;
}

static bool command_move(TpCall *call, GError **error)
{
    TpDestination to;
    g_autoptr(GArray) tops = read_tops(call, error);
    if (!tops || !read_destination(call, &to, error))
        return false;
    Arranging arranging = begin(call);
    to.context = &arranging;
    return finish(&arranging, tp_entities_move(call->stage->world, tops, &to, error));
}

static bool command_copy(TpCall *call, GError **error)
{
    g_autoptr(GArray) tops = read_tops(call, error);
    if (!tops)
        return false;
    tp_entities_copy(call->stage->world, tops, false,
                     g_string_append(call->result, "{\"entities\": "));
    g_string_append_c(call->result, '}');
    return true;
}

static char *new_id(const TpWorld *world)
{
    char id[TP_RANDOM_ID_LENGTH + 1];
    tp_draw_id(world, id);
    return g_strdup(id);
}

static bool paste(Arranging *arranging, JsonNode *copy, GError **error)
{
    TpCall *call = arranging->call;
    TpWorld *world = call->stage->world;
    g_autoptr(GArray) tops =
        tp_entities_paste(call->game->scene->scene, world, copy, new_id, error);
    for (guint i = 0; tops && i < tops->len; i++) {
        TpEntity top = g_array_index(tops, TpEntity, i);
        g_array_append_val(arranging->made, top);
        for (TpEntity each = top; each; each = tp_tree_next(world, top, each)) {
            g_hash_table_add(arranging->noted, GUINT_TO_POINTER((uint32_t)each));
            tp_scene_note_new_entity(call->game->scene, call->stage, arranging->edit, each);
        }
    }
    return tops != NULL;
}

/* "Crate" and "Crate 2" both give "Crate". */
static char *stem_of(const char *name)
{
    const char *space = strrchr(name, ' ');
    bool numbered = space && space[1] && !space[1 + strspn(space + 1, "0123456789")];
    return numbered ? g_strndup(name, space - name) : g_strdup(name);
}

/* Numbers the new tops whose names are in use. */
static void name_apart(TpWorld *world, GArray *tops)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) all = tp_world_entities(world);
    for (guint i = 0; i < all->len; i++) {
        char *name = (char *)tp_name(world, g_array_index(all, TpEntity, i));
        g_hash_table_insert(uses, name, GINT_TO_POINTER(g_hash_table_contains(uses, name)));
    }
    for (guint i = 0; i < tops->len; i++) {
        TpEntity top = g_array_index(tops, TpEntity, i);
        if (!*tp_name(world, top) || !g_hash_table_lookup(uses, tp_name(world, top)))
            continue;
        char *stem = stem_of(tp_name(world, top));
        unsigned number = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(numbers, stem)), 1);
        g_autoptr(GString) name = g_string_new(NULL);
        do
            g_string_printf(name, "%s %u", stem, ++number);
        while (g_hash_table_contains(uses, name->str));
        g_hash_table_insert(numbers, stem, GUINT_TO_POINTER(number));
        tp_set_name(world, top, name->str);
    }
}

static bool command_paste(TpCall *call, GError **error)
{
    TpDestination to;
    if (!read_destination(call, &to, error))
        return false;
    Arranging arranging = begin(call);
    to.context = &arranging;
    bool made = paste(&arranging, tp_json_member(call->json, "entities"), error) &&
                tp_entities_move(call->stage->world, arranging.made, &to, error);
    if (made)
        name_apart(call->stage->world, arranging.made);
    return finish(&arranging, made);
}

/* The copies of siblings stay together, after the last of their originals. */
static bool place_duplicates(Arranging *arranging, GArray *originals, GError **error)
{
    TpWorld *world = arranging->call->stage->world;
    g_autoptr(GArray) run = g_array_new(false, false, sizeof(TpEntity));
    for (guint i = 0; i < originals->len; i++) {
        TpEntity original = g_array_index(originals, TpEntity, i);
        TpEntity parent = tp_parent(world, original);
        g_array_append_val(run, g_array_index(arranging->made, TpEntity, i));
        if (i + 1 < originals->len &&
            tp_parent(world, g_array_index(originals, TpEntity, i + 1)) == parent)
            continue;
        TpDestination to = {parent, tp_entity_following(world, original), note_change, arranging};
        if (!tp_entities_move(world, run, &to, error))
            return false;
        g_array_set_size(run, 0);
    }
    return true;
}

static bool command_duplicate(TpCall *call, GError **error)
{
    g_autoptr(GArray) tops = read_tops(call, error);
    if (!tops)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    tp_entities_copy(call->stage->world, tops, true, text);
    g_autoptr(JsonNode) copy = tp_json_from_text(text->str, (gssize)text->len, error);
    if (!copy)
        return false;
    Arranging arranging = begin(call);
    bool made = paste(&arranging, copy, error) && place_duplicates(&arranging, tops, error);
    if (made)
        name_apart(call->stage->world, arranging.made);
    return finish(&arranging, made);
}

static const TpJsonArgument json_arguments[] = {
    {"ids", "A list of entities' ids"},
    {"parent", "The id of their parent; null or left out for none"},
    {"before", "The id of the sibling that they go before; left out, they go last"},
    {"entities", "What entity.copy gave"},
    {0},
};

static const TpCommand commands[] = {
    {"entity.move", command_move, TP_EDITS, "ids", "parent|before|world|merge",
     "Moves entities in the tree, and keeps their places in the world"},
    {"entity.duplicate", command_duplicate, TP_EDITS, "ids", "world|merge",
     "Copies entities and their descendants, next to the originals"},
    {"entity.copy", command_copy, 0, "ids", "world",
     "Gives entities and their descendants as entity.paste takes them"},
    {"entity.paste", command_paste, TP_EDITS, "entities", "parent|before|world|merge",
     "Creates what entity.copy gave, with new ids, at the same places in the world"},
};

TP_COMMAND_SET(arranging, commands, .json_arguments = json_arguments);
