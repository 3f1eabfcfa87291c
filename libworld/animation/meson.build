world_sources += files('animator-file.c', 'clip-file.c', 'ease.c', 'item.c')
