game_sources += files('audio.c', 'mixer.c', 'music.c', 'sources.c')
game_dependencies += dependency('SDL2_mixer', version: '>= 2.6', include_type: 'system')
