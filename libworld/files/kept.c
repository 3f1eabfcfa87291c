/* Records of unknown data. JSON on one line holds no tab or newline, so those can part them, and
 * saving needs no parser. */
#include "kept.h"

#include <string.h>

TP_HIDDEN_COMPONENT(TpKept, TP_FIELD(records));

void tp_kept_append(GString *records, TpKeptSort sort, const char *key, const char *json)
{
    g_string_append_printf(records, "%c%s\t%s\n", sort, strpbrk(key, "\t\n") ? "" : key, json);
}

bool tp_kept_drop(GString *records, TpKeptSort sort, const char *key)
{
    g_autofree char *start = g_strdup_printf("%c%s\t", sort, key);
    size_t before = records->len;
    for (size_t at = 0; at < records->len;) {
        size_t length = MIN(strcspn(records->str + at, "\n") + 1, records->len - at);
        if (g_ascii_strncasecmp(records->str + at, start, strlen(start)) == 0)
            g_string_erase(records, (gssize)at, (gssize)length);
        else
            at += length;
    }
    return records->len < before;
}

const char *tp_kept_get(const TpWorld *world, TpEntity entity)
{
    const TpKept *kept = tp_get(world, entity, TpKept);
    return kept ? tp_text_string(tp_world_store(world), kept->records) : "";
}

bool tp_kept_set(TpWorld *world, TpEntity entity, const char *records)
{
    if (!*records)
        return tp_remove(world, entity, TpKept);
    TpKept kept = {tp_text(tp_world_store(world), records)};
    return kept.records.handle && tp_set_id(world, entity, TP_ID(TpKept), &kept);
}

bool tp_kept_next(TpKeptWalk *walk, TpKeptSort sort)
{
    for (const char *end; (end = strchr(walk->rest, '\n'));) {
        const char *start = walk->rest;
        const char *tab = memchr(start, '\t', end - start);
        walk->rest = end + 1;
        if (*start != (char)sort || !tab)
            continue;
        g_free(walk->key);
        walk->key = g_strndup(start + 1, end - start - 1);
        walk->key[tab - start - 1] = '\0';
        walk->json = walk->key + (tab - start);
        return true;
    }
    return false;
}

void tp_kept_walk_clear(TpKeptWalk *walk)
{
    g_clear_pointer(&walk->key, g_free);
}
