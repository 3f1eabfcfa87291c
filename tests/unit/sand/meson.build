foreach name : [
  'behaviour', 'editing', 'material-tools', 'materials', 'mirror', 'particles', 'rules', 'sameness',
]
  unit_tests += {
    'name': 'sand-' + name,
    'sources': files(name + '.c', 'fixture.c'),
    'dependencies': devices,
  }
endforeach
