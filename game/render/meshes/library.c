#include "render/meshes/library.h"

#include "render/image.h"
#include <tephra/log.h>

#define RECENT_LOOKS 1024
#define BUILT_IN_SIDE 128

typedef struct {
    GBytes *contents; /* keeps the model; NULL for a shape */
    TpBuffer *vertices, *indices;
    GPtrArray *images; /* TpTexture, for those that are in the model; NULL until needed */
} Geometry;

/* By names, since the handle of a text may mean another in the next picture. */
typedef struct {
    const char *texture, *model, *node;
    uint32_t shape;
    bool pixelated;
} LookKey;

struct TpMeshLibrary {
    TpDevice *device;
    TpAssets *assets;
    uint32_t revision;
    GHashTable *geometries; /* Geometry by TpModel */
    GHashTable *textures;   /* TpTexture by name */
    GHashTable *batches;    /* TpMeshBatch, each its own key */
    GHashTable *looks;      /* TpMeshLook by LookKey */
    GStringChunk *names;    /* of those keys */
    TpTexture *checks;

    /* Spares each entity the hashing of names. */
    const TpStore *store;
    uint64_t picture;
    struct {
        uint64_t picture;
        Mesh mesh;
        const TpMeshLook *look;
    } recent[RECENT_LOOKS];
};

static void free_geometry(void *data)
{
    Geometry *geometry = data;
    g_clear_pointer(&geometry->contents, g_bytes_unref);
    tp_buffer_free(geometry->vertices);
    tp_buffer_free(geometry->indices);
    g_ptr_array_unref(geometry->images);
    g_free(geometry);
}

static void free_batch(void *data)
{
    TpMeshBatch *batch = data;
    for (unsigned i = 0; i < TP_MESH_RING; i++)
        tp_descriptor_set_free(batch->sets[i]);
    g_free(batch->seen.items);
    g_free(batch->casting.items);
    g_free(batch);
}

static guint hash_batch(const void *data)
{
    const struct TpMeshBatchKey *key = data;
    return g_direct_hash(key->indices) * 31 + g_direct_hash(key->texture) + key->first_index;
}

static gboolean batches_equal(const void *first, const void *second)
{
    const struct TpMeshBatchKey *a = first, *b = second;
    return a->indices == b->indices && a->texture == b->texture &&
           a->first_index == b->first_index && a->pixelated == b->pixelated &&
           a->clamped == b->clamped && a->two_sided == b->two_sided;
}

static guint hash_look(const void *data)
{
    const LookKey *key = data;
    return (g_str_hash(key->texture) * 31 + g_str_hash(key->model)) * 31 + g_str_hash(key->node) +
           key->shape;
}

static gboolean looks_equal(const void *first, const void *second)
{
    const LookKey *a = first, *b = second;
    return a->shape == b->shape && a->pixelated == b->pixelated &&
           strcmp(a->texture, b->texture) == 0 && strcmp(a->model, b->model) == 0 &&
           strcmp(a->node, b->node) == 0;
}

TpMeshLibrary *tp_mesh_library_new(TpDevice *device, TpAssets *assets)
{
    TpMeshLibrary *library = g_new0(TpMeshLibrary, 1);
    library->device = device;
    library->assets = assets;
    library->geometries = g_hash_table_new_full(NULL, NULL, NULL, free_geometry);
    library->textures =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tp_texture_free);
    library->batches = g_hash_table_new_full(hash_batch, batches_equal, free_batch, NULL);
    library->looks = g_hash_table_new_full(hash_look, looks_equal, g_free, g_free);
    library->names = g_string_chunk_new(1024);
    return library;
}

void tp_mesh_library_free(TpMeshLibrary *library)
{
    if (!library)
        return;
    g_hash_table_unref(library->looks);
    g_hash_table_unref(library->batches);
    g_hash_table_unref(library->textures);
    g_hash_table_unref(library->geometries);
    g_string_chunk_free(library->names);
    tp_texture_free(library->checks);
    g_free(library);
}

void tp_mesh_library_begin(TpMeshLibrary *library, const TpStore *store)
{
    uint32_t revision = tp_assets_revision(library->assets, TP_ASSET_MODEL) +
                        tp_assets_revision(library->assets, TP_ASSET_TEXTURE);
    if (revision != library->revision) {
        g_hash_table_remove_all(library->looks);
        g_hash_table_remove_all(library->batches);
        g_hash_table_remove_all(library->textures);
        g_hash_table_remove_all(library->geometries);
        g_string_chunk_clear(library->names);
    }
    library->revision = revision;
    library->store = store;
    library->picture++;
}

void tp_mesh_library_drop_sets(TpMeshLibrary *library, unsigned turn)
{
    GHashTableIter batches;
    g_hash_table_iter_init(&batches, library->batches);
    for (TpMeshBatch *batch; g_hash_table_iter_next(&batches, (void **)&batch, NULL);)
        g_clear_pointer(&batch->sets[turn], tp_descriptor_set_free);
}

