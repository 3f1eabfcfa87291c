/* GArray, for loops that cannot afford a call for each element. */
#pragma once

#include <glib.h>

/* Sets the length, and returns the elements. New ones are not cleared. */
static inline void *tp_array_resize(GArray *array, guint length)
{
    g_array_set_size(array, length);
    return array->data;
}

#define tp_array_new(Type) g_array_sized_new(false, false, sizeof(Type), 16)
#define tp_array_items(array, Type) ((Type *)(void *)(array)->data)
#define tp_array_add(array, Type, ...) g_array_append_vals(array, &(Type){__VA_ARGS__}, 1)
