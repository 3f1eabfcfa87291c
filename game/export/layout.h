/* The folder of an exported game. Beside the program there is one folder, so that no project's name
 * is likely to clash with it. */
#pragma once

#define TP_EXPORT_DATA "tephra-data"
#define TP_EXPORT_RECORD TP_EXPORT_DATA "/export.json"
#define TP_EXPORT_PROJECT TP_EXPORT_DATA "/project"
#define TP_EXPORT_NOTICES TP_EXPORT_DATA "/licenses"
#define TP_EXPORT_LIBRARIES TP_EXPORT_DATA "/lib"

/* Libraries that are used only on a system that has none of the same name. */
#define TP_EXPORT_SPARES TP_EXPORT_LIBRARIES "/spare"

#define TP_ENGINE_LIBRARY "libtephra.so.0"

/* GdkPixbuf has PNG and JPEG built in, and may keep the other formats in modules. */
#define TP_PIXBUF_LOADER "libpixbufloader-%s.so"

/* What the exported program calls in the engine. `folder` is the one that the program is in. */
typedef int TpExportedMain(const char *folder, int argc, char **argv);
TpExportedMain tp_exported_main;
