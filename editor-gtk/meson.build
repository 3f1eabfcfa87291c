editor_headers = include_directories('.')

subdir('kit')

# What has no widgets, and so can be tested without a display.
editor_logic = files('context.c', 'dragged.c', 'entity-model.c', 'selection.c', 'log-feed.c')

executable('tephra-editor', editor_logic,
  files(
    'editor-window.c', 'main.c',
    'panels/component-card.c', 'panels/component-picker.c', 'panels/console.c',
    'panels/console-row.c', 'panels/entities.c', 'panels/inspector.c', 'panels/viewport.c'),
  gnome.compile_resources('editor-resources', 'editor.gresource.xml', c_name: 'tp_editor'),
  dependencies: kit,
  install: true)
