/* A triple buffer. At any moment the game holds one buffer, the tool holds one, and the third is
 * named by a shared word; each side swaps its own for that one with an atomic exchange. A socket
 * pair is the bell that each rings for the other. A tool that scribbles on the word spoils only its
 * own picture. */
#include "frames-private.h"
#include "runtime.h"
#include "shared.h"

#include <glib-unix.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/socket.h>

#define BUFFERS 3

enum {
    SPARE_INDEX = 3,
    SPARE_FRESH = 4,   /* it holds a frame that the tool has not taken */
    SPARE_AWAITED = 8, /* the game wants to hear when the tool takes it */
};

typedef struct {
    TpSharedHeader header;
    _Atomic uint32_t spare;
    /* A frame and its pixels belong to whoever holds their index. */
    TpFrame frames[BUFFERS];
    _Alignas(4096) uint8_t pixels[BUFFERS][(size_t)TP_FRAME_MAX_SIDE * TP_FRAME_MAX_SIDE * 4];
} FrameMemory;

static const TpSharedKind frame_kind = {"frame buffer", "TephraFr", 2, sizeof(FrameMemory)};

struct TpFrameWriter {
    FrameMemory *memory;
    unsigned held;
    int bell;
    int tool_fds[2]; /* until they are handed over */
};

struct TpFrameReader {
    FrameMemory *memory;
    GBytes *mapping; /* keeps `memory` mapped while any frame's pixels are in use */
    unsigned held;
    int bell;
    GSource *source;
    void (*callback)(void *data);
    void *data;
};

static bool size_is_allowed(const TpFrame *frame)
{
    return frame->width >= 1 && frame->width <= TP_FRAME_MAX_SIDE && frame->height >= 1 &&
           frame->height <= TP_FRAME_MAX_SIDE;
}

static uint32_t swap(FrameMemory *memory, unsigned *held, uint32_t flags)
{
    uint32_t old = atomic_exchange(&memory->spare, *held | flags);
    *held = (old & SPARE_INDEX) % BUFFERS;
    return old;
}

/* Returns false if the other end is closed. */
static bool silence(int bell)
{
    char bytes[64];
    return recv(bell, bytes, sizeof bytes, MSG_DONTWAIT) != 0;
}

static void unmap(void *memory)
{
    munmap(memory, sizeof(FrameMemory));
}

TpFrameWriter *tp_frame_writer_new(GError **error)
{
    TP_AUTO_CLOSE int fd = -1;
    FrameMemory *memory = tp_shared_new(&frame_kind, &fd, error);
    if (!memory)
        return NULL;
    int bells[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, bells) != 0) {
        tp_fail_errno(error, "cannot make a view");
        unmap(memory);
        return NULL;
    }
    /* The reader starts with buffer 0. */
    atomic_store(&memory->spare, 1);
    TpFrameWriter *writer = g_new(TpFrameWriter, 1);
    *writer = (TpFrameWriter){memory, .held = 2, .bell = bells[0], {g_steal_fd(&fd), bells[1]}};
    return writer;
}

void tp_frame_writer_free(TpFrameWriter *writer)
{
    unmap(writer->memory);
    tp_close_fd(&writer->bell);
    tp_close_fd(&writer->tool_fds[0]);
    tp_close_fd(&writer->tool_fds[1]);
    g_free(writer);
}

int tp_frame_writer_hand_over(TpFrameWriter *writer, int fds[2])
{
    g_assert(writer->tool_fds[0] >= 0);
    fds[0] = g_steal_fd(&writer->tool_fds[0]);
    fds[1] = g_steal_fd(&writer->tool_fds[1]);
    return writer->bell;
}

bool tp_frame_writer_taken(TpFrameWriter *writer)
{
    return !(atomic_fetch_or(&writer->memory->spare, SPARE_AWAITED) & SPARE_FRESH);
}

uint8_t *tp_frame_writer_pixels(TpFrameWriter *writer)
{
    return writer->memory->pixels[writer->held];
}

void tp_frame_writer_publish(TpFrameWriter *writer, const TpFrame *frame)
{
    g_assert(size_is_allowed(frame));
    silence(writer->bell);
    writer->memory->frames[writer->held] = *frame;
    if (!(swap(writer->memory, &writer->held, SPARE_FRESH) & SPARE_FRESH))
        tp_send_byte(writer->bell, 0);
}

TpFrameReader *tp_frame_reader_new(const int fds[2], GError **error)
{
    TP_AUTO_CLOSE int fd = fds[0];
    TP_AUTO_CLOSE int bell = fds[1];
    FrameMemory *memory = tp_shared_map(&frame_kind, fd, NULL, error);
    if (!memory)
        return NULL;
    TpFrameReader *reader = g_new0(TpFrameReader, 1);
    reader->memory = memory;
    reader->mapping = g_bytes_new_with_free_func(memory, sizeof *memory, unmap, memory);
    reader->bell = g_steal_fd(&bell);
    return reader;
}

void tp_frame_reader_free(TpFrameReader *reader)
{
    if (reader->source) {
        g_source_destroy(reader->source);
        g_source_unref(reader->source);
    }
    g_bytes_unref(reader->mapping);
    tp_close_fd(&reader->bell);
    g_free(reader);
}

static bool has_frame(const TpFrameReader *reader)
{
    return atomic_load(&reader->memory->spare) & SPARE_FRESH;
}

static gboolean on_bell(int bell, GIOCondition condition, void *data)
{
    TpFrameReader *reader = data;
    if (!silence(bell) || condition & G_IO_ERR)
        return G_SOURCE_REMOVE;
    if (has_frame(reader))
        reader->callback(reader->data);
    return G_SOURCE_CONTINUE;
}

void tp_frame_reader_watch(TpFrameReader *reader, void (*callback)(void *data), void *data)
{
    reader->callback = callback;
    reader->data = data;
    if (reader->source)
        return;
    reader->source = g_unix_fd_source_new(reader->bell, G_IO_IN);
    /* Below redrawing, so that a game that draws quickly cannot starve a window that does not. */
    g_source_set_priority(reader->source, G_PRIORITY_DEFAULT_IDLE);
    g_source_set_callback(reader->source, G_SOURCE_FUNC(on_bell), reader, NULL);
    g_source_attach(reader->source, g_main_context_get_thread_default());
}

GBytes *tp_frame_reader_take(TpFrameReader *reader, TpFrame *frame)
{
    if (!has_frame(reader))
        return NULL;
    if (swap(reader->memory, &reader->held, 0) & SPARE_AWAITED)
        tp_send_byte(reader->bell, 0);
    *frame = reader->memory->frames[reader->held];
    if (!size_is_allowed(frame))
        return NULL;
    size_t offset = reader->memory->pixels[reader->held] - (uint8_t *)reader->memory;
    return g_bytes_new_from_bytes(reader->mapping, offset,
                                  (size_t)frame->width * frame->height * 4);
}
