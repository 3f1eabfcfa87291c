/* Modal questions. None of their text is markup. A question goes away with its owner. */
#pragma once

#include <adwaita.h>
#include <stdbool.h>

typedef struct {
    const char *id;
    const char *label; /* with a mnemonic */
    AdwResponseAppearance appearance;
} TpAnswer;

typedef struct {
    const char *heading;
    const char *body;
    GtkWidget *extra;    /* under the body; may be NULL */
    TpAnswer answers[3]; /* after "cancel", which Escape gives. Enter gives the suggested one */
    const char *cancel;  /* its label; "_Cancel" if NULL */
    const char *subject; /* copied, for the callback; may be NULL */
} TpQuestion;

typedef void (*TpQuestionAnswered)(void *owner, const char *answer, const char *subject);

/* `owner` is a GObject. The dialog belongs to the window of `near`, or to the main one. */
AdwMessageDialog *tp_ask(GtkWidget *near, const TpQuestion *question, void *owner,
                         TpQuestionAnswered answered);

/* The same with an entry that starts with `text`, selected but for its folder and extension. The
 * callback's `answer` is what was typed; it is not called if the user cancels. */
void tp_ask_for_text(GtkWidget *near, const TpQuestion *question, const char *text, void *owner,
                     TpQuestionAnswered answered);

void tp_set_accessible_name(void *widget, const char *name);
