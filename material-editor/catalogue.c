/* The copy is the built-in set with the game's texts over it. The arena says only that something
 * has changed, so all the texts are fetched again and those that differ applied: one question at a
 * time, and no answer counts that is older than the user's last edit. */
#include "catalogue.h"

#include "kit/fields/value-text.h"

#define FIRST_CHOICE "lava"

struct _TpCatalogue {
    GObject parent_instance;
    TpConnection *connection;
    TpMaterials *set;
    GtkStringList *names[TP_SORT_TAG + 1];
    JsonNode *files; /* the last answer to `material.files` */
    GArray *problems;

    char *chosen;
    char *wanted;

    GQueue spots;    /* a TpProblem for each edit that is on its way */
    GArray *refusal; /* none or one of them */
    bool asking;
    bool outdated; /* since the question was asked */
};

G_DEFINE_FINAL_TYPE(TpCatalogue, tp_catalogue, G_TYPE_OBJECT)

TpConnection *tp_catalogue_connection(TpCatalogue *self)
{
    return self->connection;
}

const TpMaterials *tp_catalogue_set(TpCatalogue *self)
{
    return self->set;
}

GtkStringList *tp_catalogue_names(TpCatalogue *self, TpSort sort)
{
    return self->names[sort];
}

bool tp_catalogue_is_unsaved(TpCatalogue *self, TpSort sort, const char *name)
{
    g_autofree char *key = tp_materials_key(sort, name);
    JsonNode *unsaved = tp_json_member(self->files, "unsaved");
    for (unsigned i = 0; i < tp_array_length(unsaved); i++) {
        if (g_strcmp0(tp_json_string(tp_array_item(unsaved, i)), key) == 0)
            return true;
    }
    return false;
}

/* The chosen material */

const char *tp_catalogue_chosen(TpCatalogue *self)
{
    return self->chosen;
}

static bool has_material(TpCatalogue *self, const char *name)
{
    return name && tp_materials_layers(self->set, TP_SORT_MATERIAL, name);
}

/* Returns whether that is another. */
static bool settle_choice(TpCatalogue *self, const char *otherwise)
{
    const char *name = has_material(self, self->wanted)   ? self->wanted
                       : has_material(self, self->chosen) ? self->chosen
                                                          : otherwise ?: FIRST_CHOICE;
    g_autofree char *old = self->chosen;
    self->chosen = g_strdup(name);
    if (name == self->wanted)
        g_clear_pointer(&self->wanted, g_free);
    return g_strcmp0(old, self->chosen) != 0;
}

void tp_catalogue_choose(TpCatalogue *self, const char *name)
{
    g_autofree char *old = self->wanted;
    self->wanted = g_strdup(name);
    if (settle_choice(self, NULL))
        g_signal_emit_by_name(self, "chosen");
}

/* Problems */

const GArray *tp_catalogue_problems(TpCatalogue *self)
{
    return self->problems;
}

const TpProblem *tp_catalogue_problem_at(TpCatalogue *self, TpSpot spot)
{
    for (unsigned i = 0; i < self->problems->len; i++) {
        const TpProblem *problem = &g_array_index(self->problems, TpProblem, i);
        if (problem->sort != (int)spot.sort || g_strcmp0(problem->name, spot.name) != 0)
            continue;
        if (spot.rule != TP_NO_RULE ? problem->rule == spot.rule
                                    : !spot.field || g_strcmp0(problem->field, spot.field) == 0)
            return problem;
    }
    return NULL;
}

