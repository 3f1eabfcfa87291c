unit_tests += [
  {'name': 'input', 'sources': files('input.c'), 'dependencies': tephra},
  {'name': 'ui', 'sources': files('ui.c'), 'dependencies': tephra},
  {'name': 'audio', 'sources': files('audio.c'), 'dependencies': tephra},
  {'name': 'animation', 'sources': files('animation.c'), 'dependencies': tephra},
]
