game_sources += files('components.c', 'overlays.c')
if has_3d
  game_sources += files('contacts.c', 'ode.c', 'physics3d.c', 'queries.c', 'reading.c')
  game_dependencies += ode
else
  game_sources += files('absent.c')
endif
