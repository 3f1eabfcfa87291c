unit_tests += [
  {'name': 'pixels-geometry', 'sources': files('geometry.c'), 'dependencies': tephra},
]
