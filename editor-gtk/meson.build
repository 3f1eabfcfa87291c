editor_headers = include_directories('.')

subdir('kit')

# What has no widgets, and so can be tested without a display.
editor_logic = files(
  'assets/asset-list.c',
  'context.c',
  'dock/layout.c',
  'dragged.c',
  'entity-model.c',
  'entity-rows.c',
  'figures.c',
  'flames.c',
  'log-feed.c',
  'log-line.c',
  'selection.c',
  'viewport/collider-handles.c',
  'viewport/gizmo.c',
)

editor_widgets = files(
  'assets/asset-cell.c',
  'assets/asset-edits.c',
  'assets/import.c',
  'dock/area.c',
  'dock/dock.c',
  'dock/split.c',
  'document-bar.c',
  'editor-window.c',
  'entity-actions.c',
  'entity-edits.c',
  'entity-icons.c',
  'file-bar.c',
  'kept-edits.c',
  'panels/assets.c',
  'panels/chart.c',
  'panels/component-card.c',
  'panels/component-picker.c',
  'panels/console-row.c',
  'panels/console.c',
  'panels/entity-row.c',
  'panels/figure-table.c',
  'panels/flame-chart.c',
  'panels/frame-graph.c',
  'panels/game.c',
  'panels/hierarchy-drag.c',
  'panels/hierarchy-input.c',
  'panels/hierarchy.c',
  'panels/history.c',
  'panels/inspector.c',
  'panels/panels.c',
  'panels/play-note.c',
  'panels/prefab-bar.c',
  'panels/profiler.c',
  'panels/row-list.c',
  'panels/settings.c',
  'panels/statistics.c',
  'panels/viewport.c',
  'pick-sources.c',
  'settings/input-settings.c',
  'settings/settings-page.c',
  'trace-export.c',
  'viewport/collider-tool.c',
  'viewport/gizmo-tool.c',
  'viewport/framing.c',
  'viewport/ink.c',
  'viewport/overlay.c',
  'viewport/sand-palette.c',
  'viewport/sand-tool.c',
  'viewport/surface.c',
  'viewport/survey.c',
  'viewport/tool.c',
)

# All but main(), for the benchmark too. Linked whole, as the kit is.
editor = declare_dependency(
  link_whole: static_library('tephra-editor', editor_logic, editor_widgets,
    gnome.compile_resources('editor-resources', 'editor.gresource.xml', c_name: 'tp_editor'),
    include_directories: [editor_headers, world_headers],
    dependencies: [adwaita, world_dependencies]),
  dependencies: kit)

executable('tephra-editor', 'main.c', dependencies: editor, install: true)
