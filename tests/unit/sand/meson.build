foreach name : ['behaviour', 'editing', 'materials', 'sameness']
  unit_tests += {
    'name': 'sand-' + name,
    'sources': files(name + '.c', 'fixture.c'),
    'dependencies': tephra,
  }
endforeach
