# Each target replays its corpus as a test. With -Dfuzz=true it is also built for libFuzzer.
fuzz_targets = {
  'scene': [files('scene.c', 'properties.c') + file_test_components, world],
  'prefab': [files('prefab.c', 'properties.c') + file_test_components, world],
  'aseprite': [files('aseprite.c'), tephra],
  'import': [files('import.c', 'properties.c'), tephra],
  'sand': [files('sand.c'), tephra],
  'command': [files('command.c'), [tephra, declare_dependency(include_directories: world_internals)]],
}

foreach name, target : fuzz_targets
  paths = [
    '-DCORPUS="@0@"'.format(meson.current_source_dir() / 'corpus' / name),
    '-DPROJECT="@0@"'.format(meson.project_source_root() / 'tests/unit/files/formats/1'),
  ]
  test('corpus-' + name,
    executable('replay-' + name, 'replay.c', target[0], c_args: paths, dependencies: target[1]),
    protocol: 'tap',
    timeout: 300)
  if get_option('fuzz')
    executable('fuzz-' + name, target[0],
      c_args: paths,
      link_args: '-fsanitize=fuzzer',
      dependencies: target[1])
  endif
endforeach
