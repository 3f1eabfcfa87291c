/* Gameplay code: scripts on components, systems and coroutines. docs/scripting.md is the guide.
 *
 * Each declaration stands at file scope and registers itself. Scripts and systems run by ascending
 * `order`, and then by name. Any callback may be left out, and none runs inside another. */
#pragma once

#include <tephra/events.h>
#include <tephra/physics.h>

/* One side's view of a TpTouch, or of a TpTouch3D. */
typedef struct {
    TpEntity collider; /* the script's entity, or one of its descendants */
    TpEntity other;    /* 0 for the terrain */
    TpVec2 normal;     /* towards the other */
    TpVec2 point;
    TpTouchPhase phase;
    bool is_3d; /* then `normal` and `point` have only the X and Y of these two */
    TpVec3 normal3d;
    TpVec3 point3d;
} TpContact;

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type */
#define TP_SCRIPT_CALLBACKS(Type)                                                         \
    int order;                                                                            \
    /* Before any other, when the scene starts or the entity gets the component. */       \
    void (*start)(TpGame * game, TpEntity self, Type * own);                              \
    void (*fixed_update)(TpGame * game, TpEntity self, Type * own, float dt);             \
    void (*update)(TpGame * game, TpEntity self, Type * own, float dt);                   \
    /* Last in each frame, when all is where it will be drawn. */                         \
    void (*render)(TpGame * game, TpEntity self, Type * own);                             \
    void (*contact)(TpGame * game, TpEntity self, Type * own, const TpContact *contact);  \
    void (*trigger)(TpGame * game, TpEntity self, Type * own, const TpContact *contact);  \
    void (*event)(TpGame * game, TpEntity self, Type * own, const TpEvent *event);        \
    /* After new code, a saved game or, if Persistent, a change of scene. */              \
    void (*reloaded)(TpGame * game, TpEntity self, Type * own);                           \
    /* Before the component or its entity goes. If the engine took it, `self` may be gone \
     * already, and `own` is a copy. A scene that ends calls none. */                     \
    void (*removed)(TpGame * game, TpEntity self, Type * own)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct {
    TP_SCRIPT_CALLBACKS(void);
} TpScript;

/* Runs for each entity that has the component:
 *     TP_SCRIPT(Levitate, .fixed_update = levitate); */
#define TP_SCRIPT(Type, ...)                       \
    static const union {                           \
        struct {                                   \
            TP_SCRIPT_CALLBACKS(Type);             \
        } typed;                                   \
        TpScript script;                           \
    } tp_script_##Type = {.typed = {__VA_ARGS__}}; \
    TP_DECLARATION_(script_##Type, #Type, .type = TP_TYPE(Type), .script = &tp_script_##Type.script)

typedef struct {
    int order;
    const char *scenes; /* the paths of those that it runs in, between '|'; NULL for all */
    void (*init)(TpGame *game);
    void (*fixed_update)(TpGame *game, float dt);
    void (*update)(TpGame *game, float dt);
    void (*render)(TpGame *game);
    void (*event)(TpGame *game, const TpEvent *event);
    void (*reloaded)(TpGame *game);
    void (*shutdown)(TpGame *game); /* these run in the opposite order */
} TpSystem;

/* Runs once for each scene:
 *     TP_SYSTEM(Wind, .fixed_update = blow); */
#define TP_SYSTEM(Name, ...)                                \
    static const TpSystem tp_system_##Name = {__VA_ARGS__}; \
    TP_DECLARATION_(system_##Name, #Name, .system = &tp_system_##Name)

/* Coroutines
 *
 *     TP_COROUTINE(blink)
 *     {
 *         for (int i = 0; i < 3; i++) {
 *             tp_get(game, self, Sprite)->color.a ^= 255;
 *             tp_wait_seconds(game, 0.2f);
 *         }
 *     }
 *
 * Variables last across a wait; pointers to components, and queries, do not. A coroutine ends with
 * its owner. When new code or a saved game is loaded, it starts again from its first line. */

#define TP_MAX_COROUTINES 16384                /* in a scene, at once */
#define TP_COROUTINE_STACK ((size_t)256 << 10) /* bytes */

typedef void TpCoroutineBody(TpGame *game, TpEntity self);

#define TP_COROUTINE(name)                                         \
    static TpCoroutineBody name;                                   \
    TP_DECLARATION_(coroutine_##name, #name, .coroutine = (name)); \
    static void name(TpGame *game, TpEntity self)

/* A coroutine that is running. It is removed when the coroutine ends, with its entity if that has
 * nothing else; removing it ends the coroutine. */
typedef struct {
    TpText name;
    TpEntity owner; /* its `self`; 0 for one that belongs to the scene */

    uint32_t run; /* which stack is its own */
} Coroutine;

TP_EXTERN_TYPE(Coroutine);

/* It begins when the present callback returns. Destroy the result to stop it. */
TpEntity tp_start_coroutine(TpGame *game, TpEntity owner, TpCoroutineBody *coroutine);

/* Stops those of `owner` that run `coroutine`, or all of them if that is NULL. */
void tp_stop_coroutine(TpGame *game, TpEntity owner, TpCoroutineBody *coroutine);

/* These may be called only from a coroutine, at any depth. */

/* Goes on in a fixed step, the next one at the earliest. */
void tp_wait_seconds(TpGame *game, float seconds);

/* Goes on after the updates of a later frame, whatever the time scale. */
void tp_wait_frames(TpGame *game, unsigned frames);

/* Waits for one that the owner's scripts would get, or with no owner, for any of that name. The
 * result lasts until the next wait. */
const TpEvent *tp_wait_event(TpGame *game, const char *name);

/* For the macros above. */

typedef struct TpDeclaration {
    const char *name;
    const char *file;
    unsigned line;
    const TpType *type;
    const TpScript *script;
    const TpSystem *system;
    TpCoroutineBody *coroutine;
    struct TpDeclaration *next;
} TpDeclaration;

void tp_declare(TpDeclaration *declaration);

#define TP_DECLARATION_(unique, text, ...)                             \
    static TpDeclaration tp_declared_##unique;                         \
    __attribute__((constructor)) static void tp_declare_##unique(void) \
    {                                                                  \
        tp_declare(&tp_declared_##unique);                             \
    }                                                                  \
    static TpDeclaration tp_declared_##unique = {                      \
        .name = (text), .file = __FILE__, .line = __LINE__, __VA_ARGS__}
