file_test_components = files('components.c')

foreach name : ['json', 'scenes', 'prefabs', 'edits', 'saving']
  unit_tests += {
    'name': 'files-' + name,
    'sources': files(name + '.c', 'fixture.c') + file_test_components,
    'dependencies': world,
  }
endforeach
