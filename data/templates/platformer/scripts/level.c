/* Coins to collect, and a flag to reach. Both are triggers that meet only the player's layer. */
#include <tephra/tephra.h>

typedef struct {
    int coins;
} Score;

TP_COMPONENT(Score, TP_FIELD(coins));
TP_TAG(Coin);
TP_TAG(Flag);

static void collect(TpGame *game, TpEntity self, Coin *coin, const TpContact *contact)
{
    if (contact->phase != TP_TOUCH_ENTER)
        return;
    int coins = ++tp_single(game, Score)->coins;
    tp_ui_set_text(game, tp_find_name(game, "Score"), "Coins: %d", coins);
    tp_play_sound(game, "coin", 0.5f);
    tp_destroy(game, self);
}

TP_SCRIPT(Coin, .trigger = collect);

static void finish(TpGame *game, TpEntity self, Flag *flag, const TpContact *contact)
{
    if (contact->phase != TP_TOUCH_ENTER)
        return;
    tp_get(game, self, ParticleEmitter)->pending += 80;
    tp_ui_set_text(game, tp_find_name(game, "Message"), "You made it! Press R to play again.");
    tp_play_sound(game, "coin", 0.7f, .pitch = 0.5f);
}

TP_SCRIPT(Flag, .trigger = finish);
