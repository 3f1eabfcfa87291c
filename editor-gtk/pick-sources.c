#include "pick-sources.h"

#include "dragged.h"
#include "kit/fields/pick-source.h"

#include <string.h>

/* A project's folder may hold anything, and the picker opens at once all the same. */
#define MAX_FILES_SEEN 20000
#define MAX_FOLDER_DEPTH 12

/* Entities */

G_DECLARE_FINAL_TYPE(TpEntitySource, tp_entity_source, TP, ENTITY_SOURCE, TpPickSource)

struct _TpEntitySource {
    TpPickSource parent_instance;
    TpContext *context; /* which the fields do not outlast */
};

G_DEFINE_FINAL_TYPE(TpEntitySource, tp_entity_source, TP_TYPE_PICK_SOURCE)

static void search_entities(TpPickSource *source, const TpField *field, const char *folded,
                            bool afresh, GArray *options)
{
    TpEntityModel *model = tp_context_entities(TP_ENTITY_SOURCE(source)->context);
    uint32_t slots;
    const TpKnownEntity *all = tp_entity_model_slots(model, &slots);
    const uint32_t *sorted = tp_entity_model_sorted(model);
    for (unsigned i = 0; i < tp_entity_model_count(model); i++) {
        const TpKnownEntity *known = &all[sorted[i]];
        const TpKnownEntity *parent = tp_entity_model_get(model, known->parent);
        TpOption option = {known->id, (char *)tp_known_entity_label(known),
                           parent ? (char *)tp_known_entity_label(parent) : NULL};
        if (tp_known_entity_matches(known, folded) && !tp_options_add(options, option))
            return;
    }
}

static const char *label_entity(TpPickSource *source, const char *id)
{
    const TpKnownEntity *known =
        tp_entity_model_find(tp_context_entities(TP_ENTITY_SOURCE(source)->context), id);
    return known ? tp_known_entity_label(known) : id;
}

static const char *drop_entity(TpPickSource *source, const TpField *field, const GValue *dragged)
{
    char **ids = g_value_get_boxed(dragged);
    return g_strv_length(ids) == 1 ? ids[0] : NULL;
}

static void tp_entity_source_class_init(TpEntitySourceClass *class)
{
    TpPickSourceClass *source_class = TP_PICK_SOURCE_CLASS(class);
    source_class->search = search_entities;
    source_class->label = label_entity;
    source_class->dragged = TP_TYPE_DRAGGED_ENTITIES;
    source_class->dropped = drop_entity;
}

static void tp_entity_source_init(TpEntitySource *self)
{
}

/* Files */

typedef struct {
    const char *name; /* as a field's `.asset` has it */
    const char *folder;
    const char *extensions;
    const char *built_in;
} Sort;

static const Sort sorts[] = {
    {"texture", "assets", "png|jpg|jpeg|bmp|gif", "Square|Circle"},
    {"font", "assets", "ttf|otf|ttc"},
    {"sound", "assets", "wav|ogg"},
    {"music", "assets", "wav|ogg"},
    {"model", "assets", "gltf|glb|obj"},
    {"data", "assets", "json"},
    {"clip", "clips", "json"},
    {"animator", "animators", "json"},
    {"prefab", "prefabs", "json|xml"},
    {"scene", "scenes", "json"},
};

G_DECLARE_FINAL_TYPE(TpFileSource, tp_file_source, TP, FILE_SOURCE, TpPickSource)

struct _TpFileSource {
    TpPickSource parent_instance;
    TpConnection *connection; /* which owns this */
    GPtrArray *paths;         /* for the picker that is open */
};

G_DEFINE_FINAL_TYPE(TpFileSource, tp_file_source, TP_TYPE_PICK_SOURCE)

static const Sort *sort_of(const TpField *field)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(sorts); i++) {
        if (g_str_equal(sorts[i].name, field->asset))
            return &sorts[i];
    }
    return NULL;
}

static bool serves_files(TpPickSource *source, const TpField *field)
{
    return sort_of(field) != NULL;
}

static bool is_of_sort(const Sort *sort, const char *path)
{
    const char *dot = strrchr(path, '.');
    return g_str_has_prefix(path, sort->folder) && dot &&
           tp_names_find(sort->extensions, dot + 1) >= 0;
}

