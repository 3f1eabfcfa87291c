/* One export, and its steps. A step that returns false has added an error. */
#pragma once

#include "export/export.h"
#include "export/layout.h"
#include <tephra/project.h>

typedef struct {
    const TpExportDesc *desc;
    TpDiagnostics *diagnostics;
    const TpProject *project;
    const char *draft;    /* the folder that is filled, and then takes the destination's place */
    const char *program;  /* its name */
    GPtrArray *libraries; /* the paths of the system's files that have been copied */
    double start, end;    /* of the present step, as fractions of the whole */
} TpExportJob;

/* job.c */

/* Reports that `part` of the step is done. Fails if the export has been cancelled. */
bool tp_export_progress(TpExportJob *job, double part, const char *doing);

/* `to` is relative to the draft, and its folders are made. */
bool tp_export_copy(TpExportJob *job, const char *from, const char *to, int mode);
bool tp_export_write(TpExportJob *job, const char *to, const char *text);

/* The same for a library, without its debugging information if there is a `strip`. */
bool tp_export_copy_stripped(TpExportJob *job, const char *from, const char *to);

/* All that a program prints, or NULL if it cannot be run. `succeeded` may be NULL. */
char *tp_export_run(TpExportJob *job, const char *const *arguments, bool *succeeded,
                    GError **error);

/* A file that comes with the engine's library; NULL after an error. */
char *tp_export_find_part(TpExportJob *job, const char *name);

/* The steps */

bool tp_export_contents(TpExportJob *job);
bool tp_export_libraries(TpExportJob *job);
bool tp_export_notices(TpExportJob *job);
