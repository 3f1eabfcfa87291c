executable('bench-link', 'link.c', dependencies: world)
executable('bench-sand', 'sand.c', dependencies: tephra)
