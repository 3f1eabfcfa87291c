game_sources += files('images.c', 'import.c', 'staging.c')
game_sources += files('aseprite-sheet.c', 'aseprite.c')
