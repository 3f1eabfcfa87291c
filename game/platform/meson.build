game_sources += files('actions.c', 'controls.c', 'gamepads.c', 'input.c', 'platform.c', 'sources.c')

game_sources += files('icon.c')
game_sources += gnome.compile_resources('window-icon', 'icon.gresource.xml',
  source_dir: icon_folder, c_name: 'tp_window_icon')
