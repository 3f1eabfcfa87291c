/* The crash handler. It leaves a fatal entry with the stack of the fault, and then lets the signal
 * take the course that it would have taken: a core dump, a debugger or a sanitizer's report. */
#define UNW_LOCAL_ONLY
#include "sink.h"

#include <libunwind.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static const struct {
    int number;
    const char *text;
} crashes[] = {
    {SIGSEGV, "segmentation fault (SIGSEGV)"},
    {SIGBUS, "bus error (SIGBUS)"},
    {SIGFPE, "arithmetic error (SIGFPE)"},
    {SIGILL, "illegal instruction (SIGILL)"},
    {SIGABRT, "aborted (SIGABRT)"},
    {SIGTRAP, "breakpoint (SIGTRAP)"},
};

static struct sigaction previous[G_N_ELEMENTS(crashes)];

/* Where the handler runs when a thread's own stack has overflowed. */
#define SPARE_STACK_BYTES (128 << 10)

/* What GLib said of the last g_assert() that failed. */
extern char *__glib_assert_msg __attribute__((weak)); /* NOLINT */

/* After a call through a bad pointer, no unwinding table says where the caller is, and libunwind's
 * guess skips a frame that keeps a frame pointer. So this returns from the call in `context`, if it
 * was the fetch of an instruction from `address` that failed. */
static bool undo_bad_call(ucontext_t *context, uintptr_t address)
{
#ifdef __x86_64__
    greg_t *registers = context->uc_mcontext.gregs;
    if ((uintptr_t)registers[REG_RIP] != address)
        return false;
    registers[REG_RIP] = *(const greg_t *)registers[REG_RSP]; /* NOLINT */
    registers[REG_RSP] += sizeof(greg_t);
    return true;
#else
    return false;
#endif
}

/* The daemon looks just before a return address, so one is added to the instruction's own. */
static void capture(TpLogRecord *record, const siginfo_t *info, ucontext_t *context)
{
    uintptr_t fault = (uintptr_t)info->si_addr;
    bool was_call = info->si_signo == SIGSEGV && info->si_code > 0 && undo_bad_call(context, fault);
    if (was_call)
        record->body[record->depth++] = fault + 1;
    unw_cursor_t cursor;
    if (unw_init_local2(&cursor, context, was_call ? 0 : UNW_INIT_SIGNAL_FRAME) != 0)
        return;
    do {
        unw_word_t address;
        if (unw_get_reg(&cursor, UNW_REG_IP, &address) != 0)
            return;
        record->body[record->depth] = record->depth == 0 ? address + 1 : address;
        record->depth++;
    } while (record->depth < TP_LOG_MAX_TRACE && unw_step(&cursor) > 0);
}

static char *append_hex(char *text, uintptr_t value)
{
    int shift = 0;
    while (value >> shift > 15)
        shift += 4;
    for (; shift >= 0; shift -= 4)
        *text++ = "0123456789abcdef"[value >> shift & 15];
    *text = '\0';
    return text;
}

/* The stack itself never faults, so a fault beside the stack pointer is one past its end. */
static bool is_stack_overflow(const ucontext_t *context, uintptr_t fault)
{
#ifdef __x86_64__
    const uintptr_t reach = 4096;
    return fault - ((uintptr_t)context->uc_mcontext.gregs[REG_RSP] - reach) < 2 * reach;
#else
    return false;
#endif
}

static void on_crash(int number, siginfo_t *info, void *context)
{
    size_t index = 0;
    while (crashes[index].number != number)
        index++;
    bool is_fault = info->si_code > 0 && number != SIGTRAP;

    /* Stepping writes to the context, which the thread goes back to. */
    ucontext_t copy = *(ucontext_t *)context;
    TpLogRecord record = {.level = TP_LOG_FATAL};
    capture(&record, info, &copy);
    tp_log_scan_modules();
    char *text = tp_log_record_text(&record);
    char *end = stpcpy(stpcpy(text, "the game crashed: "), crashes[index].text);
    if (is_fault && (number == SIGSEGV || number == SIGBUS))
        end = append_hex(stpcpy(end, " at address 0x"), (uintptr_t)info->si_addr);
    if (is_fault && number == SIGSEGV && is_stack_overflow(context, (uintptr_t)info->si_addr))
        end = stpcpy(end, ": a stack overflow");
    if (number == SIGABRT && &__glib_assert_msg && __glib_assert_msg)
        end = mempcpy(stpcpy(end, ": "), __glib_assert_msg,
                      strnlen(__glib_assert_msg, TP_LOG_MAX_MESSAGE / 2));
    record.text_size = end - text;
    tp_log_submit(&record);
    static const char hint[] = "`tephra-logd tail --traces` shows where\n";
    ssize_t written G_GNUC_UNUSED = write(STDERR_FILENO, hint, sizeof hint - 1);

    /* A fault happens again by itself when the handler returns. */
    sigaction(number, &previous[index], NULL);
    if (!is_fault)
        raise(number);
}

static void drop_spare_stack(void *memory)
{
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    munmap(memory, SPARE_STACK_BYTES);
}

void tp_log_guard_thread(void)
{
    static GPrivate spare_stack = G_PRIVATE_INIT(drop_spare_stack);
    stack_t stack;
    if (g_private_get(&spare_stack) || sigaltstack(NULL, &stack) != 0 ||
        !(stack.ss_flags & SS_DISABLE))
        return;
    void *memory = mmap(NULL, SPARE_STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED)
        return;
    sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = SPARE_STACK_BYTES}, NULL);
    g_private_set(&spare_stack, memory);
}

void tp_crash_handler_install(void)
{
    tp_log_guard_thread();

    /* With these blocked, a fault inside the handler ends the process instead of looping. */
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        sigaddset(&action.sa_mask, crashes[i].number);
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        sigaction(crashes[i].number, &action, &previous[i]);
}

void tp_crash_handler_remove(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        sigaction(crashes[i].number, &previous[i], NULL);
}
