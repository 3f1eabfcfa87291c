/* Bringing other programs' files into a project. An importer only stages files in memory; the
 * project changes in one step at the end, or not at all. */
#pragma once

#include "render/image.h"
#include <tephra/project.h>
#include <tephra/store.h>

#define TP_IMPORT_MAX_FILE_BYTES ((size_t)128 << 20) /* of each map, tileset, template or sheet */
#define TP_IMPORT_MAX_IMAGES 4096
#define TP_IMPORT_MAX_STAGED_BYTES ((size_t)1 << 30)

typedef struct {
    const TpProject *project;
    TpStore *store; /* in which an importer may load what it made, to check it */
    char *source;   /* the file that is imported; messages call it this too */
    char *name;     /* for what is made: the source's, numbered if that is another's */
    char *made;     /* the main result: scenes/NAME.json or prefabs/NAME.json */
    TpDiagnostics *diagnostics;

    /* Private. */
    GHashTable *staged; /* GBytes by path in the project */
    size_t staged_bytes;
    GHashTable *images;   /* TpImportedImage by absolute source */
    GHashTable *recorded; /* checksums by path, of what the last import of this source wrote */
} TpImport;

/* All of it. Returns the path of the main result, or NULL after adding an error. */
char *tp_import_file(const TpProject *project, TpStore *store, const char *file,
                     TpDiagnostics *diagnostics);

/* The same in steps, of which only the commit writes. */
TpImport *tp_import_new(const TpProject *project, TpStore *store, const char *file,
                        TpDiagnostics *diagnostics);
bool tp_import_read(TpImport *import, GBytes *contents);
bool tp_import_commit(TpImport *import);
void tp_import_free(TpImport *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpImport, tp_import_free)

/* For importers. What returns false or NULL has added an error. */

/* Sets `name` and `made`, for a main result in `folder`, and finds the last import's record. */
void tp_import_choose_name(TpImport *import, const char *folder);

/* The file that `written` means in the file `from`. Backslashes and letter case are forgiven. */
char *tp_import_locate(const char *from, const char *written);

/* Stages a file of the project. */
bool tp_import_put(TpImport *import, const char *path, const void *data, size_t size);

typedef struct {
    char *path; /* in the project */
    TpIVec2 size;
} TpImportedImage;

/* Checks the image that `from` names at `line`, and stages a copy under assets/NAME/ unless it is
 * in the project already. Pixels of the colour `key`, if that is given, become transparent. */
const TpImportedImage *tp_import_image(TpImport *import, const char *from, unsigned line,
                                       const char *written, const TpColor *key);