/* Textures. Each function gives NULL for one that cannot be had. */

static TpTexture *upload(TpMeshLibrary *library, const TpImage *image, GError **error)
{
    TpTextureDesc desc = {"a mesh's texture", image->size, TP_FORMAT_RGBA8, TP_TEXTURE_MIPMAPPED,
                          image->pixels};
    return tp_texture_new(library->device, &desc, error);
}

static TpTexture *make_built_in(TpMeshLibrary *library, bool is_circle, GError **error)
{
    g_autofree TpImage *image = tp_image_new((TpIVec2){BUILT_IN_SIDE, BUILT_IN_SIDE}, error);
    for (int i = 0; image && i < BUILT_IN_SIDE * BUILT_IN_SIDE; i++) {
        const int half = BUILT_IN_SIDE / 2, square = BUILT_IN_SIDE / 4;
        int x = i % BUILT_IN_SIDE, y = i / BUILT_IN_SIDE;
        float inside = half - hypotf(x + 0.5f - half, y + 0.5f - half);
        uint8_t ink = (x / square + y / square) % 2 ? 0 : 255;
        image->pixels[i] = is_circle ? (TpColor){255, 255, 255, CLAMP(inside + 0.5f, 0, 1) * 255}
                                     : (TpColor){ink, 0, ink, 255};
    }
    return image ? upload(library, image, error) : NULL;
}

static TpTexture *named_texture(TpMeshLibrary *library, const char *name, TpEntity user)
{
    TpTexture *texture = NULL;
    if (g_hash_table_lookup_extended(library->textures, name, NULL, (void **)&texture))
        return texture;
    g_autoptr(GError) error = NULL;
    if (strcmp(name, "Circle") == 0) {
        texture = make_built_in(library, true, &error);
    } else {
        GBytes *image = tp_assets_get(library->assets, TP_ASSET_TEXTURE, name, user)->contents;
        texture = image ? upload(library, g_bytes_get_data(image, NULL), &error) : NULL;
    }
    if (error)
        tp_log(TP_LOG_WARNING, user, "cannot load the texture '%s': %s", name, error->message);
    g_hash_table_insert(library->textures, g_strdup(name), texture);
    return texture;
}

static TpTexture *own_texture(TpMeshLibrary *library, const TpMeshSource *source,
                              Geometry *geometry, uint32_t number, TpEntity user)
{
    const TpModel *model = source->model;
    const TpModelImage *own = (const TpModelImage *)tp_model_table(model, TP_MODEL_IMAGES) + number;
    if (*tp_model_text(model, own->path)) {
        g_autofree char *path =
            tp_model_path_of(source->asset->path, tp_model_text(model, own->path));
        return named_texture(library, path, user);
    }
    void **kept = &geometry->images->pdata[number];
    if (!*kept) {
        g_autoptr(GError) error = NULL;
        g_autofree TpImage *image = tp_model_image(model, own, &error);
        *kept = image ? upload(library, image, &error) : NULL;
        if (error)
            tp_log(TP_LOG_WARNING, user, "%s: an image in it: %s", source->asset->path,
                   error->message);
    }
    return *kept;
}

/* Looks */

static TpBuffer *upload_table(TpMeshLibrary *library, const TpModel *model, TpModelTable table,
                              unsigned usage, GError **error)
{
    TpBufferDesc desc = {"a mesh's triangles",
                         tp_model_count(model, table) * tp_model_row_size(table), usage,
                         tp_model_table(model, table)};
    return tp_buffer_new(library->device, &desc, error);
}

static Geometry *geometry_of(TpMeshLibrary *library, const TpMeshSource *source, GError **error)
{
    const TpModel *model = source->model;
    Geometry *geometry = g_hash_table_lookup(library->geometries, model);
    if (geometry)
        return geometry;
    geometry = g_new0(Geometry, 1);
    geometry->contents = source->asset ? g_bytes_ref(source->asset->contents) : NULL;
    geometry->images = g_ptr_array_new_with_free_func((GDestroyNotify)tp_texture_free);
    g_ptr_array_set_size(geometry->images, (gint)tp_model_count(model, TP_MODEL_IMAGES));
    geometry->vertices = upload_table(library, model, TP_MODEL_VERTICES, TP_BUFFER_VERTEX, error);
    if (geometry->vertices)
        geometry->indices = upload_table(library, model, TP_MODEL_INDICES, TP_BUFFER_INDEX, error);
    if (geometry->indices)
        g_hash_table_insert(library->geometries, (void *)model, geometry);
    else
        g_clear_pointer(&geometry, free_geometry);
    return geometry;
}

