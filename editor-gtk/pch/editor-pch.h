/* Precompiled for the editors: parsing these takes longer than compiling a file does. */
#include <adwaita.h>
#include <json-glib/json-glib.h>
