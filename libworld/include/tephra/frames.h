/* View frames: how pictures get from the game to a tool. Three buffers in shared memory take turns,
 * so the game always has one to draw in, the tool keeps the one it shows, and neither waits. The
 * memory is sparse and has room for the largest size: resizing a view is just drawing another size.
 *
 * The game makes a writer and hands it over with tp_request_reply_frames(); the tool gets the
 * reader in that command's reply. */
#pragma once

#include <stdint.h>
#include <tephra/camera3d.h>
#include <tephra/error.h>

/* The largest width and height, in pixels. */
#define TP_FRAME_MAX_SIDE 8192

/* Pixels are four bytes in the order blue, green, red, alpha. Rows run from the top down, and are
 * `width * 4` bytes apart. */
typedef struct {
    uint32_t width;
    uint32_t height;
    double center_x; /* the camera that the frame was drawn with, in world units */
    double center_y;
    double zoom;         /* frame pixels to a world unit */
    TpCamera3D camera3d; /* and the one that its meshes were drawn with */
} TpFrame;

/* The game's side */

typedef struct TpFrameWriter TpFrameWriter;

TpFrameWriter *tp_frame_writer_new(GError **error);
void tp_frame_writer_free(TpFrameWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpFrameWriter, tp_frame_writer_free)

/* False while the last published frame waits for the tool, so drawing another would be wasted. The
 * tool's taking a frame that was found waiting ends tp_server_wait(). */
bool tp_frame_writer_taken(TpFrameWriter *writer);

/* The buffer to draw the next frame in. It has room for any size up to the limit. */
uint8_t *tp_frame_writer_pixels(TpFrameWriter *writer);

/* Shows that buffer to the tool, in place of any frame that it has not taken. */
void tp_frame_writer_publish(TpFrameWriter *writer, const TpFrame *frame);

/* The tool's side */

typedef struct TpFrameReader TpFrameReader;

void tp_frame_reader_free(TpFrameReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpFrameReader, tp_frame_reader_free)

/* Calls `callback` on the thread-default main context when there is a new frame, and only then. It
 * need not take the frame at once, and may free the reader. */
void tp_frame_reader_watch(TpFrameReader *reader, void (*callback)(void *data), void *data);

/* The newest frame's pixels, or NULL if there is none since the last call. They are not a copy:
 * they stay as they are until the next frame is taken, and stay readable for as long as the GBytes
 * lives, even after the reader and the game are gone. Unref it when done. */
GBytes *tp_frame_reader_take(TpFrameReader *reader, TpFrame *frame);
