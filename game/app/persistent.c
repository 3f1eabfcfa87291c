/* What a scene hands on to the one that replaces it. */
#include "app/play.h"

#include "script/runner.h"
#include <tephra/log.h>
#include <tephra/scene.h>
#include <tephra/script.h>
#include <tephra/timing.h>
#include <tephra/transform.h>
#include <tephra/transform3d.h>

TP_COMPONENT(Persistent);

static bool persists(const TpWorld *world, TpEntity entity)
{
    while (entity && !tp_has(world, entity, Persistent))
        entity = tp_parent(world, entity);
    return entity != 0;
}

/* The entity that a timer, tween or coroutine works for. */
static TpEntity served_by(const TpWorld *world, TpEntity entity)
{
    const Timer *timer = tp_get(world, entity, Timer);
    const Tween *tween = tp_get(world, entity, Tween);
    const Coroutine *coroutine = tp_get(world, entity, Coroutine);
    return timer ? timer->target : tween ? tween->target : coroutine ? coroutine->owner : 0;
}

/* Parents come before their children, and siblings in their order. */
static GArray *list_persistent(const TpWorld *world)
{
    g_autoptr(GArray) all = tp_world_entities(world);
    GArray *listed = g_array_new(false, false, sizeof(TpEntity));
    for (guint i = 0; i < all->len; i++) {
        TpEntity root = g_array_index(all, TpEntity, i);
        if (persists(world, tp_parent(world, root)))
            continue;
        if (tp_has(world, root, Persistent)) {
            for (TpEntity each = root; each; each = tp_tree_next(world, root, each))
                g_array_append_val(listed, each);
        } else if (persists(world, served_by(world, root))) {
            g_array_append_val(listed, root);
        }
    }
    return listed;
}

void tp_stage_hand_on(const TpStage *from, TpStage *to)
{
    if (!tp_find_type(from->world, TP_ID(Persistent)))
        return;
    g_autoptr(GArray) listed = list_persistent(from->world);
    const TpEntity *originals = (const TpEntity *)listed->data;
    g_autofree TpEntity *copies = g_new0(TpEntity, listed->len);
    g_autoptr(GError) error = NULL;
    tp_world_begin_write(to->world);
    if (!tp_entities_carry(from->world, originals, listed->len, to->world, copies, &error))
        tp_log_error("not all Persistent entities reach %s: %s", to->scene->path, error->message);
    for (guint i = 0; i < listed->len; i++) {
        Transform *transform = tp_get(to->world, copies[i], Transform);
        if (transform && !tp_parent(to->world, copies[i]))
            *transform = tp_world_transform(from->world, originals[i]);
        Transform3D *transform3d = tp_get(to->world, copies[i], Transform3D);
        if (transform3d && !tp_parent(to->world, copies[i]))
            *transform3d = tp_world_transform3d(from->world, originals[i]);
        tp_runner_note_carried(to->runner, copies[i]);
    }
    tp_world_end_write(to->world);
}
