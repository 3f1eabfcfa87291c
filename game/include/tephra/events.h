/* The event bus. An event is a name and a few values. It is delivered, in the order of sending,
 * once the callback that sent it has returned: to the scripts of its target and then of the
 * target's ancestors, or to all scripts if it has no target; to every system; and to the coroutines
 * that wait for it.
 *
 *     tp_emit(game, "hurt", .target = enemy, .source = self, .number = 3); */
#pragma once

#include <string.h>
#include <tephra/game.h>

/* Events that one frame may send. Past that they are dropped, so that a loop of them ends. */
#define TP_MAX_EVENTS 1000000

typedef struct {
    const char *name;
    TpEntity target;
    TpEntity source;
    double number;
    TpVec2 point;
    const char *text; /* "" if none was given */
    const void *data; /* `size` bytes of your own, or NULL */
    size_t size;
} TpEvent;

/* Copies all that the event points to. */
void tp_emit_event(TpGame *game, const TpEvent *event);
#define tp_emit(game, ...) tp_emit_event(game, &(TpEvent){.name = __VA_ARGS__})

static inline bool tp_event_is(const TpEvent *event, const char *name)
{
    return strcmp(event->name, name) == 0;
}
