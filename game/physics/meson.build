game_sources += files('bodies.c', 'grid.c', 'impulses.c', 'narrow.c', 'physics.c')
