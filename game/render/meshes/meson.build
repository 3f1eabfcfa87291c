game_sources += files('components.c')
