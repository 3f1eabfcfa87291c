/* Goes before each file that clang-tidy reads. Its checks walk all of the system's headers too, and
 * half of that time went on inline functions that no finding could be reported in: five for each
 * type that g_autoptr knows, and every vector instruction, by way of SDL. */
#pragma once

#define SDL_DISABLE_IMMINTRIN_H

#if __has_include(<glib/gmacros.h>)
#define __GLIB_H_INSIDE__
#include <glib/gmacros.h>
#undef __GLIB_H_INSIDE__
#undef _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS
#define _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS(Type, Parent, cleanup) \
    typedef Type *_GLIB_AUTOPTR_TYPENAME(Type);                   \
    void _GLIB_AUTOPTR_FUNC_NAME(Type)(_GLIB_AUTOPTR_TYPENAME(Type) *);
#endif
