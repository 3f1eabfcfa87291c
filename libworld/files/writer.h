/* Describes entities as JSON, in pieces that scenes, prefabs and commands each lay out their way.
 */
#pragma once

#include "prefabs.h"

typedef struct {
    /* Set by the caller. */
    const TpWorld *world;
    const TpPrefabs *prefabs; /* NULL to write instances as if they were none */
    bool every_field;
    bool without_kept;
    bool without_clamping;
    TpEntity tree; /* for a prefab: all outside it counts as gone, and ids are relative to it */

    /* Of the entity last described. */
    GString *head;         /* its members but for the components, without braces */
    GPtrArray *components; /* `"Name": {...}`, sorted */
    TpOrigin origin;
    bool is_instance; /* it is the root of one */
    bool is_part;     /* it is a child of one */
    bool is_implied;  /* ... and just as the prefab makes it, so that it needs no entry */

    /* Private. */
    TpWriting writing;
    GString *text;
    GString *relative_id;
    TpIdBuffer id;
} TpWriter;

void tp_writer_describe(TpWriter *writer, TpEntity entity);

/* For values of the writer's world. */
const TpWriting *tp_writer_writing(TpWriter *writer);

/* Appends the entity last described, on one line but without its closing brace. */
void tp_writer_write_open_line(const TpWriter *writer, GString *out);

/* The ids of the children that the instance last described has lost; of a lost tree, only the
 * top. */
GPtrArray *tp_writer_removed_parts(TpWriter *writer);

void tp_writer_clear(TpWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpWriter, tp_writer_clear)
