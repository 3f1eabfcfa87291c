/* A project's files, from code. Each is read once, and again when it changes; scripts then get the
 * event "asset-changed", whose text is the path. A file that is missing or broken is logged once.
 * See docs/assets.md.
 *
 *     float speed = tp_data_number(game, "data/rules.json", "enemies.0.speed", 100);
 *
 * What these return is good until the end of the frame. */
#pragma once

#include <tephra/reflect.h>

typedef struct TpGame TpGame;

/* Any file, with a zero byte after it; NULL if it cannot be read. `size` may be NULL. */
const char *tp_data_file(TpGame *game, const char *path, size_t *size);

/* A value in a JSON file. `key` is names of members and indices from 0, between dots. True and
 * false are the numbers 1 and 0. If there is no such value, these return `otherwise`. */
double tp_data_number(TpGame *game, const char *path, const char *key, double otherwise);
const char *tp_data_text(TpGame *game, const char *path, const char *key, const char *otherwise);

/* Reads the object at `key` over a component, or a struct that TP_SETTINGS declares, as a scene
 * file would: members that are missing keep their values. A mistake is logged with its line, and
 * then nothing changes.
 *
 *     tp_data_read(game, "data/rules.json", "enemies.0", Shape, tp_get(game, self, Shape)); */
bool tp_data_read_type(TpGame *game, const char *path, const char *key, const TpType *type,
                       void *value);
#define tp_data_read(game, path, key, Type, value) \
    tp_data_read_type(game, path, key, TP_TYPE(Type), (Type *){value})

/* The items of an array; 0 for anything else. */
unsigned tp_data_count(TpGame *game, const char *path, const char *key);

/* In pixels; zero if the texture cannot be loaded. */
TpIVec2 tp_picture_size(TpGame *game, const char *texture);
