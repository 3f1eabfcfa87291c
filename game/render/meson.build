game_sources += files(
  'canvas.c', 'image.c', 'renderer.c', 'sprite-list.c', 'sprite.c', 'texture-path.c', 'textures.c')
game_sources += shader.process('sprite.vert', 'sprite.frag')
game_dependencies += dependency('SDL2_image', include_type: 'system')
