#include "watch.h"

#include "link/runtime.h"

#include <sys/inotify.h>
#include <unistd.h>

#define POLLING_MS 100

/* A change is followed by this pause, so that a burst of them is one batch of work. It also lets a
 * dying process drop its locks, which happens just after its files are reported closed. */
#define SETTLE_MS 5

int tp_watch_folder(const char *folder)
{
    int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    uint32_t events = IN_MODIFY | IN_ATTRIB | IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE;
    if (watch >= 0 && inotify_add_watch(watch, folder, events) < 0)
        tp_close_fd(&watch);
    return watch;
}

bool tp_watch_wait(int watch, struct pollfd other, int timeout_ms)
{
    struct pollfd fds[] = {other, {.fd = watch, .events = POLLIN}};
    poll(fds, G_N_ELEMENTS(fds), watch < 0 ? POLLING_MS : timeout_ms);
    if (fds[1].revents) {
        poll(fds, 1, SETTLE_MS);
        char events[4096];
        while (read(watch, events, sizeof events) > 0)
            continue;
    }
    return fds[0].revents != 0;
}
