game_sources += files(
  'bloom.c', 'effects.c', 'heat-legend.c', 'light-map.c', 'light.c', 'painter.c', 'scratch.c')
game_sources += shader.process(
  'shaders/backdrop.frag', 'shaders/bloom-add.frag', 'shaders/bloom-blur.frag',
  'shaders/bloom-gather.frag', 'shaders/cells-flat.frag', 'shaders/cells-gas.frag',
  'shaders/cells-heat.frag', 'shaders/cells-shaded.frag', 'shaders/effects-area.vert',
  'shaders/effects-copy.frag', 'shaders/glow-gather.frag', 'shaders/glow-spread.frag',
  'shaders/light-base.frag', 'shaders/light-finish.frag', 'shaders/light-lamp.frag',
  'shaders/light-lamp.vert', 'shaders/light-trace.comp', 'shaders/light-trace-tinted.comp')
