#include "script/fiber.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

/* AddressSanitizer has to be told which stack is in use. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define LEAVING __sanitizer_start_switch_fiber
#define ARRIVED __sanitizer_finish_switch_fiber
#define FORGET_FRAMES ASAN_UNPOISON_MEMORY_REGION
#else
#define LEAVING(saved, bottom, size) ((void)(saved))
#define ARRIVED(saved, bottom, size) ((void)(saved))
#define FORGET_FRAMES(bottom, size) ((void)0)
#endif

struct TpFiber {
    ucontext_t own, caller;
    char *mapping;
    size_t size;
    void (*body)(void *context);
    void *context;
    bool has_returned;
    const void *caller_bottom;
    size_t caller_size;
};

/* makecontext() can pass only integers. */
static _Thread_local TpFiber *entering;

/* swapcontext() in two steps, since the sanitizer warns of any program that calls it. */
static void switch_to(ucontext_t *from, const ucontext_t *to)
{
    volatile bool is_back = false;
    getcontext(from);
    if (!is_back) {
        is_back = true;
        setcontext(to);
    }
}

static void enter(void)
{
    TpFiber *fiber = entering;
    ARRIVED(NULL, &fiber->caller_bottom, &fiber->caller_size);
    fiber->body(fiber->context);
    fiber->has_returned = true;
    LEAVING(NULL, fiber->caller_bottom, fiber->caller_size);
    setcontext(&fiber->caller);
}

TpFiber *tp_fiber_new(size_t stack_size, void (*body)(void *context), void *context, GError **error)
{
    size_t guard = sysconf(_SC_PAGESIZE);
    size_t size = guard + stack_size;
    char *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping, guard, PROT_NONE) != 0) {
        tp_fail_errno(error, "there is no room for its stack");
        if (mapping != MAP_FAILED)
            munmap(mapping, size);
        return NULL;
    }
    TpFiber *fiber = g_new(TpFiber, 1);
    *fiber = (TpFiber){.mapping = mapping, .size = size, .body = body, .context = context};
    getcontext(&fiber->own);
    fiber->own.uc_stack = (stack_t){.ss_sp = mapping + guard, .ss_size = stack_size};
    fiber->own.uc_link = NULL;
    makecontext(&fiber->own, enter, 0);
    return fiber;
}

void tp_fiber_free(TpFiber *fiber)
{
    FORGET_FRAMES(fiber->mapping, fiber->size);
    munmap(fiber->mapping, fiber->size);
    g_free(fiber);
}

bool tp_fiber_resume(TpFiber *fiber)
{
    void *saved = NULL;
    entering = fiber;
    LEAVING(&saved, fiber->mapping, fiber->size);
    switch_to(&fiber->caller, &fiber->own);
    ARRIVED(saved, NULL, NULL);
    return !fiber->has_returned;
}

void tp_fiber_yield(TpFiber *fiber)
{
    void *saved = NULL;
    LEAVING(&saved, fiber->caller_bottom, fiber->caller_size);
    switch_to(&fiber->own, &fiber->caller);
    ARRIVED(saved, &fiber->caller_bottom, &fiber->caller_size);
}