static TpMeshBatch *batch_like(TpMeshLibrary *library, const TpMeshBatch *wanted)
{
    TpMeshBatch *batch = g_hash_table_lookup(library->batches, wanted);
    if (!batch) {
        batch = g_memdup2(wanted, sizeof *wanted);
        g_hash_table_add(library->batches, batch);
    }
    return batch;
}

static void add_batches(TpMeshLibrary *library, const LookKey *key, const TpMeshSource *source,
                        Geometry *geometry, TpMeshPiece *piece, TpEntity user)
{
    const TpModelPart *part = piece->part;
    TpMeshBatch batch = {
        {geometry->vertices, geometry->indices, NULL, part->indices.first,
         key->pixelated || part->flags & TP_PART_PIXELATED, false, part->flags & TP_PART_TWO_SIDED},
        part,
    };
    if (source->is_placeholder) {
        batch.key.texture = library->checks;
    } else if (*key->texture && strcmp(key->texture, "Square") != 0) {
        batch.key.texture = named_texture(library, key->texture, user) ?: library->checks;
        batch.cutoff = part->flags & TP_PART_BLENDED ? 0 : 0.5f;
    } else if (!*key->texture && part->image != TP_MODEL_NONE) {
        batch.key.texture =
            own_texture(library, source, geometry, part->image, user) ?: library->checks;
        batch.key.clamped = part->flags & TP_PART_CLAMPED;
        batch.cutoff = part->cutoff;
    }
    piece->batches[0] = batch_like(library, &batch);
    batch.key.two_sided = true;
    piece->batches[1] = batch_like(library, &batch);
}

static TpMeshLook *make_look(TpMeshLibrary *library, const LookKey *key, const Mesh *mesh,
                             TpEntity user, GError **error)
{
    TpMeshSource source = tp_mesh_source(library->assets, library->store, mesh, user);
    if (source.is_placeholder &&
        tp_assets_get(library->assets, TP_ASSET_MODEL, key->model, user)->contents)
        tp_log(TP_LOG_WARNING, user, "the model '%s' has no node '%s'", key->model, key->node);
    library->checks = library->checks ?: make_built_in(library, false, error);
    Geometry *geometry = library->checks ? geometry_of(library, &source, error) : NULL;
    if (!geometry)
        return NULL;

    const TpModelNode *nodes =
        (const TpModelNode *)tp_model_table(source.model, TP_MODEL_NODES) + source.nodes.first;
    const TpModelPart *parts = tp_model_table(source.model, TP_MODEL_PARTS);
    size_t count = 0;
    for (uint32_t i = 0; i < source.nodes.count; i++)
        count += nodes[i].parts.count;
    TpMeshLook *look = g_malloc0(sizeof *look + count * sizeof *look->pieces);
    for (uint32_t i = 0; i < source.nodes.count; i++) {
        for (uint32_t j = 0; j < nodes[i].parts.count; j++) {
            TpMeshPiece *piece = &look->pieces[look->count++];
            piece->part = &parts[nodes[i].parts.first + j];
            piece->within = source.is_whole ? &nodes[i].rest : NULL;
            add_batches(library, key, &source, geometry, piece, user);
        }
    }
    look->source = source;
    look->source.asset = NULL; /* it may not last as long */
    return look;
}

static const TpMeshLook *find_look(TpMeshLibrary *library, const Mesh *mesh, TpEntity user,
                                   GError **error)
{
    const TpStore *store = library->store;
    LookKey key = {tp_text_string(store, mesh->texture), tp_text_string(store, mesh->model),
                   tp_text_string(store, mesh->node), mesh->shape, mesh->pixelated};
    TpMeshLook *look = g_hash_table_lookup(library->looks, &key);
    if (look || !(look = make_look(library, &key, mesh, user, error)))
        return look;
    key.texture = g_string_chunk_insert_const(library->names, key.texture);
    key.model = g_string_chunk_insert_const(library->names, key.model);
    key.node = g_string_chunk_insert_const(library->names, key.node);
    g_hash_table_insert(library->looks, g_memdup2(&key, sizeof key), look);
    return look;
}

const TpMeshLook *tp_mesh_library_look(TpMeshLibrary *library, const Mesh *mesh, TpEntity user,
                                       GError **error)
{
    uint32_t mixed =
        ((mesh->texture.handle * 31 + mesh->model.handle) * 31 + mesh->node.handle) * 31 +
        mesh->shape;
    unsigned place = mixed * 2654435761u / (UINT32_MAX / RECENT_LOOKS + 1);
    if (library->recent[place].picture != library->picture ||
        !tp_meshes_look_alike(&library->recent[place].mesh, mesh)) {
        const TpMeshLook *look = find_look(library, mesh, user, error);
        if (!look)
            return NULL;
        library->recent[place].picture = library->picture;
        library->recent[place].mesh = *mesh;
        library->recent[place].look = look;
    }
    return library->recent[place].look;
}
