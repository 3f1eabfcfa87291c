model_format_sources = files('builder.c', 'model.c')
game_sources += [model_format_sources, files('check.c', 'load.c', 'shapes.c')]
model_reader_sources = [model_format_sources, files(
  'reader/clips.c', 'reader/files.c', 'reader/main.c', 'reader/materials.c',
  'reader/samplers.c', 'reader/scene.c')]
