# Each is a file, commands-NAME.c, and a part of the command table. `help` keeps this order.
command_sets = [
  'game',
  'documents',
  'history',
  'move',
  'play-edits',
  'settings',
  'files',
  'import',
  'thumbnails',
  'prefabs',
  'entity',
  'arranging',
  'overrides',
  'survey',
  'survey3d',
  'animation',
  'meshes',
  'materials',
  'reactions',
  'preview',
  'sand',
  'regions',
  'pixels',
  'tiles',
  'layers',
  'images',
  'look',
  'input',
  'scripts',
  'assets',
  'view',
  'watch',
]

command_set_uses = []
foreach command_set : command_sets
  game_sources += files('commands-@0@.c'.format(command_set))
  command_set_uses += 'USE(@0@)'.format(command_set.underscorify())
endforeach
configure_file(
  output: 'command-sets.h',
  configuration: {'TP_EACH_COMMAND_SET(USE)': ' '.join(command_set_uses)},
)

game_sources += files(
  'asset-document.c',
  'clip-keys.c',
  'clip-preview.c',
  'commands.c',
  'document.c',
  'document-move.c',
  'document-recovery.c',
  'easel.c',
  'edit.c',
  'file-plan.c',
  'history.c',
  'item-document.c',
  'item-edits.c',
  'image-document.c',
  'journal.c',
  'material-document.c',
  'patches.c',
  'play-edits.c',
  'material-originals.c',
  'material-uses.c',
  'members.c',
  'scene-document.c',
  'scene-settings.c',
  'scene-merge.c',
  'scene-tiles.c',
)
