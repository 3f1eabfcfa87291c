#include "entity-edits.h"

#include "kit/fields/value-text.h"
#include "pictures.h"

#include <string.h>
#include <tephra/vector3d.h>

/* Of an image that the canvas can have split into frames. */
#define MAX_STRIP_PIXELS (1 << 22)

/* The id that the root has while a prefab is open. */
#define PREFAB_ROOT "."

/* In the shape of the usual window, which it fills until the scene has a camera. */
#define NEW_SAND ((TpVec2){512, 288})

/* Batches */

void tp_batch_add(TpBatch *batch, const char *command, JsonObject *arguments)
{
    json_array_add_object_element(batch, tp_object("command", tp_node_text(command), "arguments",
                                                   tp_node_object(arguments), NULL));
}

void tp_batch_set(TpBatch *batch, const char *id, const char *component, JsonObject *fields)
{
    JsonObject *components = tp_object(component, tp_node_object(fields), NULL);
    tp_batch_add(batch, "entity.set",
                 tp_object("id", tp_node_text(id), "components", tp_node_object(components), NULL));
}

static void send_batch(TpBatch *batch, TpContext *context, const char *label, const char *merge,
                       void *owner, TpAnswered answered)
{
    const char *command = "transaction";
    g_autoptr(JsonObject) arguments = NULL;
    if (json_array_get_length(batch) == 1) {
        JsonObject *only = json_array_get_object_element(batch, 0);
        command = json_object_get_string_member(only, "command");
        arguments = json_object_ref(json_object_get_object_member(only, "arguments"));
    } else {
        arguments = tp_object("commands", json_node_init_array(json_node_alloc(), batch), NULL);
    }
    if (label)
        json_object_set_string_member(arguments, "label", label);
    if (merge)
        json_object_set_string_member(arguments, "merge", merge);
    tp_connection_send(tp_context_connection(context), command, arguments, owner, answered);
}

void tp_batch_send(TpBatch *batch, TpContext *context, const char *label, const char *merge)
{
    if (json_array_get_length(batch) > 0)
        send_batch(batch, context, label, merge, NULL, NULL);
}

/* Drags */

struct _TpDragEdit {
    GObject parent_instance;
    TpContext *context;
    const char *label;
    char *merge;
    bool sending;
    bool refused; /* once is enough to tell the user */
    TpBatch *waiting;
};

G_DEFINE_FINAL_TYPE(TpDragEdit, tp_drag_edit, G_TYPE_OBJECT)

static void on_dragged(void *owner, JsonNode *result, TpReply *reply)
{
    TpDragEdit *self = owner;
    g_autoptr(TpBatch) waiting = g_steal_pointer(&self->waiting);
    self->sending = false;
    self->refused = !result;
    if (waiting)
        tp_drag_edit_send(self, waiting);
}

void tp_drag_edit_send(TpDragEdit *self, TpBatch *batch)
{
    if (self->refused || json_array_get_length(batch) == 0)
        return;
    g_clear_pointer(&self->waiting, json_array_unref);
    if (self->sending)
        self->waiting = json_array_ref(batch);
    else
        send_batch(batch, self->context, self->label, self->merge, self, on_dragged);
    self->sending = true;
}

static void finalize(GObject *object)
{
    TpDragEdit *self = TP_DRAG_EDIT(object);
    if (self->waiting)
        tp_batch_send(self->waiting, self->context, self->label, self->merge);
    g_clear_pointer(&self->waiting, json_array_unref);
    g_object_unref(self->context);
    g_free(self->merge);
    G_OBJECT_CLASS(tp_drag_edit_parent_class)->finalize(object);
}

