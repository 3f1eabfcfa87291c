/* What the ECS benchmark asks of each library. Every entity has a position and a velocity. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    float x, y;
} Pair;

/* The one kernel that plain arrays and columns alike are timed with. */
static inline void advance(Pair *position, const Pair *velocity)
{
    position->x += velocity->x * (1.0f / 60);
    position->y += velocity->y * (1.0f / 60);
}

typedef struct {
    /* An empty world with a list for `count` handles, which the rest work through. */
    void *(*open)(uint32_t count);
    void (*close)(void *subject);
    void (*create)(void *subject); /* one call for each entity, which gets two values */
    void (*create_in_bulk)(void *subject);
    void (*destroy)(void *subject); /* one call for each entity, oldest first */
    void (*iterate)(void *subject);
    void (*add_then_remove)(void *subject); /* a third component: to all, and then from all */
    float (*get)(void *subject, const uint32_t *order); /* sums a field, by handle */
    size_t (*shared_bytes)(void *subject);              /* what malloc does not count */
} Library;

extern const Library tephra_library;
extern const Library entt_library;

/* Deals the entities evenly over 256 archetypes. */
void tephra_scatter(void *data);
