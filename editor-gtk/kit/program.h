/* The `main` of a tool: its command line, its application object and its one window. */
#pragma once

#include <glib-object.h>

typedef struct {
    const char *name;           /* of the executable */
    const char *id;             /* of the application */
    const char *title;          /* for people */
    const char *summary;        /* for --help */
    GType (*window_type)(void); /* derives from TpToolWindow */
    const char *subject;        /* an option, --SUBJECT NAME, for what to show first; or NULL */
} TpProgram;

/* Returns the exit status. */
int tp_program_run(const TpProgram *program, int argc, char **argv);

/* That does this itself; it is for a program with a `main` of its own. */
void tp_program_add_style(void);
