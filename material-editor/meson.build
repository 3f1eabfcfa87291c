material_editor_headers = include_directories('.')

# What has no widgets, and so can be tested without a display.
material_editor_logic = files('catalogue.c', 'rule-text.c')

executable('tephra-materials', material_editor_logic,
  files('main.c', 'material-row.c', 'materials-window.c', 'properties-page.c', 'rule-list.c'),
  gnome.compile_resources('materials-resources', 'materials.gresource.xml', c_name: 'tp_materials_ui'),
  dependencies: kit,
  install: true)
