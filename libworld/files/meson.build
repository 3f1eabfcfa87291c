world_sources += files(
  'diagnostics.c',
  'disk.c',
  'fields-read.c',
  'fields-write.c',
  'json-scan.c',
  'json-values.c',
  'json-write.c',
  'json.c',
  'paths.c',
  'project.c',
  'reading.c',
  'source.c',
)
