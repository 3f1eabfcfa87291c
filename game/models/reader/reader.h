/* tephra-model-reader: turns what Assimp makes of a file into a TpModel. This program alone links
 * Assimp, which is slow to load, and which a bad file can crash, hang, or make eat all memory. */
#pragma once

#include "models/builder.h"

#include <assimp/cfileio.h>
#include <assimp/scene.h>

typedef struct TpSamplers TpSamplers;

typedef struct {
    const char *file; /* absolute */
    char *folder;
    bool is_obj;
    const struct aiScene *scene;
    TpSamplers *samplers;
    TpModelBuilder builder;

    GPtrArray *sources; /* the aiNode of each node */
    GHashTable *named;  /* GArray of the nodes' numbers, by their names in the file */
    GHashTable *images; /* each image's number, by its name in the file */
    GHashTable *listed; /* the files and warnings that the model has */
    GError *file_error; /* about the first that Assimp could not open */
} TpModelReader;

/* main.c: says what is wrong with the file, and exits. */
G_GNUC_NORETURN void tp_models_refuse(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Each is kept once. */
void tp_models_warn(TpModelReader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);
void tp_models_note_file(TpModelReader *reader, const char *path);

/* files.c */
struct aiFileIO tp_models_file_system(TpModelReader *reader);

/* The model's own file, or one that it names. NULL if it cannot be read. */
GBytes *tp_models_read_file(TpModelReader *reader, const char *name);

/* What the model means by a path that it has, relative to its folder. */
char *tp_models_locate(const TpModelReader *reader, const char *written);

/* scene.c: the nodes, with their meshes and skins. */
void tp_models_add_nodes(TpModelReader *reader);

/* materials.c */
void tp_models_dress(TpModelReader *reader, const struct aiMaterial *material, TpModelPart *part);
TpColor tp_models_color(const TpModelReader *reader, struct aiColor4D color);

/* samplers.c: how a glTF file joins its keys. */
typedef struct {
    bool steps;
    float *spline; /* for each key: the tangent in, the value, and the tangent out; or NULL */
} TpSampler;

/* NULL if straight lines join them all. */
TpSamplers *tp_samplers_read(TpModelReader *reader);

/* `node` is a name as Assimp gives it. The caller frees the spline. */
TpSampler tp_samplers_find(TpSamplers *samplers, unsigned animation, const char *node,
                           TpChannelKind kind, unsigned keys);

/* clips.c */
void tp_models_add_clips(TpModelReader *reader);