static void list_folder(TpFileSource *self, const Sort *sort, const char *folder, unsigned depth,
                        unsigned *seen)
{
    g_autofree char *full = g_build_filename(tp_connection_project(self->connection), folder, NULL);
    g_autoptr(GDir) directory = g_dir_open(full, 0, NULL);
    if (!directory) {
        if (depth > 0 && is_of_sort(sort, folder))
            g_ptr_array_add(self->paths, g_strdup(folder));
        return;
    }
    for (const char *name; depth < MAX_FOLDER_DEPTH && (*seen)++ < MAX_FILES_SEEN &&
                           (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] != '.' && g_utf8_validate(name, -1, NULL))
            list_folder(self, sort, path, depth + 1, seen);
    }
}

static int compare_paths(const void *a, const void *b)
{
    return g_ascii_strcasecmp(*(char *const *)a, *(char *const *)b);
}

static bool holds(const char *text, const char *folded)
{
    g_autofree char *copy = g_utf8_casefold(text, -1);
    return strstr(copy, folded) != NULL;
}

static void search_files(TpPickSource *source, const TpField *field, const char *folded,
                         bool afresh, GArray *options)
{
    TpFileSource *self = TP_FILE_SOURCE(source);
    const Sort *sort = sort_of(field);
    const char *project = tp_connection_project(self->connection);
    if (afresh && project) {
        g_ptr_array_set_size(self->paths, 0);
        list_folder(self, sort, sort->folder, 0, &(unsigned){0});
        g_ptr_array_sort(self->paths, compare_paths);
    }
    g_auto(GStrv) built_in = g_strsplit(sort->built_in ? sort->built_in : "", "|", -1);
    for (char **name = built_in; *name; name++) {
        if (holds(*name, folded))
            tp_options_add(options, (TpOption){*name, *name, "built in"});
    }
    for (unsigned i = 0; project && i < self->paths->len; i++) {
        char *path = self->paths->pdata[i];
        if (!holds(path + strcspn(path, "/"), folded))
            continue;
        g_autofree char *name = g_path_get_basename(path);
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *picture = sort == &sorts[0] ? g_build_filename(project, path, NULL) : NULL;
        if (!tp_options_add(options, (TpOption){path, name, folder, picture}))
            return;
    }
}

static const char *drop_file(TpPickSource *source, const TpField *field, const GValue *dragged)
{
    const char *path = g_value_get_boxed(dragged);
    return is_of_sort(sort_of(field), path) ? path : NULL;
}

static void file_source_finalize(GObject *object)
{
    g_ptr_array_unref(TP_FILE_SOURCE(object)->paths);
    G_OBJECT_CLASS(tp_file_source_parent_class)->finalize(object);
}

static void tp_file_source_class_init(TpFileSourceClass *class)
{
    G_OBJECT_CLASS(class)->finalize = file_source_finalize;
    TpPickSourceClass *source_class = TP_PICK_SOURCE_CLASS(class);
    source_class->serves = serves_files;
    source_class->search = search_files;
    source_class->dragged = TP_TYPE_DRAGGED_ASSET;
    source_class->dropped = drop_file;
}

static void tp_file_source_init(TpFileSource *self)
{
    self->paths = g_ptr_array_new_with_free_func(g_free);
}

static void on_entities_changed(TpPickSource *source)
{
    g_signal_emit_by_name(source, "changed");
}

void tp_offer_pickers(TpContext *context)
{
    TpConnection *connection = tp_context_connection(context);
    TpEntitySource *entities = g_object_new(tp_entity_source_get_type(), NULL);
    entities->context = context;
    g_signal_connect_object(context, "entities-changed", G_CALLBACK(on_entities_changed), entities,
                            G_CONNECT_SWAPPED);
    g_hash_table_insert(tp_connection_offers(connection), TP_OFFER_ENTITIES, entities);

    TpFileSource *files = g_object_new(tp_file_source_get_type(), NULL);
    files->connection = connection;
    g_hash_table_insert(tp_connection_offers(connection), TP_OFFER_FILES, files);
}
