/* A ring with a thread at each end, built with ThreadSanitizer. The threads share nothing else, and
 * spin rather than use a socket, which the sanitizer would take for a lock. */
#include "link/ring.h"

#include <pthread.h>
#include <sched.h>

/* From empty to larger than the ring. */
static size_t size_of(unsigned number)
{
    return number % 400 == 399 ? TP_RING_BYTES + number : number * number % 9001;
}

static unsigned message_count(void)
{
    return g_test_slow() ? 200000 : 2000;
}

static void *send_all(void *ring)
{
    TpSender sender = {ring};
    for (unsigned number = 0; number < message_count(); number++) {
        TpMessage *message = tp_message_new(TP_MESSAGE_COMMAND, size_of(number));
        memset(message->text, (char)number, message->size);
        g_queue_push_tail(&sender.queue, message);
        while (!g_queue_is_empty(&sender.queue)) {
            if (tp_sender_flush(&sender) == TP_RING_QUIET)
                sched_yield();
        }
    }
    return NULL;
}

static void test_two_threads(void)
{
    TpRing *ring = g_aligned_alloc0(1, sizeof *ring, 64);
    pthread_t sender;
    g_assert_cmpint(pthread_create(&sender, NULL, send_all, ring), ==, 0);
    TpReceiver receiver = {ring};
    for (unsigned number = 0; number < message_count();) {
        g_assert_cmpint(tp_receiver_fill(&receiver), !=, TP_RING_CORRUPT);
        g_autofree TpMessage *message = tp_receiver_take(&receiver);
        if (!message) {
            sched_yield();
            continue;
        }
        g_autofree char *expected = g_strnfill(size_of(number), (char)number);
        g_assert_cmpmem(message->text, message->size, expected, size_of(number));
        number++;
    }
    pthread_join(sender, NULL);
    g_assert_cmpuint(receiver.position, >, 10 * TP_RING_BYTES);
    g_aligned_free(ring);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ring/two-threads", test_two_threads);
    return g_test_run();
}
