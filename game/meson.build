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
subdir('physics/3d')
subdir('sand')
subdir('assets')
subdir('models')
subdir('animation')
subdir('script')
subdir('edit')
subdir('import')
subdir('export')
subdir('app')

game_headers = include_directories('include', '.')

model_reader = []
if has_3d
  model_reader = executable('tephra-model-reader', model_reader_sources,
    include_directories: [game_headers, world_headers],
    link_with: libworld,
    dependencies: [assimp, world_dependencies],
    install: true,
    install_dir: get_option('libdir') / 'tephra')
endif

libtephra = shared_library('tephra', game_sources,
  include_directories: [game_headers, world_pch],
  c_pch: '../libworld/pch/world-pch.h',
  c_args: '-fno-semantic-interposition',
  dependencies: [world, game_dependencies],
  link_args: ['-Wl,-Bsymbolic-functions',
              '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'],
  link_depends: ['exports.map', model_reader],
  soversion: 0,
  install: true)

tephra = declare_dependency(
  link_with: libtephra,
  include_directories: [game_headers, world_headers],
  dependencies: [world_dependencies, game_dependencies])

# With PKG_CONFIG_PATH=build/game, pkg-config takes the first of these, which needs no installing.
pkg_config_files = {
  'tephra-uninstalled.pc': [meson.current_build_dir(), meson.current_source_dir() / 'include',
                            meson.project_source_root() / 'libworld/include'],
  'tephra.pc': [get_option('prefix') / get_option('libdir'),
                get_option('prefix') / get_option('includedir')],
}
foreach pc_name, pc_folders : pkg_config_files
  pc_escaped = []
  foreach folder : pc_folders
    escaped = folder
    foreach special : [' ', '\'', '"', '#']
      escaped = escaped.replace(special, '\\' + special)
    endforeach
    pc_escaped += escaped
  endforeach
  pc_includes = pc_escaped.length() > 2 ? ' -I' + pc_escaped[2] : ''
  configure_file(input: 'tephra.pc.in', output: pc_name,
    configuration: {
      'VERSION': meson.project_version(),
      'LIBDIR': pc_escaped[0],
      'INCLUDEDIR': pc_escaped[1],
      'MORE_CFLAGS': pc_includes,
      'RPATH': pc_folders[0].startswith('/usr/lib') ? '' : '-Wl,-rpath,${libdir} ',
    },
    install: pc_name == 'tephra.pc',
    install_dir: get_option('libdir') / 'pkgconfig')
endforeach

exporter = declare_dependency(
  link_with: static_library('tephra-export', export_sources, dependencies: tephra),
  dependencies: tephra)

executable('tephra', files('cli/ctl.c', 'cli/export.c', 'cli/main.c', 'cli/new.c', 'cli/run.c'),
  custom_target('templates', output: 'templates.c', depfile: 'templates.d',
    command: [find_program('../data/templates/embed.py'), find_program('glib-compile-resources'),
              '@OUTPUT@', '@DEPFILE@']),
  dependencies: exporter,
  link_depends: export_parts,
  install: true,
  install_rpath: '$ORIGIN' / run_command(
    'realpath', '-sm', '--relative-to', get_option('prefix') / get_option('bindir'),
    get_option('prefix') / get_option('libdir'), check: true).stdout().strip())

install_subdir('include/tephra', install_dir: get_option('includedir'))
