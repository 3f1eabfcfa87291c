foreach name : ['link', 'log', 'profile', 'ring']
  unit_tests += {
    'name': name,
    'sources': files(name + '.c'),
    'dependencies': world,
    'include_directories': world_internals,
  }
endforeach

unit_tests += {'name': 'history', 'sources': files('history.c'), 'dependencies': tephra}

# Logs and crashes on demand, for tests/system/test_logger.py.
executable('log-writer', 'log-writer.c', dependencies: world)

# Kills and stops tools, for tests/system/test_kills.py.
executable('rough-tools', 'rough-tools.c',
  dependencies: world,
  include_directories: world_internals)

# Only the ring is built again for ThreadSanitizer, which goes with no other sanitizer. The compiler
# must leave each memcpy() a call, or the sanitizer would not see it.
if get_option('b_sanitize') == 'none' and cc.has_link_argument('-fsanitize=thread')
  test('ring-threads',
    executable('test-ring-threads', 'ring-threads.c', '../../../libworld/link/ring.c',
      c_args: ['-fsanitize=thread', '-fno-builtin'],
      link_args: '-fsanitize=thread',
      dependencies: [gio, threads],
      include_directories: [world_headers, world_internals]),
    env: {'TSAN_OPTIONS': 'halt_on_error=1', 'G_SLICE': 'always-malloc'},
    protocol: 'tap',
    timeout: 300)
endif
