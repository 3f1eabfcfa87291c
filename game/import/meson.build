game_sources += files('images.c', 'import.c', 'staging.c')
