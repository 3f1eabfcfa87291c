/* Precompiled for libworld and the game, whose files nearly all come to include it. */
#include <json-glib/json-glib.h>
