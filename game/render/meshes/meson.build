game_sources += files('components.c')
if has_3d
  game_sources += files('instances.c', 'library.c', 'outlook.c', 'pass.c', 'posing.c', 'survey.c')
  game_sources += shader.process(
    'shaders/caster.vert', 'shaders/caster-skin.vert', 'shaders/caster.frag',
    'shaders/caster-textured.frag', 'shaders/horizon.vert', 'shaders/horizon-ground.frag',
    'shaders/horizon-sky.frag', 'shaders/mesh.vert', 'shaders/mesh-skin.vert', 'shaders/mesh.frag',
    'shaders/mesh-textured.frag')
  # All that is used of it is inline.
  game_dependencies += cglm.partial_dependency(compile_args: true, includes: true)
else
  game_sources += files('absent.c')
endif
