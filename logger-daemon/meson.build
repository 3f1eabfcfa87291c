logd = executable('tephra-logd',
  files(
    'archive.c',
    'collector.c',
    'daemon.c',
    'entry.c',
    'main.c',
    'resolver.c',
    'tail.c',
    'watch.c',
  ),
  include_directories: world_internals,
  dependencies: [world, dependency('libdw'), dependency('libelf')],
  install: true)
