/* Narrow reads for a tool's views of a large world. Each copies little, and so fits between two of
 * the game's writes. See <tephra/reader.h>. */
#pragma once

#include <tephra/reader.h>
#include <tephra/transform.h>
#include <tephra/transform3d.h>

/* The entities in `count` slots from `first`. `slots` is how many the world has. A list that is
 * made piecemeal is right once it has followed the changes since its first piece's position. */
TpReadResult tp_reader_list_slots(TpReader *reader, uint32_t world, uint32_t first, uint32_t count,
                                  TpListing **listing, uint32_t *slots);

/* Fills `slots`, an array of uint32_t, with those of the entities that have the component. */
TpReadResult tp_reader_having(TpReader *reader, uint32_t world, TpTypeId type, GArray *slots);

/* Fills `types`, an array of TpTypeId, with the entity's; hidden ones too. */
TpReadResult tp_reader_types_of(TpReader *reader, uint32_t world, TpEntity entity, GArray *types);

/* As tp_reader_entity(), but for one field of one component, which may be long. */
TpReadResult tp_reader_entity_without(TpReader *reader, uint32_t world, TpEntity entity,
                                      const char *component, const char *field, JsonNode **json);

/* A hash of the entity's bytes. Texts and lists count by their handles, which can be used again
 * once they are collected: an equal hash means that it is very likely the same, not surely. */
TpReadResult tp_reader_fingerprint(TpReader *reader, uint32_t world, TpEntity entity,
                                   uint64_t *hash);

/* A missing Transform counts as the identity. */
typedef struct {
    Transform local;
    Transform parent; /* in the world */
    bool alive;
    bool has_transform;
} TpPlace;

/* Where some entities are, all at one moment. */
TpReadResult tp_reader_places(TpReader *reader, uint32_t world, const TpEntity *entities,
                              size_t count, TpPlace *places);

/* The same in 3D. Rotations in the world are of unit length. */
typedef struct {
    Transform3D local;
    Transform3D world;
    Transform3D parent;    /* in the world */
    TpVec3 parent_axes[3]; /* a unit along each, with the shear that `parent` leaves out */
    bool alive;
    bool has_transform;
} TpPlace3D;

TpReadResult tp_reader_places3d(TpReader *reader, uint32_t world, const TpEntity *entities,
                                size_t count, TpPlace3D *places);

/* Where `local` is under the entity at `parent`, or with NULL, among the roots. */
TpPlace3D tp_place3d_under(const TpPlace3D *parent, const Transform3D *local);
