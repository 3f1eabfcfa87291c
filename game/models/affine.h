/* The matrices that models and the renderer store. */
#pragma once

#include "models/model.h"

#define TP_AFFINE_IDENTITY ((TpAffine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

/* The rotation may have any length, as in a Transform3D. */
static inline TpAffine tp_affine_of(const Transform3D *place)
{
    TpQuat q = place->rotation;
    TpVec3 at = place->position, by = place->scale;
    float squares = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    float two = squares > 1e-30f ? 2 / squares : 0;
    float x = q.x * two, y = q.y * two, z = q.z * two;
    float xx = q.x * x, yy = q.y * y, zz = q.z * z, xy = q.x * y, xz = q.x * z, yz = q.y * z;
    float wx = q.w * x, wy = q.w * y, wz = q.w * z;
    return (TpAffine){{{(1 - yy - zz) * by.x, (xy - wz) * by.y, (xz + wy) * by.z, at.x},
                       {(xy + wz) * by.x, (1 - xx - zz) * by.y, (yz - wx) * by.z, at.y},
                       {(xz - wy) * by.x, (yz + wx) * by.y, (1 - xx - yy) * by.z, at.z}}};
}

static inline float tp_row_apply(TpVec4 row, TpVec3 point)
{
    return row.x * point.x + row.y * point.y + row.z * point.z + row.w;
}

static inline TpVec3 tp_affine_point(const TpAffine *matrix, TpVec3 point)
{
    return (TpVec3){tp_row_apply(matrix->rows[0], point), tp_row_apply(matrix->rows[1], point),
                    tp_row_apply(matrix->rows[2], point)};
}

static inline TpVec3 tp_affine_origin(const TpAffine *matrix)
{
    return (TpVec3){matrix->rows[0].w, matrix->rows[1].w, matrix->rows[2].w};
}

/* `inner` first. */
static inline TpAffine tp_affine_multiply(const TpAffine *outer, const TpAffine *inner)
{
    TpAffine product;
    TpVec4 a = inner->rows[0], b = inner->rows[1], c = inner->rows[2];
    for (int i = 0; i < 3; i++) {
        TpVec4 row = outer->rows[i];
        product.rows[i] = (TpVec4){row.x * a.x + row.y * b.x + row.z * c.x,
                                   row.x * a.y + row.y * b.y + row.z * c.y,
                                   row.x * a.z + row.y * b.z + row.z * c.z,
                                   row.x * a.w + row.y * b.w + row.z * c.w + row.w};
    }
    return product;
}

static inline TpVec3 tp_affine_axis(const TpAffine *matrix, int axis)
{
    const TpVec4 *rows = matrix->rows;
    return axis == 0   ? (TpVec3){rows[0].x, rows[1].x, rows[2].x}
           : axis == 1 ? (TpVec3){rows[0].y, rows[1].y, rows[2].y}
                       : (TpVec3){rows[0].z, rows[1].z, rows[2].z};
}

static inline bool tp_affine_mirrors(const TpAffine *matrix)
{
    TpVec3 normal = tp_vec3_cross(tp_affine_axis(matrix, 0), tp_affine_axis(matrix, 1));
    return tp_vec3_dot(normal, tp_affine_axis(matrix, 2)) < 0;
}

/* At least as much as it makes anything longer, and just that if it does not shear: Gershgorin's
 * bound on the products of its axes. */
static inline float tp_affine_stretch(const TpAffine *matrix)
{
    TpVec3 x = tp_affine_axis(matrix, 0), y = tp_affine_axis(matrix, 1);
    TpVec3 z = tp_affine_axis(matrix, 2);
    float xy = fabsf(tp_vec3_dot(x, y)), xz = fabsf(tp_vec3_dot(x, z));
    float yz = fabsf(tp_vec3_dot(y, z));
    float sums[] = {tp_vec3_dot(x, x) + xy + xz, tp_vec3_dot(y, y) + xy + yz,
                    tp_vec3_dot(z, z) + xz + yz};
    return sqrtf(MAX(MAX(sums[0], sums[1]), sums[2]));
}
