unit_tests += {'name': 'pixels-geometry', 'sources': files('geometry.c'), 'dependencies': tephra}

foreach name : ['bodies', 'damage', 'terrain']
  unit_tests += {
    'name': 'pixels-' + name,
    'sources': files(name + '.c', 'yard.c', '../sand/fixture.c'),
    'dependencies': devices,
  }
endforeach
