test_shaders = shader.process('add.comp', 'paint.comp', 'half.vert', 'copy.frag')

graphics_kit = declare_dependency(
  link_with: static_library('kit', 'kit.c', test_shaders, dependencies: devices),
  dependencies: devices)

unit_tests += [
  {'name': 'rhi', 'sources': files('rhi.c'), 'dependencies': graphics_kit},
  {'name': 'rhi-devices', 'sources': files('lifetime.c'), 'dependencies': graphics_kit},
  {'name': 'rhi-vulkan', 'sources': files('vulkan.c'), 'dependencies': graphics_kit},
  {'name': 'rhi-validation', 'sources': files('validation.c'), 'dependencies': graphics_kit},
  {'name': 'pictures', 'sources': files('pictures.c', 'scene.c'), 'dependencies': graphics_kit},
  {'name': 'drawings', 'sources': files('drawings.c', 'scene.c'), 'dependencies': devices},
  {'name': 'allocations', 'sources': files('allocations.c'), 'dependencies': tephra},
  {'name': 'view', 'sources': files('view.c'), 'dependencies': tephra},
  {'name': 'lighting', 'sources': files('lighting.c'), 'dependencies': devices},
  {'name': 'platform', 'sources': files('platform.c'), 'dependencies': tephra},
  {'name': 'camera', 'sources': files('camera.c'), 'dependencies': world},
]

unit_tests += [
  {'name': 'rhi-depth', 'dependencies': graphics_kit, 'sources': [
    files('depth.c'), shader.process('depth.vert', 'tint.frag', 'nothing.frag', 'compare.frag')]},
  {'name': 'space', 'sources': files('space.c'), 'dependencies': world},
]
if has_3d
  unit_tests += [
    {'name': 'meshes', 'sources': files('meshes.c', 'scene.c'), 'dependencies': devices},
    {'name': 'models', 'sources': files('models.c'), 'dependencies': tephra},
  ]
endif
