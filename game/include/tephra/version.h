/* The version of the interface between the engine and compiled gameplay code. It goes up whenever a
 * struct or function in these headers changes its layout or meaning. Each file that is compiled
 * into a script module carries it, and the engine looks before it runs any of the module's code. */
#pragma once

#define TP_API_VERSION 1
#define TP_API_STAMP_PREFIX "tephra script API "

#ifdef TP_SCRIPT_MODULE
#include <glib.h>
__attribute__((used)) static const char tp_api_stamp[] =
    TP_API_STAMP_PREFIX G_STRINGIFY(TP_API_VERSION);
#endif
