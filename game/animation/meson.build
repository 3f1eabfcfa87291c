game_sources += files('animations.c', 'check.c', 'pose.c')
