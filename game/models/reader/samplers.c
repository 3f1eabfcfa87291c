/* Assimp 5 hands on a glTF animation's keys, but neither their interpolation nor a spline's
 * tangents. So those are looked up in the file, which Assimp has found to be sound by then. */
#include "models/reader/reader.h"

#include <tephra/json.h>

#define GLB_HEADER 12
#define CHUNK_HEADER 8
#define GLTF_FLOAT 5126

struct TpSamplers {
    TpModelReader *reader;
    JsonNode *root;
    GBytes *chunk;       /* a GLB's own buffer, or NULL */
    GHashTable *buffers; /* the GBytes of the others, by their JsonNode */
};

/* The file. Each of these takes NULL, and gives it for what is not there. */

static GBytes *part_of(GBytes *bytes, size_t offset, size_t length)
{
    size_t size = bytes ? g_bytes_get_size(bytes) : 0;
    return bytes && offset <= size && length <= size - offset
               ? g_bytes_new_from_bytes(bytes, offset, length)
               : NULL;
}

static GBytes *chunk_at(GBytes *file, size_t offset)
{
    const void *header = g_bytes_get_region(file, CHUNK_HEADER, offset, 1);
    uint32_t length;
    if (!header)
        return NULL;
    memcpy(&length, header, sizeof length);
    return part_of(file, offset + CHUNK_HEADER, GUINT32_FROM_LE(length));
}

static size_t number_in(JsonNode *object, const char *name, size_t otherwise)
{
    int64_t number;
    return tp_json_integer(tp_json_member(object, name), 0, UINT32_MAX, &number, NULL)
               ? (size_t)number
               : otherwise;
}

static const char *text_in(JsonNode *object, const char *name)
{
    return tp_json_string(tp_json_member(object, name)) ?: "";
}

static JsonNode *item_in(JsonNode *object, const char *name, size_t index)
{
    JsonNode *list = tp_json_member(object, name);
    JsonArray *items = list && JSON_NODE_HOLDS_ARRAY(list) ? json_node_get_array(list) : NULL;
    return items && index < json_array_get_length(items) ? json_array_get_element(items, index)
                                                         : NULL;
}

static GBytes *read_buffer(TpModelReader *reader, const char *uri)
{
    if (!g_str_has_prefix(uri, "data:") || !strchr(uri, ','))
        return tp_models_read_file(reader, uri);
    size_t size;
    void *bytes = g_base64_decode(strchr(uri, ',') + 1, &size);
    return g_bytes_new_take(bytes, size);
}

static GBytes *buffer_of(TpSamplers *samplers, JsonNode *view)
{
    JsonNode *buffer = item_in(samplers->root, "buffers", number_in(view, "buffer", SIZE_MAX));
    if (!*text_in(buffer, "uri"))
        return buffer ? samplers->chunk : NULL;
    if (!g_hash_table_contains(samplers->buffers, buffer))
        g_hash_table_insert(samplers->buffers, buffer,
                            read_buffer(samplers->reader, text_in(buffer, "uri")));
    return g_hash_table_lookup(samplers->buffers, buffer);
}

/* NULL unless the accessor's rows are plain floats. */
static float *read_floats(TpSamplers *samplers, JsonNode *accessor, size_t rows, size_t width)
{
    if (number_in(accessor, "componentType", 0) != GLTF_FLOAT || tp_json_member(accessor, "sparse"))
        return NULL;
    JsonNode *view =
        item_in(samplers->root, "bufferViews", number_in(accessor, "bufferView", SIZE_MAX));
    size_t row_size = width * sizeof(float);
    size_t offset = number_in(view, "byteOffset", 0) + number_in(accessor, "byteOffset", 0);
    g_autoptr(GBytes) bytes = part_of(buffer_of(samplers, view), offset, rows * row_size);
    if (!bytes || number_in(view, "byteStride", row_size) != row_size)
        return NULL;
    return g_memdup2(g_bytes_get_data(bytes, NULL), rows * row_size);
}

/* Samplers */

static bool mentions(GBytes *text, const char *word)
{
    return memmem(g_bytes_get_data(text, NULL), g_bytes_get_size(text), word, strlen(word));
}

TpSamplers *tp_samplers_read(TpModelReader *reader)
{
    g_autoptr(GBytes) file = tp_models_read_file(reader, reader->file);
    const void *header = file ? g_bytes_get_region(file, GLB_HEADER, 0, 1) : NULL;
    if (!header)
        return NULL;
    bool is_glb = memcmp(header, "glTF", 4) == 0;
    g_autoptr(GBytes) text = is_glb ? chunk_at(file, GLB_HEADER) : g_bytes_ref(file);
    if (!text || !(mentions(text, "\"STEP\"") || mentions(text, "\"CUBICSPLINE\"")))
        return NULL;

    g_autoptr(GError) error = NULL;
    size_t size = g_bytes_get_size(text);
    JsonNode *root = tp_json_from_text(g_bytes_get_data(text, NULL), (gssize)size, &error);
    if (!root) {
        tp_models_warn(reader, "its steps and splines play as straight lines: %s", error->message);
        return NULL;
    }
    TpSamplers *samplers = g_new(TpSamplers, 1);
    *samplers =
        (TpSamplers){reader, root, is_glb ? chunk_at(file, GLB_HEADER + CHUNK_HEADER + size) : NULL,
                     g_hash_table_new(NULL, NULL)};
    return samplers;
}

/* Assimp calls a node with no name by its place in the file. */
static bool is_called(TpSamplers *samplers, size_t node, const char *name)
{
    const char *own = text_in(item_in(samplers->root, "nodes", node), "name");
    g_autofree char *made_up = *own ? NULL : g_strdup_printf("nodes[%zu]", node);
    return strcmp(made_up ?: own, name) == 0;
}

static JsonNode *find_sampler(TpSamplers *samplers, JsonNode *animation, const char *node,
                              TpChannelKind kind)
{
    static const char *const paths[TP_CHANNEL_KINDS] = {"translation", "rotation", "scale"};
    JsonNode *channel;
    for (size_t i = 0; (channel = item_in(animation, "channels", i)); i++) {
        JsonNode *target = tp_json_member(channel, "target");
        if (strcmp(text_in(target, "path"), paths[kind]) == 0 &&
            is_called(samplers, number_in(target, "node", SIZE_MAX), node))
            return item_in(animation, "samplers", number_in(channel, "sampler", SIZE_MAX));
    }
    return NULL;
}

TpSampler tp_samplers_find(TpSamplers *samplers, unsigned animation, const char *node,
                           TpChannelKind kind, unsigned keys)
{
    if (!samplers || keys < 2)
        return (TpSampler){0};
    JsonNode *sampler =
        find_sampler(samplers, item_in(samplers->root, "animations", animation), node, kind);
    const char *interpolation = text_in(sampler, "interpolation");
    if (strcmp(interpolation, "CUBICSPLINE") != 0)
        return (TpSampler){.steps = strcmp(interpolation, "STEP") == 0};
    JsonNode *output = item_in(samplers->root, "accessors", number_in(sampler, "output", SIZE_MAX));
    if (number_in(output, "count", 0) != 3 * (size_t)keys)
        tp_models_refuse("a spline of '%s' does not have two tangents for each key", node);
    float *spline =
        read_floats(samplers, output, 3 * (size_t)keys, kind == TP_CHANNEL_ROTATION ? 4 : 3);
    if (!spline)
        tp_models_warn(samplers->reader,
                       "splines that are packed or sparse play as straight lines");
    return (TpSampler){.spline = spline};
}
