/* The typed slab: pages of up to 64 objects, each page with one word of free bits. It always
 * takes a page's lowest free slot, so live objects stay close together, and it catches a double
 * free. For long-lived objects that are walked often: archetypes. */
#pragma once

#include "memory/arena.h"

typedef struct {
    TpArena *arena;
    size_t object_size;
    TpOffset open_pages; /* those with a free slot */
} TpSlab;

#define TP_SLAB(in_arena, Type) ((TpSlab){.arena = (in_arena), .object_size = sizeof(Type)})

/* A zeroed object, or NULL if the arena is full. */
#define tp_slab_new(slab, Type) ((Type *)tp_slab_alloc(slab, sizeof(Type)))

void *tp_slab_alloc(TpSlab *slab, size_t size);
void tp_slab_free(TpSlab *slab, void *object);
