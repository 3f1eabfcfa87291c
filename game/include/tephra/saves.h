/* The player's saves. docs/saves.md says what a slot holds, and where. A function that fails logs
 * the cause and changes nothing. */
#pragma once

#include <tephra/game.h>

/* In bytes. A slot's name is any text without a slash or a control character. */
#define TP_MAX_SLOT_NAME 128

/* Saves the whole game at the end of this frame, after the changes of scene that were asked for
 * before this call. It then sends the event "saved" with the slot as its text, or "save-failed"
 * with the cause. A slot that cannot be read is refused. */
bool tp_save(TpGame *game, const char *slot);

/* Reads the slot now, and replaces all scenes with it at the end of the frame. Their scripts and
 * systems get `reloaded` in place of `start` and `init`, and the top one the event "loaded". */
bool tp_load(TpGame *game, const char *slot);

typedef enum {
    TP_SLOT_EMPTY,
    TP_SLOT_GOOD,
    TP_SLOT_DAMAGED,
    TP_SLOT_NEWER, /* saved by a later version of the engine */
} TpSlotState;

/* It reads the whole file. */
TpSlotState tp_slot_state(TpGame *game, const char *slot);

/* In the order of their names; NULL past the last. The text is never freed. */
const char *tp_slot_name(TpGame *game, unsigned index);

/* One that cannot be read is only renamed, so that it can still be rescued. */
bool tp_delete_slot(TpGame *game, const char *slot);

/* Small values, apart from any slot: a high score, a volume. They are written at the end of the
 * frame, at most once a second, and when play ends. */

#define TP_MAX_SAVED_VALUES 4096
#define TP_MAX_SAVED_TEXT 65536 /* bytes in a key or a text */

void tp_save_number(TpGame *game, const char *key, double number);
double tp_saved_number(TpGame *game, const char *key, double otherwise);

/* NULL forgets the key. A result lasts until the key is set again. */
void tp_save_text(TpGame *game, const char *key, const char *text);
const char *tp_saved_text(TpGame *game, const char *key, const char *otherwise);
