/* Moves one game's entries from its ring to the archive. */
#pragma once

#include "log/ring.h"

/* A ring as the daemon and `tail` have it open. */
typedef struct {
    TpLogRing *ring;
    size_t size;
    int fd;
} TpRingFile;

bool tp_ring_file_open(TpRingFile *file, const char *path, GError **error);
void tp_ring_file_close(TpRingFile *file);

/* What the daemon has written of it. */
TpLogProgress tp_ring_file_progress(const TpRingFile *file);

typedef struct TpCollector TpCollector;

/* Goes on where the last daemon left off. `archive` must outlive the collector. */
TpCollector *tp_collector_new(const char *ring_path, const char *id, const char *archive,
                              GError **error);
void tp_collector_free(TpCollector *collector);

/* The name of the game, or NULL if it has ended. */
char *tp_collector_running_game(const TpCollector *collector);

typedef enum {
    TP_COLLECT_WAITING,  /* the game will touch its ring when there is more */
    TP_COLLECT_MORE,     /* call again at once */
    TP_COLLECT_FINISHED, /* the game has ended, and all is written */
    TP_COLLECT_FAILED,   /* the entries are still in the ring */
} TpCollectResult;

/* Writes one batch, so that a game that floods its log holds up no other. */
TpCollectResult tp_collector_collect(TpCollector *collector, GError **error);
