game_sources += files('watcher.c')
