/* What the two halves of the link's benchmark share. */
#pragma once

#include <stddef.h>
#include <tephra/client.h>

/* Prints how long the command takes, beside a bare Unix socket's echo of `size` bytes. The
 * calls take the `arguments`, a list that ends in NULL, in turn. */
void compare_with_socket(const char *name, TpClient *client, const char *command,
                         const char *const *arguments, size_t size, int count);

/* link-game.c: each starts real games, with their projects in `folder`. */
void bench_paused_game(const char *folder);
void bench_busy_game(const char *folder);
void bench_idle(const char *folder);
