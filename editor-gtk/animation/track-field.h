/* What a track's keys hold, by the game's types. */
#pragma once

#include <tephra/animation-files.h>
#include <tephra/reader.h>

/* The field that the track sets, or for a part such as "Sprite.color.a", a field of one number. It
 * lasts as long as the reader's types. Returns false if there is none. Both may be NULL. */
bool tp_track_field(TpReader *reader, const TpClipTrack *track, TpField *field);

/* How many numbers of it are blended between keys; 0 if it steps. */
unsigned tp_blended_parts(const TpField *field);

/* A value of such a field to its numbers, and back within the field's range. */
void tp_value_parts(const TpField *field, JsonNode *value, double parts[4]);
JsonNode *tp_value_from_parts(const TpField *field, const double parts[4]);
