game_sources += files(
  'bodies.c', 'damage.c', 'footprint.c', 'forces.c', 'ground.c', 'map.c', 'outline.c', 'pieces.c',
  'shape.c', 'show.c', 'simplify.c', 'stamper.c', 'ties.c')
