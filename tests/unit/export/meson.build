unit_tests += {'name': 'export', 'sources': files('test-export.c'), 'dependencies': exporter}
