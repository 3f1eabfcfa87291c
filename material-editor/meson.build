material_editor_headers = include_directories('.')

# What has no widgets, and so can be tested without a display.
material_editor_logic = files('material-graph.c')

executable('tephra-materials', material_editor_logic,
  files(
    'catalogue.c', 'categories-page.c', 'cell-report.c', 'dialogs.c', 'experiment-dialog.c',
    'experiment-list.c', 'field-row.c', 'graph-page.c', 'main.c', 'material-list.c',
    'materials-window.c', 'matrix-page.c', 'parts.c', 'preview-panel.c', 'problem-list.c',
    'properties-page.c', 'wire-card.c', 'wiring.c'),
  gnome.compile_resources('materials-resources', 'materials.gresource.xml', c_name: 'tp_materials_ui'),
  c_pch: '../editor-gtk/pch/editor-pch.h',
  dependencies: kit,
  install: true)