static void list_problems(TpCatalogue *self)
{
    g_clear_pointer(&self->problems, g_array_unref);
    self->problems = tp_materials_problems(self->set);
    JsonNode *of_files = tp_json_member(self->files, "problems");
    for (unsigned i = tp_array_length(of_files); i-- > 0;) {
        JsonNode *given = tp_array_item(of_files, i);
        int64_t line = 0;
        tp_json_integer(tp_json_member(given, "line"), 0, G_MAXINT, &line, NULL);
        TpProblem problem = {
            g_strcmp0(tp_json_string(tp_json_member(given, "severity")), "error") == 0,
            g_strdup(tp_json_string(tp_json_member(given, "message"))),
            g_strdup(tp_json_string(tp_json_member(given, "file"))), line, .rule = TP_NO_RULE};
        g_array_prepend_val(self->problems, problem);
    }
    if (self->refusal->len > 0) {
        TpProblem copy = g_array_index(self->refusal, TpProblem, 0);
        copy.message = g_strdup(copy.message);
        copy.name = g_strdup(copy.name);
        g_array_prepend_val(self->problems, copy);
    }
}

static bool same_problems(const GArray *first, const GArray *second)
{
    bool same = first->len == second->len;
    for (unsigned i = 0; same && i < first->len; i++)
        same = g_str_equal(g_array_index(first, TpProblem, i).message,
                           g_array_index(second, TpProblem, i).message);
    return same;
}

void tp_catalogue_foresee(TpCatalogue *self, TpPlan *plan)
{
    g_autoptr(TpPlan) taken = plan;
    g_autoptr(TpPlan) back = tp_plan_new();
    g_autoptr(GList) keys = plan ? g_hash_table_get_keys(plan) : NULL;
    for (GList *key = keys; key; key = key->next)
        g_hash_table_insert(back, g_strdup(key->data),
                            g_strdup(tp_materials_own_text(self->set, key->data)));
    if (!plan || !tp_materials_apply(self->set, plan, NULL))
        return;
    g_autoptr(GArray) before = g_steal_pointer(&self->problems);
    list_problems(self);
    tp_materials_apply(self->set, back, NULL);
    if (!same_problems(before, self->problems))
        g_signal_emit_by_name(self, "changed");
}

/* Reading */

/* Changes as little as it can, so that a list keeps its place. */
static void update_names(GtkStringList *list, char **names)
{
    unsigned old_end = g_list_model_get_n_items(G_LIST_MODEL(list));
    unsigned end = g_strv_length(names);
    unsigned start = 0;
    while (start < MIN(end, old_end) &&
           g_str_equal(names[start], gtk_string_list_get_string(list, start)))
        start++;
    for (; start < MIN(end, old_end) &&
           g_str_equal(names[end - 1], gtk_string_list_get_string(list, old_end - 1));
         old_end--)
        g_clear_pointer(&names[--end], g_free);
    if (start < MAX(end, old_end))
        gtk_string_list_splice(list, start, old_end - start, (const char *const *)names + start);
}

static void announce(TpCatalogue *self, const char *newcomer)
{
    list_problems(self);
    bool turned = settle_choice(self, newcomer);
    for (TpSort sort = 0; sort <= TP_SORT_TAG; sort++) {
        g_auto(GStrv) names = self->names[sort] ? tp_materials_list(self->set, sort) : NULL;
        if (names)
            update_names(self->names[sort], names);
    }
    g_signal_emit_by_name(self, "changed");
    if (turned)
        g_signal_emit_by_name(self, "chosen");
}

/* What takes the copy to `texts`. A material that it brings is noted in `newcomer`. */
static TpPlan *plan_differences(TpCatalogue *self, JsonObject *texts, const char **newcomer)
{
    TpPlan *plan = tp_materials_own_texts(self->set);
    GHashTableIter own;
    g_hash_table_iter_init(&own, plan);
    while (g_hash_table_iter_next(&own, NULL, NULL))
        g_hash_table_iter_replace(&own, NULL);
    JsonObjectIter each;
    json_object_iter_init(&each, texts);
    const char *key;
    for (JsonNode *text; json_object_iter_next(&each, &key, &text);) {
        const char *known = tp_materials_own_text(self->set, key);
        if (g_strcmp0(known, tp_json_string(text)) == 0)
            g_hash_table_remove(plan, key);
        else
            g_hash_table_insert(plan, g_strdup(key), g_strdup(tp_json_string(text)));
        if (!known && g_str_has_prefix(key, "materials/"))
            *newcomer = key + strlen("materials/");
    }
    return plan;
}

