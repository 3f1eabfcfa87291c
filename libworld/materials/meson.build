world_sources += files(
  'category.c', 'compile-rules.c', 'compile.c', 'definition.c', 'experiment.c', 'graph.c',
  'lineage.c', 'material.c', 'meetings.c', 'plans.c', 'problems.c', 'rule-text.c', 'rule.c', 'set.c',
  'storage.c')
world_sources += gnome.compile_resources('built-in-materials', 'built-in.gresource.xml',
  source_dir: meson.project_source_root() / 'data',
  c_name: 'tp_built_in_materials')
