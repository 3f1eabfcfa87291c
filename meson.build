project('tephra', 'c', 'cpp',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'cpp_std=c++17', 'buildtype=debugoptimized', 'warning_level=2'])

cc = meson.get_compiler('c')
gnome = import('gnome')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DTP_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wshadow', '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wformat=2', '-Wvla',
    '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-Wno-format-nonliteral',
    # The same input gives the same game, with or without fused multiply-add.
    '-ffp-contract=off'),
  language: 'c')
add_project_arguments('-Wno-missing-field-initializers', '-ffp-contract=off', language: 'cpp')

gio = dependency('gio-unix-2.0', version: '>= 2.74')
json_glib = dependency('json-glib-1.0', version: '>= 1.6')
maths = cc.find_library('m')
threads = dependency('threads')
adwaita = dependency('libadwaita-1', version: '>= 1.2', required: get_option('editors'))
cglm = dependency('cglm', include_type: 'system', required: get_option('3d'))
ode = dependency('ode', include_type: 'system', required: get_option('3d'))
assimp = dependency('assimp', include_type: 'system', required: get_option('3d'))
has_3d = cglm.found() and ode.found() and assimp.found()

subdir('data')
subdir('libworld')
subdir('game')
subdir('logger-daemon')
if adwaita.found()
  subdir('editor-gtk')
  subdir('material-editor')
endif
if get_option('tests')
  subdir('tests')
endif
