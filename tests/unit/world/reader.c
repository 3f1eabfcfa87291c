#include "components.h"
#include "ecs/storage.h"
#include <sys/wait.h>
#include <tephra/json.h>
#include <tephra/reader-columns.h>
#include <tephra/reader-views.h>
#include <unistd.h>

static TpReader *reader_of(TpWorld *world)
{
    GError *error = NULL;
    TpReader *reader = tp_reader_new(tp_store_fd(tp_world_store(world)), &error);
    g_assert_no_error(error);
    return reader;
}

static const TpListed *row_at(const TpListing *listing, guint index)
{
    g_assert_cmpuint(index, <, listing->rows->len);
    return &g_array_index(listing->rows, TpListed, index);
}

static void test_types_describe_themselves(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    g_autoptr(TpReader) reader = reader_of(world);
    const TpType *health = tp_reader_find_type(reader, "Health");
    const TpField *points = &health->fields[0];
    g_assert_cmpstr(points->name, ==, "points");
    g_assert_cmpstr(points->unit, ==, "hp");
    g_assert_cmpstr(points->help, ==, "What is left");
    g_assert_null(points->choices);
    g_assert_true(points->kind == TP_KIND_INT32 && points->min == -5 && points->max == 1e6);
    g_assert_cmpint(((const Health *)health->defaults)->points, ==, 100);

    g_assert_null(tp_reader_find_type(reader, "Late"));
    TpType late = {.name = "Late"};
    g_assert_true(tp_store_adopt(tp_world_store(world), &late, NULL, NULL));
    g_assert_cmpuint(tp_reader_find_type(reader, "Late")->id, ==, late.id);
}

static void test_entity(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    g_autoptr(TpReader) reader = reader_of(world);
    TpStore *store = tp_world_store(world);
    /* Past what the file held when the reader mapped it. */
    tp_create_many(world, TP_TYPES(TP_ID(Large)), 1000, NULL);
    TpEntity parent = tp_create(world, NULL);
    TpEntity entity = tp_create(world, TP_TYPES(TP_ID(Enemy)));
    tp_set_entity_id(world, entity, "e", NULL);
    tp_set_name(world, entity, "<b>\"");
    tp_set_parent(world, entity, parent, NULL);
    TpText lines[] = {tp_text(store, "one"), tp_text(store, "two")};
    *tp_add(world, entity, Label) = (Label){{0}, tp_list(store, lines, sizeof lines), entity};

    g_autoptr(JsonNode) json = NULL;
    g_assert_cmpint(tp_reader_entity(reader, tp_world_id(world), entity, &json), ==, TP_READ_OK);
    g_autoptr(GString) text = g_string_new(NULL);
    tp_json_write(text, json);
    g_assert_cmpstr(text->str, ==,
                    "{\"id\": \"e\", \"name\": \"<b>\\\"\", \"parent\": \"@1000.1\", "
                    "\"components\": {\"Label\": {\"caption\": \"\", \"lines\": [\"one\", "
                    "\"two\"], \"target\": \"e\"}, \"Enemy\": {}}}");

    JsonNode *none;
    g_assert_cmpint(tp_reader_entity(reader, 99, entity, &none), ==, TP_READ_GONE);
    tp_destroy(world, parent);
    g_assert_cmpint(tp_reader_entity(reader, tp_world_id(world), entity, &none), ==, TP_READ_GONE);
}

static void test_changes(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    g_autoptr(TpReader) reader = reader_of(world);
    uint32_t id = tp_world_id(world);
    TpEntity entities[3];
    tp_create_many(world, NULL, 3, entities);
    g_autoptr(TpListing) all = NULL;
    g_assert_cmpint(tp_reader_list(reader, id, &all), ==, TP_READ_OK);
    g_assert_cmpuint(all->rows->len, ==, 3);

    tp_set_name(world, entities[0], "renamed");
    tp_destroy(world, entities[1]);
    tp_set_parent(world, entities[2], entities[0], NULL);
    g_autoptr(TpListing) changes = NULL;
    g_assert_cmpint(tp_reader_changes(reader, id, all->position, &changes), ==, TP_READ_OK);
    g_assert_cmpstr(row_at(changes, 0)->name, ==, "renamed");
    g_assert_true(row_at(changes, 1)->gone && row_at(changes, 1)->entity == entities[1]);
    g_assert_cmpuint(row_at(changes, 2)->parent, ==, entities[0]);

    g_autoptr(GString) text = g_string_new(NULL);
    tp_listing_write(changes, text);
    g_autoptr(JsonNode) json = tp_json_from_text(text->str, -1, NULL);
    g_autoptr(TpListing) sent = tp_listing_from_json(json);
    g_assert_cmpuint(sent->position, ==, changes->position);
    g_assert_cmpuint(row_at(sent, 2)->parent, ==, entities[0]);
    g_assert_cmpstr(row_at(sent, 0)->name, ==, "renamed");

    tp_create_many(world, NULL, TP_CHANGE_RING + 1, NULL);
    TpListing *none;
    g_assert_cmpint(tp_reader_changes(reader, id, changes->position, &none), ==, TP_READ_OVERRUN);
}

