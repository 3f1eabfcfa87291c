foreach name : ['link', 'log', 'profile', 'ring']
  unit_tests += {
    'name': name,
    'sources': files(name + '.c'),
    'dependencies': world,
    'include_directories': world_internals,
  }
endforeach

# Logs and crashes on demand, for tests/system/test_logger.py.
executable('log-writer', 'log-writer.c', dependencies: world)
