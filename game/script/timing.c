#include "script/timing.h"

#include <tephra/field-path.h>
#include <tephra/light.h>
#include <tephra/log.h>
#include <tephra/shapes.h>
#include <tephra/text.h>
#include <tephra/timing.h>
#include <tephra/ui.h>

#define TICK (1.0 / 60)

TP_COMPONENT(Timer, TP_FIELD(seconds, .initial = 1, .min = 0, .unit = "s"),
             TP_FIELD(event, .initial_text = "timer", .help = "Sent when the time is up"),
             TP_FIELD(target, .help = "Whose scripts get the event; with none, everyone's"),
             TP_FIELD(repeats), TP_FIELD(real_time, .help = "The time scale does not touch it"),
             TP_FIELD(elapsed, .unit = "s"));

TP_COMPONENT(Tween, TP_FIELD(target, .help = "With none, this entity"),
             TP_FIELD(field, .help = "Such as Transform.position, or Sprite.color.a"),
             TP_FIELD(to, .help = "As many parts as are changed"),
             TP_FIELD(seconds, .initial = 1, .min = 0, .unit = "s"),
             TP_FIELD(delay, .min = 0, .unit = "s"), TP_FIELD(ease, .choices = TP_EASE_NAMES),
             TP_FIELD(mode, .choices = "once|loop|pingPong"),
             TP_FIELD(event, .help = "Sent to the target at the end of each pass"),
             TP_FIELD(real_time, .help = "The time scale does not touch it"),
             TP_FIELD(has_begun, .help = "Until then, `from` is read from the target"),
             TP_FIELD(from), TP_FIELD(elapsed, .unit = "s"));

TP_COMPONENT(Lifespan, TP_FIELD(seconds, .initial = 1, .min = 0, .unit = "s"),
             TP_FIELD(fade, .initial = 1, .min = 0, .max = 1,
                      .help = "The share of the life, at its end, in which it fades away"),
             TP_FIELD(age, .unit = "s"));

/* Neither a float's 0.1 nor a sum of 60ths is exact, and six steps must still be enough. */
static bool has_reached(double elapsed, double seconds)
{
    return !(elapsed < seconds * (1 - 1e-6) - 1e-9);
}

static const char *text_of(const TpWorld *world, TpText text)
{
    return tp_text_string(tp_world_store(world), text);
}

static bool is_orphan(const TpWorld *world, TpEntity target)
{
    return target && !tp_alive(world, target);
}

static void step_timer(TpRunner *runner, TpWorld *world, TpEntity entity, Timer *timer)
{
    timer->elapsed += TICK;
    bool is_due = has_reached(timer->elapsed, timer->seconds);
    if (is_orphan(world, timer->target) || (is_due && !timer->repeats))
        tp_runner_finish(runner, entity, TP_ID(Timer));
    if (!is_due || is_orphan(world, timer->target))
        return;
    tp_runner_emit(runner, &(TpEvent){text_of(world, timer->event), timer->target, entity});
    /* One that is shorter than a step goes off once in each. */
    timer->elapsed = CLAMP(timer->elapsed - timer->seconds, 0, TICK);
}

/* Tweens */

static bool step_tween(TpRunner *runner, TpWorld *world, TpEntity entity, Tween *tween)
{
    TpEntity target = tween->target ? tween->target : entity;
    tween->elapsed += TICK;
    if (!tp_alive(world, target) || has_reached(tween->delay, tween->elapsed))
        return tp_alive(world, target);

    g_autoptr(GError) error = NULL;
    TpFieldPath path;
    const char *name = text_of(world, tween->field);
    char *value = tp_field_path_parse(tp_world_store(world), name, &path, &error)
                      ? tp_get_id(world, target, path.type->id, path.type->size)
                      : NULL;
    if (!value) {
        if (error || !tween->has_begun)
            tp_log(TP_LOG_ERROR, target, "cannot tween '%s': %s", name,
                   error ? error->message : "the entity lacks that component");
        return false;
    }

    float *from = (float *)&tween->from;
    const float *to = (const float *)&tween->to;
    for (unsigned i = 0; !tween->has_begun && i < path.part_count; i++)
        from[i] = (float)tp_field_path_get(&path, value, i);
    tween->has_begun = true;

    double time = tween->elapsed - tween->delay;
    bool has_arrived = has_reached(time, tween->seconds);
    double share = has_arrived ? 1 : tp_ease(tween->ease, (float)(time / tween->seconds));
    for (unsigned i = 0; i < path.part_count; i++)
        tp_field_path_set(&path, value, i, from[i] * (1 - share) + to[i] * share);
    if (!has_arrived)
        return true;

    if (tween->event.handle)
        tp_runner_emit(runner, &(TpEvent){text_of(world, tween->event), target, entity});
    tween->elapsed = tween->delay + CLAMP(time - tween->seconds, 0, TICK);
    if (tween->mode == TP_TWEEN_PING_PONG) {
        TpVec4 start = tween->from;
        tween->from = tween->to;
        tween->to = start;
    }
    return tween->mode != TP_TWEEN_ONCE;
}

