/* The GLSL half of rule/grid.h; gpu.c fills these bindings. Items talk to each other only through
 * atomics, and there is a barrier before every dispatch. */

layout(push_constant) uniform Constants {
    Shape pushed_shape;
    uvec4 pushed_arguments[OPERATION_ARGUMENTS / 4u];
};

layout(std430, binding = 1) buffer Matter { uint matter_words[]; };
layout(std430, binding = 2) buffer Heat { uint heat_words[]; };
layout(std430, binding = 3) buffer Ledger { uint ledger_words[]; };
layout(std430, binding = 4) buffer Pool { uint pool_words[]; };
layout(std430, binding = 5) buffer First { uint first_words[]; };
layout(std430, binding = 6) buffer Second { uint second_words[]; };

#ifdef DRAWS_PICTURE
layout(rgba8, binding = 7) writeonly uniform image2D picture;
layout(rgba8, binding = 8) writeonly uniform image2D picture_traits;
#define store_look(cell, look)                                      \
    (imageStore(picture, ivec2(cell), unpackUnorm4x8((look).color)), \
     imageStore(picture_traits, ivec2(cell), unpackUnorm4x8((look).traits)))
#else
layout(std430, binding = 7) buffer Third { uint third_words[]; };
#endif

#define Grid uint
#define THE_GRID 0u

#define shape_of(grid) pushed_shape
#define argument(grid, number) pushed_arguments[(number) / 4u][(number) % 4u]
#define tables_of(grid) 0u
#define matter_at(grid, index) matter_words[index]
#define heat_at(grid, index) heat_words[index]
#define ledger_at(grid, index) ledger_words[index]
#define pool_at(grid, index) pool_words[index]
#define first_buffer(grid, index) first_words[index]
#define second_buffer(grid, index) second_words[index]
#define third_buffer(grid, index) third_words[index]

/* A stale value only ever costs an atomic that was not needed. */
#define atomic_peek(word) (word)
#define atomic_add atomicAdd
#define atomic_or atomicOr
#define atomic_most atomicMax
#define atomic_swap_if atomicCompSwap

/* It may be past the end of the work. */
uint group_number()
{
    return gl_WorkGroupID.y * GROUPS_IN_A_ROW + gl_WorkGroupID.x;
}

/* A ghost draws the same as its original. */
uint block_draw(uint x, uint y, uint key)
{
    bool wraps = pushed_shape.edges == EDGES_WRAP;
    return draw_at(wrapped(x, wraps ? pushed_shape.width : 0u),
                   wrapped(y, wraps ? pushed_shape.height : 0u), key);
}

#define GROUP_ITEMS 64u

#define OPERATION_MAIN(function)                                           \
    layout(local_size_x = GROUP_ITEMS) in;                                 \
    void main()                                                            \
    {                                                                      \
        uint item = group_number() * GROUP_ITEMS + gl_LocalInvocationID.x; \
        if (item < pushed_shape.items)                                     \
            function(THE_GRID, item);                                      \
    }

/* Calls function(grid, place, lane) for LIST_WIDTH lanes of each place in a list. */
#define LIST_MAIN(function, list)                                        \
    layout(local_size_x = LIST_WIDTH) in;                                \
    void main()                                                          \
    {                                                                    \
        if (group_number() < list_count(THE_GRID, list))                 \
            function(THE_GRID, group_number(), gl_LocalInvocationID.x);  \
    }
