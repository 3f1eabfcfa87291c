/* The logs on disk, in $XDG_STATE_HOME/tephra/logs. Each run of a game has RUN.name, which holds
 * the game's name, and its entries as JSON lines in RUN.1.jsonl, RUN.2.jsonl and so on. RUN is the
 * name of its ring. Only the daemon writes here. */
#pragma once

#include <stdint.h>
#include <tephra/error.h>

/* A new part is begun once the last is this large. */
#define TP_ARCHIVE_PART_BYTES (4 << 20)
#define TP_ARCHIVE_KEPT_PARTS 4

/* Runs that have ended. */
#define TP_ARCHIVE_KEPT_RUNS 50

typedef struct {
    char *id;
    char *name;
    uint64_t last_part; /* 0 if it has none */
} TpRun;

/* Makes the folder if need be. */
char *tp_archive_folder(GError **error);

/* TpRun pointers, oldest first. */
GPtrArray *tp_archive_runs(const char *folder);

char *tp_archive_part_path(const char *folder, const char *id, uint64_t part);
bool tp_archive_add_run(const char *folder, const char *id, const char *name, GError **error);
void tp_archive_remove_run(const char *folder, const TpRun *run);