/* Lifespans */

/* Takes an even share of what is left, so that it needs no memory of the first value and a script
 * may change the colour meanwhile. The golden ratio spreads the rounding. */
static void fade(TpWorld *world, TpEntity entity, double steps_left)
{
    const TpType *drawn[] = {TP_TYPE(Sprite),  TP_TYPE(Shape),   TP_TYPE(Line),
                             TP_TYPE(Text),    TP_TYPE(Light),   TP_TYPE(UiPanel),
                             TP_TYPE(UiLabel), TP_TYPE(UiImage), TP_TYPE(UiButton)};
    double dither = fmod(steps_left * 0.6180339887, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(drawn); i++) {
        char *value = tp_get_id(world, entity, drawn[i]->id, drawn[i]->size);
        for (uint32_t k = 0; value && k < drawn[i]->field_count; k++) {
            const TpField *field = &drawn[i]->fields[k];
            if (field->kind != TP_KIND_COLOR || field->shape != TP_SHAPE_SINGLE)
                continue;
            TpColor *color = (TpColor *)(value + field->offset);
            color->a -= (uint8_t)(color->a / steps_left + dither);
        }
    }
}

static void step_lifespan(TpRunner *runner, TpWorld *world, TpEntity entity, Lifespan *life)
{
    double steps_left = round((life->seconds - life->age) / TICK);
    life->age += TICK;
    if (has_reached(life->age, life->seconds)) {
        tp_runner_doom(runner, entity, 0);
    } else if (!has_reached(life->seconds * (1 - life->fade), life->age)) {
        for (TpEntity each = entity; each; each = tp_tree_next(world, entity, each))
            fade(world, each, MAX(steps_left, 2));
    }
}

void tp_step_timing(TpRunner *runner, TpWorld *world, bool real_time)
{
    for (TpRows rows = tp_query(world, .with = {TP_ID(Timer)}); tp_rows_next(&rows);) {
        Timer *timers = tp_column(&rows, Timer);
        for (uint32_t i = 0; i < rows.count; i++) {
            if (timers[i].real_time == real_time)
                step_timer(runner, world, tp_rows_entity(&rows, i), &timers[i]);
        }
    }
    for (TpRows rows = tp_query(world, .with = {TP_ID(Tween)}); tp_rows_next(&rows);) {
        Tween *tweens = tp_column(&rows, Tween);
        for (uint32_t i = 0; i < rows.count; i++) {
            TpEntity entity = tp_rows_entity(&rows, i);
            if (tweens[i].real_time == real_time && !step_tween(runner, world, entity, &tweens[i]))
                tp_runner_finish(runner, entity, TP_ID(Tween));
        }
    }
    for (TpRows rows = tp_query(world, .with = {TP_ID(Lifespan)});
         !real_time && tp_rows_next(&rows);) {
        for (uint32_t i = 0; i < rows.count; i++)
            step_lifespan(runner, world, tp_rows_entity(&rows, i), &tp_column(&rows, Lifespan)[i]);
    }
    tp_runner_settle(runner);
}

void tp_end_orphans(TpRunner *runner, TpWorld *world)
{
    const struct {
        const TpType *type;
        size_t offset;
    } sorts[] = {{TP_TYPE(Timer), offsetof(Timer, target)},
                 {TP_TYPE(Tween), offsetof(Tween, target)},
                 {TP_TYPE(Coroutine), offsetof(Coroutine, owner)}};
    for (size_t i = 0; i < G_N_ELEMENTS(sorts); i++) {
        const TpType *type = sorts[i].type;
        for (TpRows rows = tp_query(world, .with = {type->id}); tp_rows_next(&rows);) {
            const char *member = (char *)tp_column_id(&rows, type->id) + sorts[i].offset;
            for (uint32_t row = 0; row < rows.count; row++, member += type->size) {
                if (is_orphan(world, *(const TpEntity *)member))
                    tp_runner_finish(runner, tp_rows_entity(&rows, row), type->id);
            }
        }
    }
    tp_runner_settle(runner);
}
