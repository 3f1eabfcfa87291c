/* Reading many entities' values at once, for a tool that plots or analyses a whole world. */
#pragma once

#include <tephra/reader.h>

#define TP_READER_MAX_COLUMNS 8

/* Copies every entity that has all of `types`, which ends in 0, as it was between two writes.
 * `entities` gets the handles, as TpEntity, and `values[i]` their values of `types[i]`, in the same
 * order. Keep the arrays and use them again: a read then allocates nothing. */
TpReadResult tp_reader_columns(TpReader *reader, uint32_t world, const TpTypeId *types,
                               GArray *entities, GByteArray *const *values);