static void test_busy(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    g_autoptr(TpReader) reader = reader_of(world);
    g_autoptr(TpWorld) other = tp_world_new(tp_world_store(world), NULL);
    g_autoptr(TpListing) listing = NULL;
    tp_world_begin_write(world);
    g_assert_cmpint(tp_reader_list(reader, tp_world_id(world), &listing), ==, TP_READ_BUSY);
    g_assert_cmpint(tp_reader_list(reader, tp_world_id(other), &listing), ==, TP_READ_OK);
    tp_world_end_write(world);
}

static void test_other_version(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    ((TpArenaHeader *)world->base)->version = 41;
    g_autoptr(GError) error = NULL;
    g_assert_null(tp_reader_new(tp_store_fd(tp_world_store(world)), &error));
    g_assert_error(error, TP_ERROR, TP_ERROR_VERSION);
    g_assert_nonnull(strstr(error->message, "version 41, and this tool reads version 1"));
}

/* In each write the entity's name, caption and health all become the same number, while rows move
 * and texts are collected around it. */
static void churn_until_exit(TpWorld *world, TpEntity entity, pid_t reader)
{
    int status;
    TpStore *store = tp_world_store(world);
    for (int round = 1; round % 64 || waitpid(reader, &status, WNOHANG) == 0; round++) {
        char number[16];
        g_snprintf(number, sizeof number, "%d", round % 1000000);
        TpEntity others[20];
        tp_world_begin_write(world);
        tp_set_name(world, entity, number);
        tp_create_many(world, TP_TYPES(TP_ID(Health), TP_ID(Label)), 20, others);
        tp_remove(world, entity, Health);
        tp_get(world, entity, Label)->caption = tp_text(store, number);
        tp_set_id(world, entity, TP_ID(Health), &(Health){round % 1000000});
        tp_destroy_many(world, others, 20);
        tp_world_end_write(world);
        if (round % 16 == 0)
            tp_store_collect(store, true);
        if (round % 256 == 0)
            g_usleep(50);
    }
    g_assert_cmpint(status, ==, 0);
}

static JsonNode *field_of(JsonNode *entity, const char *component, const char *field)
{
    return tp_json_member(tp_json_member(tp_json_member(entity, "components"), component), field);
}

static void read_while_churned(TpReader *reader, uint32_t world, TpEntity entity)
{
    unsigned wanted = g_test_slow() ? 2000000 : 5000;
    int64_t last = -1;
    for (unsigned distinct = 0, reads = 0; distinct < 20 || reads < wanted; reads++) {
        g_autoptr(JsonNode) json = NULL;
        TpReadResult result = tp_reader_entity(reader, world, entity, &json);
        if (result == TP_READ_BUSY)
            continue;
        g_assert_cmpint(result, ==, TP_READ_OK);
        const char *name = tp_json_string(tp_json_member(json, "name"));
        int64_t points = json_node_get_int(field_of(json, "Health", "points"));
        g_assert_cmpint(g_ascii_strtoll(name, NULL, 10), ==, points);
        g_assert_cmpstr(tp_json_string(field_of(json, "Label", "caption")), ==, name);
        distinct += points != last;
        last = points;
    }
}

/* The reader is a process of its own. */
static void test_never_torn(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpEntity entity = tp_create(world, TP_TYPES(TP_ID(Health), TP_ID(Label)));
    tp_set_name(world, entity, "100");
    tp_get(world, entity, Label)->caption = tp_text(tp_world_store(world), "100");
    pid_t reader = fork();
    g_assert_cmpint(reader, >=, 0);
    if (reader == 0) {
        read_while_churned(reader_of(world), tp_world_id(world), entity);
        _exit(0);
    }
    churn_until_exit(world, entity, reader);
}

/* What a reader sees in the middle of a write is as good as rubbish, and must not crash it. */
static void test_rubbish(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    g_autoptr(TpReader) reader = reader_of(world);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    TpEntity entity = tp_create(world, TP_TYPES(TP_ID(Label), TP_ID(Health)));
    tp_set_parent(world, entity, tp_create(world, NULL), NULL);
    const TpArchetype *archetype = tp_home_of(world, tp_record_of(world, entity))->archetype;
    const struct {
        void *start;
        int size;
    } targets[] = {
        {world->shared, sizeof *world->shared},
        {world->head.records, 2 * sizeof(TpRecord)},
        {archetype->last, sizeof *archetype->last},
        {archetype->shared, sizeof *archetype->shared},
        {world->base + archetype->shared->columns, 4 * sizeof(TpSharedColumn)},
        {tp_get(world, entity, Label), sizeof(Label)},
        {tp_get(world, entity, TpIdentity), sizeof(TpIdentity)},
    };
    uint32_t id = tp_world_id(world);
    unsigned refused = 0;
    for (int round = 0; round < 3000; round++) {
        int target = g_rand_int_range(random, 0, G_N_ELEMENTS(targets));
        uint8_t *byte =
            (uint8_t *)targets[target].start + g_rand_int_range(random, 0, targets[target].size);
        uint8_t before = *byte;
        *byte = g_rand_int(random);
        g_autoptr(JsonNode) json = NULL;
        g_autoptr(TpListing) changes = NULL;
        refused += tp_reader_entity(reader, id, entity, &json) != TP_READ_OK;
        tp_reader_changes(reader, id, 0, &changes);
        *byte = before;
    }
    g_assert_cmpuint(refused, >, 300);
}

