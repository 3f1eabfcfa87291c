/* Operations: ordered work on the cells, written once and run by whichever back end holds them.
 *
 * An operation is a function in rule/ that compiles as C and as GLSL, and is called once for each
 * of a number of items, in any order or all at once. So no item may write what another reads or
 * writes, except through the atomics of rule/grid.h, which is all that it sees of the sand.
 *
 *     rule/melt.h              SHARED void melt(Grid grid, uint item) { ... }
 *     shaders/sand-melt.comp   #version 450
 *                              #include "sand/rule/melt.h"
 *                              OPERATION_MAIN(melt)
 *     melt.c                   TP_SAND_OPERATION(melting, melt, sand_melt_comp);
 *                              tp_sand_run(sand, &melting, &(TpSandWork){.items = 100}, error);
 */
#pragma once

#include "rhi/shader.h"
#include "sand/cells.h"
#include "sand/rule/grid.h"

typedef struct {
    const TpShader *shader;
    void (*run)(Grid grid, uint32_t first, uint32_t end);
    bool over_list; /* its items come from a list of the ledger, and not from the host */
    uint32_t list;
} TpSandOperation;

#define TP_SAND_OPERATION(name, function, shader_name)               \
    TP_EXTERN_SHADER(shader_name);                                   \
    static void name##_run(Grid grid, uint32_t first, uint32_t end)  \
    {                                                                \
        const TpGridView own = *grid; /* no store can change this */ \
        for (uint32_t item = first; item < end; item++)              \
            function(&own, item);                                    \
    }                                                                \
    static const TpSandOperation name = {TP_SHADER(shader_name), name##_run}

/* The C side of LIST_MAIN. */
#define TP_SAND_LIST_OPERATION(name, function, shader_name, list)   \
    TP_EXTERN_SHADER(shader_name);                                  \
    static void name##_run(Grid grid, uint32_t first, uint32_t end) \
    {                                                               \
        for (uint32_t place = first; place < end; place++) {        \
            for (uint32_t lane = 0; lane < LIST_WIDTH; lane++)      \
                function(grid, place, lane);                        \
        }                                                           \
    }                                                               \
    static const TpSandOperation name = {TP_SHADER(shader_name), name##_run, true, list}

/* Words that live where the cells do. Free them before their sand. */
typedef struct TpSandBuffer TpSandBuffer;

/* Of zeros. */
TpSandBuffer *tp_sand_buffer_new(TpSand *sand, size_t words, GError **error);
void tp_sand_buffer_free(TpSandBuffer *buffer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpSandBuffer, tp_sand_buffer_free)

/* In order with operations and steps. */
bool tp_sand_buffer_write(TpSandBuffer *buffer, size_t first, size_t count, const uint32_t *words,
                          GError **error);

/* Words on their way back. Asking never waits, and gets them as they are at that point in the
 * order. Taking waits if they have not come, which after TP_SAND_MIRROR_DELAY steps is rare. */
typedef struct TpSandParcel TpSandParcel;

TpSandParcel *tp_sand_buffer_ask(TpSandBuffer *buffer, size_t first, size_t count, GError **error);

/* The words belong to the parcel. */
const uint32_t *tp_sand_parcel_take(TpSandParcel *parcel, GError **error);
void tp_sand_parcel_free(TpSandParcel *parcel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpSandParcel, tp_sand_parcel_free)

typedef struct {
    uint32_t items;
    uint32_t arguments[OPERATION_ARGUMENTS]; /* argument(grid, n) */
    TpSandBuffer *buffers[3];                /* first_buffer(grid, index), second_ and third_ */
    bool throws; /* it calls throw_cell() of rule/particle.h, with its item as the order */
} TpSandWork;

/* It sees all that earlier operations and steps did. */
bool tp_sand_run(TpSand *sand, const TpSandOperation *operation, const TpSandWork *work,
                 GError **error);

/* For operations that make cells or keep them aside: the compiled materials, as rule/cell.h reads
 * them. */
Tables tp_sand_table_words(const TpSand *sand);
