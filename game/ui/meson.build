game_sources += files('components.c', 'draw.c', 'focus.c', 'interact.c', 'layout.c',
                      'parts.c')
