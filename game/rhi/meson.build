# shader.process('name.comp') gives the C source that embeds a shader: see shader.h.
shader = generator(find_program('embed_shader.py'),
  arguments: [
    find_program('glslangValidator').full_path(),
    find_program('spirv-cross').full_path(),
    '@INPUT@', '@OUTPUT@', '@DEPFILE@',
    '-I' + meson.project_source_root() / 'game',
    '-I' + meson.project_source_root() / 'libworld/include',
    '@EXTRA_ARGS@'],
  output: '@PLAINNAME@.c',
  depfile: '@PLAINNAME@.d')

sdl = dependency('sdl2', version: '>= 2.26', include_type: 'system')

game_sources += files(
  'cache.c', 'commands.c', 'device.c', 'resources.c', 'submit.c', 'zones.c',
  'gl/backend.c', 'gl/context.c', 'gl/execute.c', 'gl/objects.c',
  'vulkan/backend.c', 'vulkan/batches.c', 'vulkan/descriptors.c', 'vulkan/execute.c',
  'vulkan/hazards.c', 'vulkan/instance.c', 'vulkan/memory.c', 'vulkan/objects.c',
  'vulkan/passes.c', 'vulkan/pipelines.c', 'vulkan/swapchain.c')

# Only Vulkan's headers: its loader is opened at run time, so that a machine may lack it.
vulkan = dependency('vulkan', version: '>= 1.2').partial_dependency(
  compile_args: true, includes: true)

game_dependencies += [sdl, dependency('epoxy'), vulkan]