static void tp_drag_edit_class_init(TpDragEditClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_drag_edit_init(TpDragEdit *self)
{
    self->merge = g_uuid_string_random();
}

TpDragEdit *tp_drag_edit_new(TpContext *context, const char *label)
{
    TpDragEdit *self = g_object_new(TP_TYPE_DRAG_EDIT, NULL);
    self->context = g_object_ref(context);
    self->label = label;
    return self;
}

/* Creating */

static void select_result(void *owner, JsonNode *result, TpReply *reply)
{
    TpSelection *selection = tp_context_selection(owner);
    g_auto(GStrv) ids = tp_texts_from_json(tp_json_member(result, "ids"));
    if (tp_json_member(result, "id")) {
        tp_selection_set(selection, tp_json_string(tp_json_member(result, "id")));
        g_signal_emit_by_name(owner, "entity-added");
    } else if (result) {
        tp_selection_change(selection, TP_SELECT_ONLY, (const char *const *)ids);
    }
}

void tp_send_and_select(TpContext *context, const char *command, JsonObject *arguments)
{
    /* A prefab has one root, so all that is added to one goes under that. */
    if (!json_object_has_member(arguments, "ids") && !json_object_has_member(arguments, "parent") &&
        tp_entity_model_find(tp_context_entities(context), PREFAB_ROOT))
        json_object_set_string_member(arguments, "parent", PREFAB_ROOT);
    tp_connection_send(tp_context_connection(context), command, arguments, context, select_result);
}

/* Of the two positions, that counts which suits the components. */
static void create(TpContext *context, const char *name, const char *prefab, JsonObject *components,
                   TpVec2 position, TpVec3 position3d)
{
    JsonNode *transform3d = json_object_get_member(components, "Transform3D");
    if (transform3d) {
        TpVec3 offset = tp_vector3_from_json(tp_json_member(transform3d, "position"));
        json_object_set_member(json_node_get_object(transform3d), "position",
                               tp_node_vector3(tp_vec3_add(position3d, offset)));
    } else {
        json_object_set_object_member(components, "Transform",
                                      tp_object("position", tp_node_vector(position), NULL));
    }
    tp_context_set_3d(context, transform3d != NULL);
    g_autoptr(JsonObject) arguments =
        tp_object("name", tp_node_text(name), "prefab", tp_node_text(prefab), "components",
                  tp_node_object(components), NULL);
    tp_send_and_select(context, "entity.create", arguments);
}

void tp_add_entity(TpContext *context, const char *name, JsonObject *components, TpVec2 position)
{
    create(context, name, NULL, components, position, tp_context_centre3d(context));
}

void tp_add_child(TpContext *context, const char *name, JsonObject *components, const char *parent)
{
    JsonNode *transform3d = json_object_get_member(components, "Transform3D");
    if (transform3d)
        json_object_remove_member(json_node_get_object(transform3d), "position");
    else
        json_object_set_object_member(components, "Transform", json_object_new());
    g_autoptr(JsonObject) arguments =
        tp_object("name", tp_node_text(name), "parent", tp_node_text(parent), "components",
                  tp_node_object(components), NULL);
    tp_send_and_select(context, "entity.create", arguments);
}

void tp_add_sand_grid(TpConnection *connection)
{
    JsonObject *sand = tp_object("size", tp_node_vector(NEW_SAND), NULL);
    g_autoptr(JsonObject) arguments = tp_object("sand", tp_node_object(sand), NULL);
    tp_connection_send(connection, "scene.set", arguments, NULL, NULL);
}

static bool has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    return dot && tp_names_find(extensions, dot + 1) >= 0;
}

static bool is_image(const char *path)
{
    return has_extension(path, "png|jpg|jpeg|bmp|gif");
}

static bool is_model(const char *path)
{
    return has_extension(path, "gltf|glb|obj");
}

bool tp_asset_can_be_placed(const char *path)
{
    return is_image(path) || is_model(path) ||
           (g_str_has_prefix(path, "prefabs/") && has_extension(path, "json|xml"));
}

static char *stem_of(const char *path)
{
    char *name = g_path_get_basename(path);
    *strrchr(name, '.') = '\0';
    return name;
}

/* One whose own file does not say is taken to suit the view. */
static bool is_3d_prefab(TpContext *context, const char *path)
{
    g_autofree char *file =
        g_build_filename(tp_connection_project(tp_context_connection(context)), path, NULL);
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpJson) json = tp_json_load(file, path, "children", diagnostics);
    JsonNode *root = json ? tp_json_root(json) : NULL;
    return tp_json_member(root, "Transform3D") ||
           (!tp_json_member(root, "Transform") && tp_context_is_3d(context));
}

static JsonObject *mesh_components(JsonObject *mesh)
{
    return tp_object("Transform3D", tp_node_object(json_object_new()), "Mesh",
                     mesh ? tp_node_object(mesh) : NULL, NULL);
}

static void place_prefab_or_model(TpContext *context, const char *path, TpVec2 position,
                                  TpVec3 position3d)
{
    g_autofree char *name = stem_of(path);
    if (is_model(path))
        create(context, name, NULL, mesh_components(tp_object("model", tp_node_text(path), NULL)),
               position, position3d);
    else
        create(context, NULL, path,
               is_3d_prefab(context, path) ? mesh_components(NULL) : json_object_new(), position,
               position3d);
}

void tp_place_asset3d(TpContext *context, const char *path, TpVec3 position, const char *met)
{
    if (!is_image(path)) {
        place_prefab_or_model(context, path, tp_context_centre(context), position);
        return;
    }
    JsonObject *mesh = tp_object("texture", tp_node_text(path), NULL);
    if (met) {
        g_autoptr(TpBatch) batch = json_array_new();
        tp_batch_set(batch, met, "Mesh", mesh);
        tp_batch_send(batch, context, NULL, NULL);
    } else {
        g_autofree char *name = stem_of(path);
        json_object_set_string_member(mesh, "shape", "plane");
        create(context, name, NULL, mesh_components(mesh), (TpVec2){0}, position);
    }
}

