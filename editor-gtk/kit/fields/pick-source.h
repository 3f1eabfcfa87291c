/* Where a field's picker gets its options from, when they are too many or too lively for a list of
 * names. A tool adds one to the editors' offers under TP_OFFER_ENTITIES, and one for all sorts of
 * file under TP_OFFER_FILES. */
#pragma once

#include <glib-object.h>
#include <tephra/reflect.h>

#define TP_OFFER_ENTITIES "(entities)"
#define TP_OFFER_FILES "(files)"

#define TP_MAX_OPTIONS 50

typedef struct {
    char *value;
    char *label;
    char *detail;  /* may be NULL */
    char *picture; /* an image file; may be NULL */
} TpOption;

/* Copies the strings. Returns false once `options` is full. */
bool tp_options_add(GArray *options, TpOption option);
GArray *tp_options_new(void);

#define TP_TYPE_PICK_SOURCE (tp_pick_source_get_type())
G_DECLARE_DERIVABLE_TYPE(TpPickSource, tp_pick_source, TP, PICK_SOURCE, GObject)

/* Signal:
 *   void changed(void)    a value may have another label now */
struct _TpPickSourceClass {
    GObjectClass parent_class;

    /* NULL for a source that serves any. */
    bool (*serves)(TpPickSource *self, const TpField *field);

    /* `folded` is from g_utf8_casefold(). `afresh` for the first search after the picker opens. */
    void (*search)(TpPickSource *self, const TpField *field, const char *folded, bool afresh,
                   GArray *options);

    /* NULL for a source whose values are shown, and typed, as they are. */
    const char *(*label)(TpPickSource *self, const char *value);

    /* What can be dragged onto the field; and the value for it, or NULL if it does not fit. */
    GType dragged;
    const char *(*dropped)(TpPickSource *self, const TpField *field, const GValue *dragged);
};
