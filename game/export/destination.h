/* Where an export goes. It is made in a hidden draft on the same file system, and renamed into
 * place once it is whole. */
#pragma once

#include <tephra/error.h>

typedef struct {
    char *folder;  /* absolute */
    char *program; /* its name */
    char *draft;

    /* Private. */
    char *old_program; /* NULL unless the folder holds an earlier export */
    int lock;
} TpDestination;

/* Refuses a folder that is not empty, unless it holds an earlier export. */
TpDestination *tp_destination_new(const char *folder, const char *project_folder,
                                  const char *project_name, GError **error);

/* Replaces the program and data of an earlier export, and leaves what else is beside them. */
bool tp_destination_commit(TpDestination *destination, GError **error);

/* Deletes what is left of the draft. */
void tp_destination_free(TpDestination *destination);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpDestination, tp_destination_free)

bool tp_is_export(const char *folder);

/* The project's name, changed only where that could not be a visible file beside the data. */
char *tp_program_name(const char *project_name);
