world_sources += files('kinds.c', 'types.c')
