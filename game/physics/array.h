/* GArray, for loops that cannot afford a call for each element. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define TP_CACHE_LINE 64
#define TP_LOOKAHEAD 32     /* elements */
#define TP_FAR_LOOKAHEAD 64 /* for a loop that does little but fetch */
#define TP_ALWAYS_INLINE __attribute__((always_inline)) static inline

/* Sets the length, and returns the elements. New ones are not cleared. */
static inline void *tp_array_resize(GArray *array, guint length)
{
    g_array_set_size(array, length);
    return array->data;
}

/* The same, from an array of bytes, for elements that each fill one line of the cache. */
static inline void *tp_array_lines(GArray *bytes, guint count)
{
    char *start = tp_array_resize(bytes, (count + 1) * TP_CACHE_LINE);
    return start + (-(uintptr_t)start & (TP_CACHE_LINE - 1));
}

/* In a loop that walks an array: the processor's own guess does not reach past a page. */
static inline void tp_fetch_ahead(const void *element, size_t size)
{
    for (size_t offset = 0; offset < size; offset += TP_CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)element + TP_LOOKAHEAD * size + offset));
}

#define tp_array_new(Type) g_array_sized_new(false, false, sizeof(Type), 16)
#define tp_array_items(array, Type) ((Type *)(void *)(array)->data)
#define tp_array_add(array, Type, ...) g_array_append_vals(array, &(Type){__VA_ARGS__}, 1)
