#version 450
/* Puts the particles in the picture. Of two in one cell either may show. */
#define DRAWS_PICTURE
#include "sand/rule/look.h"
#include "sand/rule/particle.h"

void sprinkle(Grid grid, uint place, uint lane)
{
    uint slot = place * LIST_WIDTH + lane;
    uvec2 cell = uvec2(particle_word(grid, slot, PARTICLE_X) >> 8u,
                       particle_word(grid, slot, PARTICLE_Y) >> 8u);
    Look look = look_of(0u, particle_word(grid, slot, PARTICLE_MATTER),
                        particle_word(grid, slot, PARTICLE_HEAT));
    if (cell.x != 0u)
        store_look(cell, look);
}

LIST_MAIN(sprinkle, LIST_FLYING)
