editor_headers = include_directories('.')

subdir('kit')

# What has no widgets, and so can be tested without a display.
editor_logic = files(
  'context.c',
  'dock/layout.c',
  'dragged.c',
  'entity-model.c',
  'figures.c',
  'flames.c',
  'log-feed.c',
  'log-line.c',
  'selection.c',
)

editor_widgets = files(
  'dock/area.c',
  'dock/dock.c',
  'dock/split.c',
  'editor-window.c',
  'entity-actions.c',
  'main.c',
  'panels/component-card.c',
  'panels/component-picker.c',
  'panels/console-row.c',
  'panels/console.c',
  'panels/chart.c',
  'panels/figure-table.c',
  'panels/flame-chart.c',
  'panels/frame-graph.c',
  'panels/profiler.c',
  'panels/statistics.c',
  'trace-export.c',
  'panels/entities.c',
  'panels/inspector.c',
  'panels/panels.c',
  'panels/viewport.c',
)

executable('tephra-editor', editor_logic, editor_widgets,
  gnome.compile_resources('editor-resources', 'editor.gresource.xml', c_name: 'tp_editor'),
  dependencies: kit,
  install: true)
