world_sources += files(
  'crash.c',
  'entities.c',
  'log.c',
  'modules.c',
  'ring.c',
  'text.c',
)

# libgcc_s must come before libunwind, which exports the same unwinder names; otherwise C++
# destructors are skipped when a thread exits. One argument, so that nothing reorders them.
world_dependencies += dependency('libunwind').partial_dependency(compile_args: true)
world_link_arguments += '-Wl,--push-state,--no-as-needed,-lgcc_s,-lunwind,--pop-state'
