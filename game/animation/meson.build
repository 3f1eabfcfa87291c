game_sources += files('animations.c', 'animator-file.c', 'check.c', 'clip-file.c', 'item.c',
  'pose.c')