/* An image of several frames shows the first. */
static void place_image(TpContext *context, const char *path, TpVec2 position, TpVec2 frame,
                        bool has_frames)
{
    g_autofree char *name = stem_of(path);
    JsonNode *rect = has_frames ? tp_node_rect((TpRect){0, 0, frame.x, frame.y}) : NULL;
    JsonObject *sprite = tp_object("textureName", tp_node_text(path), "size", tp_node_vector(frame),
                                   "textureRect", rect, NULL);
    tp_add_entity(context, name, tp_object("Sprite", tp_node_object(sprite), NULL), position);
}

static void place_saved_image(TpContext *context, const char *path, TpVec2 position)
{
    TpConnection *connection = tp_context_connection(context);
    g_autofree char *file = g_build_filename(tp_connection_project(connection), path, NULL);
    int width, height;
    if (!gdk_pixbuf_get_file_info(file, &width, &height)) {
        g_autofree char *message = g_strdup_printf("%s cannot be read as an image", path);
        tp_connection_report(connection, message);
        return;
    }
    g_autoptr(GdkPixbuf) image =
        (int64_t)width * height <= MAX_STRIP_PIXELS ? gdk_pixbuf_new_from_file(file, NULL) : NULL;
    const char *text = image ? gdk_pixbuf_get_option(image, "tEXt::Frames") : NULL;
    guint64 frames = 1;
    if (text && g_ascii_string_to_unsigned(text, 10, 1, width, &frames, NULL) && width % frames)
        frames = 1;
    place_image(context, path, position, (TpVec2){(float)width / (float)frames, (float)height},
                frames > 1);
}

static void on_image_measured(void *owner, JsonNode *result, TpReply *reply)
{
    GObject *placing = owner;
    TpContext *context = g_object_get_data(placing, "context");
    uint64_t frames = 1;
    tp_json_unsigned(tp_json_member(result, "frames"), &frames, NULL);
    if (result)
        place_image(context, g_object_get_data(placing, "path"),
                    *(TpVec2 *)g_object_get_data(placing, "position"),
                    tp_vector_from_json(tp_json_member(result, "size")), frames > 1);
}

static void place_edited_image(TpContext *context, const char *path, TpVec2 position)
{
    GObject *placing = g_object_new(G_TYPE_OBJECT, NULL);
    g_object_set_data(placing, "context", context);
    g_object_set_data_full(placing, "path", g_strdup(path), g_free);
    g_object_set_data_full(placing, "position", g_memdup2(&position, sizeof position), g_free);
    g_object_set_data_full(G_OBJECT(context), "placing", placing, g_object_unref);
    g_autoptr(JsonObject) arguments =
        tp_object("path", tp_node_text(path), "rect", tp_node_rect((TpRect){0}), NULL);
    tp_connection_send(tp_context_connection(context), "image.get", arguments, placing,
                       on_image_measured);
}

void tp_place_asset(TpContext *context, const char *path, TpVec2 position)
{
    if (!is_image(path))
        place_prefab_or_model(context, path, position, tp_context_centre3d(context));
    else if (tp_unsaved_revision(tp_context_connection(context), path))
        place_edited_image(context, path, position);
    else
        place_saved_image(context, path, position);
}

/* Changing */

void tp_move_entities(TpContext *context, const char *const *ids, const char *parent,
                      const char *before)
{
    g_autoptr(JsonObject) arguments =
        tp_object("ids", tp_node_texts(ids), "parent", tp_node_text(parent), "before",
                  tp_node_text(before), NULL);
    tp_connection_send(tp_context_connection(context), "entity.move", arguments, NULL, NULL);
}

void tp_rename_entity(TpContext *context, const char *id, const char *name)
{
    g_autoptr(JsonObject) arguments =
        tp_object("id", tp_node_text(id), "name", tp_node_text(name), NULL);
    tp_connection_send(tp_context_connection(context), "entity.set", arguments, NULL, NULL);
}

void tp_delete_entities(TpContext *context, const char *const *ids)
{
    g_autoptr(TpBatch) batch = json_array_new();
    for (; *ids; ids++)
        tp_batch_add(batch, "entity.destroy", tp_object("id", tp_node_text(*ids), NULL));
    unsigned count = json_array_get_length(batch);
    g_autofree char *label = count > 1 ? g_strdup_printf("Delete %u entities", count) : NULL;
    tp_batch_send(batch, context, label, NULL);
}
