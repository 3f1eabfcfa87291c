/* A model is one block of memory with no pointers: a header, and tables that refer to each other by
 * number. It has the same form as it comes from the reader's process, in a ".baked" file and in the
 * asset database, and it is checked once, on the way in. The built-in shapes are models too. */
#pragma once

#include "render/image.h"
#include <tephra/error.h>
#include <tephra/mesh.h>

#define TP_MODEL_MAGIC "TephraMo"
#define TP_MODEL_VERSION 1

#define TP_MODEL_MAX_FILE_BYTES ((size_t)128 << 20) /* each of those that it is read from */
#define TP_MODEL_MAX_BYTES ((size_t)512 << 20)
#define TP_MODEL_MAX_VERTICES (1u << 22)
#define TP_MODEL_MAX_TRIANGLES (1u << 23)
#define TP_MODEL_MAX_NODES 8192
#define TP_MODEL_MAX_DEPTH 60 /* of the nodes, so that their prefab's JSON can be read */
#define TP_MODEL_MAX_PARTS 65536
#define TP_MODEL_MAX_JOINTS 1024 /* of one part */
#define TP_MODEL_MAX_SECONDS 30  /* of processor time, to read it */
#define TP_MODEL_MAX_MEMORY ((size_t)4 << 30)

/* The reader's exit status when it has said what is wrong with a file. */
#define TP_MODEL_REFUSED 3

/* No node, or no image. */
#define TP_MODEL_NONE UINT32_MAX

/* Some rows of a table. */
typedef struct {
    uint32_t first, count;
} TpSpan;

/* A matrix by rows, without its last: (0, 0, 0, 1). */
typedef struct {
    TpVec4 rows[3];
} TpAffine;

typedef struct {
    TpVec3 position;
    TpVec3 normal; /* zero for that of the triangle */
    TpVec2 uv;     /* from the image's top left */
    TpColor color;
    uint8_t weights[4]; /* in a skin, not all zero; only their proportions count */
    uint16_t joints[4]; /* among those of its part */
} TpVertex;

/* A parent comes before its children. */
typedef struct {
    uint32_t name; /* in the texts; no other node's, and with no slash */
    uint32_t parent;
    Transform3D place;
    TpAffine rest; /* its place in the whole model */
    TpSpan parts;
} TpModelNode;

typedef enum {
    TP_PART_TWO_SIDED = 1 << 0,
    TP_PART_BLENDED = 1 << 1, /* its image and vertices may be translucent */
    TP_PART_PIXELATED = 1 << 2,
    TP_PART_CLAMPED = 1 << 3, /* its image does not repeat */
} TpPartFlag;

/* Triangles of one material. Several parts may share vertices and indices. */
typedef struct {
    TpSpan vertices;
    TpSpan indices; /* which count from the part's first vertex */
    TpSpan joints;  /* none unless it is a skin */
    TpVec3 centre;  /* of a sphere round the vertices */
    float radius;
    TpColor color;
    uint32_t image;
    uint32_t flags; /* TpPartFlag */
    float gloss;    /* negative for that of the Mesh */
    float glow;
    float cutoff; /* where the image's alpha is less, there is a hole */
} TpModelPart;

typedef struct {
    uint32_t node;
    TpAffine unbind; /* from the vertices' space to the node's */
    float reach;     /* of the vertices that follow it, in the node's space */
} TpModelJoint;

typedef struct {
    uint32_t path; /* in the texts, relative to the model's folder; "" if it has `bytes` */
    TpSpan bytes;  /* of an image file */
} TpModelImage;

typedef struct {
    uint32_t name; /* in the texts */
    float seconds;
    TpSpan channels;
} TpModelClip;

typedef enum {
    TP_CHANNEL_POSITION,
    TP_CHANNEL_ROTATION,
    TP_CHANNEL_SCALE,
    TP_CHANNEL_KINDS,
} TpChannelKind;

typedef struct {
    uint32_t node;
    uint32_t kind;  /* TpChannelKind */
    TpSpan keys;    /* at least one, by time */
    uint32_t steps; /* 1 if each key holds until the next; else straight lines join them */
} TpModelChannel;

typedef struct {
    float time;
    float value[4];
} TpModelKey;

typedef enum {
    TP_MODEL_VERTICES,
    TP_MODEL_INDICES, /* uint32_t, three for a triangle, anticlockwise from outside */
    TP_MODEL_NODES,
    TP_MODEL_PARTS,
    TP_MODEL_JOINTS,
    TP_MODEL_IMAGES,
    TP_MODEL_CLIPS,
    TP_MODEL_CHANNELS,
    TP_MODEL_KEYS,
    TP_MODEL_FILES,    /* uint32_t texts: the buffers and .mtl files, as an image's path */
    TP_MODEL_WARNINGS, /* uint32_t texts: what was left out */
    TP_MODEL_TEXTS,    /* UTF-8, each ending in a zero; the first is "" */
    TP_MODEL_BYTES,
    TP_MODEL_TABLES,
} TpModelTable;

typedef struct {
    char magic[8];
    uint32_t version;
    float radius;                   /* from its origin, at rest */
    TpSpan tables[TP_MODEL_TABLES]; /* `first` is in bytes from the start */
} TpModel;

size_t tp_model_row_size(TpModelTable table);

static inline uint32_t tp_model_count(const TpModel *model, TpModelTable table)
{
    return model->tables[table].count;
}

static inline const void *tp_model_table(const TpModel *model, TpModelTable table)
{
    return (const char *)model + model->tables[table].first;
}

static inline const char *tp_model_text(const TpModel *model, uint32_t text)
{
    return (const char *)tp_model_table(model, TP_MODEL_TEXTS) + text;
}

/* A row of TP_MODEL_FILES or TP_MODEL_WARNINGS. */
static inline const char *tp_model_listed(const TpModel *model, TpModelTable table, uint32_t row)
{
    return tp_model_text(model, ((const uint32_t *)tp_model_table(model, table))[row]);
}

/* TP_MODEL_NONE if there is none of that name. */
uint32_t tp_model_find_node(const TpModel *model, const char *name);

/* Whether the bytes are a model in which every number is finite and every reference is good. */
bool tp_model_verify(GBytes *bytes, GError **error);

/* shapes.c: it lasts for ever. An unknown shape is the cube. */
const TpModel *tp_shape_model(TpMeshShape shape);

/* load.c. Errors are the cause alone, without the path. */

/* Reads a glTF, GLB or OBJ file in a process of its own, so that the game neither loads Assimp nor
 * shares its crashes. If FILE.baked is there, it reads that instead, and needs no such process. */
GBytes *tp_model_load(const char *file, GError **error);

/* Saves the model at `path` in a project to `destination`, as it would be in a ".baked" file. */
bool tp_model_bake(const char *project_folder, const char *path, const char *destination,
                   GError **error);

/* The path in the project of a file or an image of the model that is at `path` there. */
char *tp_model_path_of(const char *path, const char *relative);

/* Decodes an image that is inside the model. */
TpImage *tp_model_image(const TpModel *model, const TpModelImage *image, GError **error);
