if adwaita.found()
  unit_tests += {'name': 'entity-model', 'sources': files('entity-model.c'), 'dependencies': editor}
  unit_tests += {'name': 'sheet', 'sources': files('sheet.c'), 'dependencies': editor}
  unit_tests += {'name': 'gizmos', 'sources': files('gizmos.c'), 'dependencies': editor}
  unit_tests += {'name': 'gizmos3d', 'sources': files('gizmos3d.c'), 'dependencies': editor}
  unit_tests += {'name': 'stamps', 'sources': files('stamps.c'), 'dependencies': editor}
  unit_tests += {'name': 'graph', 'sources': [files('graph.c'), material_editor_logic],
                 'dependencies': kit, 'include_directories': material_editor_headers}
  unit_tests += {'name': 'editor-text',
                 'sources': [files('text.c'), editor_logic],
                 'dependencies': kit}
  unit_tests += {'name': 'editor-watching', 'sources': [files('watching.c'), editor_logic],
                 'dependencies': kit}
  unit_tests += {'name': 'workspace', 'sources': [files('workspace.c'), editor_logic],
                 'dependencies': kit}
endif
