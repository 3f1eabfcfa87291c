/* Buffers and parcels, and running an operation from outside a tick: see operation.h. */
#include "sand/grid.h"

TpSandBuffer *tp_sand_make_buffer(TpSand *sand, const char *label, size_t words, bool for_host,
                                  GError **error)
{
    g_autoptr(TpSandBuffer) buffer = g_new(TpSandBuffer, 1);
    *buffer = (TpSandBuffer){sand, MAX(words, 1), for_host};
    return sand->methods->make_buffer(buffer, label, error) ? g_steal_pointer(&buffer) : NULL;
}

TpSandBuffer *tp_sand_buffer_new(TpSand *sand, size_t words, GError **error)
{
    return tp_sand_make_buffer(sand, "an operation's buffer", words, false, error);
}

void tp_sand_buffer_free(TpSandBuffer *buffer)
{
    if (!buffer)
        return;
    buffer->sand->methods->free_buffer(buffer);
    g_free(buffer);
}

bool tp_sand_buffer_write(TpSandBuffer *buffer, size_t first, size_t count, const uint32_t *words,
                          GError **error)
{
    g_assert(first + count <= buffer->count);
    TpSand *sand = buffer->sand;
    if (count > 0)
        sand->methods->write(buffer, first, count, words);
    return sand->methods->submit(sand, error);
}

bool tp_sand_give_input(TpSand *sand, const uint32_t *words, size_t count, GError **error)
{
    if (!sand->input || sand->input->count < count) {
        tp_sand_buffer_free(sand->input);
        sand->input = tp_sand_make_buffer(sand, "the sand's input", 2 * count, false, error);
        if (!sand->input)
            return false;
    }
    sand->methods->write(sand->input, 0, count, words);
    return true;
}

struct TpSandParcel {
    TpSandBuffer *buffer;
};

TpSandParcel *tp_sand_buffer_ask(TpSandBuffer *buffer, size_t first, size_t count, GError **error)
{
    g_assert(first + count <= buffer->count);
    TpSand *sand = buffer->sand;
    g_autoptr(TpSandParcel) parcel = g_new(TpSandParcel, 1);
    parcel->buffer = tp_sand_make_buffer(sand, "a parcel", count, true, error);
    if (!parcel->buffer)
        return NULL;
    sand->methods->copy(buffer, first, parcel->buffer, 0, count);
    return sand->methods->submit(sand, error) ? g_steal_pointer(&parcel) : NULL;
}

const uint32_t *tp_sand_parcel_take(TpSandParcel *parcel, GError **error)
{
    TpSandBuffer *buffer = parcel->buffer;
    return buffer->sand->methods->open(buffer, 0, buffer->count, error);
}

void tp_sand_parcel_free(TpSandParcel *parcel)
{
    if (!parcel)
        return;
    tp_sand_buffer_free(parcel->buffer);
    g_free(parcel);
}

bool tp_sand_run(TpSand *sand, const TpSandOperation *operation, const TpSandWork *work,
                 GError **error)
{
    sand->methods->run(sand, operation, work);
    if (work->throws)
        tp_sand_settle_pool(sand, work->items);
    sand->revision++;
    return sand->methods->submit(sand, error);
}

Tables tp_sand_table_words(const TpSand *sand)
{
    return sand->palette->words;
}
