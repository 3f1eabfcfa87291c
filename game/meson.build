# Each folder adds its own sources and the libraries that they need.
game_sources = []
game_dependencies = []

subdir('rhi')
subdir('platform')
subdir('render')
subdir('audio')
subdir('ui')
subdir('physics')
subdir('physics/pixels')
subdir('sand')
subdir('assets')
subdir('animation')
subdir('script')
subdir('edit')
subdir('import')
subdir('app')

game_headers = include_directories('include', '.')

libtephra = shared_library('tephra', game_sources,
  include_directories: game_headers,
  c_args: '-fno-semantic-interposition',
  dependencies: [world, game_dependencies],
  link_args: ['-Wl,-Bsymbolic-functions',
              '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'],
  link_depends: 'exports.map',
  soversion: 0,
  install: true)

tephra = declare_dependency(
  link_with: libtephra,
  include_directories: [game_headers, world_headers],
  dependencies: [world_dependencies, game_dependencies])

# Outside /usr, a program is told where the library is. The second file is for the build tree:
# PKG_CONFIG_PATH=build/meson-uninstalled.
library_path = get_option('prefix') == '/usr' ? [] : ['-Wl,-rpath,${libdir}']
import('pkgconfig').generate(
  name: 'tephra',
  description: 'The Tephra game engine',
  libraries: ['-L${libdir}', library_path, '-ltephra', '-lm'],
  extra_cflags: ['-I${game_includedir}', '-I${world_includedir}'],
  variables: {'libdir': '${prefix}' / get_option('libdir'),
              'game_includedir': '${includedir}', 'world_includedir': '${includedir}'},
  uninstalled_variables: {'libdir': meson.current_build_dir(),
                          'game_includedir': meson.current_source_dir() / 'include',
                          'world_includedir': meson.project_source_root() / 'libworld/include'},
  requires: json_glib)

executable('tephra', files('cli/ctl.c', 'cli/main.c', 'cli/new.c', 'cli/run.c'),
  custom_target('templates', output: 'templates.c', depfile: 'templates.d',
    command: [find_program('../data/templates/embed.py'), find_program('glib-compile-resources'),
              '@OUTPUT@', '@DEPFILE@']),
  dependencies: tephra,
  install: true,
  install_rpath: '$ORIGIN/../' + get_option('libdir'))

install_subdir('include/tephra', install_dir: get_option('includedir'))
