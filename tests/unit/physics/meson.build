unit_tests += [{'name': 'physics-stages', 'sources': files('stages.c'), 'dependencies': tephra}]
foreach name : ['worlds', 'bodies', 'queries', 'rigid', 'values', 'characters']
  unit_tests += [
    {'name': 'physics-' + name, 'sources': files(name + '.c', 'fixture.c'), 'dependencies': tephra},
  ]
endforeach
