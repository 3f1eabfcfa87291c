game_sources += files('images.c', 'import.c', 'model.c', 'model-clips.c', 'staging.c', 'states.c')
game_sources += files('aseprite-sheet.c', 'aseprite.c')
game_sources += files(
  'tiled/attributes.c', 'tiled/element.c', 'tiled/grids.c', 'tiled/objects.c', 'tiled/outlines.c', 'tiled/parse.c',
  'tiled/properties.c', 'tiled/scene.c', 'tiled/tiled.c', 'tiled/tilesets.c')
