game_sources += files(
  'atlas.c', 'canvas.c', 'draw-list.c', 'fonts.c', 'image.c', 'motion.c',
  'particle-swarms.c', 'pick.c', 'placing.c', 'quad-pass.c', 'quads.c', 'renderer.c', 'shapes.c',
  'sprite.c', 'text.c', 'textures.c', 'tilemap.c', 'view-camera.c')
game_sources += shader.process('quad.vert', 'quad.frag', 'quad-plain.frag', 'quad-solid.frag')
game_sources += shader.process('quad-lit.frag', 'quad-plain-lit.frag')
game_sources += shader.process('quad-screen.vert', 'quad-screen.frag')
game_sources += files('bounds.c', 'tile-pictures.c', 'tile-table.c')
subdir('effects')
subdir('meshes')
game_dependencies += [
  dependency('gdk-pixbuf-2.0', include_type: 'system'),
  dependency('SDL2_ttf', version: '>= 2.20', include_type: 'system'),
]

# The default font is built in, so that a game looks the same wherever it runs.
font = get_option('font')
foreach folder : ['truetype/dejavu', 'dejavu-sans-fonts', 'dejavu', 'TTF', 'truetype']
  if font == '' and import('fs').is_file('/usr/share/fonts' / folder / 'DejaVuSans.ttf')
    font = '/usr/share/fonts' / folder / 'DejaVuSans.ttf'
  endif
endforeach
assert(font != '', 'DejaVu Sans was not found: install it, or name a font with -Dfont=FILE')
game_sources += gnome.compile_resources('built-in-font', 'font.gresource.xml',
  dependencies: import('fs').copyfile(font, 'default.ttf'),
  c_name: 'tp_built_in_font')
