world_sources += files('names.c', 'reader.c', 'report.c', 'zones.c')
