executable('bench-link', 'link.c', dependencies: world)
