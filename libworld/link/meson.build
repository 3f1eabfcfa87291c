world_sources += files(
  'channel.c',
  'client.c',
  'connect.c',
  'frames.c',
  'registry.c',
  'ring.c',
  'runtime.c',
  'server.c',
  'shared.c',
)
