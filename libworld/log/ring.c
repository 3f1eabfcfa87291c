#include "ring.h"

#include <stddef.h>

#define FIXED_WORDS (offsetof(TpLogRecord, body) / 8)

/* The words of a record, by whatever type they were written. */
typedef uint64_t __attribute__((may_alias)) Word;

const TpSharedKind tp_log_ring_kind = {"log ring", "TephraLg", 2, sizeof(TpLogRing)};

/* Never zero in practice, and unlike any text, address or small number. */
static uint64_t stamp_for(uint64_t position)
{
    return ~position ^ 0x0123456789abcdef;
}

static size_t word_count(const TpLogRecord *record)
{
    return FIXED_WORDS + record->depth + record->text_size / 8 + 1;
}

/* Catches a writer that was held up for a whole lap, and then wrote over a newer record. */
static uint64_t checksum(const TpLogRecord *record)
{
    const Word *words = (const Word *)record;
    uint64_t sum = record->stamp;
    for (size_t i = 2, count = word_count(record); i < count; i++)
        sum = (sum << 7 | sum >> 57) + words[i];
    return sum;
}

static _Atomic uint64_t *word_at(TpLogRing *ring, uint64_t position)
{
    return &ring->words[position % TP_LOG_RING_WORDS];
}

void tp_log_ring_write(TpLogRing *ring, TpLogRecord *record)
{
    memset(tp_log_record_text(record) + record->text_size, 0, 8 - record->text_size % 8);
    size_t count = word_count(record);
    record->number = atomic_fetch_add(&ring->count, 1);
    uint64_t position = atomic_fetch_add(&ring->head, count);
    record->stamp = stamp_for(position);
    record->checksum = checksum(record);
    const Word *words = (const Word *)record;
    for (size_t i = 1; i < count; i++)
        atomic_store_explicit(word_at(ring, position + i), words[i], memory_order_relaxed);
    atomic_store(word_at(ring, position), record->stamp);
}

static void copy_words(TpLogRing *ring, uint64_t position, TpLogRecord *record, size_t from,
                       size_t to)
{
    Word *words = (Word *)record;
    for (size_t i = from; i < to; i++)
        words[i] = atomic_load_explicit(word_at(ring, position + i), memory_order_relaxed);
}

static bool copy_record(TpLogRing *ring, uint64_t position, TpLogRecord *record)
{
    copy_words(ring, position, record, 0, FIXED_WORDS);
    if (record->depth > TP_LOG_MAX_TRACE || record->text_size > TP_LOG_MAX_TEXT ||
        record->level > TP_LOG_FATAL)
        return false;
    copy_words(ring, position, record, FIXED_WORDS, word_count(record));
    if (record->stamp != stamp_for(position) || record->checksum != checksum(record))
        return false;
    tp_log_record_text(record)[record->text_size] = '\0';
    return true;
}

/* Moves the cursor to a whole record. It stays at one that is still being written; but where it
 * does not know that it is at the start of a record, it can only search on. */
static bool seek(TpLogRing *ring, TpLogCursor *cursor, bool ended, TpLogRecord *record)
{
    uint64_t head = atomic_load(&ring->head);
    bool searching = ended;
    if (head - cursor->position > TP_LOG_RING_WORDS) {
        cursor->position = head - MIN(head, TP_LOG_RING_WORDS);
        searching = true;
    }
    for (; cursor->position < head; cursor->position++) {
        if (atomic_load(word_at(ring, cursor->position)) == stamp_for(cursor->position)) {
            if (copy_record(ring, cursor->position, record))
                return true;
            searching = true;
        } else if (!searching) {
            break;
        }
    }
    return false;
}

bool tp_log_ring_read(TpLogRing *ring, TpLogCursor *cursor, bool ended, TpLogRecord *record,
                      uint64_t *lost)
{
    uint64_t expected = cursor->position;
    bool found = seek(ring, cursor, ended, record);

    /* Threads may take their numbers and their places in different orders, so a gap in the numbers
     * is a loss only where words were passed over. The end settles the sum. */
    uint64_t before = cursor->accounted;
    if (found && cursor->position != expected)
        before = record->number;
    else if (!found && ended)
        before = atomic_load(&ring->count);
    *lost = before > cursor->accounted ? before - cursor->accounted : 0;
    cursor->accounted += *lost + found;
    if (found)
        cursor->position += word_count(record);
    return found;
}
