/* The names of zones and counters. They are the process's, and are never freed, so an id can be
 * kept in a static variable, also across a closed and reopened ring. */
#include "ring.h"

#include <tephra/log.h>

#define OTHER (TP_PROFILE_MAX_NAMES - 1)

static struct {
    GMutex mutex;
    GHashTable *ids; /* "KIND NAME\nFILE" -> id */
    TpSharedZoneName all[TP_PROFILE_MAX_NAMES];
    _Atomic unsigned highest;
    _Atomic bool moved; /* a line has changed since the last publishing */
} names;

/* Cuts between characters. */
static void copy_text(char *to, size_t size, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    size_t length = MIN(strlen(valid), size - 1);
    while ((valid[length] & 0xc0) == 0x80)
        length--;
    g_strlcpy(to, valid, length + 1);
}

static TpZoneId add(TpZoneKind kind, const char *name, const char *file, unsigned line)
{
    TpSharedZoneName *added = &names.all[names.highest + 1];
    added->kind = kind;
    added->line = line;
    copy_text(added->name, sizeof added->name, name);
    if (strlen(file) < sizeof added->file)
        strcpy(added->file, file);
    return ++names.highest;
}

TpZoneId tp_zone_id(TpZoneKind kind, const char *name, const char *file, unsigned line)
{
    g_assert(kind <= TP_ZONE_COUNTER);
    name = name ?: "(null)";
    file = file ?: "";
    g_autofree char *key = g_strdup_printf("%d %s\n%s", kind, name, file);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&names.mutex);
    names.ids = names.ids ?: g_hash_table_new(g_str_hash, g_str_equal);
    TpZoneId id = GPOINTER_TO_UINT(g_hash_table_lookup(names.ids, key));
    if (id) {
        if (atomic_exchange(&names.all[id].line, line) != line)
            names.moved = true;
        return id;
    }
    if (names.highest + 1 < OTHER) {
        id = add(kind, name, file, line);
        g_hash_table_insert(names.ids, g_steal_pointer(&key), GUINT_TO_POINTER(id));
        return id;
    }
    if (names.highest < OTHER) {
        tp_log_warning(
            "the profiler has room for %d names: '%s' and all later ones are \"(other)\"",
            OTHER - 1, name);
        add(TP_ZONE_FUNCTION, "(other)", "", 0);
    }
    return OTHER;
}

unsigned tp_zone_names_count(void)
{
    return names.highest + 1;
}

void tp_zone_names_publish(TpProfileRing *ring)
{
    unsigned count = tp_zone_names_count();
    unsigned published = ring->name_count;
    bool moved = atomic_exchange(&names.moved, false);
    for (unsigned id = moved ? 0 : published; id < count; id++) {
        TpSharedZoneName *shared = &ring->names[id];
        shared->line = names.all[id].line;
        if (id < published)
            continue;
        shared->kind = names.all[id].kind;
        strcpy(shared->name, names.all[id].name);
        strcpy(shared->file, names.all[id].file);
    }
    ring->name_count = count;
}
