/* The command rings, with both ends in one thread. */
#include "link/ring.h"

#include <tephra/client.h>

typedef struct {
    TpRing *ring;
    TpSender sender;
    TpReceiver receiver;
} Fixture;

static void set_up(Fixture *f, const void *unused)
{
    f->ring = g_aligned_alloc0(1, sizeof(TpRing), 64);
    f->sender.ring = f->ring;
    f->receiver.ring = f->ring;
}

static void tear_down(Fixture *f, const void *unused)
{
    tp_sender_clear(&f->sender);
    tp_receiver_clear(&f->receiver);
    g_aligned_free(f->ring);
}

static TpMessage *patterned(size_t size)
{
    TpMessage *message = tp_message_new(TP_MESSAGE_RESULT, size);
    for (size_t i = 0; i < size; i++)
        message->text[i] = (char)(i % 251 + size);
    return message;
}

/* Each end acts only when the other has woken it, so a missed wake fails the test. */
static void pass(Fixture *f, const size_t *sizes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_queue_push_tail(&f->sender.queue, patterned(sizes[i]));
    size_t received = 0;
    for (bool woken = true; woken && tp_sender_flush(&f->sender) == TP_RING_WAKE;) {
        woken = false;
        for (;;) {
            TpRingResult result = tp_receiver_fill(&f->receiver);
            g_assert_cmpint(result, !=, TP_RING_CORRUPT);
            woken |= result == TP_RING_WAKE;
            g_autofree TpMessage *message = tp_receiver_take(&f->receiver);
            if (!message)
                break;
            g_assert_cmpuint(received, <, count);
            g_autofree TpMessage *expected = patterned(sizes[received++]);
            g_assert_cmpmem(message->text, message->size + 1, expected->text, expected->size + 1);
        }
    }
    g_assert_cmpuint(received, ==, count);
}

static void test_wraps(Fixture *f, const void *unused)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    size_t sizes[400];
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        sizes[i] = g_rand_int_range(random, 0, i % 2 ? 4 : 40000);
    pass(f, sizes, G_N_ELEMENTS(sizes));
    g_assert_cmpuint(f->receiver.position, >, 3 * TP_RING_BYTES);
}

static void test_header_cut_by_a_full_ring(Fixture *f, const void *unused)
{
    for (size_t left = 0; left <= sizeof(TpMessage); left++)
        pass(f, (size_t[]){TP_RING_BYTES - sizeof(TpMessage) - left, 0, 5}, 3);
}

static void test_larger_than_the_ring(Fixture *f, const void *unused)
{
    pass(f, (size_t[]){1, 5 * TP_RING_BYTES + 3, TP_RING_BYTES, 2}, 4);
}

static void test_corrupt_positions(Fixture *f, const void *unused)
{
    pass(f, (size_t[]){100}, 1);
    g_queue_push_tail(&f->sender.queue, patterned(1));
    f->ring->written = f->receiver.position - 1;
    g_assert_cmpint(tp_receiver_fill(&f->receiver), ==, TP_RING_CORRUPT);
    f->ring->written = f->receiver.position + TP_RING_BYTES + 1;
    g_assert_cmpint(tp_receiver_fill(&f->receiver), ==, TP_RING_CORRUPT);
    f->ring->read = f->sender.position + 1;
    g_assert_cmpint(tp_sender_flush(&f->sender), ==, TP_RING_CORRUPT);
}

static void test_corrupt_headers(Fixture *f, const void *unused)
{
    static const struct {
        uint32_t size;
        uint16_t kind;
    } cases[] = {{TP_MAX_MESSAGE + 1, TP_MESSAGE_COMMAND}, {1, 0}, {1, TP_MESSAGE_ERROR + 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        TpMessage header = {cases[i].size, cases[i].kind};
        memcpy(f->ring->bytes, &header, sizeof header);
        f->ring->written = sizeof header;
        f->receiver = (TpReceiver){.ring = f->ring};
        g_assert_cmpint(tp_receiver_fill(&f->receiver), ==, TP_RING_CORRUPT);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
#define ADD(name) g_test_add("/ring/" #name, Fixture, NULL, set_up, test_##name, tear_down)
    ADD(wraps);
    ADD(header_cut_by_a_full_ring);
    ADD(larger_than_the_ring);
    ADD(corrupt_positions);
    ADD(corrupt_headers);
    return g_test_run();
}
