game_sources += files('input.c', 'platform.c')
