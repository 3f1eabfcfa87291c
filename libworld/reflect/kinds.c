/* What each kind of value is made of: how many parts, of which scalar. */
#include <float.h>
#include <string.h>
#include <tephra/reflect.h>

static const struct {
    uint8_t size;
    uint8_t parts;
    uint8_t scalar; /* the TpKind of each part */
} kinds[TP_KIND_COUNT] = {
    [TP_KIND_BOOL] = {1, 1, TP_KIND_BOOL},     [TP_KIND_INT8] = {1, 1, TP_KIND_INT8},
    [TP_KIND_UINT8] = {1, 1, TP_KIND_UINT8},   [TP_KIND_INT16] = {2, 1, TP_KIND_INT16},
    [TP_KIND_UINT16] = {2, 1, TP_KIND_UINT16}, [TP_KIND_INT32] = {4, 1, TP_KIND_INT32},
    [TP_KIND_UINT32] = {4, 1, TP_KIND_UINT32}, [TP_KIND_INT64] = {8, 1, TP_KIND_INT64},
    [TP_KIND_UINT64] = {8, 1, TP_KIND_UINT64}, [TP_KIND_FLOAT] = {4, 1, TP_KIND_FLOAT},
    [TP_KIND_DOUBLE] = {8, 1, TP_KIND_DOUBLE}, [TP_KIND_VEC2] = {8, 2, TP_KIND_FLOAT},
    [TP_KIND_VEC3] = {12, 3, TP_KIND_FLOAT},   [TP_KIND_VEC4] = {16, 4, TP_KIND_FLOAT},
    [TP_KIND_IVEC2] = {8, 2, TP_KIND_INT32},   [TP_KIND_QUAT] = {16, 4, TP_KIND_FLOAT},
    [TP_KIND_COLOR] = {4, 4, TP_KIND_UINT8},   [TP_KIND_RECT] = {16, 4, TP_KIND_FLOAT},
    [TP_KIND_ENUM] = {4, 1, TP_KIND_UINT32},   [TP_KIND_FLAGS] = {4, 1, TP_KIND_UINT32},
    [TP_KIND_TEXT] = {sizeof(TpText)},         [TP_KIND_ASSET] = {sizeof(TpText)},
    [TP_KIND_ENTITY] = {sizeof(TpEntity)},     [TP_KIND_STRING] = {sizeof(char *)},
};

/* The 64-bit maxima are the greatest doubles that still fit. */
static const double scalar_ranges[][2] = {
    [TP_KIND_BOOL] = {0, 1},
    [TP_KIND_INT8] = {INT8_MIN, INT8_MAX},
    [TP_KIND_UINT8] = {0, UINT8_MAX},
    [TP_KIND_INT16] = {INT16_MIN, INT16_MAX},
    [TP_KIND_UINT16] = {0, UINT16_MAX},
    [TP_KIND_INT32] = {INT32_MIN, INT32_MAX},
    [TP_KIND_UINT32] = {0, UINT32_MAX},
    [TP_KIND_INT64] = {-0x1p63, 0x1.fffffffffffffp62},
    [TP_KIND_UINT64] = {0, 0x1.fffffffffffffp63},
    [TP_KIND_FLOAT] = {-FLT_MAX, FLT_MAX},
    [TP_KIND_DOUBLE] = {-DBL_MAX, DBL_MAX},
};

size_t tp_kind_size(TpKind kind)
{
    return kinds[kind].size;
}

unsigned tp_kind_parts(TpKind kind)
{
    return kinds[kind].parts;
}

bool tp_kind_is_whole(TpKind kind)
{
    return kinds[kind].parts > 0 && kinds[kind].scalar < TP_KIND_FLOAT;
}

void tp_field_range(const TpField *field, double *min, double *max)
{
    const double *range = scalar_ranges[kinds[field->kind].scalar];
    *min = MAX(field->min, range[0]);
    *max = MIN(field->max, range[1]);
}

size_t tp_field_size(const TpField *field)
{
    if (field->shape == TP_SHAPE_LIST)
        return sizeof(TpList);
    return tp_kind_size(field->kind) * field->count;
}

double tp_value_get_part(TpKind kind, const void *value, unsigned part)
{
    g_assert(part < kinds[kind].parts);
    switch (kinds[kind].scalar) {
    case TP_KIND_BOOL:
        return ((const uint8_t *)value)[part] != 0;
    case TP_KIND_INT8:
        return ((const int8_t *)value)[part];
    case TP_KIND_UINT8:
        return ((const uint8_t *)value)[part];
    case TP_KIND_INT16:
        return ((const int16_t *)value)[part];
    case TP_KIND_UINT16:
        return ((const uint16_t *)value)[part];
    case TP_KIND_INT32:
        return ((const int32_t *)value)[part];
    case TP_KIND_UINT32:
        return ((const uint32_t *)value)[part];
    case TP_KIND_INT64:
        return (double)((const int64_t *)value)[part];
    case TP_KIND_UINT64:
        return (double)((const uint64_t *)value)[part];
    case TP_KIND_FLOAT:
        return ((const float *)value)[part];
    default:
        return ((const double *)value)[part];
    }
}

void tp_value_set_part(TpKind kind, void *value, unsigned part, double number)
{
    g_assert(part < kinds[kind].parts);
    switch (kinds[kind].scalar) {
    case TP_KIND_BOOL:
        ((bool *)value)[part] = number != 0;
        break;
    case TP_KIND_INT8:
        ((int8_t *)value)[part] = (int8_t)number;
        break;
    case TP_KIND_UINT8:
        ((uint8_t *)value)[part] = (uint8_t)number;
        break;
    case TP_KIND_INT16:
        ((int16_t *)value)[part] = (int16_t)number;
        break;
    case TP_KIND_UINT16:
        ((uint16_t *)value)[part] = (uint16_t)number;
        break;
    case TP_KIND_INT32:
        ((int32_t *)value)[part] = (int32_t)number;
        break;
    case TP_KIND_UINT32:
        ((uint32_t *)value)[part] = (uint32_t)number;
        break;
    case TP_KIND_INT64:
        ((int64_t *)value)[part] = (int64_t)number;
        break;
    case TP_KIND_UINT64:
        ((uint64_t *)value)[part] = (uint64_t)number;
        break;
    case TP_KIND_FLOAT:
        ((float *)value)[part] = (float)number;
        break;
    default:
        ((double *)value)[part] = number;
    }
}
