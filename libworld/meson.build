# Each folder adds its own sources and the libraries that they need.
world_sources = files('camera.c', 'camera3d.c', 'error.c', 'vector3d.c', 'raster.c', 'wires.c')
world_dependencies = [gio, json_glib, maths, threads]
world_link_arguments = []

subdir('memory')
subdir('reflect')
subdir('ecs')
subdir('files')
subdir('materials')
subdir('animation')
subdir('link')
subdir('log')
subdir('profile')

world_headers = include_directories('include')
world_internals = include_directories('.')

libworld = static_library('tephra-world', world_sources,
  include_directories: [world_headers, world_internals],
  dependencies: world_dependencies,
  pic: true)

# Linked whole, because components and resources register themselves from constructors.
world = declare_dependency(
  link_whole: libworld,
  link_args: world_link_arguments,
  include_directories: world_headers,
  dependencies: world_dependencies)

install_subdir('include/tephra', install_dir: get_option('includedir'))
