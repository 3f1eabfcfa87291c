executable('bench-animation', 'animation.c', dependencies: tephra)
executable('bench-cavern', 'cavern.c',
  dependencies: tephra,
  c_args: '-DCAVERN="@0@"'.format(meson.project_source_root() / 'data/samples/cavern'))
executable('bench-effects', 'effects.c',
  dependencies: tephra,
  c_args: '-DSANDBOX="@0@"'.format(meson.project_source_root() / 'data/samples/sandbox'))
executable('bench-history', 'history.c', dependencies: tephra)
executable('bench-link', 'link.c', 'link-game.c',
  dependencies: world,
  c_args: ['-DTEPHRA="@0@"'.format(meson.project_build_root() / 'game/tephra'),
           '-DLOGD="@0@"'.format(logd.full_path())])
executable('bench-load', 'load.c', dependencies: world)
executable('bench-physics', 'physics.c', 'physics-box2d.cpp', 'physics-pixels.c',
  'physics-polygons.cpp', dependencies: tephra)
executable('bench-sand', 'sand.c', dependencies: tephra)
executable('bench-tiles', 'tiles.c',
  dependencies: tephra,
  c_args: '-DPROJECT="@0@"'.format(meson.current_source_dir() / 'tiles'))
executable('bench-scripts', 'scripts.c',
  dependencies: tephra,
  c_args: '-DBENCH_FOLDER="@0@"'.format(meson.current_source_dir()))

# EnTT is measured beside the ECS if it is installed, or under the prefix that `peers` names.
ecs_sources = files('ecs.c', 'ecs-tephra.c')
# Where a loop of two cycles happens to lie changes its speed by a quarter.
ecs_arguments = ['-falign-loops=64']
peer_arguments = ['-falign-loops=64', '-std=c++20', '-DNDEBUG']
if get_option('peers') != ''
  peer_arguments += '-isystem' + get_option('peers') / 'include'
endif
if meson.get_compiler('cpp').has_header('entt/entt.hpp', args: peer_arguments)
  ecs_sources += files('ecs-entt.cpp')
  ecs_arguments += '-DWITH_ENTT'
endif
executable('bench-ecs', ecs_sources,
  dependencies: world,
  c_args: ecs_arguments,
  cpp_args: peer_arguments)

# SFML is measured beside the sprites if it is installed.
sfml = dependency('sfml-graphics', version: '< 3', required: false)
executable('bench-sprites', 'sprites.c', sfml.found() ? 'sprites-sfml.cpp' : [],
  shader.process('bare-sprite.vert', 'bare-sprite.frag'),
  dependencies: [tephra, sfml],
  c_args: sfml.found() ? '-DWITH_SFML' : [])

if adwaita.found()
  executable('bench-editor', 'editor.c', 'editor-rig.c',
    dependencies: editor,
    c_args: ['-DTEPHRA="@0@"'.format(meson.project_build_root() / 'game/tephra'),
             '-DLOGD="@0@"'.format(logd.full_path()),
             '-DSWARM="@0@"'.format(meson.current_source_dir() / 'swarm')])
endif

if adwaita.found()
  executable('bench-materials', 'materials.c', material_editor_logic,
    dependencies: kit,
    include_directories: material_editor_headers)
endif

if has_3d
  executable('bench-physics3d', 'physics3d.c', dependencies: tephra)
  executable('bench-cubes', 'cubes.c',
    shader.process('one-cube.vert', 'one-cube.frag', 'bare-sprite.frag'),
    dependencies: tephra)
endif
