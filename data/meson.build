# What is installed beside the programs. Materials and templates are built into them.
icon_folder = meson.current_source_dir() / 'icons'
datadir = get_option('datadir')

programs = ['tephra', 'tephra-logd']
icons = ['Tephra']
if adwaita.found()
  programs += ['tephra-editor', 'tephra-materials']
  icons += ['Editor', 'Materials']

  # A desktop's PATH may lack the prefix. Exec has two layers of escapes, and field codes.
  exec_folder = (get_option('prefix') / get_option('bindir')).replace('\\', '\\\\\\\\')
  foreach character : ['"', '`', '$']
    exec_folder = exec_folder.replace(character, '\\\\' + character)
  endforeach
  foreach name : ['Editor', 'Materials']
    configure_file(
      input: 'desktop/org.tephra.@0@.desktop.in'.format(name),
      output: '@BASENAME@',
      configuration: {'BINDIR': exec_folder.replace('%', '%%')},
      install_dir: datadir / 'applications')
  endforeach
endif

foreach name : icons
  install_data('icons/scalable/apps/org.tephra.@0@.svg'.format(name),
    install_dir: datadir / 'icons/hicolor/scalable/apps')
  install_data('icons/128x128/apps/org.tephra.@0@.png'.format(name),
    install_dir: datadir / 'icons/hicolor/128x128/apps')
endforeach

# Bash loads a program's completion from the file of its name.
foreach program : programs
  install_man('man/@0@.1'.format(program))
  install_data('completion/tephra.bash', rename: program,
    install_dir: datadir / 'bash-completion/completions')
endforeach

# Without what running them in the checkout leaves behind.
samples = run_command('find', 'samples', '-mindepth', '2', '-maxdepth', '2', '-name',
                      'project.json', '-printf', '%h\\n', check: true).stdout().split()
foreach sample : samples
  install_subdir(sample, install_dir: datadir / 'tephra/samples',
    exclude_directories: '.tephra', exclude_files: 'compile_commands.json')
endforeach

install_subdir('samples/library', install_dir: datadir / 'tephra/samples')

install_subdir('../docs', install_dir: datadir / 'doc/tephra')
install_data('../README.md', install_dir: datadir / 'doc/tephra')
