/* Who is running. A game owns two files in the runtime folder, named by a hash of its name so that
 * any name will do: KEY.game, which describes it and which it keeps locked, and KEY.socket. Files
 * that nobody has locked are a dead game's, and whoever comes across them removes them. */
#pragma once

#include <tephra/client.h>

typedef struct {
    char *name;
    char *stem; /* the path of both files, less their endings */
    int record_fd;
    int listener;
} TpClaim;

/* Takes a name, listens under it, and shows the game to tools. */
TpClaim *tp_claim_new(const char *name, bool explicit_name, const char *project, bool hidden,
                      GError **error);
void tp_claim_free(TpClaim *claim);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpClaim, tp_claim_free)

/* A connected, non-blocking socket. Fails with TP_ERROR_NOT_FOUND if the game has just ended, and
 * with TP_ERROR_TIMEOUT if too many wait to be let in. */
int tp_registry_dial(const char *name, GError **error);

/* The form in which project folders are compared. */
char *tp_registry_project_path(const char *folder);

void tp_game_info_free(TpGameInfo *game);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpGameInfo, tp_game_info_free)
