/* Timers, tweens and lifespans. They are components, so the inspector shows them, and they survive
 * reloads and are saved. A timer or tween that has ended is removed, with its entity if that has
 * nothing else; so is one whose target is gone. Destroy one to cancel it. */
#pragma once

#include <tephra/ease.h>
#include <tephra/game.h>

typedef struct {
    float seconds;
    TpText event; /* sent with the timer's entity as its source */
    TpEntity target;
    bool repeats;
    bool real_time; /* the time scale does not touch it */
    double elapsed;
} Timer;

TP_EXTERN_TYPE(Timer);

typedef struct {
    float seconds;
    const char *event;
    TpEntity target; /* 0 sends the event to all */
    bool repeats;
    bool real_time;
} TpTimerDesc;

/*     tp_after(game, 2.5f, "explode", .target = self);
 *     tp_every(game, 1, "spawn"); */
TpEntity tp_start_timer(TpGame *game, const TpTimerDesc *desc);
#define tp_after(game, time, ...) \
    tp_start_timer(game, &(TpTimerDesc){.seconds = (time), .event = __VA_ARGS__})
#define tp_every(game, time, ...) tp_after(game, time, __VA_ARGS__, .repeats = true)

typedef enum {
    TP_TWEEN_ONCE,
    TP_TWEEN_LOOP,
    TP_TWEEN_PING_PONG,
} TpTweenMode;

/* Takes any field of numbers from where it stands to `to`. */
typedef struct {
    TpEntity target; /* 0 for the tween's own entity */
    TpText field;    /* "Transform.position", or one part: "Sprite.color.a" */
    TpVec4 to;       /* as many parts as are changed */
    float seconds;
    float delay;
    uint32_t ease; /* TpEase */
    uint32_t mode; /* TpTweenMode */
    TpText event;  /* sent to the target at the end of each pass */
    bool real_time;
    bool has_begun; /* and `from` has been read */
    TpVec4 from;
    double elapsed;
} Tween;

TP_EXTERN_TYPE(Tween);

typedef struct {
    TpEntity target;
    const char *field;
    TpVec4 to;
    float seconds;
    float delay;
    TpEase ease;
    TpTweenMode mode;
    const char *event;
    bool real_time;
} TpTweenDesc;

/*     tp_tween(game, door, "Transform.position.y", .to = {96}, .seconds = 1); */
TpEntity tp_start_tween(TpGame *game, const TpTweenDesc *desc);
#define tp_tween(game, entity, ...) \
    tp_start_tween(game, &(TpTweenDesc){.target = (entity), .field = __VA_ARGS__})

/* Destroys its entity after a time. Meanwhile its sprites, shapes, lines, texts and lights fade,
 * its panels, labels, images and buttons too, and those of its descendants. */
typedef struct {
    float seconds;
    float fade; /* the share of the life, at its end, that the fading takes */
    double age;
} Lifespan;

TP_EXTERN_TYPE(Lifespan);
