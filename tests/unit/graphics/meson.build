test_shaders = shader.process('add.comp', 'paint.comp', 'half.vert', 'copy.frag')

unit_tests += [
  {'name': 'rhi', 'sources': [files('rhi.c'), test_shaders], 'dependencies': tephra},
  {'name': 'pictures', 'sources': [files('pictures.c'), test_shaders], 'dependencies': tephra},
  {'name': 'platform', 'sources': files('platform.c'), 'dependencies': tephra},
  {'name': 'camera', 'sources': files('camera.c'), 'dependencies': world},
]
