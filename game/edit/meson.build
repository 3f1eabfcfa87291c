game_sources += files(
  'commands.c',
  'commands-documents.c',
  'commands-entity.c',
  'commands-game.c',
  'commands-look.c',
  'commands-pixels.c',
  'commands-sand.c',
  'commands-view.c',
  'history.c',
  'material-document.c',
  'scene-document.c',
)
