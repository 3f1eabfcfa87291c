/* Logging. A call stores its text, the time, the frame number and the raw return addresses of its
 * stack in a ring file in the runtime folder; `tephra-logd` turns those into function, file and
 * line, also after the game has died. A call works from any thread, waits for nobody and allocates
 * nothing. Warnings and errors also go to standard error, with or without a ring or a daemon. A
 * message about a file starts "FILE:LINE: ". */
#pragma once

#include <stdint.h>
#include <tephra/error.h>

typedef enum {
    TP_LOG_DEBUG,
    TP_LOG_INFO,
    TP_LOG_WARNING,
    TP_LOG_ERROR,
    TP_LOG_FATAL, /* a crash */
} TpLogLevel;

/* Bytes of one message. A longer one is cut, and ends in "...". */
#define TP_LOG_MAX_MESSAGE 2048

#define tp_log_debug(...) tp_log(TP_LOG_DEBUG, 0, __VA_ARGS__)
#define tp_log_info(...) tp_log(TP_LOG_INFO, 0, __VA_ARGS__)
#define tp_log_warning(...) tp_log(TP_LOG_WARNING, 0, __VA_ARGS__)
#define tp_log_error(...) tp_log(TP_LOG_ERROR, 0, __VA_ARGS__)

/* `entity` is the handle of the entity that the message is about, or 0. The empty statement keeps
 * the call from becoming a jump, which would drop the caller from the trace. */
#define tp_log(level, entity, ...)                \
    do {                                          \
        tp_log_write(level, entity, __VA_ARGS__); \
        __asm__ volatile("");                     \
    } while (0)

void tp_log_write(TpLogLevel level, uint64_t entity, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Opens the process's ring under the game's name (see tp_server_name()), and installs the crash
 * handler, which leaves a fatal entry. Call it on the main thread. After a failure the game can go
 * on: logging then works as with no ring. */
bool tp_log_open(const char *name, GError **error);

/* No other thread may be logging. The ring file stays until the daemon has read it. */
void tp_log_close(void);

/* Has entities named from this store's worlds, or with NULL no longer. Call it after opening, on
 * the store's thread. */
typedef struct TpStore TpStore;
void tp_log_set_store(const TpStore *store);

/* Gives the calling thread a spare stack, so that an overflow of its own is reported like any other
 * crash. The main thread and the engine's workers have one. A second call does nothing. */
void tp_log_guard_thread(void);

/* The frame number that entries carry from now on. */
void tp_log_set_frame(uint64_t frame);

/* Entries below `level` are dropped at once. At first none is. */
void tp_log_set_level(TpLogLevel level);
TpLogLevel tp_log_level(void);

/* Call after loading a shared library, so that addresses in it can be resolved. */
void tp_log_scan_modules(void);

/* The same for one whose file may be replaced or deleted, as a script module is: this also keeps a
 * copy, by its build id, until the daemon has read the ring. `path` is as dlopen() was given it. */
void tp_log_keep_module(const char *path);

/* "debug", "info", "warning", "error" or "fatal", and back. */
const char *tp_log_level_name(TpLogLevel level);
bool tp_log_level_parse(const char *name, TpLogLevel *level);
