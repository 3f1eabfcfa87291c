world_sources += files('arena.c', 'blocks.c', 'pool.c', 'slab.c')
