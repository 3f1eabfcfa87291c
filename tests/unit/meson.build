# Each folder lists its programs: {'name', 'sources', 'dependencies', and optionally
# 'include_directories'}.
unit_tests = []

# For the tests that run on each graphics back end: see devices.h.
devices = declare_dependency(
  link_with: static_library('devices', 'devices.c', dependencies: tephra),
  include_directories: '.',
  dependencies: tephra)

subdir('world')
subdir('files')
subdir('link')
subdir('graphics')
subdir('play')
subdir('sand')
subdir('physics')
subdir('pixels')
subdir('export')
subdir('editors')

foreach unit : unit_tests
  test(unit['name'],
    executable('test-' + unit['name'], unit['sources'],
      dependencies: unit['dependencies'],
      include_directories: unit.get('include_directories', [])),
    env: {'TEPHRA_SOURCE': meson.project_source_root()},
    protocol: 'tap',
    timeout: 300)
endforeach
