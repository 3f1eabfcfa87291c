/* The C half of rule/grid.h; shaders/grid.glsl is the other. */
#pragma once

typedef struct {
    Shape shape;
    uint32_t arguments[OPERATION_ARGUMENTS];
    Tables tables;
    uint32_t *matter, *heat, *ledger, *pool;
    uint32_t *buffers[3];
} TpGridView;

typedef const TpGridView *Grid;

#define shape_of(grid) ((grid)->shape)
#define argument(grid, number) ((grid)->arguments[number])
#define tables_of(grid) ((grid)->tables)
#define matter_at(grid, index) ((grid)->matter[index])
#define heat_at(grid, index) ((grid)->heat[index])
#define ledger_at(grid, index) ((grid)->ledger[index])
#define pool_at(grid, index) ((grid)->pool[index])
#define first_buffer(grid, index) ((grid)->buffers[0][index])
#define second_buffer(grid, index) ((grid)->buffers[1][index])
#define third_buffer(grid, index) ((grid)->buffers[2][index])

/* Each returns what the word held before. The end of an operation orders all else. */
#define atomic_peek(word) __atomic_load_n(&(word), __ATOMIC_RELAXED)
#define atomic_add(word, value) __atomic_fetch_add(&(word), value, __ATOMIC_RELAXED)
#define atomic_or(word, value) __atomic_fetch_or(&(word), value, __ATOMIC_RELAXED)
#define atomic_most(word, value) raise_word(&(word), value)
#define atomic_swap_if(word, expected, value) swap_word_if(&(word), expected, value)

/* NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it */
SHARED uint swap_word_if(uint32_t *word, uint expected, uint value)
{
    __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
}

SHARED uint raise_word(uint32_t *word, uint value)
{
    uint seen = atomic_peek(*word);
    for (uint found; seen < value && (found = swap_word_if(word, seen, value)) != seen;)
        seen = found;
    return seen;
}