static void take_files(TpCatalogue *self, JsonNode *files)
{
    JsonNode *texts = tp_json_member(files, "texts");
    if (!texts || !JSON_NODE_HOLDS_OBJECT(texts) ||
        (self->files && json_node_equal(self->files, files)))
        return;
    const char *newcomer = NULL;
    g_autoptr(TpPlan) plan = plan_differences(self, json_node_get_object(texts), &newcomer);
    g_autoptr(GError) error = NULL;
    if (!tp_materials_apply(self->set, plan, &error)) {
        tp_connection_report(self->connection, error->message);
        return;
    }
    if (g_hash_table_size(plan) > 0)
        g_array_set_size(self->refusal, 0);
    g_autoptr(JsonNode) old = self->files;
    self->files = json_node_ref(files);
    announce(self, newcomer);

    JsonNode *showings = tp_json_member(files, "showings");
    if (old && showings &&
        !json_node_equal(showings, tp_json_member(old, "showings") ?: showings)) {
        tp_catalogue_choose(self, tp_json_string(tp_json_member(files, "shown")));
        g_signal_emit_by_name(self, "summoned");
    }
}

static void fetch(TpCatalogue *self);

static void on_files(void *owner, JsonNode *result, TpReply *reply)
{
    TpCatalogue *self = owner;
    self->asking = false;
    if (result && self->outdated)
        fetch(self);
    else if (result)
        take_files(self, result);
}

static void fetch(TpCatalogue *self)
{
    self->outdated = true;
    if (self->asking || self->spots.length > 0 || !tp_connection_game(self->connection))
        return;
    self->asking = true;
    self->outdated = false;
    tp_connection_ask(self->connection, "material.files", NULL, self, on_files);
}

static void free_spot(void *spot)
{
    g_free(((TpProblem *)spot)->name);
    g_free(spot);
}

static void on_state_changed(TpCatalogue *self)
{
    self->asking = false;
    g_queue_clear_full(&self->spots, free_spot);
    g_array_set_size(self->refusal, 0);
    g_clear_pointer(&self->files, json_node_unref);
    fetch(self);
}

/* Editing */

static void on_edited(void *owner, JsonNode *result, TpReply *reply)
{
    TpCatalogue *self = owner;
    TpProblem *spot = g_queue_pop_head(&self->spots);
    if (!spot)
        return;
    bool had_refusal = self->refusal->len > 0;
    g_array_set_size(self->refusal, 0);
    if (reply->error && spot->name) {
        spot->message = g_strdup(reply->error->message);
        g_array_append_vals(self->refusal, spot, 1);
        spot->name = NULL;
    } else if (reply->error) {
        tp_connection_report(self->connection, reply->error->message);
    } else if (*tp_answer_text(result, "warning")) {
        tp_connection_report(self->connection, tp_answer_text(result, "warning"));
    }
    free_spot(spot);
    if (reply->error || had_refusal)
        g_clear_pointer(&self->files, json_node_unref);
    fetch(self);
}

void tp_catalogue_edit(TpCatalogue *self, const char *command, JsonObject *arguments,
                       const TpSpot *spot)
{
    g_autoptr(JsonObject) taken = arguments;
    if (!tp_connection_game(self->connection))
        return;
    TpProblem *problem = g_new0(TpProblem, 1);
    if (spot)
        *problem = (TpProblem){TP_SEVERITY_ERROR, .sort = spot->sort, .name = g_strdup(spot->name),
                               .field = g_intern_string(spot->field), .rule = spot->rule};
    g_queue_push_tail(&self->spots, problem);
    self->outdated = true;
    tp_connection_ask(self->connection, command, arguments, self, on_edited);
}

