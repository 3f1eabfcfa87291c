unit_tests += [
  {'name': 'physics-stages', 'sources': files('stages.c'), 'dependencies': tephra},
  {'name': 'physics-worlds', 'sources': files('worlds.c'), 'dependencies': tephra},
]
