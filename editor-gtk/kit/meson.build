kit_sources = files(
  'actions.c', 'offers.c', 'new-project.c', 'open-file.c', 'palette.c', 'preferences.c',
  'key-codes.c', 'questions.c', 'recovery-bar.c', 'start-lists.c', 'window-menus.c',
  'connection.c', 'connection-page.c', 'departure.c', 'documents.c', 'program.c',
  'folder-entry.c', 'game-input.c', 'game-view.c', 'nodes.c',
  'saving.c', 'spawn.c', 'started-game.c', 'swatch.c', 'tool-window.c',
  'fields/bits-editor.c', 'fields/grid-editor.c', 'fields/lines-editor.c', 'fields/pick-editor.c',
  'fields/pick-source.c', 'fields/rotation-editor.c',
  'fields/choice-editor.c', 'fields/color-editor.c', 'fields/field-editor.c',
  'fields/flags-editor.c', 'fields/form.c', 'fields/list-editor.c', 'fields/number-editor.c',
  'fields/text-editor.c', 'fields/toggle-editor.c', 'fields/value-entry.c', 'fields/value-text.c')
kit_sources += files(
  'graph/graph.c', 'graph/graph-canvas.c', 'graph/graph-keys.c', 'graph/graph-layout.c',
  'graph/graph-painter.c', 'graph/graph-pointer.c', 'graph/graph-routing.c')

libkit = static_library('tephra-kit', kit_sources,
  gnome.compile_resources('kit-resources', 'kit.gresource.xml', c_name: 'tp_kit',
    source_dir: icon_folder),
  include_directories: [editor_headers, world_headers],
  c_pch: '../pch/editor-pch.h',
  dependencies: [adwaita, world_dependencies])

# Linked whole, because the resources register themselves from a constructor.
kit = declare_dependency(
  link_whole: libkit,
  include_directories: editor_headers,
  dependencies: [adwaita, world])
