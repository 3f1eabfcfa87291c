game_sources += files('components.c', 'draw.c', 'entry.c', 'focus.c', 'interact.c', 'layout.c',
                      'parts.c')
