/* What the tests of the sand share. Any failure of a call ends the test. */
#pragma once

#include "devices.h"
#include "sand/sand.h"

/* The built-in materials with changes: JSON objects as for tp_materials_set(), with ' for ", ending
 * in NULL. */
TpMaterialTables *tables_with(const char *first_change, ...);

/* Made on first use, and freed by run_tests(). */
TpDevice *test_device(void);

/* Missing tables are the built-in ones, threads are one, and a missing device is test_device(). */
TpSand *new_sand(TpSandDesc desc);

void fill(TpSand *sand, const char *material, int x, int y, int width, int height);
void fill_at(TpSand *sand, const char *material, TpSandRect rect, double temperature);
void step(TpSand *sand, unsigned ticks);

/* `rect` may be NULL. */
int count(TpSand *sand, const char *material, const TpSandRect *rect);
double temperature_at(TpSand *sand, int x, int y);
uint64_t hash_of(TpSand *sand);
uint32_t awake_chunks(TpSand *sand);
uint32_t particles(TpSand *sand);
void blast(TpSand *sand, float x, float y, float radius, float force);

/* Fills a grid of at least 100 x 70 with heat, reactions, liquids, gases, lifetimes, explosions and
 * particles. */
void make_busy(TpSand *sand);

/* Adds `test` under "/sand/cpu/" and under "/sand/gpu/". */
void add_for_each_backend(const char *name, void (*test)(TpSandBackend backend));

int run_tests(void);
