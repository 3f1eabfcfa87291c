/* A function on a stack of its own, which can stop and be gone on with, on the same thread. */
#pragma once

#include <tephra/error.h>

typedef struct TpFiber TpFiber;

/* Only the pages that it touches take memory. Below them is one that faults. */
TpFiber *tp_fiber_new(size_t stack_size, void (*body)(void *context), void *context,
                      GError **error);

/* Wherever it has got to. Not from the fiber itself. */
void tp_fiber_free(TpFiber *fiber);

/* Returns false if the function has returned. */
bool tp_fiber_resume(TpFiber *fiber);
void tp_fiber_yield(TpFiber *fiber);
