game_sources += files('outline.c', 'pieces.c', 'simplify.c')
