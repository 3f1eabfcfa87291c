icon_folder = meson.current_source_dir() / 'icons'
