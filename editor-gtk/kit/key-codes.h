/* The game names keys by their places, as USB does. */
#pragma once

/* For the hardware code of a GTK key event; 0 if the game has no name for the key. */
unsigned tp_usb_key_code(unsigned hardware_code);
