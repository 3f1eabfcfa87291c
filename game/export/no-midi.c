/* Takes FluidSynth's place in an exported game. SDL2_mixer links it for MIDI, which the engine
 * refuses, and it would bring GNU Readline and Berkeley DB along, whose licences make demands on
 * the game's own code. The mixer calls none of this unless it is given a MIDI file, and takes a
 * synthesiser that cannot be made as an error. */
#include <stddef.h>

#define ABSENT(name)  \
    void *name(void); \
    void *name(void)  \
    {                 \
        return NULL;  \
    }

ABSENT(new_fluid_settings)
ABSENT(new_fluid_synth)
ABSENT(new_fluid_player)
ABSENT(delete_fluid_settings)
ABSENT(delete_fluid_synth)
ABSENT(delete_fluid_player)
ABSENT(fluid_player_add)
ABSENT(fluid_player_add_mem)
ABSENT(fluid_player_get_status)
ABSENT(fluid_player_play)
ABSENT(fluid_player_seek)
ABSENT(fluid_player_set_loop)
ABSENT(fluid_player_stop)
ABSENT(fluid_settings_getnum)
ABSENT(fluid_settings_setnum)
ABSENT(fluid_synth_get_settings)
ABSENT(fluid_synth_set_gain)
ABSENT(fluid_synth_sfload)
ABSENT(fluid_synth_write_float)
ABSENT(fluid_synth_write_s16)
