/* What the material editor's dialogs are built on. */
#pragma once

#include "parts.h"

typedef struct TpAsking TpAsking;
struct TpAsking {
    TpCatalogue *catalogue;
    TpSort sort;
    char *name; /* of what it is about, or NULL */
    void (*go)(TpAsking *asking);
    bool renames;

    AdwMessageDialog *dialog; /* which owns this, as its data "asking" */
    GtkBox *body;
    GtkEditable *entry;
    GtkWidget *problem;
    GtkDropDown *choice;
};

/* Shows an empty dialog. With no `verb`, it can only be closed. */
TpAsking *tp_asking_new(GtkWidget *parent, const TpAsking *given, const char *heading,
                        const char *verb);

/* An entry that takes only a free name of the sort. */
void tp_asking_add_name(TpAsking *asking, const char *text);
