/* The pixel bodies' baseline: the same convex pieces in Box2D, called directly. */
#pragma once

#include <tephra/values.h>

#ifdef __cplusplus
extern "C" {
#endif

void bench_pixel_bodies(void);

typedef struct BarePolygons BarePolygons;

/* A bin with a floor and two sides. */
BarePolygons *polygons_new(TpVec2 size, TpVec2 gravity);
void polygons_free(BarePolygons *world);
void polygons_add_body(BarePolygons *world, TpVec2 position, float degrees);

/* To the last body. `density` is in kg a square metre. */
void polygons_add_piece(BarePolygons *world, const TpVec2 *points, uint32_t count, float density);

void polygons_toss(BarePolygons *world, uint32_t body, TpVec2 velocity, float spin);
void polygons_step(BarePolygons *world);
TpVec2 polygons_velocity(const BarePolygons *world, uint32_t body);

#ifdef __cplusplus
}
#endif
