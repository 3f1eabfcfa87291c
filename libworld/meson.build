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

# Clang's tools cannot read what GCC has precompiled, and need to find the header itself.
world_pch = include_directories('pch')

libworld = static_library('tephra-world', world_sources,
  include_directories: [world_headers, world_internals, world_pch],
  c_pch: 'pch/world-pch.h',
  dependencies: world_dependencies,
  pic: true)

# Linked whole, because components and resources register themselves from constructors.
world = declare_dependency(
  link_whole: libworld,
  link_args: world_link_arguments,
  include_directories: world_headers,
  dependencies: world_dependencies)

install_subdir('include/tephra', install_dir: get_option('includedir'))
