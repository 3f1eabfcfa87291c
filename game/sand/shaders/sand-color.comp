#version 450
/* Colours whole chunks of the picture, straight from the planes. Arguments: the first x and y. */
#define DRAWS_PICTURE
#include "sand/rule/grid.h"
#include "sand/rule/look.h"

layout(local_size_x = 16, local_size_y = 8) in;

void main()
{
    uvec2 cell = pushed_arguments[0].xy + gl_GlobalInvocationID.xy;
    uint index = index_of(THE_GRID, cell.x, cell.y);
    Look look = look_of(0u, matter_words[index], heat_words[index]);
    store_look(cell, look);
}
