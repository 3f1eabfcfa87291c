unit_tests += [{'name': 'physics-stages', 'sources': files('stages.c'), 'dependencies': tephra}]
foreach name : ['worlds', 'bodies', 'queries', 'rigid', 'values', 'characters']
  unit_tests += [
    {'name': 'physics-' + name, 'sources': files(name + '.c', 'fixture.c'), 'dependencies': tephra},
  ]
endforeach
if has_3d
  foreach name : ['motion', 'world']
    unit_tests += [{
      'name': 'physics3d-' + name,
      'sources': files('3d-' + name + '.c', '3d-fixture.c', 'fixture.c'),
      'dependencies': tephra,
    }]
  endforeach
endif
