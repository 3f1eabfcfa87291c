game_sources += files('assets.c', 'audio.c', 'brush.c', 'check.c', 'data.c', 'game.c', 'graphics.c', 'input.c', 'loop.c', 'pacer.c', 'play.c',
                      'recovery.c', 'shown.c', 'stage.c', 'storage.c', 'views.c')
game_sources += files('meter.c')
