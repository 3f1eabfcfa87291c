game_sources += files('actions.c', 'controls.c', 'gamepads.c', 'input.c', 'platform.c', 'sources.c')