JsonObject *tp_text_arguments(const char *first_name, ...)
{
    JsonObject *arguments = json_object_new();
    va_list rest;
    va_start(rest, first_name);
    for (const char *name = first_name; name; name = va_arg(rest, const char *)) {
        const char *text = va_arg(rest, const char *);
        if (text)
            json_object_set_string_member(arguments, name, text);
    }
    va_end(rest);
    return arguments;
}

void tp_catalogue_set_field(TpCatalogue *self, TpSpot spot, JsonNode *value, const char *merge)
{
    JsonObject *arguments = tp_text_arguments("name", spot.name, NULL);
    json_object_set_member(arguments, spot.field, json_node_copy(value));
    if (merge)
        json_object_set_string_member(arguments, "merge", merge);
    g_autofree char *command = g_strconcat(tp_sort_noun(spot.sort), ".set", NULL);
    tp_catalogue_edit(self, command, arguments, &spot);
}

void tp_catalogue_set_rule(TpCatalogue *self, const char *material, int place, JsonNode *rule,
                           const char *merge)
{
    JsonObject *arguments = tp_text_arguments("material", material, NULL);
    json_object_set_member(arguments, "rule", rule);
    if (merge)
        json_object_set_string_member(arguments, "merge", merge);
    if (place == TP_NO_RULE) {
        tp_catalogue_edit(self, "rule.add", arguments, NULL);
        return;
    }
    json_object_set_int_member(arguments, "index", place);
    tp_catalogue_edit(self, "rule.set", arguments,
                      &(TpSpot){TP_SORT_MATERIAL, material, NULL, place});
}

void tp_catalogue_remove_rule(TpCatalogue *self, const char *material, int place)
{
    JsonObject *arguments = tp_text_arguments("material", material, NULL);
    json_object_set_int_member(arguments, "index", place);
    tp_catalogue_edit(self, "rule.remove", arguments, NULL);
}

/* The object */

static void finalize(GObject *object)
{
    TpCatalogue *self = TP_CATALOGUE(object);
    for (TpSort sort = 0; sort <= TP_SORT_TAG; sort++)
        g_clear_object(&self->names[sort]);
    g_queue_clear_full(&self->spots, free_spot);
    g_array_unref(self->refusal);
    g_array_unref(self->problems);
    g_clear_pointer(&self->files, json_node_unref);
    tp_materials_free(self->set);
    g_free(self->chosen);
    g_free(self->wanted);
    g_object_unref(self->connection);
    G_OBJECT_CLASS(tp_catalogue_parent_class)->finalize(object);
}

static void tp_catalogue_class_init(TpCatalogueClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    const char *signals[] = {"changed", "chosen", "summoned"};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        g_signal_new(signals[i], TP_TYPE_CATALOGUE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                     G_TYPE_NONE, 0);
}

static void tp_catalogue_init(TpCatalogue *self)
{
    g_autoptr(TpDiagnostics) none = tp_diagnostics_new();
    self->set = tp_materials_load(NULL, none);
    self->refusal = tp_problems_new();
    self->names[TP_SORT_MATERIAL] = gtk_string_list_new(NULL);
    self->names[TP_SORT_CATEGORY] = gtk_string_list_new(NULL);
    self->names[TP_SORT_TAG] = gtk_string_list_new(NULL);
    announce(self, NULL);
}

TpCatalogue *tp_catalogue_new(TpConnection *connection)
{
    TpCatalogue *self = g_object_new(TP_TYPE_CATALOGUE, NULL);
    self->connection = g_object_ref(connection);
    GHashTable *offers = tp_connection_offers(connection);
    g_hash_table_insert(offers, "category", g_object_ref(self->names[TP_SORT_CATEGORY]));
    g_hash_table_insert(offers, "tag", g_object_ref(self->names[TP_SORT_TAG]));
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection, "materials-changed", G_CALLBACK(fetch), self,
                            G_CONNECT_SWAPPED);
    return self;
}
