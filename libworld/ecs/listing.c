/* Lists of entities from the arena: all of a world's, or those in its ring of changes. The ring
 * holds only handles. Their present state is read with them, so a list needs no replay of events
 * and cannot drift from the world. */
#include "ecs/reader-private.h"
#include <inttypes.h>
#include <tephra/json.h>
#include <tephra/reader-views.h>

/* Rows between two looks at the sequence. */
#define CHECK_INTERVAL 256

typedef struct {
    TpListing *listing;
    GString *scratch;
    uint64_t since;
    uint32_t first, end; /* of the slots to list */
    uint32_t slots;      /* that the world has */
} Output;

static TpListing *listing_new(void)
{
    TpListing *listing = g_new0(TpListing, 1);
    listing->rows = g_array_new(FALSE, FALSE, sizeof(TpListed));
    listing->texts = g_string_chunk_new(16384);
    return listing;
}

void tp_listing_free(TpListing *listing)
{
    if (!listing)
        return;
    g_array_unref(listing->rows);
    g_string_chunk_free(listing->texts);
    g_free(listing);
}

/* A name that gameplay code set may be any bytes, and widgets want UTF-8. */
static const char *keep_text(TpListing *listing, const char *text)
{
    if (!text || !text[0])
        return "";
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    return g_string_chunk_insert(listing->texts, mended ? mended : text);
}

static void add_gone(TpListing *listing, TpEntity entity)
{
    TpListed row = {.entity = entity, .id = "", .name = "", .gone = true};
    g_array_append_val(listing->rows, row);
}

static void add_alive(TpAttempt *attempt, Output *output, TpEntity entity, const TpFoundRow *found)
{
    TpListing *listing = output->listing;
    TpStanding standing = tp_attempt_standing(attempt, found);
    const TpIdentity *identity = &standing.identity;
    TpListed row = {.entity = entity, .parent = standing.link.parent, .order = identity->order};
    row.id = keep_text(listing, tp_attempt_id(attempt, entity, identity, output->scratch));
    row.name = keep_text(listing, tp_attempt_blob(attempt, identity->name.handle, output->scratch));
    g_array_append_val(listing->rows, row);
}

static void start_afresh(const TpAttempt *attempt, TpListing *listing)
{
    g_array_set_size(listing->rows, 0);
    g_string_chunk_clear(listing->texts);
    listing->position = attempt->world.change_count;
}

static TpReadResult attempt_list(TpAttempt *attempt, void *context)
{
    Output *output = context;
    start_afresh(attempt, output->listing);
    output->slots = attempt->world.record_count;
    for (uint32_t slot = output->first; slot < MIN(output->end, output->slots); slot++) {
        if (slot % CHECK_INTERVAL == 0 && !tp_attempt_holds(attempt))
            break;
        TpFoundRow found;
        TpEntity entity = tp_attempt_slot(attempt, slot, &found);
        if (entity)
            add_alive(attempt, output, entity, &found);
    }
    return TP_READ_OK;
}

static TpReadResult attempt_changes(TpAttempt *attempt, void *context)
{
    Output *output = context;
    uint64_t end = attempt->world.change_count;
    if (end - output->since > TP_CHANGE_RING)
        return TP_READ_OVERRUN;
    start_afresh(attempt, output->listing);
    for (uint64_t change = output->since; change != end; change++) {
        TpEntity entity;
        TpOffset offset = attempt->world.changes + change % TP_CHANGE_RING * sizeof entity;
        tp_attempt_copy(attempt, &entity, offset, sizeof entity);
        TpFoundRow found;
        if (entity && tp_attempt_slot(attempt, (uint32_t)entity, &found) == entity)
            add_alive(attempt, output, entity, &found);
        else
            add_gone(output->listing, entity);
    }
    return TP_READ_OK;
}

static TpReadResult read_listing(TpReader *reader, uint32_t world,
                                 TpReadResult (*attempt)(TpAttempt *, void *), Output *output,
                                 TpListing **listing)
{
    g_autoptr(TpListing) fresh = listing_new();
    g_autoptr(GString) scratch = g_string_new(NULL);
    output->listing = fresh;
    output->scratch = scratch;
    TpReadResult result = tp_reader_try(reader, world, attempt, output);
    *listing = result == TP_READ_OK ? g_steal_pointer(&fresh) : NULL;
    return result;
}

TpReadResult tp_reader_list(TpReader *reader, uint32_t world, TpListing **listing)
{
    return read_listing(reader, world, attempt_list, &(Output){.end = UINT32_MAX}, listing);
}

TpReadResult tp_reader_list_slots(TpReader *reader, uint32_t world, uint32_t first, uint32_t count,
                                  TpListing **listing, uint32_t *slots)
{
    Output output = {.first = first, .end = first + MIN(count, UINT32_MAX - first)};
    TpReadResult result = read_listing(reader, world, attempt_list, &output, listing);
    *slots = output.slots;
    return result;
}

TpReadResult tp_reader_changes(TpReader *reader, uint32_t world, uint64_t position,
                               TpListing **listing)
{
    return read_listing(reader, world, attempt_changes, &(Output){.since = position}, listing);
}

/* As JSON: {"position": N, "rows": [entity, parent, order, id, name, entity, ...]}. The rows are
 * flat because json-glib pays dearly for each array. */

enum {
    ROW_ENTITY,
    ROW_PARENT,
    ROW_ORDER,
    ROW_ID,
    ROW_NAME,
    ROW_VALUES
};

void tp_listing_write(const TpListing *listing, GString *out)
{
    g_string_append_printf(out, "{\"position\": %" PRIu64 ", \"rows\": [", listing->position);
    for (guint i = 0; i < listing->rows->len; i++) {
        const TpListed *row = &g_array_index(listing->rows, TpListed, i);
        g_string_append_printf(out, "%s%llu,%llu,", i ? "," : "", row->entity, row->parent);
        tp_json_write_double(out, row->order);
        g_string_append_c(out, ',');
        tp_json_write_string(out, row->id);
        g_string_append_c(out, ',');
        tp_json_write_string(out, row->name);
    }
    g_string_append(out, "]}");
}

TpListing *tp_listing_from_json(JsonNode *json)
{
    g_autoptr(TpListing) listing = listing_new();
    JsonNode *rows = tp_json_member(json, "rows");
    if (!rows || !JSON_NODE_HOLDS_ARRAY(rows) ||
        !tp_json_unsigned(tp_json_member(json, "position"), &listing->position, NULL))
        return NULL;

    JsonArray *values = json_node_get_array(rows);
    for (guint at = 0; at + ROW_VALUES <= json_array_get_length(values); at += ROW_VALUES) {
        uint64_t entity, parent;
        TpListed row = {
            .id = keep_text(listing, tp_json_string(json_array_get_element(values, at + ROW_ID))),
            .name =
                keep_text(listing, tp_json_string(json_array_get_element(values, at + ROW_NAME))),
        };
        if (!tp_json_unsigned(json_array_get_element(values, at + ROW_ENTITY), &entity, NULL) ||
            !tp_json_unsigned(json_array_get_element(values, at + ROW_PARENT), &parent, NULL) ||
            !tp_json_number(json_array_get_element(values, at + ROW_ORDER), &row.order, NULL))
            return NULL;
        row.entity = entity;
        row.parent = parent;
        g_array_append_val(listing->rows, row);
    }
    return g_steal_pointer(&listing);
}
