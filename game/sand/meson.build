game_sources += files(
  'bits.c', 'cpu.c', 'crew.c', 'draw.c', 'emitter.c', 'gpu.c', 'import.c', 'measure.c', 'mirror.c',
  'motion.c', 'operation.c', 'paint.c', 'palette.c', 'query.c', 'region.c', 'sand.c', 'snapshot.c',
  'stamp.c', 'throw.c', 'tick.c', 'experiment.c')
game_sources += shader.process('shaders/sand-draw.frag', 'shaders/sand-draw.vert')
foreach name : [
  'carry', 'collect', 'color', 'conduct', 'count', 'detonate', 'explode', 'fly', 'forget', 'ghosts',
  'land', 'launch', 'list', 'move', 'pack', 'probe', 'react', 'settle', 'spawn', 'sprinkle',
  'touch', 'write',
]
  game_sources += shader.process('shaders/sand-@0@.comp'.format(name))
endforeach
foreach name : ['cells', 'create', 'crumble', 'evict', 'lift', 'place', 'wake']
  game_sources += shader.process('shaders/sand-stamp-@0@.comp'.format(name))
endforeach

# The inner loops, once for each set of vector instructions; cpu.c chooses at run time.
sand_kernels = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  sand_kernels += {'avx2': ['-mavx2']}
endif
foreach name, flags : sand_kernels
  game_dependencies += declare_dependency(
    link_with: static_library('sand-kernel-' + name, 'kernel-cells.c', 'kernel-move.c',
      c_args: [flags, '-DKERNEL_NAME=tp_sand_kernel_' + name, '-DMOVE_NAME=tp_sand_move_' + name],
      include_directories: [include_directories('..'), world_headers],
      pic: true))
endforeach