static void test_columns(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    g_autoptr(TpReader) reader = reader_of(world);
    const TpTypeId *wanted = TP_TYPES(TP_ID(Enemy), TP_ID(Health));
    for (int i = 0; i < 30000; i++) {
        TpEntity entity = tp_create(world, i % 3 ? wanted : TP_TYPES(TP_ID(Health)));
        tp_get(world, entity, Health)->points = i;
        if (i % 3 == 2)
            tp_add(world, entity, Label);
        if (i >= 27000)
            tp_destroy(world, entity);
    }
    g_autoptr(GArray) entities = g_array_new(false, false, sizeof(TpEntity));
    g_autoptr(GByteArray) tags = g_byte_array_new();
    g_autoptr(GByteArray) healths = g_byte_array_new();
    GByteArray *values[] = {tags, healths};
    uint32_t id = tp_world_id(world);
    for (int round = 0; round < 2; round++)
        g_assert_cmpint(tp_reader_columns(reader, id, wanted, entities, values), ==, TP_READ_OK);
    g_assert_cmpuint(entities->len, ==, 18000);
    g_assert_cmpuint(tags->len + healths->len, ==, 18000 * sizeof(Health));
    for (guint i = 0; i < entities->len; i++) {
        const Health *live = tp_get(world, g_array_index(entities, TpEntity, i), Health);
        g_assert_cmpint(((const Health *)healths->data)[i].points, ==, live->points);
    }
    tp_world_begin_write(world);
    g_assert_cmpint(tp_reader_columns(reader, id, wanted, entities, values), ==, TP_READ_BUSY);
    tp_world_end_write(world);
}

static void test_pieces_and_places(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    g_autoptr(TpReader) reader = reader_of(world);
    uint32_t id = tp_world_id(world);
    enum {
        COUNT = 9000,
        KEPT = 100
    };
    g_autofree TpEntity *enemies = g_new(TpEntity, COUNT);
    tp_create_many(world, TP_TYPES(TP_ID(Enemy), TP_ID(Transform)), COUNT, enemies);
    TpEntity last = tp_create(world, NULL);
    /* The chunks that this drops are still in the world's table. */
    tp_destroy_many(world, enemies + KEPT, COUNT - KEPT);
    g_autoptr(GArray) having = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_assert_cmpint(tp_reader_having(reader, id, TP_ID(Enemy), having), ==, TP_READ_OK);
    g_assert_cmpuint(having->len, ==, KEPT);

    g_autoptr(TpListing) piece = NULL;
    uint32_t slots;
    tp_reader_list_slots(reader, id, KEPT - 1, UINT32_MAX, &piece, &slots);
    g_assert_cmpuint(slots, ==, COUNT + 1);
    g_assert_cmpuint(piece->rows->len, ==, 2);
    g_assert_cmpuint(row_at(piece, 1)->entity, ==, last);

    *tp_get(world, enemies[0], Transform) = (Transform){{5, 0}, {2, -1}, 30};
    tp_set_parent(world, last, enemies[0], NULL);
    tp_set_parent(world, enemies[1], last, NULL);
    TpPlace places[3];
    tp_reader_places(reader, id, (TpEntity[]){enemies[1], last, enemies[KEPT]}, 3, places);
    Transform expected = tp_world_transform(world, last);
    g_assert_cmpmem(&places[0].parent, sizeof expected, &expected, sizeof expected);
    g_assert_true(places[1].alive && !places[1].has_transform && !places[2].alive);

    uint64_t hashes[3];
    for (unsigned i = 0; i < G_N_ELEMENTS(hashes); i++) {
        tp_get(world, enemies[1], Transform)->rotation = (float)(i % 2);
        tp_reader_fingerprint(reader, id, enemies[1], &hashes[i]);
    }
    g_assert_true(hashes[0] != hashes[1] && hashes[0] == hashes[2]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/reader/types", test_types_describe_themselves);
    g_test_add_func("/reader/entity", test_entity);
    g_test_add_func("/reader/changes", test_changes);
    g_test_add_func("/reader/columns", test_columns);
    g_test_add_func("/reader/pieces-and-places", test_pieces_and_places);
    g_test_add_func("/reader/busy", test_busy);
    g_test_add_func("/reader/other-version", test_other_version);
    g_test_add_func("/reader/never-torn", test_never_torn);
    g_test_add_func("/reader/rubbish", test_rubbish);
    return g_test_run();
}
