game_sources += files('exported.c')

# Only the `tephra` program exports, so a game does not carry the code for it.
export_sources = files(
  'contents.c', 'destination.c', 'export.c', 'job.c', 'libraries.c', 'literals.c', 'needed.c',
  'notices.c')

export_parts = [
  executable('launcher', 'launcher.c', 'needed.c',
    include_directories: '..',
    dependencies: dependency('dl'),
    install: true,
    install_dir: get_option('libdir') / 'tephra'),
  shared_module('no-midi', 'no-midi.c',
    name_prefix: '',
    link_args: '-Wl,-soname,libfluidsynth.so.3',
    install: true,
    install_dir: get_option('libdir') / 'tephra'),
]

# Libraries that are all header have notices too, which are found by one of their files.
compiled_in = ''
if has_3d
  compiled_in += '"@0@/cglm/cglm.h",'.format(cglm.get_variable('includedir'))
endif
export_places = configuration_data({'TP_COMPILED_IN': compiled_in})
export_places.set_quoted('TP_PIXBUF_LOADERS',
  dependency('gdk-pixbuf-2.0').get_variable('gdk_pixbuf_moduledir'))
configure_file(output: 'places.h', configuration: export_places)
