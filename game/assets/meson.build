game_sources += files('asset-path.c', 'database.c', 'watcher.c')
