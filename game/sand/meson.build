game_sources += files(
  'cpu.c', 'draw.c', 'emitter.c', 'gpu.c', 'measure.c', 'paint.c', 'palette.c', 'sand.c',
  'snapshot.c')
game_sources += shader.process(
  'shaders/sand-carry.comp', 'shaders/sand-color.comp', 'shaders/sand-draw.frag',
  'shaders/sand-draw.vert', 'shaders/sand-list.comp', 'shaders/sand-probe.comp',
  'shaders/sand-step.comp', 'shaders/sand-write.comp')

# The inner loops, once for each set of vector instructions; cpu.c chooses at run time.
sand_kernels = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  sand_kernels += {'avx2': ['-mavx2']}
endif
foreach name, flags : sand_kernels
  game_dependencies += declare_dependency(
    link_with: static_library('sand-kernel-' + name, 'kernel.c',
      c_args: [flags, '-DKERNEL_NAME=tp_sand_kernel_' + name],
      include_directories: [include_directories('..'), world_headers],
      pic: true))
endforeach
