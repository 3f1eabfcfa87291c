game_sources += files(
  'bodies.c', 'character.c', 'complaints.c', 'components.c', 'convex.c', 'events.c', 'grid.c',
  'overlays.c', 'physics.c', 'pieces.c', 'queries.c', 'read-bodies.c', 'read-colliders.c', 'sort.c', 'space.c',
  'terrain.c', 'tile-shapes.c', 'write-bodies.c',
  'arcade/arcade.c', 'arcade/contacts.c', 'arcade/impulses.c', 'arcade/members.c',
  'arcade/narrow.c', 'arcade/sleep.c', 'arcade/sweeps.c',
  'rigid/box2d.cpp', 'rigid/joints.c', 'rigid/rigid.c')

game_dependencies += dependency('box2d', version: ['>= 2.4.1', '< 3'])
