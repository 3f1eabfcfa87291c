/* One tree for Tiled's two formats, in the shape of its XML but without the wrappers <properties>,
 * <animation> and <data>: what they hold belongs to their parent. */
#pragma once

#include "import/import.h"

#define TP_TILED_MAX_DEPTH 64
#define TP_TILED_MAX_COORDINATE 1e8

typedef struct {
    char *name;
    const char *file; /* interned */
    unsigned line;
    GPtrArray *attributes; /* names and values in turn */
    GPtrArray *children;
    GString *text;
    TpDiagnostics *diagnostics;
} TpElement;

/* `text` is UTF-8. These return NULL after adding an error. */
TpElement *tp_element_from_xml(const char *file, GBytes *text, TpDiagnostics *diagnostics);
TpElement *tp_element_from_json(TpJson *json, const char *name, TpDiagnostics *diagnostics);

/* The file that an attribute of `from` names, which has to hold a `name`. */
TpElement *tp_element_load(const TpElement *from, const char *file, const char *name);

void tp_element_free(TpElement *element);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpElement, tp_element_free)

bool tp_is_xml(GBytes *text);

/* Parses JSON in which a layer's "data" may have any number of tiles. */
TpJson *tp_parse_with_tiles(const char *file, GBytes *text, TpDiagnostics *diagnostics);

/* Reading. A value of the wrong kind adds an error and gives `otherwise`, so that readers need to
 * look for errors only before they rely on several values. */

const TpElement *tp_element_child(const TpElement *element, const char *name);
const char *tp_element_text(const TpElement *element, const char *name, const char *otherwise);
double tp_element_number(const TpElement *element, const char *name, double otherwise);
int64_t tp_element_whole(const TpElement *element, const char *name, int64_t least, int64_t most,
                         int64_t otherwise);
bool tp_element_flag(const TpElement *element, const char *name, bool otherwise);
TpColor tp_element_color(const TpElement *element, const char *name, TpColor otherwise);

/* The position of the value in a '|' list; 0 if it is missing, or with a warning if it is another.
 */
int tp_element_choice(const TpElement *element, const char *name, const char *choices);

/* Adds an error unless it has each attribute of a '|' list. */
bool tp_element_require(const TpElement *element, const char *names);

/* Warns of each child that is not in the '|' list. */
void tp_element_expect(const TpElement *element, const char *names);

/* Warns, once for each, of the attributes in a whole file that are not known (attributes.c). */
void tp_element_check_attributes(const TpElement *root);

void tp_element_set(TpElement *element, const char *name, const char *value);

static inline bool tp_element_is(const TpElement *element, const char *name)
{
    return g_str_equal(element->name, name);
}

#define tp_element_fail(element, ...) \
    tp_diagnostics_fail((element)->diagnostics, (element)->file, (element)->line, __VA_ARGS__)
#define tp_element_warn(element, ...) \
    tp_diagnostics_warn((element)->diagnostics, (element)->file, (element)->line, __VA_ARGS__)

/* Runs the next statement with `child` set to each child of that name. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared */
#define TP_EACH_CHILD(child, element, name)                                            \
    for (unsigned child##_at = 0; child##_at < (element)->children->len; child##_at++) \
        for (TpElement *child = (element)->children->pdata[child##_at];                \
             child && tp_element_is(child, name); child = NULL)
/* NOLINTEND(bugprone-macro-parentheses) */
