/* The one shape that queries, triggers and characters know: a convex core with a rounded border.
 * A point is a core of one corner, a circle is a point with a radius, and an edge has two. */
#pragma once

#include "physics/matter.h"
#include "physics/vector.h"

typedef struct {
    TpVec2 points[TP_PIECE_MAX_POINTS]; /* anticlockwise */
    uint32_t count;
    float radius;
} TpConvex;

TpConvex tp_convex_from_box(TpBox box);
TpBox tp_convex_bounds(const TpConvex *convex);

/* Turned about the origin, then moved. */
TpConvex tp_convex_place(const TpConvex *convex, TpVec2 turn, TpVec2 motion);

/* Replaces finite points by the corners of their convex hull, anticlockwise, and returns how many
 * there are. Fewer than 3 means that they are in a line. */
uint32_t tp_convex_hull(TpVec2 *points, uint32_t count);

typedef struct {
    double area;
    double x, y;   /* first moments */
    double second; /* about the origin */
} TpMoments;

/* Adds a circle's or a polygon's. */
void tp_convex_add_moments(const TpConvex *convex, TpMoments *moments);

/* The same, but for `second`, of its part under the height `level`, a round border included. */
void tp_convex_add_moments_below(const TpConvex *convex, float level, TpMoments *moments);

typedef struct {
    float gap;      /* negative is an overlap */
    TpVec2 normal;  /* out of the obstacle, towards the other shape */
    TpVec2 point;   /* on the obstacle */
    float fraction; /* of the motion, for a cast */
} TpApproach;

/* Where they are closest, or else the shortest way to part them. */
TpApproach tp_convex_approach(const TpConvex *shape, const TpConvex *obstacle);

/* Whether `shape` comes within `skin` of the obstacle while it moves towards it. */
bool tp_convex_cast(const TpConvex *shape, TpVec2 motion, const TpConvex *obstacle, float skin,
                    TpApproach *hit);
