game_sources += files(
  'build.c',
  'compiler.c',
  'coroutines.c',
  'fiber.c',
  'module.c',
  'runner.c',
  'scripts.c',
  'timing.c',
)
game_dependencies += dependency('dl')

# Where the game finds the headers that it compiles scripts against.
script_glib_flags = []
foreach flag : run_command(find_program('pkg-config'), '--cflags-only-I', 'glib-2.0',
                           check: true).stdout().split()
  script_glib_flags += ['"-isystem"', '"@0@"'.format(flag.substring(2))]
endforeach
script_places = configuration_data({'TP_GLIB_HEADERS': ', '.join(script_glib_flags)})
script_places.set_quoted('TP_SOURCE_FOLDER', meson.project_source_root())
script_places.set_quoted('TP_BUILT_LIBRARY_FOLDER', meson.project_build_root() / 'game')
script_places.set_quoted('TP_HEADERS_FROM_LIBRARY', run_command(
  'realpath', '-sm', '--relative-to', get_option('prefix') / get_option('libdir'),
  get_option('prefix') / get_option('includedir'), check: true).stdout().strip())
configure_file(output: 'places.h', configuration: script_places)
