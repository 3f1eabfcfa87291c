foreach name : ['memory', 'ecs', 'migration', 'model', 'reader']
  unit_tests += {
    'name': 'world-' + name,
    'sources': files(name + '.c', 'components.c'),
    'dependencies': world,
    'include_directories': world_internals,
  }
endforeach
