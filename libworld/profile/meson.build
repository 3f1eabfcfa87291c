world_sources += files('names.c', 'zones.c')
